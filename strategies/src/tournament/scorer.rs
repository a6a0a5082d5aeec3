//! Adding up the games of one table, with or without their luck.

use parlor_spoof::{MAX_PLAYERS, MAX_SEATS, Policy, line_up_values};

use super::tally::{BATCHES, FIXED_POINT, Tally, shares_of_a_win};
use super::{Tournament, schedule};
use crate::bots::is_stall;
use crate::luck::Luck;
use crate::table::referee::Outcome;
use crate::{Entrant, Round};

/// The work that a tournament spends on exact values, which is a few seconds: enough for three tables
/// of four, or hundreds of three.
const EXACT_WORK: f64 = 1e8;
/// Fewer rounds than this may cut short a game that would have ended.
const AMPLE_ROUNDS: u64 = 1000;

pub(super) type ByPlace = [u64; MAX_SEATS];
/// For each seating order and each opener in it, the values by place.
pub(super) type ExactValues = Vec<Vec<f64>>;

impl Tournament {
    pub(super) fn seated(&self, table: usize) -> impl Iterator<Item = &Entrant> + Clone {
        self.tables.chosen[table]
            .iter()
            .map(|&it| &self.entrants[it])
    }

    /// Whether exact values can be afforded for all the tables that have only known policies.
    pub(super) fn affords_exact_values(&self) -> bool {
        let (state, players) = (self.rules.start, self.rules.start.players());
        let of_seat =
            |&tokens: &u8| f64::from(state.total()) * f64::from(tokens) * f64::from(tokens + 1);
        let size: f64 = state.tokens().iter().map(of_seat).product();
        let seatings = (schedule::orders(players).len() * players) as f64;
        let tables = (0..self.tables()).filter(|&it| self.seated(it).all(Entrant::is_known));
        players <= MAX_PLAYERS && tables.count() as f64 * (seatings * size).powf(0.75) <= EXACT_WORK
    }

    fn find_exact_values(&self, table: usize) -> Option<ExactValues> {
        let (uniform, size) = (
            Policy::uniform(&self.rules).ok()?,
            self.rules.start.players(),
        );
        let policies = Vec::from_iter(self.seated(table).map(|it| it.policy().unwrap_or(&uniform)));
        let of_seating = |(order, opener): (&Vec<usize>, usize)| {
            let places = [&order[opener..], &order[..opener]].concat();
            let found = line_up_values(
                &self.rules,
                &Vec::from_iter(places.iter().map(|&it| policies[it])),
            );
            let mut values = vec![0.0; size];
            (places.into_iter().zip(found.ok()?)).for_each(|(place, it)| values[place] = it);
            Some(values)
        };
        let orders = schedule::orders(size);
        let seatings = orders
            .iter()
            .flat_map(|order| (0..size).map(move |it| (order, it)));
        seatings.map(of_seating).collect()
    }
}

/// Scores by place at the table.
pub(super) struct Scorer<'a> {
    tournament: &'a Tournament,
    pub tally: Tally,
    /// For a table with only known policies.
    exact: Option<&'a ExactValues>,
    /// The games of each of its seatings.
    seatings: Vec<u64>,
    /// For a table with some.
    luck: Option<Luck<'a>>,
    corrections: [[f64; MAX_PLAYERS]; BATCHES],
    /// Of the adjusted values.
    squares: [f64; MAX_PLAYERS],
    draws: u64,
    pub was_stalled: bool,
}

impl<'a> Scorer<'a> {
    pub fn new(tournament: &'a Tournament, table: usize) -> Self {
        let (seated, removes_luck) = (tournament.seated(table), tournament.removes_luck());
        let is_known = seated.clone().all(Entrant::is_known);
        let exact = (tournament
            .exact_values
            .get(table)
            .filter(|_| is_known && removes_luck))
        .and_then(|it| {
            it.get_or_init(|| tournament.find_exact_values(table))
                .as_ref()
        });
        let luck =
            (removes_luck && !is_known).then(|| Luck::new(tournament.rules, seated.collect()));
        Self {
            tournament,
            tally: Tally::new(tournament.rules.start.players()),
            seatings: vec![0; exact.map_or(0, Vec::len)],
            exact,
            luck: luck.flatten(),
            corrections: Default::default(),
            squares: Default::default(),
            draws: 0,
            was_stalled: false,
        }
    }

    /// `places` is by seat.
    #[inline]
    pub fn add_round(&mut self, round: &Round, places: &[usize]) {
        self.tally.rounds += 1;
        if let Some(luck) = &mut self.luck {
            luck.add_round(round, places);
        } else if self.exact.is_some() {
            self.draws = round.winner().map_or(self.draws + 1, |_| 0);
            self.was_stalled |= is_stall(self.draws, round.state);
        }
    }

    /// `unit` orders the forfeits.
    #[inline]
    pub fn add_game(&mut self, unit: u64, places: &[usize], outcome: &Outcome) -> ByPlace {
        let (mut result, win) = (ByPlace::default(), shares_of_a_win(places.len()) as f64);
        for (seat, &place) in places.iter().enumerate() {
            let account = &mut self.tally.accounts[place];
            result[place] = (outcome.values[seat] * win + 0.5) as u64;
            account.games += 1;
            account.unfinished += u64::from(outcome.unfinished >> seat & 1);
        }
        for forfeit in &outcome.forfeits {
            let account = &mut self.tally.accounts[places[forfeit.seat]];
            account.forfeits += 1;
            (account.first_fault).get_or_insert_with(|| (unit, forfeit.fault.to_string()));
        }
        self.draws = 0;
        result
    }

    /// A game or a match has ended. `seating` is its index in [`ExactValues`].
    #[inline]
    pub fn add_contest(&mut self, batch: usize, seating: usize, result: &[u64]) {
        self.tally.add_contest(batch, result);
        if let Some(games) = self.seatings.get_mut(seating) {
            *games += 1;
        } else if let Some(luck) = &mut self.luck {
            let win = shares_of_a_win(result.len()) as f64;
            for (place, (correction, &shares)) in
                luck.end_game().into_iter().zip(result).enumerate()
            {
                self.corrections[batch][place] += correction;
                self.squares[place] += (shares as f64 / win + correction).powi(2);
            }
        }
    }

    pub fn finish(mut self, table: usize) -> Tally {
        let (size, options) = (self.tally.accounts.len(), &self.tournament.options);
        let was_cut = options.max_rounds < AMPLE_ROUNDS
            && self.tally.accounts.iter().any(|it| it.unfinished > 0);
        let left_policy =
            self.was_stalled && self.tournament.seated(table).any(Entrant::breaks_stalls);
        let exact = self.exact.filter(|_| !was_cut && !left_policy);
        for place in (0..size).filter(|_| self.tournament.removes_luck()) {
            let raw = Vec::from_iter(self.tally.scores(place, size));
            let games = self.tally.accounts[place].games;
            let (count, raw_sum) = (games as f64, raw.iter().map(|it| it.sum).sum::<f64>());
            let mut corrections = [0.0; BATCHES];
            let squared_deviations = if let Some(exact) = exact {
                let sum: f64 = (exact.iter().zip(&self.seatings))
                    .map(|(it, &games)| it[place] * games as f64)
                    .sum();
                corrections = std::array::from_fn(|it| raw[it].count * sum / count - raw[it].sum);
                0.0
            } else if self.luck.is_some() && games > 1 {
                corrections = self.corrections.map(|it| it[place]);
                let sum = raw_sum + corrections.iter().sum::<f64>();
                (self.squares[place] - sum * sum / count).max(0.0) * count / (count - 1.0)
            } else {
                // The most that values from 0 to 1 can vary, and a little for a short run of luck.
                raw_sum * (1.0 - raw_sum / count) + 0.25
            };
            let totals = &mut self.tally.accounts[place].luck;
            totals.games = games;
            totals.adjusted_games = games * u64::from(exact.is_some() || self.luck.is_some());
            totals.exact_games = games * u64::from(exact.is_some());
            totals.corrections = corrections.map(|it| (it * FIXED_POINT).round() as i64);
            totals.squared_deviations = (squared_deviations * FIXED_POINT).round() as i64;
        }
        self.tally
    }
}

//! The unit of a tournament's work: fresh bots play some contests at one table, in order.

use std::ops::Range;

use parlor_spoof::MAX_PLAYERS;

use super::tally::{BATCHES, SHARES, Tally, shares};
use super::{Tournament, schedule};
use crate::table::Circuit;
use crate::{Game, Table};

/// The contests of bots with no memory are shared out in sittings of this many.
const SHORT_SITTING: u64 = 720;
/// One order round the table is kept for at most this many laps, in each of which every seat opens.
const LONGEST_BLOCK: u64 = 250;
const PROGRESS_EVERY: u64 = 60;

#[derive(Clone)]
pub(super) struct Sitting {
    /// Its place among all the tournament's sittings.
    pub number: u64,
    pub table: usize,
    repeat: u64,
    pub contests: Range<u64>,
}

/// Told of what happens in a sitting.
pub(super) struct Audience<'a> {
    /// Takes the number of newly finished contests, which may be 0, and says whether to go on.
    pub progress: &'a (dyn Fn(u64) -> bool + Sync),
    /// Takes each game, and says whether to go on.
    pub log: Option<&'a dyn Fn(Game) -> bool>,
}

type ByPlace = [u64; MAX_PLAYERS];

impl Tournament {
    pub(super) fn is_memoryless(&self, table: usize) -> bool {
        (self.tables.chosen[table].iter()).all(|&entrant| self.entrants[entrant].is_memoryless)
    }

    fn sitting_length(&self, table: usize) -> u64 {
        match self.is_memoryless(table) {
            true => SHORT_SITTING,
            false => self.options.games,
        }
    }

    pub(super) fn count_sittings(&self) -> u64 {
        let parts = |table| self.options.games.div_ceil(self.sitting_length(table));
        (0..self.tables()).map(parts).sum::<u64>() * self.options.repeats
    }

    pub(super) fn sittings(&self) -> impl Iterator<Item = Sitting> + Send {
        let contests = self.options.games;
        let of_table = move |table: usize| {
            let length = self.sitting_length(table);
            (0..self.options.repeats).flat_map(move |repeat| {
                let starts = (0..contests.div_ceil(length)).map(move |part| part * length);
                starts.map(move |start| (table, repeat, start..contests.min(start + length)))
            })
        };
        let parts = (0..self.tables.chosen.len()).flat_map(of_table);
        (0..)
            .zip(parts)
            .map(|(number, (table, repeat, contests))| Sitting {
                number,
                table,
                repeat,
                contests,
            })
    }

    /// The totals by place at the table, or `None` if the audience stopped play before the end.
    pub(super) fn play(&self, sitting: &Sitting, audience: &Audience) -> Option<Tally> {
        let entrants = &self.tables.chosen[sitting.table];
        let key = [
            self.options.seed,
            sitting.table as u64,
            sitting.contests.start,
            sitting.repeat,
        ];
        let bots = entrants.iter().map(|&entrant| &self.entrants[entrant]);
        let mut table = Table::seat(self.rules, bots.clone(), key);
        table.max_rounds = self.options.max_rounds;
        let mut seated = Seated {
            tournament: self,
            sitting,
            audience,
            table,
            // A log needs every round, which only the referee has.
            circuit: Circuit::new(self.rules, bots).filter(|_| audience.log.is_none()),
            tally: Tally::new(entrants.len()),
            is_stopped: false,
        };
        seated.play_contests()?;
        Some(seated.tally)
    }
}

struct Seated<'a> {
    tournament: &'a Tournament,
    sitting: &'a Sitting,
    audience: &'a Audience<'a>,
    table: Table,
    circuit: Option<Circuit<'a>>,
    tally: Tally,
    is_stopped: bool,
}

impl Seated<'_> {
    fn report(&mut self, contests: u64) {
        self.is_stopped |= !(self.audience.progress)(contests);
    }

    /// `None` if play was stopped before the end.
    fn play_contests(&mut self) -> Option<()> {
        let (options, sitting) = (&self.tournament.options, self.sitting);
        let (size, is_memoryless) = (
            self.table.size(),
            self.tournament.is_memoryless(sitting.table),
        );
        let (orders, laps) = (schedule::orders(size), options.games.div_ceil(size as u64));
        // A learner may know its rivals by their seats, so its table changes them seldom.
        let blocks = match is_memoryless {
            true => laps,
            false => laps.div_ceil(orders.len() as u64 * LONGEST_BLOCK) * orders.len() as u64,
        };
        // What is left over when laps or blocks do not come out even falls on each in turn.
        let shift = sitting.table as u64 + sitting.repeat;
        for contest in sitting.contests.clone() {
            let lap = contest / size as u64;
            let opener = (contest % size as u64) as usize;
            if size > 2 && opener == 0 {
                let block = (u128::from(lap) * u128::from(blocks) / u128::from(laps)) as u64;
                self.table
                    .reseat(&orders[((block + shift) % orders.len() as u64) as usize]);
            }
            let opener = (opener + shift as usize) % size;
            if self.is_stopped {
                return None;
            }
            let result = match options.match_to {
                None => self.play_game(opener),
                Some(points) => self.play_match(opener, u64::from(points) * SHARES)?,
            };
            // A learner's batches are long stretches, or better whole repeats, so as to be nearly
            // independent of each other.
            let batch = match (is_memoryless, options.repeats) {
                (true, _) => lap / orders.len() as u64,
                (false, 1) => lap * BATCHES as u64 / laps,
                (false, _) => sitting.repeat,
            };
            self.tally
                .add_contest((batch % BATCHES as u64) as usize, &result[..size]);
            if (contest + 1) % PROGRESS_EVERY == 0 || contest + 1 == sitting.contests.end {
                self.report(contest % PROGRESS_EVERY + 1);
            }
        }
        Some(())
    }

    fn play_game(&mut self, opener: usize) -> ByPlace {
        let (mut rounds, is_logged) = (Vec::new(), self.audience.log.is_some());
        let Table {
            players,
            max_rounds,
            ..
        } = &mut self.table;
        let outcome = match &mut self.circuit {
            Some(circuit) => circuit.play(players, opener, *max_rounds, &mut self.tally.rounds),
            None => self.table.play_from(opener, |round| {
                self.tally.rounds += 1;
                rounds.extend(is_logged.then_some(*round));
            }),
        };
        let mut result = ByPlace::default();
        for (seat, place) in self.table.identities().enumerate() {
            let account = &mut self.tally.accounts[place];
            result[place] = shares(outcome.values[seat]);
            account.games += 1;
            if let Some((_, fault)) = outcome.forfeit.as_ref().filter(|forfeit| forfeit.0 == seat) {
                account.forfeits += 1;
                (account.first_fault).get_or_insert_with(|| (self.sitting.number, fault.0.clone()));
            }
        }
        // A refereed bot may take any time over a game.
        if self.circuit.is_none() {
            self.report(0);
        }
        if let Some(log) = self.audience.log {
            let entrants = &self.tournament.tables.chosen[self.sitting.table];
            self.is_stopped |= !log(Game {
                table: self.sitting.table,
                entrants: self
                    .table
                    .identities()
                    .map(|place| entrants[place])
                    .collect(),
                rounds,
                values: outcome.values[..entrants.len()].to_vec(),
                forfeit: outcome.forfeit,
            });
        }
        result
    }

    /// Games until someone has `goal` shares of wins, or where a game has one loser, of losses.
    /// `None` if play was stopped.
    fn play_match(&mut self, first_opener: usize, goal: u64) -> Option<ByPlace> {
        let (size, counts_wins) = (self.table.size(), self.tournament.rules.has_one_winner());
        let mut points = ByPlace::default();
        for (game, opener) in (1..).zip((0..size).cycle().skip(first_opener)) {
            if game % PROGRESS_EVERY == 0 {
                self.report(0);
            }
            if self.is_stopped {
                return None;
            }
            let result = self.play_game(opener);
            // A game that never ends takes its match with it.
            if result == ByPlace::default() {
                return Some(result);
            }
            for (points, shares) in points.iter_mut().zip(&result[..size]) {
                *points += if counts_wins {
                    *shares
                } else {
                    SHARES - shares
                };
            }
            if points.iter().any(|&points| points >= goal) {
                break;
            }
        }
        let there = points.iter().filter(|&&points| points >= goal).count() as u64;
        Some(points.map(|points| match counts_wins {
            true => u64::from(points >= goal) * SHARES / there,
            false => u64::from(points < goal) * SHARES,
        }))
    }
}

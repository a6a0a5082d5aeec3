//! The unit of a tournament's work: fresh bots play some contests at one table, in order.
//!
//! A *contest* is a game, or in a tournament of matches a match. A *lap* is as many contests as
//! there are seats, so that each seat opens once.

use std::ops::Range;

use super::scorer::{ByPlace, Scorer};
use super::table_games::Played;
use super::tally::{BATCHES, Tally, shares_of_a_win};
use super::{Tournament, schedule};
use crate::table::PolicySimulator;
use crate::{Game, Table};

/// The contests of bots with no memory are shared out in work units of this many.
const MEMORYLESS_UNIT: u64 = 720;
/// One seating order is kept for at most this many laps.
const LONGEST_BLOCK: u64 = 250;
const PROGRESS_EVERY: u64 = 60;

#[derive(Clone)]
pub(super) struct WorkUnit {
    /// Its place among all the tournament's work units.
    pub number: u64,
    pub table: usize,
    /// With the seed and the repeat, it decides the table's random numbers and its first seating.
    pub stream: u64,
    pub repeat: u64,
    pub contests: Range<u64>,
}

/// The callbacks of a work unit.
pub(super) struct Observer<'a> {
    /// Takes the number of newly finished contests, which may be 0, and says whether to go on.
    pub progress: &'a (dyn Fn(u64) -> bool + Sync),
    /// Takes each game, and says whether to go on.
    pub log: Option<&'a dyn Fn(Played) -> bool>,
}

impl Tournament {
    pub(super) fn is_memoryless(&self, table: usize) -> bool {
        (self.tables.chosen[table].iter()).all(|&entrant| self.entrants[entrant].is_memoryless)
    }

    fn unit_length(&self, table: usize) -> u64 {
        match self.is_memoryless(table) {
            true => MEMORYLESS_UNIT,
            false => self.options.games,
        }
    }

    pub(super) fn count_work_units(&self) -> u64 {
        let parts = |table| self.options.games.div_ceil(self.unit_length(table));
        (0..self.tables()).map(parts).sum::<u64>() * self.options.repeats
    }

    pub(super) fn work_units(&self) -> impl Iterator<Item = WorkUnit> + Send {
        let contests = self.options.games;
        let of_table = move |table: usize| {
            let length = self.unit_length(table);
            (0..self.options.repeats).flat_map(move |repeat| {
                let starts = (0..contests.div_ceil(length)).map(move |part| part * length);
                starts.map(move |start| (table, repeat, start..contests.min(start + length)))
            })
        };
        let parts = (0..self.tables.chosen.len()).flat_map(of_table);
        (0..)
            .zip(parts)
            .map(|(number, (table, repeat, contests))| WorkUnit {
                number,
                table,
                stream: table as u64,
                repeat,
                contests,
            })
    }

    /// The totals by place at the table, or `None` if the observer stopped play before the end.
    pub(super) fn play(&self, unit: &WorkUnit, observer: &Observer) -> Option<Tally> {
        let key = [
            self.options.seed,
            unit.stream,
            unit.contests.start,
            unit.repeat,
        ];
        let bots = self.seated(unit.table);
        let mut table = Table::seat(self.rules, bots.clone(), key);
        table.referee.max_rounds = self.options.max_rounds;
        table.referee.uses_stand_ins = self.options.stand_in;
        let mut runner = UnitRunner {
            tournament: self,
            unit,
            observer,
            places: table.identities().collect(),
            table,
            // A log needs every round, which only the referee has.
            simulator: PolicySimulator::new(self.rules, bots).filter(|_| observer.log.is_none()),
            scorer: Scorer::new(self, unit.table),
            is_stopped: false,
        };
        runner.play_contests()?;
        runner.scorer.was_stalled |= runner.simulator.is_some_and(|it| it.was_stalled);
        Some(runner.scorer.finish(unit.table))
    }

    pub(super) fn game(&self, table: usize, played: Played) -> Game {
        let entrants = played
            .places
            .iter()
            .map(|&place| self.tables.chosen[table][place]);
        Game::new(table, entrants.collect(), played.rounds, played.outcome)
    }
}

struct UnitRunner<'a> {
    tournament: &'a Tournament,
    unit: &'a WorkUnit,
    observer: &'a Observer<'a>,
    table: Table,
    simulator: Option<PolicySimulator<'a>>,
    /// By seat.
    places: Vec<usize>,
    scorer: Scorer<'a>,
    is_stopped: bool,
}

impl UnitRunner<'_> {
    fn report(&mut self, contests: u64) {
        self.is_stopped |= !(self.observer.progress)(contests);
    }

    /// `None` if play was stopped before the end.
    fn play_contests(&mut self) -> Option<()> {
        let (options, unit) = (&self.tournament.options, self.unit);
        let (size, is_memoryless) = (self.table.size(), self.tournament.is_memoryless(unit.table));
        let (orders, laps) = (schedule::orders(size), options.games.div_ceil(size as u64));
        // A learner may know its rivals by their seats, so its table changes them seldom.
        let blocks = match is_memoryless {
            true => laps,
            false => laps.div_ceil(orders.len() as u64 * LONGEST_BLOCK) * orders.len() as u64,
        };
        // Rotating by table and repeat spreads the remainder of uneven laps and blocks fairly.
        let (shift, mut order) = (unit.stream + unit.repeat, 0);
        for contest in unit.contests.clone() {
            let lap = contest / size as u64;
            let opener = (contest % size as u64) as usize;
            if size > 2 && opener == 0 {
                let block = (u128::from(lap) * u128::from(blocks) / u128::from(laps)) as u64;
                order = ((block + shift) % orders.len() as u64) as usize;
                self.table.reseat(&orders[order]);
                self.places.clone_from(&orders[order]);
            }
            let opener = ((opener as u64 + shift) % size as u64) as usize;
            if self.is_stopped {
                return None;
            }
            let result = match options.match_to {
                None => self.play_game(opener),
                Some(points) => {
                    self.play_match(opener, u64::from(points) * shares_of_a_win(size))?
                }
            };
            // A learner's batches are long stretches, or better whole repeats, so as to be nearly
            // independent of each other.
            let batch = match (is_memoryless, options.repeats) {
                (true, _) => lap / orders.len() as u64,
                (false, 1) => lap * BATCHES as u64 / laps,
                (false, _) => unit.repeat,
            };
            let batch = (batch % BATCHES as u64) as usize;
            self.scorer
                .add_contest(batch, order * size + opener, &result[..size]);
            let done = contest - unit.contests.start;
            if (done + 1) % PROGRESS_EVERY == 0 || contest + 1 == unit.contests.end {
                self.report(done % PROGRESS_EVERY + 1);
            }
        }
        Some(())
    }

    fn play_game(&mut self, opener: usize) -> ByPlace {
        let (mut rounds, is_logged) = (Vec::new(), self.observer.log.is_some());
        let (
            Table {
                players, referee, ..
            },
            scorer,
        ) = (&mut self.table, &mut self.scorer);
        let outcome = match &mut self.simulator {
            Some(simulator) => simulator.play(
                players,
                opener,
                referee.max_rounds,
                &mut scorer.tally.rounds,
            ),
            None => referee.play(players, opener, |round| {
                scorer.add_round(round, &self.places);
                rounds.extend(is_logged.then_some(*round));
            }),
        };
        let result = scorer.add_game(self.unit.number, &self.places, &outcome);
        // A refereed bot may take any time over a game.
        if self.simulator.is_none() {
            self.report(0);
        }
        if let Some(log) = self.observer.log {
            let places = self.places.clone();
            self.is_stopped |= !log(Played {
                places,
                opener,
                rounds,
                outcome,
            });
        }
        result
    }

    /// Games until someone has `goal` shares of wins, or where a game has one loser, of losses.
    /// `None` if play was stopped.
    fn play_match(&mut self, first_opener: usize, goal: u64) -> Option<ByPlace> {
        let (size, counts_wins) = (self.table.size(), self.tournament.rules.has_one_winner());
        let (mut points, win) = (ByPlace::default(), shares_of_a_win(size));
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
                *points += if counts_wins { *shares } else { win - shares };
            }
            if points.iter().any(|&points| points >= goal) {
                break;
            }
        }
        let there = points.iter().filter(|&&points| points >= goal).count() as u64;
        Some(points.map(|points| match counts_wins {
            true => u64::from(points >= goal) * win / there,
            false => u64::from(points < goal) * win,
        }))
    }
}

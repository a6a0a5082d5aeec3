//! The unit of a tournament's work: fresh bots play some contests at one table, in order.
//!
//! A *contest* is a game, or in a tournament of matches a match. A *lap* is as many contests as
//! there are seats, so that each seat opens once.

use std::ops::Range;

use parlor_spoof::MAX_SEATS;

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
    repeat: u64,
    pub contests: Range<u64>,
}

/// The callbacks of a work unit.
pub(super) struct Observer<'a> {
    /// Takes the number of newly finished contests, which may be 0, and says whether to go on.
    pub progress: &'a (dyn Fn(u64) -> bool + Sync),
    /// Takes each game, and says whether to go on.
    pub log: Option<&'a dyn Fn(Game) -> bool>,
}

type ByPlace = [u64; MAX_SEATS];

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
                repeat,
                contests,
            })
    }

    /// The totals by place at the table, or `None` if the observer stopped play before the end.
    pub(super) fn play(&self, unit: &WorkUnit, observer: &Observer) -> Option<Tally> {
        let entrants = &self.tables.chosen[unit.table];
        let key = [
            self.options.seed,
            unit.table as u64,
            unit.contests.start,
            unit.repeat,
        ];
        let bots = entrants.iter().map(|&entrant| &self.entrants[entrant]);
        let mut table = Table::seat(self.rules, bots.clone(), key);
        table.max_rounds = self.options.max_rounds;
        let mut runner = UnitRunner {
            tournament: self,
            unit,
            observer,
            table,
            // A log needs every round, which only the referee has.
            simulator: PolicySimulator::new(self.rules, bots).filter(|_| observer.log.is_none()),
            tally: Tally::new(entrants.len()),
            is_stopped: false,
        };
        runner.play_contests()?;
        Some(runner.tally)
    }
}

struct UnitRunner<'a> {
    tournament: &'a Tournament,
    unit: &'a WorkUnit,
    observer: &'a Observer<'a>,
    table: Table,
    simulator: Option<PolicySimulator<'a>>,
    tally: Tally,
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
        let shift = unit.table as u64 + unit.repeat;
        for contest in unit.contests.clone() {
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
            self.tally
                .add_contest((batch % BATCHES as u64) as usize, &result[..size]);
            if (contest + 1) % PROGRESS_EVERY == 0 || contest + 1 == unit.contests.end {
                self.report(contest % PROGRESS_EVERY + 1);
            }
        }
        Some(())
    }

    fn play_game(&mut self, opener: usize) -> ByPlace {
        let (mut rounds, is_logged) = (Vec::new(), self.observer.log.is_some());
        let Table {
            players,
            max_rounds,
            ..
        } = &mut self.table;
        let outcome = match &mut self.simulator {
            Some(simulator) => simulator.play(players, opener, *max_rounds, &mut self.tally.rounds),
            None => self.table.play_from(opener, |round| {
                self.tally.rounds += 1;
                rounds.extend(is_logged.then_some(*round));
            }),
        };
        let (mut result, win) = (
            ByPlace::default(),
            shares_of_a_win(self.table.size()) as f64,
        );
        for (seat, place) in self.table.identities().enumerate() {
            let account = &mut self.tally.accounts[place];
            result[place] = (outcome.values[seat] * win + 0.5) as u64;
            account.games += 1;
            if let Some((_, fault)) = outcome.forfeit.as_ref().filter(|forfeit| forfeit.0 == seat) {
                account.forfeits += 1;
                (account.first_fault).get_or_insert_with(|| (self.unit.number, fault.0.clone()));
            }
        }
        // A refereed bot may take any time over a game.
        if self.simulator.is_none() {
            self.report(0);
        }
        if let Some(log) = self.observer.log {
            let entrants = &self.tournament.tables.chosen[self.unit.table];
            self.is_stopped |= !log(Game {
                table: self.unit.table,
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

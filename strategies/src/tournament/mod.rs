//! Tournaments whose results depend on the seed and on nothing else.

mod contest;
mod logged;
mod mistakes;
mod results;
mod review;
mod schedule;
mod scorer;
mod sequential;
mod table_games;
mod tally;
mod totals;
mod work_unit;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use parlor_spoof::Rules;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Entrant;
pub use contest::Contest;
pub use mistakes::{Example, Mistake};
pub use results::{Results, Standing};
pub use review::Review;
pub use schedule::Schedule;
use schedule::Tables;
use scorer::ExactValues;
pub use sequential::{Comparison, SequentialTest, Verdict};
pub use table_games::TableGames;
use tally::Tally;
use totals::{EntrantInfo, Setup};
pub use totals::{Shard, Totals};
use work_unit::{Observer, WorkUnit};

const MAX_ENTRANTS: usize = 256;
const MAX_TABLES: u64 = 100_000;
const MAX_GAMES: u64 = 10_000_000_000;
const MAX_REPEATS: u64 = 100;
const MAX_POINTS: u64 = 10_000;

/// Entrants at their tables, with seats and openings balanced.
#[derive(Clone, Debug)]
pub struct Tournament {
    rules: Rules,
    entrants: Vec<Entrant>,
    options: TournamentOptions,
    tables: Tables,
    /// By table, found when first needed. Empty if they would take too long.
    exact_values: Arc<[OnceLock<Option<ExactValues>>]>,
}

/// Settings of a [`Tournament`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TournamentOptions {
    /// The games at each table, or with `match_to` the matches; 1,000 by default.
    pub games: u64,
    /// Which tables there are.
    pub schedule: Schedule,
    /// With more tables than this, an even sample is played; 1,000 by default.
    pub max_tables: usize,
    /// Play matches, which the first to win this many games wins. Where a game has one loser, the
    /// first to lose this many loses the match.
    pub match_to: Option<u32>,
    /// How many times each table is played, by fresh bots. With more than one, the intervals allow
    /// for any dependence among a learner's games.
    pub repeats: u64,
    /// The rounds after which a game counts as never ending, and is worth 0 to all still in.
    pub max_rounds: u64,
    /// The seed of every bot's random numbers.
    pub seed: u64,
    /// At a table of three or more, a seat that forfeits is played on at random and scores nothing.
    /// Otherwise the game stops, and the others share what was left to win.
    pub stand_in: bool,
    /// Where a policy is known, also give [`Standing::adjusted`] and [`Standing::exact`]. This does not
    /// apply to matches.
    pub remove_luck: bool,
}

impl Default for TournamentOptions {
    fn default() -> Self {
        Self {
            games: 1000,
            schedule: Schedule::default(),
            max_tables: 1000,
            match_to: None,
            repeats: 1,
            max_rounds: Tournament::DEFAULT_MAX_ROUNDS,
            seed: 0,
            stand_in: false,
            remove_luck: false,
        }
    }
}

/// Why a tournament cannot be held.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// Too few or too many bots.
    #[error("a tournament takes 2 to {MAX_ENTRANTS} bots, not {0}")]
    Entrants(usize),
    /// A [`Table`](crate::Table) was given the wrong number of bots.
    #[error("a table of {seats} needs {seats} players, not {bots}")]
    Seats {
        /// The seats at the table.
        seats: usize,
        /// The bots given.
        bots: usize,
    },
    /// A setting is out of range; the text says which, and what it may be.
    #[error("{0}")]
    Setting(String),
    /// Stored [`Totals`] do not fit each other, or the tournament.
    #[error("the stored totals are damaged, unfinished, or not each shard of one tournament once")]
    Parts,
    /// An entrant was made for other rules, and cannot play properly under these.
    #[error("{bot} cannot play this game: {cause}")]
    #[non_exhaustive]
    OtherRules {
        /// The entrant's label.
        bot: String,
        /// What does not fit.
        cause: String,
    },
}

impl Tournament {
    /// The rounds after which a game counts as never ending, unless set otherwise.
    pub const DEFAULT_MAX_ROUNDS: u64 = 10_000;

    /// Draws up the tables. A label that comes again gets `#2`, `#3` and so on.
    pub fn new(
        rules: Rules,
        mut entrants: Vec<Entrant>,
        options: &TournamentOptions,
    ) -> Result<Self, TournamentError> {
        if !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
            return Err(TournamentError::Entrants(entrants.len()));
        }
        for (name, value, most) in [
            ("games at a table", options.games, MAX_GAMES),
            ("tables", options.max_tables as u64, MAX_TABLES),
            ("repeats", options.repeats, MAX_REPEATS),
            (
                "points of a match",
                options.match_to.map_or(1, u64::from),
                MAX_POINTS,
            ),
            ("rounds of a game", options.max_rounds, MAX_GAMES),
        ] {
            if !(1..=most).contains(&value) {
                let cause = format!("the {name} must number from 1 to {most}, not {value}");
                return Err(TournamentError::Setting(cause));
            }
        }
        let mut labels = FxHashSet::default();
        for entrant in &mut entrants {
            let numbered = (2..).map(|nth| format!("{}#{nth}", entrant.label));
            let mut choices = std::iter::once(entrant.label.clone()).chain(numbered);
            let label = choices.find(|label| labels.insert(label.clone()));
            entrant.label = label.unwrap_or_default();
            entrant.check(&rules)?;
        }
        let (count, players) = (entrants.len(), rules.start.players());
        let mut tournament = Self {
            exact_values: Arc::default(),
            tables: (options.schedule).tables(count, players, options.max_tables, options.seed),
            rules,
            entrants,
            options: options.clone(),
        };
        tournament.prepare_exact_values();
        Ok(tournament)
    }

    fn prepare_exact_values(&mut self) {
        let tables =
            self.tables() * usize::from(self.removes_luck() && self.affords_exact_values());
        self.exact_values = (0..tables).map(|_| OnceLock::new()).collect();
    }

    fn removes_luck(&self) -> bool {
        self.options.remove_luck && self.options.match_to.is_none()
    }

    /// The entrants, in the order given.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// How many tables are played.
    pub fn tables(&self) -> usize {
        self.tables.chosen.len()
    }

    /// Whether those are only a sample of the schedule's.
    pub fn is_sample(&self) -> bool {
        self.tables.is_sample
    }

    /// The games, or the matches, at all tables together.
    pub fn total_games(&self) -> u64 {
        (self.options.games * self.options.repeats).saturating_mul(self.tables() as u64)
    }

    /// Plays on rayon's threads, calling `progress` with each further part of
    /// [`total_games`](Self::total_games) that is finished.
    pub fn run(&self, progress: impl Fn(u64) + Sync) -> Results {
        let keep = |_: &Totals| Ok::<_, TournamentError>(());
        let totals = self.finish(self.begin(Shard::WHOLE), progress, keep);
        totals
            .expect("the totals are this tournament's own")
            .results()
    }

    /// The totals of a shard before any of it is played.
    pub fn begin(&self, shard: Shard) -> Totals {
        let entry = |entrant: &Entrant| EntrantInfo {
            label: entrant.label.clone(),
            is_memoryless: entrant.is_memoryless,
            meets_learner: false,
            nash_conv: entrant.nash_conv(),
        };
        let mut entries: Vec<EntrantInfo> = self.entrants.iter().map(entry).collect();
        for (table, entrants) in self.tables.chosen.iter().enumerate() {
            (entrants.iter())
                .for_each(|&entrant| entries[entrant].meets_learner |= !self.is_memoryless(table));
        }
        let field = Setup {
            entries,
            players: self.rules.start.players(),
            plays_matches: self.options.match_to.is_some(),
            work_units: self.count_work_units(),
        };
        Totals::new(field, shard)
    }

    /// Plays what `totals` still lacks of its shard, and shows them to `keep` whenever they have
    /// grown. They grow by 720 games, or by a whole table if it has a bot with memory. The totals
    /// must come from a tournament made just like this one; [`Totals::merge`] gives the results.
    pub fn finish<E: Send + From<TournamentError>>(
        &self,
        totals: Totals,
        progress: impl Fn(u64) + Sync,
        keep: impl FnMut(&Totals) -> Result<(), E> + Send,
    ) -> Result<Totals, E> {
        let totals = self.try_finish(totals, never_stopping(progress), keep)?;
        Ok(totals.expect("nothing asked the tournament to stop"))
    }

    /// Like [`finish`](Self::finish), but returns `None` once `progress` has returned false.
    ///
    /// `progress` is also called with 0 between games, so that slow bots and long matches can be
    /// stopped. It should therefore be cheap. Unfinished work is dropped, and the totals that
    /// `keep` saw last can be continued to the same results as an unbroken run.
    pub fn try_finish<E: Send + From<TournamentError>>(
        &self,
        mut totals: Totals,
        progress: impl Fn(u64) -> bool + Sync,
        keep: impl FnMut(&Totals) -> Result<(), E> + Send,
    ) -> Result<Option<Totals>, E> {
        let field = self.begin(totals.shard).field;
        if !totals.is_for(&field) {
            return Err(TournamentError::Parts.into());
        } else if !totals.is_finished() {
            totals.include(&field);
        }
        let (before, state) = (totals.clone(), Mutex::new((totals, keep)));
        let is_stopped = AtomicBool::new(false);
        let stop = || is_stopped.store(true, Ordering::Relaxed);
        let goes_on = || !is_stopped.load(Ordering::Relaxed);
        let progress = |games| {
            if !progress(games) {
                stop();
            }
            goes_on()
        };
        let is_due = |unit: &WorkUnit| {
            let is_due = before.lacks(unit.number);
            if !is_due {
                progress(unit.contests.end - unit.contests.start);
            }
            is_due
        };
        self.work_units()
            .take_while(|_| goes_on())
            .filter(is_due)
            .par_bridge()
            .try_for_each(|unit| {
                let observer = Observer {
                    progress: &progress,
                    log: None,
                };
                let Some(tally) = self.play(&unit, &observer) else {
                    return Ok(());
                };
                let (totals, keep) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
                self.add(totals, &unit, &tally);
                keep(totals).inspect_err(|_| stop())
            })?;
        let (totals, _) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(goes_on().then_some(totals))
    }

    fn add(&self, totals: &mut Totals, unit: &WorkUnit, tally: &Tally) {
        totals.tally.add(tally, &self.tables.chosen[unit.table]);
        totals.mark_finished(unit.number);
    }
}

/// Adapts a callback that only counts finished games.
fn never_stopping(progress: impl Fn(u64) + Sync) -> impl Fn(u64) -> bool + Sync {
    move |games| {
        if games > 0 {
            progress(games);
        }
        true
    }
}

//! A tournament whose tables are played, kept and added up one by one.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};

use parlor_spoof::Rules;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mistakes::Behaviour;
use super::review::{Review, Reviewer};
use super::scorer::Scorer;
use super::table_games::{Played, StoredGame, TableGames};
use super::tally::{BATCHES, Tally};
use super::work_unit::{Observer, WorkUnit};
use super::{Results, Shard, Tournament, TournamentError, TournamentOptions, schedule};
use crate::{Entrant, Game};

/// A table's games are held in memory.
const MAX_GAMES: u64 = 1_000_000;
/// Programs take turns, and some wait as they start, so a core has room for this many tables.
const TABLES_A_THREAD: usize = 2;

/// A round robin in which a table's games depend only on who sits there. So a table that has been
/// played stays good when other entrants come, go or change.
///
/// ```
/// use parlor_spoof::Rules;
/// use parlor_strategies::{Contest, Entrant, TournamentError, TournamentOptions};
///
/// let rules = Rules::new(&[3, 3])?;
/// let entrants = vec![Entrant::built_in("honest", &rules)?, Entrant::built_in("nash", &rules)?];
/// let (contest, mut kept) = (Contest::new(rules, entrants, &TournamentOptions::default(), &[])?, None);
/// contest.play(&[0], |_| true, |_, games| Ok::<_, TournamentError>(kept = Some(games)))?;
/// let (results, reviews) = contest.results(|_| kept.clone().ok_or(TournamentError::Parts))?;
/// assert_eq!(results.standings[1].bot, "honest");
/// assert!(reviews[1].tells[0].habit.contains("gives the fist away"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Contest(Tournament);

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn stream_of<'a>(labels: impl Iterator<Item = &'a str>) -> u64 {
    let bytes = labels.flat_map(|label| label.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, it| {
        (hash ^ u64::from(it)).wrapping_mul(0x100_0000_01b3)
    }) >> 8
}

impl Contest {
    /// The `games` of a table are shared among its `repeats`, and there are no matches. If only a
    /// sample of the tables is played, it keeps those of `earlier` that it can.
    pub fn new(
        rules: Rules,
        mut entrants: Vec<Entrant>,
        options: &TournamentOptions,
        earlier: &[Vec<String>],
    ) -> Result<Self, TournamentError> {
        if options.match_to.is_some() || options.games > MAX_GAMES {
            let cause =
                format!("a contest has no matches, and at most {MAX_GAMES} games at a table");
            return Err(TournamentError::Setting(cause));
        }
        entrants.sort_by(|a, b| a.label.cmp(&b.label));
        let mut options = options.clone();
        options.schedule = super::Schedule::RoundRobin;
        let mut tournament = Tournament::new(rules, entrants, &options)?;
        let (entrants, players) = (&tournament.entrants, rules.start.players());
        let indices = FxHashMap::from_iter(entrants.iter().map(Entrant::label).zip(0..));
        let seated = |labels: &Vec<String>| {
            labels
                .iter()
                .map(|it| indices.get(it.as_str()).copied())
                .collect()
        };
        let kept = earlier
            .iter()
            .filter(|it| it.len() == players)
            .filter_map(seated)
            .collect();
        (tournament.tables).continue_from(kept, entrants.len(), options.seed);
        tournament.prepare_exact_values();
        Ok(Self(tournament))
    }

    /// The entrants, in order of label.
    pub fn entrants(&self) -> &[Entrant] {
        self.0.entrants()
    }

    /// The labels at each table.
    pub fn tables(&self) -> Vec<Vec<String>> {
        let labels = |table| self.0.seated(table).map(|it| it.label.clone()).collect();
        (0..self.0.tables()).map(labels).collect()
    }

    /// Whether those are only a sample of all tables.
    pub fn is_sample(&self) -> bool {
        self.0.is_sample()
    }

    /// How many times a table starts afresh. That is fewer than was asked if some seat would not open.
    pub fn repeats(&self) -> u64 {
        self.0.options.repeats.min(self.laps())
    }

    fn laps(&self) -> u64 {
        self.0
            .options
            .games
            .div_ceil(self.0.rules.start.players() as u64)
    }

    /// Plays `tables`, and passes each to `keep` as soon as it is finished. `progress` takes the newly
    /// finished games, which may be 0, and says whether to go on. Returns false if it said not to.
    pub fn play<E>(
        &self,
        tables: &[usize],
        progress: impl Fn(u64) -> bool + Sync,
        mut keep: impl FnMut(usize, TableGames) -> Result<(), E>,
    ) -> Result<bool, E> {
        let (mut unscored, repeats) = (self.0.clone(), self.repeats());
        unscored.options.remove_luck = false;
        let units = Mutex::new(
            tables
                .iter()
                .flat_map(|&it| (0..repeats).map(move |repeat| (it, repeat))),
        );
        let is_stopped = AtomicBool::new(false);
        let progress =
            |games| !is_stopped.fetch_or(!progress(games), Relaxed) && !is_stopped.load(Relaxed);
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in vec![sender; TABLES_A_THREAD * rayon::current_num_threads()] {
                let (units, progress, unscored) = (&units, &progress, &unscored);
                scope.spawn(move || {
                    let next = || units.lock().unwrap_or_else(PoisonError::into_inner).next();
                    while let Some((table, repeat)) = next().filter(|_| progress(0))
                        && let Some(games) = self.play_repeat(unscored, table, repeat, progress)
                        && sender.send((table, repeat, games)).is_ok()
                    {}
                });
            }
            let mut begun = FxHashMap::<usize, Vec<_>>::default();
            for (table, repeat, games) in finished {
                let parts = begun.entry(table).or_default();
                parts.push((repeat, games));
                if parts.len() as u64 == repeats {
                    parts.sort_by_key(|it| it.0);
                    let games = TableGames(parts.drain(..).map(|it| it.1).collect());
                    keep(table, games).inspect_err(|_| is_stopped.store(true, Relaxed))?;
                }
            }
            Ok(())
        })?;
        Ok(!is_stopped.into_inner())
    }

    fn play_repeat(
        &self,
        tournament: &Tournament,
        table: usize,
        repeat: u64,
        progress: &(dyn Fn(u64) -> bool + Sync),
    ) -> Option<Vec<StoredGame>> {
        let size = tournament.rules.start.players() as u64;
        let start = |repeat: u64| {
            (repeat * self.laps() / self.repeats() * size).min(tournament.options.games)
        };
        let unit = WorkUnit {
            number: 0,
            table,
            stream: stream_of(tournament.seated(table).map(Entrant::label)),
            repeat: 0,
            contests: start(repeat)..start(repeat + 1),
        };
        let (games, kinds) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
        let log = |played: Played| {
            games
                .borrow_mut()
                .push(StoredGame::new(&played, &mut kinds.borrow_mut()));
            true
        };
        tournament.play(
            &unit,
            &Observer {
                progress,
                log: Some(&log),
            },
        )?;
        Some(games.into_inner())
    }

    /// The games of `table`, in the order played. An error means that they are not this contest's.
    pub fn games<'a>(
        &'a self,
        table: usize,
        games: &'a TableGames,
    ) -> impl Iterator<Item = Result<Game, TournamentError>> {
        let replay = |it: &StoredGame| it.replay(&self.0.rules).ok_or(TournamentError::Parts);
        let count = games.0.iter().map(Vec::len).sum::<usize>() as u64;
        let miscounted = (count != self.0.options.games).then_some(Err(TournamentError::Parts));
        let replayed =
            (games.0.iter().flatten()).map(move |it| Ok(self.0.game(table, replay(it)?)));
        miscounted.into_iter().chain(replayed)
    }

    /// The standings, and a review of each in their order, from the games that `load` gives for each
    /// table.
    pub fn results<E: Send + From<TournamentError>>(
        &self,
        load: impl Fn(usize) -> Result<TableGames, E> + Sync,
    ) -> Result<(Results, Vec<Review>), E> {
        let of_table = |table| {
            Ok(self
                .go_through(table, &load(table)?)
                .ok_or(TournamentError::Parts)?)
        };
        let mut totals = self.0.begin(Shard::WHOLE);
        let mut reviewers = vec![Reviewer::default(); self.entrants().len()];
        // In parts, so that the games which are picked to be shown do not pile up.
        for part in Vec::from_iter(0..self.0.tables()).chunks(64) {
            let found: Result<Vec<_>, E> = part.par_iter().copied().map(of_table).collect();
            for (&table, (tally, by_place)) in part.iter().zip(found?) {
                let entrants = &self.0.tables.chosen[table];
                totals.tally.add(&tally, entrants);
                (entrants.iter().zip(by_place))
                    .for_each(|(&it, found)| reviewers[it].merge(found, table));
            }
        }
        let results = totals.results();
        let labels = self.entrants().iter().map(Entrant::label);
        let mut by_label = FxHashMap::from_iter(labels.zip(reviewers));
        let reviews = results
            .standings
            .iter()
            .filter_map(|it| by_label.remove(it.bot.as_str()));
        let reviews = reviews.map(Reviewer::into_review).collect();
        Ok((results, reviews))
    }

    fn go_through(&self, table: usize, games: &TableGames) -> Option<(Tally, Vec<Reviewer>)> {
        let (rules, size) = (&self.0.rules, self.0.rules.start.players());
        let (mut scorer, orders) = (Scorer::new(&self.0, table), schedule::orders(size));
        let (mut reviewers, mut count) = (vec![Reviewer::default(); size], 0);
        let mut behaviour = Behaviour::default();
        for (repeat, stored) in games.0.iter().enumerate() {
            reviewers.iter_mut().for_each(Reviewer::start_afresh);
            for (index, game) in stored.iter().enumerate() {
                let played = game.replay(rules)?;
                played
                    .rounds
                    .iter()
                    .for_each(|it| scorer.add_round(it, &played.places));
                let result = scorer.add_game(table as u64, &played.places, &played.outcome);
                let batch = match games.0.len() {
                    1 => index * BATCHES / stored.len(),
                    _ => repeat % BATCHES,
                };
                let order = orders.iter().position(|it| *it == played.places)?;
                scorer.add_contest(batch, order * size + played.opener, &result[..size]);
                behaviour.watch(&played);
                for (seat, &place) in played.places.iter().enumerate() {
                    reviewers[place].watch(&played, seat, rules);
                }
                count += 1;
            }
        }
        let mut costliest = vec![None; size];
        for played in games.0.iter().flatten().filter_map(|it| it.replay(rules)) {
            behaviour.find_mistakes(rules, &played, &mut costliest, || {
                self.0.game(table, played.clone())
            });
        }
        (reviewers.iter_mut().zip(costliest))
            .for_each(|(reviewer, it)| reviewer.examples.extend(it));
        (count == self.0.options.games).then(|| (scorer.finish(table), reviewers))
    }
}

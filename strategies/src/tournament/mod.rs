//! Round-robin tournaments whose results depend on the seed and on nothing else.

mod schedule;
mod tally;

use std::ops::Range;

use parlor_spoof::Rules;
use rand::SeedableRng;
use rayon::prelude::*;

use crate::referee::{self, Player};
use crate::{BotRng, Entrant, Fault};
use tally::Tally;

const MAX_ENTRANTS: usize = 256;
const MAX_TABLES: usize = 100_000;
const MAX_GAMES: u64 = 1_000_000_000_000;
/// The games of a table whose bots have no memory are shared out in runs of this many.
const RUN: u64 = 720;

/// Every entrant against every other, with seats and openings balanced.
#[derive(Clone)]
pub struct Tournament {
    rules: Rules,
    entrants: Vec<Entrant>,
    tables: Vec<Vec<usize>>,
    games: u64,
    seed: u64,
    max_rounds: u64,
}

/// Why a tournament cannot be held.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// Too few or too many bots.
    #[error("a tournament takes 2 to {MAX_ENTRANTS} bots, not {0}")]
    Entrants(usize),
    /// Too many ways to fill a table.
    #[error("these bots would fill more than {MAX_TABLES} tables")]
    Tables,
    /// Too few or too many games.
    #[error("a table plays 1 to {MAX_GAMES} games, not {0}")]
    Games(u64),
}

/// The outcome of a tournament.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// One for each entrant, the highest score first.
    pub standings: Vec<Standing>,
}

/// How one entrant did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's label.
    pub bot: String,
    /// The games that it played, counting each seat that it held.
    pub games: u64,
    /// Its mean value.
    pub score: f64,
    /// The lower end of the score's 95% interval, which takes games to be independent.
    pub score_low: f64,
    /// The upper end.
    pub score_high: f64,
    /// Its Bradley–Terry rating on the Elo scale, where the field averages 0.
    pub elo: f64,
    /// The games that it lost by breaking the rules or failing to move.
    pub forfeits: u64,
    /// The cause of the first of those.
    pub first_fault: Option<Fault>,
}

impl Tournament {
    /// The rounds after which a game counts as never ending, unless set otherwise.
    pub const DEFAULT_MAX_ROUNDS: u64 = 10_000;

    /// `games` games at every table that `entrants` can fill. If they are fewer than the seats,
    /// some take several.
    pub fn new(rules: Rules, entrants: Vec<Entrant>, games: u64) -> Result<Self, TournamentError> {
        if !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
            return Err(TournamentError::Entrants(entrants.len()));
        }
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(TournamentError::Games(games));
        }
        let tables = schedule::tables(entrants.len(), rules.start.players(), MAX_TABLES);
        let tables = tables.ok_or(TournamentError::Tables)?;
        Ok(Self {
            rules,
            entrants,
            tables,
            games,
            seed: 0,
            max_rounds: Self::DEFAULT_MAX_ROUNDS,
        })
    }

    /// Sets the seed, which is 0 at first.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the rounds after which a game counts as never ending, and is worth 0 to all still in.
    #[must_use]
    pub fn with_max_rounds(self, max_rounds: u64) -> Self {
        Self { max_rounds, ..self }
    }

    /// The games at all tables together.
    pub fn total_games(&self) -> u64 {
        self.games * self.tables.len() as u64
    }

    /// Plays on rayon's threads, calling `progress` with each further number of games finished.
    pub fn run(&self, progress: impl Fn(u64) + Sync) -> Results {
        let runs = (0..self.tables.len()).into_par_iter().flat_map(|table| {
            let length = if self.is_memoryless(table) {
                RUN
            } else {
                self.games
            };
            (0..self.games.div_ceil(length))
                .into_par_iter()
                .map(move |run| (table, run * length..self.games.min((run + 1) * length)))
        });
        let empty = || Tally::new(self.entrants.len());
        runs.map(|(table, games)| self.play(table, games, &progress))
            .reduce(empty, Tally::merge)
            .into_results(&self.entrants)
    }

    fn is_memoryless(&self, table: usize) -> bool {
        self.tables[table]
            .iter()
            .all(|&entrant| self.entrants[entrant].is_memoryless)
    }

    fn play(&self, table: usize, games: Range<u64>, progress: &impl Fn(u64)) -> Tally {
        let entrants = &self.tables[table];
        let (count, is_memoryless) = (entrants.len() as u64, self.is_memoryless(table));
        let seat = |(place, &entrant): (usize, &usize)| {
            let mut key = [0; 32];
            for (bytes, word) in key
                .chunks_mut(8)
                .zip([self.seed, table as u64, games.start])
            {
                bytes.copy_from_slice(&word.to_le_bytes());
            }
            let mut rng = BotRng::from_seed(key);
            rng.set_stream(place as u64);
            Player {
                bot: (self.entrants[entrant].make)(),
                rng,
            }
        };
        let mut players: Vec<Player> = entrants.iter().enumerate().map(seat).collect();
        // The place in `entrants` of the bot in each seat, and its entrant.
        let (mut places, mut seated): (Vec<usize>, Vec<usize>) =
            entrants.iter().copied().enumerate().unzip();
        let mut tally = Tally::new(self.entrants.len());
        for game in games.clone() {
            // A bot that learns knows its rivals by their seats, so its table keeps one order.
            if count > 2 && game % count == 0 && (is_memoryless || game == 0) {
                let lap = if is_memoryless {
                    game / count
                } else {
                    table as u64
                };
                for (seat, place) in schedule::seating(entrants.len(), lap)
                    .into_iter()
                    .enumerate()
                {
                    let from = places
                        .iter()
                        .position(|&held| held == place)
                        .unwrap_or(seat);
                    places.swap(seat, from);
                    seated.swap(seat, from);
                    players.swap(seat, from);
                }
            }
            let record = referee::play(
                &self.rules,
                &mut players,
                (game % count) as usize,
                self.max_rounds,
            );
            tally.add(&seated, record, (table, game));
            if (game + 1) % RUN == 0 || game + 1 == games.end {
                progress(game % RUN + 1);
            }
        }
        tally
    }
}

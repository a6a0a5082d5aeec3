//! "Is A better than B?", by a sequential probability ratio test.
//!
//! The two play short tournaments, each with fresh bots, so the results are independent even if
//! the bots learn. The ratio is that of two normal distributions with the variance seen (GSPRT).

use parlor_spoof::Rules;
use rand::Rng;
use rayon::prelude::*;

use super::tally::BATCHES;
use super::{Tournament, TournamentError, TournamentOptions};
use crate::rating::{Sample, score_of_elo};
use crate::{BotRng, Entrant, Estimate, Fault};

/// No verdict is given on fewer trials, as their variance is not known well enough.
const LEAST_TRIALS: u64 = 12;

/// Settings of the test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SequentialTest {
    /// The lead in Elo that counts as not better; 0 by default.
    pub elo0: f64,
    /// The lead that counts as better; 10 by default.
    pub elo1: f64,
    /// The chance of saying "better" at a lead of `elo0`; 0.05 by default.
    pub alpha: f64,
    /// The chance of saying "not better" at a lead of `elo1`; 0.05 by default.
    pub beta: f64,
    /// The trials after which to give up; 10,000 by default.
    pub max_trials: u64,
    /// How one trial is played; by default 240 games at each table.
    pub trial: TournamentOptions,
}

impl Default for SequentialTest {
    fn default() -> Self {
        Self {
            elo0: 0.0,
            elo1: 10.0,
            alpha: 0.05,
            beta: 0.05,
            max_trials: 10_000,
            trial: TournamentOptions {
                games: 240,
                ..TournamentOptions::default()
            },
        }
    }
}

/// What the test says of the first bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Its lead is nearer `elo1`, or beyond.
    Better,
    /// Its lead is nearer `elo0`, or below.
    NotBetter,
    /// The trials ran out.
    Undecided,
}

/// The state of a [`SequentialTest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The answer.
    pub verdict: Verdict,
    /// The trials played.
    pub trials: u64,
    /// The games, or matches, in those.
    pub games: u64,
    /// How often the first bot finished ahead, with level counting half. The interval takes no
    /// account of the test having chosen when to stop.
    pub score: Estimate,
    /// The log-likelihood ratio of "better" to "not better".
    pub llr: f64,
    /// The ratios at which the test stops, lower and upper.
    pub bounds: [f64; 2],
    /// Each bot's first forfeit.
    pub faults: [Option<Fault>; 2],
}

impl SequentialTest {
    /// Plays trials on rayon's threads until there is a verdict, and shows `progress` each state.
    pub fn run(
        &self,
        rules: Rules,
        bots: [Entrant; 2],
        mut progress: impl FnMut(&Comparison),
    ) -> Result<Comparison, TournamentError> {
        self.check()?;
        let tournament = Tournament::new(rules, bots.into(), &self.trial)?;
        let mut seeds = BotRng::new(self.trial.seed);
        let (mut evidence, mut faults) = (Evidence::default(), [None, None]);
        loop {
            let wave = (0..rayon::current_num_threads()).map(|_| seeds.next_u64());
            let trials: Vec<_> = (wave.collect::<Vec<_>>().into_par_iter())
                .map(|seed| {
                    let mut trial = tournament.clone();
                    trial.options.seed = seed;
                    trial.play_all(|_| {}).tally
                })
                .collect();
            // Taken in order, so that trials past the verdict change nothing.
            for tally in trials {
                let batches = (0..BATCHES).map(|batch| tally.head_to_head(batch, 0, 1));
                evidence.add(batches, tournament.total_games());
                for (first, account) in faults.iter_mut().zip(tally.accounts) {
                    *first = first
                        .take()
                        .or(account.first_fault.map(|(_, cause)| Fault(cause)));
                }
                let comparison = self.weigh(&evidence, faults.clone());
                progress(&comparison);
                if comparison.verdict != Verdict::Undecided || evidence.trials >= self.max_trials {
                    return Ok(comparison);
                }
            }
        }
    }

    fn check(&self) -> Result<(), TournamentError> {
        let cause = if !(-1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0) {
            "elo0 must be below elo1, and both from -1000 to 1000"
        } else if ![self.alpha, self.beta]
            .iter()
            .all(|&error| 0.0 < error && error < 0.5)
        {
            "alpha and beta must be above 0 and below 0.5"
        } else {
            return Ok(());
        };
        Err(TournamentError::Setting(cause.to_owned()))
    }

    fn weigh(&self, evidence: &Evidence, faults: [Option<Fault>; 2]) -> Comparison {
        let [worse, better] = [self.elo0, self.elo1].map(score_of_elo);
        let (mean, variance) = evidence.mean_and_its_variance();
        let llr = (better - worse) * (mean - (worse + better) / 2.0) / variance;
        let (alpha, beta) = (self.alpha, self.beta);
        let bounds = [beta / (1.0 - alpha), (1.0 - beta) / alpha].map(f64::ln);
        let mut score = Estimate::around(mean, 1.96 * variance.sqrt());
        (score.low, score.high) = (score.low.max(0.0), score.high.min(1.0));
        Comparison {
            verdict: match llr {
                _ if evidence.trials < LEAST_TRIALS => Verdict::Undecided,
                llr if llr >= bounds[1] => Verdict::Better,
                llr if llr <= bounds[0] => Verdict::NotBetter,
                _ => Verdict::Undecided,
            },
            trials: evidence.trials,
            games: evidence.games,
            score,
            llr,
            bounds,
            faults,
        }
    }
}

/// Sums over the trials' scores.
#[derive(Default)]
struct Evidence {
    trials: u64,
    games: u64,
    sum: f64,
    squares: f64,
}

impl Evidence {
    fn add(&mut self, batches: impl Iterator<Item = Sample>, games: u64) {
        let score = Estimate::of_mean(batches, true).map_or(0.5, |score| score.value);
        self.trials += 1;
        self.games += games;
        self.sum += score;
        self.squares += score * score;
    }

    /// One imagined trial of coin tosses keeps the variance above 0.
    fn mean_and_its_variance(&self) -> (f64, f64) {
        let trials = self.trials as f64;
        let scatter = (self.squares - self.sum * self.sum / trials).max(0.0);
        let of_coins = 0.25 * trials / self.games as f64;
        (self.sum / trials, (scatter + of_coins) / trials / trials)
    }
}

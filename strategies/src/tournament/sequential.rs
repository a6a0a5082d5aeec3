//! "Is A better than B?", by a sequential probability ratio test (Wald, 1945, "Sequential Tests of
//! Statistical Hypotheses").
//!
//! The two play short tournaments, each with fresh bots, so the results are independent even if the
//! bots learn. The likelihoods are normal with the sample variance, which approximates the
//! generalised test (GSPRT).

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use parlor_spoof::Rules;
use rand::Rng;

use super::tally::{BATCHES, FIXED_POINT, Tally};
use super::work_unit::Observer;
use super::{Shard, Tournament, TournamentError, TournamentOptions};
use crate::names::variant_names;
use crate::rating::score_of_elo;
use crate::{BotRng, Entrant, Estimate, Fault};

/// No verdict is given on fewer trials, as their variance is not known well enough.
const MIN_TRIALS: u64 = 12;
/// While a trial is being played, the caller is asked this often whether to go on.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A test of whether one bot is better than another, and its settings.
///
/// ```
/// use parlor_spoof::Rules;
/// use parlor_strategies::{Entrant, SequentialTest, Verdict};
///
/// let rules = Rules::new(&[3, 3])?;
/// let pair = [Entrant::built_in("honest", &rules)?, Entrant::built_in("random", &rules)?];
/// let comparison = SequentialTest::default().run(rules, pair, |_| {})?;
/// assert_eq!(comparison.verdict, Verdict::Better);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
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
    /// How one trial is played; by default 240 games at each table, with luck removed.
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
                remove_luck: true,
                ..TournamentOptions::default()
            },
        }
    }
}

/// What the test says of the first bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Verdict {
    /// Its lead is nearer `elo1`, or beyond.
    Better,
    /// Its lead is nearer `elo0`, or below.
    NotBetter,
    /// The trials ran out, or the test was stopped.
    Undecided,
}

variant_names!(Verdict {
    Better = "better",
    NotBetter = "not-better",
    Undecided = "undecided",
});

/// The state of a [`SequentialTest`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// The same with the luck of a known policy taken out. If there is one, the test goes by it.
    pub adjusted: Option<Estimate>,
    /// The log-likelihood ratio of "better" to "not better".
    pub llr: f64,
    /// The ratios at which the test stops, lower and upper.
    pub bounds: [f64; 2],
    /// Each bot's first forfeit.
    pub faults: [Option<Fault>; 2],
}

impl SequentialTest {
    /// Plays trials until there is a verdict, on as many threads as rayon has, and passes the
    /// comparison to `progress` after each trial.
    pub fn run(
        &self,
        rules: Rules,
        bots: [Entrant; 2],
        mut progress: impl FnMut(&Comparison),
    ) -> Result<Comparison, TournamentError> {
        let mut reported = 0;
        self.run_while(rules, bots, |comparison| {
            if comparison.trials > std::mem::replace(&mut reported, comparison.trials) {
                progress(comparison);
            }
            true
        })
    }

    /// Like [`run`](Self::run), but stops once `progress` returns false, and then returns the
    /// undecided comparison of the trials finished so far.
    ///
    /// During a long trial `progress` gets the latest comparison again, many times a second. Before
    /// the first trial ends, that has no trials and a score of 1/2.
    pub fn run_while(
        &self,
        rules: Rules,
        bots: [Entrant; 2],
        progress: impl FnMut(&Comparison) -> bool,
    ) -> Result<Comparison, TournamentError> {
        self.check()?;
        let tournament = &Tournament::new(rules, bots.into(), &self.trial)?;
        let mut rng = BotRng::new(self.trial.seed);
        let seeds = &Mutex::new((0..self.max_trials.max(1)).map(move |_| rng.next_u64()));
        let (workers, is_over) = (rayon::current_num_threads(), &AtomicBool::new(false));
        let (queue, in_order) = mpsc::sync_channel(workers);
        // The trials get their own threads, which leaves this one free to call `progress`.
        Ok(std::thread::scope(|scope| {
            for queue in vec![queue; workers] {
                let next_trial = move || {
                    let mut seeds = seeds.lock().unwrap_or_else(PoisonError::into_inner);
                    let (seed, (sender, receiver)) = (seeds.next()?, mpsc::sync_channel(1));
                    queue.send(receiver).ok().map(|()| (seed, sender))
                };
                scope.spawn(move || {
                    while let Some((seed, sender)) = next_trial()
                        && let Some(tally) = play_trial(tournament, seed, is_over)
                    {
                        _ = sender.send(tally);
                    }
                });
            }
            let comparison = self.collect_trials(in_order, tournament.total_games(), progress);
            is_over.store(true, Ordering::Relaxed);
            comparison
        }))
    }

    /// Takes the trials in the order of their seeds, so that the threads cannot affect the result.
    fn collect_trials(
        &self,
        trials: Receiver<Receiver<Tally>>,
        games_per_trial: u64,
        mut progress: impl FnMut(&Comparison) -> bool,
    ) -> Comparison {
        let (mut evidence, mut faults) = (Evidence::default(), [None, None]);
        let mut comparison = self.evaluate(&evidence, faults.clone());
        for trial in trials {
            let tally = loop {
                match trial.recv_timeout(POLL_INTERVAL) {
                    Ok(tally) => break tally,
                    Err(RecvTimeoutError::Timeout) if progress(&comparison) => {}
                    Err(_) => return comparison,
                }
            };
            let batches = (0..BATCHES).map(|batch| tally.head_to_head(batch, 0, 1));
            let score = Estimate::of_mean(batches, true).map_or(0.5, |score| score.value);
            // Finishing ahead is half of the difference between the two values, plus a half.
            let [own, rivals] = [0, 1].map(|it| {
                let account = &tally.accounts[it];
                account.luck.corrections.iter().sum::<i64>() as f64
                    / FIXED_POINT
                    / account.games as f64
            });
            evidence.raw.add(score, games_per_trial);
            evidence
                .adjusted
                .add(score + (own - rivals) / 2.0, games_per_trial);
            evidence.is_adjusted |= tally.accounts[0].luck.adjusted_games > 0;
            for (first, account) in faults.iter_mut().zip(tally.accounts) {
                *first = first
                    .take()
                    .or(account.first_fault.map(|(_, cause)| Fault::new(cause)));
            }
            comparison = self.evaluate(&evidence, faults.clone());
            if !progress(&comparison) || comparison.verdict != Verdict::Undecided {
                break;
            }
        }
        comparison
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

    fn evaluate(&self, evidence: &Evidence, faults: [Option<Fault>; 2]) -> Comparison {
        let [worse, better] = [self.elo0, self.elo1].map(score_of_elo);
        let Evidence {
            raw,
            adjusted,
            is_adjusted,
        } = evidence;
        let (mean, variance) = adjusted.mean_and_its_variance();
        let llr = (better - worse) * (mean - (worse + better) / 2.0) / variance;
        let (alpha, beta) = (self.alpha, self.beta);
        let bounds = [beta / (1.0 - alpha), (1.0 - beta) / alpha].map(f64::ln);
        Comparison {
            verdict: match llr {
                _ if raw.trials < MIN_TRIALS => Verdict::Undecided,
                llr if llr >= bounds[1] => Verdict::Better,
                llr if llr <= bounds[0] => Verdict::NotBetter,
                _ => Verdict::Undecided,
            },
            trials: raw.trials,
            games: raw.games,
            score: raw.estimate(),
            adjusted: is_adjusted.then(|| adjusted.estimate()),
            llr,
            bounds,
            faults,
        }
    }
}

/// Plays `tournament` from `seed` on this thread. `None` if `is_over` was set meanwhile.
fn play_trial(tournament: &Tournament, seed: u64, is_over: &AtomicBool) -> Option<Tally> {
    let mut trial = tournament.clone();
    trial.options.seed = seed;
    let observer = Observer {
        progress: &|_| !is_over.load(Ordering::Relaxed),
        log: None,
    };
    let mut totals = trial.begin(Shard::WHOLE);
    for unit in trial.work_units() {
        trial.add(&mut totals, &unit, &trial.play(&unit, &observer)?);
    }
    Some(totals.tally)
}

#[derive(Default)]
struct Evidence {
    raw: Scores,
    adjusted: Scores,
    is_adjusted: bool,
}

/// Sums over the trials' scores.
#[derive(Default)]
struct Scores {
    trials: u64,
    games: u64,
    sum: f64,
    squares: f64,
}

impl Scores {
    fn estimate(&self) -> Estimate {
        let (mean, variance) = self.mean_and_its_variance();
        let mut score = Estimate::around(mean, 1.96 * variance.sqrt());
        (score.low, score.high) = (score.low.max(0.0), score.high.min(1.0));
        score
    }

    fn add(&mut self, score: f64, games: u64) {
        self.trials += 1;
        self.games += games;
        self.sum += score;
        self.squares += score * score;
    }

    /// One pseudo-trial with the variance of fair coin tosses keeps the variance above 0.
    fn mean_and_its_variance(&self) -> (f64, f64) {
        if self.trials == 0 {
            return (0.5, f64::INFINITY);
        }
        let trials = self.trials as f64;
        let squared_deviations = (self.squares - self.sum * self.sum / trials).max(0.0);
        let of_coins = 0.25 * trials / self.games as f64;
        (
            self.sum / trials,
            (squared_deviations + of_coins) / trials / trials,
        )
    }
}

//! A solve in progress.

use std::time::Instant;

use rayon::prelude::*;

use super::task::{Candidate, Task};
use super::{
    ConvergencePoint, Method, Progress, Solution, SolveError, SolveObserver, SolveOptions, cfr,
    first_guess, lp, path, targets,
};
use crate::evaluate::evaluate_checked;
use crate::game::{Game, ValueTable, call_probabilities};
use crate::state::BySeat;
use crate::{Evaluation, Policy, RoundPolicy, Rules};

/// `auto` always follows the path in rounds of up to this many call probabilities, which takes in
/// three players with three tokens each.
const QUICK_PATH_SIZE: f64 = 4_000.0;
/// It does so when it must up to this many, which takes in four players. Beyond, a Newton step is
/// too dear and the path too winding.
const PATH_SIZE: f64 = 80_000.0;
/// CFR seldom gets a round's gain below this.
const CFR_REACH: f64 = 4e-4;
/// With four or more players, `auto` gets near this NashConv first, for up to so many sweeps.
const ROUGH_AIM: f64 = 1e-2;
const ROUGH_SWEEPS: u32 = 4;

/// A solve that its caller runs sweep by sweep, so as to watch it, stop it or save it on the way.
pub struct Solver {
    game: Game,
    options: SolveOptions,
    deadline: Option<Instant>,
    policy: Policy,
    /// Of `policy`, unless that is still the first guess.
    evaluation: Option<Evaluation>,
    progress: Progress,
    was_stopped: bool,
}

/// What became of one cycle in one sweep.
struct Step {
    /// Empty if the old play stays.
    rounds: Vec<RoundPolicy>,
    values: Vec<BySeat>,
    methods: Vec<Method>,
    iterations: u64,
}

impl Solver {
    /// Starts the clock, with a policy in which everyone calls the likeliest total.
    pub fn new(rules: &Rules, options: &SolveOptions) -> Result<Self, SolveError> {
        let deadline = options
            .time_limit
            .and_then(|limit| Instant::now().checked_add(limit));
        if options.method == Method::Lp && rules.start.players() != 2 {
            return Err(SolveError::NotTwoPlayers(rules.start.players()));
        }
        let game = Game::new(rules)?;
        let rounds = game
            .states()
            .map(|state| first_guess::round(state, rules.calls));
        Ok(Self {
            policy: Policy::new(*rules, rounds),
            game,
            options: options.clone(),
            deadline,
            evaluation: None,
            progress: Progress::default(),
            was_stopped: false,
        })
    }

    /// Goes on from an earlier solver's [`policy`](Self::policy) and
    /// [`progress`](Self::progress). If those were taken after a whole sweep, the result is that of
    /// an unbroken solve.
    pub fn resume(mut self, policy: Policy, progress: Progress) -> Result<Self, SolveError> {
        if *policy.rules() != self.game.rules {
            return Err(SolveError::OtherRules);
        }
        self.evaluation = Some(evaluate_checked(&self.game, &policy));
        Ok(Self {
            policy,
            progress,
            ..self
        })
    }

    /// The best policy so far.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Its exact NashConv, once there has been a sweep.
    pub fn nash_conv(&self) -> Option<f64> {
        self.evaluation
            .as_ref()
            .map(|evaluation| evaluation.nash_conv)
    }

    /// What has been done, here and before resuming.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// How many states a sweep goes through.
    pub fn states(&self) -> usize {
        self.game.states().count()
    }

    /// Whether the target is met, the sweeps are used up, or a sweep was stopped.
    pub fn is_finished(&self) -> bool {
        let is_exact =
            self.progress.methods == [Method::Lp] && self.game.rules.start.players() == 2;
        let is_met = self
            .nash_conv()
            .is_some_and(|reached| reached <= self.target());
        self.was_stopped
            || is_met
            || is_exact
            || self.progress.sweeps >= self.options.max_sweeps().max(1)
    }

    fn target(&self) -> f64 {
        self.options.target(self.game.rules.start.players())
    }

    /// The NashConv that the next sweep works towards.
    fn aim(&self) -> f64 {
        // A tight aim would spend the time on the end of the game while the start is still a guess,
        // which leaves little to show for a solve that is cut short.
        let is_rough = self.options.method == Method::Auto
            && self.game.rules.start.players() > 3
            && self.progress.sweeps < ROUGH_SWEEPS
            && self
                .nash_conv()
                .is_none_or(|reached| reached > 2.0 * ROUGH_AIM);
        let target = self.target().max(if is_rough { ROUGH_AIM } else { 0.0 });
        // The shares are only an estimate, so later sweeps aim lower.
        target * 0.85f64.powi(self.progress.sweeps.saturating_sub(2).min(100) as i32)
    }

    /// Works through every state, on rayon's threads, and keeps the result if it is better.
    pub fn sweep(&mut self, observer: &impl SolveObserver) -> Result<(), SolveError> {
        let deadline = self.deadline;
        let should_stop = || {
            observer.should_stop() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        let targets = targets::by_cycle(&self.game, &self.policy, self.aim());
        let (mut values, mut replaced, mut iterations) = (ValueTable::default(), Vec::new(), 0);
        for level in &self.game.levels {
            let step = |cycle: &Vec<_>| {
                if should_stop() {
                    return Ok(None);
                }
                let stakes = self.game.stakes(cycle, &values);
                let task = Task {
                    game: &self.game,
                    cycle,
                    stakes: &stakes,
                    target: targets[&cycle[0]],
                    sweep: self.progress.sweeps,
                    seed: self.options.seed,
                    should_stop: &should_stop,
                };
                self.improve(&task)
                    .inspect(|_| observer.states_done(cycle.len()))
                    .map(Some)
            };
            let steps = level
                .par_iter()
                .with_max_len(1)
                .map(step)
                .collect::<Result<Vec<_>, _>>();
            let steps = steps.inspect_err(|_| {
                replaced
                    .drain(..)
                    .for_each(|round| _ = self.policy.replace(round))
            })?;
            for (cycle, step) in level
                .iter()
                .zip(steps)
                .filter_map(|(cycle, step)| Some((cycle, step?)))
            {
                values.extend(cycle.iter().copied().zip(step.values));
                replaced.extend(
                    step.rounds
                        .into_iter()
                        .filter_map(|round| self.policy.replace(round)),
                );
                iterations += step.iterations * cycle.len() as u64;
                let has_run = |method: &Method| {
                    self.progress.methods.contains(method) || step.methods.contains(method)
                };
                self.progress.methods = Method::ALL.iter().copied().filter(has_run).collect();
            }
            self.was_stopped = should_stop();
            if self.was_stopped {
                break;
            }
        }
        self.progress.sweeps = self
            .progress
            .sweeps
            .saturating_add(u32::from(values.len() == self.states()));
        self.keep_if_better(replaced);
        let before = self
            .progress
            .history
            .last()
            .map_or(0.0, |point| point.iterations);
        let iterations = before + iterations as f64 / self.states() as f64;
        self.progress
            .history
            .extend(self.nash_conv().map(|nash_conv| ConvergencePoint {
                iterations,
                nash_conv,
            }));
        Ok(())
    }

    /// Better play in each state need not be better for the whole game, so that is checked.
    fn keep_if_better(&mut self, replaced: Vec<RoundPolicy>) {
        if replaced.is_empty() && self.evaluation.is_some() {
            return;
        }
        let evaluation = evaluate_checked(&self.game, &self.policy);
        if self
            .nash_conv()
            .is_some_and(|before| before <= evaluation.nash_conv)
        {
            replaced
                .into_iter()
                .for_each(|round| _ = self.policy.replace(round));
        } else {
            self.evaluation = Some(evaluation);
        }
    }

    /// The methods to try on a cycle, in order, until one meets the target.
    fn plan(&self, task: &Task) -> Vec<Method> {
        let size = task
            .cycle
            .iter()
            .copied()
            .map(call_probabilities)
            .fold(0.0, f64::max);
        // CFR is far quicker to a rough answer, and then stalls.
        let needs_path = task.sweep >= 6 || (task.sweep >= 2 && task.target < CFR_REACH);
        match self.options.method {
            Method::Auto if task.cycle[0].players() == 2 => vec![Method::Lp],
            // Within milliseconds there is then a fair policy to stop with.
            Method::Auto if task.sweep == 0 => vec![Method::Cfr],
            Method::Auto if size <= QUICK_PATH_SIZE || (size <= PATH_SIZE && needs_path) => {
                vec![Method::Path, Method::Cfr]
            }
            Method::Auto => vec![Method::Cfr],
            method => vec![method],
        }
    }

    fn improve(&self, task: &Task) -> Result<Step, SolveError> {
        let old: Vec<&RoundPolicy> = task
            .cycle
            .iter()
            .filter_map(|&state| self.policy.round(state))
            .collect();
        let (values, mut gain) = match self.evaluation {
            Some(_) => task.measure(&old),
            None => (Vec::new(), f64::INFINITY),
        };
        let mut step = Step {
            rounds: Vec::new(),
            values,
            methods: Vec::new(),
            iterations: 0,
        };
        for method in self.plan(task) {
            if gain <= task.target {
                break;
            }
            let start = if step.rounds.is_empty() {
                old.clone()
            } else {
                step.rounds.iter().collect()
            };
            let (candidate, iterations): (Candidate, u64) = match method {
                Method::Lp => lp::solve(task)?,
                Method::Path => path::solve(task),
                Method::Mccfr => cfr::solve_sampled(task),
                Method::Cfr | Method::Auto => cfr::solve(task, self.options.cfr_variant, &start),
            };
            step.methods.push(method);
            step.iterations += iterations;
            if candidate.gain < gain {
                (gain, step.rounds, step.values) =
                    (candidate.gain, candidate.rounds, candidate.values);
            }
        }
        Ok(step)
    }

    /// The best policy, with its certificate.
    pub fn into_solution(self) -> Solution {
        Solution {
            evaluation: self
                .evaluation
                .unwrap_or_else(|| evaluate_checked(&self.game, &self.policy)),
            policy: self.policy,
            methods: self.progress.methods,
            history: self.progress.history,
        }
    }
}

//! A solve in progress.

use std::fmt;
use std::time::Instant;

use rayon::prelude::*;

use super::options::default_target;
use super::subgame::{Candidate, Subgame};
use super::{
    ConvergencePoint, Method, Progress, Solution, SolveError, SolveObserver, SolveOptions, cfr,
    initial_policy, lp, path, safe, targets,
};
use crate::evaluate::evaluate_checked;
use crate::game::{GameGraph, ValueTable, call_probabilities};
use crate::state::BySeat;
use crate::{Evaluation, Policy, RoundPolicy, Rules};

/// `auto` soon turns to path following in rounds of up to this many call probabilities, which
/// includes three players with three tokens each.
const QUICK_PATH_SIZE: f64 = 4_000.0;
/// Up to this size, which includes four players, it uses path following where CFR stalls. In larger
/// rounds a Newton step costs too much and the path is too long.
const PATH_SIZE: f64 = 80_000.0;
/// CFR seldom gets a round's NashConv below this.
const CFR_FLOOR: f64 = 1e-5;
/// A NashConv that CFR mostly reaches in a few hundred iterations. With four or more players,
/// `auto` first aims at it, for up to `ROUGH_SWEEPS` sweeps.
const ROUGH_TARGET: f64 = 1e-2;
const ROUGH_SWEEPS: u32 = 4;

/// A solve that its caller runs sweep by sweep, so as to watch it, stop it or save it on the way.
///
/// ```
/// use parlor_spoof::{Rules, SolveOptions, Solver};
///
/// let mut solver = Solver::new(&Rules::new(&[1, 2, 1])?, &SolveOptions::default())?;
/// while !solver.is_finished() {
///     solver.sweep(&())?;
///     println!("NashConv {:?}", solver.nash_conv());
/// }
/// assert!(solver.into_solution().evaluation.nash_conv <= 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    game: GameGraph,
    options: SolveOptions,
    deadline: Option<Instant>,
    policy: Policy,
    /// The evaluation of `policy`, unless that is still the initial policy.
    evaluation: Option<Evaluation>,
    progress: Progress,
    was_stopped: bool,
    /// Whether the policy has still to be made safe.
    needs_guarantee: bool,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("rules", &self.game.rules)
            .field("options", &self.options)
            .field("progress", &self.progress)
            .finish_non_exhaustive()
    }
}

/// The result of one sweep for one cycle.
struct CycleResult {
    /// Empty if the old strategy stays.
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
        let is_exact =
            rules.start.players() == 2 && [Method::Auto, Method::Lp].contains(&options.method);
        if options.safe.is_some() && !is_exact {
            return Err(SolveError::NotSafe);
        }
        let game = GameGraph::new(rules)?;
        let rounds = game
            .states()
            .map(|state| initial_policy::round(state, rules.calls));
        Ok(Self {
            policy: Policy::new(*rules, rounds),
            game,
            options: options.clone(),
            deadline,
            evaluation: None,
            progress: Progress::default(),
            was_stopped: false,
            needs_guarantee: options.safe.is_some(),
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
        let is_spent = self.progress.sweeps >= self.options.max_sweeps().max(1);
        self.was_stopped || (!self.needs_guarantee && (is_met || is_exact || is_spent))
    }

    fn target(&self) -> f64 {
        self.options.target(&self.game.rules)
    }

    /// The NashConv that the next sweep works towards.
    fn sweep_target(&self) -> f64 {
        // A tight target would spend the time on the last states of the game while the first are
        // still unsolved, so a solve that is cut short would return a poor policy.
        let is_rough = self.options.method == Method::Auto
            && self.game.rules.start.players() > 3
            && self.progress.sweeps < ROUGH_SWEEPS
            && self
                .nash_conv()
                .is_none_or(|reached| reached > 2.0 * ROUGH_TARGET);
        let target = self.target().max(if is_rough { ROUGH_TARGET } else { 0.0 });
        // The split of the target among the states is only an estimate, so later sweeps aim lower.
        target * 0.85f64.powi(self.progress.sweeps.saturating_sub(2).min(100) as i32)
    }

    /// Works through every state, on rayon's threads, and keeps the result if it is better.
    pub fn sweep(&mut self, observer: &impl SolveObserver) -> Result<(), SolveError> {
        let deadline = self.deadline;
        let should_stop = || {
            observer.should_stop() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        let targets = targets::by_cycle(&self.game, &self.policy, self.sweep_target());
        let (mut values, mut replaced, mut iterations) = (ValueTable::default(), Vec::new(), 0);
        for level in &self.game.levels {
            let solve_cycle = |cycle: &Vec<_>| {
                if should_stop() {
                    return Ok(None);
                }
                let payoffs = self.game.payoffs(cycle, &values);
                let subgame = Subgame {
                    game: &self.game,
                    cycle,
                    payoffs: &payoffs,
                    target: targets[&cycle[0]],
                    sweep: self.progress.sweeps,
                    seed: self.options.seed,
                    should_stop: &should_stop,
                };
                self.improve(&subgame)
                    .inspect(|_| observer.states_done(cycle.len()))
                    .map(Some)
            };
            let results = level
                .par_iter()
                .with_max_len(1)
                .map(solve_cycle)
                .collect::<Result<Vec<_>, _>>();
            let results = results.inspect_err(|_| {
                replaced
                    .drain(..)
                    .for_each(|round| _ = self.policy.replace(round))
            })?;
            for (cycle, result) in level
                .iter()
                .zip(results)
                .filter_map(|(cycle, result)| Some((cycle, result?)))
            {
                values.extend(cycle.iter().copied().zip(result.values));
                replaced.extend(
                    result
                        .rounds
                        .into_iter()
                        .filter_map(|round| self.policy.replace(round)),
                );
                iterations += result.iterations * cycle.len() as u64;
                let has_run = |method: &Method| {
                    self.progress.methods.contains(method) || result.methods.contains(method)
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
        if let Some(slack) = self.options.safe.filter(|_| values.len() == self.states()) {
            let values = &values[&self.game.rules.start][..2];
            let (policy, evaluation) = safe::policy(&self.game, &self.policy, values, slack)?;
            (self.policy, self.evaluation) = (policy, Some(evaluation));
            self.needs_guarantee = false;
        }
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

    /// Undoes the sweep unless it lowered the whole game's NashConv, which a lower NashConv in each
    /// state does not guarantee.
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
    fn plan(&self, subgame: &Subgame) -> Vec<Method> {
        let size = subgame
            .cycle
            .iter()
            .copied()
            .map(call_probabilities)
            .fold(0.0, f64::max);
        // CFR is far quicker to a rough answer, and then stalls.
        let path_from = match size <= QUICK_PATH_SIZE || subgame.target < CFR_FLOOR {
            true => 4,
            false => 8,
        };
        let players = subgame.cycle[0].players();
        match self.options.method {
            Method::Auto if players == 2 => vec![Method::Lp],
            // This gives a usable policy within milliseconds, in case the solve is stopped.
            Method::Auto if subgame.sweep == 0 => vec![Method::Cfr],
            Method::Auto if players == 3 && size <= QUICK_PATH_SIZE => {
                vec![Method::Path, Method::Cfr]
            }
            Method::Auto if size <= PATH_SIZE && subgame.sweep >= path_from => {
                vec![Method::Cfr, Method::Path]
            }
            Method::Auto => vec![Method::Cfr],
            method => vec![method],
        }
    }

    /// A caller who asks for less accuracy than the default can often have it from one sweep,
    /// which is far quicker than going on to path following.
    fn cfr_run(&self, subgame: &Subgame) -> cfr::Run {
        let is_loose = self.target() > default_target(&self.game.rules);
        match is_loose && subgame.sweep == 0 && subgame.target >= ROUGH_TARGET {
            true => cfr::Run::Rough,
            false => cfr::Run::Staged,
        }
    }

    fn improve(&self, subgame: &Subgame) -> Result<CycleResult, SolveError> {
        let old: Vec<&RoundPolicy> = subgame
            .cycle
            .iter()
            .filter_map(|&state| self.policy.round(state))
            .collect();
        let (values, mut gain) = match self.evaluation {
            Some(_) => subgame.measure(&old),
            None => (Vec::new(), f64::INFINITY),
        };
        let mut result = CycleResult {
            rounds: Vec::new(),
            values,
            methods: Vec::new(),
            iterations: 0,
        };
        for method in self.plan(subgame) {
            if gain <= subgame.target {
                break;
            }
            let start = if result.rounds.is_empty() {
                old.clone()
            } else {
                result.rounds.iter().collect()
            };
            let (candidate, iterations): (Candidate, u64) = match method {
                Method::Lp => lp::solve(subgame)?,
                Method::Path => path::solve(subgame),
                Method::Mccfr => cfr::solve_sampled(subgame),
                Method::Cfr | Method::Auto => cfr::solve(
                    subgame,
                    self.options.cfr_variant,
                    self.cfr_run(subgame),
                    &start,
                ),
            };
            result.methods.push(method);
            result.iterations += iterations;
            if candidate.gain < gain {
                (gain, result.rounds, result.values) =
                    (candidate.gain, candidate.rounds, candidate.values);
            }
        }
        Ok(result)
    }

    /// The best policy, with its exact evaluation.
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

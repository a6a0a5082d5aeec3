//! Finding an equilibrium of the whole game.

mod comparison;
mod resume;

use std::path::PathBuf;
use std::time::Duration;

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{
    CfrVariant, ConvergencePoint, Method, Rules, Solution, SolveObserver, SolveOptions, Solver,
    estimate_memory,
};
use serde::{Deserialize, Serialize};

use super::evaluate::{Evaluated, StateRecord, ValuesRecord};
use super::{RuleSettings, RulesRecord};
use crate::context::Stage;
use crate::error::require;
use crate::{Context, Error, Result};
pub use comparison::{Comparison, compare};
use resume::Keeper;

const GIGABYTE: f64 = 1e9;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(flatten)]
    pub rules: RuleSettings,
    #[serde(deserialize_with = "settings::one")]
    pub method: Method,
    #[serde(deserialize_with = "settings::one")]
    pub cfr_variant: CfrVariant,
    /// The NashConv to reach.
    #[serde(deserialize_with = "settings::decimal")]
    pub target: Option<f64>,
    /// What a two-player policy may give up so that it cannot be stalled.
    #[serde(deserialize_with = "settings::decimal")]
    pub safe: Option<f64>,
    /// In seconds.
    #[serde(deserialize_with = "settings::decimal")]
    pub time_limit: Option<f64>,
    #[serde(deserialize_with = "settings::optional")]
    pub max_sweeps: Option<u32>,
    /// In gigabytes. By default, what the machine has free.
    #[serde(deserialize_with = "settings::decimal")]
    pub memory_limit: Option<f64>,
    /// Where the policy is saved after every sweep.
    #[serde(deserialize_with = "settings::optional")]
    pub save: Option<PathBuf>,
}

impl Request {
    fn options(&self, seed: u64) -> Result<SolveOptions> {
        let limits = [self.target, self.time_limit, self.memory_limit];
        let names = ["target", "time-limit", "memory-limit"];
        for (limit, name) in limits.into_iter().zip(names) {
            let is_valid = limit.is_none_or(|it| it >= 0.0);
            require(is_valid, format!("--{name} must be 0 or more"))?;
        }
        require(
            self.safe.is_none_or(|it| (1e-9..=1.0).contains(&it)),
            "--safe is from 1e-9 to 1",
        )?;
        let has_sweeps = self.max_sweeps != Some(0);
        require(has_sweeps, "--max-sweeps must be at least 1")?;
        let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let mut options = SolveOptions::default();
        (options.method, options.cfr_variant) = (self.method, self.cfr_variant);
        (options.target, options.max_sweeps) = (self.target, self.max_sweeps);
        (options.time_limit, options.seed) = (self.time_limit.map(duration), seed);
        options.safe = self.safe;
        Ok(options)
    }
}

pub struct Solved {
    pub evaluated: Evaluated,
    methods: Vec<Method>,
    history: Vec<ConvergencePoint>,
    options: SolveOptions,
}

#[derive(Debug, Default, Serialize)]
pub struct SolutionRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    /// `None` if no method ran, as when a resumed policy had met its target already.
    pub method: Option<String>,
    #[serde(flatten)]
    pub values: ValuesRecord,
    pub states: Vec<StateRecord>,
    /// For two players and the linear program, which equilibrium this is.
    pub equilibrium: Option<&'static str>,
}

impl Record for SolutionRecord {
    const TITLE: &str = "A Spoof solution";
    const BRIEF: &str = "players tokens ending after_draw calls single_round on_hit after_hit first_fist method \
        equilibrium values guaranteed_values nash_conv states";
}

impl Solved {
    pub fn record(&self) -> SolutionRecord {
        let evaluation = self.evaluated.record();
        let names = Vec::from_iter(self.methods.iter().map(|method| method.name()));
        let is_large = evaluation.rules.tokens.iter().any(|&it| it > 12);
        SolutionRecord {
            rules: evaluation.rules,
            method: (!names.is_empty()).then(|| names.join("+")),
            values: evaluation.values,
            states: evaluation.states,
            equilibrium: match self.options.safe {
                Some(_) => Some("safe"),
                None if self.methods != [Method::Lp] => None,
                None if is_large => Some("most-even-up-to-12"),
                None => Some("most-even"),
            },
        }
    }

    /// The request's target, if it was not reached.
    pub fn missed_target(&self) -> Option<f64> {
        (self.options.target).filter(|&target| self.evaluated.evaluation.nash_conv > target)
    }
}

/// If it is cancelled, the result is the best policy so far, exactly evaluated.
pub fn run(request: &Request, context: &Context) -> Result<Solved> {
    let (rules, options) = (request.rules.resolve()?, request.options(context.seed)?);
    let mut solver = start(&rules, &options, request.memory_limit)?;
    let mut keeper = Keeper::new(request.save.clone(), context)?;
    if context.resume {
        solver = keeper.resume(solver, request.time_limit.is_some(), context)?;
    }
    let solution = finish(solver, context, |solver| keeper.keep(solver, context))?;
    keeper.finish(&solution.policy)?;
    Ok(Solved {
        evaluated: Evaluated {
            rules,
            policy: solution.policy,
            evaluation: solution.evaluation,
            coverage: None,
        },
        methods: solution.methods,
        history: solution.history,
        options,
    })
}

/// A whole solve that keeps nothing on the way.
pub(super) fn solve(rules: &Rules, options: &SolveOptions, context: &Context) -> Result<Solution> {
    finish(start(rules, options, None)?, context, |_| Ok(()))
}

/// A solver, unless the table needs more than `memory_limit` gigabytes or than the machine has.
fn start(rules: &Rules, options: &SolveOptions, memory_limit: Option<f64>) -> Result<Solver> {
    let needed = estimate_memory(rules, options).map_err(Error::request)? as f64 / GIGABYTE;
    // Asking the system takes as long as solving a small table.
    let limit = memory_limit.or_else(|| (needed > 0.1).then(free_gigabytes).flatten());
    if let Some(limit) = limit.filter(|&limit| needed > limit) {
        return Err(Error::Request(format!(
            "this table is too large: --method {} would need about {needed:.2} GB of memory, and \
             {limit:.2} GB is allowed; --memory-limit sets that",
            options.method
        )));
    }
    Solver::new(rules, options).map_err(Error::request)
}

fn free_gigabytes() -> Option<f64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let pid = sysinfo::get_current_pid().ok()?;
    let this = sysinfo::ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(this, false, sysinfo::ProcessRefreshKind::nothing());
    // Slurm and systemd limit the process's own control group, and a container the root.
    let limits = [
        system.cgroup_limits(),
        system.process(pid).and_then(|it| it.cgroup_limits()),
    ];
    let container = limits
        .into_iter()
        .flatten()
        .map(|it| it.total_memory)
        .fold(u64::MAX, u64::min);
    Some(system.available_memory().min(container) as f64 / GIGABYTE).filter(|&free| free > 0.0)
}

impl SolveObserver for Stage<'_> {
    fn should_stop(&self) -> bool {
        self.observer.is_cancelled()
    }

    fn states_done(&self, count: usize) {
        self.advance(count as u64);
    }
}

/// Sweeps until `solver` is finished. It goes to `keep` after each sweep, or once if it needs none.
fn finish(
    mut solver: Solver,
    context: &Context,
    keep: impl Fn(&Solver) -> Result<()>,
) -> Result<Solution> {
    if solver.is_finished() {
        keep(&solver)?;
    }
    while !solver.is_finished() {
        let stage = context.stage(solver.states() as u64);
        let sweep = u64::from(solver.progress().sweeps) + 1;
        let so_far = solver.nash_conv().map(|it| format!(", NashConv {it:.2e}"));
        (context.observer).status(&format!("sweep {sweep}{}", so_far.unwrap_or_default()));
        solver.sweep(&stage).map_err(Error::failed)?;
        keep(&solver)?;
    }
    Ok(solver.into_solution())
}

//! Running a solve on this machine: its memory, its terminal and its Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use indicatif::ProgressBar;
use parlor_spoof::{Rules, Solution, SolveOptions, Solver, Watcher, estimate_memory};

use crate::cli::Usage;
use crate::output::{progress_bar, tell};

const GIGABYTE: f64 = 1e9;

/// A signal handler can reach nothing but a global.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first Ctrl-C ends the search, and a second the program.
pub fn stop_on_interrupt() {
    // If no handler can be set, Ctrl-C still leaves the last sweep's checkpoint.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        tell("stopping to certify the best policy so far; press Ctrl-C again to give that up");
    });
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A solver, unless the table needs more than `memory_limit` gigabytes or than the machine has.
pub fn start(rules: &Rules, options: &SolveOptions, memory_limit: Option<f64>) -> Result<Solver> {
    let needed = estimate_memory(rules, options).map_err(Usage::error)? as f64 / GIGABYTE;
    // Asking the system takes as long as solving a small table.
    let limit = memory_limit.or_else(|| (needed > 0.1).then(free_gigabytes).flatten());
    if let Some(limit) = limit.filter(|&limit| needed > limit) {
        return Err(Usage::error(format!(
            "this table is too large: --method {} would need about {needed:.2} GB of memory, and \
             {limit:.2} GB is allowed; --memory-limit sets that",
            options.method
        )));
    }
    Solver::new(rules, options).map_err(Usage::error)
}

fn free_gigabytes() -> Option<f64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let container = system
        .cgroup_limits()
        .map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(container) as f64 / GIGABYTE).filter(|&free| free > 0.0)
}

struct Terminal(ProgressBar);

impl Watcher for Terminal {
    fn should_stop(&self) -> bool {
        was_interrupted()
    }

    fn states_done(&self, count: usize) {
        self.0.inc(count as u64);
    }
}

/// Sweeps until `solver` is finished, passing it to `keep` after each sweep, or once if it needs
/// none.
pub fn finish(mut solver: Solver, keep: impl Fn(&Solver) -> Result<()>) -> Result<Solution> {
    let terminal = Terminal(progress_bar(solver.states() as u64, false));
    if solver.is_finished() {
        keep(&solver)?;
    }
    while !solver.is_finished() {
        let so_far = solver
            .nash_conv()
            .map(|reached| format!(", NashConv {reached:.2e}"));
        terminal.0.set_message(format!(
            "sweep {}{}",
            u64::from(solver.progress().sweeps) + 1,
            so_far.unwrap_or_default()
        ));
        terminal.0.set_position(0);
        solver.sweep(&terminal)?;
        keep(&solver)?;
    }
    Ok(solver.into_solution())
}

/// A whole solve with a progress bar, keeping nothing on the way.
pub fn solve(rules: &Rules, options: &SolveOptions) -> Result<Solution> {
    finish(start(rules, options, None)?, |_| Ok(()))
}

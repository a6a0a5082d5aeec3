//! `parlor spoof solve`.

mod checkpoint;
mod run;
mod study;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use parlor_spoof::{CfrVariant, Method, SolveOptions};

use super::evaluate::{charts, describe};
use super::rules::{RuleFlags, after_rules, one_of};
use crate::cli::{Common, Status};
use crate::input::parse_decimal;
use crate::output::{Layout, Printer, tell};
use checkpoint::Checkpoint;
pub use run::solve;

/// Find an equilibrium of the whole game, certified by an exact best response
#[derive(Args)]
#[command(after_help = "\
Ctrl-C, like --time-limit, ends the search and keeps the best policy so far.
--resume goes on from the run in --out, or else from the policy in --save.

Examples:
  parlor spoof solve --players 2 --tokens 3 --save book.policy
  parlor spoof solve --players 3 --ending last-loses --target 1e-5 --out charts
  parlor spoof solve --players 6 --time-limit 600 --out six
  parlor spoof solve --players 6 --out six --resume")]
pub struct Solve {
    /// How rounds are solved
    #[arg(long, ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(Method::ALL, Method::name))]
    method: Method,
    /// The kind of CFR, wherever that is used
    #[arg(long, value_name = "KIND", ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(CfrVariant::ALL, CfrVariant::name))]
    cfr_variant: CfrVariant,
    /// Work until NashConv is at most this, and exit with status 1 if it is not
    /// [default aim, by players: 1e-9, 1e-5, 1e-2, 2e-2, 1e-1]
    #[arg(long, value_name = "NASHCONV", allow_negative_numbers = true)]
    #[arg(value_parser = not_negative)]
    target: Option<f64>,
    /// Stop improving after this long
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = not_negative)]
    time_limit: Option<f64>,
    /// Stop after this many sweeps over the states in all, which unlike a time limit gives the same
    /// result every time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_sweeps: Option<u32>,
    /// Refuse a table that would need more memory than this [default: what the machine has free]
    #[arg(long, value_name = "GB", allow_negative_numbers = true, value_parser = not_negative)]
    memory_limit: Option<f64>,
    /// Save the policy to this file, after every sweep
    #[arg(long, value_name = "POLICY")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = parse_decimal(text)?;
    (number >= 0.0)
        .then_some(number)
        .ok_or("expected a number that is 0 or more")
}

const LAYOUT: Layout = Layout {
    title: "A Spoof solution",
    fields: after_rules![
        "method",
        "values",
        "best_response_values",
        "nash_conv",
        "states",
    ],
    brief: after_rules!["method", "values", "nash_conv", "states",],
};

impl Solve {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let mut options = SolveOptions::default();
        (options.method, options.cfr_variant, options.seed) =
            (self.method, self.cfr_variant, common.seed);
        (options.target, options.max_sweeps) = (self.target, self.max_sweeps);
        options.time_limit = self
            .time_limit
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let mut solver = run::start(&rules, &options, self.memory_limit)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let checkpoint = Checkpoint::new(self.save, printer.folder(), common)?;
        if common.resume {
            solver = checkpoint.resume(solver, self.time_limit.is_some())?;
        }
        run::stop_on_interrupt();
        let solution = run::finish(solver, |solver| checkpoint.keep(solver))?;
        let evaluation = &solution.evaluation;
        if let Some(folder) = printer.folder() {
            let comparisons = study::charts(&rules, &options, &solution, folder)?;
            printer.add_figures(comparisons.into_iter().chain(charts(
                &rules,
                &solution.policy,
                evaluation,
            )?));
        }
        printer
            .print(&describe(&rules, evaluation).with("method", study::method_name(&solution)))?;
        printer.finish()?;
        let reached = evaluation.nash_conv;
        if run::was_interrupted() {
            tell(&format!("interrupted at a NashConv of {reached:.3e}"));
        } else if let Some(target) = self.target.filter(|&target| reached > target) {
            tell(&format!(
                "NashConv is {reached:.3e}, which misses the target of {target:e}"
            ));
        } else {
            return Ok(Status::Answered);
        }
        Ok(Status::Incomplete)
    }
}

//! `parlor spoof solve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_spoof::{Method, SolveError, SolveOptions, solve};

use super::evaluate::{charts, describe};
use super::rules::{RuleFlags, one_of};
use crate::cli::{Common, Status, Usage};
use crate::output::{AtomicFile, Layout, Printer, tell};

/// Find an equilibrium of the whole game, certified by an exact best response
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof solve --players 2 --tokens 3 --save book.policy
  parlor spoof solve --tokens 5,4 --after-draw next --format json")]
pub struct Solve {
    /// How rounds are solved
    #[arg(long, ignore_case = true, default_value_t, value_parser = one_of(Method::ALL, Method::name))]
    method: Method,
    /// Exit with status 1 unless NashConv is at most this
    #[arg(long, value_name = "NASHCONV", allow_negative_numbers = true, value_parser = not_negative)]
    target: Option<f64>,
    /// Save the policy to this file
    #[arg(long, value_name = "POLICY")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is 0 or more")
}

const LAYOUT: Layout = Layout {
    title: "A Spoof equilibrium",
    fields: &[
        "players",
        "tokens",
        "ending",
        "after_draw",
        "calls",
        "single_round",
        "method",
        "values",
        "best_response_values",
        "nash_conv",
        "states",
    ],
    brief: &[
        "tokens",
        "ending",
        "after_draw",
        "calls",
        "single_round",
        "method",
        "values",
        "nash_conv",
        "states",
    ],
};

impl Solve {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let file = self.save.as_deref().map(AtomicFile::begin).transpose()?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let mut options = SolveOptions::default();
        options.method = self.method;
        let solution = solve(&rules, &options).map_err(|error| match error {
            SolveError::Lp(..) => error.into(),
            _ => Usage::error(error),
        })?;
        if let Some(file) = file {
            file.commit_with(&solution.policy.to_bytes())?;
        }
        let evaluation = &solution.evaluation;
        if printer.has_page() {
            printer.add_figures(charts(&rules, &solution.policy, evaluation)?);
        }
        printer.print(&describe(&rules, evaluation).with("method", solution.method.name()))?;
        printer.finish()?;
        match self.target.filter(|&target| evaluation.nash_conv > target) {
            None => Ok(Status::Answered),
            Some(target) => {
                tell(&format!(
                    "NashConv is {:.3e}, which misses the target of {target:e}",
                    evaluation.nash_conv
                ));
                Ok(Status::Incomplete)
            }
        }
    }
}

//! `parlor spoof evaluate`, and the record and charts that it shares with `solve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use maud::{Markup, html};
use parlor_spoof::{Evaluation, Policy, Rules, evaluate};
use serde_json::{Value, json};

use super::rules::{self, RuleFlags, after_rules};
use crate::cli::{Common, Status};
use crate::output::{Layout, Printer, Record};
use crate::pictures::spoof::strategy;

/// Compute exactly what a policy is worth and what a best response gains against it
#[derive(Args)]
#[command(after_help = "\
Rule flags that are left out come from a saved policy.

Examples:
  parlor spoof evaluate book.policy
  parlor spoof evaluate --players 2 --tokens 3 --after-draw next my-table.csv")]
pub struct Evaluate {
    /// A saved policy or a policy table; - is standard input
    policy: PathBuf,
    #[command(flatten)]
    rules: RuleFlags,
}

const LAYOUT: Layout = Layout {
    title: "A Spoof policy, evaluated",
    fields: after_rules!["values", "best_response_values", "nash_conv", "states",],
    brief: after_rules!["values", "best_response_values", "nash_conv",],
};

impl Evaluate {
    pub fn run(self, common: &Common) -> Result<Status> {
        let (rules, policy) = self.rules.with_policy(&self.policy, common)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let evaluation = evaluate(&rules, &policy)?;
        if printer.folder().is_some() {
            printer.add_figures(charts(&rules, &policy, &evaluation)?);
        }
        printer.print(&describe(&rules, &evaluation))?;
        printer.finish()?;
        Ok(Status::Answered)
    }
}

pub fn describe(rules: &Rules, evaluation: &Evaluation) -> Record {
    let states = (evaluation.states.iter())
        .map(|entry| json!({ "tokens": entry.state.tokens(), "values": entry.values }));
    rules::describe(rules)
        .with("values", evaluation.values.as_slice())
        .with(
            "best_response_values",
            evaluation.best_response_values.as_slice(),
        )
        .with("nash_conv", evaluation.nash_conv)
        .with("states", states.collect::<Value>())
}

pub fn charts(rules: &Rules, policy: &Policy, evaluation: &Evaluation) -> Result<Vec<Markup>> {
    let mut charts = vec![strategy::state_values(evaluation)];
    if let Some(round) = policy.round(rules.start) {
        charts.extend([
            strategy::fists(round),
            strategy::opening_calls(policy, round),
        ]);
    }
    charts
        .into_iter()
        .map(|chart| chart.figure(html! {}))
        .collect()
}

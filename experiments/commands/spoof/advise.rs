//! `parlor spoof advise`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_spoof::{ActionAdvice, Belief, Question, SolveOptions, advise};
use serde_json::{Value, json};

use super::rules::{self, RuleFlags, after_rules};
use super::solve::solve;
use crate::cli::{Common, Status, Usage};
use crate::output::{Layout, Printer, tell};

/// Show how to play one situation, what each action is worth, and what the calls reveal
#[derive(Args)]
#[command(after_help = "\
--tokens gives the tokens now, in calling order. Other rule flags that are left out come from a
saved policy.

Examples:
  parlor spoof advise --tokens 2,3 --hand 1 --heard 2
  parlor spoof advise three.policy --tokens 3,2,3 --hand 0 --heard 4,5
  parlor spoof advise --tokens 2,3 --seat 1")]
pub struct Advise {
    /// A saved policy or a policy table [default: solve the game first]
    policy: Option<PathBuf>,
    /// The tokens in your fist; leave it out for advice on the fist itself
    #[arg(long, value_name = "N", alias = "fist")]
    hand: Option<u8>,
    /// The calls so far in this round, in order, like 4,5 or 4-5
    #[arg(long, value_name = "CALLS", requires = "hand", value_parser = parse_calls)]
    heard: Option<std::vec::Vec<u8>>,
    /// For advice on the fist, your place in the calling order, from 0 at the opener
    #[arg(long, value_name = "N", conflicts_with = "hand", default_value_t = 0)]
    seat: usize,
    #[command(flatten)]
    rules: RuleFlags,
}

fn parse_calls(text: &str) -> Result<Vec<u8>, std::num::ParseIntError> {
    text.split_terminator([',', '-'])
        .map(|call| call.trim().parse::<u8>())
        .collect()
}

const LAYOUT: Layout = Layout {
    title: "Spoof advice",
    fields: after_rules!["seat", "hand", "heard", "actions", "beliefs",],
    brief: &["tokens", "seat", "hand", "heard", "actions", "beliefs"],
};

impl Advise {
    pub fn run(self, common: &Common) -> Result<Status> {
        let calls = self.heard.unwrap_or_default();
        let question = match self.hand {
            Some(hand) => Question::Call {
                hand,
                calls: &calls,
            },
            None => Question::Fist { seat: self.seat },
        };
        let (rules, policy) = match &self.policy {
            Some(path) => self
                .rules
                .with_policy(path, common)
                .map(|(rules, policy)| (rules, Some(policy)))?,
            None => (self.rules.rules(None)?, None),
        };
        question.check(&rules).map_err(Usage::error)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let policy = match policy {
            Some(policy) => policy,
            None => {
                let mut options = SolveOptions::default();
                options.seed = common.seed;
                let solution = solve(&rules, &options)?;
                if rules.start.players() > 2 {
                    tell(&format!(
                        "note: this is one solution among several, with a NashConv of {:.1e}",
                        solution.evaluation.nash_conv
                    ));
                }
                solution.policy
            }
        };
        let advice = advise(&rules, &policy, question)?;
        let record = rules::describe(&rules)
            .with("seat", advice.seat)
            .with("hand", self.hand)
            .with("heard", calls.as_slice())
            .with(
                "actions",
                advice.actions.iter().map(action).collect::<Value>(),
            )
            .with(
                "beliefs",
                advice.beliefs.iter().map(belief).collect::<Value>(),
            );
        printer.print(&record)?;
        printer.finish()?;
        Ok(Status::Answered)
    }
}

fn action(advice: &ActionAdvice) -> Value {
    let mut fields = json!({
        "action": advice.action,
        "probability": advice.probability,
        "worth": advice.worth,
    });
    if let Some(hit) = advice.hit {
        fields["hit"] = hit.into();
    }
    fields
}

fn belief(belief: &Belief) -> Value {
    json!({
        "seat": belief.seat,
        "fist_before": belief.before,
        "fist_after": belief.after,
        "call_expected": belief.is_expected,
    })
}

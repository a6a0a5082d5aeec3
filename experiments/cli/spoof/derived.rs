//! The commands that make one policy from another, or set several against each other.

use std::path::PathBuf;

use clap::Args;
use parlor_formats::{Input, parse_decimal};
use parlor_jobs::Result;
use parlor_jobs::spoof::{line_up, respond, rule_of_thumb, simplify};
use parlor_plots::spoof as plots;
use parlor_spoof::SimplifyOptions;

use super::flags::RuleFlags;
use crate::printer::Printer;
use crate::session::{Session, Status};

/// Find an exact best response to a policy, and what each seat gains by it
#[derive(Args)]
#[command(after_help = "\
Rule flags that are left out come from a saved policy.

Examples:
  parlor spoof respond my-table.csv --save counter.policy
  parlor spoof respond three.policy --seat 2")]
pub struct Respond {
    /// A saved policy or a policy table; - is standard input
    policy: Input,
    /// Respond only as the player who starts here, from 0 at the opener [default: as each]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Save the response to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Respond {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => respond::Request { policy, seat, save, rules } };
        (session.printer()?).print_one(&respond::run(&request, &session.context)?.0)?;
        Ok(Status::Answered)
    }
}

/// Compute exactly what each player gets when each follows a policy of its own
#[derive(Args)]
#[command(after_help = "\
Rule flags that are left out come from the first saved policy.

Examples:
  parlor spoof line-up my-table.csv nash
  parlor spoof line-up three.policy random three.policy")]
pub struct LineUp {
    /// For each seat, opener first: a saved policy, a policy table, `nash` or `random`
    #[arg(value_name = "POLICY", required = true, num_args = 2..)]
    policies: Vec<Input>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl LineUp {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => line_up::Request { policies, rules } };
        (session.printer()?).print_one(&line_up::run(&request, &session.context)?)?;
        Ok(Status::Answered)
    }
}

/// Search for a policy that a person can play with a die, and certify what it costs
#[derive(Args)]
#[command(after_help = "\
With --out, a game for two also gets a crib sheet to print.

Example:
  parlor spoof simplify book.policy --die 12 --save die.policy --out die")]
pub struct Simplify {
    /// A saved policy or a policy table; - is standard input
    policy: Input,
    /// The faces of the die; every chance becomes a whole number of them
    #[arg(long, value_name = "N", default_value_t = SimplifyOptions::default().die)]
    die: u32,
    /// Search this many times as long; 0 only rounds
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = parse_decimal)]
    #[arg(default_value_t = SimplifyOptions::default().effort)]
    effort: f64,
    /// Save the policy to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Simplify {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => simplify::Request { policy, die, effort, save, rules } };
        let mut printer = session.printer()?;
        let (record, simple) = simplify::run(&request, &session.context)?;
        printer.illustrate(|| Ok(plots::evaluation(&simple)?))?;
        printer.print_one(&record).map(|()| Status::Answered)
    }
}

/// Fit a rule of thumb for a real table, and print it on one page with what it gives away
#[derive(Args)]
#[command(after_help = "\
The page goes to --out, by default `charts`.

Examples:
  parlor spoof rule-of-thumb --rules british --players 5
  parlor spoof rule-of-thumb three.policy --save thumb.policy --out three")]
pub struct RuleOfThumb {
    /// The saved policy or policy table to fit it to [default: solve the game briefly]
    policy: Option<Input>,
    /// Save the rule as a policy, to evaluate it or enter it in a tournament
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl RuleOfThumb {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => rule_of_thumb::Request { policy, save, rules } };
        let folder = session.folder_or("charts")?;
        let page = folder.path(plots::RULE_OF_THUMB).display().to_string();
        let mut printer = Printer::new(session.format, Some(folder))?;
        let fitted = rule_of_thumb::run(&request, &session.context)?;
        printer.illustrate(|| Ok(plots::rule_of_thumb(&fitted)))?;
        printer
            .print_one(&fitted.record(page))
            .map(|()| Status::Answered)
    }
}

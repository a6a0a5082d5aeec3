//! Outside programs as bots: their flag, their clean-up, and `parlor spoof check-bot`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use parlor_strategies::{Check, Program};

use super::rules::RuleFlags;
use crate::cli::{Common, Status, Usage};
use crate::input::parse_decimal;
use crate::output::{Layout, Printer, Record, tell};

#[derive(Args)]
pub struct ProgramFlags {
    /// An outside bot that takes longer over a move is killed, and forfeits
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    #[arg(default_value_t = Program::DEFAULT_MOVE_TIMEOUT.as_secs_f64())]
    move_timeout: f64,
    /// The folder of the experiment file that named the bots, if one did.
    #[arg(skip)]
    pub folder: Option<PathBuf>,
}

fn parse_timeout(text: &str) -> Result<f64, &'static str> {
    let seconds = Some(parse_decimal(text)?).filter(|seconds| (1e-3..=1e6).contains(seconds));
    seconds.ok_or("expected from 0.001 to 1000000 seconds")
}

impl ProgramFlags {
    /// What the bots' paths are relative to.
    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new(""))
    }

    pub fn program(&self, command: &str) -> Result<Program> {
        let mut program = Program::new(command).map_err(Usage::error)?;
        if let Some(folder) = &self.folder {
            program = program.in_folder(folder);
        }
        Ok(program.with_move_timeout(Duration::from_secs_f64(self.move_timeout)))
    }
}

/// Each program runs in a process group of its own, which the terminal's Ctrl-C does not reach.
pub fn shut_down_on_signal(programs: Vec<Program>) -> Result<()> {
    if !programs.is_empty() {
        ctrlc::set_handler(move || {
            programs.iter().for_each(Program::shut_down);
            std::process::exit(130);
        })?;
    }
    Ok(())
}

/// Walk a bot of your own through the protocol, and explain where it fails
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof check-bot 'python3 my_bot.py'
  parlor spoof check-bot ./my-bot --players 4 --ending last-loses")]
pub struct CheckBot {
    /// The command that runs the bot, in quotes if it has spaces; LABEL=exec:COMMAND works too
    command: String,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

const LAYOUT: Layout = Layout {
    title: "A bot, checked",
    fields: &[
        "check",
        "passed",
        "cause",
        "hint",
        "transcript",
        "standard_error",
    ],
    brief: &["check", "passed", "cause"],
};

impl CheckBot {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let (_, spec) = super::bots::split_label(&self.command);
        let program = self
            .program
            .program(spec.strip_prefix("exec:").unwrap_or(&self.command))?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        shut_down_on_signal(vec![program.clone()])?;
        let checks = program.check(&rules, common.seed);
        checks
            .iter()
            .try_for_each(|check| printer.print(&describe(check)))?;
        printer.finish()?;
        let Some(failed) = checks.iter().find(|check| check.fault.is_some()) else {
            return Ok(Status::Answered);
        };
        explain(failed);
        Ok(Status::Incomplete)
    }
}

fn describe(check: &Check) -> Record {
    let record = Record::default()
        .with("check", check.requirement)
        .with("passed", check.fault.is_none());
    let Some(fault) = &check.fault else {
        return record;
    };
    record
        .with("cause", fault.to_string())
        .with("hint", check.hint)
        .with("transcript", check.transcript.as_slice())
        .with("standard_error", check.standard_error.as_str())
}

fn explain(check: &Check) {
    // A program that never started has no use for advice on the protocol.
    if !check.transcript.is_empty() {
        tell("The last lines sent (>) and received (<):");
        check
            .transcript
            .iter()
            .for_each(|line| tell(&format!("  {line}")));
        tell(&format!("Hint: {}", check.hint));
    }
    if !check.standard_error.is_empty() {
        tell("Its standard error ended with:");
        check
            .standard_error
            .lines()
            .for_each(|line| tell(&format!("  {line}")));
    }
}

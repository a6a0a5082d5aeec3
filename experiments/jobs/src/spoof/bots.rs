//! Bots as requests name them: entering them, listing the built-in ones, and checking a program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlor_formats::records::{Fields, Record};
use parlor_formats::{Input, has_extension, settings};
use parlor_spoof::Rules;
use parlor_strategies::{BUILT_IN, Check, Entrant, Program};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::contest::entries;
use crate::error::require;
use crate::{Context, Error, Result};

/// How bots that are files or programs are found and run.
#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct BotSettings {
    /// In seconds.
    #[serde(deserialize_with = "settings::decimal")]
    #[default(Program::DEFAULT_MOVE_TIMEOUT.as_secs_f64())]
    pub move_timeout: f64,
    /// In seconds. By default as long as six moves.
    #[serde(deserialize_with = "settings::decimal")]
    pub start_timeout: Option<f64>,
    /// What the bots' paths are relative to, and where programs run.
    #[serde(skip)]
    pub folder: PathBuf,
    /// Bots that the front has made itself. A spec that is the label of one names it.
    #[serde(skip)]
    pub given: Vec<Entrant>,
}

/// Each spec, with whether it was named. `zoo` stands for every built-in bot that was not.
pub(super) fn with_zoo(specs: &[String]) -> impl Iterator<Item = (&str, bool)> {
    let zoo = BUILT_IN.iter().map(|bot| (bot.name, false));
    let zoo = zoo.filter(|bot| !specs.iter().any(|spec| spec == bot.0));
    specs.iter().flat_map(move |spec| match spec.as_str() {
        "zoo" => zoo.clone().collect(),
        spec => vec![(spec, true)],
    })
}

/// A spec's label and its bot. With no label the spec is its own.
pub fn split_label(spec: &str) -> (&str, &str) {
    // In `monte-carlo:samples=50` the `=` belongs to a parameter, not to a label.
    let labelled = spec.split_once('=').filter(|it| !it.0.contains(':'));
    labelled.unwrap_or((spec, spec))
}

impl BotSettings {
    /// For a move, and for starting.
    pub fn timeouts(&self) -> Result<(Duration, Option<Duration>)> {
        let checked = |flag: &str, seconds: f64| {
            let cause = format!("--{flag}-timeout must be from 0.001 to 1000000 seconds");
            require((1e-3..=1e6).contains(&seconds), cause)
                .map(|()| Duration::from_secs_f64(seconds))
        };
        let start = self.start_timeout.map(|it| checked("start", it));
        Ok((checked("move", self.move_timeout)?, start.transpose()?))
    }

    /// Gives `program` its time limits, and tells the observer of it.
    pub(super) fn timed(&self, program: Program, context: &Context) -> Result<Program> {
        let (for_move, for_start) = self.timeouts()?;
        let program = (for_start.into_iter()).fold(
            program.with_move_timeout(for_move),
            Program::with_start_timeout,
        );
        context.observer.program_entered(&program);
        Ok(program)
    }

    /// The bot of a policy file, and the share of its games that meet a situation which it leaves out.
    pub fn follower(
        &self,
        label: &str,
        input: &Input,
        rules: &Rules,
        context: &Context,
    ) -> Result<(Entrant, f64)> {
        let file = context.read_policy(input)?;
        let (policy, coverage) = file.into_policy(rules, context.observer)?;
        let entrant = Entrant::from_policy(label, policy, rules);
        let hint = "give the rule flags that it was made for, such as --tokens";
        let entrant =
            entrant.map_err(|it| Error::Failed(format!("{}: {it}; {hint}", input.name())))?;
        Ok((entrant, coverage.map_or(0.0, |it| it.filled_chance)))
    }

    /// A bot that was not named, and cannot play, is left out with a note.
    pub(super) fn enter_unless_zoo(
        &self,
        spec: &str,
        is_named: bool,
        rules: &Rules,
        context: &Context,
    ) -> Result<Option<Entrant>> {
        match self.enter(spec, rules, context) {
            Err(cause) if !is_named => {
                context
                    .observer
                    .note(&format!("left out of the zoo: {cause}"));
                Ok(None)
            }
            entrant => entrant.map(Some),
        }
    }

    fn program(&self, command: &str, context: &Context) -> Result<Program> {
        let mut program = Program::new(command).map_err(Error::request)?;
        if !self.folder.as_os_str().is_empty() {
            program = program.in_folder(&self.folder);
        }
        context.guard.reads(&self.files_named_by(&program))?;
        self.timed(program, context)
    }

    pub(super) fn given(&self, spec: &str) -> Option<&Entrant> {
        self.given.iter().find(|it| it.label() == spec)
    }

    pub(super) fn enter(&self, spec: &str, rules: &Rules, context: &Context) -> Result<Entrant> {
        self.timeouts()?;
        let (label, bot) = split_label(spec);
        if let Some(entrant) = self.given(spec) {
            Ok(entrant.clone())
        } else if let Some(path) = bot.strip_prefix("policy:") {
            Ok(self
                .follower(label, &self.folder.join(path).into(), rules, context)?
                .0)
        } else if let Some(command) = bot.strip_prefix("exec:") {
            Ok(Entrant::from_program(
                label,
                self.program(command, context)?,
            ))
        } else {
            let hint = match self.folder.join(bot).is_file() {
                true => "; for a file, write policy:FILE or 'exec:COMMAND'",
                false => "",
            };
            let entrant = Entrant::built_in(bot, rules);
            let entrant = entrant.map_err(|it| Error::request(format!("{it}{hint}")))?;
            Ok(entrant.labelled(label))
        }
    }

    /// Every file or folder that is one of the command's words, a flag's value, or part of a shell's line.
    fn files_named_by(&self, program: &Program) -> Vec<Input> {
        let is_own_folder =
            |it: &PathBuf| it.is_dir() && it.file_name().is_some() && *it != self.folder;
        let words = program.words().iter().map(String::as_str);
        let is_break = |it: char| it.is_whitespace() || "=,:;\"'<|&".contains(it);
        let values = words
            .clone()
            .filter_map(|word| Some(word.split_once('=')?.1));
        let parts = words.clone().flat_map(|word| word.split(is_break));
        let paths = BTreeSet::from_iter(
            words
                .chain(values)
                .chain(parts)
                .map(|it| self.folder.join(it)),
        );
        paths
            .into_iter()
            .filter(|path| path.is_file() || is_own_folder(path))
            .map(Input::from)
            .collect()
    }

    pub(super) fn named_files(&self, spec: &str) -> Vec<Input> {
        let command = split_label(spec).1.strip_prefix("exec:");
        let program = command.and_then(|command| Program::new(command).ok());
        program.map_or(Vec::new(), |program| self.files_named_by(&program))
    }

    /// A bot's policy or main script. Version 1 of a run's file knows a bot by this alone.
    pub(super) fn main_file(&self, spec: &str) -> Option<Input> {
        const SCRIPTS: &[&str] = &["py", "js", "sh", "rb", "pl", "lua", "jar", "r", "jl", "php"];
        let bot = split_label(spec).1;
        let script = || {
            let words = bot.strip_prefix("exec:")?.split_whitespace();
            let mut words = words.map(|word| word.trim_matches(['"', '\'']));
            let program = words.clone().next().filter(|word| word.starts_with('.'));
            words.find(|word| has_extension(word, SCRIPTS)).or(program)
        };
        let path = self
            .folder
            .join(bot.strip_prefix("policy:").or_else(script)?);
        path.is_file().then(|| path.into())
    }
}

#[derive(Debug, Default, Serialize)]
pub struct BuiltInRecord {
    pub name: &'static str,
    /// Each with its default.
    pub parameters: Fields,
    pub description: &'static str,
}

impl Record for BuiltInRecord {
    const TITLE: &str = "The built-in Spoof bots";
}

pub fn list() -> impl Iterator<Item = BuiltInRecord> {
    BUILT_IN.iter().map(|bot| BuiltInRecord {
        name: bot.name,
        parameters: (bot
            .parameters
            .iter()
            .map(|it| (it.name.into(), it.default.into())))
        .collect(),
        description: bot.description,
    })
}

#[derive(Debug, Default, Serialize)]
pub struct CheckRecord {
    pub check: &'static str,
    pub passed: bool,
    pub cause: Option<String>,
    pub kind: Option<&'static str>,
    pub hint: Option<&'static str>,
    pub transcript: Option<Vec<String>>,
    pub standard_error: Option<String>,
}

impl Record for CheckRecord {
    const TITLE: &str = "A bot, checked";
    const BRIEF: &str = "check passed cause";
}

/// Walks a program through the protocol. `command` may be written as a spec.
pub fn check(
    command: &str,
    bots: &BotSettings,
    rules: &RuleSettings,
    context: &Context,
) -> Result<Vec<CheckRecord>> {
    let (rules, spec) = (rules.resolve()?, split_label(command).1);
    // A script or a folder is run as a contest would run it. An executable is a command already.
    let found = entries::program_at(Path::new(command), context);
    let program = match found.filter(|it| !it.0.is_empty() || it.1 != Path::new(command)) {
        Some((words, file)) => bots.timed(entries::program(words, &file)?, context)?,
        None => bots.program(spec.strip_prefix("exec:").unwrap_or(command), context)?,
    };
    let record = |check: Check| {
        let has_failed = check.fault.is_some();
        CheckRecord {
            check: check.requirement,
            passed: !has_failed,
            kind: (check.fault.as_ref()).and_then(|it| Some(it.diagnosis()?.kind.name())),
            cause: check.fault.map(|fault| fault.to_string()),
            hint: has_failed.then_some(check.hint),
            transcript: has_failed.then_some(check.transcript),
            standard_error: has_failed.then_some(check.standard_error),
        }
    };
    Ok(Vec::from_iter(
        program.check(&rules, context.seed).into_iter().map(record),
    ))
}

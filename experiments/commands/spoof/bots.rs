//! Bots as the command line names them, and `parlor spoof bots`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parlor_spoof::Rules;
use parlor_strategies::{BUILT_IN, Entrant, Tell};
use serde_json::{Value, json};

use super::outside::{ProgramFlags, shut_down_on_signal};
use crate::cli::{Common, Status, Usage};
use crate::input::{PolicyFile, has_extension};
use crate::output::{Layout, Printer, Record};

/// A spec's label and its bot. With no label the spec is its own.
pub fn split_label(spec: &str) -> (&str, &str) {
    // In `monte-carlo:samples=50` the `=` belongs to a parameter, not to a label.
    let labelled = spec
        .split_once('=')
        .filter(|(label, _)| !label.contains(':'));
    labelled.unwrap_or((spec, spec))
}

/// The entrants that `specs` name. A command calls this once, as it takes over Ctrl-C.
pub fn enter(
    specs: &[impl AsRef<str>],
    flags: &ProgramFlags,
    rules: &Rules,
    common: &Common,
) -> Result<Vec<Entrant>> {
    let (mut entrants, mut programs) = (Vec::new(), Vec::new());
    for spec in specs {
        let (label, bot) = split_label(spec.as_ref());
        entrants.push(if let Some(path) = bot.strip_prefix("policy:") {
            let policy = PolicyFile::read(&flags.folder().join(Path::new(path)), common.reading)?;
            Entrant::from_policy(label, policy.into_policy(rules)?, rules)
                .context(path.to_owned())?
        } else if let Some(command) = bot.strip_prefix("exec:") {
            let program = flags.program(command)?;
            programs.push(program.clone());
            Entrant::from_program(label, program)
        } else {
            Entrant::built_in(bot, rules)
                .map_err(Usage::error)?
                .labelled(label)
        });
    }
    shut_down_on_signal(programs)?;
    Ok(entrants)
}

/// The file that makes a bot what it is, as far as that can be told: its policy or its script.
pub fn file_of(spec: &str, flags: &ProgramFlags) -> Option<PathBuf> {
    const SCRIPTS: &[&str] = &["py", "js", "sh", "rb", "pl", "lua", "jar", "r", "jl", "php"];
    let bot = split_label(spec).1;
    let script = || {
        let mut words = bot
            .strip_prefix("exec:")?
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let program = words.clone().next().filter(|word| word.starts_with('.'));
        words
            .find(|word| has_extension(Path::new(word), SCRIPTS))
            .or(program)
    };
    let path = flags
        .folder()
        .join(bot.strip_prefix("policy:").or_else(script)?);
    path.is_file().then_some(path)
}

pub fn describe_tells(tells: &[Tell]) -> Value {
    let describe = |tell: &Tell| {
        json!({
            "habit": tell.habit,
            "rounds": tell.chances,
            "share": tell.times as f64 / tell.chances as f64,
            "share_by_chance": tell.expected / tell.chances as f64,
        })
    };
    tells.iter().map(describe).collect()
}

pub fn list(common: &Common) -> Result<Status> {
    const FIELDS: &[&str] = &["name", "parameters", "description"];
    const LAYOUT: Layout = Layout {
        title: "The built-in Spoof bots",
        fields: FIELDS,
        brief: FIELDS,
    };
    let mut printer = Printer::new(&LAYOUT, common)?;
    for bot in BUILT_IN {
        let defaults = bot.parameters.iter().map(|each| (each.name, each.default));
        printer.print(
            &Record::default()
                .with("name", bot.name)
                .with("parameters", defaults.collect::<Value>())
                .with("description", bot.description),
        )?;
    }
    printer.finish()?;
    Ok(Status::Answered)
}

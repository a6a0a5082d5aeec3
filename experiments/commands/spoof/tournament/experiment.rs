//! A tournament described in a TOML file. Each key is a flag, so the two cannot drift apart.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};
use toml::de::{DeTable, DeValue};

use crate::cli::{Cli, Usage};
use crate::input::{Reading, read_text};

/// The flags that the file stands for, less those in `given`, which override it.
/// Paths in the file are relative to `folder`.
pub fn flags(
    path: &Path,
    folder: &Path,
    given: &ArgMatches,
    reading: Reading,
) -> Result<Vec<OsString>> {
    let text = read_text(path, reading).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
    let fault = |offset: usize, cause: &str| {
        let line = 1 + text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        Usage::error(format!("{}, line {line}: {cause}", path.display()))
    };
    let table = DeTable::parse(&text)
        .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
    // The rules may be set apart under a heading of their own.
    let entries = table
        .get_ref()
        .iter()
        .flat_map(|(key, value)| match value.get_ref() {
            DeValue::Table(rules) if key.get_ref() == "rules" => rules.iter().collect(),
            _ => vec![(key, value)],
        });
    let mut command = Cli::command();
    command.build();
    let tournament = command
        .find_subcommand("spoof")
        .and_then(|spoof| spoof.find_subcommand("tournament"));
    let known: Vec<&clap::Arg> = (tournament
        .into_iter()
        .flat_map(clap::Command::get_arguments))
    .filter(|flag| flag.get_long().is_some_and(|long| long != "help"))
    .collect();
    let (mut flags, mut seen) = (Vec::new(), Vec::new());
    for (key, value) in entries {
        let fault = |cause: &str| fault(key.span().start, cause);
        let name = key.get_ref().to_lowercase().replace('_', "-");
        let name = if name == "bots" { "bot" } else { &name };
        let Some(flag) = known.iter().find(|flag| flag.get_long() == Some(name)) else {
            let names: Vec<&str> = known.iter().filter_map(|flag| flag.get_long()).collect();
            return Err(fault(&format!(
                "there is no setting {name:?}; there are {}",
                names.join(", ")
            )));
        };
        if seen.contains(&flag.get_id()) {
            return Err(fault(&format!("{name} is set twice")));
        }
        seen.push(flag.get_id());
        let spelt = spell(flag, value.get_ref(), folder)
            .map_err(|cause| fault(&format!("{name} {cause}")))?;
        let alone = ["parlor", "spoof", "tournament", "file"].map(OsString::from);
        if let Err(error) = command
            .clone()
            .try_get_matches_from(alone.iter().chain(&spelt))
        {
            let message = error.to_string();
            let reason: Vec<&str> = message
                .lines()
                .take_while(|line| !line.is_empty())
                .map(str::trim)
                .collect();
            return Err(fault(reason.join(" ").trim_start_matches("error: ")));
        }
        if given.value_source(flag.get_id().as_str()) != Some(ValueSource::CommandLine) {
            flags.extend(spelt);
        }
    }
    Ok(flags)
}

/// `flag` with `value`, as it would be typed.
fn spell(flag: &clap::Arg, value: &DeValue, folder: &Path) -> Result<Vec<OsString>, &'static str> {
    let name = flag.get_long().unwrap_or_default();
    let mut word = OsString::from(format!("--{name}="));
    match (value, flag.get_action().takes_values()) {
        (DeValue::Boolean(is_set), false) => {
            return Ok(is_set
                .then(|| format!("--{name}").into())
                .into_iter()
                .collect());
        }
        (_, false) => return Err("must be true or false"),
        (DeValue::Array(items), _) => {
            let words = items.iter().map(|item| spell(flag, item.get_ref(), folder));
            return Ok(words.collect::<Result<Vec<_>, _>>()?.concat());
        }
        (DeValue::String(path), _) if ["out", "log"].contains(&name) => {
            word.push(folder.join(path.as_ref()))
        }
        (DeValue::String(text), _) => word.push(text.as_ref()),
        (DeValue::Integer(number), _) => {
            let number = i128::from_str_radix(number.as_str(), number.radix());
            word.push(number.map_err(|_| "is too large")?.to_string());
        }
        (DeValue::Float(number), _) => word.push(number.as_str()),
        _ => return Err("must be a number, a text in quotes, or a list of those"),
    }
    Ok(vec![word])
}

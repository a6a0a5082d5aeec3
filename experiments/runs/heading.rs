//! What makes two runs the same run.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use parlor_strategies::Shard;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::cli::Common;
use crate::input::{Reading, open};
use crate::output::Format;

pub(super) const FORMAT: &str = "parlor run";
pub(super) const VERSION: u64 = 1;
/// These say where and how a run is done or shown, and change no result.
const INCIDENTAL: [&str; 7] = [
    "max-input-size",
    "out",
    "shard",
    "resume",
    "threads",
    "format",
    "experiment",
];

/// The command that was typed.
#[derive(Clone, Default)]
pub struct Invocation {
    /// Like `tangram solve`.
    pub command: String,
    /// The values of each argument that has any, by its name.
    settings: BTreeMap<String, Vec<String>>,
    /// The names of those that were not left to their defaults.
    given: Vec<String>,
}

impl Invocation {
    pub fn new(mut command: &Command, mut matches: &ArgMatches) -> Self {
        let (mut names, mut invocation) = (Vec::new(), Self::default());
        while let Some((name, inner)) = matches.subcommand() {
            names.push(name);
            (command, matches) = (command.find_subcommand(name).unwrap_or(command), inner);
        }
        invocation.command = names.join(" ");
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            let name = argument.get_long().unwrap_or(id).to_owned();
            if let Ok(Some(values)) = matches.try_get_raw(id) {
                if matches.value_source(id) == Some(ValueSource::CommandLine) {
                    invocation.given.push(name.clone());
                }
                let values = values.map(|value| value.to_string_lossy().into_owned());
                invocation.settings.insert(name, values.collect());
            }
        }
        invocation
    }

    pub fn has_given(&self, flag: &str) -> bool {
        self.given.iter().any(|given| given == flag)
    }
}

/// The first line of a run's file.
#[derive(Serialize, Deserialize)]
pub struct Heading {
    format: String,
    version: u64,
    pub command: String,
    settings: BTreeMap<String, Vec<String>>,
    /// The settings that were left to their defaults, which another release may not have at all.
    defaults: Vec<String>,
    /// The SHA-256 of the input files.
    inputs: String,
    pub shard: Shard,
    pub prints: Format,
}

impl Heading {
    pub(super) fn new(
        common: &Common,
        files: impl Iterator<Item = PathBuf>,
        matters: impl Fn(&str) -> bool,
    ) -> Self {
        let invocation = &common.invocation;
        let mut settings = invocation.settings.clone();
        settings.retain(|name, _| matters(name) && !INCIDENTAL.contains(&name.as_str()));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            command: invocation.command.clone(),
            defaults: (settings
                .keys()
                .filter(|name| !invocation.has_given(name))
                .cloned())
            .collect(),
            settings,
            inputs: digest(files, common.reading),
            shard: common.shard.unwrap_or(Shard::WHOLE),
            prints: common.format,
        }
    }

    /// The value of the flag `name`, if it had one.
    pub fn setting(&self, name: &str) -> Option<&str> {
        Some(self.settings.get(name)?.first()?)
    }

    /// How this run differs from `other`, if it does. Shards of one run do not.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.command != other.command {
            return Some(format!("it is `{}`, not `{}`", self.command, other.command));
        }
        for name in self.settings.keys().chain(other.settings.keys()) {
            let [here, there] = [self, other].map(|run| run.settings.get(name));
            let is_unset =
                |run: &Self| !run.settings.contains_key(name) || run.defaults.contains(name);
            let is_new_default = here.xor(there).is_some() && is_unset(self) && is_unset(other);
            if here != there && !is_new_default {
                let show = |values: Option<&Vec<String>>| match values {
                    Some(values) => format!("{:.200}", values.join(" ")),
                    None => "not given".to_owned(),
                };
                return Some(format!(
                    "its `{name}` is {}, against {}",
                    show(here),
                    show(there)
                ));
            }
        }
        (self.inputs != other.inputs).then(|| "its input files are different".to_owned())
    }
}

/// Of the files' names and contents. One that cannot be read counts as far as it can be.
fn digest(files: impl Iterator<Item = PathBuf>, reading: Reading) -> String {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    for path in files {
        let mut length = 0u64;
        if let Ok(mut file) = open(&path, reading) {
            while let Ok(read @ 1..) = file.read(&mut buffer) {
                hash.update(&buffer[..read]);
                length += read as u64;
            }
        }
        hash.update(format!("\0{length}\0{}\0", path.to_string_lossy()));
    }
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

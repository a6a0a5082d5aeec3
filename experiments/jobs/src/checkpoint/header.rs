//! What makes two runs the same run.

use std::collections::{BTreeMap, BTreeSet};

use parlor_formats::records::Format;
use parlor_formats::{Input, ReadOptions, settings};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Shard;
use super::trailer::feed;
use crate::Context;

pub(super) const FORMAT: &str = "parlor run";
pub(super) const VERSION: u64 = 2;

/// A request as it was put to a front.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// Like `tangram solve`.
    pub command: String,
    /// The values of each setting that has any and can change a result, by the name of its flag.
    pub settings: BTreeMap<String, Vec<String>>,
    /// The names of those that were not left to their defaults.
    pub given: BTreeSet<String>,
    pub prints: Format,
}

/// The first line of a run's file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    pub(super) version: u64,
    pub command: String,
    pub settings: BTreeMap<String, Vec<String>>,
    /// The settings that were left to their defaults, which another release may not have at all.
    defaults: BTreeSet<String>,
    /// The SHA-256 of the input files.
    inputs: String,
    /// That of the other files that the settings name, as a bot's command does. Version 1 lacks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    named_files: Option<String>,
    #[serde(deserialize_with = "settings::one")]
    pub shard: Shard,
    pub prints: Format,
}

impl Header {
    pub(super) fn new(
        context: &Context,
        files: &[Input],
        named: &[Input],
        matters: impl Fn(&str) -> bool,
    ) -> Self {
        let (invocation, mut settings) = (&context.invocation, context.invocation.settings.clone());
        settings.retain(|name, _| matters(name));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            command: invocation.command.clone(),
            defaults: &BTreeSet::from_iter(settings.keys().cloned()) - &invocation.given,
            settings,
            inputs: digest(files, context.read),
            named_files: (!named.is_empty()).then(|| digest(named, context.read)),
            shard: context.shard.unwrap_or(Shard::WHOLE),
            prints: invocation.prints,
        }
    }

    pub fn setting<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.settings.get(name)?.first()?.parse().ok()
    }

    /// How this run differs from `other`, if it does. Shards of one run do not.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        if self.command != other.command {
            return Some(format!("it is `{}`, not `{}`", self.command, other.command));
        }
        for name in self.settings.keys().chain(other.settings.keys()) {
            let [here, there] = [self, other].map(|run| run.settings.get(name));
            let is_unset =
                |it: &Self| !it.settings.contains_key(name) || it.defaults.contains(name);
            let is_new_default = here.xor(there).is_some() && is_unset(self) && is_unset(other);
            if here != there && !is_new_default {
                let [here, there] =
                    [here, there].map(|it| it.map_or("not given".into(), |it| it.join(" ")));
                return Some(format!("its `{name}` is {here:.200}, against {there:.200}"));
            }
        }
        let knows_names = self.version.min(other.version) > 1;
        (self.inputs != other.inputs || (knows_names && self.named_files != other.named_files))
            .then(|| "its input files are different".to_owned())
    }
}

/// Of the files' names and contents. One that cannot be read counts as far as it can be.
pub(crate) fn digest(files: &[Input], options: ReadOptions) -> String {
    let mut hash = Sha256::new();
    for input in files {
        let file = input.open(options).ok();
        let length = file
            .and_then(|(file, _)| feed(&mut hash, file).ok())
            .unwrap_or(0);
        hash.update(format!("\0{length}\0{}\0", input.name()));
    }
    hex::encode(hash.finalize())
}

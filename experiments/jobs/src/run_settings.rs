//! The settings that every job shares, and the context that they give.

use std::path::PathBuf;

use parlor_formats::{DecimalMark, Notes, ReadOptions, TextEncoding, settings};
use serde::Deserialize;
use smart_default::SmartDefault;

use crate::checkpoint::{Invocation, Shard};
use crate::error::require;
use crate::{Context, Observer, Result};

const SHARDED: &str = "`tangram solve`, `life classify`, `life census`, `spoof tournament`";
/// These say where and how a run is done or shown, and change no result.
const INCIDENTAL: &str = "max-input-size out shard resume threads format experiment list-files";

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct RunSettings {
    /// The front makes the pool. By default it has a thread for each core.
    #[serde(deserialize_with = "settings::optional")]
    pub threads: Option<usize>,
    #[serde(deserialize_with = "settings::one")]
    pub seed: u64,
    #[serde(deserialize_with = "settings::optional")]
    pub out: Option<PathBuf>,
    #[serde(deserialize_with = "settings::optional")]
    pub encoding: Option<TextEncoding>,
    #[serde(deserialize_with = "settings::optional")]
    pub decimal: Option<DecimalMark>,
    /// In megabytes.
    #[serde(deserialize_with = "settings::one")]
    #[default(ReadOptions::default().max_megabytes)]
    pub max_input_size: u64,
    #[serde(deserialize_with = "settings::optional")]
    pub shard: Option<Shard>,
    #[serde(deserialize_with = "settings::one")]
    pub resume: bool,
    #[serde(skip)]
    pub list_files: bool,
}

impl RunSettings {
    pub fn check(&self) -> Result<()> {
        let has_threads = self.threads.is_none_or(|it| (1..=1024).contains(&it));
        require(has_threads, "--threads must be from 1 to 1024")?;
        require(
            self.max_input_size > 0,
            "--max-input-size must be at least 1",
        )
    }

    pub fn read_options<'a>(&self, notes: &'a dyn Notes) -> ReadOptions<'a> {
        ReadOptions {
            encoding: self.encoding,
            decimal: self.decimal,
            max_megabytes: self.max_input_size,
            notes,
        }
    }

    pub fn context<'a>(
        &self,
        mut invocation: Invocation,
        observer: &'a dyn Observer,
    ) -> Result<Context<'a>> {
        self.check()?;
        if SHARDED.contains(&format!("`{}`", invocation.command)) {
            let cause = "--shard and --resume need --out, the folder that keeps the work";
            require(
                self.out.is_some() || !(self.shard.is_some() || self.resume),
                cause,
            )?;
        } else {
            require(
                !self.list_files,
                format_args!("--list-files is for {SHARDED}"),
            )?;
            require(
                self.shard.is_none(),
                format_args!("--shard is for {SHARDED}"),
            )?;
            let resumes = ["spoof solve", "spoof contest"].contains(&&*invocation.command);
            require(
                resumes || !self.resume,
                format_args!("--resume is for {SHARDED}, `spoof solve`"),
            )?;
        }
        (INCIDENTAL.split(' ')).for_each(|name| _ = invocation.settings.remove(name));
        let mut context = Context {
            seed: self.seed,
            read: self.read_options(observer),
            shard: self.shard,
            resume: self.resume,
            dry_run: self.list_files,
            invocation,
            ..Context::new(observer)
        };
        if let Some(path) = &self.out {
            context.out.insert(context.guard.folder(path)?).shard = self.shard;
        }
        Ok(context)
    }
}

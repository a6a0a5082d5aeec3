//! The flags that every command shares.

use std::path::PathBuf;

use clap::Args;
use parlor_strategies::Shard;

use crate::input::Reading;
use crate::output::Format;
use crate::runs::Invocation;

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// How results are printed; json is one object a line
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Table)]
    pub format: Format,
    /// Threads to use; results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
    /// The seed of everything random
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Also write the results there, as a CSV and a web page with pictures
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Do part I of N of a batch, tournament or census, and keep it in --out for `parlor merge`
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Go on with the interrupted run in --out
    #[arg(long, global = true)]
    pub resume: bool,
    #[arg(skip)]
    pub invocation: Invocation,
}

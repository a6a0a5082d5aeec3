//! The flags that say how input is read.

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

const MEGABYTE: u64 = 1_000_000;
const DEFAULT_MAX_MEGABYTES: u64 = 200;

#[derive(Args, Clone, Copy)]
pub struct Reading {
    /// The encoding of text input, such as windows-1251, where the guess is wrong
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// The decimal mark in tables, where a number like 1,250 leaves it in doubt
    #[arg(
        long,
        global = true,
        value_name = "MARK",
        value_enum,
        ignore_case = true
    )]
    pub decimal: Option<DecimalMark>,
    /// The most of one input to hold in memory; a table is held a row at a time
    #[arg(long, global = true, value_name = "MB", default_value_t = DEFAULT_MAX_MEGABYTES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    max_input_size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            encoding: None,
            decimal: None,
            max_input_size: DEFAULT_MAX_MEGABYTES,
        }
    }
}

impl Reading {
    pub fn max_bytes(self) -> u64 {
        self.max_input_size * MEGABYTE
    }
}

/// Says that `what` is larger than `limit` bytes.
pub(super) fn too_large(what: &str, limit: u64) -> String {
    format!(
        "{what} more than the limit of {} MB; --max-input-size raises it",
        limit / MEGABYTE
    )
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    (find(name).or_else(|| find(&name.replace(['-', '_'], ""))))
        .ok_or("not a known encoding; try utf-8, utf-16, windows-1251 or windows-1252")
}

//! `parlor life`.

pub mod census;
mod classify;
mod enumerate;
mod explain;
mod filter;
mod run;

use anyhow::Result;
use clap::{Args, Subcommand};
use parlor_life::Rule;
use serde_json::Value;

pub use classify::Classify;

use crate::cli::{Common, Status};
use crate::input::patterns::Patterns;

#[derive(Subcommand)]
pub enum Command {
    /// Find whether each pattern dies, repeats, flies, scatters or grows, with proof
    #[command(after_help = "\
Examples:
  parlor life classify patterns/ --format csv > fates.csv
  parlor life classify acorn xq4_153 'Gosper glider gun'
  parlor life classify patterns/ --kind oscillator --min-period 15 --out slow
  echo '3o$bo!' | parlor life classify - --objects --out films")]
    Classify(classify::Arguments),
    /// Run a pattern and print its population
    #[command(after_help = "\
Examples:
  parlor life run gosper-gun --generations 2^30
  echo 'b2o$2o$bo!' | parlor life run - --generations 1103 --save ash.rle")]
    Run(run::Arguments),
    /// Run random soups and count the objects that they leave
    #[command(after_help = "\
Examples:
  parlor life census --soups 20000 --out census
  parlor life census --soups 1000 --symmetry D8_1 --soup-prefix k_ --list rare")]
    Census(census::Arguments),
    /// Find the fate of every polyomino up to a size
    #[command(after_help = "\
Examples:
  parlor life enumerate --size 3 --corners --out triplets
  parlor life enumerate --size 10 --format csv > fates.csv")]
    Enumerate(enumerate::Arguments),
    /// Show a generation as it is played with draughts
    #[command(after_help = "\
Examples:
  parlor life explain glider --generations 4
  echo '3o$bo!' | parlor life explain - --save move.svg")]
    Explain(explain::Arguments),
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Status> {
        match self {
            Self::Classify(arguments) => arguments.run(common),
            Self::Run(arguments) => arguments.run(common),
            Self::Census(arguments) => arguments.run(common),
            Self::Enumerate(arguments) => arguments.run(common),
            Self::Explain(arguments) => arguments.run(common),
        }
    }
}

#[derive(Args)]
struct RuleFlag {
    /// A rule such as B36/S23 or B2-a/S12, in place of the input's own [default: the input's, or
    /// B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
}

impl RuleFlag {
    fn reader(&self) -> Patterns {
        Patterns { rule: self.rule }
    }
}

#[derive(Args)]
struct MemoryFlag {
    /// About how much memory each engine may use on one pattern
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

impl MemoryFlag {
    fn bytes(&self) -> usize {
        (self.memory as usize).saturating_mul(1 << 20)
    }
}

/// Reads a count written as `1000000`, `1_000_000`, `1e6` or `2^20`.
fn parse_count<T: TryFrom<u128>>(text: &str) -> Result<T, &'static str> {
    const NOT_A_COUNT: &str = "not a whole number such as 5000, 1e6 or 2^30";
    let text = text.trim().replace('_', "");
    let number = |digits: &str| match digits.parse::<u128>() {
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(u128::MAX),
        parsed => parsed.map_err(|_| NOT_A_COUNT),
    };
    let power = |base: u128, digits| Ok(base.saturating_pow(number(digits)?.min(128) as u32));
    let count = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(number(base)?, exponent)?,
        (_, Some((factor, exponent))) => number(factor)?.saturating_mul(power(10, exponent)?),
        _ => number(&text)?,
    };
    (count.try_into().ok().filter(|_| count <= 1 << 120)).ok_or("the number is too large")
}

/// A number, or past 64 bits its digits as text, since most readers of JSON would round it.
fn big_number(number: impl ToString) -> Value {
    let digits = number.to_string();
    digits.parse::<u64>().map_or(digits.into(), Value::from)
}

#[test]
fn counts_read_in_every_spelling_and_never_wrap() {
    for text in ["1000000", " 1_000_000", "1e6", "10^6", "1000E3"] {
        assert_eq!(parse_count(text), Ok(1_000_000_u64));
    }
    for text in [
        "",
        "-1",
        "1.5",
        "1,000",
        "2^64",
        "1e999999999999",
        "2^",
        "e3",
    ] {
        assert!(parse_count::<u64>(text).is_err(), "{text}");
    }
    assert!(parse_count::<u128>("2^121").is_err());
}

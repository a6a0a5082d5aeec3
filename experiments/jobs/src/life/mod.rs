//! The jobs of Conway's Life.

pub mod census;
pub mod classify;
pub mod enumerate;
pub mod explain;
pub mod run;
pub mod split;

use parlor_life::{Fate, Format, Kind, Pattern, Rule};
use serde::{Deserialize, Serialize};

/// About how much memory each engine may use on one pattern, unless a request says otherwise.
pub const DEFAULT_MEBIBYTES: u32 = 1024;

fn memory_in_bytes(mebibytes: u32) -> crate::Result<usize> {
    crate::error::require(mebibytes > 0, "--memory must be at least 1")?;
    Ok((mebibytes as usize).saturating_mul(1 << 20))
}

/// `need` says why the job cannot do without the open square grid.
fn require_open_square_grid(rule: Rule, need: &str) -> crate::Result<()> {
    let cause = format!("{need}, so --rule cannot be hexagonal or have a board");
    crate::error::require(rule.board().is_none() && rule.is_isotropic(), cause)
}

/// What the pictures of a pattern are made from.
pub enum Evolution {
    Classified(Pattern, Box<Fate>),
    /// For this many generations, with the last of them if that was asked for.
    Run(Pattern, u128, Option<Pattern>),
    /// One object of a stamp collection, which brings the map of them all.
    Mapped(Box<Evolution>, Vec<(Pattern, Kind)>),
}

impl Evolution {
    /// The first generation and, if it is known, the one at which the pattern settles or its run ends.
    pub fn ends(&self) -> (&Pattern, Option<&Pattern>) {
        match self {
            Self::Classified(pattern, fate) => (pattern, fate.settled.as_ref()),
            Self::Run(pattern, _, end) => (pattern, end.as_ref()),
            Self::Mapped(object, _) => object.ends(),
        }
    }
}

/// RLE for one cell of a table. Only on a board does it need its header.
fn runs_of(pattern: &Pattern) -> Option<String> {
    let file = pattern.write(Format::Rle).ok()?;
    Some(match pattern.rule().board() {
        None => file.lines().skip(1).collect(),
        Some(_) => file,
    })
}

/// A whole number. Past 64 bits it is kept as its digits, since most readers of JSON would round it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum BigCount {
    Number(u64),
    Digits(String),
}

impl BigCount {
    fn of(number: impl ToString) -> Self {
        let digits = number.to_string();
        digits.parse().map_or(Self::Digits(digits), Self::Number)
    }
}

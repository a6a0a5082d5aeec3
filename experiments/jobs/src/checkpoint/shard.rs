//! One of several equal parts of a job.

use std::fmt;
use std::str::FromStr;

const MAX_SHARDS: u64 = 1_000_000;

/// Written like `2/5`. Units of work are dealt to the shards in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shard {
    /// From 1.
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').unwrap_or_default();
        match <[_; 2]>::from(parts).map(|part| part.trim().parse()) {
            [Ok(number @ 1..), Ok(count @ ..=MAX_SHARDS)] if number <= count => {
                Ok(Self { number, count })
            }
            _ => Err(format!(
                "a shard is written I/N, with I from 1 to N and N at most {MAX_SHARDS}"
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl serde::Serialize for Shard {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

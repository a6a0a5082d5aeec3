//! A tournament's progress, in a form that can be stored, continued and added up.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::{Results, TournamentError};

/// One of several equal parts of some work, written like `2/5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };
    const MOST: u64 = 1_000_000;

    /// Which part this is, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether the unit of work with this index, from 0, is in this part. Units go to the
    /// parts in turn.
    pub fn has(self, index: u64) -> bool {
        index % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = TournamentError;

    fn from_str(text: &str) -> Result<Self, TournamentError> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some((number.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match numbers {
            Some((number @ 1.., count @ ..=Self::MOST)) if number <= count => {
                Ok(Self { number, count })
            }
            _ => Err(TournamentError::Setting(format!(
                "a shard is written I/N, with I from 1 to N and N at most {}",
                Self::MOST
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = TournamentError;

    fn try_from(text: String) -> Result<Self, TournamentError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// What the ratings need to know of an entrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct EntrantInfo {
    pub label: String,
    pub is_memoryless: bool,
    /// Whether any of its tables has a bot with memory, itself included.
    pub meets_learner: bool,
    pub nash_conv: Option<f64>,
}

/// What the ratings need to know of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setup {
    pub entries: Vec<EntrantInfo>,
    pub players: usize,
    pub plays_matches: bool,
    #[serde(rename = "sittings")]
    pub work_units: u64,
}

/// What has been played of one shard of a tournament. It can be stored with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub(super) field: Setup,
    pub(super) shard: Shard,
    /// The start and end of each run of finished work units, counting this shard's only.
    finished: BTreeMap<u64, u64>,
    pub(super) tally: Tally,
}

impl Totals {
    pub(super) fn new(field: Setup, shard: Shard) -> Self {
        Self {
            tally: Tally::new(field.entries.len()),
            field,
            shard,
            finished: BTreeMap::new(),
        }
    }

    pub(super) fn lacks(&self, unit: u64) -> bool {
        let index = unit / self.shard.count;
        let run_before = self.finished.range(..=index).next_back();
        self.shard.has(unit) && run_before.is_none_or(|(_, &end)| end <= index)
    }

    pub(super) fn mark_finished(&mut self, unit: u64) {
        let index = unit / self.shard.count;
        let end = self.finished.remove(&(index + 1)).unwrap_or(index + 1);
        match self.finished.range_mut(..index).next_back() {
            Some((_, run_end)) if *run_end == index => *run_end = end,
            _ => _ = self.finished.insert(index, end),
        }
    }

    pub(super) fn is_for(&self, field: &Setup) -> bool {
        // Another release may solve the game to another equilibrium.
        let plain = |setup: &Setup| {
            let mut setup = setup.clone();
            setup.entries.iter_mut().for_each(|it| it.nash_conv = None);
            setup
        };
        plain(&self.field) == plain(field) && self.tally.is_for(field.entries.len())
    }

    /// Makes ready to add games that were played with `field`. Each entrant keeps the greater NashConv.
    pub(super) fn include(&mut self, field: &Setup) {
        for (own, other) in self.field.entries.iter_mut().zip(&field.entries) {
            own.nash_conv = own
                .nash_conv
                .into_iter()
                .chain(other.nash_conv)
                .reduce(f64::max);
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        let share = (self.field.work_units.saturating_sub(self.shard.number - 1))
            .div_ceil(self.shard.count);
        share == 0 || self.finished.get(&0) == Some(&share)
    }

    /// The results of a whole tournament, from each of its shards once, in any order.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Results, TournamentError> {
        let mut parts = parts.into_iter();
        let mut sum = parts.next().ok_or(TournamentError::Parts)?;
        let (mut shards, mut all_fit) =
            (vec![sum.shard], sum.is_finished() && sum.is_for(&sum.field));
        for part in parts {
            all_fit &= part.is_finished() && part.is_for(&sum.field);
            if all_fit {
                sum.include(&part.field);
                sum.tally.add(
                    &part.tally,
                    &(0..sum.field.entries.len()).collect::<Vec<_>>(),
                );
            }
            shards.push(part.shard);
        }
        shards.sort();
        let count = shards.len() as u64;
        let each_once = shards
            .into_iter()
            .eq((1..=count).map(|number| Shard { number, count }));
        match all_fit && each_once && sum.tally.is_sound() {
            true => Ok(sum.results()),
            false => Err(TournamentError::Parts),
        }
    }
}

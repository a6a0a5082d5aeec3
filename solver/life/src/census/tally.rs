//! The counts of a census. Merging is commutative and associative, so results do not depend on how
//! the soups were shared out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How many long-lived soups a tally remembers.
const MAX_LONG_LIVED: usize = 32;

/// How often something was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// How many there were.
    pub count: u64,
    /// The number of the first soup that had one.
    pub sample: u64,
}

impl Count {
    pub(super) fn one(sample: u64) -> Self {
        Self { count: 1, sample }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sample: self.sample.min(other.sample),
        }
    }
}

/// A soup and how long it lived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup's number.
    pub soup: u64,
    /// The generation by which it had settled.
    pub generations: u64,
}

/// The result of a census, or of part of one. It is plain data, so it can be stored and merged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many soups were run.
    pub soups: u64,
    /// What the soups that settled left, by apgcode.
    pub objects: BTreeMap<String, Count>,
    /// The soups that grow for ever or are undecided. Their objects are not counted.
    pub unsettled: Option<Count>,
    /// The soups that took longest to be seen to settle, longest first.
    /// [`Census::longest_lived`](crate::Census::longest_lived) makes the times exact.
    pub long_lived: Vec<Lifespan>,
}

impl Tally {
    /// Adds the tally of other soups of the same census.
    pub fn merge(&mut self, other: Self) {
        self.soups += other.soups;
        other
            .objects
            .iter()
            .for_each(|(apgcode, &count)| self.add_object(apgcode, count));
        other.unsettled.inspect(|&count| self.add_unsettled(count));
        other
            .long_lived
            .into_iter()
            .for_each(|lifespan| self.add_lifespan(lifespan));
    }

    pub(super) fn add_object(&mut self, apgcode: &str, more: Count) {
        match self.objects.get_mut(apgcode) {
            Some(count) => *count = count.plus(more),
            None => _ = self.objects.insert(apgcode.to_owned(), more),
        }
    }

    pub(super) fn add_unsettled(&mut self, more: Count) {
        self.unsettled = Some(self.unsettled.map_or(more, |count| count.plus(more)));
    }

    pub(super) fn add_lifespan(&mut self, lifespan: Lifespan) {
        insert_ranked(&mut self.long_lived, lifespan, MAX_LONG_LIVED);
    }
}

/// Keeps the `most` longest, and of equals the earliest soups.
pub(super) fn insert_ranked(ranked: &mut Vec<Lifespan>, new: Lifespan, most: usize) {
    let key = |lifespan: &Lifespan| (Reverse(lifespan.generations), lifespan.soup);
    ranked.insert(ranked.partition_point(|known| key(known) < key(&new)), new);
    ranked.truncate(most);
}

//! What a pattern becomes.
//!
//! [`search`] follows the pattern and tries three proofs: that the whole repeats, that it is
//! periodic [`parts`] that never meet, or that its [`growth`] repeats for ever. [`settle`] then
//! works back to the generation at which that behaviour began.

mod fate;
mod framed;
mod growth;
mod joint;
mod measure;
mod objects;
mod parts;
mod period;
mod search;
mod settle;
mod timeline;

pub use fate::{Cycle, Fate, Growth, Kind, Observation, Rotor};
pub(crate) use objects::Object;
pub(crate) use parts::{Orbits, Parts, recurrence};
pub use period::Period;

use crate::Pattern;
use crate::engine::{Budget, DEFAULT_MEMORY};
use search::{Proof, Search};
use timeline::Timeline;

/// Coordinates and their products stay in range up to this generation.
const LAST_GENERATION: u64 = 1 << 56;

/// When to stop looking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// A pattern that has not settled by this generation is undecided. The default and the most
    /// is 2^56, so that work and memory are what stop a search.
    pub max_generations: u64,
    /// The work allowed, in tile steps or their like. It is counted and not timed, so results
    /// repeat. The default takes a few seconds.
    pub max_work: u64,
    /// About how many bytes each engine may use.
    pub max_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_generations: LAST_GENERATION,
            max_work: 150_000_000,
            max_memory: DEFAULT_MEMORY,
        }
    }
}

/// Finds what `pattern` ends up as, with a proof wherever [`Fate::proven`] says so.
///
/// Cells are always compared one for one. No hash or population ever stands in for that.
pub fn classify(pattern: &Pattern, limits: &Limits) -> Fate {
    let mut timeline = Timeline::new(pattern, limits.max_memory);
    let mut search = Search::new(&mut timeline, limits);
    let proof = match search.run() {
        Ok(proof) => proof,
        Err(unproved) => return search.describe(&unproved),
    };
    let seen = search.seen();
    // Working back covers ground that the search could afford, but a few times over.
    let budget = Budget::new(limits.max_work.saturating_mul(4));
    let fate = match proof {
        Proof::Repeat { from, lag } => settle::repeat(&mut timeline, from, lag, &budget),
        Proof::Apart { parts, from } => settle::apart(&mut timeline, parts, from, &budget),
        Proof::Growth(pump) => settle::growth(&mut timeline, &pump, &budget),
    };
    let undecided = |cause: String| Fate {
        seen: Some(Observation { cause, ..seen }),
        ..Fate::new(Kind::Undecided)
    };
    match fate {
        Ok(fate) if fate.settles_at <= Some(limits.max_generations) => fate,
        Ok(_) => undecided(search::LAST_GENERATION_REACHED.to_owned()),
        Err(error) => undecided(error.to_string()),
    }
}

//! Classifying a pattern's long-term behaviour.
//!
//! [`search`] runs the pattern and tries three proofs: that the whole repeats, that it consists of
//! periodic [`parts`] that never interact, or that its linear [`growth`] repeats for ever.
//! [`settle`] then works back to the generation at which that behaviour began.

mod bitmap_cycle;
mod far_target;
mod fate;
mod finite;
mod growth;
mod joint_cycle;
mod measure;
mod objects;
mod parts;
mod period;
mod rule_range;
mod search;
mod settle;
mod stamp;
mod timeline;

pub use fate::{Cycle, Fate, Growth, Kind, Observation, Rotor};
pub(crate) use objects::Object;
pub(crate) use parts::{OrbitCache, Part, Parts, recurrence};
pub use period::Period;
pub use stamp::split;

use crate::engine::{Budget, DEFAULT_MEMORY, StopFlag};
use crate::{Pattern, Symmetry};
use growth::GrowthProof;
use search::{Proof, Search};
use timeline::Timeline;

/// Coordinates and their products stay in range up to this generation.
const LAST_GENERATION: u64 = 1 << 56;

/// When to stop looking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// Once this is set, the search ends as if its work were used up.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop: Option<StopFlag>,
}

impl Limits {
    pub(crate) fn budget(&self, work: u64) -> Budget {
        Budget::stoppable(work, self.stop.clone())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_generations: LAST_GENERATION,
            max_work: 150_000_000,
            max_memory: DEFAULT_MEMORY,
            stop: None,
        }
    }
}

/// Finds what `pattern` ends up as, with a proof wherever [`Fate::proven`] says so.
///
/// A proof always compares the cells themselves, never just a hash or a population. An empty pattern
/// with a [warning](Pattern::warning) is undecided, since its text may have meant another.
///
/// ```
/// use parlor_life::{Kind, Limits, classify};
///
/// let fate = classify(&"bo$2bo$3o!".parse()?, &Limits::default());
/// assert_eq!(fate.kind, Kind::Spaceship);
/// assert_eq!(fate.speed().as_deref(), Some("c/4 diagonal"));
/// # Ok::<(), parlor_life::ParseError>(())
/// ```
pub fn classify(pattern: &Pattern, limits: &Limits) -> Fate {
    if pattern.population() == 0 && pattern.warning().is_some() {
        let seen = Observation {
            generation: 0,
            population: 0,
            cause: "no live cell was read".to_owned(),
        };
        return Fate {
            seen: Some(seen),
            ..Fate::new(Kind::Undecided)
        };
    }
    let mut fate = match pattern.rule.finite_board() {
        Some(board) => finite::classify(pattern, board, limits),
        None => far_target::classify(pattern, limits)
            .unwrap_or_else(|| classify_directly(pattern, limits).0),
    };
    // Codes and symmetries are those of the square.
    for cycle in fate
        .cycle
        .iter_mut()
        .filter(|_| !pattern.rule.is_isotropic())
    {
        (cycle.apgcode, cycle.symmetry, cycle.knows_symmetries) = (None, Symmetry::C1, false);
        fate.period
            .iter()
            .for_each(|period| cycle.modulus = period.clone());
    }
    fate
}

/// On the open plane, by running it.
fn classify_directly(pattern: &Pattern, limits: &Limits) -> (Fate, Option<GrowthProof>) {
    let mut timeline = Timeline::new(pattern, limits.max_memory);
    let mut search = Search::new(&mut timeline, limits);
    let proof = match search.run() {
        Ok(proof) => proof,
        Err(unproved) => return (search.describe(&unproved), None),
    };
    let seen = search.seen();
    // Bisection reruns generations that the search could afford, a few times over.
    let budget = limits.budget(limits.max_work.saturating_mul(4));
    let summary = match &proof {
        Proof::Growth(growth) => Some(growth.summary()),
        _ => None,
    };
    let fate = match proof {
        Proof::Repeat { from, lag } => settle::repeat(&mut timeline, from, lag, &budget),
        Proof::IndependentParts { parts, from } => {
            settle::independent_parts(&mut timeline, parts, from, &budget)
        }
        Proof::Growth(growth) => settle::growth(&mut timeline, &growth, &budget),
    };
    let undecided = |cause: String| Fate {
        seen: Some(Observation { cause, ..seen }),
        ..Fate::new(Kind::Undecided)
    };
    match fate {
        Ok(fate) if fate.settles_at <= Some(limits.max_generations) => (fate, summary),
        Ok(_) => (undecided(search::LAST_GENERATION_REACHED.to_owned()), None),
        Err(error) => (undecided(error.to_string()), None),
    }
}

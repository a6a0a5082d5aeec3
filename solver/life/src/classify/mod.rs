//! What a pattern becomes.

mod measure;
mod objects;
mod repeat;

use std::fmt;

pub use measure::{Cycle, Rotor};
pub use objects::objects;

use crate::{OutOfRoom, Pattern, Universe};

/// When to stop looking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Any pattern whose settling time and two periods come to no more than this is classified,
    /// unless it is so large that it first uses up the work that this many generations allow.
    pub max_generations: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_generations: 100_000,
        }
    }
}

impl Limits {
    fn max_tile_steps(&self) -> u64 {
        self.max_generations
            .max(Self::default().max_generations)
            .saturating_mul(100)
    }
}

/// What a pattern ends up as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// No cell is left.
    Extinct,
    /// It never changes again.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats further on.
    Spaceship,
    /// It had not repeated as a whole when a limit was reached.
    Undecided,
}

impl Kind {
    /// The kind's name in output, such as `still-life`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Extinct => "extinct",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Undecided => "undecided",
        }
    }
}

/// What was seen of a pattern that did not repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undecided {
    /// How far it was run.
    pub generation: u64,
    /// Its population then.
    pub population: u64,
}

impl fmt::Display for Undecided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "no repeat found by generation {}, when the population was {}",
            self.generation, self.population
        )
    }
}

/// The result of [`classify`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fate {
    /// What the pattern ends up as.
    pub kind: Kind,
    /// Whether the kind, settling time and period were proved by comparing cells.
    pub proven: bool,
    /// The first generation of the final behaviour.
    pub settles_at: Option<u64>,
    /// The pattern at that generation.
    pub settled: Option<Pattern>,
    /// The final behaviour of a still life, oscillator or spaceship.
    pub cycle: Option<Cycle>,
    /// What was seen, if the kind is undecided.
    pub undecided: Option<Undecided>,
}

/// Runs `pattern` until it dies or repeats as a whole, in place or moved.
///
/// A repeat is always confirmed cell by cell, and so proves all that follows.
pub fn classify(pattern: &Pattern, limits: &Limits) -> Result<Fate, OutOfRoom> {
    let start = Universe::new(pattern)?;
    let period = match repeat::find_period(&start, limits)? {
        Ok(period) => period,
        Err(seen) => {
            return Ok(Fate {
                kind: Kind::Undecided,
                proven: false,
                settles_at: None,
                settled: None,
                cycle: None,
                undecided: Some(seen),
            });
        }
    };
    let settled = repeat::first_periodic(&start, period)?;
    let cycle = (settled.population() > 0)
        .then(|| measure::measure(settled.clone(), period))
        .transpose()?;
    Ok(Fate {
        kind: cycle.as_ref().map_or(Kind::Extinct, Cycle::kind),
        proven: true,
        settles_at: Some(settled.generation()),
        settled: Some(settled.to_pattern()),
        cycle,
        undecided: None,
    })
}

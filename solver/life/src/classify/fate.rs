//! The answers that the classifier gives.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use num_integer::gcd;

use super::parts::Parts;
use super::{Period, measure, objects, rule_range};
use crate::{Cell, Pattern, Rule, Symmetry, UnknownName, names};

/// What a pattern ends up as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No cell is left.
    Extinct,
    /// It never changes again.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats, displaced.
    Spaceship,
    /// It ends as periodic objects with different velocities, such as ash and escaping gliders.
    Scatters,
    /// Its population has no bound.
    Grows,
    /// A limit was reached first.
    Undecided,
}

impl Kind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        use Kind::*;
        [
            Extinct, StillLife, Oscillator, Spaceship, Scatters, Grows, Undecided,
        ]
        .into_iter()
    }

    /// The kind's name in output, such as `still-life`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Extinct => "extinct",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Scatters => "scatters",
            Self::Grows => "grows",
            Self::Undecided => "undecided",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse(text, "a kind", &Vec::from_iter(Self::all()), Self::name)
    }
}

/// The result of [`classify`](crate::classify).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Fate {
    /// What the pattern ends up as.
    pub kind: Kind,
    /// Whether the kind, and the settling time and period given here, were proved and not just
    /// observed.
    pub proven: bool,
    /// The first generation of the final behaviour. For growth, that from which every
    /// [population period](Growth::population_period) adds as many cells as the one before.
    pub settles_at: Option<u64>,
    /// The pattern at that generation.
    pub settled: Option<Pattern>,
    /// The least period: of the whole, of all the scattered objects, or of the gun or engine.
    pub period: Option<Period>,
    /// How far the whole, or the gun or engine, moves in that period.
    pub shift: Option<Cell>,
    /// One period of a still life, oscillator or spaceship, unless it is too long to measure.
    pub cycle: Option<Cycle>,
    /// How the population grows.
    pub growth: Option<Growth>,
    /// How far the pattern was followed, if nothing was proved.
    pub seen: Option<Observation>,
    /// The parts, if the proof used them, and the generation that is their time 0.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) parts: Option<(Arc<Parts>, u64)>,
    /// After this generation, every cell's neighbourhood is one that has occurred before.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) last_new_generation: Option<u64>,
}

impl Fate {
    pub(super) fn new(kind: Kind) -> Self {
        Self {
            kind,
            proven: false,
            settles_at: None,
            settled: None,
            period: None,
            shift: None,
            cycle: None,
            growth: None,
            seen: None,
            parts: None,
            last_new_generation: None,
        }
    }

    /// The speed of a spaceship or a moving engine, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    /// Those words are not for a hexagonal rule.
    pub fn speed(&self) -> Option<String> {
        self.settled
            .iter()
            .all(|it| it.rule.is_isotropic())
            .then_some(())?;
        let (shift, period) = (self.shift?, self.period.as_ref()?.get()?);
        let (x, y) = (shift.x.unsigned_abs(), shift.y.unsigned_abs());
        let common = gcd(period, gcd(x, y));
        let (long, short, period) = (x.max(y) / common, x.min(y) / common, period / common);
        let (cells, direction) = match (long, short) {
            (0, _) => return None,
            (1, 0) => (String::new(), "orthogonal"),
            (1, 1) => (String::new(), "diagonal"),
            (_, 0) => (long.to_string(), "orthogonal"),
            _ if long == short => (long.to_string(), "diagonal"),
            _ => (format!("({long},{short})"), "oblique"),
        };
        Some(match period {
            1 => format!("{cells}c {direction}"),
            _ => format!("{cells}c/{period} {direction}"),
        })
    }

    /// How many of each object the settled pattern holds, by apgcode. An object too large for a
    /// code is named by its period alone, like `ov_p30`.
    ///
    /// `None` if the pattern grows or is undecided, or has a part with more than 2^22 live cells
    /// over one period. Nor are there codes under a hexagonal rule, or if the edges of a board matter.
    pub fn objects(&self) -> Option<BTreeMap<String, u64>> {
        (self.is_as_on_plane() && self.settled.as_ref()?.rule.is_isotropic())
            .then(|| objects::of_fate(self))?
    }

    /// The least and the greatest isotropic rule under which every generation of `pattern` is the same.
    /// This must be its fate.
    ///
    /// `None` if it scatters, has no proved fate, follows a hexagonal rule, or takes more than 2^31
    /// cells in all the generations that have to be run.
    pub fn rule_range(&self, pattern: &Pattern) -> Option<[Rule; 2]> {
        rule_range::of(pattern, self)
    }

    /// Whether the settled pattern would do the same with no board.
    fn is_as_on_plane(&self) -> bool {
        let has_board = self
            .settled
            .as_ref()
            .is_some_and(|it| it.rule.board().is_some());
        !has_board
            || self.kind == Kind::Extinct
            || self.cycle.as_ref().is_some_and(|it| it.knows_symmetries)
    }

    /// Every cell of an oscillator or still life that is ever alive, with its own least period.
    pub fn cell_periods(&self) -> Option<Vec<(Cell, u64)>> {
        self.is_as_on_plane().then(|| measure::cell_periods(self))?
    }
}

/// One period of a still life, oscillator or spaceship.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cycle {
    /// Catagolue's code for the whole pattern. `None` if a phase is over 1,024 cells across, the
    /// shape takes over 1,280 characters, or the period is too long to run.
    pub apgcode: Option<String>,
    /// The mod: the least number of generations after which the shape recurs up to translation,
    /// rotation and reflection.
    pub modulus: Period,
    /// Births plus deaths per generation.
    pub heat: f64,
    /// The least and the greatest population of any phase. `None` if the parts' periods share so
    /// many factors that finding them is too costly.
    pub populations: Option<[u64; 2]>,
    /// The width and height of the envelope's bounding box, or for a spaceship the greatest of any
    /// phase.
    pub size: [u64; 2],
    /// The symmetry that each phase has.
    pub symmetry: Symmetry,
    /// False under a hexagonal rule, and if the edges of a finite board matter. Then there is no code, and
    /// `modulus` and `symmetry` are only the period and `C1`.
    pub knows_symmetries: bool,
    /// For an oscillator, its rotor, stator and volatility.
    pub rotor: Option<Rotor>,
}

/// The cells of an oscillator.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Rotor {
    /// How many are alive in some phases but not all.
    pub cells: u64,
    /// How many are alive in every phase.
    pub stator: u64,
    /// The rotor's share of rotor and stator together.
    pub volatility: f64,
    /// The share whose own least period is the full period.
    pub strict_volatility: f64,
}

impl Rotor {
    /// From the numbers of cells that are ever alive, always alive, and of the full period.
    pub(super) fn new(all: u64, stator: u64, strict: u64) -> Self {
        Self {
            cells: all - stator,
            stator,
            volatility: (all - stator) as f64 / all as f64,
            strict_volatility: strict as f64 / all as f64,
        }
    }
}

/// How a population grows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Growth {
    /// Cells gained per generation: for ever if proved, or else over the last doubling of time.
    pub rate: f64,
    /// The power of time that the population follows: 1 for a gun, about 2 for a breeder.
    pub exponent: f64,
    /// With a proof, the least number of generations in which the population always gains as much as
    /// in the same number before.
    pub population_period: Option<u64>,
    /// For a gun, the least number of generations after which its streams look the same in place.
    pub stream_period: Option<u64>,
}

/// How far a pattern was followed before the search ended without a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Observation {
    /// The last generation examined.
    pub generation: u64,
    /// The population then.
    pub population: u128,
    /// Why it was followed no further.
    pub cause: String,
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} cells at generation {}; {}",
            self.population, self.generation, self.cause
        )
    }
}

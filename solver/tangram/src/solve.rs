//! From a silhouette to a verdict: searches of rising slack, each judged by the verifier.

use crate::geometry::{Frame, sides};
use crate::piece::TOTAL_AREA;
use crate::search::{self, Outcome};
use crate::{Answer, Point, Reason, Silhouette, Verdict};

/// Beyond this, sides of 1.5 and √2 or steps of a quarter leg can no longer be told apart, so a
/// failed search proves nothing.
const LOOSEST_SEARCH: f64 = 0.125;
/// Below this, the rounding of the arithmetic itself would decide.
const TIGHTEST: f64 = 1e-9;

/// Settings for [`solve`].
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    tolerance: f64,
    unit: Option<f64>,
    max_placements: u64,
}

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The tolerance.
    #[error("a tolerance is from 0 to 1 leg, not {0}")]
    Tolerance(f64),
    /// The unit.
    #[error("a unit is a length above 0, not {0}")]
    Unit(f64),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tolerance: 0.05,
            unit: None,
            max_placements: 1_000_000,
        }
    }
}

impl Options {
    /// How far the pieces may be from the silhouette, in legs of the small triangle; 0.05 by
    /// default. [`verify`](crate::verify) gives the exact meaning.
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, OptionsError> {
        match (0.0..=1.0).contains(&tolerance) {
            true => Ok(Self { tolerance, ..self }),
            false => Err(OptionsError::Tolerance(tolerance)),
        }
    }

    /// The small triangle's leg in the silhouette's coordinates. By default it follows from the
    /// area.
    pub fn with_unit(self, unit: f64) -> Result<Self, OptionsError> {
        match unit.is_normal() && unit > 0.0 {
            true => Ok(Self {
                unit: Some(unit),
                ..self
            }),
            false => Err(OptionsError::Unit(unit)),
        }
    }

    /// How many pieces the search may lay down before the figure is undecided; a million by
    /// default.
    #[must_use]
    pub fn with_max_placements(self, max_placements: u64) -> Self {
        Self {
            max_placements,
            ..self
        }
    }
}

/// Decides whether all seven pieces, turned over or not, make `silhouette` without overlapping.
pub fn solve(silhouette: &Silhouette, options: &Options) -> Answer {
    let unit = (options.unit).unwrap_or_else(|| (silhouette.area() / TOTAL_AREA).sqrt());
    let frame = Frame {
        origin: silhouette.rings()[0][0],
        unit,
    };
    // Far from the origin, coordinates cannot even be written down to a tight tolerance.
    let magnitude = silhouette
        .bounds()
        .map(Point::length)
        .into_iter()
        .fold(0.0, f64::max);
    let tolerance = options
        .tolerance
        .max(TIGHTEST)
        .max(16.0 * f64::EPSILON * magnitude / unit);
    let mut placements = 0;
    let verdict = match area_mismatch(silhouette, unit, tolerance) {
        Some(reason) => Verdict::Infeasible(reason),
        None => climb(
            silhouette,
            frame,
            tolerance,
            options.max_placements,
            &mut placements,
        ),
    };
    Answer {
        verdict,
        tolerance,
        unit,
        placements,
    }
}

/// The pieces' sides add up to under 38 legs, which bounds how much area the tolerance can hide.
fn area_mismatch(silhouette: &Silhouette, unit: f64, tolerance: f64) -> Option<Reason> {
    let area = silhouette.area() / unit / unit;
    let outline = silhouette.rings().iter().flat_map(|ring| sides(ring));
    let perimeter = outline.map(|side| side.step().length()).sum::<f64>() / unit;
    let hidden = tolerance * (38.0 + 22.0 * tolerance);
    (area > TOTAL_AREA + hidden
        || area < TOTAL_AREA - hidden - 2.0 * tolerance * perimeter.min(38.0))
    .then_some(Reason::WrongArea { area })
}

/// Tries each slack in turn. More slack does not always find more, because it swallows short
/// true edges, so the tight ones go first; they are also the cheapest.
fn climb(
    silhouette: &Silhouette,
    frame: Frame,
    tolerance: f64,
    budget: u64,
    placements: &mut u64,
) -> Verdict {
    let searched = tolerance.min(LOOSEST_SEARCH);
    let mut reason = None;
    for slack in search::slacks(searched) {
        let outcome = search::run(silhouette, frame, tolerance, slack, budget, placements);
        match outcome {
            Outcome::Solved(pieces) => return Verdict::Feasible(pieces),
            Outcome::OutOfBudget => return Verdict::Undecided(Reason::Budget(budget)),
            // The loosest slacks blur the outline too much to say what is wrong with it.
            Outcome::Refuted(at_first_corner) if slack <= searched => reason = at_first_corner,
            Outcome::Refuted(_) => {}
        }
    }
    if searched < tolerance {
        return Verdict::Undecided(Reason::TooLoose(searched));
    }
    Verdict::Infeasible(reason.unwrap_or(Reason::Exhausted {
        placements: *placements,
    }))
}

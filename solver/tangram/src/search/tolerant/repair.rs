//! Repaired copies of an outline, without the defects that a tolerance allows but that mislead the
//! search.
//!
//! A piece may lie across a crack, leave a thin spike uncovered, or stop short of a thickened edge.
//! Morphological closing removes cracks and opening removes spikes (Serra, 1982, *Image Analysis
//! and Mathematical Morphology*). Offsetting restores the area, and line fitting straightens wavy
//! sides. Layouts found on a copy are still verified against the outline as drawn.

use crate::Point;
use crate::geometry::line_fit::straighten;
use crate::geometry::overlay::offset;
use crate::geometry::simplify::simplify;
use crate::geometry::{perimeter, sides, signed_area};
use crate::work::Work;

/// About how many points of a ring are used to fit its lines.
const MAX_SAMPLES: f64 = 2_000.0;

type Rings = Vec<Vec<Point>>;

/// The repaired copies of `drawn` that differ from it and from each other. The pieces cover `area`.
/// `None` if they are too much work.
pub(super) fn outlines(
    drawn: &[Vec<Point>],
    area: f64,
    tolerance: f64,
    work: &Work,
) -> Option<Vec<Rings>> {
    // Offsetting snaps to a grid, so it cannot resolve less than this.
    let tolerance = tolerance.max(1e-6);
    let smooth = drawn.iter().map(|ring| simplify(ring, tolerance / 20.0));
    let smooth: Rings = smooth.filter(|ring| ring.len() > 2).collect();
    let offset_and_back =
        |rings: &Rings, reach: f64| offset(&offset(rings, reach, work)?, -reach, work);
    // A real gap between pieces may be as narrow as the tolerance, so one copy closes only much
    // finer cracks.
    let finely_closed = offset_and_back(&smooth, 0.2 * tolerance)?;
    let closed = offset_and_back(&smooth, 1.02 * tolerance)?;
    let opened = offset_and_back(&closed, -0.5 * tolerance)?;
    let [area_matched, finely_closed, closed, opened] = [smooth, finely_closed, closed, opened]
        .map(|rings| with_area(rings, area, tolerance, work));
    let area_matched = area_matched?;
    let straight = [1.0, 1.7].map(|share| straightened(&area_matched, share * tolerance));
    let mut known = vec![Summary::of(drawn, tolerance)];
    let is_new = |rings: &Rings| {
        let summary = Summary::of(rings, tolerance);
        let is_new = !known.iter().any(|other| other.is_like(&summary, tolerance));
        known.extend(is_new.then_some(summary));
        is_new
    };
    let all = [area_matched, finely_closed?, closed?, opened?]
        .into_iter()
        .chain(straight);
    Some(all.filter(is_new).collect())
}

fn total(rings: &[Vec<Point>], measure: fn(&[Point]) -> f64) -> f64 {
    rings.iter().map(|ring| measure(ring)).sum()
}

/// Whether `rings` enclose about `area`, so that their edges need not be moved.
pub(super) fn has_area(rings: &[Vec<Point>], area: f64, tolerance: f64) -> bool {
    (total(rings, signed_area) - area).abs() <= 0.15 * tolerance * total(rings, perimeter)
}

/// `rings` offset in or out, by at most the tolerance, to enclose about `area`.
fn with_area(rings: Rings, area: f64, tolerance: f64, work: &Work) -> Option<Rings> {
    if rings.is_empty() || has_area(&rings, area, tolerance) {
        return Some(rings);
    }
    let margin = (total(&rings, signed_area) - area) / total(&rings, perimeter);
    offset(&rings, -margin.clamp(-tolerance, tolerance), work)
}

/// `rings` with a line fitted to each wavy side, and sharp corners for rounded ones.
fn straightened(rings: &Rings, noise: f64) -> Rings {
    let straight = |ring: &Vec<Point>| {
        // A fit needs points all along each side, but only so many.
        let spacing = noise.max(perimeter(ring) / MAX_SAMPLES);
        let samples = sides(ring).flat_map(|side| {
            let count = (side.step().length() / spacing).ceil();
            (0..count as u32).map(move |index| side.at(f64::from(index) / count))
        });
        let is_wavy = simplify(ring, noise / 4.0).len() > simplify(ring, 2.0 * noise).len();
        if is_wavy {
            straighten(&samples.collect::<Vec<_>>(), noise)
        } else {
            ring.clone()
        }
    };
    rings.iter().map(straight).collect()
}

/// A few measures of an outline, by which near duplicates are recognised.
struct Summary {
    area: f64,
    length: f64,
    corners: usize,
}

impl Summary {
    fn of(rings: &[Vec<Point>], tolerance: f64) -> Self {
        Self {
            area: total(rings, signed_area),
            length: total(rings, perimeter),
            corners: rings
                .iter()
                .map(|ring| simplify(ring, tolerance / 2.0).len())
                .sum(),
        }
    }

    fn is_like(&self, other: &Self, tolerance: f64) -> bool {
        (self.area - other.area).abs() < tolerance
            && (self.length - other.length).abs() < 3.0 * tolerance
            && self.corners == other.corners
    }
}

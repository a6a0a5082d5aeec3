//! Specks and slivers: the rings of no real area that rounding leaves in the output of polygon
//! libraries.

use crate::Point;
use crate::geometry::{bounds, nearest_on, sides};
use crate::work::Work;

/// A width that only rounding explains, as a share of the largest ring's diagonal. It covers
/// coordinates in single precision, or printed with six digits.
const ROUNDING: f64 = 1e-5;
/// Each side of a sliver is compared with the figure at this many points.
const SAMPLES: u8 = 16;

fn diagonal(ring: &[Point]) -> f64 {
    let [low, high] = bounds(ring.iter().copied());
    (high - low).length()
}

/// Whether a ring that encloses `area` is on average no wider than `width`.
pub(super) fn is_thin(ring: &[Point], area: f64, width: f64) -> bool {
    area <= width * diagonal(ring)
}

/// Whether `ring`, which encloses `area`, adds nothing to the `others`: it is a mere point, or a
/// sliver in or along them. A sliver that leads away from them may be a part that was mistyped.
pub(super) fn is_speck(ring: &[Point], area: f64, others: &[&Vec<Point>], work: &Work) -> bool {
    let Some(size) = others.iter().map(|it| diagonal(it)).reduce(f64::max) else {
        return false;
    };
    let (width, count) = (
        ROUNDING * size,
        others.iter().map(|it| it.len()).sum::<usize>(),
    );
    let outline = || others.iter().flat_map(|ring| sides(ring));
    let is_on_figure = |at: Point| {
        work.spend(4 * count).is_some()
            && (outline().map(|side| side.winding(at)).sum::<i32>() > 0
                || (nearest_on(outline(), at) - at).length() <= width)
    };
    let mut samples = sides(ring)
        .flat_map(|side| (0..SAMPLES).map(move |it| side.at(f64::from(it) / f64::from(SAMPLES))));
    diagonal(ring) <= width || (is_thin(ring, area, width) && samples.all(is_on_figure))
}

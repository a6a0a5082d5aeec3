//! Recognising a clean outline, for which one pass at the loosest slack finds every layout.

use super::corner::{Corners, RELIABLE_LENGTH};
use super::edge::Edge;
use super::frontier::{Frontier, MAX_EDGES};
use super::{TIGHT_SLACK, repair};
use crate::Point;
use crate::geometry::sides;

/// A shorter edge may belong to a bump or a rounded corner, whatever the slack. In legs.
const MIN_EDGE: f64 = 0.5;
/// The cosine of 40°. Edges that meet at a smaller angle make a crack or a spike.
const SHARP_COSINE: f64 = 0.766;

/// Whether `rings` need no repair and lose nothing at `slack`: they have long edges, corners that
/// are multiples of 45°, the pieces' `area`, and no cracks or spikes.
pub(super) fn is_clean(rings: &[Vec<Point>], area: f64, tolerance: f64, slack: f64) -> bool {
    let mut edges = rings.iter().flat_map(|it| sides(it));
    let has_true_corners = |outline| Corners::default().choose(&outline).is_some();
    rings.iter().map(Vec::len).sum::<usize>() <= MAX_EDGES
        && edges.all(|edge| edge.step().length() > MIN_EDGE.max(RELIABLE_LENGTH * slack))
        && Frontier::from_outline(rings, TIGHT_SLACK.min(0.4 * tolerance))
            .is_some_and(has_true_corners)
        && !needs_repair(rings, area, tolerance)
}

/// Whether `rings` have cracks or spikes, or not the pieces' `area`.
pub(in crate::search) fn needs_repair(rings: &[Vec<Point>], area: f64, tolerance: f64) -> bool {
    let edges = Vec::from_iter(rings.iter().flat_map(|it| sides(it)).map(Edge::new));
    let is_opposed = |own| {
        edges
            .iter()
            .any(|it| is_narrowly_opposed(own, it, 2.5 * tolerance))
    };
    !repair::has_area(rings, area, tolerance) || edges.iter().any(is_opposed)
}

/// Whether two edges run opposite ways, and for some stretch within `gap` of each other.
fn is_narrowly_opposed(own: &Edge, other: &Edge, gap: f64) -> bool {
    if own.direction.dot(other.direction) > -SHARP_COSINE {
        return false;
    }
    let local = |at: Point| (at - own.from).rotated_back(own.direction);
    let (start, end) = (local(other.to), local(other.from));
    let shared = [start.x.max(0.0), end.x.min(own.length)];
    let [a, b] = shared.map(|x| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x));
    shared[1] - shared[0] > 0.01 * gap && a.min(b) < gap && a.max(b) > -gap
}

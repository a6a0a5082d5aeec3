//! Telling a crisp outline from one whose flaws could mislead a walk.

use super::corner::{Corners, SURE};
use super::edge::Edge;
use super::frontier::{Frontier, MAX_EDGES};
use super::{CLEAN, mend};
use crate::Point;
use crate::geometry::sides;

/// A shorter edge may be part of a bump, a tooth or a rounded corner, whatever the slack. In legs.
const SHORTEST: f64 = 0.5;
/// The cosine of 40°. Edges that meet more sharply than this make a crack or a hair.
const FACING: f64 = 0.766;

/// Whether `rings` have nothing to mend and nothing that `slack` would blur: long edges, corners
/// that are clean multiples of 45°, the pieces' `area`, and no cracks or hairs.
pub(super) fn is_crisp(rings: &[Vec<Point>], area: f64, tolerance: f64, slack: f64) -> bool {
    let edges: Vec<Edge> = rings
        .iter()
        .flat_map(|it| sides(it))
        .map(Edge::new)
        .collect();
    let has_true_corners = |outline| Corners::default().choose(&outline).is_some();
    edges.len() <= MAX_EDGES
        && edges
            .iter()
            .all(|edge| edge.length > SHORTEST.max(SURE * slack))
        && mend::has_area(rings, area, tolerance)
        && Frontier::of_outline(rings, CLEAN.min(0.4 * tolerance)).is_some_and(has_true_corners)
        && !(edges.iter()).any(|own| edges.iter().any(|it| is_beside(own, it, 2.5 * tolerance)))
}

/// Whether two edges run opposite ways, and for some stretch within `gap` of each other.
fn is_beside(own: &Edge, other: &Edge, gap: f64) -> bool {
    if own.direction.dot(other.direction) > -FACING {
        return false;
    }
    let seen = |at: Point| (at - own.from).turned_back(own.direction);
    let (start, end) = (seen(other.to), seen(other.from));
    let shared = [start.x.max(0.0), end.x.min(own.length)];
    let [a, b] = shared.map(|x| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x));
    shared[1] - shared[0] > 0.01 * gap && a.min(b) < gap && a.max(b) > -gap
}

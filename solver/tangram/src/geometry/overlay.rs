//! Unions and offsets of polygons, by `i_overlay`. It snaps points to an integer grid, so no exact
//! verdict may rest on its results.

pub(crate) use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use crate::Point;

type Rings = Vec<Vec<Point>>;
type Arrays = Vec<Vec<[f64; 2]>>;

fn to_arrays(rings: &[Vec<Point>]) -> Arrays {
    let ring = |ring: &Vec<Point>| ring.iter().map(|&point| point.into()).collect();
    rings.iter().map(ring).collect()
}

fn to_rings(shapes: Vec<Arrays>) -> Rings {
    let ring = |ring: Vec<[f64; 2]>| ring.into_iter().map(Point::from).collect();
    shapes.into_iter().flatten().map(ring).collect()
}

/// The boundary of what `rule` counts as inside `rings`.
pub(crate) fn fill(rings: &[Vec<Point>], rule: FillRule) -> Rings {
    to_rings(to_arrays(rings).simplify_shape_as::<i64>(rule))
}

/// The boundary with each edge moved outwards by `distance`. Corners of 40° and more stay sharp.
pub(crate) fn offset(rings: &[Vec<Point>], distance: f64) -> Rings {
    let style = OutlineStyle::new(distance).line_join(LineJoin::Miter(40f64.to_radians()));
    to_rings(to_arrays(rings).outline(&style))
}

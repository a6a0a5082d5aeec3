//! Convex cells, and clipping them by half-planes as in Sutherland and Hodgman (1974), *Reentrant
//! polygon clipping*.

use smallvec::SmallVec;

use crate::Point;
use crate::geometry::{Segment, nearest_on, sides};

/// A convex polygon, anticlockwise.
pub(super) type Cell = SmallVec<[Point; 8]>;

/// A cell that crosses a line by less than this, which is only rounding, is not cut. In legs.
pub(super) const EPSILON: f64 = 1e-13;

#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    /// The unit normal that points into the half-plane.
    pub inward: Point,
    offset: f64,
}

impl HalfPlane {
    pub fn through(point: Point, inward: Point) -> Self {
        Self {
            inward,
            offset: inward.dot(point),
        }
    }

    pub fn left_of(side: Segment) -> Self {
        Self::through(side.from, side.step().unit().left())
    }

    /// How far inside `point` is; negative outside.
    pub fn depth(self, point: Point) -> f64 {
        self.inward.dot(point) - self.offset
    }

    /// The parts of `cell` inside and outside.
    pub fn split(self, cell: Cell) -> [Option<Cell>; 2] {
        if cell.iter().all(|&vertex| self.depth(vertex) >= -EPSILON) {
            return [Some(cell), None];
        }
        if self.misses(&cell) {
            return [None, Some(cell)];
        }
        let mut parts = [Cell::new(), Cell::new()];
        for side in sides(&cell) {
            let (from, to) = (self.depth(side.from), self.depth(side.to));
            parts[usize::from(from < 0.0)].push(side.from);
            if (from < 0.0) != (to < 0.0) {
                let crossing = side.at(from / (from - to));
                parts.iter_mut().for_each(|part| part.push(crossing));
            }
        }
        parts.map(Some)
    }

    fn misses(self, cell: &[Point]) -> bool {
        cell.iter().all(|&vertex| self.depth(vertex) <= EPSILON)
    }
}

/// The half-planes of a polygon that contains `piece` and lies within `reach` of it. Each side is
/// moved out by `reach`, and each corner is bevelled.
pub(super) fn dilate(piece: &Cell, reach: f64) -> SmallVec<[HalfPlane; 8]> {
    let moved = |side: Segment| {
        let inward = side.step().unit().left();
        HalfPlane::through(side.from - inward * reach, inward)
    };
    let mut half_planes: SmallVec<[HalfPlane; 8]> = sides(piece).map(moved).collect();
    for (index, &vertex) in piece.iter().enumerate() {
        let (before, after) = (
            half_planes[(index + piece.len() - 1) % piece.len()],
            half_planes[index],
        );
        let inward = (before.inward + after.inward).unit();
        half_planes.push(HalfPlane::through(vertex - after.inward * reach, inward));
    }
    half_planes
}

/// Adds the parts of `cell` that are outside the polygon with these `half_planes` to `rest`.
pub(super) fn subtract(cell: Cell, half_planes: &[HalfPlane], rest: &mut Vec<Cell>) {
    if half_planes
        .iter()
        .any(|half_plane| half_plane.misses(&cell))
    {
        return rest.push(cell);
    }
    half_planes.iter().try_fold(cell, |cell, half_plane| {
        let [inside, outside] = half_plane.split(cell);
        rest.extend(outside);
        inside
    });
}

/// The point of `cell` that is nearest to `point`.
pub(super) fn nearest(cell: &Cell, point: Point) -> Point {
    let facing = sides(cell).filter(|side| side.step().cross(point - side.from) < 0.0);
    nearest_on(facing, point)
}

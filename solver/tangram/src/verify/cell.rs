//! Convex cells, and cutting them with lines.

use smallvec::SmallVec;

use crate::Point;
use crate::geometry::{Segment, nearest_on, sides};

/// A convex polygon, anticlockwise.
pub(super) type Cell = SmallVec<[Point; 8]>;

/// A cell is not cut by a line that only its rounding reaches past. In legs.
pub(super) const GRAZE: f64 = 1e-13;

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
        if cell.iter().all(|&vertex| self.depth(vertex) >= -GRAZE) {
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
        cell.iter().all(|&vertex| self.depth(vertex) <= GRAZE)
    }
}

/// The walls of a polygon that holds `piece` and lies within `reach` of it: each side moved out by
/// `reach`, and then each corner cut off between the moved sides' ends.
pub(super) fn surround(piece: &Cell, reach: f64) -> SmallVec<[HalfPlane; 8]> {
    let moved = |side: Segment| {
        let inward = side.step().unit().left();
        HalfPlane::through(side.from - inward * reach, inward)
    };
    let mut walls: SmallVec<[HalfPlane; 8]> = sides(piece).map(moved).collect();
    for (index, &vertex) in piece.iter().enumerate() {
        let (before, after) = (walls[(index + piece.len() - 1) % piece.len()], walls[index]);
        let inward = (before.inward + after.inward).unit();
        walls.push(HalfPlane::through(vertex - after.inward * reach, inward));
    }
    walls
}

/// Adds the parts of `cell` that are outside the polygon with these `walls` to `rest`.
pub(super) fn subtract(cell: Cell, walls: &[HalfPlane], rest: &mut Vec<Cell>) {
    if walls.iter().any(|wall| wall.misses(&cell)) {
        return rest.push(cell);
    }
    walls.iter().try_fold(cell, |cell, wall| {
        let [inside, outside] = wall.split(cell);
        rest.extend(outside);
        inside
    });
}

/// The point of `cell` that is nearest to `point`.
pub(super) fn nearest(cell: &Cell, point: Point) -> Point {
    let facing = sides(cell).filter(|side| side.step().cross(point - side.from) < 0.0);
    nearest_on(facing, point)
}

//! The ways that a piece can sit in a corner.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

use crate::geometry::sides;
use crate::{Piece, Point};

pub(super) const MAX_SIDES: usize = 4;

/// The directions at 0°, 45°, 90°, 135° and 180°.
pub(super) const EIGHTHS: [Point; 5] = [
    Point::new(1.0, 0.0),
    Point::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Point::new(0.0, 1.0),
    Point::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Point::new(-1.0, 0.0),
];

/// The multiple of 45° that is nearest to the angle of `direction`, a unit vector with y ≥ 0.
pub(super) fn nearest_eighth(direction: Point) -> usize {
    // The cosines of 22.5°, 67.5°, 112.5° and 157.5°.
    [0.92388, 0.38268, -0.38268, -0.92388]
        .iter()
        .filter(|&&cosine| direction.x < cosine)
        .count()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    pub from: Point,
    pub direction: Point,
    pub length: f64,
}

impl Side {
    /// `point` as its distance along this side and its depth into the piece.
    pub fn sees(&self, point: Point) -> Point {
        (point - self.from).turned_back(self.direction)
    }

    pub fn at(&self, along: f64) -> Point {
        self.from + self.direction * along
    }
}

/// A piece somewhere in the plane, anticlockwise.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// The index in [`Piece::SET`].
    pub kind: usize,
    count: usize,
    sides: [Side; MAX_SIDES],
}

impl Tile {
    fn new(kind: usize, ring: &[Point]) -> Self {
        let mut tile = Self {
            kind,
            count: ring.len(),
            sides: Default::default(),
        };
        for (side, segment) in tile.sides.iter_mut().zip(sides(ring)) {
            *side = Side {
                from: segment.from,
                direction: segment.step().unit(),
                length: segment.step().length(),
            };
        }
        tile
    }

    pub fn sides(&self) -> &[Side] {
        &self.sides[..self.count]
    }

    pub fn centre(&self) -> Point {
        let sum = self
            .sides()
            .iter()
            .fold(Point::default(), |sum, side| sum + side.from);
        sum * (1.0 / self.count as f64)
    }

    /// Turned about `pivot` by the unit vector `turn`, with `pivot` then taken to `to`.
    pub fn moved(&self, pivot: Point, turn: Point, to: Point) -> Self {
        let sides = self.sides.map(|side| Side {
            from: (side.from - pivot).turned(turn) + to,
            direction: side.direction.turned(turn),
            length: side.length,
        });
        Self { sides, ..*self }
    }

    /// Turned about its centre by a small `angle`, and shifted.
    pub fn nudged(&self, shift: Point, angle: f64) -> Self {
        let centre = self.centre();
        self.moved(centre, Point::new(1.0, angle).unit(), centre + shift)
    }

    /// The angle at the first vertex, in multiples of 45°.
    pub fn first_angle(&self) -> usize {
        nearest_eighth((-self.sides[self.count - 1].direction).turned_back(self.sides[0].direction))
    }
}

/// Each piece, on either face, with each different vertex at the origin and a side along the x
/// axis.
pub(super) static POSES: LazyLock<Vec<Tile>> = LazyLock::new(|| {
    let mut poses: Vec<Tile> = Vec::new();
    for (kind, (piece, _)) in Piece::SET.into_iter().enumerate() {
        let front = piece.outline();
        let back = front
            .iter()
            .rev()
            .map(|point| Point::new(-point.x, point.y))
            .collect();
        for mut ring in [front, back] {
            for _ in 0..ring.len() {
                let tile = Tile::new(kind, &ring);
                let unturn = EIGHTHS[0].turned_back(tile.sides[0].direction);
                let pose = tile.moved(ring[0], unturn, Point::default());
                let same = |known: &Tile| {
                    known.kind == kind
                        && (known.sides().iter().zip(pose.sides()))
                            .all(|(a, b)| (a.from - b.from).length() < 1e-9)
                };
                if !poses.iter().any(same) {
                    poses.push(pose);
                }
                ring.rotate_left(1);
            }
        }
    }
    poses
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_fourteen_poses() {
        let with_angle = |eighths| {
            POSES
                .iter()
                .filter(|pose| pose.first_angle() == eighths)
                .count()
        };
        assert_eq!([1, 2, 3].map(with_angle), [8, 4, 2]);
    }
}

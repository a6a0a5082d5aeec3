//! Pieces in floating point, as the tolerant search moves them about.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::Point;
use crate::geometry::{Segment, fast_max, nearest_on, sides};

pub(crate) const MAX_SIDES: usize = 6;

/// The directions at 0°, 45°, 90°, 135° and 180°.
pub(crate) const EIGHTHS: [Point; 5] = [
    Point::new(1.0, 0.0),
    Point::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Point::new(0.0, 1.0),
    Point::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Point::new(-1.0, 0.0),
];

/// The multiple of 45° that is nearest to the angle of `direction`, a unit vector with y ≥ 0.
pub(crate) fn nearest_eighth(direction: Point) -> usize {
    // The cosines of 22.5°, 67.5°, 112.5° and 157.5°.
    [0.92388, 0.38268, -0.38268, -0.92388]
        .iter()
        .filter(|&&cosine| direction.x < cosine)
        .count()
}

/// A directed side of a tile, with the inside on its left.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
    pub from: Point,
    pub direction: Point,
    pub length: f64,
}

impl Side {
    /// `point` as its distance along this side and its depth into the piece.
    pub fn local_coordinates(&self, point: Point) -> Point {
        (point - self.from).rotated_back(self.direction)
    }

    pub fn at(&self, along: f64) -> Point {
        self.from + self.direction * along
    }
}

/// A piece somewhere in the plane, anticlockwise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// The index of its kind in the set.
    pub kind: usize,
    /// The angle at the first vertex, in multiples of 45°.
    pub first_angle: u8,
    count: u8,
    sides: [Side; MAX_SIDES],
}

impl Tile {
    pub fn new(kind: usize, ring: &[Point]) -> Self {
        let mut tile = Self {
            kind,
            first_angle: nearest_eighth(
                (ring[ring.len() - 1] - ring[0])
                    .unit()
                    .rotated_back((ring[1] - ring[0]).unit()),
            ) as u8,
            count: ring.len() as u8,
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

    /// `front` with each different vertex at the origin and a side along the x axis, and its mirror
    /// image likewise.
    pub fn poses(kind: usize, front: &[Point], may_flip: bool) -> Vec<Self> {
        let back = front.iter().rev().map(|at| Point::new(-at.x, at.y));
        let faces = [front.to_vec(), back.collect()].into_iter();
        let mut poses: Vec<Self> = Vec::new();
        for mut ring in faces.take(1 + usize::from(may_flip)) {
            for _ in 0..ring.len() {
                let tile = Self::new(kind, &ring);
                let unturn = EIGHTHS[0].rotated_back(tile.sides[0].direction);
                let pose = tile.moved(ring[0], unturn, Point::default());
                if !poses.iter().any(|known| known.is_near(&pose, 1e-3)) {
                    poses.push(pose);
                }
                ring.rotate_left(1);
            }
        }
        poses
    }

    /// Whether the two are of one kind, and each vertex is within `reach` of one of the other's.
    pub fn is_near(&self, other: &Self, reach: f64) -> bool {
        let has_match =
            |a: Point| (other.vertices()).any(|b| (a - b).squared_length() <= reach * reach);
        (self.kind, self.count) == (other.kind, other.count) && self.vertices().all(has_match)
    }

    pub fn vertices(&self) -> impl Iterator<Item = Point> + Clone {
        self.sides().iter().map(|side| side.from)
    }

    /// The side of `self` that `other` penetrates least, and the depth: one half of the separating
    /// axis test.
    pub fn least_penetration(&self, other: &Self) -> (&Side, f64) {
        let depth = |side: &Side| {
            other
                .vertices()
                .map(|at| side.local_coordinates(at).y)
                .fold(f64::MIN, fast_max)
        };
        let ways = self.sides()[1..].iter().map(|side| (side, depth(side)));
        ways.fold((&self.sides[0], depth(&self.sides[0])), |best, way| {
            if way.1 < best.1 { way } else { best }
        })
    }

    /// The point of the piece that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        let facing = self
            .sides()
            .iter()
            .filter(|side| side.local_coordinates(point).y < 0.0);
        let segments = facing.map(|side| Segment {
            from: side.from,
            to: side.at(side.length),
        });
        nearest_on(segments, point)
    }

    /// The penetration depth: the length of the shortest move that separates the two. It is
    /// negative if they are apart.
    pub fn overlap(&self, other: &Self) -> f64 {
        self.least_penetration(other)
            .1
            .min(other.least_penetration(self).1)
    }

    pub fn sides(&self) -> &[Side] {
        &self.sides[..self.count.into()]
    }

    pub fn centre(&self) -> Point {
        let sum = self
            .sides()
            .iter()
            .fold(Point::default(), |sum, side| sum + side.from);
        sum * (1.0 / f64::from(self.count))
    }

    /// A copy rotated about `pivot` by the unit vector `turn`, with `pivot` then moved to `to`.
    pub fn moved(&self, pivot: Point, turn: Point, to: Point) -> Self {
        let mut tile = *self;
        tile.shift(pivot, turn, to);
        tile
    }

    /// Sets this to `pose`, rotated about the origin by the unit vector `turn` and then shifted to
    /// `to`. It works in place because the search does this for every placement.
    pub fn set_from_pose(&mut self, pose: &Self, turn: Point, to: Point) {
        (self.kind, self.first_angle, self.count) = (pose.kind, pose.first_angle, pose.count);
        for (side, model) in self.sides.iter_mut().zip(pose.sides()) {
            *side = Side {
                from: model.from.rotated(turn) + to,
                direction: model.direction.rotated(turn),
                length: model.length,
            };
        }
    }

    /// Turns it about its centre by a small `angle`, and shifts it.
    pub fn displace(&mut self, shift: Point, angle: f64) {
        let centre = self.centre();
        self.shift(centre, Point::new(1.0, angle).unit(), centre + shift);
    }

    fn shift(&mut self, pivot: Point, turn: Point, to: Point) {
        for side in &mut self.sides[..self.count.into()] {
            side.from = (side.from - pivot).rotated(turn) + to;
            side.direction = side.direction.rotated(turn);
        }
    }
}

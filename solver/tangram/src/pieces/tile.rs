//! Pieces in floating point, as the tolerant search moves them about.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::Point;
use crate::geometry::{Segment, larger, nearest_on, sides};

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

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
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
                    .turned_back((ring[1] - ring[0]).unit()),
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
                let unturn = EIGHTHS[0].turned_back(tile.sides[0].direction);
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
        let has_twin =
            |a: Point| (other.vertices()).any(|b| (a - b).squared_length() <= reach * reach);
        (self.kind, self.count) == (other.kind, other.count) && self.vertices().all(has_twin)
    }

    pub fn vertices(&self) -> impl Iterator<Item = Point> + Clone {
        self.sides().iter().map(|side| side.from)
    }

    /// The side of `self` through which `other` is most easily pushed out, and how far it must go.
    pub fn way_out(&self, other: &Self) -> (&Side, f64) {
        let depth = |side: &Side| {
            other
                .vertices()
                .map(|at| side.sees(at).y)
                .fold(f64::MIN, larger)
        };
        let ways = self.sides()[1..].iter().map(|side| (side, depth(side)));
        ways.fold((&self.sides[0], depth(&self.sides[0])), |best, way| {
            if way.1 < best.1 { way } else { best }
        })
    }

    /// The point of the piece that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        let facing = self.sides().iter().filter(|side| side.sees(point).y < 0.0);
        let segments = facing.map(|side| Segment {
            from: side.from,
            to: side.at(side.length),
        });
        nearest_on(segments, point)
    }

    /// The length of the shortest move that parts the two; negative if they are apart.
    pub fn overlap(&self, other: &Self) -> f64 {
        self.way_out(other).1.min(other.way_out(self).1)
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

    /// Turned about `pivot` by the unit vector `turn`, with `pivot` then taken to `to`.
    pub fn moved(&self, pivot: Point, turn: Point, to: Point) -> Self {
        let mut tile = *self;
        tile.shift(pivot, turn, to);
        tile
    }

    /// Becomes `pose`, turned about the origin by the unit vector `turn` and then shifted to `to`.
    /// The search lays most of its pieces this way, which spares copying them.
    pub fn lay(&mut self, pose: &Self, turn: Point, to: Point) {
        (self.kind, self.first_angle, self.count) = (pose.kind, pose.first_angle, pose.count);
        for (side, model) in self.sides.iter_mut().zip(pose.sides()) {
            *side = Side {
                from: model.from.turned(turn) + to,
                direction: model.direction.turned(turn),
                length: model.length,
            };
        }
    }

    /// Turns it about its centre by a small `angle`, and shifts it.
    pub fn nudge(&mut self, shift: Point, angle: f64) {
        let centre = self.centre();
        self.shift(centre, Point::new(1.0, angle).unit(), centre + shift);
    }

    fn shift(&mut self, pivot: Point, turn: Point, to: Point) {
        for side in &mut self.sides[..self.count.into()] {
            side.from = (side.from - pivot).turned(turn) + to;
            side.direction = side.direction.turned(turn);
        }
    }
}

//! One edge of the region still to be covered, and how a piece meets it.

use crate::Point;
use crate::geometry::{Segment, larger, smaller};
use crate::pieces::{Side, Tile};

/// The cosine of the widest angle at which a side can lie along an edge.
pub(super) const ALONG: f64 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Point,
    pub to: Point,
    pub direction: Point,
    pub length: f64,
    /// The length of the edge that this was cut from, which says how sure its direction is.
    pub support: f64,
}

impl Edge {
    pub fn new(side: Segment) -> Self {
        let length = side.step().length();
        Self {
            from: side.from,
            to: side.to,
            direction: side.step() * (1.0 / length),
            length,
            support: length,
        }
    }

    /// Whether it reaches more than `depth` into `tile`.
    pub fn cuts(&self, tile: &Tile, depth: f64) -> bool {
        let (mut first, mut last) = (0.0, 1.0);
        for side in tile.sides() {
            let (from, to) = (side.sees(self.from).y - depth, side.sees(self.to).y - depth);
            let crossing = from / (from - to);
            first = larger(first, if from > 0.0 { 0.0 } else { crossing });
            last = smaller(last, if to > 0.0 { 1.0 } else { crossing });
            last = if (from > 0.0) | (to > 0.0) { last } else { 0.0 };
        }
        first < last
    }

    pub fn part(&self, start: f64, end: f64) -> Self {
        Self {
            from: self.from + self.direction * start,
            to: self.from + self.direction * end,
            length: end - start,
            ..*self
        }
    }

    /// Where `side` lies along this edge, within `gap`.
    pub fn seam(&self, side: &Side, gap: f64) -> Option<Seam> {
        if self.direction.dot(side.direction) < ALONG {
            return None;
        }
        let (from, to) = (side.sees(self.from), side.sees(self.to));
        if (from.y > gap && to.y > gap) || (from.y < -gap && to.y < -gap) {
            return None;
        }
        let along = [larger(from.x, 0.0), smaller(to.x, side.length)];
        if along[0] >= along[1] {
            return None;
        }
        let share = along.map(|x| (x - from.x) / (to.x - from.x));
        let depth = share.map(|share| from.y + (to.y - from.y) * share);
        (larger(depth[0].abs(), depth[1].abs()) <= gap).then_some(Seam {
            along,
            share,
            depth,
        })
    }
}

/// The two ends of a stretch where a piece's side lies along an edge.
pub(super) struct Seam {
    /// Distances along the side.
    pub along: [f64; 2],
    /// Shares of the edge.
    pub share: [f64; 2],
    /// How far the edge is inside the piece.
    pub depth: [f64; 2],
}

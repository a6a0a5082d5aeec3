//! One edge of the region still to be covered, and how a piece meets it.

use crate::Point;
use crate::geometry::{Segment, fast_max, fast_min};
use crate::pieces::{Side, Tile};

/// A side can lie along an edge only if the cosine of their angle is at least this.
pub(super) const PARALLEL_COSINE: f64 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Point,
    pub to: Point,
    pub direction: Point,
    pub length: f64,
    /// The length of the edge that this was cut from. The longer, the more reliable the direction.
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

    /// Whether the edge reaches more than `depth` into `tile`, by parametric clipping (Cyrus and
    /// Beck, 1978, *Generalized two- and three-dimensional clipping*).
    pub fn cuts(&self, tile: &Tile, depth: f64) -> bool {
        let (mut first, mut last) = (0.0, 1.0);
        for side in tile.sides() {
            let (from, to) = (
                side.local_coordinates(self.from).y - depth,
                side.local_coordinates(self.to).y - depth,
            );
            let crossing = from / (from - to);
            first = fast_max(first, if from > 0.0 { 0.0 } else { crossing });
            last = fast_min(last, if to > 0.0 { 1.0 } else { crossing });
            last = if (from > 0.0) | (to > 0.0) { last } else { 0.0 };
        }
        first < last
    }

    /// The part between two distances from its start.
    pub fn part(&self, start: f64, end: f64) -> Self {
        Self {
            from: self.from + self.direction * start,
            to: self.from + self.direction * end,
            length: end - start,
            ..*self
        }
    }

    /// Where `side` lies along this edge, within `gap`.
    pub fn shared_span(&self, side: &Side, gap: f64) -> Option<SharedSpan> {
        if self.direction.dot(side.direction) < PARALLEL_COSINE {
            return None;
        }
        let (from, to) = (
            side.local_coordinates(self.from),
            side.local_coordinates(self.to),
        );
        if (from.y > gap && to.y > gap) || (from.y < -gap && to.y < -gap) {
            return None;
        }
        let along = [fast_max(from.x, 0.0), fast_min(to.x, side.length)];
        if along[0] >= along[1] {
            return None;
        }
        let share = along.map(|x| (x - from.x) / (to.x - from.x));
        let depth = share.map(|share| from.y + (to.y - from.y) * share);
        (fast_max(depth[0].abs(), depth[1].abs()) <= gap).then_some(SharedSpan {
            along,
            share,
            depth,
        })
    }
}

/// The two ends of a stretch where a piece's side lies along an edge.
pub(super) struct SharedSpan {
    /// Distances along the side.
    pub along: [f64; 2],
    /// Fractions of the way along the edge.
    pub share: [f64; 2],
    /// How far the edge is inside the piece.
    pub depth: [f64; 2],
}

//! The exact boundary of a region, as directed edges with the region on their left.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Vertex;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: Vertex,
    pub to: Vertex,
}

impl Edge {
    pub fn step(self) -> Vertex {
        self.to - self.from
    }

    /// `Greater` if `point` is to the left.
    fn side_of(self, point: Vertex) -> Ordering {
        self.step().cross(point - self.from).sign()
    }

    pub fn contains(self, point: Vertex) -> bool {
        self.side_of(point).is_eq() && (point - self.from).dot(point - self.to).sign().is_le()
    }

    fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
        }
    }

    /// Whether the two lie on one line, run the same way and share more than a point.
    fn runs_along(self, other: Self) -> bool {
        let is_before = |a: Vertex, b: Vertex| self.step().dot(b - a).sign().is_gt();
        self.side_of(other.from).is_eq()
            && self.side_of(other.to).is_eq()
            && is_before(other.from, other.to)
            && is_before(self.from, other.to)
            && is_before(other.from, self.to)
    }

    /// What is left of this edge without `other`, which runs along it.
    fn without(self, other: Self) -> impl Iterator<Item = Self> {
        let ends = [(self.from, other.from), (other.to, self.to)];
        (ends.into_iter().map(|(from, to)| Self { from, to }))
            .filter(move |rest| self.step().dot(rest.step()).sign().is_gt())
    }

    fn crosses(self, other: Self) -> bool {
        let straddles = |a: Self, b: Self| a.side_of(b.from) as i8 * (a.side_of(b.to) as i8) < 0;
        straddles(self, other) && straddles(other, self)
    }
}

pub(crate) fn edges(ring: &[Vertex]) -> impl Iterator<Item = Edge> + Clone {
    (0..ring.len()).map(|index| Edge {
        from: ring[index],
        to: ring[(index + 1) % ring.len()],
    })
}

/// A convex corner: the region fills the angle from `along` anticlockwise to `back`.
pub(super) struct Corner {
    pub at: Vertex,
    pub along: Vertex,
    pub back: Vertex,
}

#[derive(Clone, Default)]
pub(super) struct Boundary(pub Vec<Edge>);

impl Boundary {
    /// Adds `edge`, cancelling wherever it runs against another.
    pub fn add(&mut self, edge: Edge) {
        let mut pending: SmallVec<[Edge; 4]> = smallvec::smallvec![edge];
        while let Some(edge) = pending.pop() {
            match (self.0.iter()).position(|other| other.runs_along(edge.reversed())) {
                None => self.0.push(edge),
                Some(index) => {
                    let other = self.0.swap_remove(index);
                    self.0.extend(other.without(edge.reversed()));
                    pending.extend(edge.without(other.reversed()));
                }
            }
        }
    }

    /// Whether no two edges cross or cover each other, as they do where parts overlap.
    pub fn is_simple(&self) -> bool {
        let is_clear = |(index, a): (usize, &Edge)| {
            (self.0[..index].iter()).all(|&b| !a.crosses(b) && !a.runs_along(b))
        };
        self.0.iter().enumerate().all(is_clear)
    }

    /// Whether no edge passes through the inside of `piece`, which is convex and anticlockwise.
    /// This is the separating axis test.
    pub fn admits(&self, piece: &[Vertex]) -> bool {
        self.0.iter().all(|edge| {
            let separates =
                |side: Edge| side.side_of(edge.from).is_le() && side.side_of(edge.to).is_le();
            let has_none_on = |side| piece.iter().all(|&vertex| edge.side_of(vertex) != side);
            edges(piece).any(separates)
                || has_none_on(Ordering::Less)
                || has_none_on(Ordering::Greater)
        })
    }

    /// The boundary of the region that is left once `piece` is removed.
    pub fn without(&self, piece: &[Vertex]) -> Self {
        let mut rest = self.clone();
        edges(piece).for_each(|side| rest.add(side.reversed()));
        rest
    }

    /// The convex corners. Where parts meet in a point, an edge is paired with the one that turns
    /// most to the left.
    pub fn corners(&self) -> impl Iterator<Item = Corner> {
        self.0.iter().filter_map(|incoming| {
            let steps = (self.0.iter())
                .filter(|edge| edge.from == incoming.to && incoming.side_of(edge.to).is_gt())
                .map(|edge| edge.step());
            Some(Corner {
                at: incoming.to,
                along: steps.max_by(|a, b| b.cross(*a).sign())?,
                back: incoming.reversed().step(),
            })
        })
    }
}

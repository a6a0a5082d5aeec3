//! The boundary of the region still to be covered.
//!
//! It is a loose set of directed edges with the region on their left, not a set of rings. Laying a
//! piece cancels the edges that it lies along and adds the rest of its own, reversed. Holes, point
//! contacts and separate parts then need no special care, and neither do gaps up to the slack.

use smallvec::SmallVec;

use super::fit::solve_in_place;
use crate::Point;
use crate::geometry::sides;
use crate::pieces::{MAX_SIDES, Side, Tile};
use crate::simplify::simplify;

/// A set has at most 96 sides, and the tangram 23, so an outline with more is not theirs.
const MAX_EDGES: usize = 128;
/// The cosine of the widest angle at which a side can lie along an edge.
const ALONG: f64 = 0.9;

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
    fn part(&self, start: f64, end: f64) -> Self {
        Self {
            from: self.from + self.direction * start,
            to: self.from + self.direction * end,
            length: end - start,
            ..*self
        }
    }

    /// Where `side` lies along this edge, within `gap`.
    fn seam(&self, side: &Side, gap: f64) -> Option<Seam> {
        if self.direction.dot(side.direction) < ALONG {
            return None;
        }
        let (from, to) = (side.sees(self.from), side.sees(self.to));
        if (from.y > gap && to.y > gap) || (from.y < -gap && to.y < -gap) {
            return None;
        }
        let along = [from.x.max(0.0), to.x.min(side.length)];
        if along[0] >= along[1] {
            return None;
        }
        let share = along.map(|x| (x - from.x) / (to.x - from.x));
        let depth = share.map(|share| from.y + (to.y - from.y) * share);
        (depth[0].abs().max(depth[1].abs()) <= gap).then_some(Seam {
            along,
            share,
            depth,
        })
    }
}

/// The two ends of a stretch where a piece's side lies along an edge.
struct Seam {
    /// Distances along the side.
    along: [f64; 2],
    /// Shares of the edge.
    share: [f64; 2],
    /// How far the edge is inside the piece.
    depth: [f64; 2],
}

#[derive(Clone, Default)]
pub(super) struct Frontier {
    pub edges: Vec<Edge>,
}

impl Frontier {
    /// The whole silhouette, unless it is too ragged at this slack to be made of seven pieces.
    pub fn of_outline(rings: &[Vec<Point>], slack: f64) -> Option<Self> {
        let mut frontier = Self::default();
        for ring in rings {
            for side in sides(&simplify(ring, slack / 2.0)) {
                let (direction, length) = (side.step().unit(), side.step().length());
                let edge = Edge {
                    from: side.from,
                    to: side.to,
                    direction,
                    length,
                    support: length,
                };
                frontier.keep(edge, slack);
            }
        }
        if frontier.edges.len() > MAX_EDGES {
            return None;
        }
        for index in 0..frontier.edges.len() {
            frontier.split_at(frontier.edges[index].from, slack);
        }
        Some(frontier)
    }

    /// An edge shorter than the slack is noise, and is left as a gap.
    fn keep(&mut self, edge: Edge, slack: f64) {
        if edge.length > slack {
            self.edges.push(edge);
        }
    }

    /// Gives a vertex to each edge that `point` touches in the middle, so that the wedges on
    /// either side of the contact become corners.
    fn split_at(&mut self, point: Point, slack: f64) {
        for index in 0..self.edges.len() {
            let edge = &self.edges[index];
            let seen = (point - edge.from).turned_back(edge.direction);
            if seen.y.abs() <= slack
                && (2.0 * seen.x - edge.length).abs() < edge.length - 6.0 * slack
            {
                let edge = *edge;
                self.edges[index] = edge.part(0.0, seen.x);
                self.edges.push(edge.part(seen.x, edge.length));
            }
        }
    }

    /// Whether no edge reaches more than `depth` into `tile`.
    pub fn admits(&self, tile: &Tile, depth: f64) -> bool {
        let is_shut_out = |edge: &Edge| {
            tile.sides().iter().fold(false, |is_out, side| {
                is_out | ((side.sees(edge.from).y <= depth) & (side.sees(edge.to).y <= depth))
            })
        };
        let cuts_in = |edge: &Edge| {
            let (mut first, mut last) = (0.0f64, 1.0f64);
            tile.sides().iter().all(|side| {
                let (from, to) = (side.sees(edge.from).y - depth, side.sees(edge.to).y - depth);
                match (from > 0.0, to > 0.0) {
                    (false, false) => return false,
                    (false, true) => first = first.max(from / (from - to)),
                    (true, false) => last = last.min(from / (from - to)),
                    (true, true) => {}
                }
                first < last
            })
        };
        (self.edges.iter()).all(|edge| is_shut_out(edge) || !cuts_in(edge))
    }

    /// `tile` moved to lie as well as it can along the edges near it, by least squares.
    pub fn align(&self, tile: &Tile, slack: f64) -> Tile {
        // A weak pull towards staying put fixes the directions in which the piece could slide.
        const STAY: f64 = 0.02;
        let centre = tile.centre();
        let mut normal = [
            [STAY, 0.0, 0.0, 0.0],
            [0.0, STAY, 0.0, 0.0],
            [0.0, 0.0, STAY, 0.0],
        ];
        for side in tile.sides() {
            let inward = side.direction.left();
            for seam in self
                .edges
                .iter()
                .filter_map(|edge| edge.seam(side, 2.0 * slack))
            {
                let weight = seam.along[1] - seam.along[0];
                for (along, depth) in seam.along.into_iter().zip(seam.depth) {
                    let row = [
                        inward.x,
                        inward.y,
                        (side.at(along) - centre).cross(inward),
                        depth,
                    ];
                    for (sums, factor) in normal.iter_mut().zip(row) {
                        sums.iter_mut()
                            .zip(row)
                            .for_each(|(sum, term)| *sum += weight * factor * term);
                    }
                }
            }
        }
        solve_in_place(normal.as_flattened_mut(), 3);
        let [x, y, angle] = normal.map(|row| row[3]);
        tile.nudged(Point::new(x, y), angle)
    }

    /// Makes this the frontier of what `before` encloses once `tile` is laid.
    pub fn set_remainder(&mut self, before: &Self, tile: &Tile, slack: f64) {
        self.edges.clear();
        let mut covered: [SmallVec<[[f64; 2]; 4]>; MAX_SIDES] = Default::default();
        for edge in &before.edges {
            let mut seams = (tile.sides().iter().zip(&mut covered))
                .filter_map(|(side, covered)| Some((edge.seam(side, 1.5 * slack)?, covered)));
            let Some((seam, covered)) = seams.next() else {
                self.edges.push(*edge);
                continue;
            };
            covered.push(seam.along);
            self.keep(edge.part(0.0, seam.share[0] * edge.length), slack);
            self.keep(edge.part(seam.share[1] * edge.length, edge.length), slack);
        }
        for side in tile.sides() {
            self.split_at(side.from, slack);
        }
        for (side, mut covered) in tile.sides().iter().zip(covered) {
            covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            let mut bare_from = 0.0f64;
            for [start, end] in covered.into_iter().chain([[side.length; 2]]) {
                let (from, to) = (side.at(start), side.at(bare_from));
                let edge = Edge {
                    from,
                    to,
                    direction: -side.direction,
                    length: start - bare_from,
                    support: side.length,
                };
                self.keep(edge, slack);
                bare_from = bare_from.max(end);
            }
        }
    }
}

//! The boundary of the region still to be covered.
//!
//! It is a loose set of directed edges with the region on their left, not a set of rings. Laying a
//! piece cancels the edges that it lies along and adds the rest of its own, reversed. Holes, point
//! contacts and separate parts then need no special care, and neither do gaps up to the slack.

use smallvec::SmallVec;

use super::edge::Edge;
use super::sieve::Sieve;
use crate::Point;
use crate::geometry::simplify::simplify;
use crate::geometry::{larger, sides};
use crate::pieces::{MAX_SIDES, Tile};

/// A set has at most 96 sides, and the tangram 23, so an outline with more is not theirs.
pub(super) const MAX_EDGES: usize = 128;
/// No piece is longer than this, so none reaches further from the outline. In legs.
const OVERHANG: f64 = 20.0;

#[derive(Clone)]
pub(super) struct Frontier {
    edges: Vec<Edge>,
    sieve: Sieve,
    /// Things count as meeting when they are this close.
    slack: f64,
}

impl Frontier {
    /// Room for a frontier.
    pub fn empty() -> Self {
        Self::within(OVERHANG, 0.0)
    }

    fn within(extent: f64, slack: f64) -> Self {
        Self {
            edges: Vec::with_capacity(32),
            sieve: Sieve::new(extent),
            slack,
        }
    }

    /// The whole silhouette, unless it is too ragged at this slack to be made of seven pieces.
    pub fn of_outline(rings: &[Vec<Point>], slack: f64) -> Option<Self> {
        let sizes = rings.iter().flatten().map(|at| at.x.abs() + at.y.abs());
        let mut frontier = Self::within(sizes.fold(0.0, larger) + OVERHANG, slack);
        for ring in rings {
            for side in sides(&simplify(ring, slack / 2.0)) {
                frontier.keep(Edge::new(side));
            }
        }
        if frontier.edges.len() > MAX_EDGES {
            return None;
        }
        for index in 0..frontier.edges.len() {
            frontier.split_at(frontier.edges[index].from);
        }
        Some(frontier)
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn slack(&self) -> f64 {
        self.slack
    }

    pub fn sieve(&self) -> &Sieve {
        &self.sieve
    }

    #[inline]
    fn push(&mut self, edge: Edge) {
        self.sieve.set(self.edges.len(), &edge);
        self.edges.push(edge);
    }

    /// An edge shorter than the slack is noise, and is left as a gap.
    #[inline]
    fn keep(&mut self, edge: Edge) {
        if edge.length > self.slack {
            self.push(edge);
        }
    }

    /// Gives a vertex to each edge that `point` touches in the middle, so that the wedges on
    /// either side of the contact become corners.
    fn split_at(&mut self, point: Point) {
        let slack = self.slack;
        for index in self.sieve.passing(point, slack, 3.0 * slack) {
            let edge = self.edges[index];
            let seen = (point - edge.from).turned_back(edge.direction);
            if seen.y.abs() <= slack
                && (2.0 * seen.x - edge.length).abs() < edge.length - 6.0 * slack
            {
                self.edges[index] = edge.part(0.0, seen.x);
                self.sieve.set(index, &self.edges[index]);
                self.push(edge.part(seen.x, edge.length));
            }
        }
    }

    /// Whether no edge reaches more than `depth` into `tile`.
    pub fn admits(&self, tile: &Tile, depth: f64) -> bool {
        (self.sieve.cutting(tile, depth)).all(|index| !self.edges[index].cuts(tile, depth))
    }

    /// Moves `tile` to lie as well as it can along the edges near it, by least squares.
    pub fn align(&self, tile: &mut Tile) {
        // A weak pull towards staying put fixes the directions in which the piece could slide.
        const STAY: f64 = 0.02;
        let (centre, gap) = (tile.centre(), 2.0 * self.slack);
        // The normal equations for a shift in x, a shift in y and a turn.
        let [mut xx, mut yy, mut tt] = [STAY; 3];
        let [mut xy, mut xt, mut yt, mut x, mut y, mut t] = [0.0; 6];
        for (side, picks) in tile.sides().iter().zip(self.sieve.along(tile, gap)) {
            let (inward, start) = (side.direction.left(), -side.sees(centre).x);
            for seam in picks.filter_map(|index| self.edges[index].seam(side, gap)) {
                let weight = seam.along[1] - seam.along[0];
                let ([a, b], [p, q]) = (seam.along.map(|along| start + along), seam.depth);
                let pull = inward * weight;
                xx += 2.0 * pull.x * inward.x;
                xy += 2.0 * pull.x * inward.y;
                yy += 2.0 * pull.y * inward.y;
                xt += pull.x * (a + b);
                yt += pull.y * (a + b);
                tt += weight * (a * a + b * b);
                x += pull.x * (p + q);
                y += pull.y * (p + q);
                t += weight * (a * p + b * q);
            }
        }
        // Cramer's rule.
        let (cx, cy, ct) = (yy * tt - yt * yt, xx * tt - xt * xt, xx * yy - xy * xy);
        let (cxy, cxt, cyt) = (xt * yt - xy * tt, xy * yt - xt * yy, xy * xt - xx * yt);
        let scale = 1.0 / (xx * cx + xy * cxy + xt * cxt);
        let shift = Point::new(cx * x + cxy * y + cxt * t, cxy * x + cy * y + cyt * t);
        tile.nudge(shift * scale, (cxt * x + cyt * y + ct * t) * scale);
    }

    /// Makes this the frontier of what `before` encloses once `tile` is laid.
    pub fn set_remainder(&mut self, before: &Self, tile: &Tile) {
        self.slack = before.slack;
        self.edges.clear();
        self.sieve.reset_like(&before.sieve);
        let gap = 1.5 * self.slack;
        let picks = before.sieve.along(tile, gap);
        let mut covered: [SmallVec<[[f64; 2]; 4]>; MAX_SIDES] = Default::default();
        let mut copied = 0;
        for index in picks.into_iter().fold(picks[0], |all, picks| all.or(picks)) {
            let edge = &before.edges[index];
            let mut seams = (tile.sides().iter().zip(&mut covered).zip(&picks))
                .filter(|(_, picks)| picks.has(index))
                .filter_map(|((side, covered), _)| Some((edge.seam(side, gap)?, covered)));
            if let Some((seam, covered)) = seams.next() {
                covered.push(seam.along);
                (before.edges[copied..index].iter()).for_each(|&edge| self.push(edge));
                self.keep(edge.part(0.0, seam.share[0] * edge.length));
                self.keep(edge.part(seam.share[1] * edge.length, edge.length));
                copied = index + 1;
            }
        }
        (before.edges[copied..].iter()).for_each(|&edge| self.push(edge));
        for side in tile.sides() {
            self.split_at(side.from);
        }
        for (side, covered) in tile.sides().iter().zip(&mut covered) {
            covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            let mut keep_bare = |start: f64, end: f64| {
                let edge = Edge {
                    from: side.at(end),
                    to: side.at(start),
                    direction: -side.direction,
                    length: end - start,
                    support: side.length,
                };
                self.keep(edge);
            };
            let mut bare_from = 0.0;
            for &[start, end] in covered.iter() {
                keep_bare(bare_from, start);
                bare_from = larger(bare_from, end);
            }
            keep_bare(bare_from, side.length);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::super::walk::Walk;
    use super::*;
    use crate::search::Budget;
    use crate::{Generator, PieceSet};

    /// How many pieces a whole walk lays, and the vertices of its layouts.
    fn walk(outline: &Frontier, sieve: Sieve) -> (u64, Vec<Point>) {
        let mut copy = Frontier {
            sieve,
            ..Frontier::within(0.0, outline.slack)
        };
        outline.edges.iter().for_each(|&edge| copy.push(edge));
        let (set, mut budget, mut found) = (PieceSet::tangram(), Budget::new(5_000), Vec::new());
        let _ = Walk::new(&set).run(&copy, &mut budget, &mut |tiles| {
            found.extend(tiles.iter().flat_map(Tile::vertices));
            ControlFlow::Continue(())
        });
        (budget.spent(), found)
    }

    #[test]
    fn a_walk_is_the_same_with_the_sieve_as_with_every_edge_picked() {
        let mut layouts = 0;
        for (noise, slack) in [
            (0.0, 1e-8),
            (0.0, 0.002),
            (0.01, 0.02),
            (0.04, 0.11),
            (0.0, 0.19),
        ] {
            let generator = Generator::new(1).with_noise(noise).unwrap();
            for number in 0..12 {
                let figure = generator.figure(number).unwrap().silhouette;
                let outline = Frontier::of_outline(figure.rings(), slack).unwrap();
                let plain = walk(&outline, Sieve::new(f64::INFINITY));
                assert_eq!(walk(&outline, Sieve::new(30.0)), plain);
                assert_eq!(walk(&outline, Sieve::new(30.0).portable()), plain);
                layouts += usize::from(!plain.1.is_empty());
            }
        }
        assert!(layouts > 40, "{layouts}");
    }

    #[test]
    fn edges_that_the_sieve_has_no_room_for_still_count() {
        let square = |at: u8| {
            let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
            corners
                .map(|[x, y]| Point::new(x + 2.0 * f64::from(at), y))
                .to_vec()
        };
        let outline = Frontier::of_outline(&Vec::from_iter((0..20).map(square)), 0.05).unwrap();
        let mut last = Tile::new(0, &square(19));
        let mut rest = Frontier::empty();
        rest.set_remainder(&outline, &last);
        assert_eq!(rest.edges.len(), 76);
        assert!(outline.admits(&last, 0.05));
        last.nudge(Point::new(0.1, 0.0), 0.0);
        assert!(!outline.admits(&last, 0.05));
    }
}

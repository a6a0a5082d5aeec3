//! The frontier: the boundary of the region that is still to be covered.
//!
//! It is an unordered set of directed edges with the region on their left, not a set of rings.
//! Placing a piece cancels the edges that it lies along, and adds the rest of its own sides
//! reversed. So holes, point contacts, separate parts and gaps up to the slack need no special
//! cases.

use smallvec::SmallVec;

use super::broad_phase::{BroadPhase, CAPACITY};
use super::edge::Edge;
use crate::Point;
use crate::geometry::simplify::simplify;
use crate::geometry::{fast_max, sides};
use crate::pieces::{MAX_SIDES, Tile};

/// An outline with more edges is not searched. A set has at most 96 sides, and the tangram 23.
pub(super) const MAX_EDGES: usize = 128;
/// No piece is longer than this, so none reaches further from the outline. In legs.
const OVERHANG: f64 = 20.0;

#[derive(Clone)]
pub(super) struct Frontier {
    edges: Vec<Edge>,
    broad_phase: BroadPhase,
    /// Points and edges count as meeting when they are this close.
    slack: f64,
}

impl Frontier {
    /// An empty buffer, for [`set_remainder`](Self::set_remainder) to fill.
    pub fn empty() -> Self {
        Self::within(OVERHANG, 0.0)
    }

    fn within(extent: f64, slack: f64) -> Self {
        Self {
            edges: Vec::with_capacity(32),
            broad_phase: BroadPhase::new(extent),
            slack,
        }
    }

    /// The whole silhouette, unless it has over [`MAX_EDGES`] edges after simplifying at this
    /// slack.
    pub fn from_outline(rings: &[Vec<Point>], slack: f64) -> Option<Self> {
        let sizes = rings.iter().flatten().map(|at| at.x.abs() + at.y.abs());
        let mut frontier = Self::within(sizes.fold(0.0, fast_max) + OVERHANG, slack);
        for ring in rings {
            for side in sides(&simplify(ring, slack / 2.0)) {
                frontier.push_unless_short(Edge::new(side));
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

    /// The work of choosing a corner and trying this many poses in it.
    pub fn work(&self, poses: usize) -> usize {
        let edges = self.edges.len();
        let unfiltered = edges.saturating_sub(CAPACITY);
        10 * edges + 4 * poses + 2 * unfiltered * (edges + poses)
    }

    pub fn slack(&self) -> f64 {
        self.slack
    }

    pub fn broad_phase(&self) -> &BroadPhase {
        &self.broad_phase
    }

    #[inline]
    fn push(&mut self, edge: Edge) {
        self.broad_phase.set(self.edges.len(), &edge);
        self.edges.push(edge);
    }

    /// An edge shorter than the slack is noise, and is left as a gap.
    #[inline]
    fn push_unless_short(&mut self, edge: Edge) {
        if edge.length > self.slack {
            self.push(edge);
        }
    }

    /// Gives a vertex to each edge that `point` touches in the middle, so that the wedges on
    /// either side of the contact become corners.
    fn split_at(&mut self, point: Point) {
        let slack = self.slack;
        for index in self.broad_phase.passing(point, slack, 3.0 * slack) {
            let edge = self.edges[index];
            let local = (point - edge.from).rotated_back(edge.direction);
            if local.y.abs() <= slack
                && (2.0 * local.x - edge.length).abs() < edge.length - 6.0 * slack
            {
                self.edges[index] = edge.part(0.0, local.x);
                self.broad_phase.set(index, &self.edges[index]);
                self.push(edge.part(local.x, edge.length));
            }
        }
    }

    /// Whether no edge reaches more than `depth` into `tile`.
    pub fn admits(&self, tile: &Tile, depth: f64) -> bool {
        (self.broad_phase.cutting(tile, depth)).all(|index| !self.edges[index].cuts(tile, depth))
    }

    /// Moves `tile` to lie along the edges near it, by one step of damped linear least squares.
    pub fn align(&self, tile: &mut Tile) {
        // Damping keeps the equations solvable when the piece is free to slide along an edge.
        const DAMPING: f64 = 0.02;
        let (centre, gap) = (tile.centre(), 2.0 * self.slack);
        // The normal equations for a shift in x, a shift in y and a turn.
        let [mut xx, mut yy, mut tt] = [DAMPING; 3];
        let [mut xy, mut xt, mut yt, mut x, mut y, mut t] = [0.0; 6];
        for (side, selected) in tile.sides().iter().zip(self.broad_phase.along(tile, gap)) {
            let (inward, start) = (side.direction.left(), -side.local_coordinates(centre).x);
            for shared_span in selected.filter_map(|index| self.edges[index].shared_span(side, gap))
            {
                let weight = shared_span.along[1] - shared_span.along[0];
                let ([a, b], [p, q]) = (
                    shared_span.along.map(|along| start + along),
                    shared_span.depth,
                );
                let weighted = inward * weight;
                xx += 2.0 * weighted.x * inward.x;
                xy += 2.0 * weighted.x * inward.y;
                yy += 2.0 * weighted.y * inward.y;
                xt += weighted.x * (a + b);
                yt += weighted.y * (a + b);
                tt += weight * (a * a + b * b);
                x += weighted.x * (p + q);
                y += weighted.y * (p + q);
                t += weight * (a * p + b * q);
            }
        }
        // Cramer's rule.
        let (cx, cy, ct) = (yy * tt - yt * yt, xx * tt - xt * xt, xx * yy - xy * xy);
        let (cxy, cxt, cyt) = (xt * yt - xy * tt, xy * yt - xt * yy, xy * xt - xx * yt);
        let scale = 1.0 / (xx * cx + xy * cxy + xt * cxt);
        let shift = Point::new(cx * x + cxy * y + cxt * t, cxy * x + cy * y + cyt * t);
        tile.displace(shift * scale, (cxt * x + cyt * y + ct * t) * scale);
    }

    /// Overwrites this with the frontier of what is left of `before` once `tile` is placed.
    pub fn set_remainder(&mut self, before: &Self, tile: &Tile) {
        self.slack = before.slack;
        self.edges.clear();
        self.broad_phase.reset_like(&before.broad_phase);
        let gap = 1.5 * self.slack;
        let selected = before.broad_phase.along(tile, gap);
        let mut covered: [SmallVec<[[f64; 2]; 4]>; MAX_SIDES] = Default::default();
        let mut copied = 0;
        for index in selected
            .into_iter()
            .fold(selected[0], |all, selected| all.or(selected))
        {
            let edge = &before.edges[index];
            let mut spans = (tile.sides().iter().zip(&mut covered).zip(&selected))
                .filter(|(_, selected)| selected.has(index))
                .filter_map(|((side, covered), _)| Some((edge.shared_span(side, gap)?, covered)));
            if let Some((shared_span, covered)) = spans.next() {
                covered.push(shared_span.along);
                (before.edges[copied..index].iter()).for_each(|&edge| self.push(edge));
                self.push_unless_short(edge.part(0.0, shared_span.share[0] * edge.length));
                self.push_unless_short(edge.part(shared_span.share[1] * edge.length, edge.length));
                copied = index + 1;
            }
        }
        (before.edges[copied..].iter()).for_each(|&edge| self.push(edge));
        for side in tile.sides() {
            self.split_at(side.from);
        }
        for (side, covered) in tile.sides().iter().zip(&mut covered) {
            covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            let mut keep_uncovered = |start: f64, end: f64| {
                let edge = Edge {
                    from: side.at(end),
                    to: side.at(start),
                    direction: -side.direction,
                    length: end - start,
                    support: side.length,
                };
                self.push_unless_short(edge);
            };
            let mut uncovered_from = 0.0;
            for &[start, end] in covered.iter() {
                keep_uncovered(uncovered_from, start);
                uncovered_from = fast_max(uncovered_from, end);
            }
            keep_uncovered(uncovered_from, side.length);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::super::backtrack::Backtracker;
    use super::*;
    use crate::search::Budget;
    use crate::{Generator, PieceSet};

    /// The number of placements in a whole pass, and the vertices of its layouts.
    fn explore(outline: &Frontier, broad_phase: BroadPhase) -> (u64, Vec<Point>) {
        let mut copy = Frontier {
            broad_phase,
            ..Frontier::within(0.0, outline.slack)
        };
        outline.edges.iter().for_each(|&edge| copy.push(edge));
        let (set, mut budget, mut found) = (
            PieceSet::tangram(),
            Budget::new(5_000, crate::work::MAX_WORK),
            Vec::new(),
        );
        let _ = Backtracker::new(&set).run(&copy, &mut budget, &mut |tiles| {
            found.extend(tiles.iter().flat_map(Tile::vertices));
            ControlFlow::Continue(())
        });
        (budget.spent(), found)
    }

    #[test]
    fn the_broad_phase_does_not_change_the_search() {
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
                let outline = Frontier::from_outline(figure.rings(), slack).unwrap();
                let plain = explore(&outline, BroadPhase::new(f64::INFINITY));
                assert_eq!(explore(&outline, BroadPhase::new(30.0)), plain);
                assert_eq!(explore(&outline, BroadPhase::new(30.0).portable()), plain);
                layouts += usize::from(!plain.1.is_empty());
            }
        }
        assert!(layouts > 40, "{layouts}");
    }

    #[test]
    fn edges_past_the_capacity_of_the_broad_phase_still_count() {
        let square = |at: u8| {
            let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
            corners
                .map(|[x, y]| Point::new(x + 2.0 * f64::from(at), y))
                .to_vec()
        };
        let outline = Frontier::from_outline(&Vec::from_iter((0..20).map(square)), 0.05).unwrap();
        let mut last = Tile::new(0, &square(19));
        let mut rest = Frontier::empty();
        rest.set_remainder(&outline, &last);
        assert_eq!(rest.edges.len(), 76);
        assert!(outline.admits(&last, 0.05));
        last.displace(Point::new(0.1, 0.0), 0.0);
        assert!(!outline.admits(&last, 0.05));
    }
}

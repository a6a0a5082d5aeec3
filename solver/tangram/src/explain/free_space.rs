//! Proving that there is no room for the largest pieces, by branch and bound (Land and Doig, 1960,
//! *An automatic method of solving discrete programming problems*).
//!
//! The search branches on boxes of positions and angles. It discards a box if some point of the
//! piece is outside the silhouette by more than it can move within the box. The limits are
//! heuristic: they decide how often a proof is found, never whether it is right.

use std::f64::consts::{PI, SQRT_2};

use super::samples::{Samples, Sides};
use crate::geometry::{bounds, sides};
use crate::pieces::{Side, Tile};
use crate::search::tolerant::{SIMPLIFY_ERROR, Target};
use crate::{Point, Reason};

/// A box in which no point moves further than this is not divided. In legs.
const RESOLUTION: f64 = 0.07;
/// The proof is given up after this many poses that may fit.
const MAX_POSES: usize = 500;
/// It is also given up after this many boxes.
const MAX_BOXES: usize = 40_000;
/// A detailed outline gets fewer boxes, so that boxes times edges stays below this.
const MAX_WORK: usize = 2_000_000;
/// The step, in legs, by which a piece is slid along an edge.
const STRIDE: f64 = 0.125;
/// The most steps along one edge.
const MAX_STRIDES: u32 = 100;
/// The most edges across from which a narrow figure's widest place is looked for.
const MAX_PROBES: usize = 32;

/// A proof that the largest piece fits nowhere, or that two of them do not fit at once.
pub(crate) fn no_room(target: &Target) -> Option<Reason> {
    let space = FreeSpace::new(target);
    match space.finds_room_along_edges() {
        true => None,
        false => space.prove_no_room(),
    }
}

/// A quick proof of the same: the whole figure lies in a band that is narrower than the piece.
pub(crate) fn too_narrow(target: &Target) -> Option<Reason> {
    let (points, tile) = (target.rings.iter().flatten(), &target.set.poses()[0]);
    let along = target.axis()?;
    let [low, high] = bounds(points.map(|at| at.rotated_back(along)));
    let height = |side: &Side| {
        tile.vertices()
            .map(|at| side.local_coordinates(at).y)
            .fold(0.0, f64::max)
    };
    // The verifier lets a piece's lengths be a thousandth off.
    let width = tile.sides().iter().map(height).fold(f64::MAX, f64::min) - 0.005;
    (high.y - low.y + 2.0 * target.tolerance < width).then_some(())?;
    // The widest place that is across from the middle of an edge.
    let reach = (high.y - low.y) / 2.0;
    let probes = (target.rings.iter().flat_map(|ring| sides(ring)))
        .take(MAX_PROBES)
        .map(|it| it.at(0.5) + it.step().unit().left() * reach);
    let depth = |&at: &Point| match target.simplified().locate(at) {
        (true, gap) => gap.length(),
        (false, gap) => -gap.length(),
    };
    let at = probes.max_by(|a, b| depth(a).total_cmp(&depth(b)))?;
    Some(Reason::NoRoom {
        piece: target.set.kind(0).clone(),
        fitting: 0,
        at: target.frame.to_input(target.simplified().nearest(at)),
    })
}

/// The search for room in one figure.
struct FreeSpace<'a> {
    target: &'a Target<'a>,
    outline: Sides,
    tolerance: f64,
    max_tries: usize,
}

/// The largest piece with its pivot at the origin, and the points of it that are tested.
struct SampledPiece {
    tile: Tile,
    /// The vertices, the centre and points along each side.
    samples: Vec<Samples>,
}

impl SampledPiece {
    fn new(tile: Tile) -> Self {
        let along = |share: f64| (tile.sides().iter()).map(move |it| it.at(share * it.length));
        let inner = [0.5, 0.25, 0.75].into_iter().flat_map(along);
        let all = Vec::from_iter(tile.vertices().chain([tile.centre()]).chain(inner));
        let samples = all.chunks(8).map(Samples::new).collect();
        Self { tile, samples }
    }
}

/// The poses within `shift` each way of `centre`, and `turn` each way of `heading`.
#[derive(Clone, Copy)]
struct PoseBox {
    face: usize,
    centre: Point,
    shift: f64,
    heading: Point,
    turn: f64,
}

impl<'a> FreeSpace<'a> {
    fn new(target: &'a Target<'a>) -> Self {
        Self {
            target,
            outline: Sides::new(target.simplified().sides()),
            tolerance: target.tolerance * (1.0 + SIMPLIFY_ERROR),
            max_tries: MAX_BOXES.min(MAX_WORK / target.simplified().sides().len().max(1)),
        }
    }

    /// Whether no sample is further outside than the tolerance, plus `shift`, plus `turn` times its
    /// distance from the pivot.
    fn may_fit(
        &self,
        piece: &SampledPiece,
        heading: Point,
        to: Point,
        [shift, turn]: [f64; 2],
    ) -> bool {
        (self.outline).may_hold(&piece.samples, heading, to, [self.tolerance + shift, turn])
    }

    /// Whether all the largest pieces may fit: `tile` if there is only one, or else `tile` and one
    /// of the `others` without overlapping.
    fn completes_placement(&self, tile: &Tile, others: &[Tile]) -> bool {
        // Each pose that is kept stands for all those within three times `RESOLUTION` of it.
        let limit = 2.0 * self.tolerance + 6.0 * RESOLUTION;
        let may_share = |it: &Tile| {
            it.least_penetration(tile).1 <= limit || tile.least_penetration(it).1 <= limit
        };
        self.target.set.counts()[0] == 1 || others.iter().any(may_share)
    }

    /// A cheap test that slides the piece along the edges. If that finds room, the much slower
    /// [`prove_no_room`](Self::prove_no_room) would fail.
    fn finds_room_along_edges(&self) -> bool {
        let poses = self.target.set.poses().iter().filter(|pose| pose.kind == 0);
        let pieces: Vec<SampledPiece> = poses.copied().map(SampledPiece::new).collect();
        let edges = self.target.simplified().sides().iter();
        let edges = edges.filter(|edge| edge.step().length() > STRIDE);
        let pairs = edges.flat_map(|edge| pieces.iter().map(move |piece| (edge, piece)));
        let (mut found, mut tries) = (Vec::new(), 0..self.max_tries);
        for is_flush in [true, false] {
            for (edge, piece) in pairs.clone() {
                let (heading, length) = (edge.step().unit(), edge.step().length());
                let side = piece.tile.sides()[0].length;
                let flush = [0.0, length - side].into_iter().filter(|_| is_flush);
                let slid = (1..MAX_STRIDES).map(|strides| f64::from(strides) * STRIDE - side);
                let slid = slid.take_while(|&start| !is_flush && start < length);
                for (start, _) in flush.chain(slid).zip(&mut tries) {
                    let to = edge.from + heading * start;
                    if self.may_fit(piece, heading, to, [RESOLUTION / 2.0, 0.0]) {
                        let tile = piece.tile.moved(Point::default(), heading, to);
                        if self.completes_placement(&tile, &found) {
                            return true;
                        }
                        let is_new = !found.iter().rev().any(|it| it.is_near(&tile, RESOLUTION));
                        if is_new && found.len() < MAX_POSES {
                            found.push(tile);
                        }
                    }
                }
            }
        }
        false
    }

    /// The branch and bound. `None` if there may be room, or a limit is reached.
    fn prove_no_room(&self) -> Option<Reason> {
        let (target, faces) = (self.target, self.faces());
        let radius = faces[0]
            .tile
            .vertices()
            .map(Point::length)
            .fold(0.0, f64::max);
        let [low, high] = bounds(target.rings.iter().flatten().copied());
        let whole = |face| PoseBox {
            face,
            centre: (low + high) * 0.5,
            shift: (high.x - low.x).max(high.y - low.y) / 2.0 + self.tolerance,
            heading: Point::new(1.0, 0.0),
            turn: PI,
        };
        let mut pending: Vec<PoseBox> = (0..faces.len()).map(whole).collect();
        let mut possible: Vec<Tile> = Vec::new();
        let mut widest = (f64::MIN, low);
        for _ in 0..self.max_tries {
            let Some(poses) = pending.pop() else {
                let at = possible.first().map_or(widest.1, Tile::centre);
                return Some(Reason::NoRoom {
                    piece: target.set.kind(0).clone(),
                    fitting: possible.len().min(1),
                    at: target.frame.to_input(at),
                });
            };
            let face = &faces[poses.face];
            if !self.may_fit(
                face,
                poses.heading,
                poses.centre,
                [poses.shift * SQRT_2, poses.turn],
            ) {
                if possible.is_empty()
                    && let (true, gap) = target.simplified().locate(poses.centre)
                    && gap.length() > widest.0
                {
                    widest = (gap.length(), poses.centre);
                }
            } else if poses.displacement(radius) > RESOLUTION {
                poses.branch(radius, &mut pending);
            } else {
                let tile = (face.tile).moved(Point::default(), poses.heading, poses.centre);
                if (possible.iter().rev()).any(|other| other.is_near(&tile, 2.0 * RESOLUTION)) {
                    continue;
                }
                if possible.len() == MAX_POSES || self.completes_placement(&tile, &possible) {
                    return None;
                }
                possible.push(tile);
            }
        }
        None
    }

    /// The largest piece about its centre, and its mirror image if that is different and allowed.
    fn faces(&self) -> Vec<SampledPiece> {
        let set = self.target.set;
        let fronts = Tile::poses(0, set.kind(0).outline(), false);
        let back = set.poses().get(fronts.len()).filter(|pose| pose.kind == 0);
        let centred = |it: &Tile| it.moved(it.centre(), Point::new(1.0, 0.0), Point::default());
        let faces = fronts.first().into_iter().chain(back);
        faces.map(centred).map(SampledPiece::new).collect()
    }
}

impl PoseBox {
    /// How far a point at `radius` from the centre can move within the box.
    fn displacement(&self, radius: f64) -> f64 {
        self.shift * SQRT_2 + self.turn * radius
    }

    /// Halves the angles or quarters the positions, whichever moves points further.
    fn branch(self, radius: f64, pending: &mut Vec<Self>) {
        if self.turn * radius > self.shift * SQRT_2 {
            let turn = self.turn / 2.0;
            let left = Point::heading(turn);
            let headings = [self.heading.rotated_back(left), self.heading.rotated(left)];
            pending.extend(headings.map(|heading| Self {
                heading,
                turn,
                ..self
            }));
        } else {
            let shift = self.shift / 2.0;
            let quarter = |way: [f64; 2]| Self {
                centre: self.centre + Point::from(way) * shift,
                shift,
                ..self
            };
            pending.extend([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(quarter));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, PieceSet, Style};

    #[test]
    fn room_along_the_edges_is_never_disproved() {
        let others = Generator::new(2).with_pieces(PieceSet::sei_shonagon());
        let (others, set) = (others.with_style(Style::Lattice), PieceSet::tangram());
        for number in 0..60 {
            let figure = others.figure(number).unwrap().silhouette;
            let target = Target::new(&figure, &set, 1.0, 0.05, Default::default());
            let space = FreeSpace::new(&target);
            assert!(
                !space.finds_room_along_edges() || space.prove_no_room().is_none(),
                "{number}"
            );
        }
    }
}

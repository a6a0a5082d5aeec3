//! Whether there is room anywhere for the largest pieces, by branch and bound over their poses.

use std::f64::consts::PI;

use crate::geometry::{bounds, nearest_on};
use crate::pieces::Tile;
use crate::tolerant::{self, SKETCH_ERROR, Target};
use crate::{Point, Reason};

/// A range of poses this narrow is not divided further. In legs.
const FINEST: f64 = 0.07;
/// After this many poses that may fit, ranges, or edges looked at, nothing is claimed.
const MAX_POSES: usize = 500;
const MAX_RANGES: usize = 40_000;
const MAX_WORK: usize = 2_000_000;

/// The poses within `shift` each way of `centre`, and `turn` each way of `angle`.
#[derive(Clone, Copy)]
struct Range {
    face: usize,
    centre: Point,
    shift: f64,
    angle: f64,
    turn: f64,
}

/// A proof that the largest piece fits nowhere, or that two of them do not fit at once.
pub(crate) fn no_room(target: &Target) -> Option<Reason> {
    let (set, tolerance) = (target.set, target.tolerance * (1.0 + SKETCH_ERROR));
    let needs_two = set.counts()[0] > 1;
    if tolerant::has_room_along_edges(target, needs_two) {
        return None;
    }
    let faces = faces(target);
    let radius = |tile: &Tile| {
        tile.vertices()
            .map(|at| (at - tile.centre()).length())
            .fold(0.0, f64::max)
    };
    let radius = radius(&faces[0]);
    let [low, high] = bounds(target.rings.iter().flatten().copied());
    let whole = |face| Range {
        face,
        centre: (low + high) * 0.5,
        shift: (high.x - low.x).max(high.y - low.y) / 2.0 + tolerance,
        angle: 0.0,
        turn: PI,
    };
    let mut pending: Vec<Range> = (0..faces.len()).map(whole).collect();
    let mut possible: Vec<Tile> = Vec::new();
    let mut roomiest = (f64::MIN, low);
    for _ in 0..MAX_RANGES.min(MAX_WORK / target.sketch().sides().len().max(1)) {
        let Some(range) = pending.pop() else {
            let at = possible.first().map_or(roomiest.1, Tile::centre);
            return Some(Reason::NoRoom {
                piece: set.kind(0).clone(),
                fitting: possible.len().min(1),
                at: target.frame.to_input(at),
            });
        };
        let face = &faces[range.face];
        let tile = face.moved(face.centre(), Point::heading(range.angle), range.centre);
        // No point of the piece moves further than this within the range.
        let play =
            |at: Point| range.shift * 2f64.sqrt() + range.turn * (at - range.centre).length();
        let is_out = |at: Point| (target.sketch().nearest(at) - at).length() > tolerance + play(at);
        if samples(&tile).any(is_out) {
            if target.holds(range.centre) {
                let edge = nearest_on(target.sketch().sides().iter().copied(), range.centre);
                let depth = (edge - range.centre).length();
                roomiest = if depth > roomiest.0 {
                    (depth, range.centre)
                } else {
                    roomiest
                };
            }
        } else if range.shift * 2f64.sqrt() + range.turn * radius > FINEST {
            range.divide(radius, &mut pending);
        } else if !possible
            .iter()
            .rev()
            .any(|other| other.is_near(&tile, 2.0 * FINEST))
        {
            // Each pose that is kept stands for all those within three times `FINEST` of it.
            let may_share = |other: &Tile| other.overlap(&tile) <= 2.0 * tolerance + 6.0 * FINEST;
            if !needs_two || possible.len() == MAX_POSES || possible.iter().any(may_share) {
                return None;
            }
            possible.push(tile);
        }
    }
    None
}

/// The largest piece, and its mirror image if that is different and allowed.
fn faces(target: &Target) -> Vec<Tile> {
    let fronts = Tile::poses(0, target.set.kind(0).outline(), false);
    let back = target
        .set
        .poses()
        .get(fronts.len())
        .filter(|pose| pose.kind == 0);
    fronts.first().into_iter().chain(back).copied().collect()
}

/// The vertices, points along each side, and the centre.
fn samples(tile: &Tile) -> impl Iterator<Item = Point> {
    let along = |share: f64| {
        tile.sides()
            .iter()
            .map(move |side| side.at(share * side.length))
    };
    [0.0, 0.5, 0.25, 0.75]
        .into_iter()
        .flat_map(along)
        .chain([tile.centre()])
}

impl Range {
    fn divide(self, radius: f64, pending: &mut Vec<Self>) {
        if self.turn * radius > self.shift * 2f64.sqrt() {
            let turn = self.turn / 2.0;
            let half = |hand: f64| Self {
                angle: self.angle + hand * turn,
                turn,
                ..self
            };
            pending.extend([-1.0, 1.0].map(half));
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

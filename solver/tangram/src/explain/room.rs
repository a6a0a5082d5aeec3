//! Whether there is room anywhere for the largest pieces, by branch and bound over their poses.

use std::cell::Cell;
use std::f64::consts::{PI, SQRT_2};

use crate::geometry::bounds;
use crate::pieces::Tile;
use crate::search::tolerant::{SKETCH_ERROR, Target};
use crate::{Point, Reason};

/// A range of poses this narrow is not divided further. In legs.
const FINEST: f64 = 0.07;
/// After this many poses that may fit, ranges, or edges looked at, nothing is claimed.
const MAX_POSES: usize = 500;
const MAX_RANGES: usize = 40_000;
const MAX_WORK: usize = 2_000_000;
/// How far a piece is slid along an edge at a time, in legs, and how often.
const STRIDE: f64 = 0.125;
const MAX_STRIDES: u32 = 100;

/// A proof that the largest piece fits nowhere, or that two of them do not fit at once.
pub(crate) fn no_room(target: &Target) -> Option<Reason> {
    let room = Room::new(target);
    match room.is_along_edges() {
        true => None,
        false => room.refute(),
    }
}

struct Room<'a> {
    target: &'a Target<'a>,
    tolerance: f64,
    max_tries: usize,
}

/// The largest piece, about a pivot at the origin.
struct Model {
    tile: Tile,
    /// The vertices, points along each side, and the centre, each with its distance from the pivot.
    samples: Vec<(Point, f64)>,
    /// The sample that was last found outside, which is likely to be so at the next pose too.
    suspect: Cell<usize>,
}

impl Model {
    fn new(tile: Tile) -> Self {
        let along = |share: f64| (tile.sides().iter()).map(move |it| it.at(share * it.length));
        let samples = [0.0, 0.5, 0.25, 0.75].into_iter().flat_map(along);
        let samples = samples.chain([tile.centre()]).map(|at| (at, at.length()));
        Self {
            tile,
            samples: samples.collect(),
            suspect: Cell::new(0),
        }
    }
}

/// The poses within `shift` each way of `centre`, and `turn` each way of `heading`.
#[derive(Clone, Copy)]
struct Range {
    face: usize,
    centre: Point,
    shift: f64,
    heading: Point,
    turn: f64,
}

impl<'a> Room<'a> {
    fn new(target: &'a Target<'a>) -> Self {
        Self {
            target,
            tolerance: target.tolerance * (1.0 + SKETCH_ERROR),
            max_tries: MAX_RANGES.min(MAX_WORK / target.sketch().sides().len().max(1)),
        }
    }

    /// Whether no sample is further out than the tolerance and its `play`, which may grow with its
    /// distance from the pivot.
    fn holds(&self, model: &Model, heading: Point, to: Point, play: impl Fn(f64) -> f64) -> bool {
        let (sketch, suspect) = (self.target.sketch(), model.suspect.get());
        let mut index = suspect;
        loop {
            let (sample, radius) = model.samples[index];
            let (is_inside, gap) = sketch.locate(sample.turned(heading) + to);
            if !is_inside & (gap.squared_length() > (self.tolerance + play(radius)).powi(2)) {
                model.suspect.set(index);
                return false;
            }
            index = if index + 1 == model.samples.len() {
                0
            } else {
                index + 1
            };
            if index == suspect {
                return true;
            }
        }
    }

    /// Whether `tile` is room enough, alone or beside one of the `others`.
    fn is_enough(&self, tile: &Tile, others: &[Tile]) -> bool {
        // Each pose that is kept stands for all those within three times `FINEST` of it.
        let limit = 2.0 * self.tolerance + 6.0 * FINEST;
        let may_share = |it: &Tile| it.way_out(tile).1 <= limit || tile.way_out(it).1 <= limit;
        self.target.set.counts()[0] == 1 || others.iter().any(may_share)
    }

    /// Whether sliding the piece along the edges finds so nearly enough room that
    /// [`refute`](Self::refute) would fail, at far more cost.
    fn is_along_edges(&self) -> bool {
        let poses = self.target.set.poses().iter().filter(|pose| pose.kind == 0);
        let models: Vec<Model> = poses.copied().map(Model::new).collect();
        let edges = self.target.sketch().sides().iter();
        let edges = edges.filter(|edge| edge.step().length() > STRIDE);
        let pairs = edges.flat_map(|edge| models.iter().map(move |model| (edge, model)));
        let (mut found, mut tries) = (Vec::new(), 0..self.max_tries);
        for is_flush in [true, false] {
            for (edge, model) in pairs.clone() {
                let (heading, length) = (edge.step().unit(), edge.step().length());
                let side = model.tile.sides()[0].length;
                let flush = [0.0, length - side].into_iter().filter(|_| is_flush);
                let slid = (1..MAX_STRIDES).map(|strides| f64::from(strides) * STRIDE - side);
                let slid = slid.take_while(|&start| !is_flush && start < length);
                for (start, _) in flush.chain(slid).zip(&mut tries) {
                    let to = edge.from + heading * start;
                    if self.holds(model, heading, to, |_| FINEST / 2.0) {
                        let tile = model.tile.moved(Point::default(), heading, to);
                        if self.is_enough(&tile, &found) {
                            return true;
                        }
                        let is_new = !found.iter().rev().any(|it| it.is_near(&tile, FINEST));
                        if is_new && found.len() < MAX_POSES {
                            found.push(tile);
                        }
                    }
                }
            }
        }
        false
    }

    fn refute(&self) -> Option<Reason> {
        let (target, faces) = (self.target, self.faces());
        let radius = faces[0].samples.iter().map(|it| it.1).fold(0.0, f64::max);
        let [low, high] = bounds(target.rings.iter().flatten().copied());
        let whole = |face| Range {
            face,
            centre: (low + high) * 0.5,
            shift: (high.x - low.x).max(high.y - low.y) / 2.0 + self.tolerance,
            heading: Point::new(1.0, 0.0),
            turn: PI,
        };
        let mut pending: Vec<Range> = (0..faces.len()).map(whole).collect();
        let mut possible: Vec<Tile> = Vec::new();
        let mut roomiest = (f64::MIN, low);
        for _ in 0..self.max_tries {
            let Some(range) = pending.pop() else {
                let at = possible.first().map_or(roomiest.1, Tile::centre);
                return Some(Reason::NoRoom {
                    piece: target.set.kind(0).clone(),
                    fitting: possible.len().min(1),
                    at: target.frame.to_input(at),
                });
            };
            let face = &faces[range.face];
            if !self.holds(face, range.heading, range.centre, |it| range.play(it)) {
                if possible.is_empty()
                    && let (true, gap) = target.sketch().locate(range.centre)
                    && gap.length() > roomiest.0
                {
                    roomiest = (gap.length(), range.centre);
                }
            } else if range.play(radius) > FINEST {
                range.divide(radius, &mut pending);
            } else {
                let tile = (face.tile).moved(Point::default(), range.heading, range.centre);
                if (possible.iter().rev()).any(|other| other.is_near(&tile, 2.0 * FINEST)) {
                    continue;
                }
                if possible.len() == MAX_POSES || self.is_enough(&tile, &possible) {
                    return None;
                }
                possible.push(tile);
            }
        }
        None
    }

    /// The largest piece about its centre, and its mirror image if that is different and allowed.
    fn faces(&self) -> Vec<Model> {
        let set = self.target.set;
        let fronts = Tile::poses(0, set.kind(0).outline(), false);
        let back = set.poses().get(fronts.len()).filter(|pose| pose.kind == 0);
        let centred = |it: &Tile| it.moved(it.centre(), Point::new(1.0, 0.0), Point::default());
        let faces = fronts.first().into_iter().chain(back);
        faces.map(centred).map(Model::new).collect()
    }
}

impl Range {
    /// How far a point at `radius` from the centre can move within the range.
    fn play(&self, radius: f64) -> f64 {
        self.shift * SQRT_2 + self.turn * radius
    }

    fn divide(self, radius: f64, pending: &mut Vec<Self>) {
        if self.turn * radius > self.shift * SQRT_2 {
            let turn = self.turn / 2.0;
            let left = Point::heading(turn);
            let headings = [self.heading.turned_back(left), self.heading.turned(left)];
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
    fn room_along_the_edges_is_never_refuted() {
        let others = Generator::new(2).with_pieces(PieceSet::sei_shonagon());
        let (others, set) = (others.with_style(Style::Lattice), PieceSet::tangram());
        for number in 0..60 {
            let figure = others.figure(number).unwrap().silhouette;
            let target = Target::new(&figure, &set, 1.0, 0.05);
            let room = Room::new(&target);
            assert!(
                !room.is_along_edges() || room.refute().is_none(),
                "{number}"
            );
        }
    }
}

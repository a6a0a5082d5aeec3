//! Undoing a stretch or a perspective.
//!
//! The sides of a tangram run at multiples of 45° to each other, unless pieces are turned. So the
//! projective map that brings most sides nearest to that is sought, by compass search from many
//! starts. It is only a proposal: the straightened figure still has to be solved.

use super::roughness::{is_long, plain_rings};
use crate::geometry::shape::off_eighths;
use crate::geometry::{Frame, Segment, sides};
use crate::{Distortion, Point, Silhouette};

/// The most that one direction may be stretched against another.
const MAX_STRETCH: f64 = 1.6;
/// The most that the scale may change over a leg.
const MAX_TILT: f64 = 0.13;
/// With fewer sides, a perspective can turn almost any shape into a tangram.
const MIN_SIDES_FOR_TILT: usize = 6;
/// A side that is further than this from its direction, in legs, counts less and less.
const OUTLIER: f64 = 0.05;
/// How many of the best starts are refined, and how many of the results are proposed.
const STARTS: usize = 6;
const PROPOSALS: usize = 3;

/// A stretch that keeps areas, after a perspective about the middle of the figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Homography {
    frame: Frame,
    stretch: Point,
    tilt: Point,
}

impl Homography {
    fn stretched(at: Point, by: Point) -> Point {
        let mirrored = Point::new(by.x * at.x + by.y * at.y, by.y * at.x - by.x * at.y);
        (at + mirrored) * (1.0 / (1.0 - by.squared_length()).sqrt())
    }

    fn in_legs(&self, at: Point) -> Point {
        Self::stretched(at * (1.0 / (1.0 + self.tilt.dot(at))), self.stretch)
    }

    pub fn straighten(&self, at: Point) -> Point {
        self.frame.to_input(self.in_legs(self.frame.to_legs(at)))
    }

    pub fn undo(&self, at: Point) -> Point {
        let at = Self::stretched(self.frame.to_legs(at), -self.stretch);
        self.frame.to_input(at * (1.0 / (1.0 - self.tilt.dot(at))))
    }

    /// How much longer it makes one direction than another.
    fn ratio(&self) -> f64 {
        (1.0 + self.stretch.length()) / (1.0 - self.stretch.length())
    }

    pub fn kind(&self) -> Distortion {
        match self.tilt == Point::default() {
            true => Distortion::Stretch,
            false => Distortion::Perspective,
        }
    }

    pub fn applied_to(&self, silhouette: &Silhouette) -> Option<Silhouette> {
        let ring = |ring: &Vec<Point>| ring.iter().map(|&at| self.straighten(at)).collect();
        let mut straight =
            Silhouette::from_boundary(silhouette.rings().iter().map(ring).collect()).ok()?;
        straight.pixel_size = silhouette.pixel_size;
        Some(straight)
    }
}

/// The long sides of a figure, in legs from its middle.
struct Sides {
    all: Vec<Segment>,
    identity: Homography,
    /// The distance of the furthest vertex.
    reach: f64,
}

impl Sides {
    fn map(&self, [a, b, c, d]: [f64; 4]) -> Homography {
        Homography {
            stretch: Point::new(a, b),
            tilt: Point::new(c, d),
            ..self.identity
        }
    }

    /// How far the sides are from multiples of 45° to one another, with Cauchy's loss.
    fn cost(&self, parameters: [f64; 4]) -> f64 {
        let map = self.map(parameters);
        let tilt = map.tilt.length();
        if map.ratio() > MAX_STRETCH || tilt > MAX_TILT || tilt * self.reach > 0.45 {
            return f64::INFINITY;
        }
        // A direction to the eighth power is the same for every multiple of 45°.
        let powered = |side: &Segment| {
            let direction = (map.in_legs(side.to) - map.in_legs(side.from)).unit();
            let power = (0..3).fold(direction, |it, _| it.rotated(it));
            (power, side.step().squared_length().recip())
        };
        let powers = Vec::from_iter(self.all.iter().map(powered));
        let pairs = (0..powers.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let loss = pairs.map(|pair| pair.map(|it| powers[it])).map(|[a, b]| {
            let squared = (a.0 - b.0).squared_length() / 64.0 / (a.1 + b.1);
            squared / (squared + OUTLIER * OUTLIER)
        });
        // Of maps that do equally well, the mildest is preferred.
        let size: f64 = parameters.iter().map(|it| it * it).sum();
        loss.sum::<f64>() / (powers.len() * powers.len()) as f64 + 0.01 * size
    }

    /// Compass search over the first `free` parameters.
    fn refined(&self, mut at: [f64; 4], free: usize) -> (f64, [f64; 4]) {
        let (mut least, mut step) = (self.cost(at), 0.03);
        for _ in 0..120 {
            let before = least;
            for (axis, sign) in (0..free).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let mut next = at;
                next[axis] += sign * step * if axis < 2 { 1.0 } else { 0.6 };
                let cost = self.cost(next);
                if cost < least {
                    (least, at) = (cost, next);
                }
            }
            step *= if least < before { 1.0 } else { 0.5 };
            if step < 2e-4 {
                break;
            }
        }
        (least, at)
    }

    /// The best few distinct minima that are reached from the best of `starts`.
    fn minima(&self, starts: impl Iterator<Item = [f64; 4]>, free: usize) -> Vec<[f64; 4]> {
        let mut found = Vec::from_iter(starts.map(|it| (self.cost(it), it)));
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.truncate(STARTS * free / 2);
        found
            .iter_mut()
            .for_each(|it| *it = self.refined(it.1, free));
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut distinct: Vec<[f64; 4]> = Vec::new();
        for (_, at) in found.into_iter().filter(|it| it.0.is_finite()) {
            let is_near = |old: &[f64; 4]| old.iter().zip(at).all(|(a, b)| (a - b).abs() < 0.008);
            distinct.extend((!distinct.iter().any(is_near)).then_some(at));
        }
        distinct.truncate(PROPOSALS);
        distinct
    }

    /// If the sides run only two ways at right angles, no angle shows a stretch along one of them.
    /// Then every such stretch is proposed, mildest first.
    fn along_axes(&self) -> Vec<[f64; 4]> {
        let axis = self.all[0].step().unit();
        let is_square = |side: &Segment| {
            let along = side.step().unit().dot(axis).abs();
            off_eighths(axis, side.step()) < 0.03 && !(0.3..0.9).contains(&along)
        };
        let steps = (2..=30).flat_map(|step| [step, -step]);
        let steps = steps.filter(|_| self.all.iter().all(is_square));
        let stretches = steps.map(|step| axis.rotated(axis) * (0.0075 * f64::from(step)));
        stretches.map(|it| [it.x, it.y, 0.0, 0.0]).collect()
    }
}

/// The maps that may straighten `silhouette`, whose leg is about `leg`. Stretches come first.
pub(super) fn proposals(silhouette: &Silhouette, leg: f64) -> Vec<Homography> {
    let [low, high] = silhouette.bounds();
    let frame = Frame {
        origin: (low + high) * 0.5,
        unit: leg,
    };
    let (rings, shift) = (
        plain_rings(silhouette, leg),
        frame.to_legs(silhouette.rings()[0][0]),
    );
    let long = rings.iter().flat_map(|it| sides(it)).filter(is_long);
    let all = Vec::from_iter(long.map(|it| Segment {
        from: it.from + shift,
        to: it.to + shift,
    }));
    if !(3..=60).contains(&all.len()) {
        return Vec::new();
    }
    let (stretch, tilt) = Default::default();
    let sides = Sides {
        all,
        identity: Homography {
            frame,
            stretch,
            tilt,
        },
        reach: frame.to_legs(high).length(),
    };
    let grid = |steps: i32, size: f64| {
        let line = move || (-steps..=steps).map(move |it| f64::from(it) * size);
        line().flat_map(move |a| line().map(move |b| [a, b]))
    };
    let mut found = sides.along_axes();
    if found.is_empty() {
        found = sides.minima(grid(7, 0.03).map(|[a, b]| [a, b, 0.0, 0.0]), 2);
        if sides.all.len() >= MIN_SIDES_FOR_TILT {
            let starts =
                grid(3, 0.06).flat_map(|[a, b]| grid(2, 0.04).map(move |[c, d]| [a, b, c, d]));
            found.extend(sides.minima(starts, 4));
        }
    }
    let maps = found.into_iter().map(|it| sides.map(it));
    maps.filter(|it| it.ratio() > 1.015 || it.tilt.length() > 0.004)
        .collect()
}

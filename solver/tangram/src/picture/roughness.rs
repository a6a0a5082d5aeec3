//! How roughly a figure is drawn, measured without any search.
//!
//! An exact drawing, whether of a tangram or not, has straight sides, and sides that are nearly
//! parallel are exactly so. That also holds once it is stretched. If its pieces are turned by
//! small angles, its corners are still multiples of 45°. A rough drawing has neither.

use crate::geometry::shape::{off_eighths, weighted_quantile};
use crate::geometry::simplify::simplify;
use crate::geometry::{Segment, nearest_on, sides};
use crate::{Point, Silhouette};

/// In legs: the wobble that is taken for part of a side, and the shortest side with a direction.
const WOBBLE: f64 = 0.06;
const MIN_SIDE: f64 = 0.35;
/// Sides that are within this sine of parallel are taken to be meant so.
const MAX_SLANT: f64 = 0.25;
/// In radians. The corners of pieces turn by 45° at least.
const MAX_CURVE_TURN: f64 = 0.62;
/// A few sides may be off by design, and then the drawing is still clean.
const MIN_PAIRS: usize = 3;
const MIN_ALIGNMENT: f64 = 0.7;
/// No figure of a few pieces has more sides.
const MAX_SIDES: usize = 120;

/// The rings without their wobble, in legs.
pub(super) fn plain_rings(silhouette: &Silhouette, leg: f64) -> Vec<Vec<Point>> {
    let origin = silhouette.rings()[0][0];
    let plain = |ring: &Vec<Point>| {
        let ring = Vec::from_iter(ring.iter().map(|&at| (at - origin) * (1.0 / leg)));
        simplify(&ring, WOBBLE)
    };
    let rings = silhouette.rings().iter().map(plain);
    rings.filter(|ring| ring.len() > 2).collect()
}

pub(super) fn is_long(side: &Segment) -> bool {
    side.step().length() >= MIN_SIDE
}

/// The long sides that are not chords of a curve, which turns gently the same way at both ends.
fn straight_sides(ring: &[Point]) -> impl Iterator<Item = Segment> {
    let all = Vec::from_iter(sides(ring));
    let turn = |a: Segment, b: Segment| a.step().cross(b.step()).atan2(a.step().dot(b.step()));
    (0..all.len()).filter_map(move |at| {
        let [before, own, after] = [all.len() - 1, 0, 1].map(|step| all[(at + step) % all.len()]);
        let (first, second) = (turn(before, own), turn(own, after));
        let is_chord = first * second > 0.0 && first.abs().max(second.abs()) < MAX_CURVE_TURN;
        (is_long(&own) && !is_chord).then_some(own)
    })
}

/// The length by which an angle between two sides turns into the error of one vertex.
fn lever(a: Segment, b: Segment) -> f64 {
    (2.0 / a.step().squared_length() + 2.0 / b.step().squared_length())
        .sqrt()
        .recip()
}

/// About the standard deviation of a vertex from where it should be, in legs. `unevenness` is how
/// much the widths of its seams vary.
pub(super) fn roughness(silhouette: &Silhouette, leg: f64, unevenness: f64) -> f64 {
    let rings = plain_rings(silhouette, leg);
    let long = Vec::from_iter(rings.iter().flat_map(|it| straight_sides(it)));
    if long.len() > MAX_SIDES {
        return 0.0;
    }
    let pairs = (0..long.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let slants = pairs
        .map(|pair| pair.map(|it| long[it]))
        .filter_map(|[a, b]| {
            let sine = a.step().unit().cross(b.step().unit()).abs();
            (sine < MAX_SLANT).then(|| (sine * lever(a, b), 1.0))
        });
    let slants = Vec::from_iter(slants);
    let corners = rings
        .iter()
        .flat_map(|it| sides(it).zip(sides(it).cycle().skip(1)));
    // Where pieces are turned every way, only their own corners say how true the drawing is.
    let is_aligned = alignment(&long) > MIN_ALIGNMENT;
    let is_convex = |a: &Segment, b: &Segment| a.step().cross(b.step()) > 0.0;
    let corners =
        corners.filter(|(a, b)| is_long(a) && is_long(b) && (is_aligned || is_convex(a, b)));
    let corners = corners.map(|(a, b)| (off_eighths(a.step(), b.step()) * lever(a, b), 1.0));
    // The divisors are these quantiles of the size of a standard normal variable.
    let by_corners = weighted_quantile(corners, 0.7).map_or(0.0, |it| it / 1.04);
    let by_slants = (slants.len() >= MIN_PAIRS).then(|| weighted_quantile(slants, 0.45));
    let by_slants = by_slants.flatten().map_or(0.0, |it| it / 0.6);
    let by_seams = if is_aligned { unevenness / 3.0 } else { 0.0 };
    by_slants
        .min(1.5 * by_corners)
        .max(by_seams)
        .max(waviness(silhouette, &long, leg))
}

/// 1 if all sides are at multiples of 45° to each other, and near 0 if they run every way.
fn alignment(all: &[Segment]) -> f64 {
    let eighth_power = |side: &Segment| (0..3).fold(side.step().unit(), |it, _| it.rotated(it));
    let sum = all
        .iter()
        .map(eighth_power)
        .fold(Point::default(), |sum, it| sum + it);
    sum.length() / all.len() as f64
}

/// How far the outline strays to both sides of its straight sides. A curve strays to one.
fn waviness(silhouette: &Silhouette, long: &[Segment], leg: f64) -> f64 {
    let origin = silhouette.rings()[0][0];
    let mut strays = vec![[0.0f64; 2]; long.len()];
    let vertices = silhouette.rings().iter().flatten();
    for &at in vertices.step_by(silhouette.rings()[0].len() / 500 + 1) {
        let at = (at - origin) * (1.0 / leg);
        for (side, stray) in long.iter().zip(&mut strays) {
            if (nearest_on([*side].into_iter(), at) - at).length() <= WOBBLE {
                let across = side.step().unit().cross(at - side.from);
                *stray = [stray[0].max(across), stray[1].max(-across)];
            }
        }
    }
    let both = long
        .iter()
        .zip(strays)
        .map(|(side, [a, b])| (a.min(b), side.step().length()));
    weighted_quantile(both, 0.6).unwrap_or(0.0)
}

/// Whether much of the outline is too wiggly to be the sides of any polygon that was meant.
pub(super) fn is_ragged(silhouette: &Silhouette, leg: f64) -> bool {
    let rings = plain_rings(silhouette, leg);
    let all = || rings.iter().flat_map(|it| sides(it));
    let short = all().filter(|side| side.step().length() < 0.2).count();
    short > 8 || all().count() > 60
}

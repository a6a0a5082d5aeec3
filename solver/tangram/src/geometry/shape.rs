//! Measures of a polygon's shape: its hull, its corners, and the sides that run along each other.

use super::{Point, Segment, fast_min, nearest_on, sides};

/// Sides face each other if they are within 15° of opposite. This is the tangent of that.
const FACING_SLOPE: f64 = 0.267_642;
/// More pairs of sides than this are not compared. No figure of a few pieces has so many.
const MAX_PAIRS: usize = 250_000;

/// By Andrew's monotone chain (1979). It runs anticlockwise, with y up.
pub(crate) fn convex_hull(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut points = Vec::from_iter(points);
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &next in points {
            while let [.., a, b] = chain[..]
                && (b - a).cross(next - a) <= 0.0
            {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

pub(crate) fn contains(ring: &[Point], point: Point) -> bool {
    sides(ring).map(|side| side.winding(point)).sum::<i32>() != 0
}

/// The least distance between two rings that do not cross.
pub(crate) fn ring_distance(a: &[Point], b: &[Point]) -> f64 {
    let from = |points: &[Point], ring: &[Point]| {
        let distance = |&at: &Point| (nearest_on(sides(ring), at) - at).length();
        // A sample is near enough for a ring of very many points.
        let sample = points.iter().step_by(points.len() / 200 + 1);
        sample.map(distance).fold(f64::INFINITY, f64::min)
    };
    from(a, b).min(from(b, a))
}

/// The angle in radians between two directions, less the nearest multiple of 45°.
pub(crate) fn off_eighths(a: Point, b: Point) -> f64 {
    let eighths = a.cross(b).atan2(a.dot(b)) / std::f64::consts::FRAC_PI_4;
    (eighths - eighths.round()).abs() * std::f64::consts::FRAC_PI_4
}

/// A stretch along which two sides run opposite ways.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    /// Above 0 if the inside lies between the sides, as in a line, and below for a seam.
    pub width: f64,
    pub length: f64,
}

/// The strips between a side of `own` and one of `others` that are at most `max_width` wide.
pub(crate) fn strips(own: &[Segment], others: &[Segment], max_width: f64) -> Vec<Strip> {
    let mut found = Vec::new();
    if own.len() * others.len() > MAX_PAIRS {
        return found;
    }
    for side in own {
        let length = side.step().length();
        let direction = side.step() * (1.0 / length);
        for other in others {
            let run = other.step().rotated_back(direction);
            let end = (other.to - side.from).rotated_back(direction);
            // Both tests share one branch, which then nearly always goes the same way.
            let nearness = 2.0 * max_width + run.y.abs() - end.y.abs();
            if fast_min(nearness, -FACING_SLOPE * run.x - run.y.abs()) <= 0.0 {
                continue;
            }
            let (from, to) = (end.x.max(0.0), (end.x - run.x).min(length));
            let [a, b] = [from, to].map(|x| end.y + (x - end.x) * run.y / run.x);
            let strip = Strip {
                width: a.midpoint(b),
                length: to - from,
            };
            // A wedge that opens widely is a notch or a tip.
            if strip.length > 0.0 && strip.width.abs() <= max_width && (a - b).abs() <= max_width {
                found.push(strip);
            }
        }
    }
    found
}

/// The value that `share` of the weight lies at or below, from pairs of value and weight.
pub(crate) fn weighted_quantile(
    samples: impl IntoIterator<Item = (f64, f64)>,
    share: f64,
) -> Option<f64> {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = share * samples.iter().map(|it| it.1).sum::<f64>();
    let reaches = |(_, weight): &&(f64, f64)| {
        rest -= weight;
        rest <= 0.0
    };
    samples
        .iter()
        .find(reaches)
        .or(samples.last())
        .map(|it| it.0)
}

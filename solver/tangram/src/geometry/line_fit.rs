//! Recovering a polygon from a noisy contour, by split and merge.
//!
//! Douglas-Peucker splits the contour into stretches. A line is fitted to each by total least
//! squares (Pearson, 1901, *On lines and planes of closest fit to systems of points in space*).
//! Neighbours that are nearly collinear are merged, and the rest are intersected to restore sharp
//! corners.
//!
//! Lengths are in multiples of `noise`: how far the contour may be from the true edge, such as one
//! pixel. The constants are heuristic. They were chosen by trial and not optimised, and the rates
//! that they give on real and generated figures are in `docs/tangram-searches.md`.

use std::ops::Range;

use crate::Point;
use crate::geometry::simplify::corner_indices;
use crate::geometry::{Segment, centre, nearest_on};

/// A shorter stretch has no reliable direction, and is usually a blunted tip.
const MIN_LINE: f64 = 5.0;
/// Points this near the end of a stretch belong to a rounded corner, and are left out of the fit.
const CORNER_RADIUS: f64 = 1.5;
/// How far a restored tip may be from the traced edge.
const MAX_TIP_DISTANCE: f64 = 4.0;
/// Merging is quadratic, so it stops once each point of a long contour has been refitted this often
/// on average. The lines that are left unmerged still follow the contour.
const MAX_REFITS: usize = 100;

/// A straight stretch of the edge.
struct Line {
    /// Indices into the ring, which may run past its end.
    span: Range<usize>,
    /// The points that the line is fitted to.
    points: Vec<Point>,
    through: Point,
    direction: Point,
}

impl Line {
    /// Fits by total least squares. Squaring each offset as a complex number doubles its angle, so
    /// the sum has twice the angle of the principal axis.
    fn fitted(span: Range<usize>, points: Vec<Point>) -> Self {
        let through = centre(&points);
        let doubled = points.iter().fold(Point::default(), |sum, &point| {
            sum + (point - through).rotated(point - through)
        });
        Self {
            span,
            points,
            through,
            direction: Point::heading(doubled.y.atan2(doubled.x) / 2.0),
        }
    }

    fn distance(&self, point: Point) -> f64 {
        self.direction.cross(point - self.through).abs()
    }

    /// The projection of `point` onto the line.
    fn foot(&self, point: Point) -> Point {
        self.through + self.direction * self.direction.dot(point - self.through)
    }

    /// The sum of the squared distances to its points.
    fn squared_error(&self) -> f64 {
        self.points
            .iter()
            .map(|&point| self.distance(point).powi(2))
            .sum()
    }

    fn ends(&self) -> [Point; 2] {
        [0, self.points.len() - 1].map(|index| self.foot(self.points[index]))
    }
}

struct Contour<'a> {
    ring: &'a [Point],
    noise: f64,
}

/// The polygon that `ring` is a tracing of.
pub(crate) fn straighten(ring: &[Point], noise: f64) -> Vec<Point> {
    let contour = Contour { ring, noise };
    let corners = corner_indices(ring, noise);
    let ends = corners
        .iter()
        .skip(1)
        .copied()
        .chain([corners[0] + ring.len()]);
    let mut lines: Vec<Line> = (corners.iter().zip(ends))
        .filter_map(|(&start, end)| contour.line(start..end))
        .collect();
    let (mut index, mut refitted) = (0, 0);
    while lines.len() > 2 && index < lines.len() && refitted < MAX_REFITS * ring.len().max(10_000) {
        let next = (index + 1) % lines.len();
        refitted += lines[index].points.len() + lines[next].points.len() + lines.len() / 8;
        match contour.merged(&lines[index], &lines[next]) {
            Some(line) => {
                lines[index] = line;
                lines.remove(next);
            }
            None => index += 1,
        }
    }
    if lines.len() < 2 {
        return corners.into_iter().map(|index| contour.at(index)).collect();
    }
    let pairs = lines.iter().zip(lines.iter().cycle().skip(1));
    pairs
        .flat_map(|(before, after)| contour.junction(before, after))
        .collect()
}

impl Contour<'_> {
    fn at(&self, index: usize) -> Point {
        self.ring[index % self.ring.len()]
    }

    /// The line through a stretch, unless the stretch is too short.
    fn line(&self, span: Range<usize>) -> Option<Line> {
        let ends = [self.at(span.start), self.at(span.end)];
        let is_clear = |point: &Point| {
            ends.iter()
                .all(|&end| (end - *point).length() >= CORNER_RADIUS * self.noise)
        };
        let points: Vec<Point> = span
            .clone()
            .map(|index| self.at(index))
            .filter(is_clear)
            .collect();
        let is_long = (ends[1] - ends[0]).length() >= MIN_LINE * self.noise;
        (is_long && points.len() > 2).then(|| Line::fitted(span, points))
    }

    /// The traced points from the end of one line to the start of the next.
    fn between(&self, before: &Line, after: &Line) -> Vec<Point> {
        let count = (after.span.start + 3 * self.ring.len() - before.span.end) % self.ring.len();
        (0..=count)
            .map(|step| self.at(before.span.end + step))
            .collect()
    }

    /// One line for both, if it fits about as well and only a small bump lies between them.
    fn merged(&self, before: &Line, after: &Line) -> Option<Line> {
        let between = self.between(before, after);
        let span = before.span.start..before.span.end + between.len() - 1 + after.span.len();
        let line = Line::fitted(span, [&before.points[..], &after.points].concat());
        let fewer = before.points.len().min(after.points.len()) as f64;
        let runs = [before, after].map(|line| line.ends()[1] - line.ends()[0]);
        let is_straight = runs[0].dot(runs[1]) > 0.0
            && line.squared_error() - before.squared_error() - after.squared_error()
                <= fewer * (0.5 * self.noise).powi(2);
        let is_small_bump = between
            .iter()
            .all(|&point| line.distance(point) <= 3.0 * self.noise);
        (is_straight && is_small_bump).then_some(line)
    }

    /// The vertices between two lines: their intersection if the contour passes near it, and
    /// otherwise the contour's own path from one to the other.
    fn junction(&self, before: &Line, after: &Line) -> Vec<Point> {
        let between = self.between(before, after);
        let along = (after.through - before.through).cross(after.direction)
            / before.direction.cross(after.direction);
        let corner = before.through + before.direction * along;
        let arms = [before.through, after.through].map(|from| Segment { from, to: corner });
        let deviates = |&point: &Point| {
            (nearest_on(arms.into_iter(), point) - point).length() > 2.0 * self.noise
        };
        if between
            .iter()
            .any(|&point| (point - corner).length() <= MAX_TIP_DISTANCE * self.noise)
            && !between.iter().any(deviates)
        {
            return vec![corner];
        }
        let ends = [
            before.foot(between[0]),
            after.foot(between[between.len() - 1]),
        ];
        let chord = Segment {
            from: ends[0],
            to: ends[1],
        };
        let is_detour = |point: &Point| (chord.nearest(*point) - *point).length() > self.noise;
        let detour = between.into_iter().filter(is_detour);
        [ends[0]]
            .into_iter()
            .chain(detour)
            .chain([ends[1]])
            .collect()
    }
}

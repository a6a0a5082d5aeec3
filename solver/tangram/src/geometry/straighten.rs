//! Fitting straight lines to a traced edge, and meeting them in sharp corners.
//!
//! Lengths here are in flaws: how far the edge may stray by accident, such as a pixel.

use std::ops::Range;

use crate::Point;
use crate::geometry::simplify::corner_indices;
use crate::geometry::{Segment, centre, nearest_on};

/// A shorter stretch has no reliable direction, and is usually a blunted tip.
const SHORTEST: f64 = 5.0;
/// This much at each end of a stretch is rounded off by the corner.
const ROUNDED: f64 = 1.5;
/// How far a restored tip may be from the traced edge.
const TIP: f64 = 4.0;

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
    /// By total least squares.
    fn fitted(span: Range<usize>, points: Vec<Point>) -> Self {
        let through = centre(&points);
        let doubled = points.iter().fold(Point::default(), |sum, &point| {
            sum + (point - through).turned(point - through)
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

    fn foot(&self, point: Point) -> Point {
        self.through + self.direction * self.direction.dot(point - self.through)
    }

    /// The sum of the squared distances to its points.
    fn misfit(&self) -> f64 {
        self.points
            .iter()
            .map(|&point| self.distance(point).powi(2))
            .sum()
    }

    fn ends(&self) -> [Point; 2] {
        [0, self.points.len() - 1].map(|index| self.foot(self.points[index]))
    }
}

struct Edge<'a> {
    ring: &'a [Point],
    flaw: f64,
}

/// The polygon that `ring` is a tracing of.
pub(crate) fn straighten(ring: &[Point], flaw: f64) -> Vec<Point> {
    let edge = Edge { ring, flaw };
    let corners = corner_indices(ring, flaw);
    let ends = corners
        .iter()
        .skip(1)
        .copied()
        .chain([corners[0] + ring.len()]);
    let mut lines: Vec<Line> = (corners.iter().zip(ends))
        .filter_map(|(&start, end)| edge.line(start..end))
        .collect();
    let mut index = 0;
    while lines.len() > 2 && index < lines.len() {
        let next = (index + 1) % lines.len();
        match edge.joined(&lines[index], &lines[next]) {
            Some(line) => {
                lines[index] = line;
                lines.remove(next);
            }
            None => index += 1,
        }
    }
    if lines.len() < 2 {
        return corners.into_iter().map(|index| edge.at(index)).collect();
    }
    let pairs = lines.iter().zip(lines.iter().cycle().skip(1));
    pairs
        .flat_map(|(before, after)| edge.junction(before, after))
        .collect()
}

impl Edge<'_> {
    fn at(&self, index: usize) -> Point {
        self.ring[index % self.ring.len()]
    }

    fn line(&self, span: Range<usize>) -> Option<Line> {
        let ends = [self.at(span.start), self.at(span.end)];
        let is_clear = |point: &Point| {
            ends.iter()
                .all(|&end| (end - *point).length() >= ROUNDED * self.flaw)
        };
        let points: Vec<Point> = span
            .clone()
            .map(|index| self.at(index))
            .filter(is_clear)
            .collect();
        let is_long = (ends[1] - ends[0]).length() >= SHORTEST * self.flaw;
        (is_long && points.len() > 2).then(|| Line::fitted(span, points))
    }

    /// The traced points from the end of one line to the start of the next.
    fn between(&self, before: &Line, after: &Line) -> Vec<Point> {
        let count = (after.span.start + 3 * self.ring.len() - before.span.end) % self.ring.len();
        (0..=count)
            .map(|step| self.at(before.span.end + step))
            .collect()
    }

    /// One line for both, if it fits about as well and only a speck lies between them.
    fn joined(&self, before: &Line, after: &Line) -> Option<Line> {
        let between = self.between(before, after);
        let span = before.span.start..before.span.end + between.len() - 1 + after.span.len();
        let line = Line::fitted(span, [&before.points[..], &after.points].concat());
        let fewer = before.points.len().min(after.points.len()) as f64;
        let runs = [before, after].map(|line| line.ends()[1] - line.ends()[0]);
        let is_straight = runs[0].dot(runs[1]) > 0.0
            && line.misfit() - before.misfit() - after.misfit()
                <= fewer * (0.5 * self.flaw).powi(2);
        let is_speck = between
            .iter()
            .all(|&point| line.distance(point) <= 3.0 * self.flaw);
        (is_straight && is_speck).then_some(line)
    }

    /// Where the two lines meet, if the traced edge bears that out, and otherwise the way that it
    /// takes from one to the other.
    fn junction(&self, before: &Line, after: &Line) -> Vec<Point> {
        let between = self.between(before, after);
        let along = (after.through - before.through).cross(after.direction)
            / before.direction.cross(after.direction);
        let corner = before.through + before.direction * along;
        let arms = [before.through, after.through].map(|from| Segment { from, to: corner });
        let strays = |&point: &Point| {
            (nearest_on(arms.into_iter(), point) - point).length() > 2.0 * self.flaw
        };
        if between
            .iter()
            .any(|&point| (point - corner).length() <= TIP * self.flaw)
            && !between.iter().any(strays)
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
        let is_detour = |point: &Point| (chord.nearest(*point) - *point).length() > self.flaw;
        let detour = between.into_iter().filter(is_detour);
        [ends[0]]
            .into_iter()
            .chain(detour)
            .chain([ends[1]])
            .collect()
    }
}

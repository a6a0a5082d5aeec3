//! Points, segments and polygons in floating point.

mod disjoint;
pub(crate) mod line_fit;
pub(crate) mod overlay;
pub(crate) mod shape;
pub(crate) mod simplify;

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

/// A point of the plane, or the step between two. It is serialised as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[f64; 2]", into = "[f64; 2]"))]
pub struct Point {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
}

impl Point {
    /// The point with these coordinates.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points to the left of `self`, with y up.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn squared_length(self) -> f64 {
        self.dot(self)
    }

    pub(crate) fn length(self) -> f64 {
        self.squared_length().sqrt()
    }

    pub(crate) fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    /// The unit vector at `angle` from the x axis.
    pub(crate) fn heading(angle: f64) -> Self {
        Self::new(angle.cos(), angle.sin())
    }

    /// A quarter turn to the left.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned by the angle from the x axis to the unit vector `direction`.
    pub(crate) fn rotated(self, direction: Self) -> Self {
        direction * self.x + direction.left() * self.y
    }

    /// The inverse of [`rotated`](Self::turned).
    pub(crate) fn rotated_back(self, direction: Self) -> Self {
        Self::new(direction.dot(self), direction.cross(self))
    }
}

impl From<[f64; 2]> for Point {
    #[inline]
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Point> for [f64; 2] {
    #[inline]
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

/// Rounded to the digits that a person needs to find the place.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.x.abs().max(self.y.abs());
        let digits = if size > 0.0 {
            3.0 - size.log10().floor()
        } else {
            0.0
        };
        let scale = 10f64.powf(digits.clamp(2.0, 20.0));
        let round = |value: f64| (value * scale).round() / scale + 0.0;
        write!(f, "({}, {})", round(self.x), round(self.y))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, scale: f64) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

/// The greater of two numbers in one instruction. [`f64::max`] needs several, to handle NaN.
pub(crate) fn fast_max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The counterpart of [`fast_max`].
pub(crate) fn fast_min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// A directed segment. On a boundary, the inside is to its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn step(self) -> Point {
        self.to - self.from
    }

    /// The point at this fraction of the way from start to end.
    pub fn at(self, share: f64) -> Point {
        self.from + self.step() * share
    }

    pub fn nearest(self, point: Point) -> Point {
        let step = self.step();
        let along = step.dot(point - self.from);
        match along {
            _ if along <= 0.0 => self.from,
            _ if along >= step.squared_length() => self.to,
            _ => self.at(along / step.squared_length()),
        }
    }

    /// This segment's contribution to the winding number of its ring round `point`.
    pub fn winding(self, point: Point) -> i32 {
        let (starts_below, ends_below) = (self.from.y <= point.y, self.to.y <= point.y);
        if starts_below == ends_below {
            return 0;
        }
        let side = self.step().cross(point - self.from);
        i32::from(starts_below && side > 0.0) - i32::from(ends_below && side < 0.0)
    }
}

/// The sides of a ring whose first point is not repeated.
pub(crate) fn sides(ring: &[Point]) -> impl Iterator<Item = Segment> + Clone {
    (0..ring.len()).map(|index| Segment {
        from: ring[index],
        to: ring[if index + 1 == ring.len() {
            0
        } else {
            index + 1
        }],
    })
}

/// The sides of all the `rings`.
pub(crate) fn all_sides(rings: &[Vec<Point>]) -> Vec<Segment> {
    let mut all = Vec::with_capacity(rings.iter().map(Vec::len).sum());
    rings.iter().for_each(|ring| all.extend(sides(ring)));
    all
}

/// The point of any of `segments` that is nearest to `point`.
pub(crate) fn nearest_on(segments: impl Iterator<Item = Segment>, point: Point) -> Point {
    let found = segments.fold((f64::INFINITY, point), |best, segment| {
        let nearest = segment.nearest(point);
        let distance = (nearest - point).squared_length();
        if distance < best.0 {
            (distance, nearest)
        } else {
            best
        }
    });
    found.1
}

pub(crate) fn perimeter(ring: &[Point]) -> f64 {
    sides(ring).map(|side| side.step().length()).sum()
}

/// Positive for a ring that runs anticlockwise, with y up.
pub(crate) fn signed_area(ring: &[Point]) -> f64 {
    let doubled = sides(ring).map(|side| (side.from - ring[0]).cross(side.to - ring[0]));
    doubled.sum::<f64>() / 2.0
}

/// The mean of the vertices, which lies inside a convex polygon.
pub(crate) fn centre(polygon: &[Point]) -> Point {
    polygon
        .iter()
        .fold(Point::default(), |sum, &point| sum + point)
        * (1.0 / polygon.len() as f64)
}

/// The lowest and highest corners of the box round `points`.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let far = Point::new(f64::INFINITY, f64::INFINITY);
    points.into_iter().fold([far, -far], |[low, high], point| {
        [
            Point::new(fast_min(low.x, point.x), fast_min(low.y, point.y)),
            Point::new(fast_max(high.x, point.x), fast_max(high.y, point.y)),
        ]
    })
}

/// The shift and scaling from the input's coordinates to legs, about an origin near the figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: Point,
    pub unit: f64,
}

impl Frame {
    pub fn to_legs(self, point: Point) -> Point {
        (point - self.origin) * (1.0 / self.unit)
    }

    pub fn to_input(self, point: Point) -> Point {
        point * self.unit + self.origin
    }
}

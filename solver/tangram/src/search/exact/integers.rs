//! Points with coordinates in `Z[√2]`, the numbers a + b√2 with whole a and b.
//!
//! The search never intersects lines, so each of its points is a vertex of the figure plus at most
//! one step across each piece. All of those are checked against [`LIMIT`] before it starts, which
//! leaves the arithmetic here no way to overflow.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::ops::{Add, Neg, Sub};

use num_integer::gcd;

use super::Surd;
use crate::Point;

/// The bound on a and b. With 16 pieces of 6 sides, a difference of points is then under 2^56, and
/// a sum of 2,000 cross products under 2^126.
const LIMIT: i128 = 1 << 48;

/// The sign of a + b√2.
pub(super) fn sign(mut a: i128, mut b: i128) -> Ordering {
    // Multiplying by 1 + √2, which is positive, keeps the sign. While a and b have opposite signs
    // it also shrinks them, so the loop ends and nothing is squared.
    while a.signum() * b.signum() < 0 {
        (a, b) = (a + b + b, a + b);
    }
    (a.signum() + b.signum()).cmp(&0)
}

/// The quadratic integer a + b√2, as `(a, b)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct QuadraticInt(pub i64, pub i64);

impl QuadraticInt {
    pub fn bounded(a: i128, b: i128) -> Option<Self> {
        let fits = |part| (-LIMIT..=LIMIT).contains(&part);
        (fits(a) && fits(b)).then_some(Self(a as i64, b as i64))
    }

    pub fn to_float(self) -> f64 {
        self.0 as f64 + self.1 as f64 * SQRT_2
    }

    pub fn to_surd(self) -> Surd {
        Surd::new(self.0.into(), self.1.into(), 1)
    }

    fn times(self, other: Self) -> Product {
        let [a, b, c, d] = [self.0, self.1, other.0, other.1].map(i128::from);
        Product(a * c + 2 * b * d, a * d + b * c)
    }
}

/// A dot or cross product, ordered by value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Product(i128, i128);

impl Product {
    pub fn sign(self) -> Ordering {
        sign(self.0, self.1)
    }

    pub fn to_surd(self) -> Surd {
        Surd::new(self.0, self.1, 1)
    }
}

impl Ord for Product {
    fn cmp(&self, other: &Self) -> Ordering {
        (*self + -*other).sign()
    }
}

impl PartialOrd for Product {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Product {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Neg for Product {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

/// A point or a vector. Its `Ord` compares the stored integers, not the numbers that they stand
/// for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Vertex {
    pub x: QuadraticInt,
    pub y: QuadraticInt,
}

impl Vertex {
    pub fn scaled([x, y]: [Surd; 2], scale: i128) -> Option<Self> {
        Some(Self {
            x: x.scaled(scale)?,
            y: y.scaled(scale)?,
        })
    }

    pub fn to_surds(self) -> [Surd; 2] {
        [self.x.to_surd(), self.y.to_surd()]
    }

    pub fn to_point(self) -> Point {
        Point::new(self.x.to_float(), self.y.to_float())
    }

    pub fn dot(self, other: Self) -> Product {
        self.x.times(other.x) + self.y.times(other.y)
    }

    pub fn cross(self, other: Self) -> Product {
        self.x.times(other.y) + -self.y.times(other.x)
    }

    /// A quarter turn to the left.
    pub fn left(self) -> Self {
        Self {
            x: QuadraticInt(-self.y.0, -self.y.1),
            y: self.x,
        }
    }

    /// The same direction in smaller numbers.
    pub fn reduced(self) -> Self {
        let parts = [self.x.0, self.x.1, self.y.0, self.y.1];
        let common = parts.into_iter().fold(0, gcd).max(1);
        let [a, b, c, d] = parts.map(|part| part / common);
        Self {
            x: QuadraticInt(a, b),
            y: QuadraticInt(c, d),
        }
    }

    /// The turn to the left from this step to `other`, if it is a multiple of 45°.
    pub fn eighths_to(self, other: Self) -> Option<usize> {
        use Ordering::{Equal, Greater, Less};
        let (along, across) = (self.dot(other), self.cross(other));
        let is_diagonal = along == across || along == -across;
        match (along.sign(), across.sign()) {
            (Greater, Equal) => Some(0),
            (Equal, Greater) => Some(2),
            (Less, Equal) => Some(4),
            (Equal, Less) => Some(6),
            (Greater, Greater) if is_diagonal => Some(1),
            (Less, Greater) if is_diagonal => Some(3),
            (Less, Less) if is_diagonal => Some(5),
            (Greater, Less) if is_diagonal => Some(7),
            _ => None,
        }
    }
}

impl Add for Vertex {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            x: QuadraticInt(self.x.0 + other.x.0, self.x.1 + other.x.1),
            y: QuadraticInt(self.y.0 + other.y.0, self.y.1 + other.y.1),
        }
    }
}

impl Sub for Vertex {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self {
            x: QuadraticInt(self.x.0 - other.x.0, self.x.1 - other.x.1),
            y: QuadraticInt(self.y.0 - other.y.0, self.y.1 - other.y.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_agree_with_squaring_and_go_beyond_floats() {
        for (a, b) in (-40..=40i128).flat_map(|a| (-40..=40i128).map(move |b| (a, b))) {
            assert_eq!(sign(a, b), (a * a.abs() + 2 * b * b.abs()).cmp(&0));
        }
        // The powers of 1 − √2 alternate in sign, and shrink to 1e-35.
        let (mut a, mut b) = (1, 0);
        for power in 0..92 {
            assert_eq!(sign(a, b).is_gt(), power % 2 == 0);
            (a, b) = (a - 2 * b, b - a);
        }
    }
}

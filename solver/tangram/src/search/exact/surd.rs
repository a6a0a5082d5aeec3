//! Quadratic surds of the form (a + b√2) / d, for reading a figure and setting up its search.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::integers::{QuadraticInt, sign};

/// A number of Q(√2) in lowest terms, or [`UNKNOWN`](Self::UNKNOWN).
///
/// An overflow, a division by zero or a root outside the field gives `UNKNOWN`, which spreads like
/// a NaN. Every way of reading an exact value out returns an `Option`, so it cannot pass unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Surd {
    a: i128,
    b: i128,
    d: i128,
}

fn exact_isqrt(square: i128) -> Option<i128> {
    square.checked_isqrt().filter(|root| root * root == square)
}

/// The greatest common divisor. One division first saves a binary gcd many steps where one number is
/// far the smaller, as a denominator usually is.
fn gcd(small: i128, large: i128) -> i128 {
    match u64::try_from(small.unsigned_abs()) {
        Ok(small @ 1..) => {
            num_integer::gcd(small, (large.unsigned_abs() % u128::from(small)) as u64).into()
        }
        _ => num_integer::gcd(small, large),
    }
}

impl Surd {
    pub const UNKNOWN: Self = Self { a: 0, b: 0, d: 0 };
    pub const ROOT_2: Self = Self { a: 0, b: 1, d: 1 };

    pub fn new(a: i128, b: i128, d: i128) -> Self {
        if d == 0 || [a, b, d].contains(&i128::MIN) {
            return Self::UNKNOWN;
        }
        // Most numbers are whole, and a binary gcd is slow to find that out.
        let common = if d == 1 { 1 } else { gcd(gcd(d, a), b) };
        match common * d.signum() {
            1 => Self { a, b, d },
            common => Self {
                a: a / common,
                b: b / common,
                d: d / common,
            },
        }
    }

    pub fn from_integer(value: impl Into<i128>) -> Self {
        Self::new(value.into(), 0, 1)
    }

    /// `digits` times ten to the `exponent`. Only factors of 2 and 5 can cancel, so no gcd is
    /// needed.
    pub fn decimal(mut digits: i64, exponent: i32) -> Option<Self> {
        let power = exponent.unsigned_abs();
        if exponent >= 0 {
            return Some(Self::from_integer(
                10i128.checked_pow(power)?.checked_mul(digits.into())?,
            ));
        }
        let (twos, mut fives) = (digits.trailing_zeros().min(power).min(63), power);
        let mut d = 2i128.checked_pow(power - twos)?;
        digits >>= twos;
        while fives > 0 && digits % 5 == 0 {
            (digits, fives) = (digits / 5, fives - 1);
        }
        d = d.checked_mul(5i128.checked_pow(fives)?)?;
        Some(Self {
            a: digits.into(),
            b: 0,
            d: if digits == 0 { 1 } else { d },
        })
    }

    /// The exact value of a float that is a whole number of 1024ths. Any other is probably rounded,
    /// and so unknown.
    pub fn from_float(value: f64) -> Self {
        let scaled = value * 1024.0;
        match scaled.fract() == 0.0 && value.abs() < 1e9 {
            true => Self::new(scaled as i128, 0, 1024),
            false => Self::UNKNOWN,
        }
    }

    fn checked(parts: impl FnOnce() -> Option<[i128; 3]>) -> Self {
        parts().map_or(Self::UNKNOWN, |[a, b, d]| Self::new(a, b, d))
    }

    pub fn known(self) -> Option<Self> {
        (self.d != 0).then_some(self)
    }

    /// The least multiple of `multiple` that clears this number's denominator.
    pub fn clear_denominator(self, multiple: i128) -> Option<i128> {
        match multiple % self.known()?.d {
            0 => Some(multiple),
            rest => multiple.checked_mul(self.d / gcd(rest, self.d)),
        }
    }

    /// This number times `scale`, if that is in Z[√2] and small enough for the search.
    pub fn scaled(self, scale: i128) -> Option<QuadraticInt> {
        let factor = scale.checked_div(self.d).filter(|f| f * self.d == scale)?;
        QuadraticInt::bounded(self.a.checked_mul(factor)?, self.b.checked_mul(factor)?)
    }

    /// NaN if unknown.
    pub fn to_float(self) -> f64 {
        (self.a as f64 + self.b as f64 * std::f64::consts::SQRT_2) / self.d as f64
    }

    pub fn integer(self) -> Option<i32> {
        (self.d == 1 && self.b == 0).then(|| self.a.try_into().ok())?
    }

    /// The root that is not negative.
    pub fn sqrt(self) -> Self {
        Self::checked(|| {
            // (p + q√2)² = p² + 2q² + 2pq√2, and its norm is (p² − 2q²)².
            let (a, b) = (self.a.checked_mul(self.d)?, self.b.checked_mul(self.d)?);
            let norm = if b == 0 { a } else { exact_isqrt(norm(a, b)?)? };
            [norm, -norm].into_iter().find_map(|norm| {
                let p = exact_isqrt(a.checked_add(norm)? / 2)?;
                let q = exact_isqrt(a.checked_sub(norm)? / 4)? * if b < 0 { -1 } else { 1 };
                let unit_sign = if sign(p, q) == Ordering::Less { -1 } else { 1 };
                ((p * p).checked_add(2 * q * q)? == a && (2 * p).checked_mul(q)? == b).then_some([
                    unit_sign * p,
                    unit_sign * q,
                    self.d,
                ])
            })
        })
    }
}

/// The field norm of a + b√2.
fn norm(a: i128, b: i128) -> Option<i128> {
    (a.checked_mul(a)?).checked_sub(b.checked_mul(b)?.checked_mul(2)?)
}

impl fmt::Display for Surd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { a, b: 0, d } => write!(f, "{a}/{d}"),
            Self { a, b, d } => write!(f, "({a}{b:+}*sqrt(2))/{d}"),
        }
    }
}

impl Add for Surd {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let sum = |x: i128, y: i128| x.checked_mul(other.d)?.checked_add(y.checked_mul(self.d)?);
        Self::checked(|| {
            let d = self.d.checked_mul(other.d)?;
            Some([sum(self.a, other.a)?, sum(self.b, other.b)?, d])
        })
    }
}

impl Neg for Surd {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            a: -self.a,
            b: -self.b,
            d: self.d,
        }
    }
}

impl Sub for Surd {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Surd {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::checked(|| {
            let roots = self.b.checked_mul(other.b)?.checked_mul(2)?;
            let mixed = (self.a.checked_mul(other.b)?).checked_add(self.b.checked_mul(other.a)?)?;
            let a = self.a.checked_mul(other.a)?.checked_add(roots)?;
            Some([a, mixed, self.d.checked_mul(other.d)?])
        })
    }
}

impl Div for Surd {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let Self { a, b, d } = other;
        let inverse = Self::checked(|| match b {
            0 => Some([d, 0, a]),
            _ => Some([a.checked_mul(d)?, b.checked_mul(-d)?, norm(a, b)?]),
        });
        self.mul(inverse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_operations_undo_each_other() {
        let small = || (-4..=4).flat_map(|a| (-3..=3).map(move |b| Surd::new(a, b, 6)));
        for (x, y) in small().flat_map(|x| small().map(move |y| (x, y))) {
            assert_eq!(x + y - y, x);
            assert_eq!(x * y / y == x, y != Surd::from_integer(0));
            let size = if sign(x.a, x.b).is_lt() { -x } else { x };
            assert_eq!((x * x).sqrt(), size);
        }
    }

    #[test]
    fn decimals_are_in_lowest_terms() {
        for (digits, places) in (-130..130).flat_map(|digits| (0..4).map(move |it| (digits, it))) {
            let plain = Surd::new(digits.into(), 0, 10i128.pow(places));
            assert_eq!(Surd::decimal(digits, -(places as i32)), Some(plain));
        }
    }

    #[test]
    fn what_cannot_be_held_is_unknown_and_stays_so() {
        let (huge, zero) = (Surd::from_integer(1i128 << 100), Surd::from_integer(0));
        let lost = [
            huge * huge,
            huge / zero,
            Surd::from_integer(3).sqrt(),
            Surd::from_integer(-4).sqrt(),
            Surd::ROOT_2.sqrt(),
        ];
        for lost in lost {
            for later in [lost, lost * zero, lost - lost, zero / lost, lost.sqrt()] {
                assert_eq!((later.known(), later.scaled(1)), (None, None));
            }
        }
        assert_eq!(huge.scaled(1), None);
    }
}

//! Coordinates written as arithmetic, like `1+sqrt(2)/2`.

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use super::{Cursor, MAX_DEPTH, SyntaxError};
use crate::search::exact::Surd;

/// A number that remembers its exact value, where that is a fraction plus a fraction of √2.
///
/// It is parsed from numbers joined by `+ - * /`, brackets and `sqrt` or `√`. A float counts as
/// exact only if it is a whole number of 1024ths.
///
/// ```
/// let coordinate: parlor_tangram::Coordinate = "1 + 3√4/2".parse()?;
/// assert_eq!(coordinate.value(), 4.0);
/// # Ok::<(), parlor_tangram::SyntaxError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinate {
    pub(crate) value: f64,
    pub(crate) exact: Surd,
}

impl Coordinate {
    /// The value in floating point.
    pub fn value(self) -> f64 {
        self.value
    }

    fn with(self, other: Self, float: fn(f64, f64) -> f64, exact: fn(Surd, Surd) -> Surd) -> Self {
        Self {
            value: float(self.value, other.value),
            exact: exact(self.exact, other.exact),
        }
    }

    fn sqrt(self) -> Self {
        Self {
            value: self.value.sqrt(),
            exact: self.exact.sqrt(),
        }
    }
}

impl From<f64> for Coordinate {
    fn from(value: f64) -> Self {
        let exact = Surd::from_float(value);
        Self { value, exact }
    }
}

/// A decimal, or an expression such as `(1+2*sqrt(2))/3` if that is needed to keep the exact value.
impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = self.value.to_string();
        match self.exact.known() {
            Some(exact) if decimal.parse().as_ref() != Ok(self) => exact.fmt(f),
            _ => f.pad(&decimal),
        }
    }
}

impl FromStr for Coordinate {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut cursor = Cursor::new(text);
        let coordinate = sum(&mut cursor, 0)?;
        cursor.expect_end()?;
        match coordinate.value.is_finite() {
            true => Ok(coordinate),
            false => Err(Cursor::new(text).error("a finite value")),
        }
    }
}

fn eat_minus(cursor: &mut Cursor) -> bool {
    cursor.eat("-") || cursor.eat("−")
}

fn eat_root(cursor: &mut Cursor) -> bool {
    cursor.eat("sqrt") || cursor.eat("√")
}

fn sum(cursor: &mut Cursor, depth: usize) -> Result<Coordinate, SyntaxError> {
    let mut value = product(cursor, depth)?;
    loop {
        if cursor.eat("+") {
            value = value.with(product(cursor, depth)?, Add::add, Add::add);
        } else if eat_minus(cursor) {
            value = value.with(product(cursor, depth)?, Sub::sub, Sub::sub);
        } else {
            return Ok(value);
        }
    }
}

fn product(cursor: &mut Cursor, depth: usize) -> Result<Coordinate, SyntaxError> {
    let mut value = factor(cursor, depth)?;
    // `3√2` is a product, but `1/2√2` has two readings and so is refused.
    let mut divided = false;
    loop {
        if cursor.eat("*") {
            value = value.with(factor(cursor, depth)?, Mul::mul, Mul::mul);
        } else if cursor.eat("/") {
            value = value.with(factor(cursor, depth)?, Div::div, Div::div);
            divided = true;
        } else if !divided && eat_root(cursor) {
            value = value.with(factor(cursor, depth)?.sqrt(), Mul::mul, Mul::mul);
        } else {
            return Ok(value);
        }
    }
}

fn factor(cursor: &mut Cursor, depth: usize) -> Result<Coordinate, SyntaxError> {
    if depth > MAX_DEPTH {
        Err(cursor.error("less nesting"))
    } else if eat_minus(cursor) {
        Ok(Coordinate::from(0.0).with(factor(cursor, depth + 1)?, Sub::sub, Sub::sub))
    } else if eat_root(cursor) {
        Ok(factor(cursor, depth + 1)?.sqrt())
    } else if cursor.eat("(") {
        let value = sum(cursor, depth + 1)?;
        cursor.expect(")", "`)`")?;
        Ok(value)
    } else {
        cursor.number()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::SQRT_2;

    use super::*;

    #[test]
    fn arithmetic_follows_the_usual_order() {
        for (text, value) in [
            ("1+sqrt(2)/2", 1.0 + SQRT_2 / 2.0),
            (" -(1 - 2*SQRT(2)) ", 2.0 * SQRT_2 - 1.0),
            ("−2√2", -2.0 * SQRT_2),
            ("1e-3-1", 1e-3 - 1.0),
            ("+8/2/2", 2.0),
        ] {
            assert_eq!(text.parse().map(Coordinate::value), Ok(value), "{text}");
        }
    }

    #[test]
    fn exact_values_are_kept_or_given_up() {
        let exact = |text: &str| text.parse::<Coordinate>().unwrap().exact.known();
        assert_eq!(exact("0.1+0.2"), exact("3e-1"));
        assert_eq!(exact("sqrt(3-√8)"), Some(Surd::new(-1, 1, 1)));
        for lost in ["sqrt(3)", "1.00000000000000000000001", "1e30*1e30/1e60"] {
            assert_eq!(exact(lost), None, "{lost}");
        }
    }

    #[test]
    fn printing_keeps_the_exact_value() {
        for (text, printed) in [
            ("0.10", "0.1"),
            ("-2/6", "-1/3"),
            ("√8", "(0+2*sqrt(2))/1"),
            ("1-√2/2", "(2-1*sqrt(2))/2"),
        ] {
            let coordinate: Coordinate = text.parse().unwrap();
            assert_eq!(coordinate.to_string(), printed);
            assert_eq!(
                printed.parse::<Coordinate>().unwrap().exact,
                coordinate.exact
            );
        }
    }

    #[test]
    fn nonsense_is_refused() {
        let deep = "(".repeat(200_000);
        for text in [
            "", "1 2", "1/0", "sqrt(-1)", "NaN", "1e999", "(1", "1/2√2", &deep,
        ] {
            assert!(text.parse::<Coordinate>().is_err(), "{text:.20}");
        }
    }
}

//! Coordinates written as arithmetic, like `1+sqrt(2)/2`.

use super::{Cursor, MAX_DEPTH, SyntaxError};

/// Evaluates numbers joined by `+ - * /`, brackets and `sqrt` or `√`.
///
/// ```
/// assert_eq!(parlor_tangram::parse_coordinate("1 + 3√4/2"), Ok(4.0));
/// ```
pub fn parse_coordinate(text: &str) -> Result<f64, SyntaxError> {
    let mut cursor = Cursor::new(text);
    let value = sum(&mut cursor, 0)?;
    cursor.expect_end()?;
    match value.is_finite() {
        true => Ok(value),
        false => Err(Cursor::new(text).error("a finite value")),
    }
}

fn eat_minus(cursor: &mut Cursor) -> bool {
    cursor.eat("-") || cursor.eat("−")
}

fn eat_root(cursor: &mut Cursor) -> bool {
    cursor.eat("sqrt") || cursor.eat("√")
}

fn sum(cursor: &mut Cursor, depth: usize) -> Result<f64, SyntaxError> {
    let mut value = product(cursor, depth)?;
    loop {
        if cursor.eat("+") {
            value += product(cursor, depth)?;
        } else if eat_minus(cursor) {
            value -= product(cursor, depth)?;
        } else {
            return Ok(value);
        }
    }
}

fn product(cursor: &mut Cursor, depth: usize) -> Result<f64, SyntaxError> {
    let mut value = factor(cursor, depth)?;
    // `3√2` is a product, but `1/2√2` has two readings and so is refused.
    let mut divided = false;
    loop {
        if cursor.eat("*") {
            value *= factor(cursor, depth)?;
        } else if cursor.eat("/") {
            value /= factor(cursor, depth)?;
            divided = true;
        } else if !divided && eat_root(cursor) {
            value *= factor(cursor, depth)?.sqrt();
        } else {
            return Ok(value);
        }
    }
}

fn factor(cursor: &mut Cursor, depth: usize) -> Result<f64, SyntaxError> {
    if depth > MAX_DEPTH {
        Err(cursor.error("less nesting"))
    } else if eat_minus(cursor) {
        Ok(-factor(cursor, depth + 1)?)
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
            assert_eq!(parse_coordinate(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        let deep = "(".repeat(200_000);
        for text in [
            "", "1 2", "1/0", "sqrt(-1)", "NaN", "1e999", "(1", "1/2√2", &deep,
        ] {
            assert!(parse_coordinate(text).is_err(), "{text:.20}");
        }
    }
}

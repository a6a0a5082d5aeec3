//! Silhouettes and coordinates as text.

mod coordinate;
mod wkt;

pub use coordinate::Coordinate;
pub(crate) use wkt::parse_wkt;

use crate::search::exact::Surd;

/// Brackets nest no deeper than this, so that hostile text cannot overflow the stack.
const MAX_DEPTH: usize = 32;

/// Text that cannot be read, with the place where reading stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("character {position}: expected {expected}, found {found}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// The character's number, from 1.
    pub position: usize,
    expected: &'static str,
    found: String,
}

/// A place in a text. Every method skips leading white space.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Takes `token`, in any letter case, if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let found =
            (self.rest.get(..token.len())).is_some_and(|next| next.eq_ignore_ascii_case(token));
        if found {
            self.rest = &self.rest[token.len()..];
        }
        found
    }

    fn expect(&mut self, token: &str, expected: &'static str) -> Result<(), SyntaxError> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| self.error(expected))
    }

    fn expect_end(&mut self) -> Result<(), SyntaxError> {
        self.peek().map_or(Ok(()), |_| Err(self.error("the end")))
    }

    /// A finite decimal number, with an optional sign and exponent.
    fn number(&mut self) -> Result<Coordinate, SyntaxError> {
        self.peek();
        let mut previous = b'e';
        let length = self.rest.bytes().take_while(|&byte| {
            let sign = matches!(byte, b'+' | b'-') && previous.eq_ignore_ascii_case(&b'e');
            previous = byte;
            sign || byte.is_ascii_digit() || matches!(byte, b'.' | b'e' | b'E')
        });
        let (digits, rest) = self.rest.split_at(length.count());
        let value = digits.parse().ok().filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| self.error("a finite number"))?;
        self.rest = rest;
        let exact = exact_decimal(digits).unwrap_or(Surd::UNKNOWN);
        Ok(Coordinate { value, exact })
    }

    fn error(&mut self, expected: &'static str) -> SyntaxError {
        let found = match self.peek() {
            Some(_) => format!("{:?}", self.rest.chars().take(12).collect::<String>()),
            None => "the end".to_owned(),
        };
        let position = self.text[..self.text.len() - self.rest.len()]
            .chars()
            .count()
            + 1;
        SyntaxError {
            position,
            expected,
            found,
        }
    }
}

/// The exact value of a well-formed decimal, if it is small enough to hold.
fn exact_decimal(decimal: &str) -> Option<Surd> {
    let (mut numerator, mut exponent, mut is_fraction) = (0i64, 0i32, false);
    for (index, byte) in decimal.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => {
                numerator = numerator
                    .checked_mul(10)?
                    .checked_add((byte - b'0').into())?;
                exponent -= i32::from(is_fraction);
            }
            b'.' => is_fraction = true,
            b'e' | b'E' => {
                exponent = exponent.checked_add(decimal[index + 1..].parse().ok()?)?;
                break;
            }
            _ => {}
        }
    }
    let numerator = if decimal.starts_with('-') {
        -numerator
    } else {
        numerator
    };
    Surd::decimal(numerator, exponent)
}

//! RLE's header line, such as `x = 3, y = 3, rule = B3/S23`.

use super::{Line, ParseError};

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The size that a header states. It is only a hint, unless the end mark is missing.
#[derive(Default)]
pub(super) struct Header {
    pub width: Option<u64>,
    pub height: Option<u64>,
}

impl Header {
    /// Reads the `key = value` pairs of `line`, and returns the rule if there is one.
    pub fn read<'a>(&mut self, line: Line<'a>) -> Result<Option<&'a str>, ParseError> {
        let (mut rest, mut rule) = (line.content(), None);
        while !rest.is_empty() {
            let (key, value) = rest.split_once('=').unwrap_or(("", rest));
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim_start());
            let length = match key.as_str() {
                "rule" | "rules" if rule.is_none() => {
                    let text = before_next_key(value);
                    rule.insert(text).len()
                }
                // The position and the generation, in the last three, change no result.
                "x" | "y" | "h" | "v" | "gen" => {
                    let not_a_number = format!("{key} must be a whole number");
                    let (size, length) = leading_magnitude(value)
                        .ok_or_else(|| line.error_at(value, not_a_number))?;
                    match key.as_str() {
                        "x" => self.width = Some(size),
                        "y" => self.height = Some(size),
                        _ => {}
                    }
                    length
                }
                _ => {
                    let cause = "this is not an RLE header such as x = 3, y = 3, rule = B3/S23";
                    return Err(line.error_at(rest, cause));
                }
            };
            rest = value[length..].trim_start_matches(SEPARATORS);
        }
        Ok(rule)
    }
}

/// Whether `text` starts as a header does, with a number for `x`.
pub(super) fn starts_header(text: &str) -> bool {
    text.split_once('=').is_some_and(|(key, value)| {
        let has_height = value.contains(['y', 'Y']) && value.contains('=');
        key.trim().eq_ignore_ascii_case("x")
            && leading_magnitude(value.trim_start()).is_some()
            && has_height
    })
}

/// A rule runs up to the next key and not the next comma, since a bounded grid's size holds one.
fn before_next_key(value: &str) -> &str {
    let with_key = value.split_once('=').map(|(before, _)| before.trim_end());
    let rule = with_key.and_then(|text| text.rsplit_once(SEPARATORS));
    rule.map_or(value, |(rule, _)| rule)
        .trim_end_matches(SEPARATORS)
}

/// The magnitude of the integer that `text` starts with, and its length in bytes.
fn leading_magnitude(text: &str) -> Option<(u64, usize)> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let rest = digits.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let magnitude = digits[..digits.len() - rest.len()].parse().ok()?;
    Some((magnitude, text.len() - rest.len()))
}

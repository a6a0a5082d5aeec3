//! Numbers as people write them, with either decimal mark and with thousands set apart.

use std::borrow::Cow;

use crate::DecimalMark;

/// These only ever set thousands apart.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\''];

/// What is known of how one table writes its numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notation {
    chosen: Option<char>,
    /// The decimal marks seen in numbers that leave no doubt.
    has_points: bool,
    has_commas: bool,
    /// Where commas also separate the cells, a decimal comma is unusual.
    commas_separate_cells: bool,
}

/// The digits of `whole`, if they are in threes separated by one of `marks`.
fn ungrouped(whole: &str, marks: &[char]) -> Option<String> {
    let mut groups = whole.trim_start_matches(['-', '+']).split(marks);
    let is_digits = |group: &str| group.bytes().all(|digit| digit.is_ascii_digit());
    let first = groups
        .next()
        .filter(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))?;
    let is_grouped = is_digits(first) && groups.all(|group| group.len() == 3 && is_digits(group));
    (is_grouped && whole.contains(marks)).then(|| whole.replace(marks, ""))
}

/// The mark in a number like `1,250`, which could be a decimal mark or set thousands apart.
fn ambiguous_mark(text: &str) -> Option<char> {
    let is_ambiguous =
        |&mark: &char| text.matches(mark).count() == 1 && ungrouped(text, &[mark]).is_some();
    ['.', ','].into_iter().find(is_ambiguous)
}

/// With a point as its only mark. Text that is not a plain number keeps all but its commas.
fn normalised(text: &str) -> Cow<'_, str> {
    if !text.contains(',') && !text.contains(SPACERS) && text.matches('.').count() < 2 {
        return text.into();
    }
    let last = text
        .rfind(['.', ','])
        .filter(|&at| text.matches(&text[at..=at]).count() == 1);
    let (whole, fraction) = text.split_at(last.unwrap_or(text.len()));
    match [&SPACERS[..], &[','], &['.']]
        .into_iter()
        .find_map(|marks| ungrouped(whole, marks))
    {
        Some(whole) => (whole + &fraction.replace(',', ".")).into(),
        None if text.contains('.') => text.into(),
        None => text.replace(',', ".").into(),
    }
}

impl Notation {
    pub fn new(chosen: Option<DecimalMark>, commas_separate_cells: bool) -> Self {
        Self {
            chosen: chosen.map(|mark| if mark == DecimalMark::Point { '.' } else { ',' }),
            commas_separate_cells,
            ..Self::default()
        }
    }

    pub fn notice(&mut self, cell: &str) {
        let is_clear = || ambiguous_mark(cell).is_none() && normalised(cell).parse::<f64>().is_ok();
        if let Some(at) = cell.rfind(['.', ',']).filter(|_| is_clear()) {
            let is_decimal = cell.matches(&cell[at..=at]).count() == 1;
            match cell[at..].starts_with('.') == is_decimal {
                true => self.has_points = true,
                false => self.has_commas = true,
            }
        }
    }

    /// `cell` with a decimal point and no other mark.
    pub fn read(self, cell: &str) -> Result<Cow<'_, str>, String> {
        let Some(mark) = ambiguous_mark(cell) else {
            return Ok(normalised(cell));
        };
        let is_decimal = match (self.chosen, mark) {
            (Some(chosen), _) => chosen == mark,
            (None, '.') if self.has_points || !self.has_commas => true,
            (None, ',') if !self.has_points && (self.has_commas || !self.commas_separate_cells) => {
                true
            }
            _ => {
                let [small, large] = [".", ""].map(|new| cell.replace(mark, new));
                return Err(format!(
                    "{cell} could be {small} or {large}; \
                     say which with --decimal point or --decimal comma"
                ));
            }
        };
        Ok(cell.replace(mark, if is_decimal { "." } else { "" }).into())
    }
}

/// The value of a flag, which may have a decimal comma.
pub fn parse_decimal(text: &str) -> Result<f64, &'static str> {
    if ambiguous_mark(text.trim()) == Some(',') {
        return Err("that comma could mark decimals or thousands; write a point, or nothing");
    }
    let number = normalised(text.trim())
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite());
    number.ok_or("expected a number such as 0.05 or 1e-3")
}

/// Reads a count written as `1000000`, `1_000_000`, `1e6` or `2^20`.
pub fn parse_count<T: TryFrom<u128>>(text: &str) -> Result<T, &'static str> {
    const NOT_A_COUNT: &str = "not a whole number such as 5000, 1e6 or 2^30";
    let text = text.trim().replace('_', "");
    let number = |digits: &str| match digits.parse::<u128>() {
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(u128::MAX),
        parsed => parsed.map_err(|_| NOT_A_COUNT),
    };
    let power = |base: u128, digits| Ok(base.saturating_pow(number(digits)?.min(128) as u32));
    let count = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(number(base)?, exponent)?,
        (_, Some((factor, exponent))) => number(factor)?.saturating_mul(power(10, exponent)?),
        _ => number(&text)?,
    };
    (count.try_into().ok().filter(|_| count <= 1 << 120)).ok_or("the number is too large")
}

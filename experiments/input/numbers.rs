//! Numbers as people write them, with either decimal mark and with thousands set apart.

use std::borrow::Cow;

use super::reading::DecimalMark;

/// These only ever set thousands apart.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\''];

/// What is known of how one table writes its numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Notation {
    chosen: Option<char>,
    /// The decimal marks seen in numbers that leave no doubt.
    has_points: bool,
    has_commas: bool,
    /// Where commas also part the cells, a decimal comma is unusual.
    commas_part_cells: bool,
}

/// The digits of `whole`, if they are in threes parted by one of `marks`.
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
fn doubtful_mark(text: &str) -> Option<char> {
    let is_doubtful =
        |&mark: &char| text.matches(mark).count() == 1 && ungrouped(text, &[mark]).is_some();
    ['.', ','].into_iter().find(is_doubtful)
}

/// With a point as its only mark. Text that is not a plain number keeps all but its commas.
fn plain(text: &str) -> Cow<'_, str> {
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
    pub fn new(chosen: Option<DecimalMark>, commas_part_cells: bool) -> Self {
        Self {
            chosen: chosen.map(|mark| if mark == DecimalMark::Point { '.' } else { ',' }),
            commas_part_cells,
            ..Self::default()
        }
    }

    pub fn notice(&mut self, cell: &str) {
        let is_clear = || doubtful_mark(cell).is_none() && plain(cell).parse::<f64>().is_ok();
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
        let Some(mark) = doubtful_mark(cell) else {
            return Ok(plain(cell));
        };
        let is_decimal = match (self.chosen, mark) {
            (Some(chosen), _) => chosen == mark,
            (None, '.') if self.has_points || !self.has_commas => true,
            (None, ',') if !self.has_points && (self.has_commas || !self.commas_part_cells) => true,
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
    if doubtful_mark(text.trim()) == Some(',') {
        return Err("that comma could mark decimals or thousands; write a point, or nothing");
    }
    let number = plain(text.trim())
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite());
    number.ok_or("expected a number such as 0.05 or 1e-3")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, others: &[&str], chosen: Option<DecimalMark>) -> Option<String> {
        let mut notation = Notation::new(chosen, false);
        others.iter().for_each(|other| notation.notice(other));
        notation.read(cell).ok().map(Cow::into_owned)
    }

    #[test]
    fn every_clear_spelling_reads_alike() {
        for cell in [
            "-1200.5",
            "-1200,5",
            "-1,200.5",
            "-1.200,5",
            "-1 200,5",
            "-1\u{a0}200.5",
            "-1'200.5",
        ] {
            assert_eq!(read(cell, &[], None).unwrap(), "-1200.5");
            assert_eq!(parse_decimal(cell), Ok(-1200.5));
        }
        for (cell, plain) in [
            ("1.200.300", "1200300"),
            ("0,707", "0.707"),
            ("0,5 + sqrt(2)", "0.5 + sqrt(2)"),
        ] {
            assert_eq!(read(cell, &[], None).unwrap(), plain);
        }
        assert!(
            ["1,20.5", "1 2", "1,2,3", "1,000", "NaN"]
                .iter()
                .all(|text| parse_decimal(text).is_err())
        );
    }

    #[test]
    fn a_doubtful_number_goes_by_the_others_or_is_refused() {
        assert_eq!(read("1,414", &["0,5"], None).unwrap(), "1.414");
        assert_eq!(read("1.414", &["2,828"], None).unwrap(), "1.414");
        assert_eq!(read("1,414", &["0.5"], None), None);
        assert_eq!(read("1.414", &["1.200.000"], None), None);
        assert_eq!(
            read("1,414", &["0,5"], Some(DecimalMark::Point)).unwrap(),
            "1414"
        );
        assert!(
            Notation::new(None, true)
                .read("1,414")
                .unwrap_err()
                .contains("--decimal")
        );
    }
}

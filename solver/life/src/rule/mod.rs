//! Two-state isotropic rules on the Moore neighbourhood, and their rulestrings.

mod hensel;

use std::fmt::{self, Write};
use std::str::FromStr;

use hensel::{ARRANGEMENT_OF, ARRANGEMENTS, with_count};

const UNKNOWN: &str = "is not a Life-like or isotropic rule such as B3/S23 or B2-a/S12";
const BAD_LETTER: &str = "has a Hensel letter that its count of neighbours lacks, or none after -";

/// The neighbourhoods in which a dead cell is born and a live one survives.
///
/// Reads `B3/S23` and Hensel's `B2-a/S12` in any letter case and order, `B3/23`, `23/3` (survival first),
/// and `Life`.
///
/// ```
/// use parlor_life::Rule;
///
/// let high_life: Rule = "23/36".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// assert!(high_life.lives(false, 0b0011_1111));
/// # Ok::<(), parlor_life::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// A bit for each of Hensel's arrangements.
    birth: u64,
    survival: u64,
}

/// A rule that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule {rule:?} {cause}")]
pub struct RuleError {
    rule: String,
    cause: &'static str,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self {
        birth: with_count(3),
        survival: with_count(2) | with_count(3),
    };

    /// Whether a cell is alive in the next generation. `neighbours` has a bit for each of the
    /// eight, in reading order from the lowest.
    #[inline]
    pub fn lives(self, alive: bool, neighbours: u8) -> bool {
        let arrangements = if alive { self.survival } else { self.birth };
        arrangements >> ARRANGEMENT_OF[usize::from(neighbours)] & 1 == 1
    }

    /// Whether the rule is outer-totalistic: only the number of live neighbours matters.
    pub fn is_life_like(self) -> bool {
        let is_whole = |all: u64, set: u64| set & all == 0 || set & all == all;
        (0..=8)
            .map(with_count)
            .all(|all| is_whole(all, self.birth) && is_whole(all, self.survival))
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.strip_suffix("history").unwrap_or(text);
        match text {
            "b3/s23" | "life" | "conway" => return Ok(Self::LIFE),
            "highlife" => return Self::parse("b36/s23"),
            _ if text.contains(':') => {
                return Err("is on a bounded grid, and only the open plane is supported");
            }
            _ if text.matches('/').count() > 1 => return Err("has more than two states"),
            _ if text.contains(|symbol: char| {
                symbol.is_alphabetic() && !"abceijknqrstwyz".contains(symbol)
            }) =>
            {
                return Err(UNKNOWN);
            }
            // Births alone, as in `B2`, mean that nothing survives.
            _ if text.len() > 1 && text.starts_with('b') && !text.contains(['s', '/', '_']) => {
                return Self::parse(&format!("{text}/s"));
            }
            _ => {}
        }
        let second_letter = || {
            let place = text.rfind(['b', 's']).filter(|&place| place > 0)?;
            text.starts_with(['b', 's']).then(|| text.split_at(place))
        };
        let (first, second) = text
            .split_once(['/', '_'])
            .or_else(second_letter)
            .ok_or(UNKNOWN)?;
        // One letter is enough to tell the halves apart. With none, survival comes first.
        let (birth, survival) = match first.starts_with('b') || second.starts_with('s') {
            true => (first, second),
            false => (second, first),
        };
        let birth = birth.strip_prefix('b').unwrap_or(birth);
        let survival = survival.strip_prefix('s').unwrap_or(survival);
        let rule = Self {
            birth: read_conditions(birth)?,
            survival: read_conditions(survival)?,
        };
        match rule.lives(false, 0) {
            true => Err("has B0, which would fill the whole plane at once"),
            false => Ok(rule),
        }
    }
}

/// Reads the birth or survival conditions of a rulestring, such as `2-i34q`.
fn read_conditions(mut text: &str) -> Result<u64, &'static str> {
    let mut arrangements = 0;
    while let Some(digit) = text.chars().next() {
        let count = digit.to_digit(9).ok_or(UNKNOWN)? as u8;
        let rest = text[1..].trim_start_matches(|symbol| "-aceijknqrtwyz".contains(symbol));
        let letters = &text[1..text.len() - rest.len()];
        let named = |letters: &str| {
            letters.chars().try_fold(0, |bits, letter| {
                let found = ARRANGEMENTS
                    .iter()
                    .position(|one| (one.0, one.1) == (count, letter));
                Ok(bits | 1 << found.ok_or(BAD_LETTER)?)
            })
        };
        arrangements |= match letters.strip_prefix('-') {
            Some("") => return Err(BAD_LETTER),
            Some(left_out) => with_count(count) & !named(left_out)?,
            None if letters.is_empty() => with_count(count),
            None => named(letters)?,
        };
        text = rest;
    }
    Ok(arrangements)
}

fn write_conditions(f: &mut fmt::Formatter<'_>, arrangements: u64) -> fmt::Result {
    for count in 0..=8 {
        let all = with_count(count);
        let (present, absent) = (all & arrangements, all & !arrangements);
        if present == 0 {
            continue;
        }
        write!(f, "{count}")?;
        let named = match absent.count_ones() {
            0 => continue,
            few if few + 1 < present.count_ones() => f.write_char('-').map(|()| absent)?,
            _ => present,
        };
        for (_, one) in (0..)
            .zip(ARRANGEMENTS)
            .filter(|(bit, _)| named >> bit & 1 == 1)
        {
            f.write_char(one.1)?;
        }
    }
    Ok(())
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let normalised = text.to_ascii_lowercase().replace(char::is_whitespace, "");
        Self::parse(&normalised).map_err(|cause| RuleError {
            rule: text.trim().chars().take(60).collect(),
            cause,
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("B")?;
        write_conditions(f, self.birth)?;
        f.write_str("/S")?;
        write_conditions(f, self.survival)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_agree() {
        for text in [
            "B36/S23",
            "b63/s32",
            "S23/B36",
            "23/36",
            "b36s23",
            "B36/23",
            "36/S23",
            "S23/36",
            "23/B36",
            " B36 / S23 ",
            "HighLife",
        ] {
            assert_eq!(
                text.parse::<Rule>().unwrap().to_string(),
                "B36/S23",
                "{text}"
            );
        }
        for text in [
            "B3/S2-i34q",
            "s4Q32NKECA/b3",
            "2-i34q/3",
            "B3_S2-i34q",
            "b3s2-i34q",
        ] {
            assert_eq!(
                text.parse::<Rule>().unwrap().to_string(),
                "B3/S2-i34q",
                "{text}"
            );
        }
        for text in ["B234/S", "B234", "/234", "b234s"] {
            assert_eq!(
                text.parse::<Rule>().unwrap().to_string(),
                "B234/S",
                "{text}"
            );
        }
    }

    #[test]
    fn other_automata_are_refused_by_name() {
        for (text, cause) in [
            ("B3/S23:T8,8", "bounded"),
            ("/2/3", "states"),
            ("B03/S23", "B0"),
            ("B3/S2z", "letter"),
            ("B3/S2-", "letter"),
            ("B39/S23", "not a Life-like"),
            ("B2/S34H", "not a Life-like"),
            ("B3/B23", "not a Life-like"),
            ("S3/S23", "not a Life-like"),
            ("S23", "not a Life-like"),
            ("WireWorld", "not a Life-like"),
            ("Turmite_1n0", "not a Life-like"),
            ("B", "not a Life-like"),
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

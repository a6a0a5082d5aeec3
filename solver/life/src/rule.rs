//! Life-like rules.

use std::fmt;
use std::str::FromStr;

/// The neighbour counts at which a dead cell is born and a live one survives.
///
/// Reads `B3/S23` in any letter case and order, `23/3` (survival first), and `Life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: u16,
    survival: u16,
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
        birth: 1 << 3,
        survival: 1 << 2 | 1 << 3,
    };

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub fn lives(self, alive: bool, neighbours: usize) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        const UNKNOWN: &str = "is not a Life-like rule such as B3/S23";
        match text {
            "life" | "conway" | "lifehistory" => return Ok(Self::LIFE),
            "highlife" => return Self::parse("b36/s23"),
            _ if text.contains(':') => {
                return Err("is on a bounded grid, and only the open plane is supported");
            }
            _ if text.matches('/').count() > 1 => return Err("has more than two states"),
            _ => {}
        }
        let second_letter = || text.rfind(['b', 's']).map(|place| text.split_at(place));
        let (first, second) = text.split_once('/').or_else(second_letter).ok_or(UNKNOWN)?;
        let lettered = |birth: &'_ str, survival: &'_ str| {
            Some((
                birth.strip_prefix('b')?.to_owned(),
                survival.strip_prefix('s')?.to_owned(),
            ))
        };
        let (birth, survival) = (lettered(first, second).or_else(|| lettered(second, first)))
            .unwrap_or_else(|| (second.to_owned(), first.to_owned()));
        let counts =
            |digits: &str| {
                digits.chars().try_fold(0, |counts, symbol| match symbol.to_digit(9) {
                Some(count) => Ok(counts | 1 << count),
                None if counts != 0 && "-cekainyqjrtwz".contains(symbol) => {
                    Err("depends on where the neighbours are, and only rules that count them are \
                        supported")
                }
                None => Err(UNKNOWN),
            })
            };
        let rule = Self {
            birth: counts(&birth)?,
            survival: counts(&survival)?,
        };
        match rule.lives(false, 0) {
            true => Err("has B0, which would fill the whole plane at once"),
            false => Ok(rule),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let plain = text.to_ascii_lowercase().replace(char::is_whitespace, "");
        Self::parse(&plain).map_err(|cause| RuleError {
            rule: text.trim().chars().take(60).collect(),
            cause,
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| -> String {
            (0..=8)
                .filter(|&count| self.lives(alive, count))
                .map(|count| count.to_string())
                .collect()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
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
            " B36 / S23 ",
            "HighLife",
        ] {
            assert_eq!(
                text.parse::<Rule>().unwrap().to_string(),
                "B36/S23",
                "{text}"
            );
        }
        assert_eq!("B2/S".parse::<Rule>().unwrap().to_string(), "B2/S");
    }

    #[test]
    fn other_automata_are_refused_by_name() {
        for (text, cause) in [
            ("B3/S23:T8,8", "bounded"),
            ("/2/3", "states"),
            ("B03/S23", "B0"),
            ("B3/S2-i34q", "where the neighbours are"),
            ("B39/S23", "not a Life-like"),
            ("B2/S34H", "not a Life-like"),
            ("B3/23", "not a Life-like"),
            ("WireWorld", "not a Life-like"),
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

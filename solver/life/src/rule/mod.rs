//! Two-state rules, and their rulestrings.

mod board;
mod families;
mod hensel;

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::Bounds;
pub(crate) use board::Board;
use hensel::{ARRANGEMENT_OF, ARRANGEMENTS, with_count};

const UNKNOWN: &str = "is not a Life-like or isotropic rule such as B3/S23 or B2-a/S12; rule \
    tables are not supported";
const BAD_LETTER: &str = "has a Hensel letter that its count of neighbours lacks, or none after -";

/// The neighbourhoods in which a dead cell is born and a live one survives.
///
/// Reads `B3/S23` and Hensel's `B2-a/S12` in any letter case and order, `B3/23`, `23/3` (survival first),
/// and `Life`. A last `H` or `V` chooses the hexagonal or the von Neumann neighbourhood, and an ending
/// such as `:T30,20` a finite board.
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
    /// A bit for each of Hensel's arrangements, or with fewer neighbours for each count.
    birth: u64,
    survival: u64,
    /// A bit for each of the eight neighbours that counts.
    neighbourhood: u8,
    board: Option<Board>,
}

const MOORE: u8 = 0xff;
/// As in Golly, all but the north-east and the south-west.
const HEXAGONAL: u8 = 0b1101_1011;
const VON_NEUMANN: u8 = 0b0101_1010;
const SUFFIXES: [(char, u8); 2] = [('h', HEXAGONAL), ('v', VON_NEUMANN)];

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
        neighbourhood: MOORE,
        board: None,
    };

    /// Whether a cell is alive in the next generation. `neighbours` has a bit for each of the
    /// eight, in reading order from the lowest.
    #[inline]
    pub fn lives(self, alive: bool, neighbours: u8) -> bool {
        let arrangements = if alive { self.survival } else { self.birth };
        let bit = match self.neighbourhood {
            MOORE => ARRANGEMENT_OF[usize::from(neighbours)].into(),
            counted => (neighbours & counted).count_ones(),
        };
        arrangements >> bit & 1 == 1
    }

    /// Whether every rotation and reflection of the square keeps the rule. Only a hexagonal one fails.
    pub fn is_isotropic(self) -> bool {
        self.neighbourhood != HEXAGONAL
    }

    /// The cells of the finite board, if the rule has one.
    pub fn board(self) -> Option<Bounds> {
        self.board.map(Board::bounds)
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn on_plane(self) -> Self {
        Self {
            board: None,
            ..self
        }
    }

    pub(crate) fn finite_board(self) -> Option<Board> {
        self.board
    }

    /// The least and the greatest isotropic rule that agree with this one on the `cases`, each of which
    /// is a cell's state and its neighbours.
    pub(crate) fn range(self, cases: impl Iterator<Item = (bool, u8)>) -> [Self; 2] {
        let (mut least, mut most) = ([0; 2], [(1 << ARRANGEMENTS.len()) - 1; 2]);
        for (alive, neighbours) in cases.chain([(false, 0)]) {
            let bit = 1 << ARRANGEMENT_OF[usize::from(neighbours)];
            match self.lives(alive, neighbours) {
                true => least[usize::from(alive)] |= bit,
                false => most[usize::from(alive)] &= !bit,
            }
        }
        [least, most].map(|[birth, survival]| Self {
            birth,
            survival,
            neighbourhood: MOORE,
            ..self
        })
    }

    /// The Life-like rule in which a cell lives if two isotropic rules differ on some arrangement of
    /// as many neighbours as it has.
    pub(crate) fn counts_that_differ([a, b]: [Self; 2]) -> Self {
        let widened = |set: u64| (0..=8).map(with_count).filter(|all| all & set != 0).sum();
        Self {
            birth: widened(a.birth ^ b.birth),
            survival: widened(a.survival ^ b.survival),
            ..Self::LIFE
        }
    }

    /// Whether the rule is outer-totalistic: only the number of the eight live neighbours matters.
    pub fn is_life_like(self) -> bool {
        let is_whole = |all: u64, set: u64| set & all == 0 || set & all == all;
        self.neighbourhood == MOORE
            && (0..=8)
                .map(with_count)
                .all(|all| is_whole(all, self.birth) && is_whole(all, self.survival))
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let (text, board) = text
            .split_once(':')
            .map_or((text, None), |it| (it.0, Some(it.1)));
        let text = (["history", "super"]
            .iter()
            .find_map(|it| text.strip_suffix(it)))
        .unwrap_or(text);
        families::refusal(text).map_or(Ok(()), Err)?;
        let suffixed = SUFFIXES
            .iter()
            .find_map(|&(letter, it)| Some((text.strip_suffix(letter)?, it)));
        let (text, neighbourhood) = suffixed.unwrap_or((text, MOORE));
        let rule = Self::parse_conditions(text)?;
        let counted = |arrangements: u64| {
            let counts = (0..=8)
                .filter(|&it| arrangements & with_count(it) != 0)
                .map(|it| 1 << it)
                .sum();
            let is_valid = rule.is_life_like() && counts >> neighbourhood.count_ones() <= 1u64;
            match neighbourhood {
                MOORE => Ok(arrangements),
                _ => is_valid
                    .then_some(counts)
                    .ok_or("has a letter or a count that its neighbourhood lacks"),
            }
        };
        Ok(Self {
            birth: counted(rule.birth)?,
            survival: counted(rule.survival)?,
            neighbourhood,
            board: board.map(Board::parse).transpose()?,
        })
    }

    fn parse_conditions(text: &str) -> Result<Self, &'static str> {
        match text {
            "b3/s23" | "life" | "conway" => return Ok(Self::LIFE),
            "highlife" => return Self::parse("b36/s23"),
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
            ..Self::LIFE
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
        let suffix = SUFFIXES.iter().find(|it| it.1 == self.neighbourhood);
        for (letter, bits) in [("B", self.birth), ("/S", self.survival)] {
            let of_counts = || {
                (0..=8)
                    .filter(|it| bits >> it & 1 == 1)
                    .map(with_count)
                    .sum()
            };
            f.write_str(letter)?;
            write_conditions(f, suffix.map_or(bits, |_| of_counts()))?;
        }
        (suffix.iter()).try_for_each(|it| f.write_char(it.0.to_ascii_uppercase()))?;
        self.board
            .iter()
            .try_for_each(|board| write!(f, ":{board}"))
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
            ("B3/S23:T0,8", "tube"),
            ("B3/S23:K8,8", "Klein"),
            ("B3/S23:S8,9", "sphere"),
            ("B3/S23:", "board"),
            ("B3/S23:T99999,99999", "2^28"),
            ("/2/3", "Generations"),
            ("g3b2s", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("MAPARYXfhZofugWaH7oaIDogBZo", "MAP"),
            ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus"),
            ("W30", "Wolfram"),
            ("B45/S34L", "triangular"),
            ("B2o/S2m34H", "non-totalistic hexagonal"),
            ("B3/S23|B36/S23", "alternating"),
            ("B2/S37H", "neighbourhood lacks"),
            ("B2a/S3V", "neighbourhood lacks"),
            ("B03/S23", "B0"),
            ("B3/S2z", "letter"),
            ("B3/S2-", "letter"),
            ("B39/S23", "not a Life-like"),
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

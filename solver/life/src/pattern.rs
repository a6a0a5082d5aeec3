//! Patterns: live cells with a rule.

use std::fmt;
use std::str::FromStr;

use crate::snapshot::{MAX_LISTED, Snapshot};
use crate::{Bounds, Cell, Format, LimitExceeded, ParseError, Rule, Universe, apgcode, formats};

/// The greatest coordinate that an input may have, unless it is a macrocell file.
pub(crate) const MAX_COORDINATE: i64 = 1 << 48;

/// A finite set of live cells, and the rule that they follow. It is cheap to clone. Two patterns
/// are equal if their cells, positions, rules and names are.
///
/// ```
/// use parlor_life::{Format, Pattern};
///
/// let glider: Pattern = ".O.\n..O\nOOO".parse()?;
/// assert_eq!(glider.population(), 5);
/// assert_eq!(glider.write(Format::Rle)?, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) snapshot: Snapshot,
    pub(crate) rule: Rule,
    pub(crate) name: Option<String>,
    pub(crate) warning: Option<Box<ParseError>>,
}

/// What one generation does to each cell. Each list is in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Move {
    /// The live cells that stay alive.
    pub survivors: Vec<Cell>,
    /// The live cells that die.
    pub deaths: Vec<Cell>,
    /// The dead cells that come to life.
    pub births: Vec<Cell>,
    /// The next generation.
    pub result: Vec<Cell>,
}

impl Pattern {
    /// The pattern of these live cells, in any order, none more than 2^48 from the origin, and
    /// all on the rule's board if it has one.
    pub fn new(cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Result<Self, LimitExceeded> {
        let in_range = |value| (-MAX_COORDINATE..=MAX_COORDINATE).contains(&value);
        let checked = |cell: Cell| (in_range(cell.x) && in_range(cell.y)).then_some(cell);
        let shape: Option<crate::shape::Shape> = cells.into_iter().map(checked).collect();
        let shape = shape.ok_or(LimitExceeded::Coordinates)?;
        match rule.board().zip(shape.bounds()) {
            Some((board, bounds)) if !board.holds(bounds) => Err(LimitExceeded::Board),
            _ => Ok(Self::from_snapshot(shape.into(), rule)),
        }
    }

    pub(crate) fn from_snapshot(snapshot: Snapshot, rule: Rule) -> Self {
        Self {
            snapshot,
            rule,
            name: None,
            warning: None,
        }
    }

    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell or an apgcode, whichever the text holds.
    /// The rule is the one that the text names, or else Life.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        formats::parse(text, None)
    }

    /// Like [`parse`](Self::parse), but with `rule` in place of any that the text names.
    pub fn parse_under(text: &str, rule: Rule) -> Result<Self, ParseError> {
        formats::parse(text, Some(rule))
    }

    /// Whether `text` starts like an apgcode, such as `xq4_153`.
    pub fn is_apgcode(text: &str) -> bool {
        apgcode::split(text).is_some()
    }

    /// How many cells are alive.
    pub fn population(&self) -> u128 {
        self.snapshot.population()
    }

    /// The live cells in reading order, if there are at most 2^24 and all are within 2^60 of the
    /// origin.
    pub fn cells(&self) -> Result<Vec<Cell>, LimitExceeded> {
        if self.population() > MAX_LISTED {
            return Err(LimitExceeded::Cells);
        }
        Ok(self.snapshot.shape()?.cells().collect())
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The name that the text gave, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Something about a valid text that its user should hear of: a second pattern after RLE's end
    /// mark, where the format allows any comment, or no live cell in a text that may be cut.
    pub fn warning(&self) -> Option<&ParseError> {
        self.warning.as_deref()
    }

    /// The bounding box of the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Result<Option<Bounds>, LimitExceeded> {
        self.snapshot.bounds()
    }

    /// Whether `other` has the same cells up to translation, rotation and reflection.
    pub fn is_congruent(&self, other: &Self) -> Result<bool, LimitExceeded> {
        Ok(self.population() == other.population()
            && self
                .snapshot
                .shape()?
                .is_congruent(&*other.snapshot.shape()?))
    }

    /// The births and deaths that lead to the next generation.
    pub fn next_move(&self) -> Result<Move, LimitExceeded> {
        let now = self.cells()?;
        let mut universe = Universe::new(self);
        universe.advance(1)?;
        let result = universe.to_pattern().cells()?;
        let births = result
            .iter()
            .copied()
            .filter(|cell| now.binary_search(cell).is_err())
            .collect();
        let (survivors, deaths) = now
            .iter()
            .partition(|cell| result.binary_search(cell).is_ok());
        Ok(Move {
            survivors,
            deaths,
            births,
            result,
        })
    }

    /// The text of a pattern file. Only macrocell holds a pattern of any size.
    pub fn write(&self, format: Format) -> Result<String, LimitExceeded> {
        formats::write(self, format)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (self.rule, &self.name, &self.snapshot) == (other.rule, &other.name, &other.snapshot)
    }
}

impl Eq for Pattern {}

/// RLE, or macrocell if the pattern is too large for that.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rle = self.write(Format::Rle);
        f.write_str(&rle.unwrap_or_else(|_| formats::write_macrocell(self)))
    }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

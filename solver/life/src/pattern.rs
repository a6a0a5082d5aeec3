//! Patterns: live cells with a rule.

use crate::{Bounds, Cell, OutOfRoom, ParseError, Rule, apgcode, formats};

/// No cell starts farther out than this, so that no run can overflow a coordinate.
pub(crate) const MAX_COORDINATE: i64 = 1 << 48;

/// A finite set of live cells, and the rule that they follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) cells: Vec<Cell>,
    pub(crate) rule: Rule,
    pub(crate) name: Option<String>,
}

impl Pattern {
    /// The pattern of these live cells, in any order, none more than 2^48 from the origin.
    pub fn new(cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Result<Self, OutOfRoom> {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        let in_range = |value| (-MAX_COORDINATE..=MAX_COORDINATE).contains(&value);
        if !cells
            .iter()
            .all(|cell| in_range(cell.x) && in_range(cell.y))
        {
            return Err(OutOfRoom::Coordinates);
        }
        cells.sort_unstable();
        cells.dedup();
        Ok(Self {
            cells,
            rule,
            name: None,
        })
    }

    /// Reads RLE, plaintext or an apgcode, whichever the text holds.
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
        apgcode::shape_of(text).is_some()
    }

    /// The live cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The name that the text gave, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The box round the live cells, unless there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.cells.iter().copied())
    }

    /// The pattern as an RLE file.
    pub fn to_rle(&self) -> String {
        formats::write_rle(self)
    }
}

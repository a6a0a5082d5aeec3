//! Pattern files, recognised by what they hold and not by their names.
//!
//! Every byte is used, known to be a comment, or reported. Text that has two plausible readings is
//! refused, and so is text that shows signs of having been cut short.

mod code;
mod collection;
mod lif;
mod line;
mod macrocell;
mod placement;
mod plaintext;
mod rle;
mod rle_header;

use std::fmt;
use std::str::FromStr;

pub use collection::{Entry, collection};
pub(crate) use macrocell::write as write_macrocell;

use crate::shape::{Run, Shape};
use crate::snapshot::Snapshot;
use crate::{Cell, LimitExceeded, Pattern, Rule, UnknownName, names};
use line::{Line, Lines};

/// A list of cells is read up to this many cells, and this many words. Either engine can load that
/// within its memory.
const MAX_CELLS: i64 = 1 << 26;
const MAX_WORDS: usize = 1 << 22;

const NO_PATTERN: &str = "there is no pattern here";

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`.
    Rle,
    /// One character a cell, `.cells`.
    Plaintext,
    /// Golly's trees, `.mc`.
    Macrocell,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Rle, Self::Plaintext, Self::Macrocell];

    /// The name in lower case, such as `rle`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Plaintext => "plaintext",
            Self::Macrocell => "macrocell",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse(text, "a format", Self::ALL, Self::name)
    }
}

/// Text that is not a pattern, with the place where reading stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// The character within it, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// What a format's reader has found.
#[derive(Default)]
struct Contents {
    snapshot: Snapshot,
    /// Replaces any rule that the text names, even one that cannot be run.
    forced_rule: Option<Rule>,
    rule: Option<Rule>,
    name: Option<String>,
    warning: Option<ParseError>,
    /// Whether the text says in so many words that its pattern is empty.
    is_declared_empty: bool,
    /// For a finite board: where the text says that its first cell goes, and the size that it states.
    position: Option<Cell>,
    stated_size: Option<[u64; 2]>,
    /// The address just past the end of the text.
    end: usize,
}

impl Contents {
    /// `text` is a slice of `line`.
    fn read_rule(&mut self, line: Line, text: &str) -> Result<(), ParseError> {
        if self.forced_rule.is_some() {
            return Ok(());
        }
        let rule = text.parse().map_err(|error| line.error_at(text, error))?;
        match self.rule.replace(rule) {
            Some(earlier) if earlier != rule => Err(line.error_at(
                text,
                format!("the rule is {rule} here, but {earlier} earlier in the file"),
            )),
            _ => Ok(()),
        }
    }

    /// Whether the text stops right after `line`, with no line break, as one that was cut does.
    fn ends_within(&self, line: Line) -> bool {
        line.text.as_bytes().as_ptr_range().end.addr() == self.end
    }

    fn offer_name(&mut self, name: &str) {
        if self.name.is_none() && !name.is_empty() {
            self.name = Some(name.to_owned());
        }
    }
}

/// Gathers cells that come in reading order, up to the limits.
#[derive(Default)]
struct CellList {
    shape: Shape,
    count: i64,
}

impl CellList {
    /// Whether another word is sure to be within the limits.
    fn has_room(&self) -> bool {
        self.count + 64 <= MAX_CELLS && self.shape.words().len() < MAX_WORDS
    }

    /// For a caller that knows there is room.
    #[inline]
    fn add_word(&mut self, start: Cell, bits: u64) {
        self.count += i64::from(bits.count_ones());
        self.shape.push(start.y, start.x, bits);
    }

    #[inline]
    fn add(&mut self, run: Run) -> Result<(), &'static str> {
        self.count += run.length;
        if self.count > MAX_CELLS || self.shape.words().len() > MAX_WORDS {
            return Err("the pattern has too many live cells for this format; use macrocell");
        }
        self.shape.push_run(run);
        Ok(())
    }
}

pub(crate) fn parse(text: &str, forced_rule: Option<Rule>) -> Result<Pattern, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = line::split(text);
    let mut contents = Contents {
        forced_rule,
        end: text.as_bytes().as_ptr_range().end.addr(),
        ..Contents::default()
    };
    let top = (lines.clone().find(|line| !line.text.is_empty())).unwrap_or(Line::START);
    let mut body = lines.clone().filter(|line| line.is_body());
    match body.next() {
        None if text.trim() == "!" => {}
        Some(_) if top.after("[M2]").is_some() => {
            macrocell::read(lines.clone(), &mut contents)?;
            contents.position = Some(placement::MACROCELL_STEP);
        }
        Some(first) if Pattern::is_apgcode(text.trim()) => {
            code::read(first, &mut contents)?;
            contents.is_declared_empty = true;
        }
        Some(first)
            if lif::is_pair(first) && !body.any(|line| line.text.contains(['$', '!']))
                || top
                    .after("#Life")
                    .is_some_and(|rest| rest.starts_with("1.06")) =>
        {
            lif::read_pairs(lines.clone(), &mut contents)?;
        }
        _ if !plaintext::is_plaintext(lines.clone()) => rle::read(lines.clone(), &mut contents)?,
        Some(_) if lines.clone().any(lif::is_mark) => {
            lif::read_blocks(lines.clone(), &mut contents)?
        }
        _ => plaintext::read(lines.clone(), &mut contents)?,
    }
    // Dead cells alone, or a header alone, are also what a cut or misread file leaves.
    if contents.snapshot.population() == 0 && !contents.is_declared_empty {
        let warning = || top.error(0, "no live cell was read; the file may be cut short");
        contents.warning.get_or_insert_with(warning);
    }
    let rule = forced_rule.or(contents.rule).unwrap_or_default();
    if let Some(board) = rule.board() {
        let mut above = lines.take_while(|line| !line.is_body());
        contents.position = contents
            .position
            .or_else(|| above.find_map(placement::position));
        placement::place(&mut contents, board, top)?;
    }
    Ok(Pattern {
        snapshot: contents.snapshot,
        rule,
        name: contents.name,
        warning: contents.warning.map(Box::new),
    })
}

pub(crate) fn write(pattern: &Pattern, format: Format) -> Result<String, LimitExceeded> {
    let (rule, shape) = (pattern.rule, || pattern.snapshot.shape());
    match (format, rule.board()) {
        (Format::Rle, None) => rle::write(&*shape()?, rule),
        (Format::Plaintext, None) => plaintext::write(&*shape()?, rule),
        (Format::Macrocell, None) => Ok(write_macrocell(pattern)),
        (Format::Rle, _) => Ok(format!(
            "#{}{}",
            placement::comment(&*shape()?),
            rle::write(&*shape()?, rule)?
        )),
        (Format::Plaintext, _) => Ok(format!(
            "!{}{}",
            placement::comment(&*shape()?),
            plaintext::write(&*shape()?, rule)?
        )),
        (Format::Macrocell, _) => {
            let mut higher = Shape::clone(&*shape()?);
            higher.shift(placement::MACROCELL_STEP.times(-1));
            Ok(write_macrocell(&Pattern::from_snapshot(
                higher.into(),
                rule,
            )))
        }
    }
}

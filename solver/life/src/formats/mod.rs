//! Pattern files, recognised by what they hold and not by their names.

mod code;
mod lif;
mod macrocell;
mod plaintext;
mod rle;

use std::fmt;
use std::str::FromStr;

pub(crate) use macrocell::write as write_macrocell;

use crate::shape::{Run, Shape};
use crate::snapshot::Snapshot;
use crate::{Cell, LimitExceeded, Pattern, Rule, UnknownName, names};

/// A list of cells is read up to this many cells, and this many words. Either engine can load that
/// within its memory.
const MAX_CELLS: i64 = 1 << 26;
const MAX_WORDS: usize = 1 << 22;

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

/// One line of a file, without trailing white space.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn error(self, offset: usize, cause: impl ToString) -> ParseError {
        let column = self.text[..offset].chars().count() + 1;
        ParseError {
            line: self.number,
            column,
            cause: cause.to_string(),
        }
    }

    /// An error at `part`, which is a slice of this line.
    fn error_at(self, part: &str, cause: impl ToString) -> ParseError {
        self.error(part.as_ptr().addr() - self.text.as_ptr().addr(), cause)
    }

    fn is_comment(self) -> bool {
        self.text.trim_start().starts_with(['#', '!'])
    }

    fn is_body(self) -> bool {
        !self.text.is_empty() && !self.is_comment()
    }

    /// What follows `mark`, in any letter case, if the line starts with it.
    fn after(self, mark: &str) -> Option<&'a str> {
        let (start, rest) = self.text.trim_start().split_at_checked(mark.len())?;
        start.eq_ignore_ascii_case(mark).then(|| rest.trim_start())
    }
}

trait Lines<'a>: Iterator<Item = Line<'a>> + Clone {}

impl<'a, I: Iterator<Item = Line<'a>> + Clone> Lines<'a> for I {}

/// What a format's reader has found.
#[derive(Default)]
struct Contents {
    snapshot: Snapshot,
    /// Replaces any rule that the text names, even one that cannot be run.
    forced_rule: Option<Rule>,
    rule: Rule,
    name: Option<String>,
}

impl Contents {
    /// `rule` is a slice of `line`.
    fn read_rule(&mut self, line: Line, rule: &str) -> Result<(), ParseError> {
        if self.forced_rule.is_none() {
            self.rule = rule.parse().map_err(|error| line.error_at(rule, error))?;
        }
        Ok(())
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
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.split(separator)).map(|(number, text)| Line {
        number,
        text: text.trim_end(),
    });
    let mut contents = Contents {
        forced_rule,
        ..Contents::default()
    };
    let start = Line {
        number: 1,
        text: "",
    };
    let top = lines
        .clone()
        .find(|line| !line.text.is_empty())
        .unwrap_or(start);
    match lines.clone().find(|line| line.is_body()) {
        None if text.trim() == "!" => {}
        None => return Err(start.error(0, "there is no pattern here")),
        Some(_) if top.after("[M2]").is_some() => macrocell::read(lines, &mut contents)?,
        Some(first) if Pattern::is_apgcode(text.trim()) => code::read(first, &mut contents)?,
        Some(first)
            if lif::is_pair(first) && !text.contains(['$', '!'])
                || top.after("#Life 1.06").is_some() =>
        {
            lif::read_pairs(lines, &mut contents)?;
        }
        Some(_) if !plaintext::is_plaintext(lines.clone()) => rle::read(lines, &mut contents)?,
        Some(_) if lines.clone().any(lif::is_mark) => lif::read_blocks(lines, &mut contents)?,
        Some(_) => plaintext::read(lines, &mut contents)?,
    }
    Ok(Pattern {
        snapshot: contents.snapshot,
        rule: forced_rule.unwrap_or(contents.rule),
        name: contents.name,
    })
}

pub(crate) fn write(pattern: &Pattern, format: Format) -> Result<String, LimitExceeded> {
    match format {
        Format::Rle => rle::write(&*pattern.snapshot.shape()?, pattern.rule),
        Format::Plaintext => plaintext::write(&*pattern.snapshot.shape()?, pattern.rule),
        Format::Macrocell => Ok(write_macrocell(pattern)),
    }
}

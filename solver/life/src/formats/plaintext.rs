//! The `.cells` format: one character a cell.

use super::{CellList, Contents, Line, Lines, NO_PATTERN, ParseError};
use crate::shape::{Run, Shape};
use crate::{Cell, LimitExceeded, Rule};

const ALIVE: [char; 5] = ['O', 'o', '*', 'X', '#'];
/// The most characters that are written.
const MAX_AREA: u64 = 1 << 28;
/// The longest row that is written. Golly silently breaks a line at 20,000 characters.
const MAX_WIDTH: u64 = 19_999;

fn is_cell(symbol: char) -> bool {
    symbol == '.' || ALIVE.contains(&symbol)
}

/// Whether the line starts with `#` and has only cells, so that it may be a row and no comment.
pub(super) fn may_be_hash_row(line: Line) -> bool {
    line.content().starts_with('#') && line.content().chars().all(is_cell)
}

/// Whether the first row has only cells and spaces, with none of RLE's marks further on.
pub(super) fn is_plaintext<'a>(lines: impl Lines<'a>) -> bool {
    let mut rows = lines.filter(|line| line.is_body());
    let is_plain = |symbol: char| is_cell(symbol) || symbol.is_whitespace();
    rows.next().is_none_or(|row| row.text.chars().all(is_plain))
        && !rows.any(|row| row.text.bytes().any(|byte| byte == b'$' || byte == b'!'))
}

/// Reads rows that are all indented like the first. Any other white space could be a dead cell or
/// only layout, so it is an error.
#[derive(Default)]
pub(super) struct RowReader<'a> {
    indent: Option<&'a str>,
}

impl<'a> RowReader<'a> {
    /// Passes each run of live cells of a row that starts at `start` to `add`.
    pub fn read(
        &mut self,
        line: Line<'a>,
        start: Cell,
        mut add: impl FnMut(Run) -> Result<(), &'static str>,
    ) -> Result<(), ParseError> {
        let (indent, row) = line.text.split_at(line.text.len() - line.content().len());
        if *self.indent.get_or_insert(indent) != indent {
            return Err(line.error(
                0,
                "this row is not indented like the first; use . for dead cells",
            ));
        }
        let mut offset = 0;
        for same in row.as_bytes().chunk_by(u8::eq) {
            if ALIVE.contains(&same[0].into()) {
                let (y, x, length) = (start.y, start.x + offset as i64, same.len() as i64);
                add(Run { y, x, length }).map_err(|cause| line.error_at(&row[offset..], cause))?;
            } else if same[0] != b'.' {
                let symbol = row[offset..].chars().next().unwrap_or_default();
                let cause = format!("{symbol:?} is not a cell; use . and O");
                return Err(line.error_at(&row[offset..], cause));
            }
            offset += same.len();
        }
        Ok(())
    }
}

/// How the rest of a file uses `#`, which decides whether a line such as `###` is a row.
#[derive(Default)]
struct HashUsage {
    in_rows: bool,
    in_comments: bool,
    /// Comments that start with `!` suggest that `#` is not needed for them.
    has_other_comments: bool,
}

impl HashUsage {
    fn of<'a>(lines: impl Lines<'a>) -> Self {
        let mut usage = Self::default();
        for line in lines {
            if Self::is_surely_row(line) {
                usage.in_rows |= line.text.contains('#');
            } else if !may_be_hash_row(line) {
                usage.in_comments |= line.content().starts_with('#');
                usage.has_other_comments |= line.content().starts_with('!');
            }
        }
        usage
    }

    fn is_surely_row(line: Line) -> bool {
        line.is_body() || (may_be_hash_row(line) && line.text.contains('.'))
    }

    fn is_row(&self, line: Line, follows_a_row: bool) -> Result<bool, ParseError> {
        if Self::is_surely_row(line) || !may_be_hash_row(line) {
            return Ok(Self::is_surely_row(line));
        }
        match (self.in_rows || follows_a_row, self.in_comments) {
            (true, false) => Ok(true),
            (false, true) => Ok(false),
            (false, false) if self.has_other_comments && line.content().len() > 1 => Ok(true),
            _ => Err(line.error(
                0,
                "this could be a row or a comment; use O for cells and ! for comments",
            )),
        }
    }
}

pub(super) fn read<'a>(lines: impl Lines<'a>, contents: &mut Contents) -> Result<(), ParseError> {
    let (hashes, mut reader) = (HashUsage::of(lines.clone()), RowReader::default());
    let (mut cells, mut y) = (CellList::default(), 0);
    let (mut widths, mut last, mut second_name) = (RowWidths::default(), None, None);
    for line in lines {
        if line.text.is_empty() {
            y += 1;
        } else if hashes.is_row(line, last.is_some())? {
            if let Some(name) = second_name {
                return Err(Line::error(
                    name,
                    0,
                    "a second pattern starts here; give each its own file",
                ));
            }
            reader.read(line, Cell::new(0, y), |run| cells.add(run))?;
            last.replace(line).inspect(|&before| widths.add(before));
            y += 1;
        } else if let Some(name) = line.after("!Name:") {
            second_name = last.and(Some(line));
            contents.offer_name(name);
        } else if let Some(rule) = line.rule() {
            contents.read_rule(line, rule)?;
        }
    }
    let last = last.ok_or_else(|| Line::START.error(0, NO_PATTERN))?;
    if contents.ends_within(last) && widths.is_short(last) {
        return Err(last.error_at_end(
            "the pattern is cut short: its last row is shorter than all the others and has no line break",
        ));
    }
    contents.snapshot = cells.shape.into();
    Ok(())
}

/// Plaintext has no end mark, but a cut shows if the rows are padded with dots to one width.
#[derive(Default)]
struct RowWidths {
    count: usize,
    width: usize,
    is_ragged: bool,
    is_padded: bool,
}

impl RowWidths {
    fn add(&mut self, row: Line) {
        self.is_ragged |= self.count > 0 && row.text.len() != self.width;
        self.is_padded |= row.text.ends_with('.');
        (self.count, self.width) = (self.count + 1, row.text.len());
    }

    fn is_short(&self, row: Line) -> bool {
        self.count > 1 && self.is_padded && !self.is_ragged && row.text.len() < self.width
    }
}

/// The format has no place for a rule, so one other than Life goes in a comment.
pub(super) fn write(shape: &Shape, rule: Rule) -> Result<String, LimitExceeded> {
    let mut text = match rule {
        Rule::LIFE => String::new(),
        _ => format!("!Rule: {rule}\n"),
    };
    let Some(bounds) = shape.bounds() else {
        return Ok(text + ".\n");
    };
    let [width, height] = bounds.size();
    if width > MAX_WIDTH || width.saturating_mul(height) > MAX_AREA {
        return Err(LimitExceeded::Area);
    }
    let mut cells = shape.cells().peekable();
    for y in bounds.first.y..=bounds.last.y {
        let mut x = bounds.first.x;
        while let Some(cell) = cells.next_if(|cell| cell.y == y) {
            text.extend((x..cell.x).map(|_| '.').chain(['O']));
            x = cell.x + 1;
        }
        // Some readers pass over empty lines.
        text.push_str(if x == bounds.first.x { ".\n" } else { "\n" });
    }
    Ok(text)
}

//! The `.cells` format: one character a cell.

use super::{CellList, Contents, Line, Lines, ParseError};
use crate::shape::{Run, Shape};
use crate::{Cell, LimitExceeded, Rule};

const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];
/// The most characters that are written.
const MAX_AREA: u64 = 1 << 28;

/// Whether the first row is dots and live cells only, with none of RLE's marks further on.
pub(super) fn is_plaintext<'a>(lines: impl Lines<'a>) -> bool {
    let mut rows = lines.filter(|line| line.is_body());
    let is_cell = |symbol| symbol == '.' || ALIVE.contains(&symbol);
    rows.next().is_some_and(|row| row.text.chars().all(is_cell))
        && !rows.any(|row| row.text.bytes().any(|byte| byte == b'$' || byte == b'!'))
}

/// Passes each run of live cells of a row that starts at `start` to `add`.
pub(super) fn read_row(
    line: Line,
    start: Cell,
    mut add: impl FnMut(Run) -> Result<(), &'static str>,
) -> Result<(), ParseError> {
    let mut offset = 0;
    for same in line.text.as_bytes().chunk_by(u8::eq) {
        if ALIVE.contains(&same[0].into()) {
            let (x, length) = (start.x + offset as i64, same.len() as i64);
            add(Run {
                y: start.y,
                x,
                length,
            })
            .map_err(|cause| line.error(offset, cause))?;
        } else if same[0] != b'.' {
            let symbol = line.text[offset..].chars().next().unwrap_or_default();
            return Err(line.error(offset, format!("{symbol:?} is not a cell; use . and O")));
        }
        offset += same.len();
    }
    Ok(())
}

pub(super) fn read<'a>(lines: impl Lines<'a>, contents: &mut Contents) -> Result<(), ParseError> {
    let (mut cells, mut y) = (CellList::default(), 0);
    for line in lines {
        if let Some(name) = line.after("!Name:") {
            contents.offer_name(name);
        } else if let Some(rule) = line.after("!Rule:") {
            contents.read_rule(line, rule)?;
        } else if !line.is_comment() {
            read_row(line, Cell::new(0, y), |run| cells.add(run))?;
            y += 1;
        }
    }
    contents.snapshot = cells.shape.into();
    Ok(())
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
    if width.saturating_mul(height) > MAX_AREA {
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

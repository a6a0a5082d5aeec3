//! The `.cells` format: one character a cell.

use super::{CellList, Contents, Line, Lines, ParseError};
use crate::shape::{Run, Shape};
use crate::{OutOfRoom, Rule};

const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];
/// The most characters that are written.
const MAX_AREA: u64 = 1 << 28;

/// Whether the first row is dots and live cells only, with none of RLE's marks further on.
pub(super) fn is_plaintext<'a>(lines: impl Lines<'a>) -> bool {
    let mut rows = lines.filter(|line| line.is_body());
    let is_cell = |symbol| symbol == '.' || ALIVE.contains(&symbol);
    rows.next().is_some_and(|row| row.text.chars().all(is_cell))
        && !rows.any(|row| row.text.contains(['$', '!']))
}

/// Passes the column of each live cell of a row to `add`.
pub(super) fn read_row(
    line: Line,
    mut add: impl FnMut(i64) -> Result<(), &'static str>,
) -> Result<(), ParseError> {
    for (x, symbol) in line.text.char_indices() {
        if ALIVE.contains(&symbol) {
            add(x as i64).map_err(|cause| line.error(x, cause))?;
        } else if symbol != '.' {
            return Err(line.error(x, format!("{symbol:?} is not a cell; use . and O")));
        }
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
            read_row(line, |x| cells.add(Run { y, x, length: 1 }))?;
            y += 1;
        }
    }
    contents.board = cells.shape.into();
    Ok(())
}

/// The format has no place for a rule, so one other than Life goes in a comment.
pub(super) fn write(shape: &Shape, rule: Rule) -> Result<String, OutOfRoom> {
    let mut text = match rule {
        Rule::LIFE => String::new(),
        _ => format!("!Rule: {rule}\n"),
    };
    let Some(bounds) = shape.bounds() else {
        return Ok(text + ".\n");
    };
    let [width, height] = bounds.size();
    if width.saturating_mul(height) > MAX_AREA {
        return Err(OutOfRoom::Area);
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

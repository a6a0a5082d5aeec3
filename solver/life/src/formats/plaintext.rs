//! The `.cells` format: one character a cell.

use super::{Contents, Line, ParseError};
use crate::Cell;

const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];

/// Whether the first row is dots and live cells only, with none of RLE's marks further on.
pub(super) fn is_plaintext(lines: &[Line]) -> bool {
    let mut rows = (lines.iter()).filter(|line| !line.is_comment() && !line.text.is_empty());
    let is_cell = |symbol| symbol == '.' || ALIVE.contains(&symbol);
    rows.next().is_some_and(|row| row.text.chars().all(is_cell))
        && !rows.any(|row| row.text.contains(['$', '!']))
}

pub(super) fn read(lines: &[Line]) -> Result<Contents, ParseError> {
    let name = lines
        .iter()
        .find_map(|line| line.text.strip_prefix("!Name:"));
    let mut cells = Vec::new();
    for (y, line) in (0..).zip(lines.iter().filter(|line| !line.is_comment())) {
        for (x, symbol) in line.text.char_indices() {
            if ALIVE.contains(&symbol) {
                cells.push(Cell::new(x as i64, y));
            } else if symbol != '.' {
                return Err(line.error(x, format!("{symbol:?} is not a cell; use . and O")));
            }
        }
    }
    Ok(Contents {
        cells,
        rule: None,
        name: name.map(|name| name.trim().to_owned()),
    })
}

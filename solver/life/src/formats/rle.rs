//! Run-length encoding.

use super::{Contents, Line, ParseError};
use crate::pattern::MAX_COORDINATE;
use crate::{Cell, Pattern};

/// A list of this many cells takes half a gigabyte.
const MAX_CELLS: usize = 1 << 25;
const LINE_WIDTH: usize = 70;

/// Reads an RLE file. The stated size is only a hint, so it is ignored.
pub(super) fn read(lines: &[Line], wants_rule: bool) -> Result<Contents, ParseError> {
    let mut contents = Contents::default();
    let mut body = Body::default();
    let mut in_body = false;
    for &line in lines {
        let text = line.text.trim_start();
        let rule = if let Some(comment) = text.strip_prefix('#') {
            if let Some(name) = comment.strip_prefix("N ") {
                contents.name.get_or_insert_with(|| name.trim().to_owned());
            }
            comment.strip_prefix("r ")
        } else if !in_body && text.contains('=') && !text.contains(['$', '!']) {
            rule_in_header(text)
        } else {
            in_body |= !text.is_empty();
            if body.read_line(line)? {
                break;
            }
            None
        };
        let Some(rule) = rule else { continue };
        body.has_history = rule.trim().eq_ignore_ascii_case("LifeHistory");
        if wants_rule {
            let offset = line.text.len() - rule.trim_start().len();
            contents.rule = Some(rule.parse().map_err(|error| line.error(offset, error))?);
        }
    }
    if let (Some(_), Some(last)) = (body.count, lines.iter().rfind(|line| !line.text.is_empty())) {
        return Err(last.error(last.text.len(), "the pattern ends in the middle of a run"));
    }
    contents.cells = body.cells;
    Ok(contents)
}

/// The rest of the line after `rule =`, since a bounded grid's size holds a comma.
fn rule_in_header(header: &str) -> Option<&str> {
    let after = &header[header.to_ascii_lowercase().find("rule")? + "rule".len()..];
    Some(after.trim_start().strip_prefix('=').unwrap_or(after))
}

#[derive(Default)]
struct Body {
    cells: Vec<Cell>,
    at: Cell,
    /// A count may be broken across lines.
    count: Option<i64>,
    /// LifeHistory marks cells with further states, of which the odd ones are alive.
    has_history: bool,
}

impl Body {
    /// Returns whether the line held the end mark.
    fn read_line(&mut self, line: Line) -> Result<bool, ParseError> {
        for (offset, symbol) in line.text.char_indices() {
            if symbol == '!' {
                self.count = None;
                return Ok(true);
            }
            self.read_symbol(symbol)
                .map_err(|cause| line.error(offset, cause))?;
        }
        Ok(false)
    }

    fn read_symbol(&mut self, symbol: char) -> Result<(), String> {
        const TOO_FAR: &str = "the pattern is more than 2^48 cells across";
        if let Some(digit) = symbol.to_digit(10) {
            let count = *self
                .count
                .insert(self.count.unwrap_or(0) * 10 + i64::from(digit));
            return if count > MAX_COORDINATE {
                Err(TOO_FAR.to_owned())
            } else {
                Ok(())
            };
        }
        if symbol.is_whitespace() {
            return Ok(());
        }
        let run = self.count.take().unwrap_or(1);
        match (symbol, self.has_history) {
            ('$', _) => self.at = Cell::new(0, self.at.y + run),
            ('b' | '.', _) | ('B' | 'D', true) => self.at.x += run,
            // Older files use x, y and z to highlight live cells.
            ('o' | 'A' | 'x' | 'y' | 'z', _) | ('C' | 'E', true) => {
                if self.cells.len() as i64 + run > MAX_CELLS as i64 {
                    return Err(format!("the pattern has more than {MAX_CELLS} live cells"));
                }
                self.cells
                    .extend((0..run).map(|step| Cell::new(self.at.x + step, self.at.y)));
                self.at.x += run;
            }
            ('F', true) => {
                return Err("LifeHistory's boundary cells (F) do not follow Life's rule".to_owned());
            }
            _ => {
                return Err(format!(
                    "{symbol:?} is not part of a two-state pattern in RLE"
                ));
            }
        }
        if self.at.x.max(self.at.y) > MAX_COORDINATE {
            Err(TOO_FAR.to_owned())
        } else {
            Ok(())
        }
    }
}

pub(crate) fn write_rle(pattern: &Pattern) -> String {
    let bounds = pattern.bounds();
    let [width, height] = bounds.map_or([0, 0], |bounds| bounds.size());
    let mut text = format!("x = {width}, y = {height}, rule = {}\n", pattern.rule);
    let mut line_start = text.len();
    let mut write = |count: i64, symbol: char| {
        let run = match count {
            0 => return,
            1 => symbol.to_string(),
            _ => format!("{count}{symbol}"),
        };
        if text.len() + run.len() > line_start + LINE_WIDTH {
            text.push('\n');
            line_start = text.len();
        }
        text.push_str(&run);
    };
    let corner = bounds.map_or(Cell::default(), |bounds| bounds.first);
    let mut at = corner;
    for run in pattern.cells.chunk_by(|a, b| a.y == b.y && a.x + 1 == b.x) {
        write(run[0].y - at.y, '$');
        write(
            run[0].x - if run[0].y == at.y { at.x } else { corner.x },
            'b',
        );
        write(run.len() as i64, 'o');
        at = Cell::new(run[0].x + run.len() as i64, run[0].y);
    }
    write(1, '!');
    text + "\n"
}

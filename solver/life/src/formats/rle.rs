//! Run-length encoding.

use std::fmt::Write;

use super::{CellList, Contents, Line, Lines, ParseError};
use crate::pattern::MAX_COORDINATE;
use crate::shape::{Run, Shape};
use crate::{Cell, LimitExceeded, Rule};

const LINE_WIDTH: usize = 70;
const TOO_FAR: &str = "the pattern is more than 2^48 cells across";

pub(super) fn read<'a>(lines: impl Lines<'a>, contents: &mut Contents) -> Result<(), ParseError> {
    let mut body = Body::default();
    let (mut last, mut in_body) = (
        Line {
            number: 1,
            text: "",
        },
        false,
    );
    for line in lines.filter(|line| !line.text.is_empty()) {
        let text = line.text.trim_start();
        let rule = if in_body && text.starts_with("#P ") {
            return Err(line.error(0, "#P moves to another block, which RLE cannot do"));
        } else if text.starts_with('#') {
            contents.offer_name(text.strip_prefix("#N ").unwrap_or_default().trim());
            // `#R` gives a position in some files, and a rule in others.
            let is_rule = |rule: &&str| text.starts_with("#r") || rule.parse::<Rule>().is_ok();
            line.after("#r ").filter(is_rule)
        } else if !in_body && text.contains('=') && !text.contains(['$', '!']) {
            last = line;
            body.read_header(line)?
        } else {
            (last, in_body) = (line, true);
            if body.read_line(line)? {
                contents.snapshot = body.cells.shape.into();
                return Ok(());
            }
            None
        };
        if let Some(rule) = rule {
            body.has_history = rule.to_ascii_lowercase().contains("history");
            contents.read_rule(line, rule)?;
        }
    }
    body.check_unmarked_end()
        .map_err(|cause| last.error(last.text.len(), cause))?;
    contents.snapshot = body.cells.shape.into();
    Ok(())
}

/// A look-up table entry for one byte, for the branch-free reader of short runs.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Symbol {
    /// The run length that this byte gives to the next, and a mask of that many ones.
    length: u8,
    ones: u16,
    /// All ones for a cell, and for a live one.
    is_cell: u8,
    is_alive: u16,
    /// Its kind, and the kinds that cannot follow it.
    kind: u8,
    forbids: u8,
}

const DIGIT: u8 = 1;
const OTHER: u8 = 2;
const DEAD: Symbol = Symbol {
    length: 1,
    ones: 1,
    is_cell: !0,
    is_alive: 0,
    kind: 0,
    forbids: OTHER,
};

static SYMBOLS: [Symbol; 256] = {
    let mut symbols = [Symbol {
        kind: OTHER,
        ..DEAD
    }; 256];
    symbols[b'b' as usize] = DEAD;
    symbols[b'o' as usize] = Symbol {
        is_alive: !0,
        ..DEAD
    };
    let mut length = 1;
    while length <= 9 {
        symbols[(b'0' + length) as usize] = Symbol {
            length,
            ones: (1 << length) - 1,
            is_cell: 0,
            is_alive: 0,
            kind: DIGIT,
            forbids: DIGIT | OTHER,
        };
        length += 1;
    }
    symbols
};

#[derive(Default)]
struct Body {
    cells: CellList,
    at: Cell,
    /// A count may be broken across lines.
    count: Option<i64>,
    /// The height in the header. It is only a hint, unless the end mark is missing.
    height: Option<u64>,
    /// LifeHistory marks cells with further states, of which the odd ones are alive.
    has_history: bool,
}

impl Body {
    /// Reads `x = 3, y = 3, rule = B3/S23`, and returns the rule.
    fn read_header<'a>(&mut self, line: Line<'a>) -> Result<Option<&'a str>, ParseError> {
        let mut rest = line.text.trim_start();
        while !rest.is_empty() {
            let (key, value) = rest.split_once('=').unwrap_or(("", rest));
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim_start());
            if key == "rule" || key == "rules" {
                // It takes the rest of the line, since a bounded grid's size holds a comma.
                return Ok(Some(value.trim_end_matches([',', ';'])));
            } else if key != "x" && key != "y" {
                return Err(line.error_at(
                    rest,
                    "this is not an RLE header such as x = 3, y = 3, rule = B3/S23",
                ));
            }
            rest = value.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
            let size = value[..value.len() - rest.len()].parse();
            let size = size.map_err(|_| {
                line.error_at(value, format!("{key} must be a whole number of cells"))
            })?;
            if key == "y" {
                self.height = Some(size);
            }
            rest = rest.trim_start_matches([' ', '\t', ',', ';']);
        }
        Ok(None)
    }

    /// Returns whether the line held the end mark.
    fn read_line(&mut self, line: Line) -> Result<bool, ParseError> {
        let mut next = 0;
        loop {
            next += self.read_short_runs(&line.text.as_bytes()[next..]);
            let Some(symbol) = line.text[next..].chars().next() else {
                return Ok(false);
            };
            let offset = next;
            next += symbol.len_utf8();
            if let Some(digit) = symbol.to_digit(10) {
                if *self
                    .count
                    .insert(self.count.unwrap_or(0) * 10 + i64::from(digit))
                    > MAX_COORDINATE
                {
                    return Err(line.error(offset, TOO_FAR));
                }
                continue;
            }
            let length = self.count.unwrap_or(1);
            let is_alive = match (symbol, self.has_history) {
                ('b' | '.', _) | ('B' | 'D', true) => false,
                ('o' | 'A', _) | ('C' | 'E', true) => true,
                // Older files use these to highlight live cells.
                ('x' | 'y' | 'z', _) if self.height.is_some() => true,
                ('$', _) if length == 0 => {
                    return Err(line.error(offset, "0$ would write over the row just read"));
                }
                ('$', _) => {
                    self.at = Cell::new(-length, self.at.y + length);
                    false
                }
                ('!', _) => return Ok(true),
                ('F', true) => {
                    return Err(line.error(
                        offset,
                        "LifeHistory's boundary cells (F) do not follow Life's rule",
                    ));
                }
                _ if symbol.is_whitespace() => continue,
                _ => {
                    return Err(line.error(
                        offset,
                        format!("{symbol:?} is not part of a two-state pattern in RLE"),
                    ));
                }
            };
            if is_alive {
                let Cell { y, x } = self.at;
                self.cells
                    .add(Run { y, x, length })
                    .map_err(|cause| line.error(offset, cause))?;
            }
            (self.at.x, self.count) = (self.at.x + length, None);
            if self.at.x.max(self.at.y) > MAX_COORDINATE {
                return Err(line.error(offset, TOO_FAR));
            }
        }
    }

    /// The fast path: reads the runs of up to nine cells that `text` starts with, as many as fit in
    /// a word, and returns how many bytes they took. It does not branch on a run's length or state,
    /// which would be mispredicted in a random pattern.
    fn read_short_runs(&mut self, text: &[u8]) -> usize {
        if self.count.is_some() || !self.cells.has_room() || self.at.x > MAX_COORDINATE - 64 {
            return 0;
        }
        let (mut bits, mut width, mut before, mut taken) = (0_u64, 0, &DEAD, 0);
        for symbol in text.iter().map(|&byte| &SYMBOLS[usize::from(byte)]) {
            if before.forbids & symbol.kind != 0 || width > 64 - 9 {
                break;
            }
            bits |= u64::from(before.ones & symbol.is_alive) << width;
            width += before.length & symbol.is_cell;
            (before, taken) = (symbol, taken + 1);
        }
        self.cells.add_word(self.at, bits);
        self.at.x += i64::from(width);
        taken - usize::from(before.kind == DIGIT)
    }

    /// The end mark is optional, but without it nothing else may suggest that the file is cut
    /// short.
    fn check_unmarked_end(&self) -> Result<(), String> {
        let rows = self.at.y as u64 + u64::from(self.at.x > 0);
        match self.height {
            _ if self.count.is_some() => Err("the pattern ends in the middle of a run".to_owned()),
            Some(height) if rows < height => Err(format!(
                "the pattern is cut short: it has no ! and only {rows} of its {height} rows"
            )),
            None if self.cells.count == 0 => Err("there is no pattern here".to_owned()),
            _ => Ok(()),
        }
    }
}

pub(super) fn write(shape: &Shape, rule: Rule) -> Result<String, LimitExceeded> {
    let bounds = shape.bounds();
    let [width, height] = bounds.map_or([0, 0], |bounds| bounds.size());
    if width.max(height) > MAX_COORDINATE as u64 {
        return Err(LimitExceeded::Coordinates);
    }
    let mut text = format!("x = {width}, y = {height}, rule = {rule}\n");
    let mut line_start = text.len();
    let mut write = |count: i64, symbol: char| {
        let start = text.len();
        let _ = match count {
            0 => return,
            1 => text.write_char(symbol),
            _ => write!(text, "{count}{symbol}"),
        };
        if text.len() > line_start + LINE_WIDTH {
            text.insert(start, '\n');
            line_start = start + 1;
        }
    };
    let corner = bounds.map_or(Cell::default(), |bounds| bounds.first);
    let (mut at, mut runs) = (corner, shape.runs().peekable());
    while let Some(Run { y, x, mut length }) = runs.next() {
        while let Some(more) = runs.next_if(|next| (next.y, next.x) == (y, x + length)) {
            length += more.length;
        }
        write(y - at.y, '$');
        write(x - if y == at.y { at.x } else { corner.x }, 'b');
        write(length, 'o');
        at = Cell::new(x + length, y);
    }
    write(1, '!');
    Ok(text + "\n")
}

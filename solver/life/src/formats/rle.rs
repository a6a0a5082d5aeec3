//! Run-length encoding.

use std::fmt::Write;

use super::line::looks_like_rule;
use super::rle_header::{Header, starts_header};
use super::{CellList, Contents, Line, Lines, NO_PATTERN, ParseError};
use crate::pattern::MAX_COORDINATE;
use crate::shape::{Run, Shape};
use crate::{Cell, LimitExceeded, Rule};

const LINE_WIDTH: usize = 70;
const TOO_FAR: &str = "the pattern is more than 2^48 cells across";

pub(super) fn read<'a>(lines: impl Lines<'a>, contents: &mut Contents) -> Result<(), ParseError> {
    let mut lines = lines.filter(|line| !line.text.is_empty());
    let (mut body, mut last, mut has_header) = (Body::default(), Line::START, false);
    let (mut body_lines, mut has_counts, mut has_end) = (0, false, false);
    while let Some(line) = lines.next() {
        let text = line.content();
        // Before the body, `!` starts a comment as in plaintext, unless it ends an empty pattern.
        let is_end = || {
            let next = lines.clone().find(|line| line.is_body());
            has_header && text == "!" && !next.is_some_and(|next| is_runs(next.text))
        };
        let rule =
            if text.starts_with('#') || (text.starts_with('!') && body_lines == 0 && !is_end()) {
                if body_lines > 0 && line.argument("#P").is_some() {
                    return Err(line.error(0, "#P moves to another block, which RLE cannot do"));
                }
                let name = line.argument("#N").filter(|_| text.starts_with("#N"));
                contents.offer_name(name.or(line.after("!Name:")).unwrap_or_default());
                // `#R` gives a position in some files, and a rule in others.
                (line.rule()).filter(|rule| !text.starts_with("#R") || looks_like_rule(rule))
            } else if body_lines == 0 && text.contains('=') && !text.contains(['$', '!']) {
                (last, has_header) = (line, true);
                body.header.read(line)?
            } else {
                (last, body_lines) = (line, body_lines + 1);
                has_counts = has_counts || text.contains(|symbol: char| symbol.is_ascii_digit());
                if let Some(end) = body.read_line(line)? {
                    let rest = &line.text[end..];
                    let next = lines.clone().find(|line| line.is_body());
                    if text.starts_with('!')
                        && !rest.is_empty()
                        && next.is_some_and(|next| is_runs(next.text))
                    {
                        return Err(line.error(
                            0,
                            "this could be a comment or the end; use # for comments in RLE",
                        ));
                    }
                    contents.warning = second_pattern(line, rest)
                        .or_else(|| lines.find_map(|line| second_pattern(line, line.text)));
                    has_end = true;
                    break;
                }
                None
            };
        if let Some(rule) = rule {
            let name = rule.to_ascii_lowercase();
            body.has_history |= name.contains("history") || name.contains("super");
            body.is_super |= name.contains("super");
            contents.read_rule(line, rule)?;
        }
    }
    if !has_end {
        (body.check_unmarked_end(body_lines > 0)).map_err(|cause| last.error_at_end(cause))?;
    }
    // RLE ignores line breaks, so a picture such as `bob`, `bbo`, `ooo` would become one row.
    if !has_header && body_lines > 1 && body.at.y == 0 && !(has_end && has_counts) {
        return Err(last.error(
            0,
            "these lines are neither RLE, whose rows end in $, nor plaintext of . and O",
        ));
    }
    contents.is_declared_empty =
        has_end && body.header.height == Some(0) && body.at == Cell::default();
    contents.stated_size = body.header.width.zip(body.header.height).map(Into::into);
    contents.snapshot = body.cells.shape.into();
    Ok(())
}

/// Whether `text` has only the symbols of a body.
pub(super) fn is_runs(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or_default();
    (runs.chars()).all(|symbol| symbol.is_ascii_digit() || "bo$.ABCDE \t".contains(symbol))
}

/// Text after the end mark is a comment, and some of Golly's own files quote a pattern there. But
/// it may also be a pattern that the user wanted, so it earns a warning. `text` is a slice of `line`.
fn second_pattern(line: Line, text: &str) -> Option<ParseError> {
    let runs = text.split('!').next().unwrap_or_default();
    let has_end = runs.len() < text.len();
    let has_cells = is_runs(runs)
        && runs.contains(['o', 'A'])
        && (runs.contains('$')
            || (has_end && runs.contains(|symbol: char| symbol.is_ascii_digit())));
    let cause = "a second pattern starts here, after the first one's !, and is not read";
    (has_cells || starts_header(text)).then(|| line.error_at(text, cause))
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
    /// The length of the longest finished row.
    widest: i64,
    /// A count may be broken across lines.
    count: Option<i64>,
    header: Header,
    /// LifeHistory marks cells with further states, of which the odd ones are alive.
    has_history: bool,
    /// LifeSuper has 26 such states. The last is written `pA`, which reads as `A` does.
    is_super: bool,
}

impl Body {
    /// Returns the offset after the end mark, if the line holds one.
    fn read_line(&mut self, line: Line) -> Result<Option<usize>, ParseError> {
        let mut next = 0;
        loop {
            next += self.read_short_runs(&line.text.as_bytes()[next..]);
            let Some(symbol) = line.text[next..].chars().next() else {
                return Ok(None);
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
                ('G'..='X', _) if self.is_super => symbol as u8 % 2 == 1,
                ('p', _) if self.is_super && line.text[next..].starts_with('A') => continue,
                // Older files use these to highlight live cells.
                ('x' | 'y' | 'z', _) if self.header.height.is_some() => true,
                ('$', _) if length == 0 => {
                    return Err(line.error(offset, "0$ would write over the row just read"));
                }
                ('$', _) => {
                    self.widest = self.widest.max(self.at.x);
                    self.at = Cell::new(-length, self.at.y + length);
                    false
                }
                ('!', _) => return Ok(Some(next)),
                ('F', true) => {
                    return Err(line.error(
                        offset,
                        "boundary cells (F) of LifeHistory and LifeSuper do not follow Life's rule",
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
    fn check_unmarked_end(&self, has_body: bool) -> Result<(), String> {
        let (Header { width, height }, Cell { y, x }) = (&self.header, self.at);
        let (width, rows) = (width.unwrap_or(0), y as u64 + u64::from(x > 0));
        let columns = self.widest.max(x) as u64;
        // Dead cells at the end of a row are either left out or written up to the full width.
        let ends_in_a_gap =
            (1..width).contains(&(x as u64)) && !self.cells.shape.contains(Cell::new(x - 1, y));
        let cut = |sign: String| Err(format!("the pattern is cut short: it has no ! and {sign}"));
        match *height {
            _ if self.count.is_some() => Err("the pattern ends in the middle of a run".to_owned()),
            Some(height) if rows < height => cut(format!("only {rows} of its {height} rows")),
            _ if self.cells.count == 0 && (has_body || height.is_none()) => {
                Err(NO_PATTERN.to_owned())
            }
            _ if columns < width => cut(format!("only {columns} of its {width} columns")),
            _ if ends_in_a_gap => cut("its last row stops after dead cells".to_owned()),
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

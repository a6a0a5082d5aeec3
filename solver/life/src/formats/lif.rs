//! Life 1.05, which places blocks of rows, and Life 1.06, which lists cells.

use super::{Contents, Line, Lines, MAX_WORDS, ParseError, plaintext};
use crate::Cell;
use crate::pattern::MAX_COORDINATE;
use crate::shape::Shape;

const TOO_MANY: &str = "the pattern has too many live cells for this format; use RLE or macrocell";

/// Whether the line is one that only Life 1.05 has among rows of cells.
pub(super) fn is_mark(line: Line) -> bool {
    ["#Life", "#P ", "#P\t", "#R "]
        .iter()
        .any(|mark| line.after(mark).is_some())
}

pub(super) fn is_pair(line: Line) -> bool {
    read_pair(line, line.text).is_ok()
}

/// `text` is a slice of `line`.
fn read_pair(line: Line, text: &str) -> Result<Cell, ParseError> {
    let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut number = || {
        let word = words.next().unwrap_or(&text[text.len()..]);
        let value = word
            .parse()
            .ok()
            .filter(|value| (-MAX_COORDINATE..=MAX_COORDINATE).contains(value));
        value.ok_or_else(|| line.error_at(word, "expected x and y, whole numbers within 2^48"))
    };
    let cell = Cell::new(number()?, number()?);
    match words.next() {
        Some(more) => Err(line.error_at(more, "expected only x and y")),
        None => Ok(cell),
    }
}

fn read_comment(line: Line, contents: &mut Contents) -> Result<(), ParseError> {
    match line.after("#R ") {
        Some(rule) => contents.read_rule(line, rule),
        None => Ok(()),
    }
}

pub(super) fn read_pairs<'a>(
    lines: impl Lines<'a>,
    contents: &mut Contents,
) -> Result<(), ParseError> {
    let mut cells = Vec::new();
    for line in lines {
        if !line.is_body() {
            read_comment(line, contents)?;
        } else if cells.len() < MAX_WORDS {
            cells.push(read_pair(line, line.text)?);
        } else {
            return Err(line.error(0, TOO_MANY));
        }
    }
    contents.snapshot = Shape::from_iter(cells).into();
    Ok(())
}

pub(super) fn read_blocks<'a>(
    lines: impl Lines<'a>,
    contents: &mut Contents,
) -> Result<(), ParseError> {
    let (mut words, mut count, mut at) = (Vec::new(), 0, Cell::default());
    let mut row = Shape::default();
    for line in lines {
        if line.is_body() {
            plaintext::read_row(line, at, |run| {
                count += run.length as usize;
                (count <= MAX_WORDS)
                    .then(|| row.push_run(run))
                    .ok_or(TOO_MANY)
            })?;
            words.extend(row.drain());
            at.y += 1;
        } else if let Some(place) = line.after("#P ").or(line.after("#P\t")) {
            at = read_pair(line, place)?;
        } else {
            // An empty row is a dot here, and Golly too passes over an empty line.
            read_comment(line, contents)?;
        }
    }
    contents.snapshot = Shape::union(words).into();
    Ok(())
}

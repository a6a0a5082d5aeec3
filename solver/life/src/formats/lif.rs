//! Life 1.05, which places blocks of rows, and Life 1.06, which lists cells.

use super::plaintext::RowReader;
use super::{Contents, Line, Lines, MAX_WORDS, ParseError, plaintext};
use crate::Cell;
use crate::pattern::MAX_COORDINATE;
use crate::shape::Shape;

const TOO_MANY: &str = "the pattern has too many live cells for this format; use RLE or macrocell";

/// Whether the line is one that only Life 1.05 has among rows of cells.
pub(super) fn is_mark(line: Line) -> bool {
    let is_version = |rest: &str| rest.is_empty() || rest.starts_with('1');
    line.after("#Life").is_some_and(is_version)
        || line.argument("#P").or(line.argument("#R")).is_some()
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
    match line.rule() {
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
        if !cells.is_empty() && line.argument("#P").is_some() {
            return Err(line.error(0, "#P moves to another block, which Life 1.06 cannot do"));
        } else if !line.is_body() {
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
    let (mut row, mut reader, mut empty_block) = (Shape::default(), RowReader::default(), None);
    for line in lines {
        if line.is_body() {
            empty_block = None;
            reader.read(line, at, |run| {
                count += run.length as usize;
                (count <= MAX_WORDS)
                    .then(|| row.push_run(run))
                    .ok_or(TOO_MANY)
            })?;
            words.extend(row.drain());
            at.y += 1;
        } else if let Some(place) = line.argument("#P") {
            (at, empty_block) = (read_pair(line, place)?, Some(line));
        } else if line.content().trim_end() == "#P" {
            empty_block = Some(line);
        } else if plaintext::may_be_hash_row(line)
            && (count > 0 || empty_block.is_some())
            && line.content() != "#"
        {
            return Err(line.error(0, "this could be a row or a comment; use * for cells"));
        } else {
            // An empty row is a dot here, and Golly too passes over an empty line.
            read_comment(line, contents)?;
        }
    }
    if let Some(line) = empty_block {
        return Err(line.error_at_end("the pattern is cut short: this block has no rows"));
    }
    contents.snapshot = Shape::union(words).into();
    Ok(())
}

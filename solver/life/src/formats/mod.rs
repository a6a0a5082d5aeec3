//! Pattern files, recognised by what they hold and not by their names.

mod plaintext;
mod rle;

pub(crate) use rle::write_rle;

use crate::{Cell, Pattern, Rule, apgcode};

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

impl Line<'_> {
    fn error(self, offset: usize, cause: impl ToString) -> ParseError {
        let column = self.text[..offset].chars().count() + 1;
        ParseError {
            line: self.number,
            column,
            cause: cause.to_string(),
        }
    }

    fn is_comment(self) -> bool {
        self.text.trim_start().starts_with(['#', '!'])
    }
}

/// What a format's reader found.
#[derive(Default)]
struct Contents {
    cells: Vec<Cell>,
    rule: Option<Rule>,
    name: Option<String>,
}

pub(crate) fn parse(text: &str, rule: Option<Rule>) -> Result<Pattern, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<Line> = (1..)
        .zip(text.split(separator))
        .map(|(number, text)| Line {
            number,
            text: text.trim_end(),
        })
        .collect();
    let top = lines[0];
    for (mark, format) in [
        ("#Life 1.05", "Life 1.05"),
        ("#Life 1.06", "Life 1.06"),
        ("[M2]", "macrocell"),
    ] {
        if top.text.starts_with(mark) {
            return Err(top.error(
                0,
                format!("the {format} format is not supported; save the pattern as RLE"),
            ));
        }
    }
    let body = lines
        .iter()
        .find(|line| !line.text.is_empty() && !line.is_comment());
    let contents = match body {
        None if text.trim() == "!" => Contents::default(),
        None => return Err(top.error(0, "there is no pattern here")),
        Some(line) if Pattern::is_apgcode(text.trim()) => read_apgcode(*line)?,
        Some(_) if plaintext::is_plaintext(&lines) => plaintext::read(&lines)?,
        Some(_) => rle::read(&lines, rule.is_none())?,
    };
    let pattern = Pattern::new(contents.cells, rule.or(contents.rule).unwrap_or_default());
    let name = contents.name.filter(|name| !name.is_empty());
    Ok(Pattern {
        name,
        ..pattern.map_err(|error| top.error(0, error))?
    })
}

fn read_apgcode(line: Line) -> Result<Contents, ParseError> {
    let shape = apgcode::shape_of(line.text.trim_start()).unwrap_or_default();
    let start = line.text.len() - shape.len();
    let cells = apgcode::read_shape(shape)
        .map_err(|offset| line.error(start + offset, "this is not part of an apgcode"))?;
    Ok(Contents {
        cells,
        ..Contents::default()
    })
}

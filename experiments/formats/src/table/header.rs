//! Finding a table's header row and its separator.

use std::io::BufRead;

use super::{csv_reader, unquote_padded};
use crate::Cause;

/// The header may come after this many lines of title, which are together at most this long.
const MAX_TITLE_LINES: usize = 50;
pub(super) const MAX_TITLE_BYTES: u64 = 1 << 20;
/// Stands for the separator of a table with one column, whose cells may hold bare commas.
const NO_SEPARATOR: u8 = 0x1f;

const COMMENT_MARKS: [char; 2] = ['#', '!'];

/// Its cells may hold this many line breaks.
const MAX_HEADER_LINES: usize = 50;

pub(super) struct Header {
    /// The line that it ends on.
    pub line: u64,
    /// The lines above it that say anything.
    pub title_lines: usize,
    pub separator: u8,
    /// In lower case.
    pub names: Vec<String>,
}

impl Header {
    /// The first row that has all the columns of one of `schemas`.
    pub fn find(text: impl BufRead, schemas: &[&[&str]]) -> Result<Option<Self>, Cause> {
        let mut lines = Vec::new();
        for line in text
            .take(MAX_TITLE_BYTES)
            .split(b'\n')
            .take(MAX_TITLE_LINES + MAX_HEADER_LINES)
        {
            match line? {
                line if line.contains(&0) => break,
                line => lines.push(String::from_utf8_lossy(&line).to_ascii_lowercase()),
            }
        }
        for (index, line) in lines.iter().enumerate().take(MAX_TITLE_LINES) {
            let mut quotes = 0;
            let breaks = lines[index..]
                .iter()
                .take(MAX_HEADER_LINES)
                .position(|line| {
                    quotes += line.matches('"').count();
                    quotes % 2 == 0
                });
            let row = lines[index..=index + breaks.unwrap_or(0)].join("\n");
            let Some(mut header) = Self::parse(&row, index as u64 + 1, schemas) else {
                continue;
            };
            if line.trim_start().starts_with(COMMENT_MARKS) && !header.heads_rows(&lines) {
                continue;
            }
            let says_anything =
                |it: &&String| it.contains(char::is_alphanumeric) && !it.contains("sep=");
            header.title_lines = lines[..index].iter().filter(says_anything).count();
            let is_repeated = |name: &&str| header.names.iter().filter(|it| it == name).count() > 1;
            let mut used = schemas.concat().into_iter().chain(["name", "rule", "ring"]);
            return match used.find(is_repeated) {
                Some(name) => {
                    Err(format!("line {}: there are two columns called {name}", index + 1).into())
                }
                None => Ok(Some(header)),
            };
        }
        Ok(None)
    }

    /// Whether a row of cells comes next. A `#` may head a column, but a pattern's comment may also
    /// list column names, and then more comments, an RLE header or bare cells follow.
    fn heads_rows(&self, lines: &[String]) -> bool {
        let mut below = lines.iter().skip(self.line as usize).map(|it| it.trim());
        below.find(|it| !it.is_empty()).is_some_and(|next| {
            let is_pattern = next.replace([' ', '\t'], "").starts_with("x=");
            let is_comment = next.starts_with(COMMENT_MARKS)
                && !next[1..].starts_with(|it: char| it.is_ascii_digit());
            next.contains(char::from(self.separator)) && !is_pattern && !is_comment
        })
    }

    /// Takes the separator that splits `text` into the most columns that fit a schema.
    fn parse(text: &str, line: u64, schemas: &[&[&str]]) -> Option<Self> {
        if !schemas
            .iter()
            .any(|schema| schema.iter().all(|name| text.contains(name)))
        {
            return None;
        }
        let split = |separator| {
            let cells = csv_reader(text.as_bytes(), separator)
                .into_records()
                .next()?;
            let cells = unquote_padded(cells.ok()?, separator).ok()?;
            let names = Vec::from_iter(cells.iter().map(|cell| cell.trim().to_owned()));
            let has = |name: &&str| names.iter().any(|it| it == name);
            let fits = schemas.iter().any(|schema| schema.iter().all(has));
            fits.then_some(Self {
                line: line + cells.as_slice().matches('\n').count() as u64,
                title_lines: 0,
                separator,
                names,
            })
        };
        let headers = [b'|', b'\t', b';', b',', NO_SEPARATOR].map(split);
        headers
            .into_iter()
            .flatten()
            .max_by_key(|it| it.names.len())
    }
}

//! Finding a table's header row and its separator.

use std::io::BufRead;

use super::{csv_reader, unquote_padded};
use crate::Cause;

/// The header may come after this many lines of title, which are together at most this long.
const MAX_TITLE_LINES: u64 = 50;
pub(super) const MAX_TITLE_BYTES: u64 = 1 << 20;
/// Stands for the separator of a table with one column, whose cells may hold bare commas.
const NO_SEPARATOR: u8 = 0x1f;

pub(super) struct Header {
    pub line: u64,
    pub separator: u8,
    /// In lower case.
    pub names: Vec<String>,
}

impl Header {
    /// Reads up to the end of the first line that has all the columns of one of `schemas`.
    pub fn find(text: impl BufRead, schemas: &[&[&str]]) -> Result<Option<Self>, Cause> {
        for (number, line) in (1..=MAX_TITLE_LINES).zip(text.take(MAX_TITLE_BYTES).split(b'\n')) {
            let line = line?;
            // A comment in a pattern file starts like this, but a lone `#` may head a column.
            let is_comment = matches!(
                line[..],
                [b'#' | b'!', b'A'..=b'Z' | b'a'..=b'z' | 128.., ..]
            );
            if line.contains(&0) {
                break;
            }
            let line = String::from_utf8_lossy(&line[..line.len().min(10_000)]).to_lowercase();
            let Some(header) = Self::parse(&line, number, schemas).filter(|_| !is_comment) else {
                continue;
            };
            let is_repeated = |name: &&str| header.names.iter().filter(|it| it == name).count() > 1;
            return match schemas
                .concat()
                .into_iter()
                .chain(["name"])
                .find(is_repeated)
            {
                Some(name) => {
                    Err(format!("line {number}: there are two columns called {name}").into())
                }
                None => Ok(Some(header)),
            };
        }
        Ok(None)
    }

    /// Takes the separator that splits `text` into the most columns that fit a schema.
    fn parse(text: &str, line: u64, schemas: &[&[&str]]) -> Option<Self> {
        if !schemas.iter().any(|schema| text.contains(schema[0])) {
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
                line,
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

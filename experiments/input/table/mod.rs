//! The one reader of tables, for CSV as spreadsheets and people save it.

mod tidy;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use csv::StringRecord;

use super::Reading;
use super::numbers::Notation;
use super::source::{Stream, open};
use super::text::{Text, tell_of_guess};
use tidy::Tidy;

/// The header may come after this many lines of title.
const MAX_TITLE_LINES: usize = 50;
/// A longer line is no title or header.
const MAX_HEADER_BYTES: u64 = 1 << 20;
/// About so much of a table is read ahead, to see how it writes numbers.
const PREVIEW_BYTES: usize = 1 << 18;
/// Stands for the delimiter of a table with one column, whose cells may hold bare commas.
const NO_DELIMITER: u8 = 0x1f;

pub struct Table {
    header: Vec<String>,
    records: csv::StringRecordsIntoIter<Tidy<Stream>>,
    first_rows: VecDeque<Row>,
    notation: Notation,
}

pub struct Row {
    pub line: u64,
    cells: StringRecord,
    width: usize,
    notation: Notation,
    /// Why the table ends here, before its time.
    fault: Option<String>,
}

impl Row {
    /// The cell in a column that the table may lack.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .unwrap_or_default()
    }

    /// A cell that holds a number, with a decimal point as its only mark.
    pub fn number(&self, column: Option<usize>) -> Result<Cow<'_, str>, String> {
        self.notation.read(self.cell(column))
    }

    /// Whether the row is whole. Cells past the header mean that it has slipped, so none of it can
    /// be trusted.
    pub fn check(&self) -> Result<(), String> {
        self.fault.clone().map_or(Ok(()), Err)?;
        match self.cells.iter().skip(self.width).all(str::is_empty) {
            true => Ok(()),
            false => Err(format!(
                "the row has {} cells and the header {}; a cell that holds the separator needs \
                 double quotes",
                self.cells.len(),
                self.width
            )),
        }
    }
}

fn reader<R: std::io::Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(source)
}

impl Table {
    /// Looks for a header that has all the columns of one of `schemas`, in any case and order.
    pub fn find(text: &str, schemas: &[&[&str]], reading: Reading) -> Result<Option<Self>, String> {
        let mut rest = text.as_bytes();
        let header = find_header(&mut rest, schemas)?;
        Ok(header.map(|header| Self::under(header, Box::new(Cursor::new(rest.to_vec())), reading)))
    }

    /// The same in a file, which is read only as the rows are taken. `None` if it is no text.
    pub fn stream(
        path: &Path,
        reading: Reading,
        schemas: &[&[&str]],
    ) -> Result<Option<Self>, String> {
        // The start alone says whether there is a table, before all is read for its encoding.
        let start = || open(path, reading).map(|stream| stream.take(MAX_HEADER_BYTES));
        let Ok(mut text) = Text::new(start()?, start()?, reading.encoding) else {
            return Ok(None);
        };
        if find_header(&mut text, schemas)?.is_none() {
            return Ok(None);
        }
        let mut text = Text::new(open(path, reading)?, open(path, reading)?, reading.encoding)?;
        text.guess
            .inspect(|guess| tell_of_guess(&path.to_string_lossy(), guess));
        let header = find_header(&mut text, schemas)?;
        Ok(header.map(|header| Self::under(header, Box::new(text), reading)))
    }

    fn under(header: Header, body: Stream, reading: Reading) -> Self {
        let body = Tidy::new(body, header.delimiter, header.line, reading.max_bytes());
        let mut table = Self {
            header: header.names,
            records: reader(body, header.delimiter).into_records(),
            first_rows: VecDeque::new(),
            notation: Notation::new(reading.decimal, header.delimiter == b','),
        };
        let mut bytes = 0;
        while bytes < PREVIEW_BYTES
            && let Some(row) = table.read_row()
        {
            bytes += row.cells.as_slice().len() + size_of::<Row>();
            (header.wanted.iter())
                .for_each(|&column| table.notation.notice(row.cell(Some(column))));
            table.first_rows.push_back(row);
        }
        table
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell == name)
    }

    fn is_header_again(&self, cells: &StringRecord) -> bool {
        let names = cells.iter().map(|cell| cell.trim_start_matches('\u{feff}'));
        cells.len() == self.header.len()
            && names
                .zip(&self.header)
                .all(|(cell, name)| cell.eq_ignore_ascii_case(name))
    }
}

/// The rows that hold anything. A header that comes again, as in joined files, is passed over.
impl Iterator for Table {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let row = self.first_rows.pop_front().or_else(|| self.read_row())?;
        Some(Row {
            notation: self.notation,
            ..row
        })
    }
}

impl Table {
    fn read_row(&mut self) -> Option<Row> {
        loop {
            // The text is valid, rows may be ragged and faults are kept aside, so this cannot fail.
            let cells = self.records.next().and_then(Result::ok);
            let (body, width) = (self.records.reader_mut().get_mut(), self.header.len());
            let Some(cells) = cells else {
                let (line, fault) = body.fault.take()?;
                return Some(Row {
                    line,
                    cells: StringRecord::new(),
                    width,
                    notation: self.notation,
                    fault: Some(fault),
                });
            };
            let line = body.starts.pop_front().unwrap_or(body.line);
            if cells.iter().any(|cell| !cell.is_empty()) && !self.is_header_again(&cells) {
                return Some(Row {
                    line,
                    cells,
                    width,
                    notation: self.notation,
                    fault: None,
                });
            }
        }
    }
}

struct Header {
    line: u64,
    delimiter: u8,
    names: Vec<String>,
    /// The columns that some schema has.
    wanted: Vec<usize>,
}

/// Reads up to the end of the header, if there is one.
fn find_header(text: &mut impl BufRead, schemas: &[&[&str]]) -> Result<Option<Header>, String> {
    let mut line = String::new();
    for number in 1..=MAX_TITLE_LINES as u64 {
        line.clear();
        if !matches!(text.take(MAX_HEADER_BYTES).read_line(&mut line), Ok(1..)) {
            break;
        }
        // Only a comment in a pattern file starts like this; a lone `#` may head a column.
        let is_comment = line.starts_with(['#', '!']) && line[1..].starts_with(char::is_alphabetic);
        if let Some((delimiter, names)) = read_header(&line, schemas).filter(|_| !is_comment) {
            let mut wanted = schemas.iter().copied().flatten().chain(&["name"]);
            return match wanted.find(|&name| names.iter().filter(|cell| cell == name).count() > 1) {
                Some(twice) => Err(format!(
                    "line {number}: there are two columns called {twice}"
                )),
                None => Ok(Some(Header {
                    line: number,
                    delimiter,
                    wanted: (0..names.len())
                        .filter(|&column| schemas.concat().contains(&names[column].as_str()))
                        .collect(),
                    names,
                })),
            };
        }
    }
    Ok(None)
}

/// The delimiter that splits `line` into the most columns that fit a schema, with their names.
fn read_header(line: &str, schemas: &[&[&str]]) -> Option<(u8, Vec<String>)> {
    let lowercase = line[..line.floor_char_boundary(10_000)].to_lowercase();
    if !schemas.iter().any(|schema| lowercase.contains(schema[0])) {
        return None;
    }
    let fits = |delimiter: u8| {
        let cells = reader(
            Tidy::new(lowercase.as_bytes(), delimiter, 0, u64::MAX),
            delimiter,
        )
        .into_records()
        .next()?
        .ok()?;
        let is_schema = |schema: &&[&str]| {
            schema
                .iter()
                .all(|name| cells.iter().any(|cell| cell == *name))
        };
        schemas.iter().any(is_schema).then(|| {
            (
                delimiter,
                cells.iter().map(str::to_owned).collect::<Vec<_>>(),
            )
        })
    };
    [b'|', b'\t', b';', b',', NO_DELIMITER]
        .into_iter()
        .filter_map(fits)
        .max_by_key(|(_, header)| header.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(u64, String, String)> {
        let table = Table::find(text, &[&["x"]], Default::default())
            .unwrap()
            .unwrap();
        let (name, x) = (table.column("name"), table.column("x"));
        table
            .map(|row| {
                (
                    row.line,
                    row.cell(name).to_owned(),
                    row.number(x).unwrap().into_owned(),
                )
            })
            .collect()
    }

    #[test]
    fn dialects_read_alike_and_keep_their_line_numbers() {
        for (text, line) in [
            ("name,x\n\"a, \"\"b\"\"\",0.5\n", 2),
            (
                "sep=;\nMy figures;\n\n X ;Name;\n;;\n\n0,5;\"a, \"\"b\"\"\";\n",
                7,
            ),
            ("x\tnote\tname\nx\tnote\tname\n0,5\t\ta, \"b\"", 3),
            ("x, \"name\"\n0.5,  \"a, \"\"b\"\"\"", 2),
        ] {
            assert_eq!(
                read(text),
                [(line, "a, \"b\"".to_owned(), "0.5".to_owned())],
                "{text}"
            );
        }
    }

    #[test]
    fn doubtful_tables_are_refused() {
        let error = |text| {
            Table::find(text, &[&["x"]], Default::default())
                .err()
                .unwrap()
        };
        let unclosed = Table::find("name,x\na,1\n\"b,2\nc,3\n", &[&["x"]], Default::default())
            .unwrap()
            .unwrap();
        let rows: Vec<_> = unclosed
            .map(|row| (row.line, row.check().is_ok()))
            .collect();
        assert_eq!(rows, [(2, true), (3, false)]);
        assert!(error("x,X\n1,2\n").contains("two columns called x"));
        let mut slipped = Table::find("name,x\na,0,5\n", &[&["x"]], Default::default())
            .unwrap()
            .unwrap();
        assert!(slipped.next().unwrap().check().is_err());
    }
}

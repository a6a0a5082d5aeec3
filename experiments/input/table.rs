//! The one reader of tables, for CSV as spreadsheets and people save it.

use std::borrow::Cow;
use std::io::Cursor;

use csv::StringRecord;

/// The header may come after this many lines of title.
const MAX_TITLE_LINES: usize = 50;
/// Stands for the delimiter of a table with one column, whose cells may hold bare commas.
const NO_DELIMITER: u8 = 0x1f;

pub struct Table {
    header: Vec<String>,
    /// The line that the header is on.
    header_line: u64,
    records: csv::StringRecordsIntoIter<Cursor<String>>,
}

pub struct Row {
    pub line: u64,
    cells: StringRecord,
    width: usize,
}

impl Row {
    /// The cell in a column that the table may lack.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .unwrap_or_default()
    }

    /// A cell that holds a number, with a decimal comma turned into a point.
    pub fn number(&self, column: Option<usize>) -> Cow<'_, str> {
        match self.cell(column) {
            cell if cell.contains(',') && !cell.contains('.') => cell.replace(',', ".").into(),
            cell => cell.into(),
        }
    }

    /// Cells past the header mean that the row has slipped, so none of it can be trusted.
    pub fn check_width(&self) -> Result<(), String> {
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
    pub fn find(text: &str, schemas: &[&[&str]]) -> Result<Option<Self>, String> {
        let mut start = 0;
        for (header_line, line) in (1..).zip(text.split_inclusive('\n').take(MAX_TITLE_LINES)) {
            start += line.len();
            // Only a comment in a pattern file starts like this; a lone `#` may head a column.
            let is_comment =
                line.starts_with(['#', '!']) && line[1..].starts_with(char::is_alphabetic);
            if let Some((delimiter, header)) = read_header(line, schemas).filter(|_| !is_comment) {
                let mut wanted = schemas.iter().copied().flatten().chain(&["name"]);
                if let Some(twice) =
                    wanted.find(|&name| header.iter().filter(|cell| cell == name).count() > 1)
                {
                    return Err(format!(
                        "line {header_line}: there are two columns called {twice}"
                    ));
                }
                let body = tidy_quotes(&text[start..], delimiter, header_line + 1)?;
                let records = reader(Cursor::new(body), delimiter).into_records();
                return Ok(Some(Self {
                    header,
                    header_line,
                    records,
                }));
            }
        }
        Ok(None)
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
        loop {
            // The text is in memory and valid, and rows may be ragged, so reading cannot fail.
            let cells = self.records.next()?.ok()?;
            if cells.iter().any(|cell| !cell.is_empty()) && !self.is_header_again(&cells) {
                // The reader counts a record from the blank lines before it.
                let position = cells.position()?;
                let text = self.records.reader().get_ref().get_ref().as_bytes();
                let blank = text[position.byte() as usize..]
                    .iter()
                    .take_while(|&&byte| byte == b'\n')
                    .count();
                let line = self.header_line + position.line() + blank as u64;
                return Some(Row {
                    line,
                    cells,
                    width: self.header.len(),
                });
            }
        }
    }
}

/// The delimiter that splits `line` into the most columns that fit a schema, with their names.
fn read_header(line: &str, schemas: &[&[&str]]) -> Option<(u8, Vec<String>)> {
    let lowercase = line.get(..line.len().min(10_000))?.to_lowercase();
    if !schemas.iter().any(|schema| lowercase.contains(schema[0])) {
        return None;
    }
    let fits = |delimiter: u8| {
        let tidy = tidy_quotes(&lowercase, delimiter, 1).ok()?;
        let cells = reader(tidy.as_bytes(), delimiter)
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

/// Drops the spaces that people put before an opening quote, which would make it part of the cell,
/// and refuses a quote that is never closed, which would swallow the rest of the file.
fn tidy_quotes(text: &str, delimiter: u8, first_line: u64) -> Result<String, String> {
    let mut tidy = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('"') {
        tidy.push_str(before);
        let unpadded =
            tidy.trim_end_matches(|symbol| symbol == ' ' || (symbol == '\t' && delimiter != b'\t'));
        let mut taken = 0;
        if unpadded
            .bytes()
            .last()
            .is_none_or(|last| last == delimiter || last == b'\n')
        {
            tidy.truncate(unpadded.len());
            // Up to the first quote that is not doubled.
            while taken == 0 || after[taken..].starts_with('"') {
                let from = taken + usize::from(taken > 0);
                taken = from
                    + 1
                    + after[from..].find('"').ok_or_else(|| {
                        let line = first_line + tidy.matches('\n').count() as u64;
                        format!("line {line}: a double quote opens here and is never closed")
                    })?;
            }
        }
        tidy.push('"');
        tidy.push_str(&after[..taken]);
        rest = &after[taken..];
    }
    Ok(tidy + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(u64, String, String)> {
        let table = Table::find(text, &[&["x"]]).unwrap().unwrap();
        let (name, x) = (table.column("name"), table.column("x"));
        table
            .map(|row| {
                (
                    row.line,
                    row.cell(name).to_owned(),
                    row.number(x).into_owned(),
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
        let error = |text| Table::find(text, &[&["x"]]).err().unwrap();
        assert!(error("name,x\na,1\n\"b,2\nc,3\n").starts_with("line 3: a double quote"));
        assert!(error("x,X\n1,2\n").contains("two columns called x"));
        let mut slipped = Table::find("name,x\na,0,5\n", &[&["x"]]).unwrap().unwrap();
        assert!(slipped.next().unwrap().check_width().is_err());
    }
}

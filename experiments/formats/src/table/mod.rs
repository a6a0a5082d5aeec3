//! The one reader of tables, for CSV as spreadsheets and people save it.

mod header;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{BufRead, Cursor, Read, Take};

use csv::{ByteRecord, StringRecord};
use encoding_rs::{Encoding, UTF_8};

use crate::number::Notation;
use crate::options::too_large;
use crate::{Cause, Input, ReadOptions, text};
use header::{Header, MAX_TITLE_BYTES};

/// About this much of a table is read ahead, to see how it writes numbers.
const PREVIEW_BYTES: usize = 1 << 18;
/// A last row that no text can hold. `csv` lets a quote that is never closed run to the end of the
/// file without an error, and then this shows up inside a cell. Its first byte joins a last row that
/// has no line end.
const SENTINEL: &[u8] = b"\xfe\n\xff\0";
const UNCLOSED: &str = "a double quote opens here and is never closed";

/// Iterates over the rows that hold anything, less any repeats of the header in joined files.
pub struct Table {
    header: Header,
    reader: csv::Reader<Take<Box<dyn Read + Send>>>,
    encoding: &'static Encoding,
    max_bytes: u64,
    preview: VecDeque<Row>,
    /// Whether the row last read ran into the end of the file.
    is_unterminated: bool,
    notation: Notation,
}

pub struct Row {
    pub line: u64,
    /// The last row of a file with no line end, which may have been cut short.
    pub is_unterminated: bool,
    cells: StringRecord,
    notation: Notation,
    fault: Option<Cause>,
}

impl Row {
    /// The cell in a column that the table may lack.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|it| self.cells.get(it))
            .unwrap_or("")
            .trim()
    }

    /// A cell that holds a number, with a decimal point as its only mark.
    pub fn number(&self, column: Option<usize>) -> Result<Cow<'_, str>, Cause> {
        Ok(self.notation.read(self.cell(column))?)
    }

    /// Fails if the row's cells cannot be trusted.
    pub fn check(&self) -> Result<(), Cause> {
        self.fault.clone().map_or(Ok(()), Err)
    }
}

fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false);
    builder.flexible(true).from_reader(text)
}

/// People type `a, "b, c"`. To `csv` a quote after a space is plain text, so it splits that cell.
fn unquote_padded(record: StringRecord, separator: u8) -> Result<StringRecord, Cause> {
    fn opened(cell: &str) -> Option<&str> {
        (cell.strip_prefix([' ', '\t'])?.trim_start()).strip_prefix('"')
    }
    if record.iter().all(|cell| opened(cell).is_none()) {
        return Ok(record);
    }
    let (mut parts, mut cells) = (record.iter(), StringRecord::new());
    while let Some(part) = parts.next() {
        let Some(mut last) = opened(part) else {
            cells.push_field(part);
            continue;
        };
        let mut cell = String::new();
        while last.matches('"').count() % 2 == 0 {
            cell = cell + last + char::from(separator).encode_utf8(&mut [0; 4]);
            last = parts.next().ok_or(UNCLOSED)?;
        }
        let (inside, after) = last.rsplit_once('"').unwrap_or_default();
        cells.push_field(&((cell + inside).replace("\"\"", "\"") + after));
    }
    Ok(cells)
}

impl Table {
    /// Looks for a header that has all the columns of one of `schemas`, in any case and order.
    pub fn find(
        text: &str,
        name: &str,
        schemas: &[&[&str]],
        options: ReadOptions,
    ) -> Result<Option<Self>, Cause> {
        let header = Header::find(text.as_bytes(), schemas)?;
        let body = || Cursor::new(text.to_owned());
        (header.map(|it| Self::new(it, body(), UTF_8, name, schemas, options))).transpose()
    }

    /// The same in a file, which is read only as the rows are taken.
    pub(crate) fn stream(
        input: &Input,
        schemas: &[&[&str]],
        options: ReadOptions,
    ) -> Result<Option<Self>, Cause> {
        let open = || input.open(options).map(|(bytes, _)| bytes);
        // Column names are ASCII, so a file that is no table is known without guessing its encoding.
        let given = options.encoding.map_or(UTF_8, |encoding| encoding.0);
        if Header::find(text::stream(open()?, given, MAX_TITLE_BYTES), schemas)?.is_none() {
            return Ok(None);
        }
        let encoding = text::encoding_of(open()?, &input.name(), options)?;
        let body = || open().map(|bytes| text::stream(bytes, encoding, options.max_bytes()));
        let table = |it| Self::new(it, body()?, encoding, &input.name(), schemas, options);
        Header::find(body()?, schemas)?.map(table).transpose()
    }

    fn new(
        header: Header,
        mut text: impl BufRead + Send + 'static,
        encoding: &'static Encoding,
        name: &str,
        schemas: &[&[&str]],
        options: ReadOptions,
    ) -> Result<Self, Cause> {
        if let count @ 1.. = header.title_lines {
            let lines = if count == 1 { "line" } else { "lines" };
            (options.notes).note(&format!(
                "{name}: passed over {count} {lines} above the header"
            ));
        }
        (0..header.line).try_for_each(|_| text.skip_until(b'\n').map(drop))?;
        let body: Box<dyn Read + Send> = Box::new(text.chain(SENTINEL));
        let mut table = Self {
            reader: csv_reader(body.take(0), header.separator),
            notation: Notation::new(options.decimal, header.separator == b','),
            header,
            encoding,
            max_bytes: options.max_bytes(),
            preview: VecDeque::new(),
            is_unterminated: false,
        };
        let columns = Vec::from_iter(schemas.concat().iter().map(|name| table.column(name)));
        let mut bytes = 0;
        while bytes < PREVIEW_BYTES
            && let Some(row) = table.read_row()
        {
            bytes += row.cells.as_slice().len() + size_of::<Row>();
            (columns.iter()).for_each(|&column| table.notation.notice(row.cell(column)));
            table.preview.push_back(row);
        }
        Ok(table)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.names.iter().position(|cell| cell == name)
    }

    fn read_row(&mut self) -> Option<Row> {
        loop {
            let (line, cells) = self.read_cells()?;
            let mut fault = cells.as_ref().err().cloned();
            let (names, cells) = (&self.header.names, cells.unwrap_or_default());
            let is_blank = |cell: &str| cell.trim().is_empty();
            let is_name = |(cell, name): (&str, &String)| {
                (cell.trim().trim_start_matches('\u{feff}')).eq_ignore_ascii_case(name)
            };
            let is_header = cells.len() == names.len() && cells.iter().zip(names).all(is_name);
            if !cells.iter().skip(names.len()).all(is_blank) {
                fault = Some(Cause::Invalid(format!(
                    "the row has {} cells and the header {}; a cell that holds the separator needs \
                     double quotes",
                    cells.len(),
                    names.len()
                )));
            } else if self.is_unterminated
                && cells.len() < names.len()
                && !cells.iter().all(is_blank)
            {
                let (some, all) = (cells.len(), names.len());
                let cause =
                    format!("the file seems cut short: its last row has {some} of {all} cells");
                fault = fault.or(Some(cause.into()));
            }
            if fault.is_some() || !(is_header || cells.iter().all(is_blank)) {
                let notation = self.notation;
                return Some(Row {
                    line,
                    is_unterminated: self.is_unterminated,
                    cells,
                    notation,
                    fault,
                });
            }
        }
    }

    /// The next record, and the line that it starts on.
    fn read_cells(&mut self) -> Option<(u64, Result<StringRecord, Cause>)> {
        let mut record = ByteRecord::with_capacity(128, self.header.names.len());
        self.reader.get_mut().set_limit(self.max_bytes);
        let outcome = self.reader.read_byte_record(&mut record);
        self.is_unterminated = record.as_slice().ends_with(&SENTINEL[..1]);
        if let Some(last) = record.iter().next_back().filter(|_| self.is_unterminated) {
            let last = last[..last.len().saturating_sub(1)].to_vec();
            record.truncate(record.len() - 1);
            record.push_field(&last);
        }
        let bytes = record.as_slice();
        // Counted back from the record's end, since its own position is before any blank lines.
        let line = self.header.line + self.reader.position().line() - text::count_lines(bytes);
        let fault = match outcome {
            _ if self.reader.get_ref().limit() == 0 => {
                // There is no telling where the next row starts.
                *self.reader.get_mut().get_mut() = Box::new(std::io::empty());
                too_large("the row is", self.max_bytes)
            }
            Err(error) => Cause::invalid(error),
            Ok(false) => return None,
            Ok(true) if bytes == &SENTINEL[2..] => return Some((line, Ok(StringRecord::new()))),
            Ok(true) if bytes.ends_with(SENTINEL) => UNCLOSED.into(),
            Ok(true) => {
                let cells = text::validate(bytes, self.encoding, line - 1)
                    .and_then(|()| StringRecord::from_byte_record(record).map_err(Cause::invalid))
                    .and_then(|cells| unquote_padded(cells, self.header.separator));
                return Some((line - 1, cells));
            }
        };
        Some((line, Err(fault)))
    }
}

impl Iterator for Table {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let row = self.preview.pop_front().or_else(|| self.read_row())?;
        let notation = self.notation;
        Some(Row { notation, ..row })
    }
}

//! Records at full precision, in forms that no terminal or spreadsheet takes as a command.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value};

use super::{Fields, is_unprintable, printable};

/// Writes one object and a line feed.
pub fn write_json(sink: &mut impl Write, record: &impl Serialize) -> io::Result<()> {
    record.serialize(&mut Serializer::with_formatter(
        &mut *sink,
        EscapeUnprintable,
    ))?;
    sink.write_all(b"\n")
}

struct EscapeUnprintable;

impl Formatter for EscapeUnprintable {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        sink: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return sink.write_all(text.as_bytes());
        }
        text.chars()
            .try_for_each(|letter| match is_unprintable(letter) {
                true => write!(sink, "\\u{:04x}", u32::from(letter)),
                false => write!(sink, "{letter}"),
            })
    }
}

pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    /// Until it is written, which is left as late as possible.
    header: Option<Vec<String>>,
    columns: Vec<String>,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(sink: W, columns: Vec<String>) -> Self {
        let writer = (csv::WriterBuilder::new().buffer_capacity(1 << 16)).from_writer(sink);
        let header = Some(columns.clone());
        Self {
            writer,
            header,
            columns,
        }
    }

    /// Lists are written as JSON.
    pub fn write(&mut self, record: &Fields) -> io::Result<()> {
        let cell = |name| match record.get(name).unwrap_or(&Value::Null) {
            Value::Null => String::new(),
            Value::String(text) if looks_like_formula(text) => format!("'{}", printable(text)),
            Value::String(text) => printable(text).into_owned(),
            other => printable(&other.to_string()).into_owned(),
        };
        self.write_rows(Some(self.columns.iter().map(cell).collect()))
    }

    fn write_rows(&mut self, row: Option<Vec<String>>) -> io::Result<()> {
        let mut rows = self.header.take().into_iter().chain(row);
        let written = rows.try_for_each(|row| self.writer.write_record(row));
        // The crate's own conversion would hide what kind of failure it was.
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.write_rows(None).and_then(|()| self.writer.flush())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.write_rows(None)?;
        self.writer.into_inner().map_err(|it| it.into_error())
    }
}

/// Whether a spreadsheet would run it. A lone `-` is standard input's name.
fn looks_like_formula(text: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start().starts_with(starts) && text != "-" && !is_number()
}

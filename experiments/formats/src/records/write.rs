//! Records at full precision, in forms that no terminal or spreadsheet takes as a command.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

use super::{is_unprintable, printable};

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

/// Writes JSON in which each value of the outermost object has a line of its own, and every
/// other line is of no use. That is several times quicker than making a map of a record's fields.
struct ValueLines {
    depth: usize,
}

impl ValueLines {
    fn write(&self, sink: &mut (impl ?Sized + Write), inner: &str) -> io::Result<()> {
        sink.write_all(if self.depth == 1 { "\n" } else { inner }.as_bytes())
    }
}

impl Formatter for ValueLines {
    fn begin_object<W: ?Sized + Write>(&mut self, sink: &mut W) -> io::Result<()> {
        self.depth += 1;
        sink.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, sink: &mut W) -> io::Result<()> {
        self.depth -= 1;
        sink.write_all(b"}")
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, sink: &mut W) -> io::Result<()> {
        self.write(sink, ":")
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, sink: &mut W) -> io::Result<()> {
        self.write(sink, "")
    }
}

pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    /// Until it is written, which is left as late as possible.
    header: Option<Vec<String>>,
    width: usize,
    json: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(sink: W, columns: Vec<String>) -> Self {
        Self {
            writer: (csv::WriterBuilder::new().buffer_capacity(1 << 16)).from_writer(sink),
            width: columns.len(),
            header: Some(columns),
            json: Vec::new(),
        }
    }

    /// `record` has its fields in the order of the columns, and may lack the last ones. Lists are
    /// written as JSON.
    pub fn write(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.write_header()?;
        self.json.clear();
        record.serialize(&mut Serializer::with_formatter(
            &mut self.json,
            ValueLines { depth: 0 },
        ))?;
        let lines = str::from_utf8(&self.json)
            .map_err(io::Error::other)?
            .split('\n');
        let values = lines.skip(1).step_by(2).chain(std::iter::repeat("null"));
        for value in values.take(self.width) {
            let text: Cow<str> = match value.as_bytes() {
                b"null" => "".into(),
                [b'"', ..] if value.contains('\\') => serde_json::from_str::<String>(value)?.into(),
                [b'"', ..] => value[1..value.len() - 1].into(),
                _ => value.into(),
            };
            let cell = match value.starts_with('"') && looks_like_formula(&text) {
                true => format!("'{}", printable(&text)).into(),
                false => printable(&text),
            };
            self.writer.write_field(&*cell).map_err(as_io)?;
        }
        self.writer.write_record(None::<&str>).map_err(as_io)
    }

    fn write_header(&mut self) -> io::Result<()> {
        (self.header.take()).map_or(Ok(()), |names| {
            self.writer.write_record(names).map_err(as_io)
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.write_header().and_then(|()| self.writer.flush())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.write_header()?;
        self.writer.into_inner().map_err(|it| it.into_error())
    }
}

/// The crate's own conversion would hide what kind of failure it was.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Whether a spreadsheet would run it. A lone `-` is standard input's name.
fn looks_like_formula(text: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start().starts_with(starts) && text != "-" && !is_number()
}

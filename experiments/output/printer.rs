//! Printing records as a table, CSV or JSON, and keeping a copy in `--out`.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use comfy_table::{Table, presets};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::Serializer;

use super::grid::{Grid, grids};
use super::page::html_table;
use super::record::SafeJson;
use super::{AtomicFile, Folder, Record, page};
use crate::cli::Common;

/// A table is aligned over this many rows at a time, so that memory stays bounded.
const TABLE_ROWS: usize = 10_000;
/// The page in `--out` lists this many records; the CSV beside it has all.
const PAGE_ROWS: usize = 2_000;
/// Output is held back no longer than this once a later record arrives.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// The shape of one command's output.
pub struct Layout {
    /// The heading of the page in `--out`.
    pub title: &'static str,
    /// The fields of CSV and JSON, in order.
    pub fields: &'static [&'static str],
    /// The fields worth showing to a person.
    pub brief: &'static [&'static str],
}

/// What is gathered for `--out`.
struct SavedCopy {
    folder: Folder,
    csv: csv::Writer<AtomicFile>,
    listed: Vec<Record>,
    count: usize,
    sections: Vec<Markup>,
}

enum Sink {
    Table(Vec<Record>),
    Csv(Box<csv::Writer<Stdout>>),
    Json(BufWriter<Stdout>),
}

pub struct Printer {
    layout: &'static Layout,
    sink: Sink,
    flushed: Instant,
    copy: Option<SavedCopy>,
}

impl Printer {
    /// Fails at once if `--out` cannot be written, before any work is done.
    pub fn new(layout: &'static Layout, common: &Common) -> Result<Self> {
        Self::in_format(layout, common, common.format)
    }

    pub fn in_format(layout: &'static Layout, common: &Common, format: Format) -> Result<Self> {
        let copy = |path| -> Result<SavedCopy> {
            let folder = Folder::create(path)?;
            folder.claim("index.html")?;
            let csv = csv_writer(folder.begin("results.csv")?, layout.fields)?;
            Ok(SavedCopy {
                folder,
                csv,
                listed: Vec::new(),
                count: 0,
                sections: Vec::new(),
            })
        };
        let copy = common.out.as_deref().map(copy).transpose()?;
        Ok(Self {
            copy,
            ..Self::to_stdout(layout, format)?
        })
    }

    /// Keeps no copy in `--out`.
    pub fn to_stdout(layout: &'static Layout, format: Format) -> Result<Self> {
        let sink = match format {
            Format::Table => Sink::Table(Vec::new()),
            Format::Csv => Sink::Csv(Box::new(csv_writer(io::stdout(), layout.fields)?)),
            Format::Json => Sink::Json(BufWriter::with_capacity(1 << 16, io::stdout())),
        };
        Ok(Self {
            layout,
            sink,
            flushed: Instant::now(),
            copy: None,
        })
    }

    /// Whether records would get mixed up with a progress bar.
    pub fn writes_to_terminal_as_it_goes(&self) -> bool {
        !matches!(self.sink, Sink::Table(_)) && io::stdout().is_terminal()
    }

    /// The folder of `--out`, if there is a page to draw figures for.
    pub fn folder(&self) -> Option<&Folder> {
        self.copy.as_ref().map(|copy| &copy.folder)
    }

    pub fn add_figures(&mut self, figures: impl IntoIterator<Item = Markup>) {
        self.add_section(html! { div.gallery { @for figure in figures { (figure) } } });
    }

    /// Puts `section` on the page, above the table of records.
    pub fn add_section(&mut self, section: Markup) {
        if let Some(copy) = &mut self.copy {
            copy.sections.push(section);
        }
    }

    pub fn print(&mut self, record: &Record) -> Result<()> {
        let fields = self.layout.fields;
        if let Some(copy) = &mut self.copy {
            write_csv(&mut copy.csv, fields, record)?;
            copy.count += 1;
            copy.listed
                .extend((copy.count <= PAGE_ROWS).then(|| record.clone()));
        }
        match &mut self.sink {
            Sink::Table(rows) => rows.push(record.clone()),
            Sink::Csv(writer) => write_csv(writer, fields, record)?,
            Sink::Json(writer) => write_json(writer, fields, record)?,
        }
        let is_due = match &self.sink {
            Sink::Table(rows) => rows.len() >= TABLE_ROWS,
            _ => self.flushed.elapsed() > FLUSH_EVERY,
        };
        if is_due { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        match &mut self.sink {
            Sink::Table(rows) if rows.is_empty() => {}
            Sink::Table(rows) => io::stdout()
                .write_all(text_tables(self.layout, &std::mem::take(rows)).as_bytes())?,
            Sink::Csv(writer) => writer.flush()?,
            Sink::Json(writer) => writer.flush()?,
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        // The files come first, so that a closed pipe does not cost them.
        if let Some(copy) = self.copy.take() {
            copy.csv
                .into_inner()
                .map_err(|error| error.into_error())?
                .commit()?;
            let body = html! {
                h1 { (self.layout.title) }
                @for section in &copy.sections { (section) }
                @for grid in grids(self.layout.brief, &copy.listed) { (html_table(&grid)) }
                p.data {
                    @if copy.count > PAGE_ROWS { "These are the first " (PAGE_ROWS) " of \
                        " (copy.count) " records. " }
                    "Every field at full precision: " a href="results.csv" { "results.csv" }
                }
            };
            copy.folder
                .write("index.html", page(self.layout.title, body).as_bytes())?;
        }
        self.flush()
    }
}

/// Writes a CSV beside a page, and returns a link to it.
pub fn data_file(
    folder: &Folder,
    name: &str,
    fields: &[&str],
    records: &[Record],
) -> Result<Markup> {
    let mut writer = csv_writer(Vec::new(), fields)?;
    records
        .iter()
        .try_for_each(|record| write_csv(&mut writer, fields, record))?;
    folder.write(name, &writer.into_inner()?)?;
    Ok(html! { a href=(name) { (name) } })
}

fn csv_writer<W: Write>(sink: W, fields: &[&str]) -> io::Result<csv::Writer<W>> {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(1 << 16)
        .from_writer(sink);
    writer.write_record(fields)?;
    Ok(writer)
}

fn write_csv(
    writer: &mut csv::Writer<impl Write>,
    fields: &[&str],
    record: &Record,
) -> io::Result<()> {
    // The crate's own conversion would hide what kind of failure it was.
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    for name in fields {
        writer
            .write_field(record.csv_cell(name).as_bytes())
            .map_err(unwrap)?;
    }
    writer.write_record(None::<&[u8]>).map_err(unwrap)
}

/// Empty fields are `null`, except `error`, which only a bad item has.
fn write_json(writer: &mut impl Write, fields: &[&str], record: &Record) -> io::Result<()> {
    let mut separator = '{';
    for &name in fields
        .iter()
        .filter(|&&name| name != "error" || !record.get(name).is_null())
    {
        write!(writer, "{separator}\"{name}\":")?;
        (record.get(name)).serialize(&mut Serializer::with_formatter(&mut *writer, SafeJson))?;
        separator = ',';
    }
    writer.write_all(b"}\n")
}

fn text_tables(layout: &Layout, records: &[Record]) -> String {
    let aligned = |grid: Grid| {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .add_rows(grid.header.into_iter().chain(grid.rows));
        table
            .column_iter_mut()
            .for_each(|column| _ = column.set_padding((0, 2)));
        table.trim_fmt() + "\n"
    };
    grids(layout.brief, records)
        .into_iter()
        .map(aligned)
        .collect::<Vec<_>>()
        .join("\n")
}

//! Printing records as a table, CSV or JSON, and keeping a copy in `--out`.

use std::borrow::Borrow;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use parlor_formats::records::{CsvWriter, Fields, Format, Grid, Record, grids, write_json};
use parlor_jobs::Result;
use parlor_jobs::store::{Folder, ResultFiles};
use parlor_plots::{Section, results_page};
use tabwriter::TabWriter;

use crate::terminal;

/// A table is aligned over this many rows at a time, so that memory stays bounded.
const TABLE_ROWS: usize = 10_000;
/// Output is held back no longer than this once a later record arrives.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

enum Output {
    Table(Vec<Fields>),
    Csv(Box<CsvWriter<Stdout>>),
    Json(BufWriter<Stdout>),
    Closed,
}

pub struct Printer<R> {
    output: Output,
    /// Whether to go on when the reader has closed the pipe.
    pub outlives_pipe: bool,
    flushed: Instant,
    copy: Option<ResultFiles>,
    section: Section,
    record: PhantomData<fn(R)>,
}

impl<R: Record> Printer<R> {
    pub fn new(format: Format, folder: Option<Folder>) -> Result<Self> {
        let output = match format {
            Format::Table => Output::Table(Vec::new()),
            Format::Csv => Output::Csv(Box::new(CsvWriter::new(io::stdout(), R::columns()))),
            Format::Json => Output::Json(BufWriter::with_capacity(1 << 16, io::stdout())),
        };
        let copy = folder.map(ResultFiles::new).transpose()?;
        Ok(Self {
            output,
            outlives_pipe: copy.is_some(),
            flushed: Instant::now(),
            copy,
            section: Section::default(),
            record: PhantomData,
        })
    }

    /// With `--out`, puts what `draw` makes on the page, above the table of records.
    pub fn illustrate(&mut self, draw: impl FnOnce() -> Result<Section>) -> Result<()> {
        if let Some(copy) = &mut self.copy {
            self.section = draw()?;
            copy.folder.write_all(&self.section.files)?;
        }
        Ok(())
    }

    pub fn print(&mut self, record: &R) -> Result<()> {
        if let Some(copy) = &mut self.copy {
            copy.add(record)?;
        }
        let written = match &mut self.output {
            Output::Table(rows) => {
                rows.push(record.brief());
                Ok(())
            }
            Output::Csv(writer) => writer.write(record),
            Output::Json(writer) => write_json(writer, record),
            Output::Closed => Ok(()),
        };
        self.check(written)?;
        let is_due = match &self.output {
            Output::Table(rows) => rows.len() >= TABLE_ROWS,
            _ => self.flushed.elapsed() > FLUSH_EVERY,
        };
        if is_due {
            self.flushed = Instant::now();
            self.flush()?;
        }
        Ok(())
    }

    /// For what comes before the records.
    pub fn print_text(&mut self, text: &str) -> Result<()> {
        self.check(io::stdout().write_all(text.as_bytes()))
    }

    fn flush(&mut self) -> Result<()> {
        let written = self.output.flush();
        self.check(written)
    }

    fn check(&mut self, written: io::Result<()>) -> Result<()> {
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.outlives_pipe => {
                self.output = Output::Closed;
                Ok(())
            }
            other => Ok(other?),
        }
    }

    pub fn print_all(mut self, records: impl IntoIterator<Item: Borrow<R>>) -> Result<()> {
        (records.into_iter()).try_for_each(|record| self.print(record.borrow()))?;
        self.finish()
    }

    pub fn print_one(self, record: &R) -> Result<()> {
        self.print_all([record])
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(copy) = self.copy.take() {
            let above = &self.section.html;
            copy.finish::<R>(|title, listed, count| results_page(title, above, listed, count))?;
        }
        self.flush()
    }
}

impl Output {
    fn flush(&mut self) -> io::Result<()> {
        // A bar would get mixed up with the records.
        if io::stdout().is_terminal() {
            terminal::hide_progress();
        }
        match self {
            Self::Closed => Ok(()),
            Self::Table(rows) if rows.is_empty() => Ok(()),
            Self::Table(rows) => {
                let tables = grids(&std::mem::take(rows)).into_iter().map(aligned);
                let tables = tables.collect::<io::Result<Vec<_>>>()?;
                io::stdout().write_all(tables.join("\n").as_bytes())
            }
            Self::Csv(writer) => writer.flush(),
            Self::Json(writer) => writer.flush(),
        }
    }
}

/// The cells are printable, so none has a tab or a line break of its own.
fn aligned(grid: Grid) -> io::Result<String> {
    let mut text = Vec::new();
    let mut table = TabWriter::new(&mut text).minwidth(0);
    for row in grid.header.into_iter().chain(grid.rows) {
        writeln!(table, "{}", row.join("\t"))?;
    }
    table.flush()?;
    let lines = str::from_utf8(&text).map_err(io::Error::other)?.lines();
    Ok(lines.flat_map(|line| [line.trim_end(), "\n"]).collect())
}

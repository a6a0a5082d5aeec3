//! Printing figures that a command makes rather than reads.

use anyhow::Result;
use parlor_tangram::{Silhouette, Verdict};

use crate::cli::{Common, Status};
use crate::output::{Gallery, Layout, Printer, Record, item_stem};
use crate::pictures::tangram::{Album, Drawing};

/// `--out` draws this many figures of a list, which may have millions.
const MAX_PICTURES: usize = 10_000;

pub struct Listing {
    printer: Printer,
    album: Album,
    count: usize,
}

impl Listing {
    pub fn new(layout: &'static Layout, common: &Common) -> Result<Self> {
        Ok(Self {
            printer: Printer::new(layout, common)?,
            album: Album::default(),
            count: 0,
        })
    }

    /// `verdict` is asked for only if the figure is drawn.
    pub fn add(
        &mut self,
        name: &str,
        silhouette: Silhouette,
        record: Record,
        verdict: impl FnOnce(&Silhouette) -> Verdict,
    ) -> Result<()> {
        let record = record.with("name", name).with("wkt", silhouette.to_wkt());
        self.count += 1;
        if let Some(folder) = self.printer.folder().filter(|_| self.count <= MAX_PICTURES) {
            let verdict = verdict(&silhouette);
            let drawing = Drawing::new(name, silhouette, verdict);
            let card = Album::draw(folder, &item_stem(self.count, name), &record, Some(drawing))?;
            card.map(|card| self.album.add(folder, card)).transpose()?;
        }
        self.printer.print(&record)
    }

    pub fn finish(mut self) -> Result<Status> {
        if let Some(folder) = self.printer.folder() {
            let section = self.album.finish(folder)?;
            self.printer.add_section(section);
        }
        self.printer.finish()?;
        Ok(Status::Answered)
    }
}

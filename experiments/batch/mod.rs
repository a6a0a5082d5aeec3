//! Working through many items on all threads, and printing them in input order.

mod in_order;
mod outlet;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use parlor_strategies::Shard;

use crate::cli::{Common, Status};
use crate::input::{Item, Reader, files_of, items_in};
use crate::output::{Gallery, Layout, Printer, Record, printable, progress_bar};
use crate::runs::Run;
pub use in_order::in_order;
pub use outlet::merge;
use outlet::{Entry, Outlet};

/// What a command makes of one readable item.
pub struct Finding<Picture> {
    pub record: Record,
    pub status: Status,
    pub picture: Option<Picture>,
}

/// A command that answers one question about each item of its inputs.
pub trait Job: Sync {
    type Reader: Reader;
    type Picture: Send;
    const LAYOUT: Layout;
    /// `--out` draws this many items, or more under a filter.
    const MAX_PICTURES: usize = 300;

    fn reader(&self) -> &Self::Reader;

    /// Files besides the inputs that the results depend on.
    fn other_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether [`keeps`](Self::keeps) may leave any item out.
    fn is_selective(&self) -> bool {
        false
    }

    /// Whether the item of this record is printed and drawn.
    fn keeps(&self, _: &Record) -> bool {
        true
    }

    /// `name` is for the picture, which is made only if `draw` is set.
    fn examine(
        &self,
        subject: &<Self::Reader as Reader>::Subject,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Self::Picture>, String>;

    /// The fields, besides `error`, of an item that could not be examined.
    fn failure(&self, error: &str) -> Record;
}

/// With `--out`, each result is kept as it comes, so the batch can be resumed or be a shard.
pub fn run<J: Job>(
    job: &J,
    inputs: &[PathBuf],
    common: &Common,
    gallery: impl Gallery<J::Picture> + Send,
) -> Result<Status> {
    let printer = Printer::new(&J::LAYOUT, common)?;
    let files = files_of::<J::Reader>(inputs, common).chain(job.other_files());
    let run = printer
        .folder()
        .map(|folder| Run::begin(folder.clone(), common, files, |_| true));
    work_through(
        job,
        items_in(job.reader(), inputs, common),
        Outlet::new(printer, gallery, J::MAX_PICTURES),
        run.transpose()?,
    )
}

/// A batch of items that a command makes up, in lots that the progress bar learns of one by one.
pub fn run_on<J: Job>(
    job: &J,
    lots: impl Iterator<Item = Vec<Item<<J::Reader as Reader>::Raw>>> + Send,
    common: &Common,
    gallery: impl Gallery<J::Picture> + Send,
) -> Result<Status> {
    work_through(
        job,
        lots,
        Outlet::new(Printer::new(&J::LAYOUT, common)?, gallery, J::MAX_PICTURES),
        None,
    )
}

fn work_through<J: Job, G: Gallery<J::Picture> + Send>(
    job: &J,
    lots: impl Iterator<Item = Vec<Item<<J::Reader as Reader>::Raw>>> + Send,
    mut outlet: Outlet<G>,
    run: Option<Run>,
) -> Result<Status> {
    let shard = run.as_ref().map_or(Shard::WHOLE, Run::shard);
    let mut earlier = (run.as_ref().map(Run::earlier).transpose()?).flatten();
    let mut first_due = shard.number() - 1;
    if let Some(part) = &mut earlier {
        while let Some(entry) = part.next_entry::<Entry<G::Card>>()? {
            ensure!(entry.item == first_due, part.damaged());
            outlet.take_stored(entry, &J::LAYOUT)?;
            first_due += shard.count();
        }
    }
    let mut journal = run.map(|run| run.journal(earlier)).transpose()?;
    let bar = progress_bar(0, outlet.printer.writes_to_terminal_as_it_goes());
    let items = (0..).zip(
        lots.inspect(|items| bar.inc_length(items.len() as u64))
            .flatten(),
    );
    let due = items.filter(|&(index, _)| {
        let is_due = index >= first_due && shard.has(index);
        bar.inc(u64::from(!is_due));
        is_due
    });
    // How many items before one are kept is not known yet, so some are drawn in vain.
    let wants_pictures = AtomicBool::new(outlet.wants_pictures(job.is_selective()));
    let may_be_shown = |index| {
        wants_pictures.load(Ordering::Relaxed)
            && (job.is_selective() || index < J::MAX_PICTURES as u64)
    };
    in_order(
        due,
        |(index, item)| (index, examine(job, item, may_be_shown(index))),
        |(index, finding)| {
            bar.inc(1);
            let kept = job.is_selective().then(|| job.keeps(&finding.record));
            outlet.take_fresh(*index, finding, kept, journal.as_mut())?;
            wants_pictures.store(outlet.wants_pictures(job.is_selective()), Ordering::Relaxed);
            Ok(())
        },
    )?;
    bar.finish_and_clear();
    journal.map(|journal| journal.finish()).transpose()?;
    outlet.finish()
}

pub fn examine<J: Job>(
    job: &J,
    item: Item<<J::Reader as Reader>::Raw>,
    draw: bool,
) -> Finding<J::Picture> {
    let (mut name, place) = (item.name, item.place);
    let outcome = item
        .raw
        .and_then(|raw| job.reader().interpret(raw, &mut name));
    let finding = outcome
        .and_then(|subject| job.examine(&subject, &printable(&name), draw))
        .unwrap_or_else(|cause| {
            let error = format!("{}{place}: {cause}", item.source);
            Finding {
                record: job.failure(&error).with("error", error),
                status: Status::Incomplete,
                picture: None,
            }
        });
    let record = finding
        .record
        .with("source", item.source)
        .with("name", name);
    Finding { record, ..finding }
}

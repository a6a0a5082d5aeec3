//! Working through many items on all threads, and printing them in input order.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

use crate::cli::{Common, Status};
use crate::input::{Item, Reader, items_in};
use crate::output::{Gallery, Layout, Printer, Record, item_stem, progress_bar};

/// How far the threads may run ahead of a slow item, which bounds the results held back.
const LOOK_AHEAD: usize = 4096;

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
    /// `--out` draws this many items.
    const MAX_PICTURES: usize = 300;

    fn reader(&self) -> &Self::Reader;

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

pub fn run<J: Job>(
    job: &J,
    inputs: &[PathBuf],
    common: &Common,
    gallery: impl Gallery<J::Picture> + Send,
) -> Result<Status> {
    let items = items_in(job.reader(), inputs, common.encoding);
    run_on(job, items, common, gallery)
}

/// The same for items that a command makes up, in lots that the progress bar learns of one by one.
pub fn run_on<J: Job>(
    job: &J,
    lots: impl Iterator<Item = Vec<Item<<J::Reader as Reader>::Raw>>> + Send,
    common: &Common,
    mut gallery: impl Gallery<J::Picture> + Send,
) -> Result<Status> {
    let mut printer = Printer::new(&J::LAYOUT, common)?;
    let bar = progress_bar(0, printer.writes_to_terminal_as_it_goes());
    let items = lots
        .inspect(|items| bar.inc_length(items.len() as u64))
        .flatten();
    let (mut status, mut count) = (Status::Answered, 0);
    in_order(
        items,
        |index, item| examine(job, item, common.out.is_some() && index < J::MAX_PICTURES),
        |finding| {
            bar.inc(1);
            if finding.status == Status::Incomplete {
                status = Status::Incomplete;
            }
            count += 1;
            if let Some(folder) = printer.folder() {
                let name = finding.record.get("name").as_str().unwrap_or_default();
                gallery.add(
                    folder,
                    &item_stem(count, name),
                    &finding.record,
                    finding.picture,
                )?;
            }
            printer.print(&finding.record)
        },
    )?;
    bar.finish_and_clear();
    if let Some(folder) = printer.folder() {
        printer.add_section(gallery.finish(folder)?);
    }
    printer.finish()?;
    Ok(status)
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
        .and_then(|subject| job.examine(&subject, &name, draw))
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

/// Maps `items` with `work` on every thread and passes the results to `emit` in their first order.
/// Stops at the first error of `emit`.
fn in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(usize, T) -> R + Sync,
    emit: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    struct Outlet<R, E> {
        emit: E,
        next: usize,
        early: BTreeMap<usize, R>,
        outcome: Result<()>,
    }
    let items = Mutex::new(items.fuse().enumerate());
    let outlet = Mutex::new(Outlet {
        emit,
        next: 0,
        early: BTreeMap::new(),
        outcome: Ok(()),
    });
    let caught_up = Condvar::new();
    let take = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    rayon::broadcast(|_| {
        while let Some((index, item)) = take() {
            let result =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(index, item)));
            let mut guard = outlet.lock().unwrap_or_else(PoisonError::into_inner);
            let state = &mut *guard;
            match result {
                Ok(result) => _ = state.early.insert(index, result),
                // Otherwise the other threads would wait for this item for ever.
                Err(_) => {
                    state.outcome = Err(anyhow::anyhow!("internal error at item {}", index + 1))
                }
            }
            while state.outcome.is_ok()
                && let Some(result) = state.early.remove(&state.next)
            {
                state.outcome = (state.emit)(result);
                state.next += 1;
            }
            caught_up.notify_all();
            let must_wait =
                |state: &mut Outlet<R, _>| state.outcome.is_ok() && state.early.len() >= LOOK_AHEAD;
            if !caught_up
                .wait_while(guard, must_wait)
                .is_ok_and(|state| state.outcome.is_ok())
            {
                break;
            }
        }
    });
    outlet
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_past_a_slow_item_and_stop_at_an_error() {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(4)
            .build()
            .unwrap();
        let mut seen = Vec::new();
        let work = |index, item| {
            if index == 3 {
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
            item
        };
        let emit = |item| {
            anyhow::ensure!(item < 3 * LOOK_AHEAD);
            seen.push(item);
            Ok(())
        };
        assert!(pool.install(|| in_order(0.., work, emit)).is_err());
        assert!(seen.into_iter().eq(0..3 * LOOK_AHEAD));
    }
}

//! Where a batch's results go, whether they are fresh, resumed or merged.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Finding, Job};
use crate::cli::{Common, Status};
use crate::output::{Folder, Gallery, Layout, Printer, Record, item_stem, printable, tell};
use crate::runs::{Journal, Part};

/// The note on items that are left out with no answer names this many.
const MAX_NAMED: usize = 5;
/// Items that a filter picked out were asked for, so at least this many are drawn.
const PICKED_PICTURES: usize = 1000;

/// One item's line in a run's file.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry<Card, Fields = Map<String, Value>> {
    /// Its place in the whole batch, from 0.
    pub item: u64,
    answered: bool,
    /// Under a filter, whether it is printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<bool>,
    record: Fields,
    card: Option<Card>,
}

pub(super) struct Outlet<G> {
    pub printer: Printer,
    gallery: G,
    status: Status,
    max_pictures: usize,
    printed: usize,
    /// How many items with no answer were left out, and the first few.
    unanswered: (u64, Vec<String>),
}

fn stem(item: u64, name: &Value) -> String {
    item_stem(item as usize + 1, name.as_str().unwrap_or_default())
}

impl<G> Outlet<G> {
    pub fn new(printer: Printer, gallery: G, max_pictures: usize) -> Self {
        Self {
            printer,
            gallery,
            status: Status::Answered,
            max_pictures,
            printed: 0,
            unanswered: Default::default(),
        }
    }

    /// Whether the next item that is printed would be drawn.
    pub fn wants_pictures(&self, is_filtered: bool) -> bool {
        let is_picked = is_filtered && self.printed < PICKED_PICTURES;
        (is_picked || self.printed < self.max_pictures) && self.printer.folder().is_some()
    }

    pub fn take_fresh<P>(
        &mut self,
        item: u64,
        finding: &mut Finding<P>,
        kept: Option<bool>,
        journal: Option<&mut Journal>,
    ) -> Result<()>
    where
        G: Gallery<P>,
    {
        let (record, answered) = (&finding.record, finding.status == Status::Answered);
        let draw = |folder| {
            G::draw(
                folder,
                &stem(item, record.get("name")),
                record,
                finding
                    .picture
                    .take()
                    .filter(|_| self.wants_pictures(kept.is_some())),
            )
        };
        let folder = self.printer.folder().filter(|_| kept != Some(false));
        let card = folder.map(draw).transpose()?.flatten();
        let entry = Entry {
            item,
            answered,
            kept,
            record,
            card,
        };
        // The item's files are written by now, so a resumed run need not draw it again.
        journal.map(|journal| journal.add(&entry)).transpose()?;
        self.take(entry)
    }

    pub fn take_stored<P>(&mut self, entry: Entry<G::Card>, layout: &Layout) -> Result<()>
    where
        G: Gallery<P>,
    {
        let Entry {
            item,
            answered,
            kept,
            record,
            card,
        } = entry;
        let record = &Record::restore(record, layout);
        self.take(Entry {
            item,
            answered,
            kept,
            record,
            card,
        })
    }

    fn take<P>(&mut self, entry: Entry<G::Card, &Record>) -> Result<()>
    where
        G: Gallery<P>,
    {
        if !entry.answered {
            self.status = Status::Incomplete;
        }
        if entry.kept == Some(false) {
            let (count, names) = &mut self.unanswered;
            *count += u64::from(!entry.answered);
            if !entry.answered && names.len() < MAX_NAMED {
                let name = entry.record.get("name").as_str().unwrap_or_default();
                names.push(printable(name).to_string());
            }
            return Ok(());
        }
        self.printed += 1;
        if let Some((folder, card)) = self.printer.folder().zip(entry.card) {
            self.gallery.add(folder, card)?;
        }
        self.printer.print(entry.record)
    }

    pub fn finish<P>(mut self) -> Result<Status>
    where
        G: Gallery<P>,
    {
        if let Some(folder) = self.printer.folder() {
            self.printer.add_section(self.gallery.finish(folder)?);
        }
        self.printer.finish()?;
        if let (count @ 1.., names) = self.unanswered {
            let more = if count > names.len() as u64 {
                ", …"
            } else {
                ""
            };
            tell(&format!(
                "note: {count} of the items left out had no answer, and may belong in the list: \
                 {}{more}",
                names.join(", ")
            ));
        }
        Ok(self.status)
    }
}

/// What the unsharded batch would have printed and drawn. `parts` are its shards, in order.
pub fn merge<J: Job, G: Gallery<J::Picture> + Default>(
    mut parts: Vec<Part>,
    common: &Common,
) -> Result<Status> {
    let mut outlet = Outlet::new(
        Printer::new(&J::LAYOUT, common)?,
        G::default(),
        J::MAX_PICTURES,
    );
    let folders = parts.iter().map(|part| Folder::holding(&part.path));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    for (item, shard) in (0..).zip((0..parts.len()).cycle()) {
        let Some(mut entry) = parts[shard].next_entry::<Entry<G::Card>>()? else {
            break;
        };
        ensure!(entry.item == item, parts[shard].damaged());
        // Under a filter, each shard has drawn as many as the whole batch may.
        entry.card = entry
            .card
            .filter(|_| entry.kept.is_none() || outlet.wants_pictures(true));
        if let Some(folder) = outlet.printer.folder().filter(|_| entry.card.is_some()) {
            let name = entry.record.get("name").unwrap_or(&Value::Null);
            folder.copy_from(&folders[shard], &format!("{}.", stem(item, name)))?;
        }
        outlet.take_stored(entry, &J::LAYOUT)?;
    }
    for part in &mut parts {
        ensure!(
            part.next_entry::<Value>()?.is_none(),
            "the shards differ in length, so one is damaged"
        );
    }
    outlet.finish()
}

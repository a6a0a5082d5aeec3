//! Where a batch's results go, whether they are fresh, resumed or merged.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Finding, Job};
use crate::cli::{Common, Status};
use crate::output::{Folder, Gallery, Layout, Printer, Record, item_stem};
use crate::runs::{Journal, Part};

/// One item's line in a run's file.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry<Card, Fields = Map<String, Value>> {
    /// Its place in the whole batch, from 0.
    pub item: u64,
    answered: bool,
    record: Fields,
    card: Option<Card>,
}

pub(super) struct Outlet<G> {
    pub printer: Printer,
    gallery: G,
    status: Status,
}

fn stem(item: u64, name: &Value) -> String {
    item_stem(item as usize + 1, name.as_str().unwrap_or_default())
}

impl<G> Outlet<G> {
    pub fn new(printer: Printer, gallery: G) -> Self {
        Self {
            printer,
            gallery,
            status: Status::Answered,
        }
    }

    pub fn take_fresh<P>(
        &mut self,
        item: u64,
        finding: Finding<P>,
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
                finding.picture,
            )
        };
        let card = self.printer.folder().map(draw).transpose()?.flatten();
        // The item's files are written by now, so a resumed run need not draw it again.
        if let Some(journal) = journal {
            journal.add(&Entry {
                item,
                answered,
                record,
                card: card.as_ref(),
            })?;
        }
        self.take(record, answered, card)
    }

    pub fn take_stored<P>(&mut self, entry: Entry<G::Card>, layout: &Layout) -> Result<()>
    where
        G: Gallery<P>,
    {
        self.take(
            &Record::restore(entry.record, layout),
            entry.answered,
            entry.card,
        )
    }

    fn take<P>(&mut self, record: &Record, is_answered: bool, card: Option<G::Card>) -> Result<()>
    where
        G: Gallery<P>,
    {
        if !is_answered {
            self.status = Status::Incomplete;
        }
        if let Some((folder, card)) = self.printer.folder().zip(card) {
            self.gallery.add(folder, card)?;
        }
        self.printer.print(record)
    }

    pub fn finish<P>(mut self) -> Result<Status>
    where
        G: Gallery<P>,
    {
        if let Some(folder) = self.printer.folder() {
            self.printer.add_section(self.gallery.finish(folder)?);
        }
        self.printer.finish()?;
        Ok(self.status)
    }
}

/// What the unsharded batch would have printed and drawn. `parts` are its shards, in order.
pub fn merge<J: Job, G: Gallery<J::Picture> + Default>(
    mut parts: Vec<Part>,
    common: &Common,
) -> Result<Status> {
    let mut outlet = Outlet::new(Printer::new(&J::LAYOUT, common)?, G::default());
    let folders = parts.iter().map(|part| Folder::holding(&part.path));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    for (item, shard) in (0..).zip((0..parts.len()).cycle()) {
        let Some(entry) = parts[shard].next_entry::<Entry<G::Card>>()? else {
            break;
        };
        ensure!(entry.item == item, parts[shard].damaged());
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

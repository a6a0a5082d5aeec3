//! Where a batch's results go, whether they are fresh, resumed or merged.

use std::path::Path;

use parlor_formats::records::printable;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::gallery::file_stem;
use super::{Answer, Gallery, ItemRecord, Subject};
use crate::checkpoint::{Shards, StoredRun};
use crate::store::{Files, Folder};
use crate::{Context, Result};

/// The note on items that are left out with no answer names this many.
const MAX_NAMED: usize = 5;
/// Items that a filter picked out were asked for, so at least this many are drawn.
const PICKED_PICTURES: usize = 1000;

/// One item's line in a run's file.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry<A, Card> {
    /// Its place in the whole batch, from 0.
    pub item: u64,
    pub answered: bool,
    /// Under a filter, whether it passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<bool>,
    pub record: ItemRecord<A>,
    pub card: Option<Card>,
}

impl<A: Answer, Card: DeserializeOwned> Entry<A, Card> {
    /// The next entry of `run`, which must be that of `item`.
    pub fn read(run: &mut StoredRun, item: u64) -> Result<Option<Self>> {
        match run.next_entry::<Self>()? {
            Some(entry) if entry.item != item => Err(run.damaged("an item is out of place")),
            entry => Ok(entry),
        }
    }
}

/// How a batch went as a whole.
#[derive(Debug, Default)]
pub struct Summary {
    /// The records that were passed on.
    pub records: usize,
    /// The items that were unreadable or undecided.
    pub unanswered: u64,
    /// How many of those a filter left out, and the names of the first few.
    left_out: (u64, Vec<String>),
}

impl Summary {
    pub fn note(&self) -> Option<String> {
        let (count, names) = &self.left_out;
        let is_whole = *count == names.len() as u64;
        let more = if is_whole { "" } else { ", …" };
        let lack = "of the items left out had no answer, and may belong in the list";
        (*count > 0).then(|| format!("{count} {lack}: {}{more}", names.join(", ")))
    }
}

/// Takes a batch's records in order, and if there is an output folder, its pictures.
pub struct Sink<'a, R, G> {
    emit: &'a mut (dyn FnMut(&R) -> Result<()> + Send),
    gallery: &'a mut G,
    summary: Summary,
}

impl<'a, R, G> Sink<'a, R, G> {
    pub fn new(emit: &'a mut (dyn FnMut(&R) -> Result<()> + Send), gallery: &'a mut G) -> Self {
        let summary = Summary::default();
        Self {
            emit,
            gallery,
            summary,
        }
    }

    pub(crate) fn into_summary(self) -> Summary {
        self.summary
    }

    pub(super) fn has_room_for_picture<D>(&self) -> bool
    where
        G: Gallery<D>,
    {
        self.summary.records < PICKED_PICTURES.max(G::MAX_PICTURES)
    }

    fn pass_on<D>(&mut self, record: &R, card: Option<G::Card>, context: &Context) -> Result<()>
    where
        G: Gallery<D>,
    {
        self.summary.records += 1;
        if let (Some(folder), Some(card)) = (&context.out, card) {
            let mut files = Files::new();
            self.gallery.add(card, &mut files);
            folder.write_all(&files)?;
        }
        (self.emit)(record)
    }

    /// For an item that a job makes up itself. The first `max_pictures` of them are drawn.
    pub(crate) fn list<D>(
        &mut self,
        (name, record): (&str, &R),
        detail: impl FnOnce() -> D,
        max_pictures: usize,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        let (index, mut card) = (self.summary.records, None);
        if let Some(folder) = context.out.as_ref().filter(|_| index < max_pictures) {
            let (stem, mut files) = (file_stem(index as u64, name), Files::new());
            let subject = Subject {
                stem,
                name,
                detail: Ok(&detail()),
                with_picture: true,
            };
            card = G::draw(&subject, &mut files);
            folder.write_all(&files)?;
        }
        self.pass_on(record, card, context)
    }
}

impl<A: Answer, G> Sink<'_, ItemRecord<A>, G> {
    /// Writes the item's files, or drops its card if a filter has picked too many before it.
    pub(super) fn save_files<D>(
        &self,
        entry: &mut Entry<A, G::Card>,
        files: &Files,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        (entry.card).take_if(|_| entry.kept.is_some() && !self.has_room_for_picture());
        let folder = entry.card.as_ref().and(context.out.as_ref());
        folder.map_or(Ok(()), |folder| folder.write_all(files))
    }

    pub(super) fn accept<D>(
        &mut self,
        entry: &mut Entry<A, G::Card>,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        self.summary.unanswered += u64::from(!entry.answered);
        if entry.kept != Some(false) {
            return self.pass_on(&entry.record, entry.card.take(), context);
        } else if !entry.answered {
            let (count, names) = &mut self.summary.left_out;
            *count += 1;
            names.push(printable(&entry.record.name).into_owned());
            names.truncate(MAX_NAMED);
        }
        Ok(())
    }
}

/// What the unsharded batch would have passed on and drawn.
pub fn merge<A: Answer, D, G: Gallery<D>>(
    Shards(mut runs): Shards,
    context: &Context,
    mut sink: Sink<ItemRecord<A>, G>,
) -> Result<Summary> {
    let folder = |run: &StoredRun| Folder::open(run.path.parent().unwrap_or(Path::new("")));
    let folders: Vec<Folder> = runs.iter().map(folder).collect::<Result<_>>()?;
    for (item, shard) in (0..).zip((0..runs.len()).cycle()) {
        context.check_cancelled()?;
        let Some(mut entry) = Entry::<A, G::Card>::read(&mut runs[shard], item)? else {
            break;
        };
        if entry.card.is_some() && context.out.is_some() {
            let files = folders[shard].read_all(&(file_stem(item, &entry.record.name) + "."))?;
            sink.save_files(&mut entry, &files, context)?;
        }
        sink.accept(&mut entry, context)?;
    }
    for run in &mut runs {
        if run.next_entry::<IgnoredAny>()?.is_some() {
            return Err(run.damaged("the shards differ in length"));
        }
    }
    Ok(sink.summary)
}

//! Where a batch's results go, whether they are fresh, resumed or merged.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use parlor_formats::Cause;
use parlor_formats::records::printable;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::gallery::file_stem;
use super::{Answer, Gallery, ItemRecord, Subject};
use crate::checkpoint::{Shards, StoredRun};
use crate::store::Files;
use crate::{Context, Result};

/// The note on items that are left out with no answer names this many.
const MAX_NAMED: usize = 5;
/// Items that a filter picked out were asked for, so at least this many are drawn.
const PICKED_PICTURES: usize = 1000;

/// One item's line in a run's file.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry<A, Card> {
    /// Its place in the whole batch, from 0.
    item: u64,
    #[serde(flatten)]
    first: Outcome<A, Card>,
    /// The later figures of a page.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    more: Vec<Outcome<A, Card>>,
}

/// One record, with its part of the page.
#[derive(Serialize, Deserialize)]
pub(super) struct Outcome<A, Card> {
    pub answered: bool,
    /// Under a filter, whether it passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<bool>,
    pub record: ItemRecord<A>,
    pub card: Option<Card>,
}

impl<A: Answer, Card: DeserializeOwned> Entry<A, Card> {
    pub fn new(item: u64, mut more: Vec<Outcome<A, Card>>) -> Self {
        let first = more.remove(0);
        Self { item, first, more }
    }

    pub fn outcomes(&mut self) -> impl Iterator<Item = &mut Outcome<A, Card>> {
        [&mut self.first].into_iter().chain(&mut self.more)
    }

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
    /// The same for pictures that an earlier run drew, and that are gone.
    missing: (u64, Vec<String>),
}

impl Summary {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let unanswered = "of the items left out had no answer, and may belong in the list";
        let missing = "of the run's pictures are missing, so the page's links to them are dead";
        let note = |((count, names), what): (&(u64, Vec<String>), _)| {
            let more = if *count > MAX_NAMED as u64 {
                ", …"
            } else {
                ""
            };
            (*count > 0).then(|| format!("{count} {what}: {}{more}", names.join(", ")))
        };
        [(&self.left_out, unanswered), (&self.missing, missing)]
            .into_iter()
            .filter_map(note)
    }
}

fn count_and_name((count, names): &mut (u64, Vec<String>), name: &str) {
    *count += 1;
    names.push(printable(name).into_owned());
    names.truncate(MAX_NAMED);
}

/// Takes a batch's records in order, and if there is an output folder, its pictures.
pub struct Sink<'a, R, G> {
    emit: &'a mut (dyn FnMut(&R) -> Result<()> + Send),
    gallery: &'a mut G,
    summary: Summary,
    first_names: HashMap<String, String>,
}

impl<'a, R, G> Sink<'a, R, G> {
    pub fn new(emit: &'a mut (dyn FnMut(&R) -> Result<()> + Send), gallery: &'a mut G) -> Self {
        let summary = Summary::default();
        Self {
            emit,
            gallery,
            summary,
            first_names: HashMap::new(),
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

    fn pass_on<D>(
        &mut self,
        record: &R,
        card: Option<G::Card>,
        preview: Option<G::Preview>,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        self.summary.records += 1;
        if let (Some(folder), Some(card)) = (&context.out, card) {
            let mut files = Files::new();
            self.gallery.add(card, &mut files);
            folder.write_all(&files)?;
        }
        self.gallery.add_preview(preview);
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
        let detail = (index < max_pictures && (G::PREVIEWS || context.out.is_some())).then(detail);
        if let Some((folder, detail)) = context.out.as_ref().zip(detail.as_ref()) {
            let (stem, mut files) = (file_stem(index as u64, 0, name), Files::new());
            let subject = Subject {
                stem,
                name,
                detail: Ok(detail),
                with_picture: true,
            };
            card = G::draw(&subject, &mut files);
            folder.write_all(&files)?;
        }
        let preview = detail.and_then(|it| G::preview(index as u64, name, it));
        self.pass_on(record, card, preview, context)
    }
}

impl<A: Answer, G> Sink<'_, ItemRecord<A>, G> {
    /// The files that a stored item's card links to, which were written beside the file `run`.
    pub(super) fn find_files(
        &mut self,
        (item, number): (u64, usize),
        outcome: &Outcome<A, impl Serialize>,
        run: &Path,
    ) -> BTreeSet<String> {
        let stem = file_stem(item, number, &outcome.record.name) + ".";
        let card = serde_json::to_string(&outcome.card).unwrap_or_default();
        let is_in_extension = |letter: char| letter == '.' || letter.is_ascii_lowercase();
        let name =
            |rest: &str| stem.clone() + rest.split(|it| !is_in_extension(it)).next().unwrap_or("");
        let mut names = BTreeSet::from_iter(card.split(&format!("=\\\"{stem}")).skip(1).map(name));
        let is_gone = |name: &String| {
            !(run.with_file_name(name).symlink_metadata()).is_ok_and(|it| it.is_file())
        };
        (names.extract_if(.., is_gone))
            .for_each(|it| count_and_name(&mut self.summary.missing, &it));
        names
    }

    /// Writes the item's files, or drops its card if a filter has picked too many before it.
    pub(super) fn save_files<D>(
        &self,
        outcome: &mut Outcome<A, G::Card>,
        files: &Files,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        (outcome.card).take_if(|_| outcome.kept.is_some() && !self.has_room_for_picture());
        let folder = outcome.card.as_ref().and(context.out.as_ref());
        folder.map_or(Ok(()), |folder| folder.write_all(files))
    }

    pub(super) fn accept<D>(
        &mut self,
        outcome: &mut Outcome<A, G::Card>,
        preview: Option<G::Preview>,
        context: &Context,
    ) -> Result<()>
    where
        G: Gallery<D>,
    {
        self.summary.unanswered += u64::from(!outcome.answered);
        if outcome.kept != Some(false) {
            let record = &mut outcome.record;
            record.answer.relate(&record.name, &mut self.first_names);
            return self.pass_on(&outcome.record, outcome.card.take(), preview, context);
        } else if !outcome.answered {
            count_and_name(&mut self.summary.left_out, &outcome.record.name);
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
    for (item, shard) in (0..).zip((0..runs.len()).cycle()) {
        context.check_cancelled()?;
        let Some(mut entry) = Entry::<A, G::Card>::read(&mut runs[shard], item)? else {
            break;
        };
        for (number, outcome) in entry.outcomes().enumerate() {
            if outcome.card.is_some() && context.out.is_some() {
                let (run, mut files) = (&runs[shard].path, Files::new());
                for name in sink.find_files((item, number), outcome, run) {
                    let path = run.with_file_name(&name);
                    let unreadable = |cause| Cause::from(cause).in_file(&path.to_string_lossy());
                    files.push((name, std::fs::read(&path).map_err(unreadable)?));
                }
                sink.save_files(outcome, &files, context)?;
            }
            sink.accept(outcome, None, context)?;
        }
    }
    for run in &mut runs {
        if run.next_entry::<IgnoredAny>()?.is_some() {
            return Err(run.damaged("the shards differ in length"));
        }
    }
    Ok(sink.summary)
}

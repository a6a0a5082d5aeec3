//! Answering one question about many items on all threads, with the records in input order.

mod gallery;
mod sink;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parlor_formats::records::{Fields, Record, printable};
use parlor_formats::{Cause, Input, Item, Reader, items_in};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Shard};
use crate::ordered::in_order;
use crate::store::Files;
use crate::{Context, Result};
pub(crate) use gallery::joined_words;
pub use gallery::{Gallery, Preview, Subject, WithPreviews};
use sink::{Entry, Outcome};
pub use sink::{Sink, Summary, merge};

/// What a batch says of one item.
pub trait Answer: Record + DeserializeOwned + Send {
    /// For an item that could not be read or run.
    fn failed(error: &str) -> Self;

    fn is_decided(&self) -> bool;

    /// Called in order, to relate an answer to earlier ones. `first_names` is kept between calls.
    fn relate(&mut self, _name: &str, _first_names: &mut HashMap<String, String>) {}
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ItemRecord<A> {
    pub source: String,
    pub name: String,
    #[serde(flatten)]
    pub answer: A,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl<A: Record> Record for ItemRecord<A> {
    const TITLE: &str = A::TITLE;
    const BRIEF: &str = A::BRIEF;

    fn columns() -> Vec<String> {
        let error = Some(String::new());
        let fields = parlor_formats::records::fields(&Self {
            error,
            ..Self::default()
        });
        fields.into_iter().map(|field| field.0).collect()
    }

    fn summary(&self) -> Fields {
        let mut fields = self.answer.summary();
        fields.insert("name".into(), self.name.as_str().into());
        fields.insert("error".into(), self.error.as_deref().into());
        fields
    }
}

pub(crate) trait Job: Sync {
    type Reader: Reader;
    type Answer: Answer;
    /// What a picture of an item needs.
    type Detail;

    fn reader(&self) -> &Self::Reader;

    /// One answer for each thing in the item, such as each figure of a page. There is at least one.
    fn answers(&self, subject: Parsed<Self>) -> Result<Answers<Self>, Cause>;

    /// Under a filter, whether this answer passes it.
    fn keeps(&self, _: &Self::Answer) -> Option<bool> {
        None
    }
}

type Parsed<J> = <<J as Job>::Reader as Reader>::Parsed;
type Answers<J> = Vec<(<J as Job>::Answer, <J as Job>::Detail)>;
pub(crate) type RawItem<J> = Item<<<J as Job>::Reader as Reader>::Raw>;

/// With an output folder each result is kept as it comes, so the batch can be resumed or be a
/// shard. The results depend on `other_files` too.
pub(crate) fn run<J: Job>(
    job: &J,
    inputs: &[Input],
    other_files: &[Input],
    context: &Context,
    sink: Sink<ItemRecord<J::Answer>, impl Gallery<J::Detail>>,
) -> Result<Summary> {
    // Whatever the job has read to set itself up, such as a folder of pieces.
    let named = Vec::from_iter(context.guard.inputs().into_iter().map(Input::from));
    let found = context.find::<J::Reader>(inputs)?;
    let files = found.iter().map(|file| &file.input).chain(other_files);
    let checkpoint = Checkpoint::begin(context, &Vec::from_iter(files.cloned()), &named, |_| true)?;
    let chunks = items_in(job.reader(), found, context.read);
    run_chunks(job, chunks, checkpoint, context, sink)
}

/// The observer learns how many items there are a chunk at a time.
pub(crate) fn run_chunks<J: Job, G: Gallery<J::Detail>>(
    job: &J,
    chunks: impl Iterator<Item = Vec<RawItem<J>>> + Send,
    mut checkpoint: Option<Checkpoint>,
    context: &Context,
    mut sink: Sink<ItemRecord<J::Answer>, G>,
) -> Result<Summary> {
    let shard = (checkpoint.as_ref().and(context.shard)).unwrap_or(Shard::WHOLE);
    let mut first_due = shard.number - 1;
    if let Some(earlier) = checkpoint.as_mut().and_then(|it| it.earlier.as_mut()) {
        while let Some(mut entry) = Entry::read(earlier, first_due)? {
            for (number, outcome) in entry.outcomes().enumerate() {
                sink.find_files((first_due, number), outcome, &earlier.path);
                sink.accept(outcome, None, context)?;
            }
            first_due += shard.count;
        }
    }
    let mut journal = checkpoint.map(Checkpoint::into_journal).transpose()?;
    let stage = context.stage(0);
    let items = chunks.inspect(|chunk| stage.extend(chunk.len() as u64));
    let items = items
        .flatten()
        .take_while(|_| !context.observer.is_cancelled());
    let due = (0..).zip(items).filter(|&(index, _)| {
        let is_due = index >= first_due && index % shard.count + 1 == shard.number;
        let is_due = is_due && context.only.is_none_or(|only| only == index);
        stage.advance(u64::from(!is_due));
        is_due
    });
    // How many earlier items a filter keeps is not known yet, so some are drawn in vain.
    let has_room = AtomicBool::new(true);
    let work = |(index, item)| {
        let outcome = |(number, (record, detail)): (usize, Answered<J>)| {
            let (kept, mut files) = (job.keeps(&record.answer), Files::new());
            let with_picture = kept.map_or(
                u64::max(index, number as u64) < G::MAX_PICTURES as u64,
                |_| has_room.load(Relaxed),
            );
            let draw = || {
                let subject = Subject {
                    stem: gallery::file_stem(index, number, &record.name),
                    name: &printable(&record.name),
                    detail: detail.as_ref().ok_or(record.error.as_deref().unwrap_or("")),
                    with_picture,
                };
                G::draw(&subject, &mut files)
            };
            let card = (context.out.is_some() && kept != Some(false))
                .then(draw)
                .flatten();
            let answered = record.error.is_none() && record.answer.is_decided();
            let shown = detail.filter(|_| kept != Some(false));
            let preview = shown.and_then(|it| G::preview(index, &record.name, it));
            (
                Outcome {
                    answered,
                    kept,
                    record,
                    card,
                },
                files,
                preview,
            )
        };
        let all = answers(job, item, context)
            .into_iter()
            .enumerate()
            .map(outcome);
        let (outcomes, files, previews): (Vec<_>, Vec<_>, Vec<_>) = all.collect();
        (Entry::new(index, outcomes), files, previews)
    };
    in_order(due, work, |(entry, files, previews)| {
        stage.try_advance(1)?;
        for (outcome, files) in entry.outcomes().zip(files) {
            sink.save_files(outcome, files, context)?;
        }
        // The item's files are written by now, so a resumed run need not draw it again.
        journal.as_mut().map(|it| it.add(entry)).transpose()?;
        for (outcome, preview) in entry.outcomes().zip(previews) {
            sink.accept(outcome, preview.take(), context)?;
        }
        has_room.store(sink.has_room_for_picture(), Relaxed);
        Ok(())
    })?;
    context.check_cancelled()?;
    journal.map(|journal| journal.finish()).transpose()?;
    Ok(sink.into_summary())
}

type Answered<J> = (ItemRecord<<J as Job>::Answer>, Option<<J as Job>::Detail>);

/// At least one record. Several are numbered after the item's name.
pub(crate) fn answers<J: Job>(job: &J, item: RawItem<J>, context: &Context) -> Vec<Answered<J>> {
    let item = job.reader().parse_item(item, context.observer);
    let record = |name, answer, error| ItemRecord {
        source: item.source.clone(),
        name,
        answer,
        error,
    };
    match item.value.and_then(|subject| job.answers(subject)) {
        Ok(all) => {
            let is_single = all.len() == 1;
            let named = |(number, (answer, detail)): (usize, _)| {
                let name = match is_single {
                    true => item.name.clone(),
                    false => format!("{}:{number}", item.name),
                };
                (record(name, answer, None), Some(detail))
            };
            (1..).zip(all).map(named).collect()
        }
        Err(cause) => {
            let error = cause.at(&item.source, item.place).to_string();
            vec![(
                record(item.name, J::Answer::failed(&error), Some(error)),
                None,
            )]
        }
    }
}

//! Gathering a job's records and pictures for Python, with a copy in the output folder.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::sync::Arc;

use parlor_formats::records::{Fields, Record, write_json};
use parlor_jobs::batch::{Sink, Summary, WithPreviews};
use parlor_jobs::store::ResultFiles;
use parlor_jobs::{Context, Result};
use parlor_plots::tangram::FigurePreview;
use parlor_plots::{Section, results_page};
use pyo3::prelude::*;

use crate::drawing::{Draw, Drawing, Subject};
use crate::policy::Policy;

/// A notebook shows this many records, and this many figures.
const SHOWN_ROWS: usize = 30;
const SHOWN_FIGURES: usize = 12;

#[pyclass(frozen, get_all, module = "parlor._core")]
#[derive(Default)]
pub struct Outcome {
    /// JSON Lines, or the file that a job makes in place of records.
    pub data: Vec<u8>,
    pub drawing: Option<Drawing>,
    /// For a batch, one for each record.
    pub previews: Vec<Option<Drawing>>,
    pub policy: Option<Policy>,
}

pub struct Collector<R> {
    outcome: Outcome,
    first: Vec<Fields>,
    count: usize,
    files: Option<ResultFiles>,
    record: PhantomData<fn(R)>,
}

impl<R: Record> Collector<R> {
    /// Fails at once if the output folder cannot be written, so it comes before the work.
    pub fn new(context: &Context) -> Result<Self> {
        let files = context.out.clone().map(ResultFiles::new).transpose()?;
        Ok(Self {
            files,
            ..Self::in_memory()
        })
    }

    pub fn in_memory() -> Self {
        Self {
            outcome: Outcome::default(),
            first: Vec::new(),
            count: 0,
            files: None,
            record: PhantomData,
        }
    }

    pub fn add(&mut self, record: &R) -> Result<()> {
        self.files.iter_mut().try_for_each(|it| it.add(record))?;
        self.count += 1;
        (self.first).extend((self.count <= SHOWN_ROWS).then(|| record.brief()));
        Ok(write_json(&mut self.outcome.data, record)?)
    }

    pub fn with(mut self, records: impl IntoIterator<Item: Borrow<R>>) -> Result<Self> {
        (records.into_iter()).try_for_each(|it| self.add(it.borrow()))?;
        Ok(self)
    }

    pub fn with_policy(mut self, policy: parlor_spoof::Policy) -> Self {
        self.outcome.policy = Some(Policy(Arc::new(policy)));
        self
    }

    /// Writes the output folder's page, with what `draw` makes on it. Later calls do nothing.
    pub fn write_page(&mut self, draw: impl FnOnce() -> Result<Section>) -> Result<()> {
        let Some(files) = self.files.take() else {
            return Ok(());
        };
        let section = draw()?;
        files.folder.write_all(&section.files)?;
        files.finish::<R>(|title, listed, count| results_page(title, &section.html, listed, count))
    }

    pub fn drawn(
        mut self,
        draw: impl Fn() -> Result<Section> + Send + Sync + 'static,
    ) -> Result<Outcome> {
        self.write_page(&draw)?;
        let whole = Subject::Whole(Box::new(draw) as Draw, self.first, self.count);
        self.outcome.drawing = Some(Drawing(Arc::new(whole)));
        Ok(self.outcome)
    }

    pub fn finish(self) -> Result<Outcome> {
        self.drawn(|| Ok(Section::default()))
    }
}

/// For a job whose records have no picture.
pub fn plain<R: Record, I: IntoIterator<Item = R>>(
    context: &Context,
    job: impl FnOnce() -> Result<I>,
) -> Result<Outcome> {
    Collector::<R>::new(context)?.with(job()?)?.finish()
}

/// `G` draws the output folder's gallery, and `P` is what is kept of each item.
pub fn batch<R: Record, G: Default + Into<Section>, P: Into<Subject>>(
    context: &Context,
    job: impl for<'a> FnOnce(Sink<R, WithPreviews<'a, G, P>>) -> Result<Summary>,
) -> Result<Outcome> {
    let (mut collector, mut previews) = (Collector::new(context)?, Vec::new());
    let mut gallery = WithPreviews {
        gallery: G::default(),
        take: &mut |it: Option<P>| previews.push(it.map(|it| Drawing(Arc::new(it.into())))),
    };
    let summary = job(Sink::new(&mut |record| collector.add(record), &mut gallery))?;
    summary.notes().for_each(|it| context.observer.note(&it));
    collector.write_page(|| Ok(gallery.gallery.into()))?;
    let shown = Vec::from_iter(previews.iter().take(SHOWN_FIGURES).flatten().cloned());
    collector.outcome.previews = previews;
    collector.drawn(move || {
        Ok(FigurePreview::gallery(shown.iter().filter_map(
            |it| match &*it.0 {
                Subject::Figure(preview) => Some(preview),
                _ => None,
            },
        )))
    })
}

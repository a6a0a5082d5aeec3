//! The fate of every polyomino up to a size.

use parlor_formats::patterns::{Patterns, RawPattern};
use parlor_formats::records::{Fields, Record};
use parlor_formats::{Cause, Item};
use parlor_life::{Contact, Format, Pattern, polyominoes};
use serde::{Deserialize, Serialize};

use super::Evolution;
use super::classify::{self, Classify, FateRecord};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::error::require;
use crate::{Context, Result};

/// How many figures are made ready at a time.
const CHUNK: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Request {
    /// The most cells.
    pub size: usize,
    /// Whether cells may hold together by their corners.
    pub corners: bool,
    pub classify: classify::Request,
}

pub fn run(
    request: &Request,
    context: &Context,
    sink: Sink<ItemRecord<FigureRecord>, impl Gallery<Evolution>>,
) -> Result<Summary> {
    let (contact, source) = match request.corners {
        true => (Contact::Corners, "polyplets"),
        false => (Contact::Edges, "polyominoes"),
    };
    let most = contact.max_size();
    let rule = request.classify.rule.unwrap_or_default();
    let cause = format!("--size must be from 1 to {most}");
    require((1..=most).contains(&request.size), cause)?;
    let job = Enumerate(Classify::new(&request.classify)?);
    let mut counts = vec![0u64; most + 1];
    let mut items = polyominoes(request.size, contact, rule).map(|figure| {
        let size = figure.population() as usize;
        counts[size] += 1;
        let mut item = Item::of_file(source, Ok(RawPattern::Parsed(figure)));
        item.name = format!("{size}-cell figure {}", counts[size]);
        item
    });
    let chunks = std::iter::repeat_with(|| Vec::from_iter(items.by_ref().take(CHUNK)));
    let chunks = chunks.take_while(|chunk| !chunk.is_empty());
    batch::run_chunks(&job, chunks, None, context, sink)
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FigureRecord {
    pub rle: Option<String>,
    #[serde(flatten)]
    pub fate: FateRecord,
}

impl Record for FigureRecord {
    const TITLE: &str = "The fates of small figures";
    const BRIEF: &str = "name rle kind settles_at period final_population code common_name notes";

    fn summary(&self) -> Fields {
        let mut fields = self.fate.summary();
        fields.insert("rle".into(), self.rle.as_deref().into());
        fields
    }
}

impl Answer for FigureRecord {
    fn failed(error: &str) -> Self {
        let (rle, fate) = (None, FateRecord::failed(error));
        Self { rle, fate }
    }

    fn is_decided(&self) -> bool {
        self.fate.is_decided()
    }
}

struct Enumerate<'a>(Classify<'a>);

impl Job for Enumerate<'_> {
    type Reader = Patterns;
    type Answer = FigureRecord;
    type Detail = Evolution;

    fn reader(&self) -> &Patterns {
        self.0.reader()
    }

    fn answers(&self, figure: Pattern) -> Result<Vec<(FigureRecord, Evolution)>, Cause> {
        let file = figure.write(Format::Rle).map_err(Cause::invalid)?;
        let rle = Some(file.lines().skip(1).collect());
        let (fate, evolution) = self.0.answers(figure)?.swap_remove(0);
        Ok(vec![(FigureRecord { rle, fate }, evolution)])
    }

    fn keeps(&self, record: &FigureRecord) -> Option<bool> {
        self.0.keeps(&record.fate)
    }
}

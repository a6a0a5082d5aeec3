//! The fate of every polyomino or still life up to a size.

use std::collections::HashMap;

use parlor_formats::patterns::{Patterns, RawPattern};
use parlor_formats::records::{Fields, Record};
use parlor_formats::settings;
use parlor_formats::{Cause, Item};
use parlor_life::{Contact, MAX_STILL_LIFE, Pattern, Rule, polyominoes, still_lifes};
use serde::{Deserialize, Serialize};

use super::classify::{self, Classify, FateRecord};
use super::{Evolution, runs_of};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::error::require;
use crate::{Context, Result};

/// How many figures are made ready at a time.
const CHUNK: usize = 10_000;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// The most cells.
    #[serde(deserialize_with = "settings::one")]
    pub size: usize,
    /// List strict still lifes, and not polyominoes.
    #[serde(deserialize_with = "settings::one")]
    pub still_lifes: bool,
    /// Whether cells may hold together by their corners.
    #[serde(deserialize_with = "settings::one")]
    pub corners: bool,
    #[serde(flatten)]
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
    let rule = request.classify.rule.unwrap_or_default();
    let (flag, most, source, noun) = match request.still_lifes {
        true => ("--still-lifes", MAX_STILL_LIFE, "still lifes", "still life"),
        false => ("--size", contact.max_size(), source, "figure"),
    };
    super::require_open_square_grid(rule, "figures are listed on the open square grid")?;
    let cause = "--still-lifes lists those of Life, B3/S23, and of no other rule";
    require(!request.still_lifes || rule == Rule::LIFE, cause)?;
    let cause = format!("{flag} must be from 1 to {most}");
    require((1..=most).contains(&request.size), cause)?;
    let job = Enumerate(Classify::new(&request.classify, context)?);
    let mut counts = vec![0u64; most + 1];
    let figures: Box<dyn Iterator<Item = _> + Send> = match request.still_lifes {
        true => Box::new(
            still_lifes(request.size)
                .into_iter()
                .map(|it| Pattern::parse(&it)),
        ),
        false => Box::new(polyominoes(request.size, contact, rule).map(Ok)),
    };
    let mut items = figures.map(|figure| {
        let size = figure.as_ref().map_or(0, Pattern::population) as usize;
        counts[size] += 1;
        let mut item = Item::of_file(source, figure.map(RawPattern::Parsed).map_err(Cause::from));
        item.name = format!("{size}-cell {noun} {}", counts[size]);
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

    fn relate(&mut self, name: &str, first_names: &mut HashMap<String, String>) {
        self.fate.relate(name, first_names);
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
        let rle = runs_of(&figure);
        let (fate, evolution) = self.0.answers(figure)?.swap_remove(0);
        Ok(vec![(FigureRecord { rle, fate }, evolution)])
    }

    fn keeps(&self, record: &FigureRecord) -> Option<bool> {
        self.0.keeps(&record.fate)
    }
}

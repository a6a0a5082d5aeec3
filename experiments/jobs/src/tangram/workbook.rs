//! Gathering the figures that can be made into a workbook's puzzles.

use parlor_formats::records::{Record, printable};
use parlor_formats::settings;
use parlor_formats::silhouettes::Silhouettes;
use parlor_formats::{Input, items_in};
use parlor_tangram::{Difficulty, PieceSet};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Puzzle;
use super::solve::{self, Solve};
use crate::batch::{self, Answer};
use crate::error::require;
use crate::ordered::in_order;
use crate::{Context, Error, Result};

const MAX_PUZZLES: usize = 5_000;
const MAX_TITLE: usize = 200;

parlor_formats::choices! {
    #[derive(Default)]
    Paper {
        #[default]
        A4 = "a4",
        Letter = "letter",
    }
}

parlor_formats::choices! {
    #[derive(Default)]
    Order {
        #[default]
        Difficulty = "difficulty",
        Input = "input",
    }
}

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(flatten)]
    pub solving: solve::Request,
    #[serde(deserialize_with = "settings::one")]
    pub paper: Paper,
    #[default("Tangram puzzles".into())]
    #[serde(deserialize_with = "settings::one")]
    pub title: String,
    /// In millimetres. With it, the puzzles are as large as the pieces to cut out.
    #[serde(deserialize_with = "settings::decimal")]
    pub leg: Option<f64>,
    #[serde(deserialize_with = "settings::one")]
    pub order: Order,
}

#[derive(Debug)]
pub struct Entry {
    pub source: String,
    pub name: String,
    pub difficulty: Difficulty,
    pub puzzle: Puzzle,
}

#[derive(Debug)]
pub struct Workbook {
    pub pieces: PieceSet,
    pub entries: Vec<Entry>,
    /// Whether every figure was read and decided.
    pub is_complete: bool,
}

/// Where a figure is in the workbook.
#[derive(Debug, Default, Serialize)]
pub struct PuzzleRecord {
    pub number: usize,
    pub source: String,
    pub name: String,
    pub difficulty: &'static str,
    pub page: usize,
    pub hint_page: usize,
    pub answer_page: usize,
}

impl Record for PuzzleRecord {
    const TITLE: &str = "A tangram workbook";
    const BRIEF: &str = "number name difficulty page hint_page answer_page";
}

/// Tells the user of a figure that is not in the workbook.
pub fn note_left_out(source: &str, name: &str, reason: &str, context: &Context) {
    let place = if source == name {
        String::new()
    } else {
        format!(" ({source})")
    };
    context
        .observer
        .note(&printable(&format!("left out {name}{place}: {reason}")));
}

impl Request {
    pub fn check(&self) -> Result<()> {
        let is_sized = self.leg.is_none_or(|leg| (5.0..=100.0).contains(&leg));
        require(is_sized, "--leg is from 5 to 100 millimetres")?;
        let is_short = self.title.chars().count() <= MAX_TITLE;
        require(
            is_short,
            format!("--title has at most {MAX_TITLE} characters"),
        )
    }
}

fn require_room(puzzles: usize) -> Result<()> {
    require(
        puzzles <= MAX_PUZZLES,
        format_args!("a workbook has at most {MAX_PUZZLES} puzzles"),
    )
}

impl Workbook {
    /// Each of `found` has the share of its pieces' edges that its outline shows.
    pub fn new(
        request: &Request,
        pieces: PieceSet,
        mut found: Vec<(f64, Entry)>,
        is_complete: bool,
    ) -> Result<Self> {
        require_room(found.len())?;
        if found.is_empty() {
            return Err(Error::failed(
                "none of the figures can be made, so there is no workbook",
            ));
        } else if request.order == Order::Difficulty {
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let entries = found.into_iter().map(|it| it.1).collect();
        Ok(Self {
            pieces,
            entries,
            is_complete,
        })
    }
}

pub fn gather(request: &Request, inputs: &[Input], context: &Context) -> Result<Workbook> {
    request.check()?;
    let job = Solve::new(&request.solving, context)?;
    let chunks = items_in(
        &Silhouettes,
        context.find::<Silhouettes>(inputs)?,
        context.read,
    );
    let (stage, mut found, mut is_complete) = (context.stage(0), Vec::new(), true);
    let items = chunks
        .inspect(|chunk| stage.extend(chunk.len() as u64))
        .flatten();
    let work = |item| {
        let all = batch::answers(&job, item, context).into_iter();
        Vec::from_iter(
            all.map(|(record, it)| (record, it.and_then(|it| it.puzzle().zip(it.exposure)))),
        )
    };
    in_order(items, work, |answers| {
        for (record, puzzle) in answers.drain(..) {
            is_complete &= record.answer.is_decided();
            let Some((puzzle, exposure)) = puzzle else {
                let reason = record.answer.reason.unwrap_or_default();
                let reason = format!("{}: {reason}", record.answer.verdict.name());
                note_left_out(&record.source, &record.name, &reason, context);
                continue;
            };
            require_room(found.len() + 1)?;
            let entry = Entry {
                source: record.source,
                name: record.name,
                difficulty: Difficulty::of(exposure),
                puzzle,
            };
            found.push((exposure, entry));
        }
        stage.try_advance(1)
    })?;
    Workbook::new(request, job.options.pieces().clone(), found, is_complete)
}

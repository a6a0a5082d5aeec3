//! What each object of a stamp collection becomes.

use std::collections::HashMap;

use parlor_formats::patterns::Patterns;
use parlor_formats::records::{Fields, Record};
use parlor_formats::{Cause, Input};
use parlor_life::{Kind, Pattern};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::classify::{Classify, FateRecord, Request};
use super::{Evolution, runs_of};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::{Context, Result};

pub fn run(
    request: &Request,
    inputs: &[Input],
    context: &Context,
    sink: Sink<ItemRecord<PlacedRecord>, impl Gallery<Evolution>>,
) -> Result<Summary> {
    batch::run(
        &Split(Classify::new(request, context)?),
        inputs,
        &[],
        context,
        sink,
    )
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PlacedRecord {
    /// The top left corner of the object's bounding box.
    pub x: Option<i64>,
    pub y: Option<i64>,
    pub rle: Option<String>,
    #[serde(flatten)]
    pub fate: FateRecord,
}

impl Record for PlacedRecord {
    const TITLE: &str = "The objects of Life patterns";
    const BRIEF: &str = "name x y kind settles_at period speed population code common_name notes";

    fn summary(&self) -> Fields {
        let mut fields = self.fate.summary();
        fields.extend([("x".into(), self.x.into()), ("y".into(), self.y.into())]);
        fields
    }
}

impl Answer for PlacedRecord {
    fn failed(error: &str) -> Self {
        Self {
            fate: FateRecord::failed(error),
            ..Self::default()
        }
    }

    fn is_decided(&self) -> bool {
        self.fate.is_decided()
    }

    fn relate(&mut self, name: &str, first_names: &mut HashMap<String, String>) {
        self.fate.relate(name, first_names);
    }
}

struct Split<'a>(Classify<'a>);

impl Job for Split<'_> {
    type Reader = Patterns;
    type Answer = PlacedRecord;
    type Detail = Evolution;

    fn reader(&self) -> &Patterns {
        self.0.reader()
    }

    fn answers(&self, pattern: Pattern) -> Result<Vec<(PlacedRecord, Evolution)>, Cause> {
        let objects = parlor_life::split(&pattern, &self.0.limits);
        let objects = objects.map_err(|it| format!("it cannot be split: {it}"))?;
        let answer = |object: &Pattern| {
            let corner = object.bounds().map_err(Cause::invalid)?.map(|it| it.first);
            let (x, y) = corner.map(|it| (it.x, it.y)).unzip();
            let (fate, evolution) = self.0.answers(object.clone())?.swap_remove(0);
            Ok((
                PlacedRecord {
                    x,
                    y,
                    rle: runs_of(object),
                    fate,
                },
                evolution,
            ))
        };
        let mut answers: Vec<_> = objects
            .par_iter()
            .with_max_len(1)
            .map(answer)
            .collect::<Result<_, Cause>>()?;
        let kinds = answers
            .iter()
            .map(|it| it.0.fate.kind.parse().unwrap_or(Kind::Undecided));
        let map = objects.into_iter().zip(kinds).collect();
        // The map goes with the first object that is shown.
        if let Some(first) = answers
            .iter()
            .position(|it| self.keeps(&it.0) != Some(false))
        {
            let (record, evolution) = answers.remove(first);
            answers.insert(first, (record, Evolution::Mapped(Box::new(evolution), map)));
        }
        Ok(answers)
    }

    fn keeps(&self, record: &PlacedRecord) -> Option<bool> {
        self.0.keeps(&record.fate)
    }
}

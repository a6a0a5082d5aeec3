//! Running patterns for a number of generations.

use std::path::PathBuf;
use std::sync::OnceLock;

use parlor_formats::patterns::{PatternWriter, Patterns};
use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_formats::{Cause, Input, items_in};
use parlor_life::{Engine, Pattern, Rule, Universe};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{BigCount, DEFAULT_MEBIBYTES, Evolution, memory_in_bytes};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::error::require;
use crate::{Context, Error, Observer, Result};

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(skip)]
    pub input: Input,
    #[serde(deserialize_with = "settings::optional")]
    pub rule: Option<Rule>,
    #[serde(deserialize_with = "settings::count")]
    pub generations: u128,
    /// Where to write the last generation, in the format that the name asks for.
    #[serde(deserialize_with = "settings::optional")]
    pub save: Option<PathBuf>,
    #[serde(deserialize_with = "settings::one")]
    pub engine: Engine,
    #[default(DEFAULT_MEBIBYTES)]
    #[serde(rename = "memory", deserialize_with = "settings::one")]
    pub mebibytes: u32,
    /// Whether each pattern's [`Evolution`] is to have its last generation.
    #[serde(skip)]
    pub keeps_ends: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RunRecord {
    pub rule: Option<String>,
    pub generation: Option<BigCount>,
    pub population: Option<BigCount>,
}

impl Record for RunRecord {
    const TITLE: &str = "A Life run";
    const BRIEF: &str = "name rule generation population error";
}

impl Answer for RunRecord {
    fn failed(_: &str) -> Self {
        Self::default()
    }

    fn is_decided(&self) -> bool {
        self.generation.is_some()
    }
}

pub fn run(
    request: &Request,
    context: &Context,
    sink: Sink<ItemRecord<RunRecord>, impl Gallery<Evolution>>,
) -> Result<Summary> {
    let job = Run {
        request,
        patterns: Patterns {
            rule: request.rule,
            takes_one: request.save.is_some(),
        },
        memory: memory_in_bytes(request.mebibytes)?,
        observer: context.observer,
        end: OnceLock::new(),
    };
    let mut destination = None;
    if let Some(path) = &request.save {
        let unknown = || Error::request("--save writes .rle, .cells and .mc files");
        let writer = PatternWriter::for_name(path).ok_or_else(unknown)?;
        destination = Some((path, writer, context.guard.file(path)?));
    }
    let files = context.find::<Patterns>(std::slice::from_ref(&request.input))?;
    let mut chunks = items_in(&job.patterns, files, context.read);
    let first = Vec::from_iter(chunks.by_ref().take(2));
    let is_single = first.iter().flatten().count() == 1;
    let cause = "--save takes one pattern, and the input has several";
    require(is_single || destination.is_none(), cause)?;
    let summary = batch::run_chunks(&job, first.into_iter().chain(chunks), None, context, sink)?;
    if let (Some((path, writer, file)), Some(end)) = (destination, job.end.get()) {
        file.write(&writer.bytes(end).map_err(|it| Error::write(path, it))?)?;
    }
    Ok(summary)
}

struct Run<'a> {
    request: &'a Request,
    patterns: Patterns,
    memory: usize,
    observer: &'a dyn Observer,
    /// The last generation, if it is to be saved.
    end: OnceLock<Pattern>,
}

impl Job for Run<'_> {
    type Reader = Patterns;
    type Answer = RunRecord;
    type Detail = Evolution;

    fn reader(&self) -> &Patterns {
        &self.patterns
    }

    fn answers(&self, pattern: Pattern) -> Result<Vec<(RunRecord, Evolution)>, Cause> {
        let (generations, engine) = (self.request.generations, self.request.engine);
        let universe = Universe::new(&pattern).with_memory(self.memory);
        let mut universe = universe.with_engine(engine);
        let steps = |generation: u128| u64::try_from(generation).unwrap_or(u64::MAX);
        let outcome = universe.advance_while(generations, |generation| {
            self.observer
                .progress(steps(generation), steps(generations));
            !self.observer.is_cancelled()
        });
        outcome.map_err(|error| format!("after generation {}, {error}", universe.generation()))?;
        if self.request.save.is_some() {
            self.end.get_or_init(|| universe.to_pattern());
        }
        let end = self.request.keeps_ends.then(|| universe.to_pattern());
        let record = RunRecord {
            rule: Some(pattern.rule().to_string()),
            generation: Some(BigCount::of(universe.generation())),
            population: Some(BigCount::of(universe.population())),
        };
        Ok(vec![(record, Evolution::Run(pattern, generations, end))])
    }
}

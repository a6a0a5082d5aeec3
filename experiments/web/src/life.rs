//! Life's screens: classifying what was sent, and showing a pattern at any generation.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use parlor_formats::patterns::Patterns;
use parlor_formats::records::Fields;
use parlor_formats::settings::{self, Settings};
use parlor_formats::{Input, Notes, Reader};
use parlor_jobs::Context;
use parlor_jobs::life::{Evolution, classify, explain, split};
use parlor_life::catalogue::pattern_called;
use parlor_life::{Bounds, Cell, Fate, Format, Kind, Pattern, Rule, Universe};
use parlor_plots::life::draughts::{Diagram, STAGES};
use parlor_plots::life::{PatternPreview, period_map, story};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::batch::{self, Detail, Entry};
use crate::job::{Job, Kept};
use crate::order::{Order, Uploads, command};
use crate::reply::{Answer, Refusal, Reply, svg_address};
use crate::store::{Plan, Store};

const LISTED: &str =
    "name kind proven settles_at period speed population common_name apgcode reason";
/// A longer text is not written out in a command.
const MAX_ARGUMENT: usize = 2_000;
const TEXT_FILE: &str = "pattern.rle";
/// One request runs a pattern for about this long. The page then asks again, or does not.
const SLICE: Duration = Duration::from_millis(200);
const ENGINE_MEMORY: usize = 256 << 20;
/// In squares of a view.
const MAX_SIDE: i64 = 4096;
const MAX_EDITED: u128 = 50_000;

/// The pattern of a job that was looked at last, by its index, as far as it has been run.
#[derive(Default)]
pub struct Viewer(Mutex<Option<(usize, Universe)>>);

/// A name, an apgcode or a pattern's text.
fn add_text(uploads: &mut Uploads, text: &str) {
    let word = text.trim();
    if let Some(known) = pattern_called(word).or(Some(word).filter(|it| Pattern::is_apgcode(it))) {
        return uploads.add(word, Input::memory(word, known));
    }
    let fits = text.len() <= MAX_ARGUMENT
        && Patterns::default().is_contents(text)
        && !text.starts_with('-');
    uploads.add(
        if fits { text } else { TEXT_FILE },
        Input::memory("pattern", text),
    );
}

pub fn start(store: &Store, mut order: Order) -> Answer {
    let request: classify::Request = order.request(&["rule effort objects split"])?;
    let mut uploads = order.uploads(Patterns::EXTENSIONS)?;
    let title = match (&order.names[..], &order.cells) {
        (_, Some(_)) => "a drawing".to_owned(),
        ([text], _) if text.contains(['\n', '!']) => "pasted text".to_owned(),
        ([name], _) => name.clone(),
        _ => uploads.title(),
    };
    order
        .names
        .iter()
        .for_each(|text| add_text(&mut uploads, text));
    if let Some(cells) = &order.cells {
        let cells = cells.iter().map(|&[x, y]| Cell::new(x, y));
        // One that is off its board is written without a place, and so is read into the middle.
        let drawn = Pattern::new(cells.clone(), request.rule.unwrap_or_default())
            .or_else(|_| Pattern::new(cells, Rule::LIFE))
            .map_err(Refusal::wrong)?;
        add_text(
            &mut uploads,
            &drawn.write(Format::Rle).map_err(Refusal::wrong)?,
        );
    }
    let is_split = order.setting("split") == Some("true");
    let plan = Plan {
        kind: "life",
        title,
        command: command("life classify", &uploads.arguments, &order.settings),
        settings: order.settings,
        size: 0,
    };
    store.start(plan, move |job, context| {
        uploads.note.iter().for_each(|it| job.note(it));
        job.state().kept = Kept::Viewer(Arc::default());
        let keep = |record: Fields, preview: Option<PatternPreview>| {
            let brief = LISTED
                .split(' ')
                .map(|name| (name.to_owned(), record[name].clone()))
                .collect();
            let size = preview.as_ref().map_or(0, |it| weight(&it.evolution));
            let detail = preview.map_or(Detail::Nothing, |it| Detail::Pattern(it.evolution.into()));
            job.add(Entry::new(job, record, brief, detail, size)?)
        };
        match is_split {
            true => batch::run(
                job,
                |sink| split::run(&request, &uploads.inputs, &context, sink),
                keep,
            ),
            false => batch::run(
                job,
                |sink| classify::run(&request, &uploads.inputs, &context, sink),
                keep,
            ),
        }
    })
}

/// About the bytes that it holds. A very large pattern is a tree, which is far smaller than its cells.
fn weight(evolution: &Evolution) -> usize {
    let (start, end) = evolution.ends();
    let cells = [Some(start), end]
        .into_iter()
        .flatten()
        .map(|it| it.population().min(1 << 22));
    8 * cells.sum::<u128>() as usize
}

fn evolution_of(entry: &Entry) -> Option<&Evolution> {
    match &entry.detail {
        Detail::Pattern(evolution) => Some(evolution),
        _ => None,
    }
}

fn fate_of(evolution: &Evolution) -> Option<&Fate> {
    match evolution {
        Evolution::Classified(_, fate) => Some(fate),
        Evolution::Mapped(object, _) => fate_of(object),
        Evolution::Run(..) => None,
    }
}

pub fn pattern(job: &Job, index: usize) -> Answer {
    let entry = job.entry(index)?;
    let fate = evolution_of(&entry).and_then(fate_of);
    let map = fate
        .filter(|it| it.kind == Kind::Oscillator)
        .and_then(period_map);
    Ok(Reply::from(json!({
        "record": entry.record,
        "story": fate.map(story),
        "periodMap": map.map(|it| json!({ "source": svg_address(it.svg().as_bytes()), "key": it.key })),
    })))
}

#[derive(Deserialize)]
pub struct Moment {
    index: usize,
    #[serde(deserialize_with = "settings::count")]
    generation: u128,
}

impl Moment {
    /// The pattern at this generation, or at the last that a slice of time reaches.
    fn reach(&self, job: &Job) -> Result<(Pattern, u128), Refusal> {
        let (entry, kept) = (job.entry(self.index)?, job.state().kept.clone());
        let (Some(evolution), Kept::Viewer(viewer)) = (evolution_of(&entry), kept) else {
            return Err(Refusal::wrong("it could not be read, so it cannot be run"));
        };
        let mut last = viewer.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = last
            .take()
            .filter(|it| it.0 == self.index && it.1.generation() <= self.generation);
        let afresh = || {
            (
                self.index,
                Universe::new(evolution.ends().0).with_memory(ENGINE_MEMORY),
            )
        };
        let (universe, began) = (
            &mut last.insert(earlier.unwrap_or_else(afresh)).1,
            Instant::now(),
        );
        let (from, steps) = (
            universe.generation(),
            self.generation - universe.generation(),
        );
        // A step that takes longer than a slice must still be finished some time.
        let goes_on = |reached| began.elapsed() < if reached > from { SLICE } else { 25 * SLICE };
        let outcome = universe.advance_while(steps, goes_on);
        let generation = universe.generation();
        outcome
            .map_err(|error| Refusal::wrong(format!("after generation {generation}, {error}")))?;
        Ok((universe.to_pattern(), generation))
    }

    fn reach_exactly(&self, job: &Job) -> Result<Pattern, Refusal> {
        match self.reach(job)? {
            (pattern, reached) if reached == self.generation => Ok(pattern),
            _ => Err(Refusal::wrong(
                "the pattern has yet to reach that generation",
            )),
        }
    }
}

/// A grid of squares, each of `scale` cells across, whose top-left cell is at `x` and `y`.
#[derive(Deserialize)]
pub struct Window {
    moment: Moment,
    x: f64,
    y: f64,
    width: i64,
    height: i64,
    scale: f64,
}

fn corners(bounds: Bounds) -> [i64; 4] {
    [bounds.first.x, bounds.first.y, bounds.last.x, bounds.last.y]
}

pub fn view(job: &Job, window: Window) -> Answer {
    let Window { width, height, .. } = window;
    if ![width, height].iter().all(|it| (1..=MAX_SIDE).contains(it)) {
        return Err(Refusal::wrong(format!(
            "a view is at most {MAX_SIDE} squares across"
        )));
    }
    let (pattern, generation) = window.moment.reach(job)?;
    let (mut bits, cells) = (
        vec![0u8; (width * height) as usize / 8 + 1],
        pattern.cells(),
    );
    let [left, top, scale] =
        [window.x, window.y, window.scale.max(1.0)].map(|it| i128::from(it as i64));
    for cell in cells.iter().flatten() {
        let (x, y) = (i128::from(cell.x) - left, i128::from(cell.y) - top);
        if (0..scale * i128::from(width)).contains(&x)
            && (0..scale * i128::from(height)).contains(&y)
        {
            let at = (y / scale * i128::from(width) + x / scale) as usize;
            bits[at / 8] |= 1 << (at % 8);
        }
    }
    Ok(Reply::from(json!({
        "generation": generation.to_string(),
        "wanted": window.moment.generation.to_string(),
        "population": pattern.population().to_string(),
        "bounds": pattern.bounds().ok().flatten().map(corners),
        "board": pattern.rule().board().map(corners),
        "bits": BASE64_STANDARD.encode(bits),
        "hidden": cells.err().map(|it| it.to_string()),
    })))
}

/// For the page to edit, or to save.
pub fn cells(job: &Job, moment: Moment) -> Answer {
    let pattern = moment.reach_exactly(job)?;
    let listed = (pattern.population() <= MAX_EDITED)
        .then(|| pattern.cells().ok())
        .flatten();
    Ok(Reply::from(json!({
        "cells": listed.map(|all| Value::from_iter(all.iter().map(|it| json!([it.x, it.y])))),
        "rle": pattern.write(Format::Rle).map_err(Refusal::wrong)?,
    })))
}

/// The four stages of the move from this generation to the next.
pub fn draughts(job: &Job, moment: Moment) -> Answer {
    let text = moment
        .reach_exactly(job)?
        .write(Format::Rle)
        .map_err(Refusal::wrong)?;
    let request = explain::Request {
        input: Input::memory("this generation", &text),
        ..Default::default()
    };
    let boards = Diagram::new(&explain::run(&request, &Context::new(&()))?)
        .section()
        .pictures();
    let stage = |((_, action), board): (&(_, &str), &parlor_plots::Picture)| json!({ "action": action, "source": svg_address(&board.bytes) });
    let argument = if text.len() <= MAX_ARGUMENT {
        text
    } else {
        TEXT_FILE.to_owned()
    };
    Ok(Reply::from(json!({
        "stages": Value::from_iter(STAGES.iter().zip(&boards).map(stage)),
        "command": command("life explain", &[argument], &Settings::new()),
    })))
}

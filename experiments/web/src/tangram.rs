//! The tangram's gallery: solving uploads, trying one figure again, and the workbook.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use parlor_formats::records::Fields;
use parlor_formats::settings::Settings;
use parlor_formats::silhouettes::Silhouettes;
use parlor_formats::{Input, Notes, Reader};
use parlor_jobs::batch::Preview;
use parlor_jobs::tangram::{Examined, Puzzle, solve, workbook};
use parlor_jobs::{Context, Error, Result};
use parlor_plots::Picture;
use parlor_plots::tangram::FigurePreview;
use parlor_tangram::Difficulty;
use serde::Deserialize;
use serde_json::json;

use crate::batch::{self, Detail, Entry};
use crate::job::{Job, Kept, Phase};
use crate::order::{Order, command, path_argument};
use crate::reply::{Answer, Refusal, Reply, pictures, svg_address};
use crate::store::{Plan, Store};

pub const SETS: [&str; 2] = ["tangram", "sei-shonagon"];
/// Those that one figure can be tried again with. The pieces are the whole gallery's.
const FIGURE_SETTINGS: &str = "tolerance split straighten count nearest touching";
const PIECE_SETTINGS: &str = "pieces no-flip";

pub struct Gallery {
    inputs: Vec<Input>,
    arguments: Vec<String>,
}

pub struct Figure {
    /// The place in the batch of the page or row that it came from.
    item: u64,
    /// The answer comes first.
    pictures: Vec<Picture>,
    /// With the share of its edges that show.
    puzzle: Option<(Puzzle, f64)>,
    settings: Settings,
}

impl Preview<Examined> for Figure {
    fn new(item: u64, name: &str, found: Examined) -> Option<Self> {
        let puzzle = found.puzzle().zip(found.exposure);
        // The server's memory limits how many are kept, so each gets all its pictures.
        let pictures = FigurePreview::new(0, name, found)?.section().pictures();
        Some(Self {
            item,
            pictures,
            puzzle,
            settings: Settings::new(),
        })
    }
}

fn request(order: &Order) -> Result<solve::Request, Refusal> {
    let mut sets = order.settings.get("pieces").into_iter().flatten();
    match sets.all(|it| SETS.contains(&it.as_str())) {
        true => order.request(&[FIGURE_SETTINGS, PIECE_SETTINGS]),
        false => Err(Refusal::wrong("--pieces is tangram or sei-shonagon")),
    }
}

fn solve(
    job: &Job,
    (request, settings): (&solve::Request, &Settings),
    inputs: &[Input],
    context: &Context,
    mut keep: impl FnMut(Arc<Entry>) -> Result<()> + Send,
) -> Result<()> {
    let entry = |record: Fields, mut figure: Option<Figure>| {
        figure
            .iter_mut()
            .for_each(|it| it.settings.clone_from(settings));
        let drawn = figure.as_ref().map_or(&[][..], |it| &it.pictures);
        let brief = json!({
            "name": record["name"], "verdict": record["verdict"], "difficulty": record["difficulty"],
            "picture": drawn.first().map(|it| svg_address(&it.bytes)),
        });
        let size = drawn.iter().map(|it| it.bytes.len()).sum();
        let detail = figure.map_or(Detail::Nothing, |it| Detail::Figure(it.into()));
        keep(Entry::new(job, record, brief, detail, size)?)
    };
    batch::run(
        job,
        |sink| solve::run(request, inputs, context, sink),
        entry,
    )
}

pub fn start(store: &Store, mut order: Order) -> Answer {
    let (request, mut uploads) = (request(&order)?, order.uploads(Silhouettes::EXTENSIONS)?);
    for name in &order.names {
        let unknown = || Refusal::wrong(format!("there is no built-in figure {name:?}"));
        let figure = parlor_tangram::catalogue::find(name).ok_or_else(unknown)?;
        uploads.add(figure.name, Input::memory(figure.name, figure.wkt));
    }
    let plan = Plan {
        kind: "tangram",
        title: uploads.title(),
        command: command("tangram solve", &uploads.arguments, &order.settings),
        settings: order.settings,
        size: uploads.size(),
    };
    store.start(plan, move |job, context| {
        uploads.note.iter().for_each(|it| job.note(it));
        let gallery = Arc::new(Gallery {
            inputs: uploads.inputs,
            arguments: uploads.arguments,
        });
        job.state().kept = Kept::Gallery(gallery.clone());
        solve(
            job,
            (&request, &job.settings),
            &gallery.inputs,
            &context,
            |it| job.add(it),
        )
    })
}

fn figure_of(entry: &Entry) -> Option<&Figure> {
    match &entry.detail {
        Detail::Figure(figure) => Some(figure),
        _ => None,
    }
}

fn source(entry: &Entry) -> String {
    path_argument(entry.record["source"].as_str().unwrap_or_default())
}

pub fn figure(job: &Job, index: usize) -> Answer {
    let entry = job.entry(index)?;
    let settings = figure_of(&entry).map_or(&job.settings, |it| &it.settings);
    Ok(Reply::from(json!({
        "record": entry.record,
        "pictures": pictures(figure_of(&entry).map(|it| it.pictures.clone()).unwrap_or_default()),
        "settings": settings,
        "command": command("tangram solve", &[source(&entry)], settings),
    })))
}

#[derive(Deserialize)]
pub struct Retry {
    index: usize,
    settings: Settings,
}

/// Solves a figure's page or row again, and puts what is found in place of all its figures.
pub fn retry(
    store: &Store,
    job: &Arc<Job>,
    Retry {
        index,
        mut settings,
    }: Retry,
) -> Result<(), Refusal> {
    for name in PIECE_SETTINGS.split(' ') {
        settings.remove(name);
        settings.extend(
            job.settings
                .get(name)
                .map(|it| (name.to_owned(), it.clone())),
        );
    }
    let order = Order {
        settings,
        ..Order::default()
    };
    let (request, entry, kept) = (
        request(&order)?,
        job.entry(index)?,
        job.state().kept.clone(),
    );
    let (Some(item), Kept::Gallery(gallery)) = (figure_of(&entry).map(|it| it.item), kept) else {
        return Err(Refusal::wrong(
            "it could not be read, so there is nothing to try again",
        ));
    };
    let before = job.state().phase;
    if before == Phase::Running {
        return Err(Refusal::wrong(
            "wait for the gallery to finish, or cancel it",
        ));
    }
    job.start(store.running.take(1)?, move |job, mut context| {
        let mut found = Vec::new();
        context.only = Some(item);
        solve(
            job,
            (&request, &order.settings),
            &gallery.inputs,
            &context,
            |it| {
                found.push(it);
                Ok(())
            },
        )?;
        // The figure stays as it was, so that it can be tried once more.
        if let Some(error) = found.iter().find_map(|it| it.record.get("error")?.as_str()) {
            return Err(Error::failed(error));
        }
        let mut state = job.state();
        let is_same = |it: &&Arc<Entry>| figure_of(it).is_some_and(|it| it.item == item);
        let first = state
            .entries
            .iter()
            .position(|it| is_same(&it))
            .unwrap_or(0);
        let count = state.entries.iter().filter(is_same).count();
        // Where the page should look for the figure now.
        let has_moved = found.len() != count;
        state.summary["retried"] = if has_moved { first } else { index }.into();
        state.entries.splice(first..first + count, found);
        state.version += 1;
        if has_moved {
            state.summary["moved"] = state.version.into();
        }
        Ok(())
    })?;
    if job.settle() == Phase::Failed {
        let mut state = job.state();
        state.phase = before;
        return Err(Refusal::wrong(state.error.take().unwrap_or_default()));
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Workbook {
    chosen: Vec<usize>,
    settings: Settings,
}

pub fn workbook(job: &Job, Workbook { chosen, settings }: Workbook) -> Answer {
    let order = Order {
        settings,
        ..Order::default()
    };
    let mut request: workbook::Request = order.request(&["title paper leg order"])?;
    request.solving = parlor_formats::settings::parse(&job.settings).map_err(Refusal::wrong)?;
    let (context, mut found) = (Context::new(job), Vec::new());
    request.check()?;
    for index in chosen {
        let entry = job.entry(index)?;
        let name = entry.record["name"].as_str().unwrap_or_default().to_owned();
        if let Some((puzzle, exposure)) = figure_of(&entry).and_then(|it| it.puzzle.clone()) {
            let (source, difficulty) = (source(&entry), Difficulty::of(exposure));
            found.push((
                exposure,
                workbook::Entry {
                    source,
                    name,
                    difficulty,
                    puzzle,
                },
            ));
        }
    }
    let pieces = request.solving.pieces.load(&context)?;
    let book = workbook::Workbook::new(&request, pieces, found, true)?;
    let printed = parlor_plots::tangram::workbook::print(book, &request, &context)?;
    let mut settings = job.settings.clone();
    settings.retain(|name, _| !["count", "nearest"].contains(&name.as_str()));
    settings.extend(order.settings);
    let Kept::Gallery(gallery) = job.state().kept.clone() else {
        return Err(Refusal::missing("there is no gallery here"));
    };
    Ok(Reply::from(json!({
        "pdf": BASE64_STANDARD.encode(printed.pdf),
        "command": command("tangram workbook --save workbook.pdf", &gallery.arguments, &settings),
    })))
}

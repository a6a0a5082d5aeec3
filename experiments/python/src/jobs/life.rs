//! Life's jobs.

use parlor_formats::records::Record;
use parlor_jobs::Result;
use parlor_jobs::batch::{self, Sink, Summary, WithPreviews};
use parlor_jobs::checkpoint::Shards;
use parlor_jobs::life::census::{Haul, LifespanRecord, List, ObjectRecord};
use parlor_jobs::life::classify::FateRecord;
use parlor_jobs::life::explain::MoveRecord;
use parlor_jobs::life::split::PlacedRecord;
use parlor_jobs::life::{census, classify, enumerate, explain, run, split};
use parlor_plots::life::draughts::Diagram;
use parlor_plots::life::{PatternGallery, PatternPreview};

use super::{Call, unknown};
use crate::outcome::{self, Collector, Outcome};

fn patterns<R: Record>(
    call: &Call,
    job: impl FnOnce(Sink<R, WithPreviews<PatternGallery, PatternPreview>>) -> Result<Summary>,
) -> Result<Outcome> {
    outcome::batch(&call.context, job)
}

pub fn run(job: &str, call: &Call) -> Result<Outcome> {
    let (context, inputs, input) = (&call.context, &call.inputs, call.input());
    match job {
        "classify" if call.setting("split")? == Some(true) => patterns(call, |sink| {
            split::run(&call.request()?, inputs, context, sink)
        }),
        "classify" => patterns(call, |sink| {
            classify::run(&call.request()?, inputs, context, sink)
        }),
        "enumerate" => patterns(call, |sink| enumerate::run(&call.request()?, context, sink)),
        "run" => {
            let request = run::Request {
                input,
                keeps_ends: true,
                ..call.request()?
            };
            patterns(call, |sink| run::run(&request, context, sink))
        }
        "census" => haul(call, call.setting("list")?, || {
            census::run(&call.request()?, context)
        }),
        "explain" => {
            let collector = Collector::<MoveRecord>::new(context)?;
            let moves = explain::run(
                &explain::Request {
                    input,
                    ..call.request()?
                },
                context,
            )?;
            (collector.with(moves.records())?).drawn(move || Ok(Diagram::new(&moves).section()))
        }
        _ => Err(unknown(job)),
    }
}

fn haul(
    call: &Call,
    list: Option<List>,
    job: impl FnOnce() -> Result<Option<Haul>>,
) -> Result<Outcome> {
    let collector = Collector::<ObjectRecord>::new(&call.context)?;
    let Some(haul) = job()? else {
        return Ok(Outcome::default());
    };
    let draw = |haul: Haul| {
        move || {
            Ok(parlor_plots::life::census::section(
                &haul,
                &haul.longest_lived(),
            ))
        }
    };
    match list {
        Some(List::LongestLived) => (Collector::<LifespanRecord>::new(&call.context)?)
            .with(haul.longest_lived())?
            .drawn(draw(haul)),
        Some(List::Rare) => collector.with(haul.rare())?.drawn(draw(haul)),
        _ => collector.with(haul.records())?.drawn(draw(haul)),
    }
}

pub fn merge(shards: Shards, call: &Call) -> Result<Outcome> {
    let (header, context) = (shards.header(), &call.context);
    if header.command == "life census" {
        haul(call, header.setting("list"), || {
            census::merge(shards).map(Some)
        })
    } else if header.setting("split") == Some(true) {
        patterns(call, |sink| {
            batch::merge::<PlacedRecord, _, _>(shards, context, sink)
        })
    } else {
        patterns(call, |sink| {
            batch::merge::<FateRecord, _, _>(shards, context, sink)
        })
    }
}

//! The tangram's jobs.

use parlor_formats::records::Record;
use parlor_jobs::Result;
use parlor_jobs::batch::{self, Sink, Summary, WithPreviews};
use parlor_jobs::checkpoint::Shards;
use parlor_jobs::tangram::solve::VerdictRecord;
use parlor_jobs::tangram::{list, solve, workbook};
use parlor_plots::tangram::{FigureGallery, FigurePreview};

use super::{Call, unknown};
use crate::outcome::{self, Outcome, plain};

fn figures<R: Record>(
    call: &Call,
    job: impl FnOnce(Sink<R, WithPreviews<FigureGallery, FigurePreview>>) -> Result<Summary>,
) -> Result<Outcome> {
    outcome::batch(&call.context, job)
}

pub fn run(job: &str, call: &Call) -> Result<Outcome> {
    let (context, inputs) = (&call.context, &call.inputs);
    match job {
        "solve" => figures(call, |sink| {
            solve::run(&call.request()?, inputs, context, sink)
        }),
        "enumerate" => figures(call, |sink| {
            list::enumerate(call.needed("family")?, &call.request()?, context, sink)
        }),
        "total" => plain(context, || {
            Ok([list::total(
                call.needed("family")?,
                &call.request()?,
                context,
            )?])
        }),
        "generate" => figures(call, |sink| list::generate(&call.request()?, context, sink)),
        "catalogue" => figures(call, |sink| {
            list::catalogue(call.setting::<String>("group")?.as_deref(), context, sink)
        }),
        "workbook" => plain(context, || {
            let file = context
                .guard
                .file(&call.needed::<std::path::PathBuf>("save")?)?;
            let request = call.request()?;
            let gathered = workbook::gather(&request, inputs, context)?;
            let printed = parlor_plots::tangram::workbook::print(gathered, &request, context)?;
            file.write(&printed.pdf).map(|()| printed.puzzles)
        }),
        _ => Err(unknown(job)),
    }
}

pub fn merge(shards: Shards, call: &Call) -> Result<Outcome> {
    figures(call, |sink| {
        batch::merge::<VerdictRecord, _, _>(shards, &call.context, sink)
    })
}

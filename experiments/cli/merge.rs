//! `parlor merge`.

use std::path::PathBuf;

use clap::Args;
use parlor_jobs::checkpoint::Shards;
use parlor_jobs::life::census;
use parlor_jobs::life::classify::FateRecord;
use parlor_jobs::life::split::PlacedRecord;
use parlor_jobs::spoof::RuleSettings;
use parlor_jobs::tangram::solve::VerdictRecord;
use parlor_jobs::{Error, Result, batch, spoof::tournament};
use parlor_plots::life::PatternGallery;
use parlor_plots::tangram::FigureGallery;
use serde::Deserialize;

use crate::session::{Session, Status};
use crate::{life, spoof};

#[derive(Args)]
#[command(after_help = "\
Without --format, it prints in the format that the first shard was run with.

Example:
  parlor life census --soups 1000000 --shard 1/2 --out one
  parlor life census --soups 1000000 --shard 2/2 --out two
  parlor merge one two --out census")]
pub struct Merge {
    /// The --out folders of the shards, or their shard-*.jsonl files, in any order
    #[arg(value_name = "DIR", required = true)]
    parts: Vec<PathBuf>,
}

impl Merge {
    pub fn run(self, mut session: Session) -> Result<Status> {
        let shards = Shards::open(&self.parts, &session.context)?;
        let (header, context) = (shards.header(), &session.context);
        if !context.invocation.given.contains("format") {
            session.format = header.prints;
        }
        match header.command.as_str() {
            "life classify" if header.setting("split") == Some(true) => session.batch(|sink| {
                batch::merge::<PlacedRecord, _, PatternGallery>(shards, context, sink)
            }),
            "life classify" => session
                .batch(|sink| batch::merge::<FateRecord, _, PatternGallery>(shards, context, sink)),
            "tangram solve" => session.batch(|sink| {
                batch::merge::<VerdictRecord, _, FigureGallery>(shards, context, sink)
            }),
            "life census" => {
                let list = header.setting("list");
                life::print_census(list, &session, || census::merge(shards).map(Some))
            }
            "spoof tournament" => {
                let rules = RuleSettings::deserialize(serde_json::json!(header.settings));
                let rules = rules.ok().and_then(|it| it.resolve().ok());
                spoof::print_standings(&session, rules, || tournament::merge(shards).map(Some))
            }
            other => Err(Error::Stored(format!("`{other}` has no shards to merge"))),
        }
    }
}

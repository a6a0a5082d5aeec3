//! `parlor spoof export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_spoof::Row;

use crate::cli::{Common, Status};
use crate::input::{POLICY_COLUMNS, PolicyFile};
use crate::output::{Format, Layout, Printer, Record};

/// Print a saved policy as a table of chances, in CSV unless --format json is given
#[derive(Args)]
#[command(after_help = "\
Example:
  parlor spoof solve --save book.policy && parlor spoof export book.policy > book.csv")]
pub struct Export {
    /// A policy saved by `solve --save`; - is standard input
    policy: PathBuf,
}

const LAYOUT: Layout = Layout {
    title: "A Spoof policy",
    fields: &POLICY_COLUMNS,
    brief: &POLICY_COLUMNS,
};

impl Export {
    pub fn run(self, common: &Common) -> Result<Status> {
        let policy = PolicyFile::read(&self.policy, common.reading)?.into_saved()?;
        let format = if common.format == Format::Json {
            Format::Json
        } else {
            Format::Csv
        };
        let mut printer = Printer::in_format(&LAYOUT, common, format)?;
        policy.for_each_row(|row| printer.print(&describe(row)))?;
        printer.finish()?;
        Ok(Status::Answered)
    }
}

pub fn describe(row: Row) -> Record {
    let calls: Vec<String> = row.decision.calls().iter().map(u8::to_string).collect();
    Record::default()
        .with("tokens", row.state.to_string())
        .with("seat", row.seat)
        .with("hand", row.decision.hand())
        .with("calls", calls.join("-"))
        .with("action", row.action)
        .with("probability", row.probability)
}

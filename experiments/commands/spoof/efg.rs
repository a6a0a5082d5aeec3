//! `parlor spoof efg`.

use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_spoof::Efg;

use super::rules::RuleFlags;
use crate::cli::{Common, Status, Usage};
use crate::output::{Folder, Format};

/// Print one round as a game tree in Gambit's .efg format, which OpenSpiel reads too
#[derive(Args)]
#[command(after_help = "\
With --out, the tree is also written there as round.efg.

Examples:
  parlor spoof efg --players 3 --tokens 2 > round.efg
  parlor spoof efg book.policy --tokens 2,3 > round.efg")]
pub struct WriteEfg {
    /// Pay each result the value of playing on by this policy [default: the payoffs of
    /// --single-round]
    policy: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl WriteEfg {
    pub fn run(self, common: &Common) -> Result<Status> {
        if common.format != Format::Table {
            return Err(Usage::error(
                "a game tree has its own format, so --format does not apply",
            ));
        }
        let efg = match &self.policy {
            Some(path) => self
                .rules
                .with_policy(path, common)
                .map(|(rules, policy)| Efg::new(&rules, Some(&policy)))?,
            None => Efg::new(&self.rules.rules(None)?, None),
        };
        let efg = efg.map_err(Usage::error)?;
        if let Some(path) = &common.out {
            let mut file = Folder::create(path)?.begin("round.efg")?;
            efg.write_to(BufWriter::new(&mut file))?;
            file.commit()?;
        }
        efg.write_to(BufWriter::new(std::io::stdout()))?;
        Ok(Status::Answered)
    }
}

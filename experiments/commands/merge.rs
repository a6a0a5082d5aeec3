//! `parlor merge`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{life, spoof, tangram};
use crate::cli::{Common, Status};
use crate::runs::Part;
use crate::{batch, pictures};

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
    pub fn run(self, common: &Common) -> Result<Status> {
        let mut parts = Vec::new();
        for path in &self.parts {
            for file in shard_files(path)? {
                parts.push(Part::open(&file)?);
            }
        }
        parts.sort_by_key(|part| part.heading.shard);
        check(&parts)?;
        let mut common = common.clone();
        if !common.invocation.has_given("format") {
            common.format = parts[0].heading.prints;
        }
        match parts[0].heading.command.as_str() {
            "life classify" => {
                batch::merge::<life::Classify, pictures::life::Album>(parts, &common)
            }
            "tangram solve" => {
                batch::merge::<tangram::Solve, pictures::tangram::Album>(parts, &common)
            }
            "life census" => life::census::merge(parts, &common),
            "spoof tournament" => spoof::tournament::merge(parts, &common),
            other => bail!(
                "{}: `{other}` has no shards to merge",
                parts[0].path.display()
            ),
        }
    }
}

fn shard_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = std::fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot read the folder {}", path.display()))?;
    let is_shard = |name: &str| name.starts_with("shard-") && name.ends_with(".jsonl");
    let shards = entries
        .iter()
        .filter(|entry| is_shard(&entry.file_name().to_string_lossy()));
    let mut files: Vec<PathBuf> = shards.map(|entry| entry.path()).collect();
    ensure!(
        !files.is_empty(),
        "{} holds no shard; --shard I/N --out DIR makes one",
        path.display()
    );
    files.sort();
    Ok(files)
}

/// `parts` are in order of shard, and there is at least one.
fn check(parts: &[Part]) -> Result<()> {
    let (first, count) = (&parts[0], parts[0].heading.shard.count());
    for part in parts {
        let (path, shard) = (part.path.display(), part.heading.shard);
        let split = || {
            (shard.count() != count)
                .then(|| format!("it is one of {} shards, not {count}", shard.count()))
        };
        if let Some(difference) = part.heading.difference(&first.heading).or_else(split) {
            bail!(
                "{path} is from another run than {}: {difference}",
                first.path.display()
            );
        }
        ensure!(
            part.is_finished,
            "{path}: shard {shard} is unfinished; run it again with --resume"
        );
    }
    if let Some([one, other]) = parts
        .windows(2)
        .find(|pair| pair[0].heading.shard == pair[1].heading.shard)
    {
        bail!(
            "shard {} is repeated: {} and {}",
            one.heading.shard,
            one.path.display(),
            other.path.display()
        );
    }
    let is_missing = |number: &u64| {
        parts
            .binary_search_by_key(number, |part| part.heading.shard.number())
            .is_err()
    };
    let missing: Vec<String> = (1..=count)
        .filter(is_missing)
        .take(20)
        .map(|number| format!("{number}/{count}"))
        .collect();
    ensure!(
        missing.is_empty(),
        "shards are missing: {}",
        missing.join(", ")
    );
    Ok(())
}

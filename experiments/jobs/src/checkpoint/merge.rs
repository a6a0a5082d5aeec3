//! Gathering the shards of a run.

use std::path::{Path, PathBuf};

use super::stored::fault;
use super::{Header, StoredRun};
use crate::{Context, Error, Result};

/// Every shard of one finished run, once each and in order. Each job that can be sharded has a
/// `merge` function that takes these.
pub struct Shards(pub(crate) Vec<StoredRun>);

impl Shards {
    /// `paths` are shards' files or the folders that hold them, in any order.
    pub fn open(paths: &[PathBuf], context: &Context) -> Result<Self> {
        let mut runs = Vec::new();
        for path in paths {
            for file in shard_files(path)? {
                runs.push(StoredRun::open(&file)?);
                context.guard.reads([&file.into()])?;
            }
        }
        runs.sort_by_key(|run| run.header.shard);
        check(&runs).map_err(Error::Stored)?;
        if runs.iter().any(|run| run.header.version == 1) {
            (context.observer)
                .note("shards of version 1 have no checksum, so an edit may go unseen");
        }
        if runs
            .iter()
            .any(|run| run.header.version != runs[0].header.version)
        {
            context.observer.note(super::MIXED_RELEASES);
        }
        Ok(Self(runs))
    }

    pub fn header(&self) -> &Header {
        &self.0[0].header
    }
}

fn shard_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = path
        .read_dir()
        .and_then(std::io::Result::<Vec<_>>::from_iter);
    let mut entries = entries.map_err(|it| fault(path, format!("cannot read the folder: {it}")))?;
    let is_shard = |name: &str| name.starts_with("shard-") && name.ends_with(".jsonl");
    entries.retain(|entry| is_shard(&entry.file_name().to_string_lossy()));
    entries.sort_by_key(|entry| entry.file_name());
    if entries.is_empty() {
        let cause = format!(
            "{} holds no shard; --shard I/N --out DIR makes one",
            path.display()
        );
        return Err(Error::Stored(cause));
    }
    Ok(entries.iter().map(|entry| entry.path()).collect())
}

/// `runs` are in order of shard.
fn check(runs: &[StoredRun]) -> Result<(), String> {
    let first = runs.first().ok_or("there are no shards")?;
    let (first_path, count) = (first.path.display(), first.header.shard.count);
    for run in runs {
        let (path, shard) = (run.path.display(), run.header.shard);
        let split = format!("it is one of {} shards, not {count}", shard.count);
        let difference = run.header.difference(&first.header);
        if let Some(how) = difference.or((shard.count != count).then_some(split)) {
            return Err(format!(
                "{path} is from another run than {first_path}: {how}"
            ));
        } else if !run.is_finished {
            return Err(format!(
                "{path}: shard {shard} is unfinished; run it again with --resume"
            ));
        }
    }
    if let Some([one, other]) = runs
        .array_windows()
        .find(|[a, b]| a.header.shard == b.header.shard)
    {
        let (shard, one, other) = (one.header.shard, one.path.display(), other.path.display());
        return Err(format!("shard {shard} is repeated: {one} and {other}"));
    }
    let is_missing = |it: &u64| {
        runs.binary_search_by_key(it, |run| run.header.shard.number)
            .is_err()
    };
    let missing = (1..=count).filter(is_missing).take(20);
    match Vec::from_iter(missing.map(|number| format!("{number}/{count}"))).join(", ") {
        missing if missing.is_empty() => Ok(()),
        missing => Err(format!("shards are missing: {missing}")),
    }
}

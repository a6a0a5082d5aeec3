//! Long runs that can be resumed, split into shards and merged. `docs/formats.md` has the file.

mod heading;
mod part;

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parlor_strategies::Shard;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cli::{Common, Status, Usage};
use crate::output::{Folder, tell};
use heading::Heading;
pub use heading::Invocation;
pub use part::Part;

const SHARDED: [&str; 4] = [
    "tangram solve",
    "life classify",
    "life census",
    "spoof tournament",
];
const RESUMED: [&str; 1] = ["spoof solve"];
/// Snapshots are at least this far apart, and take at most a twentieth of the time.
const SAVE_EVERY: Duration = Duration::from_millis(500);
/// The last line of a finished run.
const END: &[u8] = b"\"end\"\n";

/// Refuses `--shard` and `--resume` where they would do nothing.
pub fn check_flags(common: &Common) -> Result<()> {
    let command = common.invocation.command.as_str();
    let (is_sharded, is_resumed) = (SHARDED.contains(&command), RESUMED.contains(&command));
    let list = |commands: &[&str]| commands.join("`, `");
    let cause = if common.shard.is_some() && !is_sharded {
        format!("--shard is for `{}`", list(&SHARDED))
    } else if common.resume && !is_sharded && !is_resumed {
        format!("--resume is for `{}`, `{}`", list(&SHARDED), list(&RESUMED))
    } else if (common.shard.is_some() || common.resume) && is_sharded && common.out.is_none() {
        "--shard and --resume need --out, the folder that keeps the work".to_owned()
    } else {
        return Ok(());
    };
    Err(Usage::error(cause))
}

/// This process's run, or its shard of one, and the file in `--out` that keeps it.
pub struct Run {
    folder: Folder,
    name: String,
    heading: Heading,
    resumes: bool,
    next_save: Instant,
}

impl Run {
    /// The run is known by the contents of `files`, and by the settings whose names `matters`
    /// picks.
    pub fn begin(
        folder: Folder,
        common: &Common,
        files: impl Iterator<Item = PathBuf>,
        matters: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let name = match common.shard {
            Some(shard) => format!("shard-{}-of-{}.jsonl", shard.number(), shard.count()),
            None => "checkpoint.jsonl".to_owned(),
        };
        drop(folder.begin(&name)?);
        Ok(Self {
            heading: Heading::new(common, files, matters),
            folder,
            name,
            resumes: common.resume,
            next_save: Instant::now() + SAVE_EVERY,
        })
    }

    pub fn shard(&self) -> Shard {
        self.heading.shard
    }

    /// With `--resume`, what was kept of this very run.
    pub fn earlier(&self) -> Result<Option<Part>> {
        let path = self.folder.path(&self.name);
        if !self.resumes {
            return Ok(None);
        }
        if !path.exists() {
            tell(&format!(
                "note: there is no {}, so the run starts afresh",
                path.display()
            ));
            return Ok(None);
        }
        let part = Part::open(&path)?;
        match part.heading.difference(&self.heading) {
            Some(difference) => Err(Usage::error(format!(
                "cannot resume {}, which is from another run: {difference}",
                path.display()
            ))),
            None => Ok(Some(part)),
        }
    }

    /// With `--resume`, what was last saved.
    pub fn snapshot<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.earlier()?.map(Part::into_snapshot).transpose()
    }

    /// Replaces what was kept with `snapshot`.
    pub fn save(&self, snapshot: &impl Serialize) -> Result<()> {
        self.folder.write(
            &self.name,
            &[line(&self.heading)?, line(snapshot)?].concat(),
        )
    }

    pub fn save_if_due(&mut self, snapshot: &impl Serialize) -> Result<()> {
        let start = Instant::now();
        if start >= self.next_save {
            self.save(snapshot)?;
            self.next_save = Instant::now() + SAVE_EVERY.max(20 * start.elapsed());
        }
        Ok(())
    }

    pub fn save_finished(&self, snapshot: &impl Serialize) -> Result<()> {
        let lines = [line(&self.heading)?, line(snapshot)?, END.to_vec()];
        self.folder.begin(&self.name)?.commit_with(&lines.concat())
    }

    /// For a shard that has nothing to print.
    pub fn tell_of_shard(&self) -> Status {
        let path = self.folder.path(&self.name);
        tell(&format!(
            "shard {} is in {}; `parlor merge` joins them",
            self.shard(),
            path.display()
        ));
        Status::Answered
    }

    /// Starts adding entries after those that have been read from `earlier`, or after none.
    pub fn journal(&self, earlier: Option<Part>) -> Result<Journal> {
        let path = self.folder.claim(&self.name)?;
        let kept = match earlier {
            Some(part) => part.bytes_read(),
            None => {
                let heading = line(&self.heading)?;
                self.folder.begin(&self.name)?.commit_with(&heading)?;
                heading.len() as u64
            }
        };
        let open = || {
            let mut file = File::options().write(true).open(&path)?;
            file.set_len(kept)?;
            file.seek(SeekFrom::End(0)).map(|_| file)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Journal { path, file })
    }
}

/// A run's file, growing by an entry for each item. A line cut short by a kill is never read.
pub struct Journal {
    path: PathBuf,
    /// Not buffered, since the next item may take an hour.
    file: File,
}

impl Journal {
    pub fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        self.file
            .write_all(&line(entry)?)
            .with_context(|| self.cannot())
    }

    pub fn finish(mut self) -> Result<()> {
        (self.file.write_all(END).and_then(|()| self.file.sync_all()))
            .with_context(|| self.cannot())
    }

    fn cannot(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

fn line(entry: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    Ok(line)
}

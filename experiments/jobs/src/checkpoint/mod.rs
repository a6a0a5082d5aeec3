//! Long runs that can be resumed, split into shards and merged. The manual's page on formats
//! describes the file.

mod header;
mod merge;
mod shard;
mod stored;
mod trailer;

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parlor_formats::Input;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::{Folder, lock_file};
use crate::{Context, Error, Result};
pub(crate) use header::digest;
pub use header::{Header, Invocation};
pub use merge::Shards;
pub use shard::Shard;
pub(crate) use stored::StoredRun;
pub(crate) use trailer::sha256;

/// Snapshots are at least this far apart, and take at most a twentieth of the time.
const SAVE_EVERY: Duration = Duration::from_millis(500);
const MIXED_RELEASES: &str = "an earlier release did some or all of this run. Its results are kept as they are, \
     though its solvers and bots may differ from this one's";
/// The last line of a finished run.
const END: &[u8] = b"\"end\"\n";

/// The file in the output folder that keeps a run, or one shard of it.
pub(crate) struct Checkpoint {
    pub folder: Folder,
    name: String,
    header: Header,
    /// When resuming, what was kept of this very run.
    pub earlier: Option<StoredRun>,
    next_save: Instant,
}

impl Checkpoint {
    /// `None` if there is no output folder. The run is known by the contents of `files` and `named`, and by
    /// the settings whose names `matters` picks.
    pub fn begin(
        context: &Context,
        files: &[Input],
        named: &[Input],
        matters: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>> {
        context.guard.reads(files.iter().chain(named))?;
        if context.dry_run {
            return Err(Error::Cancelled);
        }
        let Some(folder) = context.out.clone() else {
            crate::error::require(context.shard.is_none(), "a shard needs an output folder")?;
            return Ok(None);
        };
        let name = match context.shard {
            Some(Shard { number, count }) => format!("shard-{number}-of-{count}.jsonl"),
            None => "checkpoint.jsonl".to_owned(),
        };
        folder.reserve(&name)?;
        let (header, path) = (
            Header::new(context, files, named, matters),
            folder.path(&name),
        );
        if let Ok(file) = File::open(&path) {
            lock_file(&file).map_err(|cause| Error::write(&path, cause))?;
        }
        let earlier = (context.resume && path.exists()).then(|| StoredRun::open(&path));
        let (earlier, path) = (earlier.transpose()?, path.display());
        if let Some(difference) = earlier
            .as_ref()
            .and_then(|it| it.header.difference(&header))
        {
            let cause = format!("cannot resume {path}, which is from another run: {difference}");
            return Err(Error::Request(cause));
        } else if context.resume && earlier.is_none() {
            (context.observer).note(&format!("there is no {path}, so the run starts afresh"));
        } else if earlier
            .as_ref()
            .is_some_and(|it| it.header.version != header.version)
        {
            context.observer.note(MIXED_RELEASES);
        }
        let next_save = Instant::now() + SAVE_EVERY;
        Ok(Some(Self {
            folder,
            name,
            header,
            earlier,
            next_save,
        }))
    }

    /// When resuming, what was last saved.
    pub fn snapshot<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.earlier
            .take()
            .map(StoredRun::into_snapshot)
            .transpose()
    }

    /// Replaces what was kept with `snapshot`.
    pub fn save(&self, snapshot: &impl Serialize) -> Result<()> {
        self.folder.write(&self.name, &self.lines(snapshot)?)
    }

    fn lines(&self, snapshot: &impl Serialize) -> Result<Vec<u8>> {
        let lines = [line(&self.header)?, line(snapshot)?].concat();
        let (trailer, _) = trailer::of(&*lines)?;
        Ok([lines, trailer].concat())
    }

    pub fn save_if_due(&mut self, snapshot: &impl Serialize) -> Result<()> {
        let start = Instant::now();
        if start >= self.next_save {
            self.save(snapshot)?;
            self.next_save = Instant::now() + SAVE_EVERY.max(20 * start.elapsed());
        }
        Ok(())
    }

    pub fn save_finished(&self, snapshot: &impl Serialize, context: &Context) -> Result<()> {
        let lines = [self.lines(snapshot)?, END.to_vec()];
        self.folder
            .begin(&self.name)?
            .commit_with(&lines.concat())?;
        if let Some(shard) = context.shard {
            let path = self.folder.path(&self.name);
            let note = format!(
                "shard {shard} is in {}; `parlor merge` joins them",
                path.display()
            );
            context.observer.note(&note);
        }
        Ok(())
    }

    /// Starts adding entries after those that have been read from `earlier`, or after none.
    pub fn into_journal(self) -> Result<Journal> {
        let kept = match self.earlier {
            Some(run) => run.bytes_read,
            None => {
                let header = line(&self.header)?;
                self.folder.begin(&self.name)?.commit_with(&header)?;
                header.len() as u64
            }
        };
        let path = self.folder.path(&self.name);
        let open = || {
            let mut file = File::options().write(true).open(&path)?;
            #[cfg(unix)] // Elsewhere a lock would keep out the reading for the trailer too.
            lock_file(&file)?;
            file.set_len(kept)?;
            file.seek(SeekFrom::End(0)).map(|_| file)
        };
        let file = open().map_err(|cause| Error::write(&path, cause))?;
        Ok(Journal { path, file })
    }
}

/// A run's file, growing by an entry for each item. A line cut short by a kill is never read.
pub(crate) struct Journal {
    path: PathBuf,
    /// Not buffered, since the next item may take an hour.
    file: File,
}

impl Journal {
    pub fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        (self.file.write_all(&line(entry)?)).map_err(|cause| Error::write(&self.path, cause))
    }

    pub fn finish(mut self) -> Result<()> {
        let ending = trailer::of_file(&self.path).map(|(trailer, _)| [&trailer, END].concat());
        let written = ending
            .and_then(|it| self.file.write_all(&it))
            .and_then(|()| self.file.sync_all());
        written.map_err(|cause| Error::write(&self.path, cause))
    }
}

/// `entry` as a line of JSON.
pub(crate) fn line(entry: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(entry).map_err(Error::failed)?;
    line.push(b'\n');
    Ok(line)
}

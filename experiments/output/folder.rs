//! The folder of `--out`, in which only files that parlor wrote are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::AtomicFile;

/// Lists the files that parlor wrote, one to a line.
const LEDGER: &str = ".parlor-files";

#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    ours: Arc<Mutex<BTreeSet<String>>>,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        Self::open(path)
    }

    /// The folder that `file` is in.
    pub fn holding(file: &Path) -> Result<Self> {
        Self::open(file.parent().unwrap_or(Path::new("")))
    }

    fn open(path: &Path) -> Result<Self> {
        let ledger = match std::fs::read(path.join(LEDGER)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.with_context(|| format!("cannot read the folder {}", path.display()))?,
        };
        // A folder may come from anywhere, and a path in its list must not lead out of it.
        let ours = String::from_utf8_lossy(&ledger)
            .lines()
            .filter(|name| !name.contains(['/', '\\', ':']))
            .map(str::to_owned)
            .collect();
        Ok(Self {
            path: path.to_owned(),
            ours: Arc::new(Mutex::new(ours)),
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn has_written(&self, name: &str) -> bool {
        (self.ours.lock().unwrap_or_else(PoisonError::into_inner)).contains(name)
    }

    /// Notes that `name` is parlor's, and returns its path. Fails if it is somebody else's.
    pub fn claim(&self, name: &str) -> Result<PathBuf> {
        let (path, cannot) = (self.path(name), || {
            format!("cannot write {}", self.path(name).display())
        });
        let mut ours = self.ours.lock().unwrap_or_else(PoisonError::into_inner);
        let is_free = || path.symlink_metadata().is_err();
        ensure!(
            !path.is_symlink() && (ours.contains(name) || is_free()),
            "{}: a file of that name is there, and parlor did not write it; move it, or choose \
             another --out",
            cannot()
        );
        if !ours.contains(name) {
            let ledger = File::options()
                .append(true)
                .create(true)
                .open(self.path(LEDGER));
            (ledger.and_then(|mut ledger| ledger.write_all(format!("{name}\n").as_bytes())))
                .with_context(cannot)?;
            ours.insert(name.to_owned());
        }
        Ok(path)
    }

    pub fn begin(&self, name: &str) -> Result<AtomicFile> {
        AtomicFile::begin(&self.claim(name)?)
    }

    /// For what is cheap to make again, such as a picture.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.begin(name)?;
        file.write_all(bytes)?;
        file.commit_unsynced()
    }

    /// Copies those of parlor's files in `other` whose names start with `prefix`.
    pub fn copy_from(&self, other: &Self, prefix: &str) -> Result<()> {
        let theirs = other.ours.lock().unwrap_or_else(PoisonError::into_inner);
        let from = theirs.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        for name in from.take_while(|name| name.starts_with(prefix)) {
            // The list may have files of an earlier run, since removed.
            match std::fs::read(other.path(name)) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                read => self.write(
                    name,
                    &read.with_context(|| other.path(name).display().to_string())?,
                )?,
            }
        }
        Ok(())
    }

    /// Removes those of parlor's own files whose names `is_stale` picks.
    pub fn remove(&self, is_stale: impl Fn(&str) -> bool) {
        let ours = self.ours.lock().unwrap_or_else(PoisonError::into_inner);
        for name in ours.iter().filter(|name| is_stale(name)) {
            // One that is gone already, or cannot be removed, does no harm.
            _ = std::fs::remove_file(self.path(name));
        }
    }
}

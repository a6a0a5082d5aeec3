//! An output folder, in which a file is replaced or removed only if it is still as parlor wrote it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::file::check_mode;
use super::ledger::Ledger;
use super::{AtomicFile, Files, Guard};
use crate::checkpoint::Shard;
use crate::ordered::lock;
use crate::{Error, Result};

/// The folder itself is made when its first file is.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    ledger: Arc<Mutex<Ledger>>,
    guard: Guard,
    /// Different shards may write in one folder at once.
    pub shard: Option<Shard>,
}

impl Folder {
    pub(super) fn open(path: &Path, guard: Guard) -> Result<Self> {
        let ledger = Ledger::read(path).map_err(|cause| Error::write(path, cause))?;
        let (path, ledger) = (path.to_owned(), Arc::new(Mutex::new(ledger)));
        Ok(Self {
            path,
            ledger,
            guard,
            shard: None,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        path.is_dir() && same_file::is_same_file(path, &self.path).unwrap_or(false)
    }

    /// Whether `path` is this folder, or a file that parlor wrote in it.
    pub(crate) fn is_output(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_inside = || path.parent().is_some_and(|parent| self.is_at(parent));
        self.is_at(path) || (is_inside() && lock(&self.ledger).is_intact(&name))
    }

    /// Fails if `name` could not be written. It leaves nothing behind, so it can come before the
    /// request is checked.
    pub fn reserve(&self, name: &str) -> Result<()> {
        self.check(name, true)?;
        let existing = self.path.ancestors().find(|path| path.exists());
        let probe = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
        probe.map(drop).map_err(|it| Error::write(&self.path, it))
    }

    fn check(&self, name: &str, reserve: bool) -> Result<()> {
        const TAKEN: &str = "a file of that name is there, and parlor did not write it or it has \
            been changed; move it, or choose another --out";
        let (path, mut ledger) = (self.path(name), lock(&self.ledger));
        self.guard.allow(&path, false, reserve)?;
        if path.symlink_metadata().is_err() {
            return Ok(());
        } else if !ledger.is_intact(name) {
            // Another shard may have written it meanwhile.
            *ledger = Ledger::read(&self.path).map_err(|cause| Error::write(&path, cause))?;
            ledger
                .is_intact(name)
                .then_some(())
                .ok_or(Error::write(&path, TAKEN))?;
        }
        check_mode(&path).map_err(|cause| Error::write(&path, cause))
    }

    /// Comes just before a finished file takes its name, since a run may be long.
    pub(super) fn record(&self, name: &str, hash: String) -> Result<()> {
        self.check(name, false)?;
        (lock(&self.ledger).add(name, hash)).map_err(|cause| Error::write(&self.path(name), cause))
    }

    pub fn begin(&self, name: &str) -> Result<AtomicFile> {
        fs::create_dir_all(&self.path).map_err(|cause| Error::write(&self.path, cause))?;
        AtomicFile::begin(&self.path(name), self.shard, Some(self.clone()))
    }

    /// For what is cheap to make again, such as a picture.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.begin(name)?;
        file.write_all(bytes)?;
        file.commit_unsynced()
    }

    pub fn write_all(&self, files: &Files) -> Result<()> {
        (files.iter()).try_for_each(|(name, bytes)| self.write(name, bytes))
    }

    /// Removes those of parlor's own files whose names `is_stale` picks.
    pub(crate) fn remove(&self, is_stale: impl Fn(&str) -> bool) {
        let stale = Vec::from_iter(
            lock(&self.ledger)
                .names()
                .filter(|it| is_stale(it))
                .cloned(),
        );
        for name in stale.iter().filter(|name| self.check(name, false).is_ok()) {
            // One that is gone already, or cannot be removed, does no harm.
            _ = fs::remove_file(self.path(name));
        }
    }
}

//! An output folder, in which only files that parlor wrote are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parlor_formats::Cause;

use super::{AtomicFile, Files};
use crate::{Error, Result};

/// Lists the files that parlor wrote, one to a line.
const LEDGER: &str = ".parlor-files";

/// The folder itself is made when its first file is.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    ours: Arc<Mutex<BTreeSet<String>>>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let ledger = match fs::read(path.join(LEDGER)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| Error::write(path, cause))?,
        };
        let ledger = String::from_utf8_lossy(&ledger);
        // A folder may come from anywhere, and a path in its list must not lead out of it.
        let names = ledger.lines().filter(|it| !it.contains(['/', '\\', ':']));
        Ok(Self {
            path: path.to_owned(),
            ours: Arc::new(Mutex::new(names.map(str::to_owned).collect())),
        })
    }

    fn ours(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.ours.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Whether `path` is this folder, or a file that parlor wrote in it.
    pub(crate) fn is_output(&self, path: &Path) -> bool {
        let is_this = |path: &Path| same_file::is_same_file(path, &self.path).unwrap_or(false);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (path.is_dir() && is_this(path))
            || (self.ours().contains(&*name) && path.parent().is_some_and(is_this))
    }

    /// Fails if `name` could not be written. It leaves nothing behind, so it can come before the
    /// request is checked.
    pub fn check(&self, name: &str) -> Result<()> {
        self.check_owner(name)?;
        let existing = self.path.ancestors().find(|path| path.exists());
        let probe = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
        probe.map(drop).map_err(|it| Error::write(&self.path, it))
    }

    fn check_owner(&self, name: &str) -> Result<()> {
        const TAKEN: &str = "a file of that name is there, and parlor did not write it; move it, \
            or choose another --out";
        match self.path(name).symlink_metadata() {
            Ok(file) if file.is_symlink() || !self.ours().contains(name) => {
                Err(Error::write(&self.path(name), TAKEN))
            }
            _ => Ok(()),
        }
    }

    /// Notes that `name` is parlor's, and returns its path. Fails if it is somebody else's.
    pub(crate) fn claim(&self, name: &str) -> Result<PathBuf> {
        self.check_owner(name)?;
        if self.ours().insert(name.to_owned()) {
            let add = || {
                fs::create_dir_all(&self.path)?;
                let ledger = File::options()
                    .append(true)
                    .create(true)
                    .open(self.path(LEDGER));
                ledger?.write_all(format!("{name}\n").as_bytes())
            };
            add().map_err(|cause| Error::write(&self.path(name), cause))?;
        }
        Ok(self.path(name))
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

    pub fn write_all(&self, files: &Files) -> Result<()> {
        (files.iter()).try_for_each(|(name, bytes)| self.write(name, bytes))
    }

    /// Those of parlor's files whose names start with `prefix`.
    pub(crate) fn read_all(&self, prefix: &str) -> Result<Files> {
        let (ours, mut files) = (self.ours(), Files::new());
        let from = ours.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        for name in from.take_while(|name| name.starts_with(prefix)) {
            match fs::read(self.path(name)).map_err(Cause::from) {
                Ok(bytes) => files.push((name.clone(), bytes)),
                // The list may have files of an earlier run, since removed.
                Err(Cause::NotFound) => {}
                Err(cause) => Err(cause.in_file(&self.path(name).to_string_lossy()))?,
            }
        }
        Ok(files)
    }

    /// Removes those of parlor's own files whose names `is_stale` picks.
    pub(crate) fn remove(&self, is_stale: impl Fn(&str) -> bool) {
        for name in self.ours().iter().filter(|name| is_stale(name)) {
            // One that is gone already, or cannot be removed, does no harm.
            _ = fs::remove_file(self.path(name));
        }
    }
}

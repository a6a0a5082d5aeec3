//! Writing a file so that a failure never leaves half of one.

use std::fs::{File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// A file that takes its name, replacing any other, only once it is complete.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    draft: TempPath,
    file: File,
}

impl AtomicFile {
    /// Fails if the folder cannot be written, so it is worth calling before long work.
    pub fn begin(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| Error::write(path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Renaming over a device or a folder would destroy it, and over a link would cut it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Each file has one name for its draft, so that a rerun clears away what a kill left.
        let mut name = DefaultHasher::new();
        path.file_name().hash(&mut name);
        let draft = path.with_file_name(format!(".parlor-{:016x}", name.finish()));
        if (path.exists() && !path.is_file()) || draft.is_symlink() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut options = File::options();
        let file = options.write(true).create(true).open(&draft)?;
        // Some network disks have no locks, and then there is no telling.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("it is being written already"));
        }
        file.set_len(0)?;
        let draft = TempPath::try_from_path(draft)?;
        Ok(Self { path, draft, file })
    }

    pub fn commit(self) -> Result<()> {
        (self.file.sync_all()).map_err(|cause| Error::write(&self.path, cause))?;
        self.commit_unsynced()
    }

    /// Safe against a kill but not a power cut, and far quicker where there are thousands of files.
    pub(super) fn commit_unsynced(self) -> Result<()> {
        (self.draft.persist(&self.path)).map_err(|it| Error::write(&self.path, it.error))
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.commit()
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.file.write(bytes)).map_err(|it| io::Error::other(Error::write(&self.path, it)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

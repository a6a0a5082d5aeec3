//! Writing files so that a failure never leaves half of one.

use std::fs::{File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// A file that takes its name, replacing any other, only once it is complete.
pub struct AtomicFile {
    path: PathBuf,
    /// `None` once it has been renamed.
    draft: Option<PathBuf>,
    file: File,
}

impl AtomicFile {
    /// Fails if the folder cannot be written, so it is worth calling before long work.
    pub fn begin(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot write {}", path.display());
        // Renaming over a device or a folder would destroy it, and over a link would cut it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Each file has one name for its draft, so that a rerun clears away what a kill left.
        let mut name = DefaultHasher::new();
        path.file_name().hash(&mut name);
        let draft = path.with_file_name(format!(".parlor-{:016x}", name.finish()));
        ensure!(
            (path.is_file() || !path.exists()) && !draft.is_symlink(),
            "{}: it is not an ordinary file",
            cannot()
        );
        let mut options = File::options();
        let file = options
            .write(true)
            .create(true)
            .open(&draft)
            .with_context(cannot)?;
        // Some network disks have no locks, and then there is no telling.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("{}: it is being written already", cannot());
        }
        file.set_len(0).with_context(cannot)?;
        let draft = Some(draft);
        Ok(Self { path, draft, file })
    }

    pub fn commit(self) -> Result<()> {
        (self.file.sync_all()).with_context(|| format!("cannot write {}", self.path.display()))?;
        self.commit_unsynced()
    }

    /// Safe against a kill but not a power cut, and far quicker where there are thousands of files.
    pub(super) fn commit_unsynced(mut self) -> Result<()> {
        let cannot = || format!("cannot write {}", self.path.display());
        if let Some(draft) = &self.draft {
            std::fs::rename(draft, &self.path).with_context(cannot)?;
        }
        self.draft = None;
        Ok(())
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.commit()
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let named =
            |error| io::Error::other(format!("cannot write {}: {error}", self.path.display()));
        self.file.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            _ = std::fs::remove_file(draft);
        }
    }
}

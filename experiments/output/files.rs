//! Writing files so that a failure never leaves half of one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A file that takes its name, replacing any other, only once it is complete.
pub struct AtomicFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl AtomicFile {
    /// Fails if the folder cannot be written, so it is worth calling before long work.
    pub fn begin(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot write {}", path.display());
        // Renaming over a device or a folder would destroy it, and over a link would cut it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        ensure!(
            path.is_file() || !path.exists(),
            "{}: it is not an ordinary file",
            cannot()
        );
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // Made by hand to get ordinary permissions, not a temporary file's private ones.
        let create = |draft: &Path| std::fs::File::create_new(draft);
        let draft = tempfile::Builder::new()
            .prefix(".parlor-")
            .make_in(folder, create)
            .with_context(cannot)?;
        Ok(Self { path, draft })
    }

    pub fn commit(self) -> Result<()> {
        let cannot = || format!("cannot write {}", self.path.display());
        self.draft.as_file().sync_all().with_context(cannot)?;
        self.draft
            .persist(&self.path)
            .map_err(|error| error.error)
            .with_context(cannot)?;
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
        self.draft.as_file().write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A folder for output.
pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn begin(&self, name: &str) -> Result<AtomicFile> {
        AtomicFile::begin(&self.path(name))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.begin(name)?.commit_with(bytes)
    }
}

//! Writing a file so that a failure never leaves half of one.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;
use sha2::{Digest, Sha256};

use super::Folder;
use crate::ordered::lock;
use crate::{Error, Result};

/// The temporary files that are being written. A signal ends the whole process, so they are global.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// For a process that is about to end. No file can be begun or finished after this.
pub fn discard_drafts() {
    let drafts = lock(&DRAFTS);
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::mem::forget(drafts);
}

/// Adds to a file for good, and returns its length before. A process that is about to end adds nothing,
/// since its bots have been killed and would seem to have crashed.
pub(crate) fn append(file: &mut File, bytes: &[u8]) -> io::Result<u64> {
    let _is_running = lock(&DRAFTS);
    let length = file.metadata()?.len();
    file.write_all(bytes)?;
    Ok(length)
}

/// A path that the [`Guard`](super::Guard) has allowed.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    /// A device, a pipe or a file that the shell has opened, which is added to and never replaced.
    pub is_stream: bool,
}

impl Destination {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        // Renaming over a link would cut it, so it is followed, even to a file yet to be made.
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let chain = std::iter::successors(Some(std::path::absolute(path)?), follow);
        let chain = Vec::from_iter(chain.take(40));
        let folder = |path: &PathBuf| path.parent().unwrap_or(path).canonicalize();
        let is_descriptor = |folder: PathBuf| folder.starts_with("/proc") || folder == *"/dev/fd";
        let is_stream = chain.iter().flat_map(folder).any(is_descriptor)
            || (path.exists() && !path.is_file())
            || standard_stream(path).is_some();
        let target = chain.last().expect("the chain starts with the path");
        if path.is_dir() || target.is_symlink() && !is_stream {
            return Err(io::Error::other("it is not an ordinary file"));
        } else if !is_stream {
            check_mode(target)?;
            tempfile::tempfile_in(folder(target)?)?;
        }
        let path = if is_stream { path } else { target }.to_owned();
        Ok(Self { path, is_stream })
    }

    pub fn begin(&self) -> Result<AtomicFile> {
        if !self.is_stream {
            return AtomicFile::begin(&self.path, (), None);
        }
        let open = || File::options().append(true).open(&self.path);
        let file = standard_stream(&self.path).map_or_else(open, Ok);
        let file = file.map_err(|cause| Error::write(&self.path, cause))?;
        Ok(AtomicFile {
            path: self.path.clone(),
            file,
            draft: None,
            folder: None,
        })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.begin()?.commit_with(bytes)
    }
}

/// Standard output or error, if it goes to the file at `path`. A second opening would have a
/// position of its own, and the two would write over each other.
fn standard_stream(path: &Path) -> Option<File> {
    let wanted = path.is_file().then(|| Handle::from_path(path))?.ok()?;
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    streams.find(|it| *it == wanted)?.as_file().try_clone().ok()
}

/// A rename needs no right to the file that it replaces, so that is checked here.
pub(super) fn check_mode(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(_) => Ok(()),
    }
}

/// A file that takes its name, replacing any other but keeping its mode, only once it is complete.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    file: File,
    /// `None` for a stream, and once it is committed.
    draft: Option<PathBuf>,
    /// The output folder that it is in, and the hash so far.
    folder: Option<(Folder, Sha256)>,
}

impl AtomicFile {
    /// Each file has one draft for each `writer`, so that a rerun clears away what a kill left.
    pub(super) fn begin(path: &Path, writer: impl Hash, folder: Option<Folder>) -> Result<Self> {
        let mut name = DefaultHasher::new();
        (path.file_name(), writer).hash(&mut name);
        let draft = path.with_file_name(format!(".parlor-{:016x}", name.finish()));
        let mut drafts = lock(&DRAFTS);
        let file = open_draft(&draft, path).map_err(|cause| Error::write(path, cause))?;
        drafts.insert(draft.clone());
        let folder = folder.map(|folder| (folder, Sha256::new()));
        Ok(Self {
            path: path.to_owned(),
            file,
            draft: Some(draft),
            folder,
        })
    }

    pub fn commit(self) -> Result<()> {
        let synced = self.draft.as_ref().map_or(Ok(()), |_| self.file.sync_all());
        synced.map_err(|cause| Error::write(&self.path, cause))?;
        self.commit_unsynced()
    }

    /// Safe against a kill but not a power cut, and far quicker where there are thousands of files.
    pub(super) fn commit_unsynced(mut self) -> Result<()> {
        if let Some((folder, hash)) = self.folder.take() {
            let name = self.path.file_name().unwrap_or_default().to_string_lossy();
            folder.record(&name, hex::encode(hash.finalize()))?;
        }
        if let Some(draft) = &self.draft {
            let mut drafts = lock(&DRAFTS);
            fs::rename(draft, &self.path).map_err(|cause| Error::write(&self.path, cause))?;
            drafts.remove(draft);
        }
        self.draft = None;
        Ok(())
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.commit()
    }
}

fn open_draft(draft: &Path, path: &Path) -> io::Result<File> {
    if draft.is_symlink() {
        return Err(io::Error::other("its temporary file is a link"));
    }
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(draft)?;
    lock_file(&file)?;
    file.set_len(0)?;
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// Until the file is closed. Some network disks have no locks, and then there is no telling.
pub(crate) fn lock_file(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("it is being written already")),
        _ => Ok(()),
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            _ = fs::remove_file(draft);
            lock(&DRAFTS).remove(draft);
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes);
        let count = written.map_err(|it| io::Error::other(Error::write(&self.path, it)))?;
        self.folder
            .iter_mut()
            .for_each(|(_, hash)| hash.update(&bytes[..count]));
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

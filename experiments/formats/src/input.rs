//! Files, pipes and bytes in memory, opened so that each can be read more than once.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::options::too_large;
use crate::{Cause, Error, ReadOptions, text};

/// A pipe may be this many times larger than a file, since it is kept on disk and may be a table.
const PIPE_ALLOWANCE: u64 = 5;

pub(crate) type Stream = Box<dyn BufRead + Send>;

#[derive(Clone, Debug)]
pub enum Input {
    /// `-` is standard input. A reader may also take it as the name of a built-in item.
    Path(PathBuf),
    Memory {
        name: String,
        bytes: Arc<[u8]>,
    },
}

/// An empty file, for a request whose input is yet to be set.
impl Default for Input {
    fn default() -> Self {
        Self::memory("input", [])
    }
}

impl<P: Into<PathBuf>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::Path(path.into())
    }
}

impl Input {
    pub fn memory(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let (name, bytes) = (name.to_owned(), bytes.as_ref().into());
        Self::Memory { name, bytes }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Memory { .. } => None,
        }
    }

    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Path(path) => path.to_string_lossy(),
            Self::Memory { name, .. } => name.into(),
        }
    }

    /// The bytes from the start, and how many there are.
    pub fn open(&self, options: ReadOptions) -> Result<(Stream, u64), Cause> {
        match self {
            Self::Memory { bytes, .. } => {
                Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64))
            }
            Self::Path(path) if path != Path::new("-") && path.metadata()?.is_file() => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                Ok((Box::new(BufReader::new(file)), size))
            }
            Self::Path(pipe) => open_pipe(pipe, options.max_bytes().saturating_mul(PIPE_ALLOWANCE)),
        }
    }

    pub(crate) fn read(&self, options: ReadOptions) -> Result<Vec<u8>, Cause> {
        read_all(self.open(options)?, options)
    }

    pub fn read_text(&self, options: ReadOptions) -> Result<String, Error> {
        let text = (self.read(options)).and_then(|it| text::decode(&it, &self.name(), options));
        text.map_err(|cause| cause.in_file(&self.name()))
    }
}

pub(crate) fn read_all(opened: (Stream, u64), options: ReadOptions) -> Result<Vec<u8>, Cause> {
    let (stream, size) = opened;
    if size > options.max_bytes() {
        return Err(too_large("the file is", options.max_bytes()));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    stream.take(options.max_bytes()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// One reading of the copy of a pipe.
#[derive(Clone)]
struct PipeCopy {
    file: Arc<Mutex<SpooledTempFile>>,
    size: u64,
    offset: u64,
}

/// A process can read a pipe only once, so the first reading is kept for the later ones.
fn open_pipe(path: &Path, limit: u64) -> Result<(Stream, u64), Cause> {
    static COPIES: Mutex<BTreeMap<PathBuf, PipeCopy>> = Mutex::new(BTreeMap::new());
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Entry::Vacant(entry) = copies.entry(path.to_owned()) {
        let pipe: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path)?),
        };
        let mut pipe = BufReader::with_capacity(1 << 18, pipe).take(limit.saturating_add(1));
        let mut file = SpooledTempFile::new(1 << 22);
        let (size, offset) = (io::copy(&mut pipe, &mut file)?, 0);
        // Of one that is too large only the size is needed, to refuse the next reader too.
        file.set_len(if size > limit { 0 } else { size })?;
        let file = Arc::new(Mutex::new(file));
        entry.insert(PipeCopy { file, size, offset });
    }
    match &copies[path] {
        copy if copy.size > limit => Err(too_large("the pipe holds", limit)),
        copy => Ok((Box::new(BufReader::new(copy.clone())), copy.size)),
    }
}

impl Read for PipeCopy {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        let read = file.read(buffer)?;
        self.offset += read as u64;
        Ok(read)
    }
}

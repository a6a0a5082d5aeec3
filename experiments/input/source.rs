//! Opening inputs so that they can be read more than once, and within limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

const MEGABYTE: u64 = 1_000_000;
pub const DEFAULT_MAX_MEGABYTES: u64 = 200;
/// A pipe may be this many times larger, since it is kept on disk and may be a table.
const PIPE_ALLOWANCE: u64 = 5;

/// Set once from the command line, and needed wherever anything is read.
static MAX_MEGABYTES: AtomicU64 = AtomicU64::new(DEFAULT_MAX_MEGABYTES);

pub fn set_max_megabytes(megabytes: u64) {
    MAX_MEGABYTES.store(megabytes, Ordering::Relaxed);
}

/// The most bytes that are held in memory at once for one input.
pub fn max_bytes() -> u64 {
    MAX_MEGABYTES
        .load(Ordering::Relaxed)
        .saturating_mul(MEGABYTE)
}

/// Says that `what` is larger than `limit` bytes.
pub fn too_large(what: &str, limit: u64) -> String {
    format!(
        "{what} more than the limit of {} MB; --max-input-size raises it",
        limit / MEGABYTE
    )
}

pub type Stream = Box<dyn BufRead + Send>;

/// A file from its start, or standard input for `-`.
pub fn open(path: &Path) -> Result<Stream, String> {
    open_with_size(path).map(|(stream, _)| stream)
}

pub fn open_with_size(path: &Path) -> Result<(Stream, u64), String> {
    let open = || -> io::Result<(Stream, u64)> {
        if path != Path::new("-") && std::fs::metadata(path)?.is_file() {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            return Ok((Box::new(BufReader::new(file)), size));
        }
        let (copy, size) = copy_of_pipe(path)?;
        Ok((Box::new(BufReader::new(Replay { copy, offset: 0 })), size))
    };
    open().map_err(|error| cause_of(&error))
}

/// The bytes of a whole file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let (stream, size) = open_with_size(path)?;
    read_all(stream, size)
}

pub(super) fn read_all(stream: Stream, size: u64) -> Result<Vec<u8>, String> {
    if size > max_bytes() {
        return Err(too_large("the file is", max_bytes()));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    (stream.take(max_bytes()).read_to_end(&mut bytes)).map_err(|error| cause_of(&error))?;
    Ok(bytes)
}

pub fn cause_of(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    }
}

type Copy = Arc<Mutex<SpooledTempFile>>;

/// A pipe can be read only once, so the first reading is kept for the later ones.
fn copy_of_pipe(path: &Path) -> io::Result<(Copy, u64)> {
    static COPIES: Mutex<BTreeMap<PathBuf, (Copy, u64)>> = Mutex::new(BTreeMap::new());
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    if !copies.contains_key(path) {
        let pipe: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path)?),
        };
        let (mut copy, limit) = (
            SpooledTempFile::new(1 << 22),
            max_bytes().saturating_mul(PIPE_ALLOWANCE),
        );
        let mut pipe = BufReader::with_capacity(1 << 18, pipe).take(limit.saturating_add(1));
        let size = io::copy(&mut pipe, &mut copy)?;
        let entry = copies.entry(path.to_owned());
        // Nothing is kept of one that is too large but its size, for the next reader to refuse.
        entry.or_insert((
            Arc::new(Mutex::new(if size > limit {
                SpooledTempFile::new(0)
            } else {
                copy
            })),
            size,
        ));
    }
    let (copy, size) = copies[path].clone();
    match max_bytes().saturating_mul(PIPE_ALLOWANCE) {
        limit if size > limit => Err(io::Error::other(too_large("the pipe holds", limit))),
        _ => Ok((copy, size)),
    }
}

struct Replay {
    copy: Copy,
    offset: u64,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut copy = self.copy.lock().unwrap_or_else(PoisonError::into_inner);
        copy.seek(SeekFrom::Start(self.offset))?;
        copy.read(buffer)
            .inspect(|&read| self.offset += read as u64)
    }
}

//! Opening inputs so that they can be read more than once, and within limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::reading::{Reading, too_large};

/// A pipe may be this many times larger, since it is kept on disk and may be a table.
const PIPE_ALLOWANCE: u64 = 5;

pub type Stream = Box<dyn BufRead + Send>;

/// A file from its start, or standard input for `-`.
pub fn open(path: &Path, reading: Reading) -> Result<Stream, String> {
    open_with_size(path, reading).map(|(stream, _)| stream)
}

pub fn open_with_size(path: &Path, reading: Reading) -> Result<(Stream, u64), String> {
    let open = || -> io::Result<(Stream, u64)> {
        if path != Path::new("-") && std::fs::metadata(path)?.is_file() {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            return Ok((Box::new(BufReader::new(file)), size));
        }
        let (copy, size) = copy_of_pipe(path, reading)?;
        Ok((Box::new(BufReader::new(Replay { copy, offset: 0 })), size))
    };
    open().map_err(|error| cause_of(&error))
}

/// The bytes of a whole file.
pub fn read_bytes(path: &Path, reading: Reading) -> Result<Vec<u8>, String> {
    let (stream, size) = open_with_size(path, reading)?;
    read_all(stream, size, reading)
}

pub(super) fn read_all(stream: Stream, size: u64, reading: Reading) -> Result<Vec<u8>, String> {
    if size > reading.max_bytes() {
        return Err(too_large("the file is", reading.max_bytes()));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    (stream.take(reading.max_bytes()).read_to_end(&mut bytes)).map_err(|error| cause_of(&error))?;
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
fn copy_of_pipe(path: &Path, reading: Reading) -> io::Result<(Copy, u64)> {
    static COPIES: Mutex<BTreeMap<PathBuf, (Copy, u64)>> = Mutex::new(BTreeMap::new());
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    if !copies.contains_key(path) {
        let pipe: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path)?),
        };
        let (mut copy, limit) = (
            SpooledTempFile::new(1 << 22),
            reading.max_bytes().saturating_mul(PIPE_ALLOWANCE),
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
    match reading.max_bytes().saturating_mul(PIPE_ALLOWANCE) {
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

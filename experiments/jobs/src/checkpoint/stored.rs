//! Reading what a run or a shard has kept.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::header::{FORMAT, Header, VERSION};
use super::{END, trailer};
use crate::{Error, Result};

/// More than the totals of the largest tournament take.
const LONGEST_LINE: u64 = 1 << 28;
/// Entries are fetched this many bytes at a time. The file is closed in between, since a merge may
/// have more shards than a process may have open files.
const CHUNK: usize = 1 << 15;

pub(crate) struct StoredRun {
    pub path: PathBuf,
    pub header: Header,
    pub is_finished: bool,
    waiting: VecDeque<Vec<u8>>,
    lines_read: u64,
    pub bytes_read: u64,
}

/// `None` at the end, or at a line that a kill cut short.
pub(super) fn read_line(file: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    file.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(Some(line).filter(|line| line.ends_with(b"\n") && line != END))
}

/// The whole lines from `offset` on, up to a chunk of them or the trailer.
fn fetch(path: &Path, offset: u64) -> io::Result<VecDeque<Vec<u8>>> {
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(offset))?;
    let (mut lines, mut fetched) = (VecDeque::new(), 0);
    while fetched < CHUNK
        && let Some(line) = read_line(&mut file)?.filter(|it| !it.starts_with(trailer::START))
    {
        fetched += line.len();
        lines.push_back(line);
    }
    Ok(lines)
}

fn has_end_mark(path: &Path) -> io::Result<bool> {
    let (mut file, mut ending) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::End(-1 - END.len() as i64))?;
    file.read_to_end(&mut ending)?;
    Ok(ending.strip_prefix(b"\n") == Some(END))
}

pub(super) fn fault(path: &Path, cause: impl Display) -> Error {
    Error::Stored(format!("{}: {cause}", path.display()))
}

impl StoredRun {
    pub fn open(path: &Path) -> Result<Self> {
        let mut waiting = fetch(path, 0).map_err(|cause| fault(path, cause))?;
        let first = waiting.pop_front().unwrap_or_default();
        let header: Value = serde_json::from_slice(&first).unwrap_or_default();
        let version = &header["version"];
        if header["format"] != FORMAT {
            return Err(fault(path, "this is not a run kept by parlor"));
        } else if !version
            .as_u64()
            .is_some_and(|it| (1..=VERSION).contains(&it))
        {
            let cause = format!("it has version {version}, and this release reads 1 to {VERSION}");
            return Err(fault(path, cause));
        }
        let is_finished = has_end_mark(path).map_err(|cause| fault(path, cause))?;
        let (due, stored) = trailer::of_file(path).map_err(|cause| fault(path, cause))?;
        if stored.map_or(is_finished && *version != 1, |stored| stored != due) {
            return Err(fault(
                path,
                "the file is damaged: its count or checksum does not fit its lines",
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            header: serde_json::from_value(header).map_err(|cause| fault(path, cause))?,
            is_finished,
            waiting,
            lines_read: 1,
            bytes_read: first.len() as u64,
        })
    }

    pub fn next_entry<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        if self.waiting.is_empty() {
            let fetched = fetch(&self.path, self.bytes_read);
            self.waiting = fetched.map_err(|cause| fault(&self.path, cause))?;
        }
        let Some(line) = self.waiting.pop_front() else {
            return Ok(None);
        };
        self.lines_read += 1;
        self.bytes_read += line.len() as u64;
        (serde_json::from_slice(&line).map(Some)).map_err(|cause| self.damaged(cause))
    }

    pub fn into_snapshot<T: DeserializeOwned>(mut self) -> Result<T> {
        (self.next_entry()?).ok_or_else(|| self.damaged("nothing follows the header"))
    }

    /// An error about the line last read.
    pub fn damaged(&self, cause: impl Display) -> Error {
        let (path, line) = (self.path.display(), self.lines_read);
        Error::Stored(format!("{path}, line {line}: the file is damaged: {cause}"))
    }
}

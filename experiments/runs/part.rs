//! Reading what a run or a shard has kept.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::END;
use super::heading::{FORMAT, Heading, VERSION};

/// More than the totals of the largest tournament take.
const LONGEST_LINE: u64 = 1 << 28;
/// Entries are fetched this many bytes at a time. The file is closed in between, since a merge may
/// have more parts than a process may have open files.
const LOT: usize = 1 << 15;

pub struct Part {
    pub path: PathBuf,
    pub heading: Heading,
    pub is_finished: bool,
    lines: Lines,
}

/// The whole lines of a file.
#[derive(Default)]
struct Lines {
    waiting: std::collections::VecDeque<Vec<u8>>,
    /// Of the lines taken.
    count: u64,
    bytes: u64,
}

impl Lines {
    fn next(&mut self, path: &Path) -> std::io::Result<Option<Vec<u8>>> {
        if self.waiting.is_empty() {
            let mut file = BufReader::new(File::open(path)?);
            file.seek(SeekFrom::Start(self.bytes))?;
            let mut fetched = 0;
            while fetched < LOT {
                let mut line = Vec::new();
                fetched += file
                    .by_ref()
                    .take(LONGEST_LINE)
                    .read_until(b'\n', &mut line)?;
                if !line.ends_with(b"\n") || line == END {
                    break;
                }
                self.waiting.push_back(line);
            }
        }
        Ok(self.waiting.pop_front().inspect(|line| {
            (self.count, self.bytes) = (self.count + 1, self.bytes + line.len() as u64);
        }))
    }
}

impl Part {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut lines = Lines::default();
            let first = lines.next(path)?.unwrap_or_default();
            let heading: Value = serde_json::from_slice(&first).unwrap_or_default();
            ensure!(
                heading["format"] == FORMAT,
                "this is not a run kept by parlor"
            );
            let version = &heading["version"];
            ensure!(
                *version == VERSION,
                "it has version {version}, and this release reads {VERSION}"
            );
            let (mut file, mut ending) = (File::open(path)?, Vec::new());
            file.seek(SeekFrom::End(-1 - END.len() as i64))?;
            file.read_to_end(&mut ending)?;
            Ok(Self {
                path: path.to_owned(),
                heading: serde_json::from_value(heading)?,
                is_finished: ending.strip_prefix(b"\n") == Some(END),
                lines,
            })
        };
        open().with_context(|| path.display().to_string())
    }

    pub fn next_entry<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let line = self
            .lines
            .next(&self.path)
            .with_context(|| self.path.display().to_string())?;
        let entry = line.map(|line| serde_json::from_slice(&line)).transpose();
        entry.with_context(|| self.damaged())
    }

    pub fn into_snapshot<T: DeserializeOwned>(mut self) -> Result<T> {
        self.next_entry()?.with_context(|| self.damaged())
    }

    /// A message about the line last read.
    pub fn damaged(&self) -> String {
        format!(
            "{}, line {}: the file is damaged",
            self.path.display(),
            self.lines.count
        )
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.lines.bytes
    }
}

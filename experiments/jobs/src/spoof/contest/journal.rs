//! What a contest keeps in its folder, so that no table is played twice. Lines are only ever added.
//! The manual's page on formats describes them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;

use parlor_strategies::TableGames;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::checkpoint::line;
use crate::store::{Folder, append, lock_file};
use crate::{Error, Result};

const NAME: &str = "contest.jsonl";
const FORMAT: &str = "parlor contest";
const VERSION: u64 = 1;

/// An entry that has passed its check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Admitted {
    pub label: String,
    /// A digest of its command and of the contest's settings.
    pub setup: String,
    /// How often its tables were asked to be played again.
    #[serde(default)]
    pub replays: u64,
    /// The SHA-256 of each of its files.
    pub files: BTreeMap<String, String>,
    /// The files that it writes itself, which are no part of it.
    pub working_files: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line<Games> {
    Admitted(Admitted),
    Schedule(Vec<Vec<String>>),
    Table { key: String, games: Games },
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// The latest for each label.
    pub admitted: HashMap<String, Admitted>,
    pub schedule: Vec<Vec<String>>,
    /// Where the line of each table starts, by its key.
    offsets: HashMap<String, u64>,
    pub damaged_lines: usize,
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    serde_json::from_slice(line).ok()
}

impl Journal {
    pub fn open(folder: &Folder) -> Result<Self> {
        let path = folder.path(NAME);
        folder.reserve(NAME)?;
        if !path.exists() {
            folder.write(
                NAME,
                &line(&json!({ "format": FORMAT, "version": VERSION }))?,
            )?;
        }
        let failed = |cause| Error::write(&path, cause);
        let file = File::options()
            .read(true)
            .append(true)
            .open(&path)
            .map_err(failed)?;
        lock_file(&file).map_err(failed)?;
        let (mut reader, mut text) = (
            BufReader::new(file.try_clone().map_err(failed)?),
            Vec::new(),
        );
        let mut offset = reader.read_until(b'\n', &mut text).map_err(failed)? as u64;
        let header: Value = parse(&text).unwrap_or_default();
        if header["format"] != FORMAT || header["version"] != VERSION {
            let (path, version) = (path.display(), &header["version"]);
            return Err(Error::Stored(format!(
                "{path} has version {version}; this release reads {VERSION}"
            )));
        }
        let mut journal = Self {
            path: path.clone(),
            file,
            admitted: HashMap::new(),
            schedule: Vec::new(),
            offsets: HashMap::new(),
            damaged_lines: 0,
        };
        loop {
            text.clear();
            reader.read_until(b'\n', &mut text).map_err(failed)?;
            if !text.ends_with(b"\n") {
                // A kill may have left part of a line.
                journal.file.set_len(offset).map_err(failed)?;
                return Ok(journal);
            }
            match parse::<Line<IgnoredAny>>(&text) {
                Some(Line::Admitted(entry)) => {
                    _ = journal.admitted.insert(entry.label.clone(), entry)
                }
                Some(Line::Schedule(tables)) => journal.schedule = tables,
                Some(Line::Table { key, .. }) => _ = journal.offsets.insert(key, offset),
                None => journal.damaged_lines += 1,
            }
            offset += text.len() as u64;
        }
    }

    /// Returns where the line starts.
    fn add(&mut self, entry: &Line<&TableGames>) -> Result<u64> {
        append(&mut self.file, &line(entry)?).map_err(|cause| Error::write(&self.path, cause))
    }

    pub fn admit(&mut self, entry: &Admitted) -> Result<()> {
        let is_new = self.admitted.get(&entry.label) != Some(entry);
        is_new
            .then(|| self.add(&Line::Admitted(entry.clone())))
            .transpose()
            .map(drop)
    }

    pub fn set_schedule(&mut self, tables: Vec<Vec<String>>) -> Result<()> {
        (self.schedule != tables)
            .then(|| self.add(&Line::Schedule(tables)))
            .transpose()
            .map(drop)
    }

    pub fn keep(&mut self, key: &str, games: &TableGames) -> Result<()> {
        let offset = self.add(&Line::Table {
            key: key.to_owned(),
            games,
        })?;
        self.offsets.insert(key.to_owned(), offset);
        Ok(())
    }

    pub fn games(&self, key: &str) -> Option<TableGames> {
        let (offset, mut text) = (*self.offsets.get(key)?, Vec::new());
        let mut reader = BufReader::new(File::open(&self.path).ok()?);
        reader.seek(SeekFrom::Start(offset)).ok()?;
        reader.read_until(b'\n', &mut text).ok()?;
        match parse(&text)? {
            Line::Table { games, .. } => Some(games),
            _ => None,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.offsets.contains_key(key)
    }
}

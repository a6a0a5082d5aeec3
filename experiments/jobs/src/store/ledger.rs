//! The list of what parlor wrote in a folder. The manual's page on formats describes it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::checkpoint::sha256;

const FILE_NAME: &str = ".parlor-files";
/// By its extension, what parlor's own file of a kind has near its start.
const MARKS: [(&str, &str); 4] = [
    (".jsonl", "{\"format\":\"parlor "),
    (".html", "<link rel=\"icon\" href=\"data:,\">"),
    (".policy", "parlor-policy\n"),
    (".efg", "EFG 2 R"),
];
/// How each `results.csv` of the first release starts.
const FIRST_COLUMNS: &str = "source,name,verdict, source,name,rule, source,name,rle, \
    players,tokens,ending, tokens,seat,hand, bot,games,matches, bot,rival,verdict, \
    bot,samples,score, game,table,bots, games,rounds,score, check,passed,cause, \
    name,parameters,description name,style,difficulty, name,group,wkt\n name,wkt\nconvex-1, \
    name,wkt\npentagon-1, name,wkt\nsnug-1, total\n apgcode,count,name, soup,settles_at\n \
    generation,population,survivors,";
/// Copying a folder gives its files times about this far apart.
const COPYING_TIME: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Ledger {
    folder: PathBuf,
    /// The SHA-256 of each version that was written. Version 1 of the list has only names.
    hashes: BTreeMap<String, Vec<String>>,
    /// When the folder's last run ended, as far as its list and marked files tell.
    last_run: SystemTime,
}

impl Ledger {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let text = match fs::read(folder.join(FILE_NAME)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let mut hashes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        // A folder may come from anywhere, and a path in its list must not lead out of it.
        for line in String::from_utf8_lossy(&text)
            .lines()
            .filter(|it| !it.contains(['/', '\\']))
        {
            let mut parts = line.split(':').map(str::to_owned);
            hashes
                .entry(parts.next().unwrap_or_default())
                .or_default()
                .extend(parts);
        }
        let marked = hashes
            .keys()
            .map(String::as_str)
            .filter(|name| mark(name).is_some());
        let times = marked
            .chain([FILE_NAME])
            .filter_map(|name| modified(&folder.join(name)));
        let last_run = times.max().unwrap_or(SystemTime::UNIX_EPOCH);
        Ok(Self {
            folder: folder.to_owned(),
            hashes,
            last_run,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.hashes.keys()
    }

    /// Whether the file is there as parlor wrote it.
    pub fn is_intact(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        let Some(hashes) = self
            .hashes
            .get(name)
            .filter(|_| path.is_file() && !path.is_symlink())
        else {
            return false;
        };
        if !hashes.is_empty() {
            return File::open(&path)
                .and_then(sha256)
                .is_ok_and(|it| hashes.contains(&it));
        }
        let mut start = Vec::new();
        _ = File::open(&path).and_then(|file| file.take(1000).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let is_known = |columns| start.starts_with(columns);
        match mark(name) {
            Some(mark) => start.contains(mark),
            None if name == "results.csv" && !FIRST_COLUMNS.split(' ').any(is_known) => false,
            None => modified(&path).is_some_and(|time| time <= self.last_run + COPYING_TIME),
        }
    }

    /// A run's own file changes all the time, so it is known by its mark alone.
    pub fn add(&mut self, name: &str, hash: String) -> io::Result<()> {
        let hash = (!name.ends_with(".jsonl")).then_some(hash);
        let is_listed = |known: &Vec<String>| hash.iter().all(|hash| known.contains(hash));
        if !self.hashes.get(name).is_some_and(is_listed) {
            let line = hash
                .iter()
                .fold(name.to_owned(), |name, hash| name + ":" + hash)
                + "\n";
            let list = File::options()
                .append(true)
                .create(true)
                .open(self.folder.join(FILE_NAME));
            list?.write_all(line.as_bytes())?;
            self.hashes.entry(name.to_owned()).or_default().extend(hash);
        }
        Ok(())
    }
}

fn mark(name: &str) -> Option<&'static str> {
    MARKS.iter().find(|it| name.ends_with(it.0)).map(|it| it.1)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

//! A job's records as the files of an output folder: `results.csv`, and a page that lists the first.

use parlor_formats::records::{CsvWriter, Fields, Record};

use super::{AtomicFile, Folder};
use crate::Result;

/// The page lists this many records.
const PAGE_ROWS: usize = 2_000;

pub struct ResultFiles {
    pub folder: Folder,
    /// Begun with the first record, so that a refused request leaves nothing behind.
    csv: Option<CsvWriter<AtomicFile>>,
    listed: Vec<Fields>,
    count: usize,
}

impl ResultFiles {
    /// Fails at once if the files could not be written.
    pub fn new(folder: Folder) -> Result<Self> {
        folder.reserve("index.html")?;
        folder.reserve("results.csv")?;
        Ok(Self {
            folder,
            csv: None,
            listed: Vec::new(),
            count: 0,
        })
    }

    fn take_csv(&mut self, columns: fn() -> Vec<String>) -> Result<CsvWriter<AtomicFile>> {
        let begin = || Ok(CsvWriter::new(self.folder.begin("results.csv")?, columns()));
        self.csv.take().map_or_else(begin, Ok)
    }

    pub fn add<R: Record>(&mut self, record: &R) -> Result<()> {
        let csv = self.take_csv(R::columns)?;
        self.csv.insert(csv).write(record)?;
        self.count += 1;
        (self.listed).extend((self.count <= PAGE_ROWS).then(|| record.brief()));
        Ok(())
    }

    /// `page` is given the title, the first records and the number of them all.
    pub fn finish<R: Record>(
        mut self,
        page: impl FnOnce(&str, &[Fields], usize) -> Vec<u8>,
    ) -> Result<()> {
        self.take_csv(R::columns)?.finish()?.commit()?;
        let shard = self.folder.shard.map(|shard| format!(", shard {shard}"));
        let title = R::TITLE.to_owned() + &shard.unwrap_or_default();
        (self.folder).write("index.html", &page(&title, &self.listed, self.count))
    }
}

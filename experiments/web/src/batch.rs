//! Keeping the records of a batch, each with what its pictures need.

use std::sync::{Arc, Mutex, PoisonError};

use parlor_formats::records::{CsvWriter, Fields, Record, fields};
use parlor_jobs::batch::{Sink, Summary, WithPreviews};
use parlor_jobs::life::Evolution;
use parlor_jobs::{Error, Result};
use serde_json::Value;

use crate::job::Job;
use crate::limits::{MAX_RECORDS, Share};
use crate::reply::{Answer, Refusal, Reply};
use crate::tangram::Figure;

/// What a record's fields take in memory, for each byte of its JSON.
const RECORD_WEIGHT: usize = 12;

pub enum Detail {
    Nothing,
    Figure(Box<Figure>),
    Pattern(Box<Evolution>),
}

pub struct Entry {
    pub record: Fields,
    /// What a list shows of it.
    pub brief: Value,
    pub detail: Detail,
    _memory: Share,
}

impl Entry {
    /// `size` is that of the detail, in bytes.
    pub fn new(
        job: &Job,
        record: Fields,
        brief: Value,
        detail: Detail,
        size: usize,
    ) -> Result<Arc<Self>> {
        let length = serde_json::to_vec(&record).map_or(0, |it| it.len());
        let _memory = job.memory.take(size + RECORD_WEIGHT * length)?;
        Ok(Arc::new(Self {
            record,
            brief,
            detail,
            _memory,
        }))
    }
}

impl Job {
    pub fn add(&self, entry: Arc<Entry>) -> Result<()> {
        let entries = &mut self.state().entries;
        if entries.len() >= MAX_RECORDS {
            return Err(Error::Failed(format!(
                "the page holds {MAX_RECORDS} records, so it has stopped here; the command has no such limit"
            )));
        }
        entries.push(entry);
        Ok(())
    }
}

/// Passes each record to `keep`, with its preview.
pub fn run<R: Record, P: Send>(
    job: &Job,
    batch: impl FnOnce(Sink<R, WithPreviews<(), P>>) -> Result<Summary>,
    mut keep: impl FnMut(Fields, Option<P>) -> Result<()> + Send,
) -> Result<()> {
    job.state().columns = R::columns();
    let preview = Mutex::new(None);
    let preview = || preview.lock().unwrap_or_else(PoisonError::into_inner);
    let mut gallery = WithPreviews {
        gallery: (),
        take: &mut |it| *preview() = it,
    };
    batch(Sink::new(
        &mut |record| keep(fields(record), preview().take()),
        &mut gallery,
    ))
    .map(drop)
}

/// The chosen entries as the command's CSV.
pub fn table(job: &Job, chosen: &[usize]) -> Answer {
    let mut table = CsvWriter::new(Vec::new(), job.state().columns.clone());
    for &index in chosen {
        table
            .write(&job.entry(index)?.record)
            .map_err(Refusal::wrong)?;
    }
    Ok(Reply::file(
        "text/csv; charset=utf-8",
        table.finish().map_err(Refusal::wrong)?,
    ))
}

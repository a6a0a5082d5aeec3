//! A job on a thread of its own, and all that it has found so far.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use parlor_formats::Notes;
use parlor_formats::records::shortened;
use parlor_formats::settings::Settings;
use parlor_jobs::{Context, Error, Observer, Result};
use parlor_life::StopFlag;
use parlor_strategies::Totals;
use serde::Serialize;
use serde_json::{Value, json};

use crate::batch::Entry;
use crate::limits::{Quota, Share};
use crate::reply::Refusal;
use crate::{life, spoof, tangram};

const MAX_NOTES: usize = 50;
/// The page is sent this many entries at a time.
const PAGE: usize = 500;
/// As much as a program's main thread has.
const STACK: usize = 8 << 20;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Running,
    /// For a person's move.
    Waiting,
    Done,
    Cancelled,
    Failed,
}

/// What a screen keeps for later requests, apart from the entries.
#[derive(Clone, Default)]
pub enum Kept {
    #[default]
    Nothing,
    Gallery(Arc<tangram::Gallery>),
    Viewer(Arc<life::Viewer>),
    Strategy(Arc<spoof::strategy::Strategy>),
    Table(Arc<spoof::play::Table>),
}

#[derive(Default)]
pub struct State {
    pub phase: Phase,
    pub error: Option<String>,
    pub stop: StopFlag,
    progress: [u64; 2],
    status: String,
    notes: Vec<String>,
    pub entries: Vec<Arc<Entry>>,
    /// The names of the entries' fields.
    pub columns: Vec<String>,
    /// Raised whenever entries are replaced, and not just added.
    pub version: u32,
    /// Whatever else its screen shows.
    pub summary: Value,
    pub kept: Kept,
    /// A person's move that is yet to be played.
    pub answer: Option<u8>,
    shares: Vec<Share>,
}

pub struct Job {
    pub id: String,
    /// The screen that shows it.
    pub kind: &'static str,
    pub title: String,
    pub command: String,
    pub settings: Settings,
    pub threads: usize,
    pub memory: Quota,
    pub state: Mutex<State>,
    pub changed: Condvar,
}

impl Job {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_all();
    }

    /// Counts `bytes` against the server's memory for as long as the job is kept.
    pub fn hold(&self, bytes: usize) -> Result<(), Refusal> {
        let share = self.memory.take(bytes)?;
        self.state().shares.push(share);
        Ok(())
    }

    /// Runs `work` with a pool of its own, so that no job waits for another.
    pub fn start(
        self: &Arc<Self>,
        place: Share,
        work: impl FnOnce(&Arc<Self>, Context) -> Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(STACK);
        let (pool, job, stop) = (
            pool.build().map_err(Refusal::wrong)?,
            self.clone(),
            StopFlag::default(),
        );
        self.update(|it| {
            (it.phase, it.error, it.progress, it.stop) =
                (Phase::Running, None, [0; 2], stop.clone())
        });
        pool.spawn(move || {
            let watcher = Watcher { job: &job, stop };
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&job, Context::new(&watcher))));
            drop(place);
            // A cancelled job has said so already, and may have been started again since.
            if !watcher.is_cancelled() {
                let outcome = outcome.unwrap_or_else(|_| Err(Error::failed("internal error")));
                job.update(|state| {
                    state.phase = if outcome.is_ok() {
                        Phase::Done
                    } else {
                        Phase::Failed
                    };
                    state.error = outcome.err().map(|it| it.to_string());
                });
            }
        });
        Ok(())
    }

    pub fn cancel(&self) {
        self.update(|state| {
            if matches!(state.phase, Phase::Running | Phase::Waiting) {
                state.stop.stop();
                state.phase = Phase::Cancelled;
            }
        });
    }

    /// Gives quick work the time to end, so that the page need not ask twice.
    pub fn settle(&self) -> Phase {
        let is_running = |it: &mut State| it.phase == Phase::Running;
        let waited =
            (self.changed).wait_timeout_while(self.state(), Duration::from_millis(150), is_running);
        waited.unwrap_or_else(PoisonError::into_inner).0.phase
    }

    pub fn brief(&self) -> Value {
        json!({ "id": self.id, "kind": self.kind, "title": self.title, "phase": self.state().phase })
    }

    /// With its entries from `first` on.
    pub fn report(&self, first: usize) -> Value {
        let state = self.state();
        json!({
            "id": self.id, "kind": self.kind, "title": self.title, "command": self.command,
            "settings": self.settings, "phase": state.phase, "error": state.error,
            "done": state.progress[0], "total": state.progress[1], "status": state.status,
            "notes": state.notes, "summary": state.summary, "version": state.version,
            "count": state.entries.len(),
            "entries": Vec::from_iter(state.entries.iter().skip(first).take(PAGE).map(|it| &it.brief)),
        })
    }

    pub fn entry(&self, index: usize) -> Result<Arc<Entry>, Refusal> {
        let entry = self.state().entries.get(index).cloned();
        entry.ok_or_else(|| Refusal::missing("this result has no such item"))
    }
}

impl Notes for Job {
    fn note(&self, text: &str) {
        let (text, notes) = (shortened(text, 1000), &mut self.state().notes);
        match notes.len() {
            _ if notes.contains(&text) => {}
            ..MAX_NOTES => notes.push(text),
            MAX_NOTES => notes.push("there are more notes, which the command prints".to_owned()),
            _ => {}
        }
    }
}

/// For work that is done within a request.
impl Observer for Job {}

struct Watcher<'a> {
    job: &'a Job,
    stop: StopFlag,
}

impl Notes for Watcher<'_> {
    fn note(&self, text: &str) {
        self.job.note(text);
    }
}

impl Observer for Watcher<'_> {
    fn progress(&self, done: u64, total: u64) {
        self.job.state().progress = [done, total];
    }

    fn status(&self, text: &str) {
        text.clone_into(&mut self.job.state().status);
    }

    fn totals(&self, totals: &Totals) {
        self.job.state().summary = spoof::tournament::so_far(totals);
    }

    fn is_cancelled(&self) -> bool {
        self.stop.is_stopped()
    }

    fn stop_flag(&self) -> Option<StopFlag> {
        Some(self.stop.clone())
    }
}

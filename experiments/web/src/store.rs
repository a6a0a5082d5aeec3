//! The jobs that the server keeps, so that a page can be reloaded.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parlor_formats::records::shortened;
use parlor_formats::settings::Settings;
use parlor_jobs::{Context, Result};
use serde_json::Value;

use crate::job::{Job, Phase};
use crate::limits::{MAX_GAMES, MAX_KEPT, MAX_MEMORY, MAX_RUNNING, MEGABYTE, Quota, Share};
use crate::reply::{Answer, Refusal};

pub struct Store {
    /// The oldest first.
    jobs: Mutex<Vec<(Arc<Job>, Share)>>,
    threads: usize,
    pub running: Quota,
    games: Quota,
    kept: Quota,
    memory: Quota,
}

/// A job that is yet to be started.
pub struct Plan {
    pub kind: &'static str,
    pub title: String,
    pub command: String,
    pub settings: Settings,
    /// The bytes of its uploads.
    pub size: usize,
}

/// A number that nobody can foresee.
pub fn random() -> u64 {
    RandomState::new().hash_one(())
}

impl Store {
    pub fn new(threads: Option<usize>) -> Self {
        let megabytes = MAX_MEMORY / MEGABYTE;
        Self {
            jobs: Mutex::default(),
            threads: threads.unwrap_or(0),
            running: Quota::new(
                MAX_RUNNING,
                format!("{MAX_RUNNING} jobs are running; wait for one, or cancel it"),
            ),
            games: Quota::new(MAX_GAMES, format!("{MAX_GAMES} tables are open; leave one")),
            kept: Quota::new(
                MAX_KEPT,
                format!("it keeps {MAX_KEPT} results; remove some"),
            ),
            memory: Quota::new(
                MAX_MEMORY,
                format!("its results fill {megabytes} MB; remove some"),
            ),
        }
    }

    fn jobs(&self) -> MutexGuard<'_, Vec<(Arc<Job>, Share)>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A job that fails at once, with nothing to show, is refused and not kept.
    pub fn start(
        &self,
        plan: Plan,
        work: impl FnOnce(&Arc<Job>, Context) -> Result<()> + Send + 'static,
    ) -> Answer {
        let (kept, is_game) = (self.kept.take(1)?, plan.kind == "play");
        let place = if is_game { &self.games } else { &self.running }.take(1)?;
        let job = Arc::new(Job {
            // An old address must not lead to another result once the server is started again.
            id: format!("{:016x}", random()),
            kind: plan.kind,
            title: shortened(&plan.title, 80),
            command: plan.command,
            settings: plan.settings,
            threads: self.threads,
            memory: self.memory.clone(),
            state: Mutex::default(),
            changed: Default::default(),
        });
        job.hold(plan.size)?;
        job.start(place, work)?;
        if job.settle() == Phase::Failed && job.state().entries.is_empty() {
            return Err(Refusal::wrong(job.state().error.take().unwrap_or_default()));
        }
        self.jobs().push((job.clone(), kept));
        Ok(job.brief().into())
    }

    pub fn find(&self, id: &str) -> Result<Arc<Job>, Refusal> {
        let job = self
            .jobs()
            .iter()
            .find(|it| it.0.id == id)
            .map(|it| it.0.clone());
        job.ok_or_else(|| {
            Refusal::missing("this result is gone: it was removed, or the server was started again")
        })
    }

    /// The newest first.
    pub fn list(&self) -> Value {
        self.jobs().iter().rev().map(|it| it.0.brief()).collect()
    }

    pub fn remove(&self, id: &str) {
        (self.jobs().extract_if(.., |it| it.0.id == id)).for_each(|it| it.0.cancel());
    }
}

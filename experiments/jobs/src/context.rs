//! What every job is given besides its request, and how it reports to whoever runs it.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parlor_formats::policy::PolicyFile;
use parlor_formats::{Found, Input, Notes, ReadOptions, Reader, find_files};
use parlor_life::StopFlag;
use parlor_strategies::{Program, Totals};

use crate::checkpoint::{Invocation, Shard};
use crate::store::{Folder, Guard};
use crate::{Error, Result};

/// Follows a job, and may cancel it. It is called often, from any thread.
pub trait Observer: Notes {
    /// `total` may grow, as when a batch finds more items.
    fn progress(&self, _done: u64, _total: u64) {}

    /// A few words on the present stage, such as the NashConv so far.
    fn status(&self, _text: &str) {}

    /// Now and then in a long stage, its progress in words, for where no bar can be shown.
    fn milestone(&self, _text: &str) {}

    fn stage_ended(&self) {}

    /// A tournament's totals have grown.
    fn totals(&self, _: &Totals) {}

    /// Once this is true, a solve returns its best policy so far, and other jobs
    /// [`Error::Cancelled`]. What a checkpoint has kept can be resumed.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// A flag that is set on cancelling, for work that cannot call [`is_cancelled`](Self::is_cancelled).
    fn stop_flag(&self) -> Option<StopFlag> {
        None
    }

    /// An external bot is about to run. A front that may exit at once must shut it down first.
    fn program_entered(&self, _: &Program) {}
}

impl Observer for () {}

#[derive(Clone)]
pub struct Context<'a> {
    pub seed: u64,
    pub read: ReadOptions<'a>,
    pub observer: &'a dyn Observer,
    pub guard: Guard,
    /// Where checkpoints and a batch's pictures are kept.
    pub out: Option<Folder>,
    /// Do only this part of the work, and keep it in `out`.
    pub shard: Option<Shard>,
    /// Answer only this item of a batch, counted from 0.
    pub only: Option<u64>,
    /// Go on from the checkpoint in `out`.
    pub resume: bool,
    /// A job that can be sharded only tells `guard` what it reads, and is then cancelled.
    pub dry_run: bool,
    /// The request in words, by which a checkpoint knows its own run from another.
    pub invocation: Invocation,
}

impl<'a> Context<'a> {
    pub fn new(observer: &'a dyn Observer) -> Self {
        let read = ReadOptions {
            notes: observer,
            ..Default::default()
        };
        Self {
            seed: 0,
            read,
            observer,
            guard: Guard::default(),
            out: None,
            shard: None,
            only: None,
            resume: false,
            dry_run: false,
            invocation: Invocation::default(),
        }
    }

    /// The files that `inputs` stand for. What an earlier run wrote among them is no input.
    pub(crate) fn find<R: Reader>(&self, inputs: &[Input]) -> Result<Vec<Found>> {
        let is_output = |path: &Path| self.out.as_ref().is_some_and(|out| out.is_output(path));
        let found = find_files(inputs, R::EXTENSIONS, is_output, self.observer);
        // If the output folder has nothing else, then its results were meant as the input.
        let mut empty = found
            .iter()
            .filter(|it| it.failure.is_some())
            .filter_map(|it| it.input.path());
        if let Some(folder) = empty.find(|path| self.out.as_ref().is_some_and(|it| it.is_at(path)))
        {
            return Err(Error::write(
                folder,
                "it is the input, and holds only what --out would replace",
            ));
        }
        self.guard.reads(found.iter().map(|file| &file.input))?;
        Ok(found)
    }

    pub(crate) fn read_policy(&self, input: &Input) -> Result<PolicyFile> {
        self.guard.reads([input])?;
        Ok(PolicyFile::read(input, self.read)?)
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        match self.observer.is_cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    pub(crate) fn stage(&self, total: u64) -> Stage<'a> {
        Stage {
            observer: self.observer,
            done: AtomicU64::new(0),
            total: AtomicU64::new(total),
        }
    }
}

/// Counts the steps of one stage of a job, which ends when this is dropped.
pub(crate) struct Stage<'a> {
    pub observer: &'a dyn Observer,
    done: AtomicU64,
    total: AtomicU64,
}

impl Stage<'_> {
    pub fn extend(&self, steps: u64) {
        self.total.fetch_add(steps, Relaxed);
    }

    /// Returns whether to go on.
    pub fn advance(&self, steps: u64) -> bool {
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        self.observer.progress(done, self.total.load(Relaxed));
        !self.observer.is_cancelled()
    }

    pub fn try_advance(&self, steps: u64) -> Result<()> {
        self.advance(steps).then_some(()).ok_or(Error::Cancelled)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.observer.stage_ended();
    }
}

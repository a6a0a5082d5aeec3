//! Limits on work and memory.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Lets another thread use up all the work allowed. Its clones are the same flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    /// Stops the work that watches this flag, soon and for good.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl PartialEq for StopFlag {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for StopFlag {}

/// A limit that a run has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitExceeded {
    /// The pattern does not fit in the memory allowed.
    #[error("the pattern does not fit in the memory allowed")]
    Memory,
    /// There are too many cells to list one by one.
    #[error("the pattern has too many cells to list; only macrocell can hold it")]
    Cells,
    /// The bounding box is too large to write one character a cell, or too wide for Golly to read.
    #[error("the pattern is too spread out for plaintext; RLE or macrocell can hold it")]
    Area,
    /// A cell is too far out.
    #[error("a cell is too far from the origin")]
    Coordinates,
    /// The generation count is too large.
    #[error("the generation count would pass 2^120")]
    Generations,
    /// The population is too large.
    #[error("the population has passed 2^128")]
    Population,
    /// A cell lies off the rule's finite board.
    #[error("a cell lies off the board")]
    Board,
    /// The work allowed is used up.
    #[error("the work allowed is used up")]
    Work,
}

/// Work that may still be done, in units of about one tile step. It is counted and not timed, so
/// results are the same on every machine.
pub(crate) struct Budget(Cell<u64>, Option<StopFlag>);

impl Budget {
    pub fn new(work: u64) -> Self {
        Self::stoppable(work, None)
    }

    pub fn stoppable(work: u64, stop: Option<StopFlag>) -> Self {
        Self(Cell::new(work), stop)
    }

    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    pub fn left(&self) -> u64 {
        self.0.get()
    }

    pub fn spend(&self, work: u64) -> Result<(), LimitExceeded> {
        let is_stopped = self.1.as_ref().is_some_and(StopFlag::is_stopped);
        let work = if is_stopped { u64::MAX } else { work };
        self.0.set(self.left().saturating_sub(work));
        if self.left() == 0 {
            Err(LimitExceeded::Work)
        } else {
            Ok(())
        }
    }

    /// Runs `attempt` with a sub-budget of at most `work`. Gives `None` if it reaches that or any
    /// other limit, and fails only if the whole budget is used up.
    pub fn attempt<T>(
        &self,
        work: u64,
        attempt: impl FnOnce(&Self) -> Result<T, LimitExceeded>,
    ) -> Result<Option<T>, LimitExceeded> {
        let allowed = work.min(self.left());
        let share = Self::stoppable(allowed, self.1.clone());
        let outcome = attempt(&share).ok();
        self.spend(allowed - share.left())?;
        Ok(outcome)
    }
}

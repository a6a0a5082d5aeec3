//! A budget for the work that grows with a figure's detail. It is counted and not timed, so results
//! are the same on every machine.
//!
//! The unit is about one test of a point against a side. The charges for other steps were fitted to
//! their CPU time on stars, combs, noisy outlines and figures with room to spare.

use std::cell::Cell;

/// The default limit, which takes a second or two.
pub(crate) const MAX_WORK: u64 = 1_000_000_000;

/// The work done so far, and its limit.
pub(crate) struct Work {
    done: Cell<u64>,
    limit: u64,
}

impl Default for Work {
    fn default() -> Self {
        Self::new(MAX_WORK)
    }
}

impl Work {
    pub fn new(limit: u64) -> Self {
        let done = Cell::new(0);
        // Below the greatest count, so that any budget can be exhausted.
        let limit = limit.min(u64::MAX - 1);
        Self { done, limit }
    }

    pub fn charge(&self, amount: usize) {
        self.done.update(|done| done.saturating_add(amount as u64));
    }

    /// As [`charge`](Self::charge), but `None` once the limit is passed.
    pub fn spend(&self, amount: usize) -> Option<()> {
        self.charge(amount);
        (!self.is_spent()).then_some(())
    }

    pub fn done(&self) -> u64 {
        self.done.get()
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.done())
    }

    pub fn is_spent(&self) -> bool {
        self.done.get() > self.limit
    }

    /// Runs `part` with a budget of its own, of at most `limit`, and charges what it did.
    pub fn share<T>(&self, limit: u64, part: impl FnOnce(&Self) -> T) -> T {
        let share = Self::new(limit.min(self.left()));
        let result = part(&share);
        self.done
            .update(|done| done.saturating_add(share.done.get()));
        result
    }

    /// Uses up the rest, for a step that cannot be finished.
    pub fn exhaust(&self) {
        self.done.set(u64::MAX);
    }
}

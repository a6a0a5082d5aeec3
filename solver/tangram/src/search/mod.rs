//! The three searches for layouts, and the budget that they share.

pub(crate) mod exact;
pub(crate) mod lattice;
pub(crate) mod tolerant;

use std::ops::ControlFlow;

/// Why a search ended early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The visitor needs no more layouts.
    Done,
    /// The limit on placements was reached.
    OutOfBudget,
    /// The outline has too much detail; see `Target::is_too_complex`.
    TooRagged,
}

/// Counts the pieces that are laid down.
pub(crate) struct Budget {
    spent: u64,
    limit: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { spent: 0, limit }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spend(&mut self) -> ControlFlow<Halt> {
        if self.spent == self.limit {
            return ControlFlow::Break(Halt::OutOfBudget);
        }
        self.spent += 1;
        ControlFlow::Continue(())
    }
}

//! The searches for layouts, and the budget that they share.

pub(crate) mod exact;
pub(crate) mod lattice;
pub(crate) mod octilinear;
pub(crate) mod tolerant;

use std::ops::ControlFlow;
use std::rc::Rc;

use crate::work::Work;

pub(crate) const DEFAULT_PLACEMENTS: u64 = 1_000_000;

/// Why a search ended early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The visitor needs no more layouts.
    Done,
    /// A limit on placements, work or detail was reached.
    OutOfBudget,
}

/// Counts the pieces that are laid down, and the work that goes with them.
pub(crate) struct Budget {
    spent: u64,
    limit: u64,
    pub work: Rc<Work>,
}

impl Budget {
    /// `work` is the limit on work at the default limit on placements. A higher one raises it in
    /// proportion.
    pub fn new(limit: u64, work: u64) -> Self {
        let work = (limit.max(DEFAULT_PLACEMENTS)).saturating_mul(work / DEFAULT_PLACEMENTS);
        Self {
            spent: 0,
            limit,
            work: Rc::new(Work::new(work)),
        }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts one placement, which leads to this much `work`.
    pub fn spend(&mut self, work: usize) -> ControlFlow<Halt> {
        if self.spent == self.limit || self.work.spend(work).is_none() {
            return ControlFlow::Break(Halt::OutOfBudget);
        }
        self.spent += 1;
        ControlFlow::Continue(())
    }
}

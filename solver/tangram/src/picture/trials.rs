//! The budget of the many searches that reading one picture takes.
//!
//! A fit is nearly always found at once, and it is failure that takes long. So the more a picture's
//! searches have cost, the less the next one may.

use std::cell::Cell;

use crate::solve::{closest_fit, solve_and_work};
use crate::work::MAX_WORK;
use crate::{Answer, Miss, Options, Silhouette};

/// The most and the least work that one search is allowed.
const FIRST: u64 = MAX_WORK / 40;
const LEAST: u64 = FIRST / 8;
/// The work after which the allowance has halved.
const PATIENCE: u64 = 2 * FIRST;

#[derive(Default)]
pub(super) struct Trials {
    done: Cell<u64>,
}

impl Trials {
    fn allowance(&self) -> u64 {
        (FIRST * PATIENCE / PATIENCE.saturating_add(self.done.get())).max(LEAST)
    }

    fn charged<T>(&self, (result, work): (T, u64), allowance: u64) -> T {
        self.done.update(|done| done + work.min(allowance));
        result
    }

    /// `None` unless it is feasible.
    pub fn fit(&self, silhouette: &Silhouette, options: &Options) -> Option<Answer> {
        let allowance = self.allowance();
        let options = options.clone().with_max_work(allowance);
        let answer = self.charged(solve_and_work(silhouette, &options), allowance);
        answer.verdict.pieces().is_some().then_some(answer)
    }

    pub fn closest_fit(&self, silhouette: &Silhouette, options: &Options) -> Option<Miss> {
        let allowance = 3 * self.allowance();
        let options = options.clone().with_max_work(allowance);
        self.charged(closest_fit(silhouette, &options), allowance)
    }
}

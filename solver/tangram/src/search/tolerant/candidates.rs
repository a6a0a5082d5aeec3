//! Deciding which proposed layouts to relax, and how hard.
//!
//! A layout that missed by far is not relaxed again. Those that came closest are restarted from
//! random perturbations, to escape local minima.

use std::ops::ControlFlow;

use super::{Relaxation, Target, Visit};
use crate::Placed;
use crate::pieces::Tile;
use crate::search::Halt;

/// A layout that fits within this multiple of the tolerance might fit within the tolerance itself
/// after a better relaxation. So a figure is infeasible only if no layout does.
pub(crate) const MARGIN: f64 = 1.25;

/// A layout estimated to need over this multiple of the tolerance is not relaxed again.
const FAR: f64 = 1.4;
/// Replaces [`FAR`] once some layout is within the margin, since only a full fit then matters.
const FAR_ONCE_CLOSE: f64 = 1.2;
/// A layout is perturbed only if it is estimated to miss its goal by at most this factor.
const PERTURB_WITHIN: f64 = 1.15;
/// How many layouts are perturbed at most.
const MAX_PERTURBED: usize = 3;
/// How often each is perturbed at most.
const MAX_RESTARTS: u64 = 8;
/// Restarts end once this many have reached the same minimum.
const MAX_REPEATS: u32 = 3;
/// Minima count as the same if they differ by less than this fraction.
const SAME_MINIMUM: f64 = 0.002;
/// Layouts are looked up by linear search, so only this many are remembered.
const MAX_REMEMBERED: usize = 200;

/// The layouts relaxed so far. Different passes often propose the same ones.
pub(crate) struct Candidates<'a> {
    target: &'a Target<'a>,
    tried: Vec<Candidate<'a>>,
    /// Whether one fits at [`MARGIN`] times the tolerance.
    is_close: bool,
}

struct Candidate<'a> {
    proposed: Vec<Tile>,
    /// The best attempt so far.
    relaxation: Relaxation<'a>,
    /// The tolerance that it is estimated to need.
    needed: f64,
}

impl<'a> Candidates<'a> {
    /// Relaxes the layouts that `search` proposes until one fits. Returns how the search ended, the
    /// fit, and whether some layout fits at [`MARGIN`] times the tolerance.
    pub fn fit<T>(
        target: &'a Target<'a>,
        search: impl FnOnce(Visit) -> T,
    ) -> (T, Option<Vec<Placed>>, bool) {
        let mut candidates = Self {
            target,
            tried: Vec::new(),
            is_close: false,
        };
        let mut found = None;
        let outcome = search(&mut |tiles| {
            found = candidates.relax(tiles);
            match found {
                Some(_) => ControlFlow::Break(Halt::Done),
                None => ControlFlow::Continue(()),
            }
        });
        let found = found.or_else(|| candidates.retry_perturbed());
        (outcome, found, candidates.is_close)
    }

    /// The placement, if the layout can be relaxed to within the tolerance.
    fn relax(&mut self, tiles: &[Tile]) -> Option<Vec<Placed>> {
        let tolerance = self.target.tolerance;
        let is_alike = |candidate: &Candidate| {
            (tiles.iter()).all(|tile| {
                candidate
                    .proposed
                    .iter()
                    .any(|it| it.is_near(tile, tolerance))
            })
        };
        self.target.work.charge(2 * self.tried.len() * tiles.len());
        let known = self.tried.iter().position(is_alike);
        if known.is_some_and(|index| self.is_far(self.tried[index].needed)) {
            return None;
        }
        let mut relaxation = Relaxation::new(self.target, tiles);
        let needed = match self.attempt(&mut relaxation) {
            Ok(pieces) => return Some(pieces),
            Err(needed) => needed,
        };
        match known.map(|index| &mut self.tried[index]) {
            Some(candidate) => candidate.keep_if_better(relaxation, needed),
            None => {
                self.tried.truncate(MAX_REMEMBERED - 1);
                let proposed = tiles.to_vec();
                self.tried.push(Candidate {
                    proposed,
                    relaxation,
                    needed,
                });
            }
        }
        None
    }

    fn is_far(&self, needed: f64) -> bool {
        needed > self.target.tolerance * if self.is_close { FAR_ONCE_CLOSE } else { FAR }
    }

    /// Relaxes to the tolerance. On a near failure, also finds out whether the margin is reached.
    fn attempt(&mut self, relaxation: &mut Relaxation) -> Result<Vec<Placed>, f64> {
        let (tolerance, loose) = (self.target.tolerance, MARGIN * self.target.tolerance);
        relaxation.relax(tolerance).or_else(|needed| {
            if self.is_far(needed) || relaxation.relax(loose).is_err() {
                return Err(needed);
            }
            // Relaxing to the margin first also escapes some local minima.
            self.is_close = true;
            relaxation
                .relax(tolerance)
                .map_err(|again| again.min(needed))
        })
    }

    /// Perturbs the closest layouts and relaxes them again, in case they were stuck in a local
    /// minimum short of the margin or of the tolerance.
    fn retry_perturbed(&mut self) -> Option<Vec<Placed>> {
        let (target, tolerance) = (self.target, self.target.tolerance);
        let mut closest = std::mem::take(&mut self.tried);
        closest.sort_by(|a, b| a.needed.total_cmp(&b.needed));
        for candidate in closest.iter_mut().take(MAX_PERTURBED) {
            let mut repeats = 0;
            for seed in 0..MAX_RESTARTS {
                let goal = if self.is_close { 1.0 } else { MARGIN } * tolerance;
                if candidate.needed > PERTURB_WITHIN * goal {
                    break;
                }
                // Alternate between a small move from the best so far and a larger one from the
                // start.
                let (mut relaxation, size) = match seed % 2 {
                    0 => (candidate.relaxation.clone(), tolerance / 2.0),
                    _ => (Relaxation::new(target, &candidate.proposed), tolerance),
                };
                relaxation.perturb(size, seed);
                let outcome = match self.is_close {
                    true => relaxation.relax(tolerance),
                    false => self.attempt(&mut relaxation),
                };
                let needed = match outcome {
                    Ok(pieces) => return Some(pieces),
                    Err(needed) => needed,
                };
                // A minimum that is reached again and again is probably the global one.
                repeats += u32::from((needed / candidate.needed - 1.0).abs() < SAME_MINIMUM);
                candidate.keep_if_better(relaxation, needed);
                if repeats == MAX_REPEATS {
                    break;
                }
            }
        }
        None
    }
}

impl<'a> Candidate<'a> {
    fn keep_if_better(&mut self, relaxation: Relaxation<'a>, needed: f64) {
        if needed < self.needed {
            (self.relaxation, self.needed) = (relaxation, needed);
        }
    }
}

//! Easing the layouts that the walks propose, with effort that goes by how close each comes.

use super::{Fit, Target};
use crate::Placed;
use crate::pieces::Tile;

/// A layout that fits within this many times the tolerance might yet be eased into it, so a figure
/// is infeasible only if none does.
pub(crate) const MARGIN: f64 = 1.25;

/// A layout that seems to need more than this many times the tolerance is not eased again.
const FAR: f64 = 1.4;
/// The same once some layout is within the margin, so that only a full success would matter.
const FAR_ONCE_CLOSE: f64 = 1.2;
/// A layout is shaken if it seems to miss its goal by no more than this factor.
const WORTH_SHAKING: f64 = 1.15;
/// How many layouts are shaken at most, and how often each.
const SHAKEN: usize = 3;
const SHAKES: u64 = 8;
/// Shaking ends once this many outcomes are within this share of the best.
const RETURNS: u32 = 3;
const SAME: f64 = 0.002;
/// Layouts are looked up one by one, so only this many are remembered.
const MAX_REMEMBERED: usize = 200;

/// What has come of the layouts so far. Several walks tend to propose the same ones.
pub(crate) struct Trials<'a> {
    target: &'a Target<'a>,
    tried: Vec<Trial<'a>>,
    /// Whether one fits at [`MARGIN`] times the tolerance.
    pub is_close: bool,
}

struct Trial<'a> {
    proposed: Vec<Tile>,
    /// The best attempt, and the tolerance that it seems to need.
    fit: Fit<'a>,
    needed: f64,
}

impl<'a> Trials<'a> {
    pub fn new(target: &'a Target<'a>) -> Self {
        Self {
            target,
            tried: Vec::new(),
            is_close: false,
        }
    }

    /// The layout, if it can be eased into the tolerance.
    pub fn ease(&mut self, tiles: &[Tile]) -> Option<Vec<Placed>> {
        let tolerance = self.target.tolerance;
        let is_alike = |trial: &Trial| {
            (tiles.iter()).all(|tile| trial.proposed.iter().any(|it| it.is_near(tile, tolerance)))
        };
        let known = self.tried.iter().position(is_alike);
        if known.is_some_and(|index| self.is_far(self.tried[index].needed)) {
            return None;
        }
        let mut fit = Fit::new(self.target, tiles);
        let needed = match self.attempt(&mut fit) {
            Ok(pieces) => return Some(pieces),
            Err(needed) => needed,
        };
        match known.map(|index| &mut self.tried[index]) {
            Some(trial) => trial.keep_if_better(fit, needed),
            None => {
                self.tried.truncate(MAX_REMEMBERED - 1);
                let proposed = tiles.to_vec();
                self.tried.push(Trial {
                    proposed,
                    fit,
                    needed,
                });
            }
        }
        None
    }

    fn is_far(&self, needed: f64) -> bool {
        needed > self.target.tolerance * if self.is_close { FAR_ONCE_CLOSE } else { FAR }
    }

    fn attempt(&mut self, fit: &mut Fit) -> Result<Vec<Placed>, f64> {
        let (tolerance, loose) = (self.target.tolerance, MARGIN * self.target.tolerance);
        fit.ease(tolerance).or_else(|needed| {
            if self.is_far(needed) || fit.ease(loose).is_err() {
                return Err(needed);
            }
            // Easing in two stages also gets out of some local minima.
            self.is_close = true;
            fit.ease(tolerance).map_err(|again| again.min(needed))
        })
    }

    /// Shakes the layouts that came closest, in case they are only stuck short of the margin, or
    /// of the tolerance.
    pub fn persist(&mut self) -> Option<Vec<Placed>> {
        let (target, tolerance) = (self.target, self.target.tolerance);
        let mut closest = std::mem::take(&mut self.tried);
        closest.sort_by(|a, b| a.needed.total_cmp(&b.needed));
        for trial in closest.iter_mut().take(SHAKEN) {
            let mut returns = 0;
            for seed in 0..SHAKES {
                let goal = if self.is_close { 1.0 } else { MARGIN } * tolerance;
                if trial.needed > WORTH_SHAKING * goal {
                    break;
                }
                // By turns a small move from the best so far, and a fresh start.
                let (mut fit, reach) = match seed % 2 {
                    0 => (trial.fit.clone(), tolerance / 2.0),
                    _ => (Fit::new(target, &trial.proposed), tolerance),
                };
                fit.shake(reach, seed);
                let outcome = match self.is_close {
                    true => fit.ease(tolerance),
                    false => self.attempt(&mut fit),
                };
                let needed = match outcome {
                    Ok(pieces) => return Some(pieces),
                    Err(needed) => needed,
                };
                // Coming back to the same figure time after time shows that it is the least.
                returns += u32::from((needed / trial.needed - 1.0).abs() < SAME);
                trial.keep_if_better(fit, needed);
                if returns == RETURNS {
                    break;
                }
            }
        }
        None
    }
}

impl<'a> Trial<'a> {
    fn keep_if_better(&mut self, fit: Fit<'a>, needed: f64) {
        if needed < self.needed {
            (self.fit, self.needed) = (fit, needed);
        }
    }
}

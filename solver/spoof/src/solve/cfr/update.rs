//! The regret update of one information set, in three variants.
//!
//! - CFR+ (Tammelin, 2014, "Solving Large Imperfect Information Games Using CFR+").
//! - Discounted CFR with α = 1.5, β = 0 and γ = 2 (Brown and Sandholm, 2019, "Solving
//!   Imperfect-Information Games via Discounted Regret Minimization").
//! - Predictive CFR+ (Farina, Kroer and Sandholm, 2021, "Faster Game Solving via Predictive
//!   Blackwell Approachability: Connecting Regret Matching and Mirror Descent").
//!
//! The predictive variant departs from its paper in three ways. It uses the current strategy and
//! not the average. It weights the prediction, where the paper's weight is 1. And it damps cycling
//! with a quadratic penalty on the distance from a moving reference strategy, in the spirit of the
//! reward transformation of Perolat and others (2021, "From Poincaré Recurrence to Convergence in
//! Imperfect Information Games: Finding Equilibrium via Regularization").

use super::tree::{Arrays, RegretNode};
use crate::{CallSet, CfrVariant};

/// The predictive variant evaluates its pruned actions in one iteration of this many.
const UNPRUNED_EVERY: u64 = 4;

/// The parameters of the update. Values and regrets are in units of the seat's largest gain. Only
/// `initial_regret` and `fist_damping` affect the averaging variants.
#[derive(Clone, Copy)]
pub(super) struct Parameters {
    /// The weight of the penalty on the distance from the reference strategy.
    regularisation: f64,
    /// The step by which the reference strategy moves towards the current one in each iteration.
    reference_rate: f32,
    /// The regret that a new information set starts with, shared out by its initial strategy. This
    /// warm start keeps the first update from discarding that strategy.
    initial_regret: f64,
    /// The weight of the prediction, which is the latest instantaneous regret.
    prediction_weight: f64,
    /// Multiplies `regularisation` and `initial_regret` for fists, which cycle more than calls do.
    pub fist_damping: f64,
}

impl Parameters {
    /// Far from an equilibrium the iterates cycle little, so for a loose target only the fists need
    /// damping. Tuned on three-player rounds of 6 to 9 tokens, under both rules for calls.
    pub const LIGHT: Self = Self {
        regularisation: 0.036,
        reference_rate: 0.07,
        initial_regret: 0.5,
        prediction_weight: 0.7,
        fist_damping: 3.5,
    };

    /// Strong regularisation converges quickly, and weak regularisation with a slow reference gets
    /// closer. Late sweeps alternate between two settings, since a state that cycles under one
    /// often converges under the other. All three columns were tuned on games of four and five
    /// players.
    pub fn for_sweep(sweep: u32) -> Self {
        let (regularisation, reference_rate, initial_regret) = match sweep {
            0 | 1 => (0.25, 0.04, 1.0),
            2 | 3 => (0.12, 0.03, 1.5),
            _ if sweep.is_multiple_of(2) => (0.12, 0.01, 2.0),
            _ => (0.15, 0.02, 1.0),
        };
        Self {
            regularisation,
            reference_rate,
            initial_regret,
            prediction_weight: 2.0,
            fist_damping: 1.5,
        }
    }
}

/// One iteration's settings.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub variant: CfrVariant,
    /// The iteration's number, from 1.
    pub iteration: u64,
    pub parameters: Parameters,
    /// The one seat to update, or `None` for all.
    pub seat: Option<usize>,
}

impl Update {
    pub fn includes(self, seat: usize) -> bool {
        self.seat.is_none_or(|only| only == seat)
    }

    /// Whether the result is the average of all iterates.
    pub fn averages(self) -> bool {
        self.variant != CfrVariant::Predictive
    }

    /// Whether this iteration evaluates every action. The others prune the actions with no
    /// probability and no positive regret, which are most of the work and seldom matter.
    pub fn is_unpruned(self) -> bool {
        self.averages() || self.iteration % UNPRUNED_EVERY == 1
    }

    /// Updates the information set of one `hand`, and adds its actions to the node's `support` and
    /// `active` sets.
    ///
    /// `held` is the seat's own probability of that hand, which weights the average strategy.
    /// `values` has the counterfactual values, indexed like the node's arrays. `scale` is the
    /// seat's largest gain times the others' reach probability.
    pub fn apply(
        self,
        regrets: &mut RegretNode,
        hand: usize,
        held: f64,
        legal: CallSet,
        values: &[f64],
        scale: f64,
    ) {
        let hands = regrets.hands;
        let Arrays {
            strategy,
            regret,
            average,
        } = regrets.arrays();
        let indices = || {
            legal
                .iter()
                .map(|action| usize::from(action) * hands + hand)
        };
        let Parameters {
            regularisation,
            reference_rate,
            initial_regret,
            prediction_weight,
            ..
        } = self.parameters;
        let time = self.iteration as f64;
        let regularisation = if self.variant == CfrVariant::Predictive {
            regularisation * scale
        } else {
            0.0
        };
        let regularised = |index: usize, strategy: f32, average: f32| {
            values[index] + regularisation * f64::from(average - strategy)
        };
        let (mut expected, mut is_new) = (0.0, true);
        for index in indices() {
            expected +=
                f64::from(strategy[index]) * regularised(index, strategy[index], average[index]);
            is_new &= regret[index] == 0.0;
        }
        let (mut weights, mut total) = ([0.0f32; 64], 0.0);
        for (index, weight) in indices().zip(&mut weights) {
            let instant = regularised(index, strategy[index], average[index]) - expected;
            let sum = instant
                + if is_new {
                    initial_regret * scale * f64::from(strategy[index])
                } else {
                    regret[index].into()
                };
            // The regret to store, and the regret that the next strategy is proportional to.
            let (kept, next) = match self.variant {
                CfrVariant::Predictive => {
                    (sum.max(0.0), sum.max(0.0) + prediction_weight * instant)
                }
                CfrVariant::Plus => (sum.max(0.0), sum),
                CfrVariant::Discounted if sum > 0.0 => {
                    (sum / (1.0 + 1.0 / (time * time.sqrt())), sum)
                }
                CfrVariant::Discounted => (sum / 2.0, sum),
            };
            (regret[index], *weight) = (kept as f32, next.max(0.0) as f32);
            total += *weight;
        }
        let (mut support, mut active) = (CallSet::default(), CallSet::default());
        for ((action, index), weight) in legal.iter().zip(indices()).zip(weights) {
            if total > 1e-30 {
                strategy[index] = weight / total;
            }
            support.0 |= u64::from(strategy[index] > 0.0) << action;
            active.0 |= u64::from(regret[index] > 0.0) << action;
            average[index] = match self.variant {
                // Cut off the decay before it reaches subnormal numbers, which are slow.
                CfrVariant::Predictive if average[index] < 1e-9 => reference_rate * strategy[index],
                CfrVariant::Predictive => {
                    average[index] + reference_rate * (strategy[index] - average[index])
                }
                CfrVariant::Plus => average[index] + (time * held) as f32 * strategy[index],
                CfrVariant::Discounted => {
                    average[index] + (time * time * held) as f32 * strategy[index]
                }
            };
        }
        regrets.support.0 |= support.0;
        regrets.active.0 |= support.0 | active.0;
    }
}

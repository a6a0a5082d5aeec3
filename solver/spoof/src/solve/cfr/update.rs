//! The regret update of an information set, in three variants.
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

use rand::{Rng, RngExt};

use super::lanes::Lanes;
use super::tree::Action;
use crate::{CallSet, CfrVariant};

/// The predictive variant evaluates its pruned actions in one iteration of this many.
const UNPRUNED_EVERY: u64 = 4;

/// The parameters of the update. Values and regrets are in units of the seat's largest gain. Only
/// `initial_regret` and `fist_damping` affect the averaging variants.
#[derive(Clone, Copy)]
pub(super) struct Parameters {
    /// The weight of the penalty on the distance from the reference strategy.
    regularisation: f32,
    /// The step by which the reference strategy moves towards the current one in each iteration.
    reference_rate: f32,
    /// The regret that a new information set starts with, shared out by its initial strategy. This
    /// warm start keeps the first update from discarding that strategy.
    initial_regret: f32,
    /// The weight of the prediction, which is the latest instantaneous regret.
    prediction_weight: f32,
    /// Multiplies `regularisation` and `initial_regret` for fists, which cycle more than calls do.
    pub fist_damping: f32,
}

impl Parameters {
    /// Far from an equilibrium the iterates cycle little, so at first only the fists need damping.
    /// Later sweeps get closer with a slower reference. A state that cycles under one setting often
    /// converges under another, so they alternate between two, and in the end are varied at random.
    /// All were tuned on games of three to five players, under several rules.
    pub fn for_sweep(sweep: u32, rng: &mut impl Rng) -> Self {
        let mut settings = match sweep {
            0..=2 => [0.036, 0.07, 0.5, 0.7, 3.5],
            3 => [0.045, 0.025, 0.5, 0.8, 3.5],
            _ if sweep.is_multiple_of(2) => [0.03, 0.005, 0.6, 1.0, 3.0],
            _ => [0.06, 0.01, 0.6, 1.0, 1.5],
        };
        if sweep > 5 {
            (settings.iter_mut()).for_each(|it| *it *= rng.random_range(0.6..1.5));
        }
        let [
            regularisation,
            reference_rate,
            initial_regret,
            prediction_weight,
            fist_damping,
        ] = settings;
        Self {
            regularisation,
            reference_rate,
            initial_regret,
            prediction_weight,
            fist_damping,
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

    /// Updates the information sets of four hands. `scratch` has room for every action.
    #[inline(always)]
    pub fn apply(
        &self,
        node: &mut [Action],
        choices: Choices,
        scratch: &mut [Lanes; 64],
    ) -> Updated {
        let Parameters {
            regularisation,
            reference_rate,
            initial_regret,
            prediction_weight,
            ..
        } = self.parameters;
        let (legal, values) = (&choices.legal[..node.len()], &choices.values[..node.len()]);
        let actions = || choices.actions.iter().map(usize::from);
        let regularisation = if self.averages() {
            0.0
        } else {
            regularisation * choices.scale
        };
        let (mut expected, mut regrets) = (Lanes::ZERO, Lanes::ZERO);
        for index in actions() {
            let it = &node[index];
            scratch[index] = values[index] + (it.average - it.strategy) * regularisation;
            expected += it.strategy * scratch[index];
            regrets |= it.regret;
        }
        let warm_start = regrets.simd_eq(0.0) & Lanes::splat(initial_regret * choices.scale);
        let (time, mut total) = (self.iteration as f32, Lanes::ZERO);
        for index in actions() {
            let (it, instant) = (&mut node[index], (scratch[index] - expected) & legal[index]);
            let sum = instant + it.regret + warm_start * it.strategy;
            let positive = sum.fast_max(Lanes::ZERO);
            // The regret to store, and the regret that the next strategy is proportional to.
            (it.regret, scratch[index]) = match self.variant {
                CfrVariant::Predictive => (
                    positive,
                    (positive + instant * prediction_weight).fast_max(Lanes::ZERO),
                ),
                CfrVariant::Plus => (positive, positive),
                CfrVariant::Discounted => {
                    let discount = 1.0 / (1.0 + 1.0 / (time * time.sqrt()));
                    (positive * discount + (sum - positive) * 0.5, positive)
                }
            };
            total += scratch[index];
        }
        // Where no action has any weight, the strategy stays.
        let has_weight = total.simd_gt(1e-30);
        let scale = has_weight & (Lanes::ONE / total);
        let mut updated = Updated::default();
        for index in actions() {
            let it = &mut node[index];
            it.strategy = scratch[index] * scale + (!has_weight & it.strategy);
            updated.support.0 |= u64::from(it.strategy.simd_gt(0.0).any()) << index;
            updated.active.0 |= u64::from(it.regret.simd_gt(0.0).any()) << index;
            updated.value += it.strategy * values[index];
            it.average = match self.variant {
                CfrVariant::Predictive => {
                    // Cut off the decay before it reaches subnormal numbers, which are slow.
                    let kept = it.average.simd_gt(1e-9) & it.average;
                    kept + (it.strategy - kept) * reference_rate
                }
                CfrVariant::Plus => it.average + choices.held * it.strategy * time,
                CfrVariant::Discounted => it.average + choices.held * it.strategy * (time * time),
            };
        }
        updated.active.0 |= updated.support.0;
        updated
    }
}

/// What four hands can do in one public state.
#[derive(Clone, Copy)]
pub(super) struct Choices<'a> {
    pub actions: CallSet,
    /// For each action, a mask of the hands that may take it, and its counterfactual values.
    pub legal: &'a [Lanes],
    pub values: &'a [Lanes],
    /// The seat's own probability of each hand, which weights the average strategy.
    pub held: Lanes,
    /// The seat's largest gain times the others' reach probability.
    pub scale: f32,
}

impl Choices<'_> {
    /// The value of the current strategy, and of the best action.
    #[inline(always)]
    pub fn played_and_best(self, node: &[Action]) -> [Lanes; 2] {
        let (mut played, mut best) = (Lanes::ZERO, Lanes::splat(-1e9));
        for index in self.actions.iter().map(usize::from) {
            played += node[index].strategy * self.values[index];
            best = best.fast_max(self.legal[index].select(self.values[index], best));
        }
        [played, best]
    }
}

/// The new strategy's value, and the sets that [`RegretNode`](super::tree::RegretNode) keeps.
#[derive(Default)]
pub(super) struct Updated {
    pub value: Lanes,
    pub support: CallSet,
    pub active: CallSet,
}

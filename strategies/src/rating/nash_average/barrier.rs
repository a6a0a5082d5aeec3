//! The maximum-entropy equilibrium by a logarithmic barrier method on the dual problem (Boyd and
//! Vandenberghe, 2004, "Convex Optimization", chapter 11).
//!
//! With antisymmetric leads A, multipliers λ > 0 stand for the mix p = softmax(Aλ). Newton's method
//! minimises logsumexp(Aλ) + μ Σ (λ − ln λ) as μ shrinks. At a minimum Ap = μ (1 − 1/λ), so nobody
//! leads p by as much as μ. The term μ Σ λ relaxes Ap ≤ 0, which has no interior since pᵀAp = 0.
//!
//! By weak duality, no equilibrium has more entropy than p by over −λᵀAp.

use nalgebra::{DMatrix, DVector};

use super::{ENTROPY_GAP, MAX_LEAD};

/// The barrier μ runs through the powers of ten from 1 down to 10 to the minus this.
const LAST_STAGE: i32 = 13;
/// The Newton steps allowed for each μ. Each costs O(n³) for n entrants.
const MAX_STEPS: usize = 30;
/// Added to the Hessian's diagonal, as a fraction of it, so that rounding leaves it definite.
const RIDGE: f64 = 1e-13;
/// Only a share below this can be taken for a trace that the barrier left.
const MAX_TRACE: f64 = 1e-8;

/// `None` if the steps run out before a mix is certified.
pub(super) fn solve(leads: &DMatrix<f64>) -> Option<DVector<f64>> {
    solve_within(leads, MAX_STEPS)
}

pub(super) fn solve_within(leads: &DMatrix<f64>, max_steps: usize) -> Option<DVector<f64>> {
    let leads = leads / leads.amax().max(f64::MIN_POSITIVE);
    let multipliers = DVector::from_element(leads.nrows(), 1.0);
    let mut point = DualPoint {
        logits: &leads * &multipliers,
        multipliers,
    };
    let mut certified = None;
    for stage in 0..=LAST_STAGE {
        let barrier = 0.1f64.powi(stage);
        for _ in 0..max_steps {
            let decrement = point.newton_step(&leads, barrier);
            if !decrement.is_some_and(|decrement| decrement > 0.1 * barrier) {
                break;
            }
        }
        let mix = softmax(&point.logits);
        let against = &leads * &mix;
        let gap = -against.dot(&point.multipliers);
        // An entrant that trails an equilibrium has no share in it. The barrier leaves it a trace.
        let is_trace = |share: f64, lead: f64| share < MAX_TRACE.min(-lead);
        let mix = mix.zip_map(&against, |share, lead| {
            share * f64::from(!is_trace(share, lead))
        });
        let mix = &mix / mix.sum();
        if (&leads * &mix).max() < MAX_LEAD && gap < ENTROPY_GAP {
            certified = Some(mix);
        }
    }
    certified
}

struct DualPoint {
    multipliers: DVector<f64>,
    /// Aλ less a constant. It is updated and never recomputed, since λ grows large and the product
    /// would round differently each time.
    logits: DVector<f64>,
}

impl DualPoint {
    /// Takes a step with an exact line search, and returns the squared Newton decrement.
    fn newton_step(&mut self, leads: &DMatrix<f64>, barrier: f64) -> Option<f64> {
        let mix = softmax(&self.logits);
        let means = leads.tr_mul(&mix);
        let gradient = &means + self.multipliers.map(|m| barrier * (1.0 - 1.0 / m));
        // The Hessian of the first term is the covariance of the rows of A under p.
        let (count, roots) = (mix.len(), mix.map(f64::sqrt));
        let centred = DMatrix::from_fn(count, count, |a, b| roots[a] * (leads[(a, b)] - means[b]));
        let mut hessian = centred.transpose() * &centred;
        let curvature = self.multipliers.map(|m| barrier / (m * m));
        hessian.set_diagonal(&(hessian.diagonal() * (1.0 + RIDGE) + curvature));
        let direction = -hessian.cholesky()?.solve(&gradient);

        let shift = leads * &direction;
        let descends = |length: f64| {
            let multipliers = &self.multipliers + length * &direction;
            let slope = softmax(&(&self.logits + length * &shift)).dot(&shift)
                + barrier * direction.dot(&multipliers.map(|m| 1.0 - 1.0 / m));
            multipliers.min() > 0.0 && slope < 0.0
        };
        let (mut low, mut high) = (0.0, 4.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *(if descends(middle) {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        self.multipliers += low * &direction;
        self.logits += low * shift;
        self.logits.add_scalar_mut(-self.logits.max());
        Some(-gradient.dot(&direction))
    }
}

fn softmax(logits: &DVector<f64>) -> DVector<f64> {
    let largest = logits.max();
    // The floor keeps products of weights clear of subnormal numbers, which are slow.
    let weights = logits.map(|logit| (logit - largest).max(-200.0).exp());
    &weights / weights.sum()
}

//! Distributions over the sum of several hands, and the vector arithmetic for them.
//!
//! The hands are independent, so the distribution of their sum is a convolution. A traversal
//! carries one vector over that sum, and never lists the combinations of hands.

/// Sets `out` to the weights of `a + b`, where `a` and `b` are independent.
pub(crate) fn convolve_into(out: &mut Vec<f64>, a: &[f64], b: &[f64]) {
    out.clear();
    out.resize(a.len() + b.len() - 1, 0.0);
    for (shift, &weight) in b.iter().enumerate() {
        if weight != 0.0 {
            add_scaled(&mut out[shift..], a, weight);
        }
    }
}

/// `to += scale * from`, over the shorter of the two.
#[inline]
pub(crate) fn add_scaled(to: &mut [f64], from: &[f64], scale: f64) {
    for (to, from) in to.iter_mut().zip(from) {
        *to += scale * from;
    }
}

/// The dot product, over the shorter of the two.
#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// For each seat, the distribution of the sum of the hands of all later seats.
pub(crate) fn later_sums(fists: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut sums = vec![vec![1.0]; fists.len()];
    for seat in (1..fists.len()).rev() {
        let (earlier, later) = sums.split_at_mut(seat);
        convolve_into(&mut earlier[seat - 1], &later[0], &fists[seat]);
    }
    sums
}

/// For each sum `s` so far, adds `scale` times the chance that `rest` makes it up to `total`.
#[inline]
pub(crate) fn add_chance_of_total(to: &mut [f64], rest: &[f64], total: usize, scale: f64) {
    let lowest = (total + 1).saturating_sub(rest.len());
    for sum in lowest..to.len().min(total + 1) {
        to[sum] += scale * rest[total - sum];
    }
}

/// The weight with which the other hands, whose sum is distributed as `others`, add to `hand` to
/// give `total`.
#[inline]
pub(crate) fn chance_of_total(others: &[f64], total: u8, hand: usize) -> f64 {
    others
        .get(usize::from(total).wrapping_sub(hand))
        .copied()
        .unwrap_or(0.0)
}

/// Scales non-negative weights to sum to 1. All zeros become equal chances.
pub(crate) fn normalise(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill(1.0 / weights.len() as f64);
    }
}

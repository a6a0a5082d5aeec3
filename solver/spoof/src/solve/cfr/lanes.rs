//! Four hands, or four sums of hands, in one SIMD vector.
//!
//! Only instructions that every processor of a family has are used, and no fused ones, so results
//! are the same everywhere.

pub(super) use wide::f32x4 as Lanes;

use crate::{MAX_TOKENS, MAX_TOTAL};

pub(super) const LANES: usize = 4;
/// The zeros on either side of [`Sums`], which let a vector of hands reach past its ends.
const PADDING: usize = (MAX_TOKENS as usize + 1).next_multiple_of(LANES) + LANES;

#[inline(always)]
pub(super) fn load(values: &[f32], start: usize) -> Lanes {
    Lanes::from_array(
        values[start..start + LANES]
            .try_into()
            .expect("it has the length"),
    )
}

#[inline(always)]
pub(super) fn store(values: &mut [f32], start: usize, lanes: Lanes) {
    values[start..start + LANES].copy_from_slice(lanes.as_array());
}

/// The sum of the lanes, in an order that is the same on every processor.
#[inline(always)]
pub(super) fn total(lanes: Lanes) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// A weight for each sum of some hands.
#[derive(Clone)]
pub(super) struct Sums([f32; MAX_TOTAL as usize + 1 + 2 * PADDING]);

impl Default for Sums {
    fn default() -> Self {
        Self([0.0; _])
    }
}

impl Sums {
    /// From the sum 0 on, with zeros after the last.
    #[inline(always)]
    pub fn weights(&self) -> &[f32] {
        &self.0[PADDING..]
    }

    #[inline(always)]
    pub fn weights_mut(&mut self) -> &mut [f32] {
        &mut self.0[PADDING..]
    }

    /// For each of four hands from `first` on, the weight of the sum that it makes up to `total`.
    #[inline(always)]
    pub fn completing(&self, total: usize, first: usize) -> Lanes {
        let [a, b, c, d] = load(&self.0, PADDING + total - first - (LANES - 1)).to_array();
        Lanes::from_array([d, c, b, a])
    }

    /// Adds `weights` to the sums that [`completing`](Self::completing) reads.
    #[inline(always)]
    pub fn add_completing(&mut self, total: usize, first: usize, weights: Lanes) {
        let sums = &mut self.0[PADDING + total - first - (LANES - 1)..][..LANES];
        for (sum, weight) in sums.iter_mut().rev().zip(weights.to_array()) {
            *sum += weight;
        }
    }

    /// Sets the first `count` sums to the convolution of `earlier` with the weights of more hands.
    #[inline(always)]
    pub fn convolve(&mut self, count: usize, earlier: &Self, more: &[f32]) {
        for start in (PADDING..PADDING + count).step_by(LANES) {
            let mut sums = Lanes::ZERO;
            // Past this, nothing of `earlier` is left under the lanes.
            for (shift, &weight) in more.iter().enumerate().take(start + LANES - PADDING) {
                sums += load(&earlier.0, start - shift) * weight;
            }
            store(&mut self.0, start, sums);
        }
    }
}

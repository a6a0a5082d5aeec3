//! Stepping a whole bitmap, which is quickest when every cell of every generation is to be read.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::kernel::{Circuit, Kernel, Triple, with_kernel};
use crate::shape::{Bitmap, CHUNK};

impl Kernel {
    /// Writes the generation after `now` to `next`, which has the same size. The outermost cells of
    /// `now` must be dead.
    pub fn step(&self, now: &Bitmap, next: &mut Bitmap) {
        with_kernel!(self, simd, circuit => step_with(simd, circuit, now, next))
    }
}

#[inline(always)]
fn step_with<S: Simd>(simd: S, circuit: &impl Circuit, now: &Bitmap, next: &mut Bitmap) {
    let row = |row| [now.chunks(row, 0), now.chunks(row, 1), now.chunks(row, 2)];
    let (above, level, below) = (row(0), row(1), row(2));
    let next = &mut next.chunks_mut()[..level[1].len()];
    for (index, next) in next.iter_mut().enumerate() {
        let rows = [
            triple(simd, above, index),
            triple(simd, level, index),
            triple(simd, below, index),
        ];
        let cells: u64x4<S> = circuit.next(simd, rows).bitcast();
        cells.store_slice(next);
    }
}

#[inline(always)]
fn triple<S: Simd>(simd: S, [west, own, east]: [&[[u64; CHUNK]]; 3], index: usize) -> Triple<S> {
    let own = u64x4::from_slice(simd, &own[index]);
    [
        (own << 1 | u64x4::from_slice(simd, &west[index]) >> 63).bitcast(),
        own.bitcast(),
        (own >> 1 | u64x4::from_slice(simd, &east[index]) << 63).bitcast(),
    ]
}

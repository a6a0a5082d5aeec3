//! The quadtree's leaves: bitmaps of 16 by 16 cells.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::engine::Kernel;
use crate::engine::kernel::{Circuit, with_kernel};

/// Row `4 * lane + group` is the 16 bits from bit `16 * lane` of `leaf[group]`, which matches the
/// kernel's interleaved rows.
pub(crate) type Leaf = [u64; 4];

/// A leaf is 2^4 cells across.
pub(crate) const LEAF_LEVEL: u8 = 4;

pub(crate) fn row(leaf: &Leaf, y: i64) -> u64 {
    leaf[y as usize % 4] >> (y / 4 * 16) & 0xffff
}

/// Adds the cells of `bits` that fit in row `y`.
pub(crate) fn add_row(leaf: &mut Leaf, y: i64, bits: u64) {
    leaf[y as usize % 4] |= (bits & 0xffff) << (y / 4 * 16);
}

/// The leaf at the centre of four, which are in reading order.
pub(super) fn centre([nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
    const LOW: u64 = 0x00ff_00ff_00ff_00ff;
    let between = |west: u64, east: u64| (west >> 8 & LOW) | (east & LOW) << 8;
    std::array::from_fn(|group| {
        between(nw[group], ne[group]) >> 32 | between(sw[group], se[group]) << 32
    })
}

/// The centre of four leaves after `generations`, which is at most eight. This is the base case of
/// HashLife's recursion.
pub(super) fn successor(kernel: &Kernel, leaves: [&Leaf; 4], generations: u32) -> Leaf {
    with_kernel!(kernel, simd, circuit => successor_with(simd, circuit, leaves, generations))
}

#[inline(always)]
fn successor_with<S: Simd>(
    simd: S,
    circuit: &impl Circuit,
    [nw, ne, sw, se]: [&Leaf; 4],
    generations: u32,
) -> Leaf {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (group, rows) in rows.iter_mut().enumerate() {
        let (mut west, mut east) = ([0; 8], [0; 8]);
        for lane in 0..4 {
            let part = |leaf: &Leaf| u32::from((leaf[group] >> (16 * lane)) as u16);
            (west[lane], west[lane + 4]) = (part(nw), part(sw));
            (east[lane], east[lane + 4]) = (part(ne), part(se));
        }
        *rows = u32x8::from_slice(simd, &west) | u32x8::from_slice(simd, &east) << 16;
    }
    for _ in 0..generations {
        rows = circuit.generation(simd, rows);
    }
    let mut leaf = [0; 4];
    for (word, rows) in leaf.iter_mut().zip(rows) {
        for lane in 0..4 {
            *word |= u64::from((rows.as_slice()[lane + 2] >> 8) as u16) << (16 * lane);
        }
    }
    leaf
}

//! Stepping one tile, with no branch that depends on its cells.
//!
//! Everything here must be inlined into the function that chose the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::block::{Block, CORE, CORE_COLUMNS};
use crate::engine::kernel::Circuit;

/// One row of the middle block, with the halo columns of those to its left and right.
#[inline(always)]
fn with_side_halos([left, middle, right]: [&Block; 3], group: usize, lane: usize) -> u32 {
    left.0[group][lane] >> CORE | middle.0[group][lane] | right.0[group][lane] << CORE
}

/// Writes the middle one of three rows of three blocks after one or two generations to `next`, and
/// marks the cells that changed as [`Marks::by_direction`](super::block::Marks::by_direction) does.
#[inline(always)]
pub(super) fn step<S: Simd, const TWICE: bool>(
    simd: S,
    circuit: &impl Circuit,
    [above, [left, middle, right], below]: [[&Block; 3]; 3],
    next: &mut Block,
) -> u32x8<S> {
    let load = |block: &Block, group: usize| u32x8::from_slice(simd, &block.0[group]);
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (group, rows) in rows.iter_mut().enumerate() {
        let mut halo = [0; 8];
        match group {
            0 | 1 => halo[0] = with_side_halos(above, group, 7),
            _ => halo[7] = with_side_halos(below, group, 0),
        }
        let sides = load(left, group) >> CORE as u32 | load(right, group) << CORE as u32;
        *rows = sides | load(middle, group) | u32x8::from_slice(simd, &halo);
    }
    rows = circuit.generation(simd, rows);
    if TWICE {
        rows = circuit.generation(simd, rows);
    }
    for (group, rows) in rows.iter_mut().enumerate() {
        let mut core = [CORE_COLUMNS; 8];
        core[if group < 2 { 0 } else { 7 }] = 0;
        *rows &= u32x8::from_slice(simd, &core);
        rows.store_slice(&mut next.0[group]);
        *rows ^= load(middle, group);
    }
    let (lower_pairs, upper_pairs) = (rows[0] | rows[1], rows[2] | rows[3]);
    let mut any = lower_pairs | upper_pairs;
    any |= any.slide::<4>(any);
    any |= any.slide_within_blocks::<2>(any);
    any |= any.slide_within_blocks::<1>(any);
    let (top, bottom) = (upper_pairs.as_slice()[0], lower_pairs.as_slice()[7]);
    let any = any.as_slice();
    u32x8::from_slice(
        simd,
        &[top, top, top, any[3], any[4], bottom, bottom, bottom],
    )
}

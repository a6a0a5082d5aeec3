//! Stepping one tile.
//!
//! Everything here must be inlined into the function that chose the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::block::{Block, CORE, CORE_COLUMNS, LEFT_EDGE, RIGHT_EDGE, watcher_bits};
use crate::engine::kernel::{Circuit, Rows};

/// One group of rows of the middle block, with the halo columns of those to its left and right.
#[inline(always)]
fn with_side_halos<S: Simd>(simd: S, [left, middle, right]: [&Block; 3], group: usize) -> u32x8<S> {
    (u32x8::from_slice(simd, &left.0[group]) >> CORE as u32)
        | u32x8::from_slice(simd, &middle.0[group])
        | (u32x8::from_slice(simd, &right.0[group]) << CORE as u32)
}

/// Which neighbours can see `change`, unless there is none.
#[inline(always)]
fn watchers<S: Simd>(simd: S, change: Rows<S>) -> Option<u8> {
    let (lower_pairs, upper_pairs) = (change[0] | change[1], change[2] | change[3]);
    let anywhere = lower_pairs | upper_pairs;
    let zero = u32x8::splat(simd, 0);
    if anywhere.simd_eq(zero).all_true() {
        return None;
    }
    let (top, bottom) = (upper_pairs.as_slice()[0], lower_pairs.as_slice()[7]);
    let left = (anywhere & LEFT_EDGE).simd_eq(zero).any_false();
    let right = (anywhere & RIGHT_EDGE).simd_eq(zero).any_false();
    Some(watcher_bits(top, left, right, bottom))
}

/// The middle one of three rows of three blocks after one or two generations, with the neighbours
/// that can see it change. `None` if it is as it was.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    circuit: &impl Circuit,
    [above, level, below]: [[&Block; 3]; 3],
    twice: bool,
) -> Option<(Block, u8)> {
    let zero = u32x8::splat(simd, 0);
    let mut rows = [zero; 4];
    for (group, rows) in rows.iter_mut().enumerate() {
        let halo = match group {
            0 | 1 => with_side_halos(simd, above, group).slide::<7>(zero),
            _ => zero.slide::<1>(with_side_halos(simd, below, group)),
        };
        *rows = with_side_halos(simd, level, group) | halo;
    }
    rows = circuit.generation(simd, rows);
    if twice {
        rows = circuit.generation(simd, rows);
    }
    let (mut block, mut change) = (Block::default(), [zero; 4]);
    for group in 0..4 {
        let mut core = [CORE_COLUMNS; 8];
        core[if group < 2 { 0 } else { 7 }] = 0;
        let next = rows[group] & u32x8::from_slice(simd, &core);
        next.store_slice(&mut block.0[group]);
        change[group] = next ^ u32x8::from_slice(simd, &level[1].0[group]);
    }
    Some((block, watchers(simd, change)?))
}

//! Stepping one tile, with no branch that depends on its cells.
//!
//! Everything here must be inlined into the function that chose the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use super::block::{Block, CORE, CORE_COLUMNS, EdgeMask};
use crate::engine::kernel::Circuit;

/// One group of rows of the middle one of three stacked blocks, with its halo row filled in from
/// the block above or below.
#[inline(always)]
fn column<S: Simd>(simd: S, [above, middle, below]: [&Block; 3], group: usize) -> u32x8<S> {
    let (lane, halo) = match group {
        0 | 1 => (0, above.0[group][7]),
        _ => (7, below.0[group][0]),
    };
    let own = u32x8::from_slice(simd, &middle.0[group]);
    mask32x8::from_bitmask(simd, 1 << lane).select(u32x8::splat(simd, halo), own)
}

/// Steps the centre of 3 by 3 blocks, given by columns, for one or two generations. Writes it to
/// `next`, and returns the mask of the cells that changed.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    circuit: &impl Circuit,
    twice: bool,
    [left, middle, right]: [[&Block; 3]; 3],
    next: &mut Block,
) -> EdgeMask {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (group, rows) in rows.iter_mut().enumerate() {
        *rows = column(simd, left, group) >> CORE as u32
            | column(simd, middle, group)
            | column(simd, right, group) << CORE as u32;
    }
    rows = circuit.generation(simd, rows);
    if twice {
        rows = circuit.generation(simd, rows);
    }
    let mut changes = u32x8::splat(simd, 0);
    for (group, rows) in rows.into_iter().enumerate() {
        let mut core = [CORE_COLUMNS; 8];
        core[if group < 2 { 0 } else { 7 }] = 0;
        let rows = rows & u32x8::from_slice(simd, &core);
        rows.store_slice(&mut next.0[group]);
        changes |= rows ^ u32x8::from_slice(simd, &middle[1].0[group]);
    }
    EdgeMask::of_lanes(changes)
}

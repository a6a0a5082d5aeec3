//! Stepping one block, 256 cells an instruction.
//!
//! Everything here must be inlined into the function that chose the instruction set, or it falls
//! back to the baseline one.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::block::{Block, CORE, CORE_COLUMNS, LEFT_EDGE, RIGHT_EDGE, watcher_bits};
use crate::Rule;

type Rows<S> = [u32x8<S>; 4];

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(super) struct Sum<S: Simd> {
    ones: u32x8<S>,
    twos: u32x8<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of_two(a: u32x8<S>, b: u32x8<S>) -> Self {
        Self {
            ones: a ^ b,
            twos: a & b,
        }
    }

    /// For a sum of at most two.
    #[inline(always)]
    fn plus(self, bit: u32x8<S>) -> Self {
        Self {
            ones: self.ones ^ bit,
            twos: self.twos | (self.ones & bit),
        }
    }
}

/// A rule as a logic circuit. A cell's neighbours number `odd + 2 * (pairs[0] + pairs[1])`.
pub(super) trait Circuit: Copy {
    fn next<S: Simd>(self, simd: S, alive: u32x8<S>, odd: u32x8<S>, pairs: [Sum<S>; 2])
    -> u32x8<S>;
}

/// B3/S23, in a third of the operations that the general circuit takes.
#[derive(Clone, Copy)]
pub(super) struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next<S: Simd>(self, _: S, alive: u32x8<S>, odd: u32x8<S>, [a, b]: [Sum<S>; 2]) -> u32x8<S> {
        (a.ones ^ b.ones) & !(a.twos | b.twos) & (odd | alive)
    }
}

/// Any Life-like rule: for each neighbour count, all ones if a dead cell lives, and if a live one
/// does.
#[derive(Clone, Copy)]
pub(super) struct Counts([[u32; 2]; 9]);

impl From<Rule> for Counts {
    fn from(rule: Rule) -> Self {
        Self(std::array::from_fn(|count| {
            [false, true].map(|alive| u32::from(rule.lives(alive, count)).wrapping_neg())
        }))
    }
}

#[inline(always)]
fn pick<S: Simd>(bit: u32x8<S>, if_clear: u32x8<S>, if_set: u32x8<S>) -> u32x8<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

impl Circuit for Counts {
    #[inline(always)]
    fn next<S: Simd>(
        self,
        simd: S,
        alive: u32x8<S>,
        odd: u32x8<S>,
        [a, b]: [Sum<S>; 2],
    ) -> u32x8<S> {
        let mut by_count = [alive; 9];
        for (lives, [if_dead, if_alive]) in by_count.iter_mut().zip(self.0) {
            *lives = pick(
                alive,
                u32x8::splat(simd, if_dead),
                u32x8::splat(simd, if_alive),
            );
        }
        let (twos, fours) = (a.ones ^ b.ones, (a.twos ^ b.twos) | (a.ones & b.ones));
        let [n0, n1, n2, n3, n4, n5, n6, n7, n8] = by_count;
        let under_four = pick(twos, pick(odd, n0, n1), pick(odd, n2, n3));
        let under_eight = pick(twos, pick(odd, n4, n5), pick(odd, n6, n7));
        pick(a.twos & b.twos, pick(fours, under_four, under_eight), n8)
    }
}

/// One generation. The outermost ring of cells comes out wrong, and is never used.
#[inline(always)]
fn generation<S: Simd>(simd: S, circuit: impl Circuit, rows: Rows<S>) -> Rows<S> {
    let unset = Sum::of_two(rows[0], rows[0]);
    // Each cell's two neighbours in its row, and each run of three with one row more at either end.
    let (mut beside, mut across) = ([unset; 4], [unset; 6]);
    for group in 0..4 {
        beside[group] = Sum::of_two(rows[group] << 1, rows[group] >> 1);
        across[group + 1] = beside[group].plus(rows[group]);
    }
    let (first, last) = (across[1], across[4]);
    across[0] = Sum {
        ones: last.ones.slide::<7>(last.ones),
        twos: last.twos.slide::<7>(last.twos),
    };
    across[5] = Sum {
        ones: first.ones.slide::<1>(first.ones),
        twos: first.twos.slide::<1>(first.twos),
    };
    let mut next = rows;
    for group in 0..4 {
        let (above, below) = (across[group], across[group + 2]);
        let low = Sum::of_two(above.ones, below.ones).plus(beside[group].ones);
        let pairs = [
            Sum::of_two(above.twos, below.twos),
            Sum::of_two(beside[group].twos, low.twos),
        ];
        next[group] = circuit.next(simd, rows[group], low.ones, pairs);
    }
    next
}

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
    circuit: impl Circuit,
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
    rows = generation(simd, circuit, rows);
    if twice {
        rows = generation(simd, circuit, rows);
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

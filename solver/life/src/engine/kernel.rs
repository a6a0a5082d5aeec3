//! A rule as a logic circuit that steps 32 by 32 cells, 256 an instruction. Both engines use it.
//!
//! Every circuit must be inlined into the function that chose the instruction set, or it falls back
//! to the baseline one.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};
use rustc_hash::FxHashMap;

use crate::Rule;

/// Row `4 * lane + group` is `rows[group][lane]`, with column `x` in bit `x`.
///
/// With rows dealt out this way, the rows above and below one vector's are simply other vectors, so
/// a generation needs few moves between lanes and never leaves the registers.
pub(super) type Rows32 = [[u32; 8]; 4];
/// The same in registers.
pub(super) type Rows<S> = [u32x8<S>; 4];

/// A rule's circuit, and the instructions to run it with.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub(super) level: Level,
    pub(super) circuit: AnyCircuit,
}

#[derive(Clone)]
pub(super) enum AnyCircuit {
    Conway,
    Counts(Counts),
    Diagram(Diagram),
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        let circuit = match rule {
            Rule::LIFE => AnyCircuit::Conway,
            _ if rule.is_life_like() => AnyCircuit::Counts(rule.into()),
            _ => AnyCircuit::Diagram(rule.into()),
        };
        Self {
            level: Level::new(),
            circuit,
        }
    }

    /// About how many times longer a step takes than in Life.
    pub(super) fn cost(&self) -> u64 {
        match &self.circuit {
            AnyCircuit::Conway => 1,
            AnyCircuit::Counts(_) => 2,
            AnyCircuit::Diagram(diagram) => 2 + diagram.0.len() as u64 / 6,
        }
    }
}

/// Evaluates `$work`, compiled once for each circuit and instruction set.
macro_rules! with_kernel {
    ($kernel:expr, $simd:ident, $circuit:ident => $work:expr) => {{
        use $crate::engine::kernel::{AnyCircuit, Conway};
        let kernel = &$kernel;
        match &kernel.circuit {
            AnyCircuit::Conway => {
                let $circuit = &Conway;
                fearless_simd::dispatch!(kernel.level, $simd => $work)
            }
            AnyCircuit::Counts($circuit) => fearless_simd::dispatch!(kernel.level, $simd => $work),
            AnyCircuit::Diagram($circuit) => fearless_simd::dispatch!(kernel.level, $simd => $work),
        }
    }};
}
pub(super) use with_kernel;

pub(super) trait Circuit {
    /// One generation. The outermost ring of cells comes out wrong, and is never used.
    fn generation<S: Simd>(&self, simd: S, rows: Rows<S>) -> Rows<S>;
}

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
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

/// A rule that only counts. A cell's neighbours number `odd + 2 * (pairs[0] + pairs[1])`.
trait Counting {
    fn next<S: Simd>(
        &self,
        simd: S,
        alive: u32x8<S>,
        odd: u32x8<S>,
        pairs: [Sum<S>; 2],
    ) -> u32x8<S>;
}

impl<C: Counting> Circuit for C {
    #[inline(always)]
    fn generation<S: Simd>(&self, simd: S, rows: Rows<S>) -> Rows<S> {
        let unset = Sum::of_two(rows[0], rows[0]);
        // Each cell's two neighbours in its row, and each run of three with one row more at either
        // end.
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
            next[group] = self.next(simd, rows[group], low.ones, pairs);
        }
        next
    }
}

/// B3/S23, in a third of the operations that the general circuit takes.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Counting for Conway {
    #[inline(always)]
    fn next<S: Simd>(&self, _: S, alive: u32x8<S>, odd: u32x8<S>, [a, b]: [Sum<S>; 2]) -> u32x8<S> {
        (a.ones ^ b.ones) & !(a.twos | b.twos) & (odd | alive)
    }
}

/// Any Life-like rule: for each neighbour count, all ones if a dead cell lives, and if a live one
/// does.
#[derive(Clone, Copy)]
pub(crate) struct Counts([[u32; 2]; 9]);

impl From<Rule> for Counts {
    fn from(rule: Rule) -> Self {
        Self(std::array::from_fn(|count| {
            [false, true].map(|alive| {
                u32::from(rule.lives(alive, ((1_u16 << count) - 1) as u8)).wrapping_neg()
            })
        }))
    }
}

#[inline(always)]
fn pick<S: Simd>(bit: u32x8<S>, if_clear: u32x8<S>, if_set: u32x8<S>) -> u32x8<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

impl Counting for Counts {
    #[inline(always)]
    fn next<S: Simd>(
        &self,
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

/// A decision diagram of nine inputs has at most this many values, the two constants included.
const MAX_VALUES: usize = 144;

/// Any rule at all, as a decision diagram over the cell's neighbours and then the cell.
///
/// Values 0 and 1 are dead and alive. Each entry makes the next value: it looks at one input, and
/// picks the first of two earlier values if that is dead and the second if it is alive.
#[derive(Clone)]
pub(crate) struct Diagram(Arc<[[u8; 3]]>);

impl From<Rule> for Diagram {
    fn from(rule: Rule) -> Self {
        let outcome = |inputs: usize| u8::from(rule.lives(inputs >= 256, inputs as u8));
        let mut values: Vec<u8> = (0..512).map(outcome).collect();
        let (mut entries, mut known) = (Vec::new(), FxHashMap::default());
        for input in 0..9 {
            let decide = |pair: &[u8]| match pair[0] == pair[1] {
                true => pair[0],
                false => *known
                    .entry([input, pair[0], pair[1]])
                    .or_insert_with_key(|&entry| {
                        entries.push(entry);
                        entries.len() as u8 + 1
                    }),
            };
            values = values.chunks(2).map(decide).collect();
        }
        // The result is read from the last value.
        entries.push([0, values[0], values[0]]);
        Self(entries.into())
    }
}

impl Circuit for Diagram {
    #[inline(always)]
    fn generation<S: Simd>(&self, simd: S, rows: Rows<S>) -> Rows<S> {
        let [first, second, third, last] = rows;
        let padded = [
            last.slide::<7>(last),
            first,
            second,
            third,
            last,
            first.slide::<1>(first),
        ];
        let mut values = [u32x8::splat(simd, 0); MAX_VALUES];
        values[1] = !values[0];
        let mut next = rows;
        for group in 0..4 {
            let (above, level, below) = (padded[group], padded[group + 1], padded[group + 2]);
            let inputs = [
                above << 1,
                above,
                above >> 1,
                level << 1,
                level >> 1,
                below << 1,
                below,
                below >> 1,
                level,
            ];
            for (index, &[input, if_dead, if_alive]) in self.0.iter().enumerate() {
                let (if_dead, if_alive) =
                    (values[usize::from(if_dead)], values[usize::from(if_alive)]);
                values[index + 2] = pick(inputs[usize::from(input)], if_dead, if_alive);
            }
            next[group] = values[self.0.len() + 1];
        }
        next
    }
}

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
    pub level: Level,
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

    /// With only the instructions that every processor of this family has.
    pub fn portable(self) -> Self {
        Self {
            level: Level::baseline(),
            ..self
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

/// Some cells' neighbours to the west, the cells themselves, and their neighbours to the east.
pub(super) type Triple<S> = [u32x8<S>; 3];

pub(super) trait Circuit {
    /// The next state of the cells in the middle of the second of three rows.
    fn next<S: Simd>(&self, simd: S, rows: [Triple<S>; 3]) -> u32x8<S>;

    /// One generation. The outermost ring of cells comes out wrong, and is never used.
    fn generation<S: Simd>(&self, simd: S, rows: Rows<S>) -> Rows<S>;
}

#[inline(always)]
fn triple<S: Simd>(row: u32x8<S>) -> Triple<S> {
    [row << 1, row, row >> 1]
}

/// Each lane's value from the lane before. Filling with zeros is quicker than a rotation.
#[inline(always)]
fn above<S: Simd>(lanes: u32x8<S>) -> u32x8<S> {
    u32x8::splat(lanes.simd, 0).slide::<7>(lanes)
}

#[inline(always)]
fn below<S: Simd>(lanes: u32x8<S>) -> u32x8<S> {
    lanes.slide::<1>(u32x8::splat(lanes.simd, 0))
}

/// The sum of three bits for each cell, lowest bit first.
#[inline(always)]
fn sum<S: Simd>([a, b, c]: Triple<S>) -> [u32x8<S>; 2] {
    [a ^ c ^ b, (a & c) | ((a ^ c) & b)]
}

#[inline(always)]
fn add<S: Simd>(a: [u32x8<S>; 2], b: [u32x8<S>; 2]) -> [u32x8<S>; 3] {
    let [twos, fours] = sum([a[1], a[0] & b[0], b[1]]);
    [a[0] ^ b[0], twos, fours]
}

/// A rule that only counts.
trait Counting {
    /// Of the nine cells round and at each cell, `six` sums two rows and `three` the other.
    fn decide<S: Simd>(
        &self,
        alive: u32x8<S>,
        six: [u32x8<S>; 3],
        three: [u32x8<S>; 2],
    ) -> u32x8<S>;
}

impl<C: Counting> Circuit for C {
    #[inline(always)]
    fn next<S: Simd>(&self, _: S, [above, level, below]: [Triple<S>; 3]) -> u32x8<S> {
        self.decide(level[1], add(sum(above), sum(level)), sum(below))
    }

    /// Each row is summed once, and so is each pair of rows, for the sake of both.
    #[inline(always)]
    fn generation<S: Simd>(&self, _: S, rows: Rows<S>) -> Rows<S> {
        let (first, last) = (sum(triple(rows[0])), sum(triple(rows[3])));
        let (before, after) = (
            [above(last[0]), above(last[1])],
            [below(first[0]), below(first[1])],
        );
        let (second, third) = (sum(triple(rows[1])), sum(triple(rows[2])));
        let (upper, lower) = (add(first, second), add(third, last));
        [
            self.decide(rows[0], upper, before),
            self.decide(rows[1], upper, third),
            self.decide(rows[2], lower, second),
            self.decide(rows[3], lower, after),
        ]
    }
}

/// B3/S23, in a third of the operations that the general circuit takes.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Counting for Conway {
    /// The nine must be three, or four with the cell among them. Either way half of them, rounded
    /// up, is two.
    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        alive: u32x8<S>,
        six: [u32x8<S>; 3],
        three: [u32x8<S>; 2],
    ) -> u32x8<S> {
        let half_is_odd = six[1] ^ three[1] ^ (six[0] | three[0]);
        let half_is_two = !half_is_odd & ((six[1] | three[1]) ^ six[2]);
        half_is_two & ((six[0] ^ three[0]) | alive)
    }
}

/// Any Life-like rule: for each count of the nine cells, all ones if a dead cell in their middle
/// lives, and if a live one does.
#[derive(Clone, Copy)]
pub(crate) struct Counts([[u32; 2]; 10]);

impl From<Rule> for Counts {
    fn from(rule: Rule) -> Self {
        Self(std::array::from_fn(|count| {
            [false, true].map(|alive| {
                let neighbours = ((1_u16 << count) - 1) >> u8::from(alive);
                u32::from(rule.lives(alive, neighbours as u8)).wrapping_neg()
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
    fn decide<S: Simd>(
        &self,
        alive: u32x8<S>,
        six: [u32x8<S>; 3],
        three: [u32x8<S>; 2],
    ) -> u32x8<S> {
        let mut by_count = [alive; 10];
        for (lives, &[if_dead, if_alive]) in by_count.iter_mut().zip(&self.0) {
            let splat = |value| u32x8::splat(alive.simd, value);
            *lives = pick(alive, splat(if_dead), splat(if_alive));
        }
        let [ones, twos, carry] = add([six[0], six[1]], three);
        let [n0, n1, n2, n3, n4, n5, n6, n7, n8, n9] = by_count;
        let under_four = pick(twos, pick(ones, n0, n1), pick(ones, n2, n3));
        let under_eight = pick(twos, pick(ones, n4, n5), pick(ones, n6, n7));
        let under_eight = pick(six[2] ^ carry, under_four, under_eight);
        pick(six[2] & carry, under_eight, pick(ones, n8, n9))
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

impl Diagram {
    /// `values` starts with dead and alive, and the rest is room to work in.
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        values: &mut [u32x8<S>; MAX_VALUES],
        [[nw, n, ne], [w, cell, e], [sw, s, se]]: [Triple<S>; 3],
    ) -> u32x8<S> {
        let inputs = [nw, n, ne, w, e, sw, s, se, cell];
        for (index, &[input, if_dead, if_alive]) in self.0.iter().enumerate() {
            let (if_dead, if_alive) = (values[usize::from(if_dead)], values[usize::from(if_alive)]);
            values[index + 2] = pick(inputs[usize::from(input)], if_dead, if_alive);
        }
        values[self.0.len() + 1]
    }
}

#[inline(always)]
fn constants<S: Simd>(simd: S) -> [u32x8<S>; MAX_VALUES] {
    let mut values = [u32x8::splat(simd, 0); MAX_VALUES];
    values[1] = !values[0];
    values
}

impl Circuit for Diagram {
    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, rows: [Triple<S>; 3]) -> u32x8<S> {
        self.evaluate(&mut constants(simd), rows)
    }

    #[inline(always)]
    fn generation<S: Simd>(&self, simd: S, rows: Rows<S>) -> Rows<S> {
        let [first, second, third, last] = rows;
        let padded = [above(last), first, second, third, last, below(first)];
        let (mut values, mut next) = (constants(simd), rows);
        for (next, &[a, b, c]) in next.iter_mut().zip(padded.array_windows()) {
            *next = self.evaluate(&mut values, [triple(a), triple(b), triple(c)]);
        }
        next
    }
}

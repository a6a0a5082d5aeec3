//! The bit-sliced stepping kernel that both engines use: a rule as a logic circuit over SIMD
//! vectors, with one bit for each of 256 cells.
//!
//! Life-like rules count neighbours with bit-sliced full adders. Other isotropic rules are compiled
//! to a reduced ordered binary decision diagram (R. E. Bryant, 1986, "Graph-based algorithms for
//! Boolean function manipulation").
//!
//! Every circuit must be inlined into the function that chose the instruction set, or it falls back
//! to the baseline one.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};
use rustc_hash::FxHashMap;

use crate::Rule;

/// A square of 32 by 32 cells. Row `4 * lane + group` is `rows[group][lane]`, with column `x` in
/// bit `x`.
///
/// With the rows interleaved in this way, the rows above and below one vector's are simply other
/// vectors, so a generation needs few moves between lanes and never leaves the registers.
pub(super) type Rows32 = [[u32; 8]; 4];
/// [`Rows32`] in SIMD registers.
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
    LifeLike(LifeLike),
    DecisionDiagram(DecisionDiagram),
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        let circuit = match rule.on_plane() {
            Rule::LIFE => AnyCircuit::Conway,
            _ if rule.is_life_like() => AnyCircuit::LifeLike(rule.into()),
            _ => AnyCircuit::DecisionDiagram(rule.into()),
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
            AnyCircuit::LifeLike(_) => 2,
            AnyCircuit::DecisionDiagram(diagram) => 2 + diagram.0.len() as u64 / 6,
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
            AnyCircuit::LifeLike($circuit) => {
                fearless_simd::dispatch!(kernel.level, $simd => $work)
            }
            AnyCircuit::DecisionDiagram($circuit) => {
                fearless_simd::dispatch!(kernel.level, $simd => $work)
            }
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

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The function of three bits with this truth table, in one instruction.
    #[inline(always)]
    fn by_table<const TABLE: i32>(avx512: Avx512, inputs: [[u32; 8]; 3]) -> [u32; 8] {
        let input = |index: usize| u32x8::from_slice(avx512, &inputs[index]).into();
        let output =
            std::arch::x86_64::_mm256_ternarylogic_epi32::<TABLE>(input(0), input(1), input(2));
        u32x8::simd_from(avx512, output).into()
    }
);

/// A bitwise formula of three vectors. AVX-512 has an instruction for any such, but the compiler
/// often spends two on one.
macro_rules! ternary {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {
        match $a.simd.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(avx512) => {
                const TABLE: i32 = {
                    let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
                    $formula & 0xff
                };
                let inputs = [$a.into(), $b.into(), $c.into()];
                u32x8::simd_from($a.simd, by_table::<TABLE>(avx512, inputs))
            }
            _ => $formula,
        }
    };
}

/// A full adder: the sum of three bits for each cell, lowest bit first.
#[inline(always)]
fn full_adder<S: Simd>([a, b, c]: Triple<S>) -> [u32x8<S>; 2] {
    [
        ternary!(a, b, c => a ^ c ^ b),
        ternary!(a, b, c => (a & c) | ((a ^ c) & b)),
    ]
}

/// The sum of two two-bit numbers for each cell, lowest bit first.
#[inline(always)]
fn add<S: Simd>(a: [u32x8<S>; 2], b: [u32x8<S>; 2]) -> [u32x8<S>; 3] {
    let [twos, fours] = full_adder([a[1], a[0] & b[0], b[1]]);
    [a[0] ^ b[0], twos, fours]
}

/// A rule that depends only on a cell's state and the number of its live neighbours.
trait OuterTotalistic {
    /// The next state. Of each cell's 3 by 3 block, `six` is the bit-sliced sum of two rows and
    /// `three` that of the other.
    fn next_state<S: Simd>(
        &self,
        alive: u32x8<S>,
        six: [u32x8<S>; 3],
        three: [u32x8<S>; 2],
    ) -> u32x8<S>;
}

impl<C: OuterTotalistic> Circuit for C {
    #[inline(always)]
    fn next<S: Simd>(&self, _: S, [above, level, below]: [Triple<S>; 3]) -> u32x8<S> {
        self.next_state(
            level[1],
            add(full_adder(above), full_adder(level)),
            full_adder(below),
        )
    }

    /// Adjacent rows share their sums: each row is added up once, and each pair of rows once.
    #[inline(always)]
    fn generation<S: Simd>(&self, _: S, rows: Rows<S>) -> Rows<S> {
        let (first, last) = (full_adder(triple(rows[0])), full_adder(triple(rows[3])));
        let (before, after) = (
            [above(last[0]), above(last[1])],
            [below(first[0]), below(first[1])],
        );
        let (second, third) = (full_adder(triple(rows[1])), full_adder(triple(rows[2])));
        let (upper, lower) = (add(first, second), add(third, last));
        [
            self.next_state(rows[0], upper, before),
            self.next_state(rows[1], upper, third),
            self.next_state(rows[2], lower, second),
            self.next_state(rows[3], lower, after),
        ]
    }
}

/// B3/S23, in a third of the operations that the general circuit takes.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl OuterTotalistic for Conway {
    /// A cell lives if its 3 by 3 block holds three live cells, or four including itself. In both
    /// cases half the count, rounded up, is two.
    #[inline(always)]
    fn next_state<S: Simd>(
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

/// Any Life-like rule, as a table indexed by the count of the 3 by 3 block and then by the cell's
/// state. An entry is all ones if the cell lives.
#[derive(Clone, Copy)]
pub(crate) struct LifeLike([[u32; 2]; 10]);

impl From<Rule> for LifeLike {
    fn from(rule: Rule) -> Self {
        Self(std::array::from_fn(|count| {
            [false, true].map(|alive| {
                let neighbours = ((1_u16 << count) - 1) >> u8::from(alive);
                u32::from(rule.lives(alive, neighbours as u8)).wrapping_neg()
            })
        }))
    }
}

/// A bitwise multiplexer.
#[inline(always)]
fn select<S: Simd>(bit: u32x8<S>, if_clear: u32x8<S>, if_set: u32x8<S>) -> u32x8<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

impl OuterTotalistic for LifeLike {
    #[inline(always)]
    fn next_state<S: Simd>(
        &self,
        alive: u32x8<S>,
        six: [u32x8<S>; 3],
        three: [u32x8<S>; 2],
    ) -> u32x8<S> {
        let mut by_count = [alive; 10];
        for (lives, &[if_dead, if_alive]) in by_count.iter_mut().zip(&self.0) {
            let splat = |value| u32x8::splat(alive.simd, value);
            *lives = select(alive, splat(if_dead), splat(if_alive));
        }
        let [ones, twos, carry] = add([six[0], six[1]], three);
        let [n0, n1, n2, n3, n4, n5, n6, n7, n8, n9] = by_count;
        let under_four = select(twos, select(ones, n0, n1), select(ones, n2, n3));
        let under_eight = select(twos, select(ones, n4, n5), select(ones, n6, n7));
        let under_eight = select(six[2] ^ carry, under_four, under_eight);
        select(six[2] & carry, under_eight, select(ones, n8, n9))
    }
}

/// A decision diagram of nine inputs has at most this many values, the two constants included.
const MAX_VALUES: usize = 144;

/// Any rule, as a binary decision diagram over the cell's neighbours and then the cell.
///
/// Values 0 and 1 are the constants dead and alive. Each node `[input, if_dead, if_alive]` defines
/// the next value by selecting one of two earlier values.
#[derive(Clone)]
pub(crate) struct DecisionDiagram(Arc<[[u8; 3]]>);

impl From<Rule> for DecisionDiagram {
    fn from(rule: Rule) -> Self {
        let outcome = |inputs: usize| u8::from(rule.lives(inputs >= 256, inputs as u8));
        let mut values: Vec<u8> = (0..512).map(outcome).collect();
        let (mut entries, mut known) = (Vec::new(), FxHashMap::default());
        for input in 0..9 {
            let next_state = |pair: &[u8]| match pair[0] == pair[1] {
                true => pair[0],
                false => *known
                    .entry([input, pair[0], pair[1]])
                    .or_insert_with_key(|&entry| {
                        entries.push(entry);
                        entries.len() as u8 + 1
                    }),
            };
            values = values.chunks(2).map(next_state).collect();
        }
        // The result is read from the last value.
        entries.push([0, values[0], values[0]]);
        Self(entries.into())
    }
}

impl DecisionDiagram {
    /// `values` starts with the two constants, and the rest is scratch space.
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        values: &mut [u32x8<S>; MAX_VALUES],
        [[nw, n, ne], [w, cell, e], [sw, s, se]]: [Triple<S>; 3],
    ) -> u32x8<S> {
        let inputs = [nw, n, ne, w, e, sw, s, se, cell];
        for (index, &[input, if_dead, if_alive]) in self.0.iter().enumerate() {
            let (if_dead, if_alive) = (values[usize::from(if_dead)], values[usize::from(if_alive)]);
            values[index + 2] = select(inputs[usize::from(input)], if_dead, if_alive);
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

impl Circuit for DecisionDiagram {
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

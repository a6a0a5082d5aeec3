//! The broad phase of collision detection (Ericson, 2005, *Real-Time Collision Detection*):
//! selecting the few edges of a frontier that may matter to a query, eight at a time with SIMD.
//!
//! It works on a single-precision copy of the edges, and is conservative: it may select too many
//! but never too few. The caller tests each selected edge in double precision, so no result depends
//! on the processor.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};

use super::edge::{Edge, PARALLEL_COSINE};
use crate::Point;
use crate::pieces::{MAX_SIDES, Tile};

const LANES: usize = 8;
/// Edges past this many are not stored, and are always selected.
pub(super) const CAPACITY: usize = 64;

type Column = [f32; CAPACITY];

/// A frontier's edges as a structure of arrays.
#[derive(Clone)]
pub(super) struct BroadPhase {
    level: Level,
    /// A bound on the error that single precision makes in a distance or a cosine.
    margin: f32,
    count: usize,
    from: [Column; 2],
    to: [Column; 2],
    direction: [Column; 2],
    length: Column,
}

/// A set of edge indices, which iterates in increasing order.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeSet {
    bits: u64,
    /// The range of the edges past [`CAPACITY`], as its start and end.
    rest: [u32; 2],
}

impl EdgeSet {
    pub fn has(self, index: usize) -> bool {
        index >= CAPACITY || self.bits >> index & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        (self.bits == 0) & (self.rest[0] >= self.rest[1])
    }

    pub fn or(self, other: Self) -> Self {
        let bits = self.bits | other.bits;
        Self { bits, ..self }
    }
}

impl Iterator for EdgeSet {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.bits != 0 {
            let index = self.bits.trailing_zeros();
            self.bits &= self.bits - 1;
            return Some(index as usize);
        }
        let [next, end] = self.rest;
        self.rest[0] += 1;
        (next < end).then_some(next as usize)
    }
}

/// Eight points.
#[derive(Clone, Copy)]
struct Points<S: Simd>([f32x8<S>; 2]);

impl<S: Simd> Points<S> {
    #[inline(always)]
    fn all(simd: S, point: Point) -> Self {
        Self([
            f32x8::splat(simd, point.x as f32),
            f32x8::splat(simd, point.y as f32),
        ])
    }

    #[inline(always)]
    fn load(simd: S, [x, y]: &[Column; 2], start: usize) -> Self {
        Self([load(simd, x, start), load(simd, y, start)])
    }

    #[inline(always)]
    fn repeat(simd: S, [x, y]: &[Column; 2], index: usize) -> Self {
        Self([f32x8::splat(simd, x[index]), f32x8::splat(simd, y[index])])
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1]
    }

    #[inline(always)]
    fn cross(self, other: Self) -> f32x8<S> {
        self.0[0] * other.0[1] - self.0[1] * other.0[0]
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column, start: usize) -> f32x8<S> {
    let start = start % CAPACITY / LANES * LANES;
    f32x8::from_slice(simd, &column[start..start + LANES])
}

impl BroadPhase {
    /// For edges and pieces whose coordinates are no larger than `extent`.
    pub fn new(extent: f64) -> Self {
        Self {
            level: Level::new(),
            margin: 16.0 * f32::EPSILON * extent as f32,
            count: 0,
            from: [[0.0; CAPACITY]; 2],
            to: [[0.0; CAPACITY]; 2],
            direction: [[0.0; CAPACITY]; 2],
            length: [0.0; CAPACITY],
        }
    }

    #[cfg(test)]
    pub fn portable(self) -> Self {
        let level = Level::baseline();
        Self { level, ..self }
    }

    /// Removes all edges, and takes the instruction set and margin of `other`.
    pub fn reset_like(&mut self, other: &Self) {
        (self.level, self.margin, self.count) = (other.level, other.margin, 0);
    }

    /// Replaces an edge, or adds one at the end.
    pub fn set(&mut self, index: usize, edge: &Edge) {
        self.count = self.count.max(index + 1);
        if index < CAPACITY {
            for (columns, point) in [
                (&mut self.from, edge.from),
                (&mut self.to, edge.to),
                (&mut self.direction, edge.direction),
            ] {
                (columns[0][index], columns[1][index]) = (point.x as f32, point.y as f32);
            }
            self.length[index] = edge.length as f32;
        }
    }

    /// The edges that pass `test`, which is given the index of the first of eight.
    #[inline(always)]
    fn select<S: Simd>(&self, test: impl Fn(usize) -> mask32x8<S>) -> EdgeSet {
        let (held, mut bits, mut start) = (self.count.min(CAPACITY), 0, 0);
        while start < held {
            bits |= test(start).to_bitmask() << start;
            start += LANES;
        }
        EdgeSet {
            bits: bits & !u64::MAX.unbounded_shl(held as u32),
            rest: [CAPACITY as u32, self.count as u32],
        }
    }

    /// The edges that may reach more than `depth` into `tile`.
    pub fn cutting(&self, tile: &Tile, depth: f64) -> EdgeSet {
        let depth = depth as f32 - self.margin;
        dispatch!(self.level, simd => self.select(
            #[inline(always)]
            |start| self.penetration(simd, tile, start).simd_gt(depth)
        ))
    }

    /// How far each of eight edges would have to move to be clear of `tile`.
    #[inline(always)]
    fn penetration<S: Simd>(&self, simd: S, tile: &Tile, start: usize) -> f32x8<S> {
        let from = Points::load(simd, &self.from, start);
        let to = Points::load(simd, &self.to, start);
        let direction = Points::load(simd, &self.direction, start);
        let far = f32x8::splat(simd, f32::MAX);
        let (mut least, mut left, mut right) = (far, -far, far);
        for side in tile.sides() {
            let vertex = Points::all(simd, side.from);
            let along = Points::all(simd, side.direction);
            let offset = from.minus(vertex);
            least = least.min(along.cross(offset).max(along.cross(to.minus(vertex))));
            let across = offset.cross(direction);
            (left, right) = (left.max(across), right.min(across));
        }
        least.min(left).min(-right)
    }

    /// For each side of `tile`, the edges that it may lie along, within `gap`.
    pub fn along(&self, tile: &Tile, gap: f64) -> [EdgeSet; MAX_SIDES] {
        let (gap, mut selected) = (gap as f32 + self.margin, [EdgeSet::default(); MAX_SIDES]);
        dispatch!(self.level, simd => for (side, selected) in tile.sides().iter().zip(&mut selected) {
            let vertex = Points::all(simd, side.from);
            let along = Points::all(simd, side.direction);
            *selected = self.select(#[inline(always)] |start| {
                let from = Points::load(simd, &self.from, start).minus(vertex);
                let to = Points::load(simd, &self.to, start).minus(vertex);
                let cosine = Points::load(simd, &self.direction, start).dot(along);
                let depths = [along.cross(from), along.cross(to)];
                cosine.simd_gt(PARALLEL_COSINE as f32 - self.margin)
                    & depths[0].min(depths[1]).simd_lt(gap)
                    & depths[0].max(depths[1]).simd_gt(-gap)
                    & along.dot(to).simd_gt(-self.margin)
                    & along.dot(from).simd_lt(side.length as f32 + self.margin)
            });
        });
        selected
    }

    /// The edges that may pass within `gap` of `point`, at least `clear` from both their ends.
    pub fn passing(&self, point: Point, gap: f64, clear: f64) -> EdgeSet {
        let (gap, clear) = (gap as f32 + self.margin, clear as f32 - self.margin);
        dispatch!(self.level, simd => self.select(#[inline(always)] |start| {
            let offset = Points::all(simd, point).minus(Points::load(simd, &self.from, start));
            let direction = Points::load(simd, &self.direction, start);
            let along = direction.dot(offset);
            direction.cross(offset).abs().simd_lt(gap)
                & along.min(load(simd, &self.length, start) - along).simd_gt(clear)
        }))
    }

    /// For each edge, the others that may start within `reach` of its end and turn to the left.
    /// Returns the edges that have any.
    pub fn successors(&self, reach: f64, successors: &mut Vec<EdgeSet>) -> EdgeSet {
        let reach = (reach as f32 + self.margin).powi(2);
        let rest = [CAPACITY as u32, self.count as u32];
        let bits = u64::MAX;
        successors.clear();
        successors.resize(self.count, EdgeSet { bits, rest });
        let mut bits = 0;
        dispatch!(self.level, simd => for (index, selected) in (0..CAPACITY).zip(successors) {
            let end = Points::repeat(simd, &self.to, index);
            let direction = Points::repeat(simd, &self.direction, index);
            *selected = self.select(#[inline(always)] |start| {
                let gap = Points::load(simd, &self.from, start).minus(end);
                let turn = direction.cross(Points::load(simd, &self.direction, start));
                gap.dot(gap).simd_lt(reach) & turn.simd_gt(-self.margin)
            });
            bits |= u64::from(!selected.is_empty()) << index;
        });
        EdgeSet { bits, rest }
    }
}

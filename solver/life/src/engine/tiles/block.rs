//! A tile's bitmap: a core of 28 by 28 cells that it owns, in a halo two cells wide.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::engine::kernel::Rows32;
use crate::{Bounds, Cell};

/// The side of the part that a tile owns.
pub(crate) const CORE: i64 = 28;
/// The width of the halo, which is read from the neighbouring tiles. It allows two generations.
pub(crate) const HALO: i64 = 2;

pub(crate) const CORE_COLUMNS: u32 = 0x3fff_fffc;
/// The core's columns that are in the halo of the tile to the left, and to the right.
const LEFT: u32 = 0x0000_000c;
const RIGHT: u32 = 0x3000_0000;

/// Where in a tile some cells of interest lie, usually those that changed. Each field has a bit for
/// each SIMD lane: for the core's first two columns, for any column, and for its last two.
///
/// The first lane holds just the core's first two rows, and the last just its last two. So the mask
/// tells which neighbours have such a cell in their halo.
#[derive(Clone, Copy)]
pub(crate) struct EdgeMask {
    pub left: u8,
    pub any: u8,
    pub right: u8,
}

/// A bit for each of the `lanes` that has any of `columns`.
#[inline(always)]
fn lanes_with<S: Simd>(lanes: u32x8<S>, columns: u32) -> u8 {
    !(lanes & columns).simd_eq(0).to_bitmask() as u8
}

impl EdgeMask {
    /// From the columns of interest in each lane.
    #[inline(always)]
    pub fn of_lanes<S: Simd>(lanes: u32x8<S>) -> Self {
        Self {
            left: lanes_with(lanes, LEFT),
            any: lanes_with(lanes, !0),
            right: lanes_with(lanes, RIGHT),
        }
    }

    /// From the columns of interest in the first lane.
    pub fn of_row(row: u32) -> Self {
        let has = |columns: u32| u8::from(row & columns != 0);
        Self {
            left: has(LEFT),
            any: has(!0),
            right: has(RIGHT),
        }
    }

    /// For each neighbouring tile in reading order, not 0 if such a cell is in its halo.
    #[inline(always)]
    pub fn by_direction(self) -> [u8; 8] {
        const TOP: u8 = 1;
        const BOTTOM: u8 = 1 << 7;
        let Self { left, any, right } = self;
        [
            left & TOP,
            any & TOP,
            right & TOP,
            left,
            right,
            left & BOTTOM,
            any & BOTTOM,
            right & BOTTOM,
        ]
    }
}

/// A tile's cells, with column `x` of the square in bit `x`. The halo is empty.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub Rows32);

impl Block {
    /// Adds the cells of `bits` that fit in row `y` of the core.
    pub fn add_row(&mut self, y: i64, bits: u64) {
        let row = (y + HALO) as usize;
        self.0[row % 4][row / 4] |= (bits << HALO) as u32 & CORE_COLUMNS;
    }

    /// Row `y` of the core.
    #[inline]
    pub fn row(&self, y: i64) -> u64 {
        let row = (y + HALO) as usize;
        u64::from(self.0[row % 4][row / 4 % 8] >> HALO)
    }

    pub fn add(&mut self, other: &Self) {
        let rows = self.0.as_flattened_mut().iter_mut();
        rows.zip(other.0.as_flattened())
            .for_each(|(row, more)| *row |= more);
    }

    /// The mask of the live cells.
    pub fn mask(&self) -> EdgeMask {
        let mut mask = EdgeMask::of_row(0);
        for lane in 0..8 {
            let row = EdgeMask::of_row(self.0.iter().fold(0, |all, group| all | group[lane]));
            mask.left |= row.left << lane;
            mask.any |= row.any << lane;
            mask.right |= row.right << lane;
        }
        mask
    }

    /// Clears the cells of `bits` that fit in row `y` of the core.
    pub fn clear_row(&mut self, y: i64, bits: u64) {
        let row = (y + HALO) as usize;
        self.0[row % 4][row / 4] &= !((bits << HALO) as u32);
    }

    /// The cells that `other` does not have.
    pub fn without(mut self, other: &Self) -> Self {
        let rows = self.0.as_flattened_mut().iter_mut();
        rows.zip(other.0.as_flattened())
            .for_each(|(row, less)| *row &= !less);
        self
    }

    /// The bounding box of the live cells, from the core's corner.
    pub fn bounds(&self) -> Option<Bounds> {
        let columns = self.0.as_flattened().iter().fold(0, |all, row| all | row);
        let right = columns.checked_ilog2()?;
        let mut lanes = [0; 8];
        for (group, rows) in self.0.iter().enumerate() {
            for (lane, (bits, &row)) in lanes.iter_mut().zip(rows).enumerate() {
                *bits |= u32::from(row != 0).wrapping_neg() & 1 << (4 * lane + group);
            }
        }
        let rows: u32 = lanes.iter().fold(0, |all, bits| all | bits);
        let cell = |x: u32, y: u32| Cell::new(i64::from(x) - HALO, i64::from(y) - HALO);
        Some(Bounds {
            first: cell(columns.trailing_zeros(), rows.trailing_zeros()),
            last: cell(right, rows.ilog2()),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |all, row| all | row) == 0
    }

    /// How many cells differ from those of `other`, as eight numbers to add up.
    #[inline(always)]
    pub fn differences<S: Simd>(&self, simd: S, other: &Self) -> u32x8<S> {
        let mut bytes = u8x32::splat(simd, 0);
        for (own, other) in self.0.iter().zip(&other.0) {
            let differing = u32x8::from_slice(simd, own) ^ u32x8::from_slice(simd, other);
            bytes += differing.to_bytes().count_ones();
        }
        let lanes: u32x8<S> = bytes.bitcast();
        (lanes * 0x0101_0101) >> 24
    }

    #[inline(always)]
    pub fn population<S: Simd>(&self, simd: S) -> u32 {
        self.differences(simd, &Self::default()).reduce_sum()
    }
}

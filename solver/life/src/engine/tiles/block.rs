//! A square of 32 by 32 cells, of which the inner 28 by 28 are a tile's own.

use crate::engine::kernel::Rows32;

/// The side of the part that a tile owns.
pub(super) const CORE: i64 = 28;
/// The border that is borrowed from the neighbours, and is used up by two generations.
const HALO: i64 = 2;

pub(super) const CORE_COLUMNS: u32 = 0x3fff_fffc;
/// The core's columns that are in the halo of the tile to the left, and to the right.
pub(super) const LEFT_EDGE: u32 = 0x0000_000c;
pub(super) const RIGHT_EDGE: u32 = 0x3000_0000;

/// A bit for each neighbouring tile, in reading order, that has marked cells in its halo.
/// `top` and `bottom` are the marked columns of the core's first two and last two rows.
#[inline(always)]
pub(super) fn watcher_bits(top: u32, left: bool, right: bool, bottom: u32) -> u8 {
    let row = |bits: u32| {
        u8::from(bits & LEFT_EDGE != 0)
            | u8::from(bits != 0) << 1
            | u8::from(bits & RIGHT_EDGE != 0) << 2
    };
    row(top) | u8::from(left) << 3 | u8::from(right) << 4 | row(bottom) << 5
}

/// A tile's cells, with column `x` of the square in bit `x`.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block(pub Rows32);

impl Block {
    /// Adds the cells of `bits` that fit in row `y` of the core.
    pub fn add_row(&mut self, y: i64, bits: u64) {
        let row = (y + HALO) as usize;
        self.0[row % 4][row / 4] |= (bits << HALO) as u32 & CORE_COLUMNS;
    }

    /// Row `y` of the core.
    pub fn row(&self, y: i64) -> u64 {
        let row = (y + HALO) as usize;
        u64::from(self.0[row % 4][row / 4] >> HALO)
    }

    pub fn add(&mut self, other: &Self) {
        let rows = self.0.as_flattened_mut().iter_mut();
        rows.zip(other.0.as_flattened())
            .for_each(|(row, more)| *row |= more);
    }

    /// The neighbours that can see a live cell.
    pub fn watchers(&self) -> u8 {
        let columns = self.0.as_flattened().iter().fold(0, |all, row| all | row);
        let (top, bottom) = (self.0[2][0] | self.0[3][0], self.0[0][7] | self.0[1][7]);
        watcher_bits(
            top,
            columns & LEFT_EDGE != 0,
            columns & RIGHT_EDGE != 0,
            bottom,
        )
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let pairs = self.0.as_flattened().as_chunks::<2>().0.iter();
        pairs
            .map(|&[a, b]| (u64::from(a) | u64::from(b) << 32).count_ones())
            .sum()
    }
}

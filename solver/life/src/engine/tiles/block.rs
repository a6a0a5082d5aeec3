//! A square of 32 by 32 cells, of which the inner 28 by 28 are a tile's own.

use crate::engine::kernel::Rows32;

/// The side of the part that a tile owns.
pub(super) const CORE: i64 = 28;
/// The border that is borrowed from the neighbours, and is used up by two generations.
const HALO: i64 = 2;

pub(super) const CORE_COLUMNS: u32 = 0x3fff_fffc;
/// The core's columns that are in the halo of the tile to the left, and to the right.
const LEFT: u32 = 0x0000_000c;
const RIGHT: u32 = 0x3000_0000;
/// The columns that each neighbouring tile sees, in reading order.
pub(super) const SIGHTS: [u32; 8] = [LEFT, !0, RIGHT, LEFT, RIGHT, LEFT, !0, RIGHT];

/// The columns that have marked cells: in the core's first two rows, in any, and in its last two.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub top: u32,
    pub any: u32,
    pub bottom: u32,
}

impl Marks {
    /// For each neighbouring tile in reading order, the marked columns of the rows that it sees.
    #[inline(always)]
    pub fn by_direction(self) -> [u32; 8] {
        let Self { top, any, bottom } = self;
        [top, top, top, any, any, bottom, bottom, bottom]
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

    /// With the live cells marked.
    pub fn marks(&self) -> Marks {
        Marks {
            top: self.0[2][0] | self.0[3][0],
            any: self.0.as_flattened().iter().fold(0, |all, row| all | row),
            bottom: self.0[0][7] | self.0[1][7],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.marks().any == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let pairs = self.0.as_flattened().as_chunks::<2>().0.iter();
        pairs
            .map(|&[a, b]| (u64::from(a) | u64::from(b) << 32).count_ones())
            .sum()
    }
}

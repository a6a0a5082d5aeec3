//! A square of 32 by 32 cells, of which the inner 28 by 28 are a tile's own.

use crate::Cell;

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

/// Row `4 * lane + group` is `self.0[group][lane]`, with column `x` in bit `x`.
///
/// With rows dealt out this way, the rows above and below one vector's are simply other vectors, so
/// a generation needs few moves between lanes and never leaves the registers.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block(pub [[u32; 8]; 4]);

impl Block {
    /// Sets the cell at `place`, counted from the corner of the core.
    pub fn set(&mut self, place: Cell) {
        let row = (place.y + HALO) as usize;
        self.0[row % 4][row / 4] |= 1 << (place.x + HALO);
    }

    /// The live cells in reading order, counted from the corner of the core.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..32).flat_map(move |row| {
            let mut bits = self.0[row % 4][row / 4];
            std::iter::from_fn(move || {
                let column = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(Cell::new(i64::from(column) - HALO, row as i64 - HALO))
            })
        })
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
        self.0
            .as_flattened()
            .iter()
            .map(|row| row.count_ones())
            .sum()
    }
}

//! The tiles that exist, how they link up, and which are awake.

use rustc_hash::FxHashMap;

use super::block::{Block, CORE, EdgeMask};
use crate::Cell;
use crate::shape::Word;

/// The index of a sentinel tile that is always empty and stands in for every missing neighbour.
pub(super) const SENTINEL: usize = 0;

/// Enough tiles that most small patterns never reallocate. Chosen by hand.
const INITIAL_CAPACITY: usize = 12;

/// A bit for each tile.
#[derive(Clone, Default)]
pub(super) struct TileSet(pub Vec<u64>);

impl TileSet {
    pub fn insert(&mut self, index: usize) {
        self.0.resize(self.0.len().max(index / 64 + 1), 0);
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn members(&self) -> Members<'_> {
        Members {
            words: &self.0,
            start: 0_usize.wrapping_sub(64),
            bits: 0,
        }
    }
}

/// An iterator over a [`TileSet`]. It is written out because a chain of adaptors may not be
/// inlined, and would then lose the chosen instruction set.
pub(super) struct Members<'a> {
    words: &'a [u64],
    /// The index of the current word's first bit, and the bits that are left of it.
    start: usize,
    bits: u64,
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            (self.start, self.bits) = (self.start.wrapping_add(64), *self.words.split_off_first()?);
        }
        let index = self.start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(index)
    }
}

/// The tiles, as parallel vectors.
#[derive(Clone, Default)]
pub(super) struct Grid {
    pub cells: Vec<Block>,
    /// Where the next step is written. For a sleeping tile it is the same as `cells`.
    pub next_cells: Vec<Block>,
    /// The indices of the eight neighbours, in reading order.
    pub neighbours: Vec<[u32; 8]>,
    /// In tiles from the origin.
    pub places: Vec<Cell>,
    /// Not 0 for the tiles that may change in the next step, and padded to a multiple of 64. Bytes
    /// are used because setting a bit would wait for earlier writes to the same word.
    pub wake_flags: Vec<u8>,
    by_place: FxHashMap<Cell, u32>,
}

impl Grid {
    /// Removes every tile but the sentinel, and keeps the memory.
    pub fn reset(&mut self) {
        self.cells.clear();
        self.next_cells.clear();
        self.neighbours.clear();
        self.places.clear();
        self.wake_flags.clear();
        self.by_place.clear();
        self.cells.reserve(INITIAL_CAPACITY);
        self.next_cells.reserve(INITIAL_CAPACITY);
        self.neighbours.reserve(INITIAL_CAPACITY);
        self.places.reserve(INITIAL_CAPACITY);
        self.by_place.reserve(INITIAL_CAPACITY);
        self.push(Cell::default(), [SENTINEL as u32; 8]);
    }

    fn push(&mut self, place: Cell, neighbours: [u32; 8]) {
        self.cells.push(Block::default());
        self.next_cells.push(Block::default());
        self.neighbours.push(neighbours);
        self.places.push(place);
        self.wake_flags
            .resize(self.cells.len().next_multiple_of(64), 0);
    }

    /// The index of the tile at `place`, if it exists.
    pub fn find(&self, place: Cell) -> Option<usize> {
        self.by_place.get(&place).map(|&index| index as usize)
    }

    /// Sets the cells of `words`, and calls `changed` with a tile's index after each write to it.
    pub fn add(
        &mut self,
        words: impl Iterator<Item = Word>,
        mut changed: impl FnMut(&mut Self, usize),
    ) {
        // A small cache, since successive rows fall in the same few tiles.
        let mut recent = [(Cell::default(), SENTINEL); 8];
        for word in words {
            let (row, y) = (word.y.div_euclid(CORE), word.y.rem_euclid(CORE));
            let mut column = word.x.div_euclid(CORE);
            let mut bits = u128::from(word.bits) << word.x.rem_euclid(CORE);
            while bits != 0 {
                if bits.trailing_zeros() < CORE as u32 {
                    let (place, recent) =
                        (Cell::new(column, row), &mut recent[column as usize % 8]);
                    if recent.0 != place || recent.1 == SENTINEL {
                        *recent = (
                            place,
                            self.find(place).unwrap_or_else(|| self.insert(place)),
                        );
                    }
                    self.cells[recent.1].add_row(y, bits as u64);
                    changed(self, recent.1);
                }
                (column, bits) = (column + 1, bits >> CORE);
            }
        }
    }

    fn insert(&mut self, place: Cell) -> usize {
        let index = self.cells.len() as u32;
        let mut neighbours = [SENTINEL as u32; 8];
        for (direction, place) in place.neighbours().iter().enumerate() {
            if let Some(&neighbour) = self.by_place.get(place) {
                neighbours[direction] = neighbour;
                self.neighbours[neighbour as usize][7 - direction] = index;
            }
        }
        self.by_place.insert(place, index);
        self.push(place, neighbours);
        index as usize
    }

    /// Wakes tile `index` and each neighbour that `mask` reaches, creating those that are missing.
    pub fn wake_around(&mut self, index: usize, mask: EdgeMask) {
        self.wake_flags[index] = 1;
        for (direction, touched) in mask.by_direction().into_iter().enumerate() {
            let mut neighbour = self.neighbours[index][direction] as usize;
            if touched != 0 && neighbour == SENTINEL {
                neighbour = self.insert(self.places[index].neighbours()[direction]);
            }
            self.wake_flags[neighbour] |= touched;
        }
    }

    /// Wakes every tile that has a live cell in its core or halo.
    pub fn wake_all(&mut self) {
        for index in 1..self.cells.len() {
            let mask = self.cells[index].mask();
            if mask.any != 0 {
                self.wake_around(index, mask);
            }
        }
    }

    /// Drops the empty, sleeping tiles that spaceships leave behind.
    pub fn collect_garbage(&mut self) {
        let old = std::mem::take(self);
        self.reset();
        for (index, block) in old.cells.iter().enumerate() {
            if old.wake_flags[index] != 0 || !block.is_empty() {
                let new = self.insert(old.places[index]);
                (self.cells[new], self.next_cells[new]) = (*block, *block);
                self.wake_flags[new] = old.wake_flags[index];
            }
        }
    }
}

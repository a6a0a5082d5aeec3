//! The tiles that exist, how they link up, and which are awake.

use rustc_hash::FxHashMap;

use super::block::{Block, CORE, Marks};
use crate::Cell;
use crate::shape::Shape;

/// The index of a tile that is always empty and stands in for every missing neighbour.
pub(super) const VOID: usize = 0;

/// Room for this many tiles spares most small patterns any growing.
const FIRST_ROOM: usize = 12;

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

/// Written out, since a chain of iterators may not be inlined with the chosen instruction set.
pub(super) struct Members<'a> {
    words: &'a [u64],
    /// What is left of the current word, and the index of its first bit.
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

/// Each list has an entry for each tile.
#[derive(Clone, Default)]
pub(super) struct Grid {
    pub cells: Vec<Block>,
    /// Where the next step is written. For a sleeping tile it is the same as `cells`.
    pub spare: Vec<Block>,
    /// In reading order.
    pub neighbours: Vec<[u32; 8]>,
    /// In tiles from the origin.
    pub places: Vec<Cell>,
    /// Not 0 for the tiles that may change in the next step, and padded to a multiple of 64. Unlike
    /// a bit, a byte is set without waiting for its neighbours.
    pub alarms: Vec<u8>,
    by_place: FxHashMap<Cell, u32>,
}

impl Grid {
    /// Leaves only the void, and keeps the memory.
    pub fn reset(&mut self) {
        self.cells.clear();
        self.spare.clear();
        self.neighbours.clear();
        self.places.clear();
        self.alarms.clear();
        self.by_place.clear();
        self.cells.reserve(FIRST_ROOM);
        self.spare.reserve(FIRST_ROOM);
        self.neighbours.reserve(FIRST_ROOM);
        self.places.reserve(FIRST_ROOM);
        self.by_place.reserve(FIRST_ROOM);
        self.push(Cell::default(), [VOID as u32; 8]);
    }

    fn push(&mut self, place: Cell, neighbours: [u32; 8]) {
        self.cells.push(Block::default());
        self.spare.push(Block::default());
        self.neighbours.push(neighbours);
        self.places.push(place);
        self.alarms.resize(self.cells.len().next_multiple_of(64), 0);
    }

    /// Brings the cells of `shape` to life, and tells `changed` of the tile after each row of one.
    pub fn add(&mut self, shape: &Shape, mut changed: impl FnMut(&mut Self, usize)) {
        // Row after row comes back to the same few tiles.
        let mut recent = [(Cell::default(), VOID); 8];
        for word in shape.words() {
            let (row, y) = (word.y.div_euclid(CORE), word.y.rem_euclid(CORE));
            let mut column = word.x.div_euclid(CORE);
            let mut bits = u128::from(word.bits) << word.x.rem_euclid(CORE);
            while bits != 0 {
                if bits.trailing_zeros() < CORE as u32 {
                    let (place, recent) =
                        (Cell::new(column, row), &mut recent[column as usize % 8]);
                    if recent.0 != place || recent.1 == VOID {
                        let known = self.by_place.get(&place).map(|&index| index as usize);
                        *recent = (place, known.unwrap_or_else(|| self.insert(place)));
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
        let mut neighbours = [VOID as u32; 8];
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

    /// Wakes every tile that can see the marked cells of tile `index`, and makes those it lacks.
    pub fn wake_around(&mut self, index: usize, marks: Marks) {
        self.alarms[index] = 1;
        for (direction, seen) in marks.by_direction().into_iter().enumerate() {
            let mut neighbour = self.neighbours[index][direction] as usize;
            if seen != 0 && neighbour == VOID {
                neighbour = self.insert(self.places[index].neighbours()[direction]);
            }
            self.alarms[neighbour] |= seen;
        }
    }

    /// Wakes every tile that has a live cell in sight.
    pub fn wake_all(&mut self) {
        for index in 1..self.cells.len() {
            let marks = self.cells[index].marks();
            if marks.any != 0 {
                self.wake_around(index, marks);
            }
        }
    }

    /// Drops the empty, sleeping tiles that spaceships leave behind.
    pub fn sweep(&mut self) {
        let old = std::mem::take(self);
        self.reset();
        for (index, block) in old.cells.iter().enumerate() {
            if old.alarms[index] != 0 || !block.is_empty() {
                let new = self.insert(old.places[index]);
                (self.cells[new], self.spare[new]) = (*block, *block);
                self.alarms[new] = old.alarms[index];
            }
        }
    }
}

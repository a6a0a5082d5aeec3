//! The tiles that exist, how they link up, and which are awake.

use rustc_hash::FxHashMap;

use super::block::{Block, CORE};
use crate::Cell;
use crate::shape::Word;

/// The index of a tile that is always empty and stands in for every missing neighbour.
const VOID: u32 = 0;
const FIRST_SWEEP: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Tile {
    /// The core only; the halo is zero.
    pub cells: Block,
    pub neighbours: [u32; 8],
    /// In tiles from the origin.
    pub place: Cell,
    pub population: u32,
    pub awake: bool,
}

#[derive(Clone)]
pub(super) struct Grid {
    pub tiles: Vec<Tile>,
    /// The tiles that may change in the next step.
    pub awake: Vec<u32>,
    by_place: FxHashMap<Cell, u32>,
    /// Empty tiles are dropped when there are this many tiles.
    sweep_at: usize,
}

impl Grid {
    pub fn new() -> Self {
        Self {
            tiles: vec![Tile::default()],
            awake: Vec::new(),
            by_place: FxHashMap::default(),
            sweep_at: FIRST_SWEEP,
        }
    }

    /// Empties the grid and keeps its memory.
    pub fn clear(&mut self) {
        self.tiles.truncate(1);
        self.awake.clear();
        self.by_place.clear();
        self.sweep_at = FIRST_SWEEP;
    }

    /// Brings the cells of `word` to life, without counting them.
    pub fn add(&mut self, word: Word) {
        let (row, y) = (word.y.div_euclid(CORE), word.y.rem_euclid(CORE));
        let mut column = word.x.div_euclid(CORE);
        let mut bits = u128::from(word.bits) << word.x.rem_euclid(CORE);
        while bits != 0 {
            if bits.trailing_zeros() < CORE as u32 {
                let index = self.tile_at(Cell::new(column, row));
                self.tiles[index as usize].cells.add_row(y, bits as u64);
            }
            (column, bits) = (column + 1, bits >> CORE);
        }
    }

    fn tile_at(&mut self, place: Cell) -> u32 {
        match self.by_place.get(&place) {
            Some(&index) => index,
            None => self.insert(Tile {
                place,
                ..Tile::default()
            }),
        }
    }

    #[inline(never)]
    fn insert(&mut self, mut tile: Tile) -> u32 {
        let index = self.tiles.len() as u32;
        for (direction, place) in tile.place.neighbours().iter().enumerate() {
            let neighbour = self.by_place.get(place).copied().unwrap_or(VOID);
            tile.neighbours[direction] = neighbour;
            if neighbour != VOID {
                self.tiles[neighbour as usize].neighbours[7 - direction] = index;
            }
        }
        if tile.awake {
            self.awake.push(index);
        }
        self.by_place.insert(tile.place, index);
        self.tiles.push(tile);
        index
    }

    /// Wakes a tile, and the neighbours that have a bit in `watchers`, which are made if need be.
    #[inline(always)]
    pub fn wake_around(&mut self, index: u32, mut watchers: u8) {
        self.wake(index);
        while watchers != 0 {
            let direction = watchers.trailing_zeros() as usize;
            watchers &= watchers - 1;
            let tile = &self.tiles[index as usize];
            let neighbour = match tile.neighbours[direction] {
                VOID => self.insert(Tile {
                    place: tile.place.neighbours()[direction],
                    ..Tile::default()
                }),
                neighbour => neighbour,
            };
            self.wake(neighbour);
        }
    }

    #[inline(always)]
    fn wake(&mut self, index: u32) {
        if !std::mem::replace(&mut self.tiles[index as usize].awake, true) {
            self.awake.push(index);
        }
    }

    /// Wakes every tile that has a live cell in sight.
    pub fn wake_all(&mut self) {
        for index in 1..self.tiles.len() {
            let tile = &self.tiles[index];
            if tile.population > 0 {
                self.wake_around(index as u32, tile.cells.watchers());
            }
        }
    }

    /// Drops the empty, sleeping tiles that spaceships leave behind, once they may be most of all.
    pub fn sweep(&mut self) {
        if self.tiles.len() >= self.sweep_at {
            let old = std::mem::replace(self, Self::new());
            for tile in old
                .tiles
                .into_iter()
                .filter(|tile| tile.population > 0 || tile.awake)
            {
                self.insert(tile);
            }
            self.sweep_at += 3 * self.tiles.len();
        }
    }
}

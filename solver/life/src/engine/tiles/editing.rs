//! Taking things off running tiles, and putting them back. Whatever looks at populations here sees
//! those of the last count.

use super::Tiles;
use super::block::{Block, CORE};
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// One tile, until the next step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TileId(usize);

impl Tiles {
    /// The tiles that are awake and have from 1 to `most` live cells, with none in the tiles
    /// around.
    pub fn loners(&self, most: u32) -> Vec<TileId> {
        let is_lonely = |index: usize| {
            self.grid.neighbours[index]
                .iter()
                .all(|&near| self.populations[near as usize] == 0)
        };
        let is_loner = |&index: &usize| {
            self.grid.alarms[index] != 0
                && (1..=most).contains(&self.populations[index])
                && is_lonely(index)
        };
        (0..self.populations.len())
            .filter(is_loner)
            .map(TileId)
            .collect()
    }

    /// The box round every tile that has a live cell, apart from `except`.
    pub fn rough_bounds(&self, except: Option<TileId>) -> Option<Bounds> {
        let tiles = self.grid.places.iter().zip(&self.populations).enumerate();
        let live = tiles
            .filter(|&(index, (_, &population))| population > 0 && Some(TileId(index)) != except);
        let places = Bounds::of(live.map(|(_, (&place, _))| place))?;
        Some(Bounds {
            first: places.first.times(CORE),
            last: places.last.times(CORE).plus(Cell::new(CORE - 1, CORE - 1)),
        })
    }

    pub fn shape_of(&self, TileId(index): TileId) -> Shape {
        Shape::of_squares(
            vec![(self.grid.places[index], &self.grid.cells[index])],
            CORE,
            Block::row,
        )
    }

    pub fn clear(&mut self, TileId(index): TileId) {
        let marks = std::mem::take(&mut self.grid.cells[index]).marks();
        self.grid.wake_around(index, marks);
        self.population -= u64::from(std::mem::take(&mut self.populations[index]));
        self.populations.resize(self.count(), 0);
    }

    /// Brings the cells of `shape` to life, and counts all cells again.
    pub fn add(&mut self, shape: &Shape) {
        shape.words().iter().for_each(|&word| self.grid.add(word));
        self.grid.wake_all();
        self.renumbered();
        self.recount();
    }
}

//! Removing objects from the tiles during a run, and putting them back.

use fearless_simd::dispatch;

use super::Tiles;
use super::block::{Block, CORE};
use crate::engine::Kernel;
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// A handle to a tile, valid until the next step.
#[derive(Clone, Copy)]
pub(crate) struct TileId(usize);

impl Tiles {
    /// The tiles that have just changed and have from 1 to `most` live cells, with none in the
    /// tiles around.
    pub fn isolated_tiles(&mut self, kernel: &Kernel, most: u32) -> Vec<TileId> {
        self.population(kernel);
        let is_isolated = |&index: &usize| {
            let near = self.grid.neighbours[index].iter();
            let around = near.fold(0, |all, &near| all | self.populations[near as usize]);
            (around == 0) & (1..=most).contains(&self.populations[index])
                && self.grid.wake_flags[index] != 0
        };
        self.stepped
            .members()
            .filter(is_isolated)
            .map(TileId)
            .collect()
    }

    /// The Chebyshev distance from `bounds` to the nearest tile with a live cell.
    pub fn distance_to(&mut self, kernel: &Kernel, bounds: Bounds) -> i64 {
        self.population(kernel);
        let (last, first) = (
            bounds.last,
            bounds.first.minus(Cell::new(CORE - 1, CORE - 1)),
        );
        dispatch!(kernel.level, _simd => {
            let mut least = i64::MAX;
            for (place, &population) in self.grid.places.iter().zip(&self.populations) {
                let Cell { x, y } = place.times(CORE);
                let gap = (x - last.x).max(first.x - x).max((y - last.y).max(first.y - y));
                least = least.min(if population > 0 { gap } else { i64::MAX });
            }
            least
        })
    }

    pub fn shape_of(&self, TileId(index): TileId) -> Shape {
        Shape::from_squares(
            vec![(self.grid.places[index], &self.grid.cells[index])],
            CORE,
            Block::row,
        )
    }

    pub fn clear(&mut self, TileId(index): TileId) {
        let mask = std::mem::take(&mut self.grid.cells[index]).mask();
        self.grid.wake_around(index, mask);
        self.uncounted.insert(index);
    }

    /// Sets the cells of `shape`, and wakes the tiles that they affect.
    pub fn add(&mut self, shape: &Shape) {
        self.grid.add(shape, |grid, index| {
            grid.wake_around(index, grid.cells[index].mask());
            self.uncounted.insert(index);
        });
    }
}

//! Taking things off running tiles, and putting them back.

use fearless_simd::dispatch;

use super::Tiles;
use super::block::{Block, CORE};
use crate::engine::Kernel;
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// One tile, until the next step.
#[derive(Clone, Copy)]
pub(crate) struct TileId(usize);

impl Tiles {
    /// The tiles that have just changed and have from 1 to `most` live cells, with none in the
    /// tiles around.
    pub fn loners(&mut self, kernel: &Kernel, most: u32) -> Vec<TileId> {
        self.population(kernel);
        let is_loner = |&index: &usize| {
            let near = self.grid.neighbours[index].iter();
            let around = near.fold(0, |all, &near| all | self.populations[near as usize]);
            (around == 0) & (1..=most).contains(&self.populations[index])
                && self.grid.alarms[index] != 0
        };
        self.stepped
            .members()
            .filter(is_loner)
            .map(TileId)
            .collect()
    }

    /// How far it is, as a king moves, from `bounds` to the nearest tile with a live cell.
    pub fn gap_to(&mut self, kernel: &Kernel, bounds: Bounds) -> i64 {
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
        Shape::of_squares(
            vec![(self.grid.places[index], &self.grid.cells[index])],
            CORE,
            Block::row,
        )
    }

    pub fn clear(&mut self, TileId(index): TileId) {
        let marks = std::mem::take(&mut self.grid.cells[index]).marks();
        self.grid.wake_around(index, marks);
        self.uncounted.insert(index);
    }

    /// Brings the cells of `shape` to life.
    pub fn add(&mut self, shape: &Shape) {
        self.grid.add(shape, |grid, index| {
            grid.wake_around(index, grid.cells[index].marks());
            self.uncounted.insert(index);
        });
    }
}

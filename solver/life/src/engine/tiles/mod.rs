//! The tile engine, for chaos.
//!
//! The plane is cut into tiles, and only those that exist are stored. A step is usually two
//! generations, and a tile sleeps while nothing in its sight changed in the last step. So still
//! lifes and blinkers, which are nearly all that a reaction leaves, cost nothing.

mod block;
mod grid;
mod step;

use fearless_simd::Simd;
use rustc_hash::FxHashMap;

use super::kernel::{Circuit, with_kernel};
use super::{Budget, Kernel};
use crate::shape::Shape;
use crate::{Cell, OutOfRoom};
use block::{Block, CORE};
use grid::Grid;

/// What a tile takes with its index, the result of a step and room to grow.
pub(super) const BYTES_PER_TILE: usize = 512;

#[derive(Clone)]
pub(crate) struct Tiles {
    grid: Grid,
    population: u64,
    /// Whether the last step was of two generations.
    twice: bool,
    /// The tiles that changed in this step, held back until all have read the old cells.
    changes: Vec<(Block, u32, u8)>,
}

impl Tiles {
    pub fn new(shape: &Shape) -> Self {
        let mut tiles = Self {
            grid: Grid::new(),
            population: 0,
            twice: true,
            changes: Vec::new(),
        };
        tiles.load(shape);
        tiles
    }

    /// Starts again from `shape`.
    pub fn load(&mut self, shape: &Shape) {
        self.grid.clear();
        shape.words().iter().for_each(|&word| self.grid.add(word));
        for tile in &mut self.grid.tiles {
            tile.population = tile.cells.population();
        }
        self.population = shape.population();
        self.grid.wake_all();
    }

    /// Runs one generation or two, and returns how many tiles that took.
    pub fn step(&mut self, kernel: &Kernel, twice: bool) -> u64 {
        if std::mem::replace(&mut self.twice, twice) != twice {
            // A tile that sleeps through steps of one length may change in a step of the other.
            self.grid.wake_all();
        }
        let work = self.awake();
        with_kernel!(kernel, simd, circuit => self.step_with(simd, circuit));
        self.grid.sweep();
        work + 1
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, circuit: &impl Circuit) {
        let tiles = &mut self.grid.tiles[..];
        for index in self.grid.awake.drain(..) {
            tiles[index as usize].awake = false;
            let tile = &tiles[index as usize];
            let near = |direction: usize| &tiles[tile.neighbours[direction] as usize].cells;
            let blocks = [
                [near(0), near(1), near(2)],
                [near(3), &tile.cells, near(4)],
                [near(5), near(6), near(7)],
            ];
            if let Some((block, watchers)) = step::step(simd, circuit, blocks, self.twice) {
                self.changes.push((block, index, watchers));
            }
        }
        for (block, index, watchers) in &self.changes {
            let tile = &mut self.grid.tiles[*index as usize];
            let before = std::mem::replace(&mut tile.population, block.population());
            self.population = self.population + u64::from(tile.population) - u64::from(before);
            tile.cells = *block;
            self.grid.wake_around(*index, *watchers);
        }
        self.changes.clear();
    }

    /// Runs for `generations`, and returns every cell that was alive in any, or at the start.
    pub fn trace(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        budget: &Budget,
    ) -> Result<Shape, OutOfRoom> {
        let mut trail: FxHashMap<Cell, Block> = FxHashMap::default();
        trail.reserve(self.count());
        trail.extend(self.live_blocks().map(|(place, block)| (place, *block)));
        for _ in 0..generations {
            budget.spend(2 * self.step(kernel, false))?;
            for &index in &self.grid.awake {
                let tile = &self.grid.tiles[index as usize];
                if tile.population > 0 {
                    trail.entry(tile.place).or_default().add(&tile.cells);
                }
            }
        }
        let blocks = trail.iter().map(|(&place, block)| (place, block));
        Ok(Shape::of_squares(blocks.collect(), CORE, Block::row))
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.grid.tiles.len()
    }

    /// How many tiles the next step will take, if it is as long as the last.
    pub fn awake(&self) -> u64 {
        self.grid.awake.len() as u64
    }

    /// Whether no even number of generations will change anything.
    pub fn is_asleep(&self) -> bool {
        self.grid.awake.is_empty()
    }

    pub fn shape(&self) -> Shape {
        Shape::of_squares(self.live_blocks().collect(), CORE, Block::row)
    }

    fn live_blocks(&self) -> impl Iterator<Item = (Cell, &Block)> {
        let live = self.grid.tiles.iter().filter(|tile| tile.population > 0);
        live.map(|tile| (tile.place, &tile.cells))
    }
}

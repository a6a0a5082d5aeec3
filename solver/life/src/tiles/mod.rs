//! The tile engine.
//!
//! The plane is cut into tiles, and only those that exist are stored. A step is two generations,
//! and a tile sleeps while nothing in its sight changed in the last step. So still lifes and
//! blinkers, which are nearly all that a reaction leaves, cost nothing.

mod block;
mod grid;
mod kernel;

use fearless_simd::{Level, Simd, dispatch};

use crate::{Bounds, Cell, Pattern, Rule};
use block::Block;
use grid::{Grid, Tile};
use kernel::{Circuit, Conway, Counts};

/// With their index and the results of a step, this many tiles take under 2 GB.
const MAX_TILES: usize = 1 << 22;

/// A pattern that the engine cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfRoom {
    /// It has spread over too much of the plane.
    #[error("the pattern covers more than {MAX_TILES} tiles of 28 by 28 cells")]
    Tiles,
    /// A cell is too far out.
    #[error("a cell is more than 2^48 from the origin")]
    Coordinates,
    /// The generation count would overflow.
    #[error("the generation count would pass 2^64")]
    Generations,
}

/// A pattern running on the unbounded plane.
#[derive(Clone)]
pub struct Universe {
    grid: Grid,
    rule: Rule,
    level: Level,
    generation: u64,
    population: u64,
    tile_steps: u64,
    /// The tiles that changed in this step, held back until all have read the old cells.
    changes: Vec<(Block, u32, u8)>,
}

impl Universe {
    /// `pattern` at generation 0, run with the widest instructions that this processor has.
    pub fn new(pattern: &Pattern) -> Result<Self, OutOfRoom> {
        let mut grid = Grid::new();
        for &cell in pattern.cells() {
            grid.set(cell);
            if grid.tiles.len() > MAX_TILES {
                return Err(OutOfRoom::Tiles);
            }
        }
        grid.wake_all();
        Ok(Self {
            grid,
            rule: pattern.rule(),
            level: Level::new(),
            generation: 0,
            population: pattern.cells().len() as u64,
            tile_steps: 0,
            changes: Vec::new(),
        })
    }

    /// Uses only the instructions that every processor of this family has. Results are the same.
    #[must_use]
    pub fn portable(self) -> Self {
        Self {
            level: Level::baseline(),
            ..self
        }
    }

    /// Runs for `generations` more. After an error the universe stands at the last one reached.
    pub fn advance(&mut self, generations: u64) -> Result<(), OutOfRoom> {
        let target = (self.generation.checked_add(generations)).ok_or(OutOfRoom::Generations)?;
        while self.generation < target {
            if self.grid.tiles.len() > MAX_TILES {
                return Err(OutOfRoom::Tiles);
            }
            if target - self.generation == 1 {
                // A tile that sleeps through two generations may still change in one.
                self.grid.wake_all();
                self.step(false);
                self.grid.wake_all();
            } else if self.grid.awake.is_empty() {
                self.generation += (target - self.generation) & !1;
            } else {
                self.step(true);
            }
        }
        Ok(())
    }

    fn step(&mut self, twice: bool) {
        match self.rule {
            Rule::LIFE => dispatch!(self.level, simd => self.step_with(simd, Conway, twice)),
            rule => dispatch!(self.level, simd => self.step_with(simd, Counts::from(rule), twice)),
        }
        self.generation += 1 + u64::from(twice);
        self.grid.sweep();
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, circuit: impl Circuit, twice: bool) {
        self.tile_steps += self.grid.awake.len() as u64;
        let tiles = &mut self.grid.tiles;
        for index in self.grid.awake.drain(..) {
            tiles[index as usize].awake = false;
            let tile = &tiles[index as usize];
            let near = |direction: usize| &tiles[tile.neighbours[direction] as usize].cells;
            let blocks = [
                [near(0), near(1), near(2)],
                [near(3), &tile.cells, near(4)],
                [near(5), near(6), near(7)],
            ];
            if let Some((block, watchers)) = kernel::step(simd, circuit, blocks, twice) {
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

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are alive.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// The live cells now.
    pub fn to_pattern(&self) -> Pattern {
        Pattern {
            cells: self.cells(),
            rule: self.rule,
            name: None,
        }
    }

    /// The live cells, in reading order.
    pub(crate) fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population as usize);
        self.live_tiles()
            .for_each(|tile| cells.extend(tile.live_cells()));
        // The stable sort merges the tiles' runs, which are already in order.
        cells.sort();
        cells
    }

    /// The width and height in tiles. Two copies of a pattern differ by at most one in each.
    pub(crate) fn rough_size(&self) -> [u64; 2] {
        Bounds::of(self.live_tiles().map(|tile| tile.place)).map_or([0, 0], Bounds::size)
    }

    /// The work done so far, which unlike time is the same on every machine.
    pub(crate) fn tile_steps(&self) -> u64 {
        self.tile_steps
    }

    fn live_tiles(&self) -> impl Iterator<Item = &Tile> {
        self.grid.tiles.iter().filter(|tile| tile.population > 0)
    }
}

//! The tile engine, for chaos.
//!
//! The plane is cut into tiles, and only those that exist are stored. A step is usually two
//! generations, and a tile sleeps while nothing in its sight changed in the last step. So still
//! lifes and blinkers, which are nearly all that a reaction leaves, cost nothing.

mod block;
mod editing;
mod grid;
mod step;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u32x8};
use rustc_hash::FxHashMap;

use super::kernel::{Circuit, with_kernel};
use super::{Budget, Kernel};
use crate::shape::Shape;
use crate::{Bounds, Cell, OutOfRoom};
use block::{Block, CORE, Marks, SIGHTS};
use grid::{Grid, TileSet, VOID};

/// What a tile takes with its index and room to grow.
pub(super) const BYTES_PER_TILE: usize = 512;
const FIRST_SWEEP: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Tiles {
    grid: Grid,
    /// Empty tiles are dropped when there are this many tiles.
    sweep_at: usize,
    /// Whether the last step was of one generation.
    was_single: bool,
    /// The tiles of the last step, and their number.
    stepped: TileSet,
    awake: u64,
    /// Those of them that changed in sight of a tile that does not exist yet.
    spreading: Vec<(usize, Marks)>,
    /// Cells are counted only on request: their total, each tile's, and the tiles stepped since.
    population: u64,
    populations: Vec<u32>,
    uncounted: TileSet,
}

impl Tiles {
    pub fn new(shape: &Shape) -> Self {
        let mut tiles = Self::default();
        tiles.load(shape);
        tiles
    }

    /// For work on the side, such as measuring, which must not take more memory than the run.
    pub fn within_limit(shape: &Shape) -> Result<Self, crate::OutOfRoom> {
        match Self::is_within_limit(shape) {
            true => Ok(Self::new(shape)),
            false => Err(crate::OutOfRoom::Memory),
        }
    }

    pub fn is_within_limit(shape: &Shape) -> bool {
        Self::needed_for(shape) <= (1 << 28) / BYTES_PER_TILE
    }

    /// About the most tiles that `shape` can take.
    pub fn needed_for(shape: &Shape) -> usize {
        let [across, down] = shape
            .bounds()
            .map_or([0; 2], Bounds::size)
            .map(|side| side / CORE as u64 + 3);
        across
            .saturating_mul(down)
            .min(3 * shape.words().len() as u64) as usize
    }

    /// Starts again from `shape`.
    pub fn load(&mut self, shape: &Shape) {
        self.grid.reset();
        shape.words().iter().for_each(|&word| self.grid.add(word));
        self.grid.wake_all();
        self.renumbered();
    }

    fn renumbered(&mut self) {
        self.sweep_at = FIRST_SWEEP + 3 * self.count();
        self.awake = self.grid.alarms.iter().map(|&alarm| u64::from(alarm)).sum();
        self.population = 0;
        self.populations.clear();
        self.uncounted.0.clear();
        self.uncounted.0.resize(self.count() / 64, !0);
        self.uncounted.0.push((1 << (self.count() % 64)) - 1);
    }

    /// Runs one generation or two, and returns about how many tiles that took.
    pub fn step(&mut self, kernel: &Kernel, twice: bool) -> u64 {
        if std::mem::replace(&mut self.was_single, !twice) == twice {
            // A tile that sleeps through steps of one length may change in a step of the other.
            self.grid.wake_all();
        }
        match twice {
            true => with_kernel!(kernel, simd, circuit => self.step_with::<_, true>(simd, circuit)),
            false => {
                with_kernel!(kernel, simd, circuit => self.step_with::<_, false>(simd, circuit))
            }
        }
        if self.count() >= self.sweep_at {
            self.grid.sweep();
            self.renumbered();
        }
        self.awake * kernel.cost() + 1 + self.count() as u64 / 512
    }

    #[inline(always)]
    fn step_with<S: Simd, const TWICE: bool>(&mut self, simd: S, circuit: &impl Circuit) {
        self.take_alarms(simd);
        let grid = &mut self.grid;
        let (cells, spare, alarms) = (&grid.cells[..], &mut grid.spare[..], &mut grid.alarms[..]);
        let (zero, sights) = (u32x8::splat(simd, 0), u32x8::from_slice(simd, &SIGHTS));
        for index in self.stepped.members() {
            let links = &grid.neighbours[index];
            let near = |direction: usize| &cells[links[direction] as usize];
            let blocks = [
                [near(0), near(1), near(2)],
                [near(3), &cells[index], near(4)],
                [near(5), near(6), near(7)],
            ];
            let marks = step::step::<S, TWICE>(simd, circuit, blocks, &mut spare[index]);
            alarms[index] |= u8::from(marks.as_slice()[4] != 0);
            let (links, is_unseen) = (
                u32x8::from_slice(simd, links),
                (marks & sights).simd_eq(zero),
            );
            // The void takes the alarms that are for nobody, which spares a branch for each.
            for &watcher in is_unseen.select(zero, links).as_slice() {
                alarms[watcher as usize] = 1;
            }
            if (links.simd_eq(zero) & !is_unseen).any_true() {
                let &[top, _, _, any, _, _, _, bottom] = marks.as_array();
                self.spreading.push((index, Marks { top, any, bottom }));
            }
        }
        alarms[VOID] = 0;
        std::mem::swap(&mut grid.cells, &mut grid.spare);
        while let Some((index, marks)) = self.spreading.pop() {
            grid.wake_around(index, marks);
        }
    }

    /// Turns the alarms into the set of tiles to step.
    #[inline(always)]
    fn take_alarms<S: Simd>(&mut self, simd: S) {
        let alarms = self.grid.alarms.as_chunks_mut::<64>().0;
        self.stepped.0.resize(alarms.len(), 0);
        self.uncounted.0.resize(alarms.len(), 0);
        self.awake = 0;
        for (word, alarms) in alarms.iter_mut().enumerate() {
            let bits = !u8x64::from_slice(simd, alarms)
                .simd_eq(u8x64::splat(simd, 0))
                .to_bitmask();
            *alarms = [0; 64];
            self.stepped.0[word] = bits;
            self.uncounted.0[word] |= bits;
            self.awake += u64::from(bits.count_ones());
        }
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
            budget.spend(2 * self.step(kernel, false) + self.count() as u64 / 32)?;
            for (index, block) in self.grid.cells.iter().enumerate() {
                if self.grid.alarms[index] != 0 && !block.is_empty() {
                    trail.entry(self.grid.places[index]).or_default().add(block);
                }
            }
        }
        let blocks = trail.iter().map(|(&place, block)| (place, block));
        Ok(Shape::of_squares(blocks.collect(), CORE, Block::row))
    }

    pub fn population(&mut self, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level, _simd => self.recount())
    }

    #[inline(always)]
    fn recount(&mut self) -> u64 {
        self.populations.resize(self.count(), 0);
        for index in self.uncounted.members() {
            let now = self.grid.cells[index].population();
            let before = std::mem::replace(&mut self.populations[index], now);
            self.population = self.population + u64::from(now) - u64::from(before);
        }
        self.uncounted.0.fill(0);
        self.population
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.grid.cells.len()
    }

    /// How many tiles the last step took.
    pub fn awake(&self) -> u64 {
        self.awake
    }

    /// Whether the last step found nothing to do, so that no more of that length will.
    pub fn is_asleep(&self) -> bool {
        self.awake == 0
    }

    pub fn shape(&self) -> Shape {
        Shape::of_squares(self.live_blocks().collect(), CORE, Block::row)
    }

    fn live_blocks(&self) -> impl Iterator<Item = (Cell, &Block)> {
        let blocks = self.grid.places.iter().copied().zip(&self.grid.cells);
        blocks.filter(|(_, block)| !block.is_empty())
    }
}

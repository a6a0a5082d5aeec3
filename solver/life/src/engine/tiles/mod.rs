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
use crate::{Bounds, Cell, LimitExceeded};
use block::{Block, CORE, Marks};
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
    pub fn within_limit(shape: &Shape) -> Result<Self, crate::LimitExceeded> {
        match Self::is_within_limit(shape) {
            true => Ok(Self::new(shape)),
            false => Err(crate::LimitExceeded::Memory),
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
        self.grid.add(shape, |_, _| ());
        self.grid.wake_all();
        self.renumbered();
    }

    fn renumbered(&mut self) {
        self.sweep_at = FIRST_SWEEP + 3 * self.count();
        self.awake = self
            .grid
            .alarms
            .iter()
            .map(|&alarm| u64::from(alarm != 0))
            .sum();
        self.stepped.0.clear();
        self.population = 0;
        self.populations.clear();
        self.uncounted.0.clear();
        self.uncounted.0.resize(self.count() / 64, !0);
        self.uncounted.0.push((1 << (self.count() % 64)) - 1);
    }

    /// Runs one generation or two, and returns about how many tiles that took.
    pub fn step(&mut self, kernel: &Kernel, twice: bool) -> u64 {
        self.run(kernel, twice, 1, u64::MAX).1
    }

    /// Takes up to `steps` such steps, and fewer once `work` is done. Returns how much of each.
    pub fn run(&mut self, kernel: &Kernel, twice: bool, steps: u64, work: u64) -> (u64, u64) {
        if std::mem::replace(&mut self.was_single, !twice) == twice {
            // A tile that sleeps through steps of one length may change in a step of the other.
            self.grid.wake_all();
        }
        let (mut taken, mut done, cost) = (0, 0, kernel.cost());
        with_kernel!(kernel, simd, circuit => while taken < steps && done < work {
            self.step_with(simd, circuit, twice);
            if self.count() >= self.sweep_at {
                self.sweep();
            }
            taken = if self.is_asleep() { steps } else { taken + 1 };
            done += self.awake * cost + 1 + self.count() as u64 / 512;
        });
        (taken, done)
    }

    #[cold]
    fn sweep(&mut self) {
        self.grid.sweep();
        self.renumbered();
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, circuit: &impl Circuit, twice: bool) {
        self.take_alarms(simd);
        let grid = &mut self.grid;
        let count = grid.cells.len();
        let (cells, spare) = (&grid.cells[..], &mut grid.spare[..count]);
        let (neighbours, alarms) = (&grid.neighbours[..count], &mut grid.alarms[..count]);
        for index in self.stepped.members() {
            let links = neighbours[index].map(|link| link as usize);
            let near = |direction: usize| &cells[links[direction]];
            let blocks = [
                [near(0), near(3), near(5)],
                [near(1), &cells[index], near(6)],
                [near(2), near(4), near(7)],
            ];
            let marks = step::step(simd, circuit, twice, blocks, &mut spare[index]);
            // No branch or address waits for the marks, so the next tile can start meanwhile.
            alarms[index] |= marks.any;
            for (link, seen) in links.into_iter().zip(marks.by_direction()) {
                alarms[link] |= seen;
            }
            if alarms[VOID] != 0 {
                std::hint::cold_path();
                alarms[VOID] = 0;
                self.spreading.push((index, marks));
            }
        }
        std::mem::swap(&mut grid.cells, &mut grid.spare);
        while let Some((index, marks)) = self.spreading.pop() {
            grid.wake_around(index, marks);
        }
    }

    /// Turns the alarms into the set of tiles to step.
    #[inline(always)]
    fn take_alarms<S: Simd>(&mut self, simd: S) {
        let alarms = self.grid.alarms.as_chunks_mut::<64>().0;
        if self.stepped.0.len() != alarms.len() {
            std::hint::cold_path();
            self.stepped.0.resize(alarms.len(), 0);
            self.uncounted.0.resize(alarms.len(), 0);
        }
        let (sets, mut awake) = (self.stepped.0.iter_mut().zip(&mut self.uncounted.0), 0);
        for (alarms, (stepped, uncounted)) in alarms.iter_mut().zip(sets) {
            *stepped = !u8x64::from_slice(simd, alarms).simd_eq(0).to_bitmask();
            *alarms = [0; 64];
            *uncounted |= *stepped;
            awake += u64::from(stepped.count_ones());
        }
        self.awake = awake;
    }

    /// Runs for `generations`, and returns every cell that was alive in any, or at the start.
    pub fn trace(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        budget: &Budget,
    ) -> Result<Shape, LimitExceeded> {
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
        dispatch!(kernel.level, simd => self.recount(simd))
    }

    #[inline(always)]
    fn recount<S: Simd>(&mut self, simd: S) -> u64 {
        self.populations.resize(self.count(), 0);
        for index in self.uncounted.members() {
            let now = self.grid.cells[index].population(simd);
            let before = std::mem::replace(&mut self.populations[index], now);
            self.population = self.population + u64::from(now) - u64::from(before);
        }
        self.uncounted.0.fill(0);
        self.population
    }

    /// About how many cells the last step changed.
    pub fn churn(&self, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level, simd => {
            let mut churn = u32x8::splat(simd, 0);
            for index in self.stepped.members() {
                churn += self.grid.cells[index].differences(simd, &self.grid.spare[index]);
            }
            churn.reduce_sum().into()
        })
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

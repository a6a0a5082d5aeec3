//! The tile engine, for chaotic patterns.
//!
//! The plane is cut into tiles, and only those near live cells are stored. A step is usually two
//! generations, and a tile sleeps while neither it nor its halo changed in the last step. So still
//! lifes and blinkers, which are nearly all of the ash that a reaction leaves, cost nothing.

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
use block::Block;
pub(super) use block::{CORE, CORE_COLUMNS, EdgeMask, HALO};
use grid::{Grid, SENTINEL, TileSet};

/// An estimate of the memory for a tile, with its index entry and the spare capacity of the
/// vectors.
pub(super) const BYTES_PER_TILE: usize = 512;
/// The fewest tiles at which empty ones are collected. Chosen by hand.
const MIN_COLLECTION: usize = 256;
/// This many tiles take about 2 MB, the size of a core's own cache. Beyond that, fetching a tile is
/// charged as one tile step. The charge was fitted on the 0hd Demonoid, whose 20,000 tiles make a
/// step several times slower than one in the cache.
const CACHED_TILES: u64 = 1 << 13;

/// The place of the tile that owns `cell`.
pub(super) fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(CORE), cell.y.div_euclid(CORE))
}

#[derive(Clone, Default)]
pub(crate) struct Tiles {
    grid: Grid,
    /// Empty tiles are dropped when there are this many tiles.
    collect_at: usize,
    /// How often the tiles have been renumbered.
    numbering: u64,
    /// Whether the last step was of one generation.
    was_single: bool,
    /// The tiles of the last step, and their number.
    stepped: TileSet,
    awake: u64,
    /// Those of them that changed in the halo of a tile that does not exist yet.
    spreading: Vec<(usize, EdgeMask)>,
    /// Populations are counted lazily: the total, each tile's, and the tiles stepped since.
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

    /// Like [`new`](Self::new), but refuses a shape that needs over 256 MiB. It is for auxiliary
    /// work, such as measuring, that is not covered by the engine's memory limit.
    pub fn within_limit(shape: &Shape) -> Result<Self, crate::LimitExceeded> {
        match Self::is_within_limit(shape) {
            true => Ok(Self::new(shape)),
            false => Err(crate::LimitExceeded::Memory),
        }
    }

    pub fn is_within_limit(shape: &Shape) -> bool {
        Self::needed_for(shape) <= (1 << 28) / BYTES_PER_TILE
    }

    /// An estimate of the most tiles that `shape` can take.
    pub fn needed_for(shape: &Shape) -> usize {
        let [across, down] = shape
            .bounds()
            .map_or([0; 2], Bounds::size)
            .map(|side| side / CORE as u64 + 3);
        across
            .saturating_mul(down)
            .min(3 * shape.words().len() as u64) as usize
    }

    /// Replaces the pattern with `shape`.
    pub fn load(&mut self, shape: &Shape) {
        self.grid.reset();
        self.grid.add(shape.words().iter().copied(), |_, _| ());
        self.grid.wake_all();
        self.reset_counts();
    }

    /// Resets everything that is indexed by tile, after the tiles have been renumbered.
    fn reset_counts(&mut self) {
        self.numbering += 1;
        self.collect_at = MIN_COLLECTION + 3 * self.count();
        self.awake = self
            .grid
            .wake_flags
            .iter()
            .map(|&flag| u64::from(flag != 0))
            .sum();
        self.stepped.0.clear();
        self.population = 0;
        self.populations.clear();
        self.uncounted.0.clear();
        self.uncounted.0.resize(self.count() / 64, !0);
        self.uncounted.0.push((1 << (self.count() % 64)) - 1);
    }

    /// Runs one generation, or two if `twice`, and returns the work done.
    pub fn step(&mut self, kernel: &Kernel, twice: bool) -> u64 {
        self.run(kernel, twice, 1, u64::MAX).1
    }

    /// Takes up to `steps` such steps, stopping early once `work` is done. Returns the steps taken
    /// and the work done.
    pub fn run(&mut self, kernel: &Kernel, twice: bool, steps: u64, work: u64) -> (u64, u64) {
        if std::mem::replace(&mut self.was_single, !twice) == twice {
            // A tile that sleeps through steps of one length may change in a step of the other.
            self.grid.wake_all();
        }
        let (mut taken, mut done, cost) = (0, 0, kernel.cost());
        with_kernel!(kernel, simd, circuit => while taken < steps && done < work {
            self.step_with(simd, circuit, twice);
            if self.count() >= self.collect_at {
                self.collect_garbage();
            }
            taken = if self.is_asleep() { steps } else { taken + 1 };
            done += self.awake * cost + self.cache_misses() + 1 + self.count() as u64 / 512;
        });
        (taken, done)
    }

    /// About how many tiles the last step had to fetch from beyond the cache. Each one stepped
    /// reads its eight neighbours, which in a sparse pattern no other tile has just read.
    #[inline(always)]
    fn cache_misses(&self) -> u64 {
        let read = (9 * self.awake).min(self.count() as u64);
        if read > CACHED_TILES { read } else { 0 }
    }

    /// Drops every tile that has no live cell in its core or halo.
    pub fn prune(&mut self) {
        self.grid.wake_flags.fill(0);
        self.grid.collect_garbage();
        self.grid.wake_all();
        self.reset_counts();
    }

    #[cold]
    fn collect_garbage(&mut self) {
        self.grid.collect_garbage();
        self.reset_counts();
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, circuit: &impl Circuit, twice: bool) {
        self.take_wake_flags(simd);
        let grid = &mut self.grid;
        let count = grid.cells.len();
        let (cells, next_cells) = (&grid.cells[..], &mut grid.next_cells[..count]);
        let (neighbours, wake_flags) = (&grid.neighbours[..count], &mut grid.wake_flags[..count]);
        for index in self.stepped.members() {
            let links = neighbours[index].map(|link| link as usize);
            let near = |direction: usize| &cells[links[direction]];
            let blocks = [
                [near(0), near(3), near(5)],
                [near(1), &cells[index], near(6)],
                [near(2), near(4), near(7)],
            ];
            let mask = step::step(simd, circuit, twice, blocks, &mut next_cells[index]);
            // No branch or address depends on the mask, so the processor can start the next tile
            // before this one is finished.
            wake_flags[index] |= mask.any;
            for (link, touched) in links.into_iter().zip(mask.by_direction()) {
                wake_flags[link] |= touched;
            }
            if wake_flags[SENTINEL] != 0 {
                std::hint::cold_path();
                wake_flags[SENTINEL] = 0;
                self.spreading.push((index, mask));
            }
        }
        std::mem::swap(&mut grid.cells, &mut grid.next_cells);
        while let Some((index, mask)) = self.spreading.pop() {
            grid.wake_around(index, mask);
        }
    }

    /// Moves the wake flags into the set of tiles to step.
    #[inline(always)]
    fn take_wake_flags<S: Simd>(&mut self, simd: S) {
        let wake_flags = self.grid.wake_flags.as_chunks_mut::<64>().0;
        if self.stepped.0.len() != wake_flags.len() {
            std::hint::cold_path();
            self.stepped.0.resize(wake_flags.len(), 0);
            self.uncounted.0.resize(wake_flags.len(), 0);
        }
        let (sets, mut awake) = (self.stepped.0.iter_mut().zip(&mut self.uncounted.0), 0);
        for (wake_flags, (stepped, uncounted)) in wake_flags.iter_mut().zip(sets) {
            *stepped = !u8x64::from_slice(simd, wake_flags).simd_eq(0).to_bitmask();
            *wake_flags = [0; 64];
            *uncounted |= *stepped;
            awake += u64::from(stepped.count_ones());
        }
        self.awake = awake;
    }

    /// Runs for `generations`, and returns the envelope: every cell that was alive at any time,
    /// including the start.
    pub fn envelope(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        budget: &Budget,
    ) -> Result<Shape, LimitExceeded> {
        let mut envelope: FxHashMap<Cell, Block> = FxHashMap::default();
        envelope.reserve(self.count());
        envelope.extend(self.live_blocks().map(|(place, block)| (place, *block)));
        for _ in 0..generations {
            budget.spend(2 * self.step(kernel, false) + self.count() as u64 / 32)?;
            for (index, block) in self.grid.cells.iter().enumerate() {
                if self.grid.wake_flags[index] != 0 && !block.is_empty() {
                    envelope
                        .entry(self.grid.places[index])
                        .or_default()
                        .add(block);
                }
            }
        }
        let blocks = envelope.iter().map(|(&place, block)| (place, block));
        Ok(Shape::from_squares(blocks.collect(), CORE, Block::row))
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
    pub fn changed_cells(&self, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level, simd => {
            let mut changed = u32x8::splat(simd, 0);
            for index in self.stepped.members() {
                let before = &self.grid.next_cells[index];
                changed += self.grid.cells[index].differences(simd, before);
            }
            changed.reduce_sum().into()
        })
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.grid.cells.len()
    }

    /// Where the tiles are, and a number that stays the same for as long as that list only grows.
    pub fn places(&self) -> (u64, &[Cell]) {
        (self.numbering, &self.grid.places[SENTINEL + 1..])
    }

    /// How many tiles the last step took.
    pub fn awake(&self) -> u64 {
        self.awake
    }

    /// Whether the last step had no tile to update, so that further steps of that length change
    /// nothing.
    pub fn is_asleep(&self) -> bool {
        self.awake == 0
    }

    /// Whether the last step was of two generations, and changed nothing.
    pub fn repeats_every_two(&self) -> bool {
        self.is_asleep() && !self.was_single
    }

    pub fn shape(&self) -> Shape {
        Shape::from_squares(self.live_blocks().collect(), CORE, Block::row)
    }

    fn live_blocks(&self) -> impl Iterator<Item = (Cell, &Block)> {
        let blocks = self.grid.places.iter().copied().zip(&self.grid.cells);
        blocks.filter(|(_, block)| !block.is_empty())
    }
}

#[test]
fn tiles_beyond_the_cache_are_charged_for() {
    let work_per_blinker = |side: i64| {
        // Each lies near a corner of its tile, so that the tiles around it exist too.
        let corner = |index| Cell::new(index % side, index / side).times(3 * CORE);
        let blinker = |index| (0..3).map(move |x| corner(index).plus(Cell::new(x, 1)));
        let mut tiles = Tiles::new(&(0..side * side).flat_map(blinker).collect());
        tiles.step(&Kernel::new(crate::Rule::LIFE), false) as f64 / (side * side) as f64
    };
    assert!(work_per_blinker(100) > 1.9 * work_per_blinker(30));
}

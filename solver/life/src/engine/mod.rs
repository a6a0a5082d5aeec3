//! Running patterns: the tile engine, HashLife, and the automatic choice between them.
//!
//! A run starts on tiles. While much of it is left, HashLife gets a trial that costs a small share
//! of the remaining work, and keeps the pattern for as long as it is the cheaper. The thresholds
//! here were chosen by hand; they affect speed and never a result.

mod budget;
mod dense;
mod escapees;
mod grid;
pub(crate) mod hashlife;
mod kernel;
mod tiles;

use std::fmt;
use std::ops::{ControlFlow, Range};
use std::str::FromStr;

pub(crate) use budget::Budget;
pub use budget::{LimitExceeded, StopFlag};
pub(crate) use escapees::{Escapees, INTERVAL};
pub(crate) use grid::{CycleFinder, Grid};
pub(crate) use kernel::Kernel;
pub(crate) use tiles::Tiles;

use crate::snapshot::{MAX_LISTED, Snapshot};
use crate::{Pattern, Rule, UnknownName, names};
use hashlife::{BYTES_PER_NODE, Quadtree};
use tiles::BYTES_PER_TILE;

pub(crate) const DEFAULT_MEMORY: usize = 1 << 30;
const MAX_GENERATION: u128 = 1 << 120;
/// HashLife gains nothing on a shorter run, unless the pattern is large and already a tree.
const SHORT_RUN: u128 = 1024;
const SMALL_POPULATION: u128 = 1 << 16;
/// HashLife starts with steps of 2^6 generations, and doubles them.
const FIRST_STEP_LOG2: u8 = 6;
/// The work that the tile engine does before the choice of engine is reviewed.
const TILE_SLICE: u64 = 1 << 12;
/// Escaping spaceships are taken off the tiles in runs of these lengths. Longer runs are left to
/// HashLife.
const ESCAPE_RUNS: Range<u128> = 8 * INTERVAL as u128..1 << 20;

/// How a [`Universe`] is run. Results never depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is cheaper, judged again as the pattern changes.
    #[default]
    Auto,
    /// Bit-parallel tiles, best for chaos.
    Tiles,
    /// HashLife, best for regular patterns and long runs.
    HashLife,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Tiles, Self::HashLife];

    /// The engine's name: `auto`, `tiles` or `hashlife`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse(text, "an engine", Self::ALL, Self::name)
    }
}

/// A pattern running on the unbounded plane, or on its rule's finite board.
///
/// ```
/// use parlor_life::{Pattern, Universe};
///
/// let mut acorn = Universe::new(&Pattern::parse("bo$3bo$2o2b3o!")?);
/// acorn.advance(5206)?;
/// assert_eq!(acorn.population(), 633);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    rule: Rule,
    kernel: Kernel,
    pub(crate) engine: Engine,
    memory: usize,
    generation: u128,
    population: u128,
    /// Holds a pattern on a finite board, which no [`Engine`] then has.
    grid: Option<Grid>,
    /// Holds the pattern if it is there. Otherwise the tree does.
    tiles: Option<Tiles>,
    /// Spaceships that are off the tiles. There are none between runs.
    escapees: Escapees,
    /// Kept while the tiles run, so that its memoised successors can be used again.
    tree: Option<Quadtree>,
    costs: EngineCosts,
}

/// What is known of the two engines' costs on this pattern.
#[derive(Clone, Default)]
struct EngineCosts {
    /// The work that the tiles do before HashLife's next trial.
    work_before_trial: u64,
    /// The work that the tiles have done in all.
    tile_work: u64,
    /// Live cells per active tile when the tiles last ran, to estimate what they would cost now.
    cells_per_tile: u128,
    /// The work that HashLife may do before it must be the cheaper.
    trial_work: u64,
    /// The work that HashLife has done in this trial.
    tree_work: u64,
    /// HashLife's next step is of 2^`step_log2` generations.
    step_log2: u8,
}

impl Universe {
    /// `pattern` at generation 0, run with the widest instructions that this processor has.
    pub fn new(pattern: &Pattern) -> Self {
        let mut universe = Self {
            rule: pattern.rule,
            kernel: Kernel::new(pattern.rule),
            engine: Engine::Auto,
            memory: DEFAULT_MEMORY,
            generation: 0,
            population: 0,
            grid: None,
            tiles: None,
            escapees: Escapees::default(),
            tree: None,
            costs: EngineCosts {
                cells_per_tile: 32,
                trial_work: 1 << 16,
                step_log2: FIRST_STEP_LOG2,
                ..EngineCosts::default()
            },
        };
        universe.restore(&pattern.snapshot, 0);
        universe
    }

    /// Uses only the instructions that every processor of this family has. Results are the same.
    #[must_use]
    pub fn portable(mut self) -> Self {
        self.kernel = self.kernel.portable();
        self
    }

    /// Uses this engine from now on.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Keeps each engine to about this many bytes, in place of 1 GiB. At the cap HashLife drops its
    /// memoised results and goes on.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self {
            memory: bytes,
            ..self
        }
    }

    /// Runs for `generations` more. After an error the universe stands at the last one reached.
    pub fn advance(&mut self, generations: u128) -> Result<(), LimitExceeded> {
        self.advance_watched(generations, |_| ())
    }

    /// Like [`advance`](Self::advance), and tells `progress` the generation now and then. One long
    /// run lets the engines do better than many short ones.
    pub fn advance_watched(
        &mut self,
        generations: u128,
        mut progress: impl FnMut(u128),
    ) -> Result<(), LimitExceeded> {
        self.advance_while(generations, |generation| {
            progress(generation);
            true
        })
    }

    /// Like [`advance_watched`](Self::advance_watched), but stops early once `go_on` returns
    /// `false`. That is not an error: the universe stands at the generation that `go_on` was last
    /// given, and can be advanced again.
    ///
    /// `go_on` is also called during a long HashLife step, so it may see one generation many times.
    ///
    /// ```
    /// use parlor_life::{Pattern, Universe};
    ///
    /// let mut acorn = Universe::new(&Pattern::parse("bo$3bo$2o2b3o!")?);
    /// acorn.advance_while(1 << 100, |generation| generation < 1000)?;
    /// assert!((1000..1 << 100).contains(&acorn.generation()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn advance_while(
        &mut self,
        generations: u128,
        mut go_on: impl FnMut(u128) -> bool,
    ) -> Result<(), LimitExceeded> {
        self.run(generations, &Budget::unlimited(), &mut go_on)
    }

    /// How many generations have passed.
    #[inline]
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// How many cells are alive.
    #[inline]
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The live cells now.
    pub fn to_pattern(&self) -> Pattern {
        Pattern::from_snapshot(self.snapshot(), self.rule)
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        if let Some(grid) = &self.grid {
            return grid.shape().into();
        }
        match (&self.tiles, &self.tree) {
            (Some(tiles), _) => tiles.shape().into(),
            (None, Some(tree)) => Snapshot::from_tree(tree, self.population),
            (None, None) => Snapshot::default(),
        }
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot, generation: u128) {
        (self.generation, self.population) = (generation, snapshot.population());
        if let (Some(board), Snapshot::Listed(shape)) = (self.rule.finite_board(), snapshot) {
            self.grid = Some(Grid::new(board, shape));
            return;
        }
        match (snapshot, &mut self.tiles) {
            (Snapshot::Tree(tree, _), _) => {
                self.tiles = None;
                self.tree
                    .get_or_insert_with(Quadtree::new)
                    .copy_pattern_from(tree);
            }
            // Thinly spread cells take far more room on tiles.
            (Snapshot::Listed(shape), _)
                if Tiles::needed_for(shape) > self.memory / BYTES_PER_TILE =>
            {
                self.tiles = None;
                self.tree.get_or_insert_with(Quadtree::new).load(shape);
            }
            (Snapshot::Listed(shape), Some(tiles)) => tiles.load(shape),
            (Snapshot::Listed(shape), None) => self.tiles = Some(Tiles::new(shape)),
        }
    }

    pub(crate) fn advance_within(
        &mut self,
        generations: u128,
        budget: &Budget,
    ) -> Result<(), LimitExceeded> {
        self.run(generations, budget, &mut |_| true)
    }

    fn run(
        &mut self,
        generations: u128,
        budget: &Budget,
        go_on: &mut dyn FnMut(u128) -> bool,
    ) -> Result<(), LimitExceeded> {
        let target = self.generation.saturating_add(generations);
        if target > MAX_GENERATION {
            return Err(LimitExceeded::Generations);
        } else if let Some(grid) = &mut self.grid {
            let outcome = grid.run(&self.kernel, &mut self.generation, target, budget, go_on);
            self.population = grid.population().into();
            return outcome;
        }
        match self.engine {
            Engine::HashLife => self.move_to_tree(),
            Engine::Tiles => self.move_to_tiles()?,
            // Cells too far out for the tiles just stay in the tree.
            Engine::Auto if generations < SHORT_RUN && self.population < SMALL_POPULATION => {
                _ = self.move_to_tiles()
            }
            Engine::Auto => {}
        }
        // Once `go_on` has said no, it is not asked again.
        let mut is_cancelled = false;
        while self.generation < target {
            let mut poll = |generation| {
                is_cancelled = is_cancelled || !go_on(generation);
                !is_cancelled
            };
            match self.tiles {
                Some(_) => self.run_tiles(target, budget)?,
                None => self.run_hashlife(target, budget, &mut poll)?,
            }
            if !poll(self.generation) {
                if let Some(tiles) = &mut self.tiles {
                    self.escapees.restore_all(tiles);
                    self.population = tiles.population(&self.kernel).into();
                }
                break;
            }
        }
        Ok(())
    }

    /// Runs the tiles for one slice of work, or hands the pattern to HashLife.
    fn run_tiles(&mut self, target: u128, budget: &Budget) -> Result<(), LimitExceeded> {
        let (Some(tiles), costs) = (&mut self.tiles, &mut self.costs) else {
            return Ok(());
        };
        let (left, may_switch) = (target - self.generation, self.engine == Engine::Auto);
        // A trial may cost a small share of what the tiles would still have to do.
        let trial_work = (u128::from(tiles.awake()).saturating_mul(left) / 64)
            .min((costs.tile_work / 4).max(1 << 21).into()) as u64;
        let starts_trial = may_switch
            && left >= SHORT_RUN
            && costs.work_before_trial == 0
            && trial_work > 8192 + 8 * tiles.count() as u64;
        let is_full = tiles.count() > self.memory / BYTES_PER_TILE;
        if is_full || starts_trial {
            self.escapees.restore_all(tiles);
            self.population = tiles.population(&self.kernel).into();
        }
        if starts_trial || (may_switch && is_full) {
            costs.cells_per_tile = (self.population / u128::from(tiles.awake().max(1))).max(1);
            (costs.trial_work, costs.tree_work, costs.step_log2) = (
                if is_full { u64::MAX } else { trial_work },
                0,
                FIRST_STEP_LOG2,
            );
            self.move_to_tree();
            return Ok(());
        } else if is_full {
            return Err(LimitExceeded::Memory);
        }
        let work = if ESCAPE_RUNS.contains(&left) {
            let (intervals, work) =
                (self.escapees).run(tiles, &self.kernel, left as u64 / INTERVAL, TILE_SLICE);
            self.generation += u128::from(intervals * INTERVAL);
            work
        } else {
            self.escapees.restore_all(tiles);
            let stride = left.min(2);
            let steps = if stride == 2 {
                u64::try_from(left / 2).unwrap_or(u64::MAX)
            } else {
                1
            };
            let (steps, work) = tiles.run(&self.kernel, stride == 2, steps, TILE_SLICE);
            self.generation += match tiles.is_asleep() && stride == 2 {
                true => left & !1,
                false => u128::from(steps) * stride,
            };
            work
        };
        if self.generation == target || work >= budget.left() {
            self.escapees.restore_all(tiles);
            self.population = tiles.population(&self.kernel).into();
        }
        costs.work_before_trial = costs.work_before_trial.saturating_sub(work);
        costs.tile_work += work;
        budget.spend(work)
    }

    /// Takes one HashLife step, and hands the pattern back to the tiles if they would be cheaper.
    fn run_hashlife(
        &mut self,
        target: u128,
        budget: &Budget,
        go_on: &mut dyn FnMut(u128) -> bool,
    ) -> Result<(), LimitExceeded> {
        let (tree, costs) = (self.tree.get_or_insert_with(Quadtree::new), &mut self.costs);
        let step_log2 = costs
            .step_log2
            .min((target - self.generation).ilog2() as u8);
        let max_nodes = (self.memory / BYTES_PER_NODE).min(1 << 30);
        let (before, size, budget_before) = (tree.root(), tree.size(), budget.left());
        let go_on = &mut || go_on(self.generation);
        match tree.step(&self.kernel, step_log2, max_nodes, budget, go_on) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(LimitExceeded::Memory) => {
                *tree = tree.compact();
                // A step that filled most of the memory by itself would do so again, so halve it.
                if size < max_nodes / 2 {
                    costs.step_log2 = step_log2.checked_sub(1).ok_or(LimitExceeded::Memory)?;
                }
                return if tree.size() < max_nodes / 2 {
                    Ok(())
                } else {
                    Err(LimitExceeded::Memory)
                };
            }
            Err(limit) => return Err(limit),
        }
        self.population =
            (tree.count_population()).inspect_err(|_| tree.set_root(before.0, before.1))?;
        self.generation += 1 << step_log2;
        // Successors are memoised for one step size at a time. Doubling only when an even number of
        // steps remains avoids a last step of the old size.
        let is_even = (target - self.generation) >> step_log2 & 1 == 0;
        if step_log2 == costs.step_log2 && is_even && tree.size() - size < max_nodes / 8 {
            costs.step_log2 += 1;
        }
        let work = budget_before - budget.left();
        costs.tree_work += work;
        let left = target - self.generation;
        let by_tree = u128::from(work).saturating_mul(left >> step_log2);
        let by_tiles = (self.population / costs.cells_per_tile).saturating_mul(left / 2);
        let is_slower = costs.tree_work > costs.trial_work
            && by_tree > by_tiles.saturating_add(self.population);
        if self.engine == Engine::Auto && is_slower {
            costs.work_before_trial = 8 * costs.tree_work;
            _ = self.move_to_tiles();
        }
        Ok(())
    }

    fn move_to_tree(&mut self) {
        if let Some(tiles) = self.tiles.take() {
            self.tree
                .get_or_insert_with(Quadtree::new)
                .load(&tiles.shape());
        }
    }

    fn move_to_tiles(&mut self) -> Result<(), LimitExceeded> {
        if let (None, Some(tree)) = (&self.tiles, &self.tree) {
            if self.population > MAX_LISTED {
                return Err(LimitExceeded::Cells);
            }
            self.tiles = Some(Tiles::new(&tree.shape()?));
        }
        Ok(())
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population)
            .finish_non_exhaustive()
    }
}

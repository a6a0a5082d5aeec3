//! Running patterns on the tile engine or by HashLife, as [`choice`] finds cheaper. The thresholds
//! here were chosen by hand; they affect speed and never a result.

mod budget;
mod choice;
mod dense;
mod grid;
pub(crate) mod hashlife;
mod kernel;
pub(crate) mod ships;
mod strips;
mod tiles;

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

pub(crate) use budget::Budget;
pub use budget::{LimitExceeded, StopFlag};
pub(crate) use grid::{CycleFinder, Grid};
pub(crate) use kernel::Kernel;
pub(crate) use strips::Strips;
pub(crate) use tiles::Tiles;

use crate::snapshot::{MAX_LISTED, Snapshot};
use crate::{Pattern, Rule, UnknownName, names};
use choice::{Choice, Outlook};
use hashlife::{BYTES_PER_NODE, Quadtree};
use ships::Ships;
use tiles::BYTES_PER_TILE;

pub(crate) const DEFAULT_MEMORY: usize = 1 << 30;
const MAX_GENERATION: u128 = 1 << 120;
/// HashLife gains nothing on a shorter run, unless the pattern is large and already a tree.
const SHORT_RUN: u128 = 256;
const SMALL_POPULATION: u128 = 1 << 16;
/// HashLife starts with steps of 2^6 generations, and doubles them.
const FIRST_STEP_LOG2: u8 = 6;
/// The work that the tile engine does before the choice of engine is reviewed.
const TILE_SLICE: u64 = 1 << 12;

/// How a [`Universe`] is run. Results never depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is cheaper, judged again as the pattern changes.
    #[default]
    Auto,
    /// Bit-parallel tiles, best for chaos and for streams of gliders.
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
    /// Spaceships that are off the tiles.
    ships: Ships,
    /// Kept while the tiles run, so that its memoised successors can be used again.
    tree: Option<Quadtree>,
    /// HashLife's next step is of 2^`step_log2` generations.
    step_log2: u8,
    choice: Choice,
    /// Not once the pattern has outgrown them.
    may_use_tiles: bool,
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
            ships: Ships::default(),
            tree: None,
            step_log2: FIRST_STEP_LOG2,
            choice: Choice::new(pattern.population() as f64),
            may_use_tiles: true,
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
            (Some(tiles), _) => self.ships.shape_with(tiles).into(),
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
        self.ships.clear();
        self.may_use_tiles = true;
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
                (self.tiles, self.may_use_tiles) = (None, false);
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
            Engine::Auto if self.tiles.is_none() && self.may_use_tiles => {
                let nodes = self.tree.as_ref().map_or(0, Quadtree::size);
                let is_short = generations < SHORT_RUN && self.population < SMALL_POPULATION;
                if is_short || self.choice.starts_on_tiles(self.outlook(target), nodes) {
                    self.may_use_tiles = self.move_to_tiles().is_ok();
                }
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
                self.count_tiles();
                break;
            }
        }
        Ok(())
    }

    /// Brings the population up to date, if the tiles have the pattern.
    fn count_tiles(&mut self) {
        if let Some(tiles) = &mut self.tiles {
            self.population = (tiles.population(&self.kernel) + self.ships.population()).into();
        }
    }

    fn outlook(&self, target: u128) -> Outlook {
        Outlook {
            population: self.population as f64,
            left: (target - self.generation) as f64,
        }
    }

    /// Runs the tiles for one slice of work, and hands the pattern to HashLife if that may be cheaper.
    fn run_tiles(&mut self, target: u128, budget: &Budget) -> Result<(), LimitExceeded> {
        let (Some(tiles), ships) = (&mut self.tiles, &mut self.ships) else {
            return Ok(());
        };
        let (left, may_switch) = (target - self.generation, self.engine == Engine::Auto);
        let limit = match ships.time_left() {
            0 => Some(LimitExceeded::Coordinates),
            _ if tiles.count() + ships.count() > self.memory / BYTES_PER_TILE => {
                Some(LimitExceeded::Memory)
            }
            _ => None,
        };
        if let Some(limit) = limit {
            self.count_tiles();
            may_switch.then_some(()).ok_or(limit)?;
            self.may_use_tiles = false;
            self.move_to_tree();
            return Ok(());
        }
        // HashLife starts where its steps come out even. A few small ones at the end of a run can
        // cost it more than all the rest.
        let uneven = |left: u128| left % (1 << FIRST_STEP_LOG2);
        let most = match may_switch && left >= SHORT_RUN && self.choice.is_due() {
            true => uneven(left - 1) + 1,
            false => left,
        };
        let most = most.min(ships.time_left().into()) as u64;
        let (generations, work) = ships.run(tiles, &self.kernel, most, TILE_SLICE);
        self.generation += u128::from(generations);
        if tiles.repeats_every_two() && ships.count() == 0 {
            self.generation = target - (target - self.generation) % 2;
        }
        let size = tiles.count() + ships.count();
        self.choice.ran_tiles(generations, work);
        let left = target - self.generation;
        let is_reviewed =
            may_switch && left >= SHORT_RUN && uneven(left) == 0 && self.choice.is_due();
        if self.generation == target || is_reviewed {
            self.count_tiles();
        }
        if is_reviewed && self.choice.leaves_tiles(self.outlook(target), size) {
            self.move_to_tree();
        }
        budget.spend(work).inspect_err(|_| self.count_tiles())
    }

    /// Takes one HashLife step, and hands the pattern to the tiles if they would be cheaper.
    fn run_hashlife(
        &mut self,
        target: u128,
        budget: &Budget,
        go_on: &mut dyn FnMut(u128) -> bool,
    ) -> Result<(), LimitExceeded> {
        let outlook = self.outlook(target);
        let tree = self.tree.get_or_insert_with(Quadtree::new);
        let step_log2 = (self.step_log2).min((target - self.generation).ilog2() as u8);
        let max_nodes = (self.memory / BYTES_PER_NODE).min(1 << 30);
        let (before, size, budget_before) = (tree.root(), tree.size(), budget.left());
        let may_switch =
            self.engine == Engine::Auto && self.may_use_tiles && self.population <= MAX_LISTED;
        let limit = match may_switch {
            true => self.choice.step_limit(outlook, (1u128 << step_log2) as f64),
            false => u64::MAX,
        };
        let go_on = &mut || go_on(self.generation);
        let step =
            |budget: &Budget| Ok(tree.step(&self.kernel, step_log2, max_nodes, budget, go_on));
        let generations = match budget.attempt(limit, step)? {
            Some(Ok(ControlFlow::Continue(()))) => 1 << step_log2,
            Some(Ok(ControlFlow::Break(()))) => return Ok(()),
            Some(Err(LimitExceeded::Work)) | None => 0,
            Some(Err(LimitExceeded::Memory)) => {
                *tree = tree.compact();
                // A step that filled most of the memory by itself would do so again, so halve it.
                if size < max_nodes / 2 {
                    self.step_log2 = step_log2.checked_sub(1).ok_or(LimitExceeded::Memory)?;
                }
                return (tree.size() < max_nodes / 2)
                    .then_some(())
                    .ok_or(LimitExceeded::Memory);
            }
            Some(Err(limit)) => return Err(limit),
        };
        self.population =
            (tree.count_population()).inspect_err(|_| tree.set_root(before.0, before.1))?;
        self.generation += generations;
        // Successors are memoised for one step size at a time. Doubling only when an even number of
        // steps remains avoids a last step of the old size.
        let is_even = (target - self.generation) >> step_log2 & 1 == 0;
        if generations == 1 << self.step_log2 && is_even && tree.size() - size < max_nodes / 8 {
            self.step_log2 += 1;
        }
        let (outlook, work) = (self.outlook(target), budget_before - budget.left());
        if may_switch && self.choice.ran_tree(outlook, generations as f64, work) {
            self.may_use_tiles = self.move_to_tiles().is_ok();
        }
        Ok(())
    }

    fn move_to_tree(&mut self) {
        if let Some(tiles) = self.tiles.take() {
            self.tree
                .get_or_insert_with(Quadtree::new)
                .load(&self.ships.shape_with(&tiles));
            self.ships.clear();
            self.step_log2 = FIRST_STEP_LOG2;
        }
    }

    fn move_to_tiles(&mut self) -> Result<(), LimitExceeded> {
        if let (None, Some(tree)) = (&self.tiles, &self.tree) {
            if self.population > MAX_LISTED {
                return Err(LimitExceeded::Cells);
            }
            let shape = tree.shape()?;
            if Tiles::needed_for(&shape) > self.memory / BYTES_PER_TILE
                && self.engine == Engine::Auto
            {
                return Err(LimitExceeded::Memory);
            }
            self.tiles = Some(Tiles::new(&shape));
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

//! A soup census in the manner of Adam P. Goucher's apgsearch: run random soups until they
//! stabilise, separate the ash into objects, and count them by apgcode.
//!
//! Sleeping tiles, or a steady number of changing cells, only trigger the test for stability. A soup is counted once
//! it has been decomposed into periodic parts that provably never interact, by the classifier's
//! code. The limits here were chosen by hand.

mod ash;
mod escapees;
mod soup;
mod tally;

use std::fmt;
use std::ops::Range;

pub use tally::{Count, Lifespan, Tally};

use crate::classify::{OrbitCache, Parts};
use crate::engine::{Budget, Kernel, Tiles};
use crate::{Cell, LimitExceeded, Limits, Pattern, Rule, Symmetry, classify};
use ash::SmallObjects;
use escapees::{Escapees, INTERVAL};

/// A soup that takes more generations or tile steps than this goes to the classifier.
const QUICK_GENERATIONS: u64 = 12_000;
const QUICK_WORK: u64 = 1 << 22;
/// Pulsars (period 3), pentadecathlons (15) and figure eights (8) all repeat after this many
/// generations.
const COMMON_PERIOD: u64 = 120;
/// The generations over which an envelope is taken.
const WINDOW: u64 = 32;
/// The work that the classifier may spend on one soup.
const MAX_WORK: u64 = 50_000_000;
/// Puts an asymmetric soup in the middle of one tile.
const CORNER: Cell = Cell::new(6, 6);

/// A census of the soups whose ids are one prefix followed by a number.
///
/// ```
/// use parlor_life::{Census, Rule, Symmetry};
///
/// let mut census = Census::new("parlor", Symmetry::C1, Rule::LIFE);
/// let mut tally = census.run(0..1);
/// tally.merge(census.run(1..5));
/// assert_eq!(tally.objects["xs4_33"].count, 34);
/// ```
pub struct Census {
    prefix: String,
    symmetry: Symmetry,
    rule: Rule,
    tiles: Tiles,
    orbits: OrbitCache,
    escapees: Escapees,
    small: SmallObjects,
}

impl Census {
    /// A census caches the objects that it has met, so give each thread one and reuse it.
    ///
    /// It is on the open plane. The codes are those of a square grid, so they do not suit a hexagonal rule.
    pub fn new(prefix: &str, symmetry: Symmetry, rule: Rule) -> Self {
        Self {
            prefix: prefix.to_owned(),
            symmetry,
            rule: rule.on_plane(),
            tiles: Tiles::new(&Default::default()),
            orbits: OrbitCache::new(Kernel::new(rule)),
            escapees: Escapees::default(),
            small: SmallObjects::default(),
        }
    }

    /// The id of a soup, from which [`Pattern::soup`] makes it.
    pub fn id(&self, soup: u64) -> String {
        format!("{}{soup}", self.prefix)
    }

    /// Runs the soups with these numbers. The result depends on nothing that was run before.
    pub fn run(&mut self, soups: Range<u64>) -> Tally {
        let mut tally = Tally::default();
        for soup in soups {
            tally.soups += 1;
            match self
                .count_on_tiles(soup, &mut tally)
                .or_else(|| self.count_by_classifier(soup, &mut tally))
            {
                Some(generations) => tally.add_lifespan(Lifespan { soup, generations }),
                None => tally.add_unsettled(Count::one(soup)),
            }
        }
        tally
    }

    /// Up to `most` of the tally's long-lived soups, by the exact generation at which each settles.
    pub fn longest_lived(&self, tally: &Tally, most: usize) -> Vec<Lifespan> {
        let mut exact: Vec<Lifespan> = Vec::new();
        for &Lifespan { soup, generations } in &tally.long_lived {
            if exact.len() == most
                && exact
                    .last()
                    .is_none_or(|last| last.generations > generations)
            {
                break;
            }
            if let Some(generations) = self.classify(soup).settles_at {
                tally::insert_ranked(&mut exact, Lifespan { soup, generations }, most);
            }
        }
        exact
    }

    fn classify(&self, soup: u64) -> crate::Fate {
        let limits = Limits {
            max_work: MAX_WORK,
            ..Limits::default()
        };
        classify(
            &Pattern::soup(&self.id(soup), self.symmetry, self.rule),
            &limits,
        )
    }

    /// The slow path: classifies the soup, counts its objects, and returns the generation at which
    /// it settles. `None` if it grows or is undecided.
    fn count_by_classifier(&self, soup: u64, tally: &mut Tally) -> Option<u64> {
        let fate = self.classify(soup);
        for (apgcode, count) in fate.objects()? {
            tally.add_object(
                &apgcode,
                Count {
                    count,
                    sample: soup,
                },
            );
        }
        fate.settles_at
    }

    /// The fast path: counts an ordinary soup's objects, and returns a generation soon after it
    /// settles. `None` if the soup needs the slow path.
    fn count_on_tiles(&mut self, soup: u64, tally: &mut Tally) -> Option<u64> {
        let (parts, generation) = self.stabilise(soup)?;
        let objects = parts.0.iter().map(|part| part.orbit.objects(self.rule));
        objects
            .clone()
            .all(|objects| objects.is_some())
            .then_some(())?;
        for object in objects.flatten().flatten() {
            tally.add_object(&object.apgcode, Count::one(soup));
        }
        Some(generation)
    }

    /// Runs a soup until it is proved stable, and returns its parts and that generation.
    fn stabilise(&mut self, soup: u64) -> Option<(Parts, u64)> {
        let mut shape = soup::shape(&self.id(soup), self.symmetry);
        shape.shift(CORNER);
        self.tiles.load(&shape);
        self.escapees.clear();
        let (mut generation, mut work, mut not_before) = (0, 0, 0);
        // How many cells changed in a step, at the last three multiples of the common period.
        let mut changes = [0; 3];
        // The work of a test depends on what is cached, so a limit on it would make a soup's result
        // depend on the soups before it.
        let budget = Budget::unlimited();
        while generation < QUICK_GENERATIONS && work < QUICK_WORK {
            let (tiles, kernel) = (&mut self.tiles, &self.orbits.kernel);
            work += self.escapees.run(tiles, kernel);
            generation += INTERVAL;
            let mut looks_stable = tiles.repeats_every_two();
            if generation % COMMON_PERIOD < INTERVAL {
                changes = [changes[1], changes[2], tiles.changed_cells(kernel)];
                looks_stable |= changes == [changes[0]; 3];
            }
            if !looks_stable || generation < not_before {
                continue;
            }
            let (start, mut parts) = (generation, self.parts_by_islands(&budget).ok()?);
            // Some oscillators have disconnected phases, which only their envelope joins.
            if parts.is_none() {
                let (tiles, orbits) = (&mut self.tiles, &mut self.orbits);
                self.escapees.restore_all(tiles);
                parts = Parts::find(&tiles.shape(), tiles, WINDOW, orbits, &budget).ok()?;
                generation += WINDOW;
            }
            let wait = match parts {
                Some(parts) => match parts.first_interaction(0, self.rule, &budget).ok()? {
                    None => return Some((parts, start)),
                    Some(wait) => wait as u64,
                },
                None => 8 * WINDOW,
            };
            not_before = start + wait;
        }
        None
    }

    /// The islands of the tiles and the escaping ships as parts, if each is periodic.
    fn parts_by_islands(&mut self, budget: &Budget) -> Result<Option<Parts>, LimitExceeded> {
        let (shape, is_ash) = (self.tiles.shape(), self.tiles.repeats_every_two());
        let small = is_ash.then(|| self.small.split(&shape, &mut self.orbits));
        let (mut islands, small) = match small.flatten() {
            Some(small) => (Vec::new(), small),
            None => (shape.islands(&shape), Vec::new()),
        };
        islands.extend(self.escapees.shapes());
        let rest = Parts::from_islands(islands, WINDOW, &mut self.orbits, budget)?;
        Ok(rest.map(|rest| Parts(small.into_iter().chain(rest.0).collect())))
    }
}

impl fmt::Debug for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Census")
            .field("prefix", &self.prefix)
            .field("symmetry", &self.symmetry)
            .field("rule", &self.rule)
            .finish_non_exhaustive()
    }
}

#[test]
fn the_portable_path_takes_the_same_census() {
    let start = || Census::new("portable", Symmetry::C1, Rule::LIFE);
    let orbits = OrbitCache::new(Kernel::new(Rule::LIFE).portable());
    assert_eq!(
        Census { orbits, ..start() }.run(0..100),
        start().run(0..100)
    );
}

//! A soup census in the manner of Adam P. Goucher's apgsearch: run random soups until they
//! stabilise, separate the ash into objects, and count them by apgcode.
//!
//! A steady number of changing cells only triggers the test for stability. A soup is counted once
//! it has been decomposed into periodic parts that provably never interact, by the classifier's
//! code. The limits here were chosen by hand.

mod escapees;
mod soup;
mod tally;

use std::fmt;
use std::ops::Range;

pub use tally::{Count, Lifespan, Tally};

use crate::classify::{OrbitCache, Parts};
use crate::engine::{Budget, Kernel, Tiles};
use crate::{Cell, Limits, Pattern, Rule, Symmetry, classify};
use escapees::{Escapees, INTERVAL};

/// A soup that takes more generations or tile steps than this goes to the classifier.
const QUICK_GENERATIONS: u64 = 12_000;
const QUICK_WORK: u64 = 1 << 22;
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
    /// How many cells changed in the last step of each interval.
    change_counts: Vec<u64>,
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
            change_counts: Vec::new(),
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
                None => tally.add_unsettled(Count {
                    count: 1,
                    sample: soup,
                }),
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
            tally.add_object(
                &object.apgcode,
                Count {
                    count: 1,
                    sample: soup,
                },
            );
        }
        Some(generation)
    }

    /// Runs a soup until it is proved stable, and returns its parts and that generation.
    fn stabilise(&mut self, soup: u64) -> Option<(Parts, u64)> {
        let mut shape = soup::shape(&self.id(soup), self.symmetry);
        shape.shift(CORNER);
        self.tiles.load(&shape);
        self.escapees.clear();
        self.change_counts.clear();
        let (mut generation, mut work, mut not_before) = (0, 0, 0);
        // The work of a test depends on what is cached, so a limit on it would make a soup's result
        // depend on the soups before it.
        let budget = Budget::unlimited();
        let Self {
            tiles,
            orbits,
            escapees,
            change_counts,
            ..
        } = self;
        while generation < QUICK_GENERATIONS && work < QUICK_WORK {
            work += escapees.run(tiles, &orbits.kernel);
            generation += INTERVAL;
            let changes = tiles.changed_cells(&orbits.kernel);
            change_counts.push(changes);
            // Pentadecathlons (period 15) and figure eights (period 8) both repeat after ten
            // intervals.
            let window = match () {
                () if generation < not_before => continue,
                () if changes == 0 || is_steady(change_counts, 1, 2) => 2,
                () if is_steady(change_counts, 10, 10) => 32,
                () => continue,
            };
            let (shape, start) = (tiles.shape(), generation);
            let mut islands = shape.islands(&shape);
            islands.extend(escapees.shapes());
            let mut parts = Parts::from_islands(islands, window, orbits, &budget).ok()?;
            // Some oscillators have disconnected phases, which only their envelope joins.
            if parts.is_none() {
                escapees.restore_all(tiles);
                parts = Parts::find(&tiles.shape(), tiles, window, orbits, &budget).ok()?;
                generation += window;
            }
            let wait = match parts {
                Some(parts) => match parts.first_interaction(0, self.rule, &budget).ok()? {
                    None => return Some((parts, start)),
                    Some(wait) => wait as u64,
                },
                None => 8 * window,
            };
            not_before = start + wait;
        }
        None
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

/// Whether each of the last `count` values equals the one `lag` before it.
fn is_steady(values: &[u64], lag: usize, count: usize) -> bool {
    let latest = values.iter().rev();
    let mut pairs = latest.clone().zip(latest.skip(lag)).take(count);
    pairs.len() == count && pairs.all(|(now, before)| now == before)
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

//! Running a soup until it is proved stable.
//!
//! A field that sleeps, or a steady number of changing cells, only triggers the test for stability.
//! A soup is counted once it has been decomposed into periodic parts that provably never interact,
//! by the classifier's code. The limits here were chosen by hand.

use super::ash::SmallObjects;
use super::field::{Field, INTERVAL};
use crate::classify::{OrbitCache, Parts};
use crate::engine::{Budget, Kernel, Tiles};
use crate::shape::Shape;
use crate::{LimitExceeded, Rule};

/// A soup that takes more generations or tile steps than this goes to the classifier.
const QUICK_GENERATIONS: u64 = 12_000;
const QUICK_WORK: u64 = 1 << 22;
/// Pulsars (period 3), pentadecathlons (15) and figure eights (8) all repeat after this many
/// generations.
const COMMON_PERIOD: u64 = 120;
/// The generations over which an envelope is taken.
const WINDOW: u64 = 32;

/// Proves soups of one rule stable, and caches the objects that it meets.
pub(super) struct Prover {
    rule: Rule,
    orbits: OrbitCache,
    small: SmallObjects,
}

impl Prover {
    pub fn new(rule: Rule, kernel: Kernel) -> Self {
        Self {
            rule: rule.on_plane(),
            orbits: OrbitCache::new(kernel),
            small: SmallObjects::default(),
        }
    }

    /// The parts that `soup` leaves, and the generation at which they were found. `None` if it
    /// outgrows the field or the limits.
    pub fn stabilise(&mut self, soup: &Shape, field: &mut impl Field) -> Option<(Parts, u64)> {
        field.load(soup)?;
        let (mut generation, mut work, mut not_before) = (0, 0, 0);
        // How many cells changed in a step, at the last three multiples of the common period.
        let mut changes = [0; 3];
        // The work of a test depends on what is cached, so a limit on it would make a soup's result
        // depend on the soups before it.
        let budget = Budget::unlimited();
        while generation < QUICK_GENERATIONS && work < QUICK_WORK {
            let kernel = &self.orbits.kernel;
            work += field.run(kernel)?;
            generation += INTERVAL;
            let mut looks_stable = field.repeats_every_two();
            if generation % COMMON_PERIOD == 0 {
                changes = [changes[1], changes[2], field.changed_cells(kernel)];
                looks_stable |= changes == [changes[0]; 3];
            }
            if !looks_stable || generation < not_before {
                continue;
            }
            let wait = match self.parts(field, &budget).ok()? {
                Some(parts) => match parts.first_interaction(0, self.rule, &budget).ok()? {
                    None => return Some((parts, generation)),
                    Some(wait) => wait as u64,
                },
                None => 8 * WINDOW,
            };
            not_before = generation + wait;
        }
        None
    }

    /// The field's cells as parts, if each is periodic.
    fn parts(
        &mut self,
        field: &impl Field,
        budget: &Budget,
    ) -> Result<Option<Parts>, LimitExceeded> {
        let ((ships, rest), orbits) = (field.cells(), &mut self.orbits);
        let small = (field.repeats_every_two()).then(|| self.small.split(&rest, orbits));
        let (mut islands, small) = match small.flatten() {
            Some(small) => (Vec::new(), small),
            None => (rest.islands(&rest), Vec::new()),
        };
        islands.extend(ships);
        if let Some(large) = Parts::from_islands(islands, WINDOW, orbits, budget)? {
            return Ok(Some(Parts(small.into_iter().chain(large.0).collect())));
        }
        // Some oscillators have disconnected phases, which only their envelope joins.
        let (ships, rest) = field.cells();
        let all = Shape::union(ships.iter().chain([&rest]).flat_map(Shape::words).copied());
        Parts::find(&all, &mut Tiles::new(&all), WINDOW, orbits, budget)
    }
}

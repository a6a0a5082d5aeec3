//! Spaceships that have left a soup, and are followed by arithmetic instead of on the tiles.
//!
//! This is exact. A ship stays off the tiles only while light from them cannot reach it before the
//! next look, and is put back if they catch up with it.

use crate::classify::{Orbits, Part, Parts};
use crate::engine::{Budget, Tiles};
use crate::{Bounds, Cell, Rule};

/// Only small, quick ships are taken off, as nearly all are.
const MAX_POPULATION: u32 = 20;
const MAX_PERIOD: u64 = 4;
/// A ship is taken off only with this many cells to spare, so that it seldom has to be put back.
const SPARE: i64 = 4;

#[derive(Default)]
pub(super) struct Escapees {
    /// Each with the generation that it counts from. No two ever meet.
    ships: Vec<(Part, u64)>,
}

impl Escapees {
    pub fn population(&self, generation: u64) -> u64 {
        let ships = self.ships.iter();
        ships
            .map(|(ship, start)| ship.at((generation - start) as i64).0.population())
            .sum()
    }

    /// The ships as parts that count from `generation`.
    pub fn parts(&self, generation: u64, orbits: &mut Orbits) -> Option<Vec<Part>> {
        let now = |(ship, start): &(Part, u64)| {
            let shape = ship.shape_at((generation - start) as i64);
            orbits.part(shape, MAX_PERIOD, &Budget::unlimited()).ok()?
        };
        self.ships.iter().map(now).collect()
    }

    /// Puts back any ship that the tiles could touch within `span` generations.
    pub fn recall(&mut self, tiles: &mut Tiles, generation: u64, span: u64) {
        while !self.ships.is_empty() {
            let rest = tiles.rough_bounds(None);
            let is_in_reach = |(ship, start): &(Part, u64)| {
                !is_clear(ship, (generation - start) as i64, span, rest, 0)
            };
            let Some(index) = self.ships.iter().position(is_in_reach) else {
                return;
            };
            let (ship, start) = self.ships.remove(index);
            tiles.add(&ship.shape_at((generation - start) as i64));
        }
    }

    /// Takes off the tiles any ship that is alone and out of their reach for `span` generations.
    pub fn release(
        &mut self,
        tiles: &mut Tiles,
        generation: u64,
        span: u64,
        rule: Rule,
        orbits: &mut Orbits,
    ) {
        for tile in tiles.loners(MAX_POPULATION) {
            let (shape, rest) = (tiles.shape_of(tile), tiles.rough_bounds(Some(tile)));
            let budget = Budget::unlimited();
            if shape
                .bounds()
                .zip(rest)
                .is_none_or(|(own, rest)| gap(own, rest) <= span as i64 + SPARE)
            {
                continue;
            }
            let Ok(Some(ship)) = orbits.part(shape, MAX_PERIOD, &budget) else {
                continue;
            };
            if ship.orbit.is_still() || !is_clear(&ship, 0, span, rest, SPARE) {
                continue;
            }
            let Some(mut fleet) = self.parts(generation, orbits) else {
                continue;
            };
            fleet.push(ship.clone());
            if Parts(fleet).first_meeting(0, rule, &budget) == Ok(None) {
                tiles.clear(tile);
                self.ships.push((ship, generation));
            }
        }
    }
}

/// Whether light from `rest` stays more than two cells from the ship for `span` after `time`.
fn is_clear(ship: &Part, time: i64, span: u64, rest: Option<Bounds>, spare: i64) -> bool {
    let reach = |time| ship.orbit.reach.plus(ship.at(time).1);
    let flight = reach(time).join(reach(time + span as i64));
    rest.is_none_or(|rest| gap(flight, rest) > span as i64 + 2 + spare)
}

/// How far apart the nearest cells of two boxes are, as a king moves, or at most 0 if they overlap.
fn gap(a: Bounds, b: Bounds) -> i64 {
    let longer = |step: Cell| step.x.max(step.y);
    longer(a.first.minus(b.last)).max(longer(b.first.minus(a.last)))
}

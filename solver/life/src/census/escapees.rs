//! A soup's escaping spaceships, which are taken off the tiles and moved by arithmetic instead. They
//! are few, so a plain list costs less than the indexes of the engine's own `Ships`.
//!
//! This is exact. No two such ships ever meet, and a ship stays off the tiles only while it is
//! outside the light cone of every cell on them. Time is counted in intervals of [`INTERVAL`]
//! generations. The limits here were chosen by hand, and affect only speed.

use std::sync::Arc;

use crate::engine::ships::{MAX_POPULATION, PERIOD, Trajectories, Trajectory};
use crate::engine::{Kernel, Tiles};
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell};

/// The generations between two checks on the ships. It is a multiple of the periods of nearly all
/// ash, which the census relies on.
pub(super) const INTERVAL: u64 = 12;
/// New ships are looked for once in this many intervals.
const SEARCH_EVERY: u64 = 3;
/// Each ship is checked against every other and every tile, so both numbers are limited.
const MAX_SHIPS: usize = 64;
const MAX_TILES: usize = 2048;

/// Whether two boxes that move by their shifts are more than two cells apart along an axis on which
/// they never close in.
fn never_meet(a: (Bounds, Cell), b: (Bounds, Cell)) -> bool {
    let leads = |a: (Bounds, Cell), b: (Bounds, Cell)| {
        let (gap, gain) = (a.0.first.minus(b.0.last), a.1.minus(b.1));
        (gap.x > 2 && gain.x >= 0) || (gap.y > 2 && gain.y >= 0)
    };
    leads(a, b) || leads(b, a)
}

struct Ship {
    trajectory: Arc<Trajectory>,
    /// Where the trajectory's origin was at interval `since`.
    place: Cell,
    since: u64,
    /// Nothing on the tiles can touch it before this interval.
    safe_until: u64,
}

impl Ship {
    fn place_at(&self, interval: u64) -> Cell {
        let periods = (interval - self.since) * (INTERVAL / PERIOD);
        self.place.plus(self.trajectory.shift.times(periods as i64))
    }

    /// Its box for one period, and its shift.
    fn course_at(&self, interval: u64) -> (Bounds, Cell) {
        let Trajectory { bounds, shift, .. } = *self.trajectory;
        (bounds.plus(self.place_at(interval)), shift)
    }

    fn words_at(&self, interval: u64) -> impl Iterator<Item = Word> {
        self.trajectory.phases[0].words_at(self.place_at(interval))
    }
}

/// The ships that belong with one set of tiles.
#[derive(Default)]
pub(super) struct Escapees {
    ships: Vec<Ship>,
    interval: u64,
    trajectories: Trajectories,
}

impl Escapees {
    /// Runs the tiles and the ships for one interval, and returns the work done.
    pub fn run(&mut self, tiles: &mut Tiles, kernel: &Kernel) -> u64 {
        if self.interval % SEARCH_EVERY == SEARCH_EVERY - 1 && tiles.count() < MAX_TILES {
            self.extract_ships(tiles, kernel);
        }
        self.restore_threatened(tiles, kernel);
        self.interval += 1;
        tiles.run(kernel, true, INTERVAL / 2, u64::MAX).1
    }

    /// The cells of each ship.
    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.ships.iter().map(|ship| {
            let mut shape = ship.trajectory.phases[0].clone();
            shape.shift(ship.place_at(self.interval));
            shape
        })
    }

    /// Puts every ship back on the tiles.
    pub fn restore_all(&mut self, tiles: &mut Tiles) {
        (self.ships.iter()).for_each(|ship| tiles.add(ship.words_at(self.interval)));
        self.clear();
    }

    pub fn clear(&mut self) {
        self.ships.clear();
        self.interval = 0;
    }

    /// Puts back the ships that the tiles could touch in this interval.
    fn restore_threatened(&mut self, tiles: &mut Tiles, kernel: &Kernel) {
        let interval = self.interval;
        self.ships.retain_mut(|ship| {
            if ship.safe_until == interval {
                let gap = tiles.distance_to(kernel, ship.course_at(interval).0);
                ship.safe_until += ship.trajectory.safe_periods(gap) / (INTERVAL / PERIOD);
            }
            let is_safe = ship.safe_until > interval;
            if !is_safe {
                tiles.add(ship.words_at(interval));
            }
            is_safe
        });
    }

    /// Takes off the ships that have a tile to themselves and will never meet the others.
    fn extract_ships(&mut self, tiles: &mut Tiles, kernel: &Kernel) {
        let now = self.interval;
        for tile in tiles.isolated_tiles(kernel, MAX_POPULATION) {
            let Some((trajectory, place)) = self.trajectories.find(tiles.shape_of(tile), kernel)
            else {
                continue;
            };
            let ship = Ship {
                trajectory,
                place,
                since: now,
                safe_until: now,
            };
            let is_clear = |other: &Ship| never_meet(other.course_at(now), ship.course_at(now));
            if self.ships.len() < MAX_SHIPS && self.ships.iter().all(is_clear) {
                tiles.clear(tile);
                self.ships.push(ship);
            }
        }
    }
}

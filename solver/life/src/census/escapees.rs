//! A soup on the strips. Its escaping spaceships are taken off them, and moved by arithmetic instead.
//! They are few, so a plain list costs less than the indexes of the engine's own `Ships`.
//!
//! This is exact. No two such ships ever meet, and a ship stays off the strips only while it is
//! outside the light cone of every cell on them. Time is counted in intervals of [`INTERVAL`]
//! generations. The limits here were chosen by hand, and affect only speed.

use std::sync::Arc;

use super::field::{Field, INTERVAL};
use crate::engine::ships::{PERIOD, Trajectories, Trajectory};
use crate::engine::{Kernel, Strips};
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell};

/// New ships are looked for once in this many intervals.
const SEARCH_EVERY: u64 = 3;
/// Each ship is checked against every other.
const MAX_SHIPS: usize = 64;
/// The side of the box in which a ship changes cells in one step, and the room that it needs around that.
const SIDE: i64 = 8;
const MARGIN: i64 = 12;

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
    /// Nothing on the strips can touch it before this interval.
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

/// The strips, and the ships that have left them.
#[derive(Default)]
pub(super) struct Escapees {
    strips: Strips,
    ships: Vec<Ship>,
    interval: u64,
    trajectories: Trajectories,
    candidates: Vec<Bounds>,
}

impl Field for Escapees {
    fn load(&mut self, shape: &Shape) -> Option<()> {
        self.strips.clear();
        self.ships.clear();
        self.interval = 0;
        self.strips.toggle(shape.words().iter().copied())
    }

    fn run(&mut self, kernel: &Kernel) -> Option<u64> {
        if self.interval % SEARCH_EVERY == SEARCH_EVERY - 1 {
            self.extract_ships(kernel)?;
        }
        self.restore_threatened()?;
        self.interval += 1;
        self.strips.run::<{ INTERVAL / 2 }>(kernel)
    }

    fn repeats_every_two(&self) -> bool {
        self.strips.repeats_every_two()
    }

    fn changed_cells(&self, kernel: &Kernel) -> u64 {
        self.strips.changed_cells(kernel)
    }

    fn cells(&self) -> (Vec<Shape>, Shape) {
        let ships = self.ships.iter().map(|ship| {
            let mut shape = ship.trajectory.phases[0].clone();
            shape.shift(ship.place_at(self.interval));
            shape
        });
        (ships.collect(), self.strips.shape_in(self.strips.extent()))
    }
}

impl Escapees {
    /// Puts back the ships that the strips could touch in this interval.
    fn restore_threatened(&mut self) -> Option<()> {
        let now = self.interval;
        while let Some(index) = self.ships.iter().position(|it| it.safe_until == now) {
            let ship = &mut self.ships[index];
            let (bounds, periods) = (ship.course_at(now).0, INTERVAL / PERIOD);
            let gap = bounds.gap_to(self.strips.extent());
            let near = bounds.grown(ship.trajectory.safe_gap(periods) - 1);
            match ship.trajectory.safe_periods(gap) / periods {
                0 if self.strips.bounds_in(near).is_some() => {
                    let ship = self.ships.swap_remove(index);
                    self.strips.toggle(ship.words_at(now))?;
                }
                intervals => ship.safe_until += intervals.max(1),
            }
        }
        Some(())
    }

    /// Takes off the ships that have room around them and will never meet the others.
    fn extract_ships(&mut self, kernel: &Kernel) -> Option<()> {
        let now = self.interval;
        self.strips.small_changes(SIDE, &mut self.candidates);
        while let Some(changes) = self.candidates.pop() {
            let found = self.strips.bounds_in(changes.grown(MARGIN));
            let Some(bounds) = found.filter(|&it| changes.grown(4).holds(it)) else {
                continue;
            };
            let shape = self.strips.shape_in(bounds);
            let Some((trajectory, place)) = self.trajectories.find(shape, kernel) else {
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
                self.strips.toggle(ship.words_at(now))?;
                self.ships.push(ship);
            }
        }
        Some(())
    }
}

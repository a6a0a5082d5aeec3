//! Escaping spaceships, which are taken off the tiles and moved by arithmetic instead.
//!
//! This is exact. No two such ships ever meet, and a ship stays off the tiles only while it is
//! outside the light cone of every cell on them. Time is counted in intervals of [`INTERVAL`]
//! generations. The limits here were chosen by hand, and affect only speed.

use rustc_hash::FxHashMap;

use super::{Kernel, Tiles};
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// The generations between two checks on the ships. It is a multiple of the periods of nearly all
/// ash, which the census relies on.
pub(crate) const INTERVAL: u64 = 12;
/// Only small ships whose period divides this are taken off, as nearly all that escape are.
const PERIOD: u64 = 4;
const MAX_POPULATION: u32 = 20;
/// New ships are looked for once in this many intervals.
const SEARCH_EVERY: u64 = 3;
/// Each ship is checked against every other and every tile, so both numbers are limited.
const MAX_SHIPS: usize = 64;
const MAX_TILES: usize = 2048;
/// The capacity of the cache of trajectories.
const MAX_KNOWN: usize = 4096;

/// How a shape moves in [`PERIOD`] generations.
#[derive(Clone, Copy)]
struct Trajectory {
    shift: Cell,
    /// The bounding box of its envelope over that time.
    bounds: Bounds,
}

impl Trajectory {
    fn of(shape: &Shape, kernel: &Kernel) -> Option<Self> {
        let (mut tiles, mut bounds) = (Tiles::new(shape), shape.bounds()?);
        for _ in 0..PERIOD {
            tiles.step(kernel, false);
            bounds = bounds.join(tiles.shape().bounds()?);
        }
        let shift = shape.shift_to(&tiles.shape())?;
        (shift != Cell::default()).then_some(Self { shift, bounds })
    }

    /// For how many intervals the ship stays more than two cells outside the light cone of cells
    /// that are now `gap` away.
    fn safe_intervals(self, gap: i64) -> u64 {
        let closing = PERIOD + self.shift.x.unsigned_abs().max(self.shift.y.unsigned_abs());
        (gap - 3).max(0) as u64 / (closing * (INTERVAL / PERIOD))
    }

    /// Whether the two are more than two cells apart along an axis on which they never close in.
    fn never_meets(self, other: Self) -> bool {
        let leads = |a: Self, b: Self| {
            let (gap, gain) = (a.bounds.first.minus(b.bounds.last), a.shift.minus(b.shift));
            (gap.x > 2 && gain.x >= 0) || (gap.y > 2 && gain.y >= 0)
        };
        leads(self, other) || leads(other, self)
    }
}

#[derive(Clone)]
struct Ship {
    /// The cells and trajectory as they were at interval `since`.
    shape: Shape,
    trajectory: Trajectory,
    since: u64,
    /// Nothing on the tiles can touch it before this interval.
    safe_until: u64,
}

impl Ship {
    fn displacement(&self, interval: u64) -> Cell {
        (self.trajectory.shift).times(((interval - self.since) * (INTERVAL / PERIOD)) as i64)
    }

    fn trajectory_at(&self, interval: u64) -> Trajectory {
        Trajectory {
            bounds: self.trajectory.bounds.plus(self.displacement(interval)),
            ..self.trajectory
        }
    }

    fn shape_at(&self, interval: u64) -> Shape {
        let mut shape = self.shape.clone();
        shape.shift(self.displacement(interval));
        shape
    }
}

/// The ships that belong with one set of tiles.
#[derive(Clone, Default)]
pub(crate) struct Escapees {
    ships: Vec<Ship>,
    interval: u64,
    /// The shapes tried so far, each with its first cell at the origin.
    known: FxHashMap<Shape, Option<Trajectory>>,
}

impl Escapees {
    /// Runs the tiles and the ships for up to `intervals`, stopping early once `work` is done.
    /// Returns the intervals run and the work done. The caller must keep the total time short
    /// enough that the ships' coordinates cannot overflow.
    pub fn run(
        &mut self,
        tiles: &mut Tiles,
        kernel: &Kernel,
        intervals: u64,
        work: u64,
    ) -> (u64, u64) {
        let (start, mut done) = (self.interval, 0);
        while self.interval - start < intervals && done < work {
            if self.interval % SEARCH_EVERY == SEARCH_EVERY - 1 && tiles.count() < MAX_TILES {
                self.extract_ships(tiles, kernel);
            }
            let safe_until = self.restore_threatened(tiles, kernel);
            done += tiles.run(kernel, true, INTERVAL / 2, u64::MAX).1;
            self.interval = match tiles.is_asleep() {
                true => safe_until.min(start + intervals),
                false => self.interval + 1,
            };
        }
        (self.interval - start, done)
    }

    /// The cells of each ship.
    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.ships.iter().map(|ship| ship.shape_at(self.interval))
    }

    /// Puts every ship back on the tiles.
    pub fn restore_all(&mut self, tiles: &mut Tiles) {
        self.shapes().for_each(|shape| tiles.add(&shape));
        self.clear();
    }

    pub fn clear(&mut self) {
        self.ships.clear();
        self.interval = 0;
    }

    /// Puts back the ships that the tiles could touch in this interval, and returns the first
    /// interval in which they could touch another.
    fn restore_threatened(&mut self, tiles: &mut Tiles, kernel: &Kernel) -> u64 {
        let (interval, mut first) = (self.interval, u64::MAX);
        self.ships.retain_mut(|ship| {
            if ship.safe_until == interval {
                let trajectory = ship.trajectory_at(interval);
                ship.safe_until +=
                    trajectory.safe_intervals(tiles.distance_to(kernel, trajectory.bounds));
            }
            let is_safe = ship.safe_until > interval;
            match is_safe {
                true => first = first.min(ship.safe_until),
                false => tiles.add(&ship.shape_at(interval)),
            }
            is_safe
        });
        first
    }

    /// Takes off the ships that have a tile to themselves and will never meet the others.
    fn extract_ships(&mut self, tiles: &mut Tiles, kernel: &Kernel) {
        for tile in tiles.isolated_tiles(kernel, MAX_POPULATION) {
            if self.ships.len() == MAX_SHIPS {
                return;
            }
            let mut shape = tiles.shape_of(tile);
            let place = shape.anchor();
            shape.shift(place.times(-1));
            let Some(mut trajectory) = self.trajectory_of(&shape, kernel) else {
                continue;
            };
            trajectory.bounds = trajectory.bounds.plus(place);
            if (self.ships.iter())
                .all(|ship| ship.trajectory_at(self.interval).never_meets(trajectory))
            {
                tiles.clear(tile);
                shape.shift(place);
                self.ships.push(Ship {
                    shape,
                    trajectory,
                    since: self.interval,
                    safe_until: self.interval,
                });
            }
        }
    }

    fn trajectory_of(&mut self, shape: &Shape, kernel: &Kernel) -> Option<Trajectory> {
        if let Some(&trajectory) = self.known.get(shape) {
            return trajectory;
        }
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        *(self.known.entry(shape.clone())).or_insert(Trajectory::of(shape, kernel))
    }
}

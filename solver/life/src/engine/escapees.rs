//! Spaceships that have left a reaction, and are followed by arithmetic instead of on the tiles.
//!
//! This is exact. No two such ships ever meet, and one stays off the tiles only for as long as
//! light from them cannot reach it.

use rustc_hash::FxHashMap;

use super::{Kernel, Tiles};
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// The generations between two looks at the ships.
pub(crate) const LAP: u64 = 12;
/// Only small ships whose period divides this are taken off, as nearly all that escape are.
const PERIOD: u64 = 4;
const MAX_POPULATION: u32 = 20;
/// New ships are looked for once in this many laps.
const SEARCH_EVERY: u64 = 3;
/// Each ship is checked against every other and every tile, so both numbers are limited.
const MAX_SHIPS: usize = 64;
const MAX_TILES: usize = 2048;
const MAX_KNOWN: usize = 4096;

/// How a shape moves in [`PERIOD`] generations.
#[derive(Clone, Copy)]
struct Flight {
    shift: Cell,
    /// The box round all the cells that it has in that time.
    reach: Bounds,
}

impl Flight {
    fn of(shape: &Shape, kernel: &Kernel) -> Option<Self> {
        let (mut tiles, mut reach) = (Tiles::new(shape), shape.bounds()?);
        for _ in 0..PERIOD {
            tiles.step(kernel, false);
            reach = reach.join(tiles.shape().bounds()?);
        }
        let shift = shape.shift_to(&tiles.shape())?;
        (shift != Cell::default()).then_some(Self { shift, reach })
    }

    /// For how many laps light from the tiles stays more than two cells away.
    fn clear_laps(self, gap: i64) -> u64 {
        let closing = PERIOD + self.shift.x.unsigned_abs().max(self.shift.y.unsigned_abs());
        (gap - 3).max(0) as u64 / (closing * (LAP / PERIOD))
    }

    /// Whether the two are more than two cells apart along an axis on which they never close in.
    fn never_meets(self, other: Self) -> bool {
        let leads = |a: Self, b: Self| {
            let (gap, gain) = (a.reach.first.minus(b.reach.last), a.shift.minus(b.shift));
            (gap.x > 2 && gain.x >= 0) || (gap.y > 2 && gain.y >= 0)
        };
        leads(self, other) || leads(other, self)
    }
}

#[derive(Clone)]
struct Ship {
    /// As they were at lap `since`.
    shape: Shape,
    flight: Flight,
    since: u64,
    /// Nothing on the tiles can touch it before this lap.
    clear_until: u64,
}

impl Ship {
    fn travel(&self, lap: u64) -> Cell {
        (self.flight.shift).times(((lap - self.since) * (LAP / PERIOD)) as i64)
    }

    fn flight_at(&self, lap: u64) -> Flight {
        Flight {
            reach: self.flight.reach.plus(self.travel(lap)),
            ..self.flight
        }
    }

    fn shape_at(&self, lap: u64) -> Shape {
        let mut shape = self.shape.clone();
        shape.shift(self.travel(lap));
        shape
    }
}

/// The ships that belong with one set of tiles.
#[derive(Clone, Default)]
pub(crate) struct Escapees {
    ships: Vec<Ship>,
    lap: u64,
    /// The shapes tried so far, each with its first cell at the origin.
    known: FxHashMap<Shape, Option<Flight>>,
}

impl Escapees {
    /// Runs the tiles and the ships for up to `laps`, and fewer once `work` is done. Returns how
    /// much of each. Over all calls, the ships must not fly out of the range of coordinates.
    pub fn run(&mut self, tiles: &mut Tiles, kernel: &Kernel, laps: u64, work: u64) -> (u64, u64) {
        let (start, mut done) = (self.lap, 0);
        while self.lap - start < laps && done < work {
            if self.lap % SEARCH_EVERY == SEARCH_EVERY - 1 && tiles.count() < MAX_TILES {
                self.take_off(tiles, kernel);
            }
            let clear_until = self.recall(tiles, kernel);
            done += tiles.run(kernel, true, LAP / 2, u64::MAX).1;
            self.lap = match tiles.is_asleep() {
                true => clear_until.min(start + laps),
                false => self.lap + 1,
            };
        }
        (self.lap - start, done)
    }

    /// The cells of each ship.
    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.ships.iter().map(|ship| ship.shape_at(self.lap))
    }

    /// Puts every ship back.
    pub fn land(&mut self, tiles: &mut Tiles) {
        self.shapes().for_each(|shape| tiles.add(&shape));
        self.clear();
    }

    pub fn clear(&mut self) {
        self.ships.clear();
        self.lap = 0;
    }

    /// Puts back the ships that the tiles could touch in this lap, and returns the first lap in
    /// which they could touch another.
    fn recall(&mut self, tiles: &mut Tiles, kernel: &Kernel) -> u64 {
        let (lap, mut first) = (self.lap, u64::MAX);
        self.ships.retain_mut(|ship| {
            if ship.clear_until == lap {
                let flight = ship.flight_at(lap);
                ship.clear_until += flight.clear_laps(tiles.gap_to(kernel, flight.reach));
            }
            let is_clear = ship.clear_until > lap;
            match is_clear {
                true => first = first.min(ship.clear_until),
                false => tiles.add(&ship.shape_at(lap)),
            }
            is_clear
        });
        first
    }

    /// Takes off the ships that have a tile to themselves and will never meet the others.
    fn take_off(&mut self, tiles: &mut Tiles, kernel: &Kernel) {
        for tile in tiles.loners(kernel, MAX_POPULATION) {
            if self.ships.len() == MAX_SHIPS {
                return;
            }
            let mut shape = tiles.shape_of(tile);
            let place = shape.anchor();
            shape.shift(place.times(-1));
            let Some(mut flight) = self.flight_of(&shape, kernel) else {
                continue;
            };
            flight.reach = flight.reach.plus(place);
            if (self.ships.iter()).all(|ship| ship.flight_at(self.lap).never_meets(flight)) {
                tiles.clear(tile);
                shape.shift(place);
                self.ships.push(Ship {
                    shape,
                    flight,
                    since: self.lap,
                    clear_until: self.lap,
                });
            }
        }
    }

    fn flight_of(&mut self, shape: &Shape, kernel: &Kernel) -> Option<Flight> {
        if let Some(&flight) = self.known.get(shape) {
            return flight;
        }
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        *(self.known.entry(shape.clone())).or_insert(Flight::of(shape, kernel))
    }
}

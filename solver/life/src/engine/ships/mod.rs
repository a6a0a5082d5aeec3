//! Small spaceships in free flight, which are taken off the tiles and moved by arithmetic. A stream
//! of gliders then costs only what happens at its ends, however long it is.
//!
//! This is exact. A ship stays off the tiles only while it is outside the light cone of every cell
//! on them, and of every place where two ships may meet. Each ship is checked again when that
//! guarantee runs out, so the further it is from everything, the less often. The thresholds here
//! were chosen by hand, and affect only speed.

mod lanes;
mod occupancy;
mod trajectory;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use trajectory::{MAX_POPULATION, PERIOD, Trajectories, Trajectory};

use super::tiles::{CORE, tile_of};
use super::{Kernel, Tiles};
use crate::Cell;
use crate::shape::{Shape, Word};
use lanes::{Course, Lanes};
use occupancy::Occupancy;

/// Within this many generations, and cells from the origin, no sum or product here overflows.
pub(super) const MAX_FLIGHT: u64 = 1 << 54;
/// The generations between two searches for ships. A shorter run is not searched at all.
const SEARCH_INTERVALS: RangeInclusive<u64> = 64..=4096;
/// The side of the largest single ship, which is the heavyweight spaceship, and of a flotilla. That is
/// a few ships that fly too close together to be taken off one by one.
const SHIP_SIDE: i64 = 7;
const FLOTILLA_SIDE: i64 = 20;
/// In tile steps: looking at a tile for a ship, checking on a ship, filing a new one, and moving a tile.
const LOOK_WORK: u64 = 12;
const CHECK_WORK: u64 = 12;
const FILE_WORK: u64 = 60;
const PRUNE_WORK: u64 = 8;

#[derive(Clone)]
struct Ship {
    trajectory: Arc<Trajectory>,
    /// Where the trajectory's origin is in period 0.
    place: Cell,
    /// The tile at which it may first meet a ship that was here before it.
    meeting: Option<Cell>,
    /// The free tiles around it at the last check.
    clearance: i64,
}

impl Ship {
    fn course(&self) -> Course {
        let bounds = self.trajectory.bounds.plus(self.place);
        let [width, height] = bounds.size().map(|it| it as i64);
        Course {
            centre: bounds.first.plus(Cell::new(width / 2, height / 2)),
            radius: width.max(height) / 2,
            shift: self.trajectory.shift,
        }
    }

    fn place_in(&self, period: u64) -> Cell {
        self.place.plus(self.trajectory.shift.times(period as i64))
    }

    fn words(&self, clock: u64) -> impl Iterator<Item = Word> {
        self.trajectory.phases[(clock % PERIOD) as usize].words_at(self.place_in(clock / PERIOD))
    }
}

/// The ships that belong with one set of tiles.
#[derive(Clone, Default)]
pub(crate) struct Ships {
    /// By number, with the numbers that are free.
    ships: Vec<Option<Ship>>,
    free: Vec<u32>,
    /// The ships that are to be checked in each period.
    due: BTreeMap<u64, Vec<u32>>,
    /// Of all the ships, in each phase.
    populations: [u64; PERIOD as usize],
    lanes: Lanes,
    meetings: Occupancy,
    /// The tiles that exist: under which of their numberings, and how many, and their places.
    indexed: (u64, usize),
    occupied: Occupancy,
    /// The checks near a tile since the empty ones were last dropped.
    near_checks: usize,
    trajectories: Trajectories,
    /// In generations. Ships come and go only when the clock is at the start of a period.
    clock: u64,
    next_search: u64,
    search_interval: u64,
}

impl Ships {
    pub fn count(&self) -> usize {
        self.ships.len() - self.free.len()
    }

    pub fn population(&self) -> u64 {
        self.populations[(self.clock % PERIOD) as usize]
    }

    /// The cells of the ships and of `tiles` together.
    pub fn shape_with(&self, tiles: &Tiles) -> Shape {
        let mut rest = tiles.shape();
        if self.count() == 0 {
            return rest;
        }
        let ships = self.ships.iter().flatten();
        Shape::union(
            rest.drain()
                .chain(ships.flat_map(|it| it.words(self.clock))),
        )
    }

    /// The cells of each ship.
    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        let ships = self.ships.iter().flatten();
        ships.map(|it| Shape::union(it.words(self.clock)))
    }

    /// Forgets every ship.
    pub fn clear(&mut self) {
        *self = Self {
            trajectories: std::mem::take(&mut self.trajectories),
            ..Self::default()
        };
    }

    /// How many more generations can be run.
    pub fn time_left(&self) -> u64 {
        match self.count() {
            0 => MAX_FLIGHT / 2,
            _ => MAX_FLIGHT - self.clock,
        }
    }

    /// Runs the tiles and the ships for up to `generations`, which [`time_left`](Self::time_left)
    /// limits, and stops early once `work` is done. Returns the generations run and the work done.
    pub fn run(
        &mut self,
        tiles: &mut Tiles,
        kernel: &Kernel,
        generations: u64,
        work: u64,
    ) -> (u64, u64) {
        if self.count() == 0 {
            // An even clock saves single steps, and a low one leaves ships the most time.
            let clock = self.clock.next_multiple_of(2).min(MAX_FLIGHT / 4);
            self.next_search = clock + self.next_search.saturating_sub(self.clock);
            self.clock = clock;
        }
        let (end, mut done) = (self.clock + generations, 0);
        if end < *SEARCH_INTERVALS.start() {
            self.next_search = *SEARCH_INTERVALS.start();
        }
        while self.clock < end && done < work {
            if self.clock.is_multiple_of(PERIOD) {
                done += self.check_due(tiles);
                if self.clock >= self.next_search {
                    done += self.search(tiles, kernel);
                }
            }
            let stop = (self.due.keys().next()).map_or(end, |due| end.min(due * PERIOD));
            if self.clock % 2 == 1 || self.clock + 1 == end {
                done += tiles.step(kernel, false);
                self.clock += 1;
                continue;
            }
            let search = (self.next_search.max(self.clock + 1)).next_multiple_of(PERIOD);
            let steps = (stop.min(search) - self.clock) / 2;
            let (steps, work) = tiles.run(kernel, true, steps, work.saturating_sub(done).max(1));
            done += work;
            self.clock = match tiles.is_asleep() {
                true => stop & !1,
                false => self.clock + 2 * steps,
            };
        }
        (generations - (end - self.clock), done)
    }

    /// Takes off the ships that have room around them, and returns the work done.
    fn search(&mut self, tiles: &mut Tiles, kernel: &Kernel) -> u64 {
        let (period, mut found, mut looks) = (self.clock / PERIOD, Vec::new(), 0);
        // A flotilla makes every lane of its velocity wider, so it is left until little else is found.
        let side = match self.search_interval == *SEARCH_INTERVALS.end() {
            true => FLOTILLA_SIDE,
            false => SHIP_SIDE,
        };
        tiles.take_isolated(kernel, MAX_POPULATION, side, |shape| {
            looks += 1;
            let ship = shape.and_then(|it| self.trajectories.find(it, kernel));
            let is_in_range = |it: Cell| it.x.unsigned_abs().max(it.y.unsigned_abs()) < MAX_FLIGHT;
            let Some((trajectory, place)) = ship.filter(|it| is_in_range(it.1)) else {
                return false;
            };
            found.push(Ship {
                place: place.minus(trajectory.shift.times(period as i64)),
                trajectory,
                meeting: None,
                clearance: 0,
            });
            true
        });
        if 8 * found.len() > tiles.count().max(256) {
            tiles.prune();
        }
        let work = tiles.awake() / 4 + LOOK_WORK * looks + 2 * CHECK_WORK * found.len() as u64;
        let (before, mut filed) = (self.count() as u64, 0);
        for ship in found {
            let gap = tiles.gap_around(ship.trajectory.bounds.plus(ship.place_in(period)));
            filed += u64::from(self.file(ship, gap, tiles));
        }
        // Only now are the tiles and the meetings complete.
        let checks = self.check_due(tiles);
        // Searching less often saves its work, and leaves each new ship on the tiles for longer.
        let interval = self.search_interval.max(*SEARCH_INTERVALS.start());
        let interval = match work > (self.count() as u64 - before) * interval / 2 {
            true => 2 * interval,
            false => interval / 2,
        };
        self.search_interval = interval.clamp(*SEARCH_INTERVALS.start(), *SEARCH_INTERVALS.end());
        self.next_search = self.clock + self.search_interval;
        work + FILE_WORK * filed + checks
    }

    /// Keeps a ship that has just been taken off and is `gap` from the tiles' cells, or puts it back.
    fn file(&mut self, mut ship: Ship, gap: i64, tiles: &mut Tiles) -> bool {
        let (period, course) = (self.clock / PERIOD, ship.course());
        let all = (0..).zip(&self.ships);
        let all = all.filter_map(|(id, it)| Some((id, it.as_ref()?.course())));
        if ship.trajectory.safe_periods(gap) == 0 || !self.lanes.admit(course, all) {
            tiles.add(ship.words(self.clock));
            return false;
        }
        let meeting = self.lanes.first_meeting(course, period);
        ship.meeting = meeting.map(|it| tile_of(course.centre_in(it)));
        ship.meeting.inspect(|&it| self.meetings.insert(it));
        for (sum, phase) in self.populations.iter_mut().zip(&ship.trajectory.phases) {
            *sum += phase.population();
        }
        let id = self.free.pop().unwrap_or(self.ships.len() as u32);
        self.ships
            .resize(self.ships.len().max(id as usize + 1), None);
        self.ships[id as usize] = Some(ship);
        self.lanes.insert(id, course);
        self.due.entry(period).or_default().push(id);
        true
    }

    /// Checks the ships that are due, puts back those that something could touch in this period,
    /// and returns the work done.
    fn check_due(&mut self, tiles: &mut Tiles) -> u64 {
        let (period, mut work) = (self.clock / PERIOD, 0);
        // The empty tiles that ships leave behind keep those that pass them in doubt.
        if self.near_checks > 2 * tiles.count() + 256 {
            (self.near_checks, work) = (0, PRUNE_WORK * tiles.count() as u64);
            tiles.prune();
        }
        for id in self.due.remove(&period).unwrap_or_default() {
            work += CHECK_WORK + self.index(tiles);
            let Some(mut ship) = self.ships[id as usize].take() else {
                continue;
            };
            let course = ship.course();
            let tile = tile_of(course.centre_in(period));
            ship.clearance = self.occupied.clearance(tile, ship.clearance);
            self.near_checks += usize::from(ship.clearance < 4);
            let to_cells = match ship.clearance {
                0 => {
                    work += CHECK_WORK;
                    tiles.gap_around(ship.trajectory.bounds.plus(ship.place_in(period)))
                }
                free => free * CORE - course.radius,
            };
            // A meeting may begin this far from its tile.
            let reach = course.radius + self.lanes.greatest_radius() + CORE / 4;
            let to_meetings = self.meetings.clearance(tile, ship.clearance) * CORE - reach;
            let periods = ship.trajectory.safe_periods(to_cells.min(to_meetings));
            if periods > 0 {
                // A slightly earlier period with a round number is shared with the ship's
                // neighbours. That keeps the queue short, and their look-ups in the cache.
                let round = periods.ilog2().saturating_sub(3);
                let due = (period + periods) >> round << round;
                self.due.entry(due).or_default().push(id);
                self.ships[id as usize] = Some(ship);
                continue;
            }
            tiles.add(ship.words(self.clock));
            self.lanes.remove(id, course);
            ship.meeting.inspect(|&it| self.meetings.remove(it));
            for (sum, phase) in self.populations.iter_mut().zip(&ship.trajectory.phases) {
                *sum -= phase.population();
            }
            self.free.push(id);
        }
        work
    }

    /// Brings `occupied` up to date, and returns the work done.
    fn index(&mut self, tiles: &Tiles) -> u64 {
        let (numbering, places) = tiles.places();
        if self.indexed.0 != numbering {
            self.occupied.clear();
            self.indexed.1 = 0;
        }
        let new = &places[self.indexed.1..];
        new.iter().for_each(|&place| self.occupied.insert(place));
        self.indexed = (numbering, places.len());
        2 * new.len() as u64
    }
}

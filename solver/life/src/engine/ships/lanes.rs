//! When a ship first meets one of many others.
//!
//! Seen from ships of one velocity, a ship of another moves along a straight lane. So for each pair
//! of velocities the ships are sorted by lane, and then by their place along it.

use std::collections::BTreeSet;

use crate::Cell;

/// Each velocity adds an entry for every ship, so ships of further ones stay on the tiles.
const MAX_VELOCITIES: usize = 12;

/// A square that holds a ship throughout each period.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// In period 0.
    pub centre: Cell,
    pub radius: i64,
    /// In each period.
    pub shift: Cell,
}

impl Course {
    pub fn centre_in(self, period: u64) -> Cell {
        self.centre.plus(self.shift.times(period as i64))
    }

    /// Its lane and its place along it, as seen by a ship that moves by `shift`.
    fn seen_from(self, shift: Cell) -> [i64; 2] {
        project(self.centre, shift.minus(self.shift))
    }
}

fn project(Cell { x, y }: Cell, axis: Cell) -> [i64; 2] {
    [axis.x * y - axis.y * x, axis.x * x + axis.y * y]
}

/// The ship's velocity and the observer's, by index; the lane and place; and the ship's number.
type Entry = ([u8; 2], [i64; 2], u32);

#[derive(Clone, Default)]
pub(super) struct Lanes {
    /// Each with the greatest radius of its ships.
    velocities: Vec<(Cell, i64)>,
    entries: BTreeSet<Entry>,
}

fn entries(velocities: &[(Cell, i64)], id: u32, course: Course) -> impl Iterator<Item = Entry> {
    let own = velocities.iter().take_while(|it| it.0 != course.shift);
    let own = own.count() as u8;
    let others = (0..).zip(velocities).filter(move |it| it.0 != own);
    others.map(move |(other, it)| ([own, other], course.seen_from(it.0), id))
}

impl Lanes {
    /// Makes ready for a ship on `course`, unless there are too many velocities. `all` are those
    /// that are here.
    pub fn admit(&mut self, course: Course, all: impl Iterator<Item = (u32, Course)>) -> bool {
        if let Some(known) = self.velocities.iter_mut().find(|it| it.0 == course.shift) {
            known.1 = known.1.max(course.radius);
        } else if self.velocities.len() == MAX_VELOCITIES {
            return false;
        } else {
            self.velocities.push((course.shift, course.radius));
            let newest = all.filter_map(|(id, it)| entries(&self.velocities, id, it).last());
            self.entries.append(&mut newest.collect());
        }
        true
    }

    pub fn greatest_radius(&self) -> i64 {
        self.velocities.iter().map(|it| it.1).fold(0, i64::max)
    }

    pub fn insert(&mut self, id: u32, course: Course) {
        self.entries.extend(entries(&self.velocities, id, course));
    }

    pub fn remove(&mut self, id: u32, course: Course) {
        entries(&self.velocities, id, course).for_each(|it| _ = self.entries.remove(&it));
    }

    /// A period from `now` on, before which a ship on `course` stays over two cells from all the
    /// others. `None` if it always does.
    pub fn first_meeting(&self, course: Course, now: u64) -> Option<u64> {
        let own = self.velocities.iter().position(|it| it.0 == course.shift)? as u8;
        let mut wait = None::<i64>;
        for (other, &(shift, radius)) in (0..).zip(&self.velocities).filter(|it| it.0 != own) {
            let (pair, axis) = ([other, own], course.shift.minus(shift));
            let reach = (axis.x.abs() + axis.y.abs()) * (course.radius + radius + 2);
            let [lane, place] = project(course.centre.plus(axis.times(now as i64)), axis);
            let (mut next, behind) = (lane - reach, place - reach);
            while let Some(&(_, [found, at], _)) = (self.entries.range((pair, [next, behind], 0)..))
                .next()
                .filter(|it| it.0 == pair && it.1[0] <= lane + reach)
            {
                next = found + i64::from(at >= behind);
                if at >= behind {
                    let periods = (at - place - reach).max(0) / project(axis, axis)[1];
                    wait = Some(wait.map_or(periods, |it| it.min(periods)));
                }
            }
        }
        wait.map(|it| now + it as u64)
    }
}

#[test]
fn no_two_ships_meet_before_the_period_that_is_found() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let (mut lanes, mut all, mut met) = (Lanes::default(), Vec::<(u32, Course)>::new(), 0);
    for id in 0..2000 {
        let mut random = |most: i64| [(); 2].map(|()| rng.random_range(-most..=most));
        let ([x, y], [across, down], now) = (random(150), random(1), u64::from(id % 20));
        let course = Course {
            centre: Cell::new(x, y),
            radius: 2 + i64::from(across * down == 0),
            shift: Cell::new(across, down).times(1 + i64::from(across * down == 0)),
        };
        assert!(lanes.admit(course, all.iter().copied()));
        let meets = |other: Course, period| {
            let gap = course.centre_in(period).minus(other.centre_in(period));
            let reach = course.radius + other.radius + 2;
            other.shift != course.shift && gap.x.abs().max(gap.y.abs()) <= reach
        };
        let first = (now..400).find(|&period| all.iter().any(|it| meets(it.1, period)));
        if let Some(first) = first {
            let found = lanes.first_meeting(course, now).unwrap();
            assert!(found <= first);
            met += usize::from(found + 8 > first);
        }
        lanes.insert(id, course);
        all.push((id, course));
        if all.len() > 20 {
            let (id, course) = all.remove(0);
            lanes.remove(id, course);
        }
    }
    assert!(met > 300, "{met}");
}

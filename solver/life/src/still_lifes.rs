//! Listing Life's strict still lifes: those that cannot be split into smaller ones.
//!
//! A search starts from the first live cell in reading order, and adds one cell at a time. While some
//! cell would change, the new one is among those that could prevent that. Once none would, it is any
//! within two cells, since a still life may hold up another.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::apgcode::{self, Encoder};
use crate::classify::OrbitCache;
use crate::engine::{Budget, Kernel};
use crate::shape::Shape;
use crate::{Cell, Rule};

/// The most cells that [`still_lifes`] goes to. Each further one takes about three times as long.
pub const MAX_STILL_LIFE: usize = 20;
/// Each cell is within two of an earlier one, so no edge is ever reached.
const SIDE: usize = 4 * MAX_STILL_LIFE + 8;
const START: usize = 4 * SIDE + SIDE / 2;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Dead,
    Alive,
}

fn neighbours(at: usize) -> [usize; 8] {
    [
        at - SIDE - 1,
        at - SIDE,
        at - SIDE + 1,
        at - 1,
        at + 1,
        at + SIDE - 1,
        at + SIDE,
        at + SIDE + 1,
    ]
}

struct Search {
    most: usize,
    states: Vec<State>,
    /// By cell: its live neighbours, and how many of those already have three.
    counts: Vec<u8>,
    full: Vec<u8>,
    alive: Vec<usize>,
    /// For each depth in turn, the cells that would change, and then the options.
    stack: Vec<usize>,
    codes: FxHashSet<String>,
    orbits: OrbitCache,
    strict: BTreeSet<(usize, String)>,
}

impl Search {
    fn would_change(&self, at: usize) -> bool {
        match self.states[at] {
            State::Alive => self.counts[at] < 2,
            _ => self.counts[at] == 3,
        }
    }

    fn can_live(&self, at: usize) -> bool {
        self.states[at] == State::Open && self.counts[at] <= 3 && self.full[at] == 0
    }

    /// Brings the counts up to date for a cell that comes (1) or goes (255, which is -1).
    fn count(&mut self, at: usize, change: u8) {
        let add = |counts: &mut [u8], at| {
            neighbours(at)
                .into_iter()
                .for_each(|it| counts[it] = counts[it].wrapping_add(change))
        };
        add(&mut self.counts, at);
        if self.counts[at] == 3 {
            add(&mut self.full, at);
        }
        for other in neighbours(at) {
            if self.states[other] == State::Alive && self.counts[other] == 2 + u8::from(change == 1)
            {
                add(&mut self.full, other);
            }
        }
    }

    /// Tries `at` alive. `unsettled` is where the stack has the cells that would change without it.
    fn try_cell(&mut self, at: usize, unsettled: std::ops::Range<usize>) {
        self.states[at] = State::Alive;
        self.count(at, 1);
        self.alive.push(at);
        let (start, near) = (self.stack.len(), neighbours(at));
        for index in unsettled {
            let cell = self.stack[index];
            if self.would_change(cell) && cell != at && !near.contains(&cell) {
                self.stack.push(cell);
            }
        }
        for cell in near.into_iter().chain([at]) {
            if self.would_change(cell) {
                self.stack.push(cell);
            }
        }
        let (end, left) = (self.stack.len(), self.most - self.alive.len());
        if start == end {
            self.record();
        }
        if left > 0 && self.cells_needed(start) <= left {
            self.push_options(start);
            for index in end..self.stack.len() {
                self.try_cell(self.stack[index], start..end);
                self.states[self.stack[index]] = State::Dead;
            }
            (self.stack[end..].iter()).for_each(|&it| self.states[it] = State::Open);
        }
        self.stack.truncate(start);
        self.alive.pop();
        self.count(at, u8::MAX);
        self.states[at] = State::Open;
    }

    /// A lower bound: cells more than two apart have no neighbour in common to settle them.
    fn cells_needed(&self, start: usize) -> usize {
        let (mut apart, mut count, mut needed) = ([0; MAX_STILL_LIFE], 0, 0);
        let is_far = |a: usize, b: usize| {
            (a % SIDE)
                .abs_diff(b % SIDE)
                .max((a / SIDE).abs_diff(b / SIDE))
                > 2
        };
        for &cell in &self.stack[start..] {
            if count < apart.len() && apart[..count].iter().all(|&it| is_far(it, cell)) {
                (apart[count], count) = (cell, count + 1);
                needed += 1 + usize::from(self.counts[cell] == 0);
            }
        }
        needed
    }

    /// One of these cells must be the next. The unsettled cell with the fewest gives them.
    fn push_options(&mut self, start: usize) {
        let options = |at: usize| {
            neighbours(at)
                .into_iter()
                .chain([at])
                .filter(|&it| self.can_live(it))
        };
        if let Some(&tightest) = self.stack[start..]
            .iter()
            .min_by_key(|&&it| options(it).count())
        {
            let (mut found, mut count) = ([0; 9], 0);
            options(tightest).for_each(|it| (found[count], count) = (it, count + 1));
            return self.stack.extend(&found[..count]);
        }
        let around =
            |&at: &usize| (0..25).map(move |it| at + it / 5 * SIDE + it % 5 - 2 * SIDE - 2);
        let near = BTreeSet::from_iter(
            self.alive
                .iter()
                .flat_map(around)
                .filter(|&it| self.can_live(it)),
        );
        self.stack.extend(near);
    }

    fn record(&mut self) {
        let shape = Shape::from_iter(
            self.alive
                .iter()
                .map(|it| Cell::new((it % SIDE) as i64, (it / SIDE) as i64)),
        );
        let mut encoder = Encoder::default();
        encoder.add_phase(&shape);
        if let Some(code) = encoder.finish(&apgcode::prefix(1, Cell::default(), shape.population()))
            && self.codes.insert(code.clone())
            && let Ok(Some(part)) = self.orbits.part(shape, 1, &Budget::unlimited())
            && part
                .orbit
                .objects(Rule::LIFE)
                .is_some_and(|it| it.len() == 1)
        {
            self.strict.insert((self.alive.len(), code));
        }
    }
}

/// The apgcodes of Life's strict still lifes of up to `most` cells, or [`MAX_STILL_LIFE`]. The smallest
/// come first, and those of one size in order of code.
///
/// ```
/// assert_eq!(parlor_life::still_lifes(5), ["xs4_252", "xs4_33", "xs5_253"]);
/// ```
pub fn still_lifes(most: usize) -> Vec<String> {
    let mut search = Search {
        most: most.clamp(1, MAX_STILL_LIFE),
        states: Vec::from_iter(
            (0..SIDE * SIDE).map(|it| if it < START { State::Dead } else { State::Open }),
        ),
        counts: vec![0; SIDE * SIDE],
        full: vec![0; SIDE * SIDE],
        alive: Vec::new(),
        stack: Vec::new(),
        codes: FxHashSet::default(),
        orbits: OrbitCache::new(Kernel::new(Rule::LIFE)),
        strict: BTreeSet::new(),
    };
    search.try_cell(START, 0..0);
    search.strict.into_iter().map(|it| it.1).collect()
}

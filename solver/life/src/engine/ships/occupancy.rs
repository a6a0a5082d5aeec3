//! A lower bound on the distance to the nearest of many places, from grids that double in size.

use rustc_hash::FxHashMap;

use crate::Cell;

/// The coarsest grid's squares are 2^40 places across.
const LEVELS: usize = 41;

/// For each level, its squares that hold a place, with how many of their quarters do. At level 0 a
/// square is one place, with how often it was inserted.
#[derive(Clone, Default)]
pub(super) struct Occupancy(Vec<FxHashMap<Cell, u32>>);

fn square(place: Cell, level: usize) -> Cell {
    Cell::new(place.x >> level, place.y >> level)
}

impl Occupancy {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(FxHashMap::clear);
    }

    pub fn insert(&mut self, place: Cell) {
        self.0.resize_with(LEVELS, FxHashMap::default);
        for (level, counts) in self.0.iter_mut().enumerate() {
            let count = counts.entry(square(place, level)).or_default();
            *count += 1;
            if *count > 1 {
                return;
            }
        }
    }

    pub fn remove(&mut self, place: Cell) {
        for (level, counts) in self.0.iter_mut().enumerate() {
            if let Some(count @ 2..) = counts.remove(&square(place, level)) {
                counts.insert(square(place, level), count - 1);
                return;
            }
        }
    }

    /// A number of places that are free on every side of `place`: 0, or a power of two. The search
    /// for it starts from `guess`, and unless that is 0 goes no higher than twice that.
    pub fn clearance(&self, place: Cell, guess: i64) -> i64 {
        if self.0.first().is_none_or(FxHashMap::is_empty) {
            return 1 << (LEVELS - 1);
        }
        let is_clear = |&level: &usize| {
            let (Cell { x, y }, counts) = (square(place, level), &self.0[level]);
            (0..9).all(|at| !counts.contains_key(&Cell::new(x + at % 3 - 1, y + at / 3 - 1)))
        };
        let first = guess.max(1).ilog2() as usize;
        // A ship is checked again before it has gone far, so from a guess one step up is enough.
        let last = if guess == 0 {
            LEVELS
        } else {
            LEVELS.min(first + 2)
        };
        let above = (first..last).take_while(is_clear).last();
        let level = above.or_else(|| (0..first).rfind(is_clear));
        level.map_or(0, |level| 1 << level)
    }
}

#[test]
fn the_clearance_is_within_a_factor_of_four_below_the_distance() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (mut occupancy, mut places) = (Occupancy::default(), Vec::new());
    for turn in 0..3000 {
        let reach = 1 << (turn % 12);
        let mut random = || Cell::new(rng.random_range(-reach..9), rng.random_range(-9..reach));
        let (new, asked) = (random(), random());
        places.push(new);
        occupancy.insert(new);
        if places.len() > 8 {
            occupancy.remove(places.swap_remove(turn % 9));
        }
        let gaps = places.iter().map(|it| it.minus(asked));
        let distance = gaps.map(|it| it.x.abs().max(it.y.abs())).min().unwrap();
        let found = occupancy.clearance(asked, 0);
        assert!(found < distance.max(1) && distance < (4 * found).max(2));
        assert_eq!(occupancy.clearance(asked, 16), found.min(32));
    }
}

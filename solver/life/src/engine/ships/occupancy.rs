//! A lower bound on the distance to the nearest of many places, from grids that double in size.

use rustc_hash::FxHashMap;

use crate::Cell;

/// The coarsest grid's squares are 2^40 places across.
const LEVELS: usize = 41;

/// A set of places, by level. At level 0 a square is one place.
#[derive(Clone, Default)]
pub(super) struct Occupancy {
    levels: Vec<Level>,
}

#[derive(Clone, Default)]
struct Level {
    /// The squares that hold a place, with how many of their quarters do, or at level 0 with how
    /// often it was inserted.
    counts: FxHashMap<Cell, u32>,
    /// The last square that was asked about since `counts` changed, and the answer. The ships of a
    /// stream ask about the same ones.
    last: Option<(Cell, bool)>,
}

impl Level {
    fn counts_mut(&mut self) -> &mut FxHashMap<Cell, u32> {
        self.last = None;
        &mut self.counts
    }

    /// Whether `square` and the eight around it are empty.
    fn is_clear(&mut self, square: Cell) -> bool {
        if let Some((_, is_clear)) = self.last.filter(|it| it.0 == square) {
            return is_clear;
        }
        let near = |at: i64| square.plus(Cell::new(at % 3 - 1, at / 3 - 1));
        // The square itself comes first, as it is the likeliest to hold a place.
        let is_clear = (4..13).all(|at| !self.counts.contains_key(&near(at % 9)));
        self.last = Some((square, is_clear));
        is_clear
    }
}

fn square(place: Cell, level: usize) -> Cell {
    Cell::new(place.x >> level, place.y >> level)
}

impl Occupancy {
    pub fn clear(&mut self) {
        for level in &mut self.levels {
            level.counts_mut().clear();
        }
    }

    pub fn insert(&mut self, place: Cell) {
        self.levels.resize_with(LEVELS, Level::default);
        for (level, counts) in self.levels.iter_mut().map(Level::counts_mut).enumerate() {
            let count = counts.entry(square(place, level)).or_default();
            *count += 1;
            if *count > 1 {
                return;
            }
        }
    }

    pub fn remove(&mut self, place: Cell) {
        for (level, counts) in self.levels.iter_mut().map(Level::counts_mut).enumerate() {
            if let Some(count @ 2..) = counts.remove(&square(place, level)) {
                counts.insert(square(place, level), count - 1);
                return;
            }
        }
    }

    /// A number of places that are free on every side of `place`: 0, or a power of two. The search
    /// for it starts from `guess`, and unless that is 0 goes no higher than twice that.
    pub fn clearance(&mut self, place: Cell, guess: i64) -> i64 {
        if self.levels.first().is_none_or(|it| it.counts.is_empty()) {
            return 1 << (LEVELS - 1);
        }
        let mut is_clear = |&level: &usize| self.levels[level].is_clear(square(place, level));
        let first = guess.max(1).ilog2() as usize;
        // A ship is checked again before it has gone far, so from a guess one step up is enough.
        let last = if guess == 0 {
            LEVELS
        } else {
            LEVELS.min(first + 2)
        };
        let above = (first..last).take_while(&mut is_clear).last();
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

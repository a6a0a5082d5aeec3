//! Finding the period and the settling time, in memory that does not grow with either.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Limits, Undecided};
use crate::cells::shift_between;
use crate::{Cell, OutOfRoom, Universe};

/// One generation, kept to compare others with.
struct Snapshot {
    universe: Universe,
    rough_size: [u64; 2],
    /// Listed only when first needed, which for a growing pattern is never.
    cells: OnceCell<Vec<Cell>>,
}

impl Snapshot {
    fn of(universe: &Universe) -> Self {
        Self {
            universe: universe.clone(),
            rough_size: universe.rough_size(),
            cells: OnceCell::new(),
        }
    }

    /// How many generations apart this and `other` are, if they have the same cells, perhaps moved.
    fn lag(&self, other: &Universe) -> Option<u64> {
        let is_same = self.universe.population() == other.population()
            && (self.rough_size.iter().zip(other.rough_size())).all(|(a, b)| a.abs_diff(b) <= 1)
            && shift_between(
                self.cells.get_or_init(|| self.universe.cells()),
                &other.cells(),
            )
            .is_some();
        is_same.then(|| self.universe.generation().abs_diff(other.generation()))
    }
}

fn same_shape(a: &Universe, b: &Universe) -> bool {
    a.population() == b.population() && shift_between(&a.cells(), &b.cells()).is_some()
}

fn advanced(universe: &Universe, generations: u64) -> Result<Universe, OutOfRoom> {
    let mut later = universe.clone();
    later.advance(generations)?;
    Ok(later)
}

/// The least period of the final behaviour (1 if it dies), or what was seen.
///
/// Brent's method: each even generation is compared with a snapshot that is renewed whenever the
/// generation has doubled.
pub(super) fn find_period(
    start: &Universe,
    limits: &Limits,
) -> Result<Result<u64, Undecided>, OutOfRoom> {
    let mut universe = start.clone();
    let mut snapshot = Snapshot::of(start);
    let mut populations = FxHashSet::default();
    let seen = |universe: &Universe| Undecided {
        generation: universe.generation(),
        population: universe.population(),
    };
    while limits.max_generations - universe.generation() >= 2 {
        populations.insert(universe.population());
        if universe.tile_steps() > limits.max_tile_steps() || universe.advance(2).is_err() {
            return Ok(Err(seen(&universe)));
        }
        if let Some(lag) = snapshot.lag(&universe) {
            return least_period(&universe, lag).map(Ok);
        }
        if universe.generation().is_power_of_two() {
            snapshot = Snapshot::of(&universe);
        }
    }
    // A cycle entered since the last snapshot, or longer than the time since, has been missed.
    if populations.contains(&universe.population()) {
        let (last, mut earlier) = (Snapshot::of(&universe), start.clone());
        let mut shortest = None;
        while earlier.generation() < universe.generation() {
            shortest = last.lag(&earlier).or(shortest);
            earlier.advance(2)?;
        }
        if let Some(lag) = shortest {
            return least_period(&universe, lag).map(Ok);
        }
    }
    Ok(Err(seen(&universe)))
}

/// The period, given the least even number of generations after which `universe` repeats.
fn least_period(universe: &Universe, even_lag: u64) -> Result<u64, OutOfRoom> {
    let half = even_lag / 2;
    let is_odd_period = half % 2 == 1 && same_shape(universe, &advanced(universe, half)?);
    Ok(if is_odd_period { half } else { even_lag })
}

/// The first generation that comes back after `period`, for a pattern in which some does.
///
/// Once one does, all later ones do, so it is found by doubling and then halving the stride.
pub(super) fn first_periodic(start: &Universe, period: u64) -> Result<Universe, OutOfRoom> {
    let (mut early, mut late) = (start.clone(), advanced(start, period)?);
    if same_shape(&early, &late) {
        return Ok(early);
    }
    let (mut stride, mut overshot) = (1, false);
    loop {
        let pair = (advanced(&early, stride)?, advanced(&late, stride)?);
        if !same_shape(&pair.0, &pair.1) {
            (early, late) = pair;
        } else if stride == 1 {
            return Ok(pair.0);
        } else {
            overshot = true;
        }
        stride = if overshot {
            (stride / 2).max(1)
        } else {
            stride * 2
        };
    }
}

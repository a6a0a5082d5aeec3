//! The orbit of a still life, oscillator or spaceship in isolation: its phases over one period.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::classify::Object;
use crate::engine::{Budget, Kernel, Tiles};
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded};

/// The phases of one orbit are kept up to this many words, which take 100 MB.
const MAX_WORDS: usize = 1 << 22;
/// The cache is emptied when its orbits hold this many words in all.
const MAX_KNOWN_WORDS: usize = 1 << 20;

/// The least period of `shape` and its shift, if it comes back within `limit` generations.
pub(crate) fn recurrence(
    shape: &Shape,
    kernel: &Kernel,
    limit: u64,
    budget: &Budget,
) -> Result<Option<(u64, Cell)>, LimitExceeded> {
    let (mut tiles, population) = (Tiles::within_limit(shape)?, shape.population());
    for period in 1..=limit {
        budget.spend(tiles.step(kernel, false))?;
        if tiles.population(kernel) == population {
            budget.spend(shape.words().len() as u64)?;
            if let Some(shift) = shape.shift_to(&tiles.shape()) {
                return Ok(Some((period, shift)));
            }
        }
        if tiles.is_asleep() {
            break;
        }
    }
    Ok(None)
}

#[derive(Debug)]
pub(crate) struct Orbit {
    /// One period. The first cell of the first phase is at the origin.
    pub phases: Vec<Shape>,
    pub shift: Cell,
    /// The union of those phases, and its bounding box.
    pub envelope: Shape,
    pub envelope_bounds: Bounds,
    pub objects: OnceLock<Option<Vec<Object>>>,
}

impl Orbit {
    fn find(
        shape: &Shape,
        kernel: &Kernel,
        limit: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        let Some((period, shift)) = recurrence(shape, kernel, limit, budget)? else {
            return Ok(None);
        };
        let (mut tiles, mut phases, mut words) =
            (Tiles::within_limit(shape)?, vec![shape.clone()], 0);
        for _ in 1..period {
            let work = tiles.step(kernel, false);
            let phase = tiles.shape();
            budget.spend(work + 2 * phase.words().len() as u64)?;
            words += phase.words().len();
            if words > MAX_WORDS {
                return Err(LimitExceeded::Memory);
            }
            phases.push(phase);
        }
        let envelope = Shape::union(phases.iter().flat_map(Shape::words).copied());
        Ok(envelope.bounds().map(|envelope_bounds| Self {
            phases,
            shift,
            envelope,
            envelope_bounds,
            objects: OnceLock::new(),
        }))
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn is_stationary(&self) -> bool {
        self.shift == Cell::default()
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.shift.times(other.period() as i64) == other.shift.times(self.period() as i64)
    }
}

/// Finds orbits under one rule, and caches them. The cache never changes an answer.
pub(crate) struct OrbitCache {
    pub kernel: Kernel,
    known: FxHashMap<Shape, Arc<Orbit>>,
    words: usize,
}

impl OrbitCache {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            known: FxHashMap::default(),
            words: 0,
        }
    }

    /// `shape` as a part, if it comes back within `limit` generations.
    pub fn part(
        &mut self,
        mut shape: Shape,
        limit: u64,
        budget: &Budget,
    ) -> Result<Option<Part>, LimitExceeded> {
        let place = shape.anchor();
        shape.shift(place.times(-1));
        if let Some(orbit) = self.known.get(&shape) {
            let orbit = Arc::clone(orbit);
            return Ok((orbit.period() <= limit).then_some(Part { orbit, place }));
        }
        let Some(orbit) = Orbit::find(&shape, &self.kernel, limit, budget)?.map(Arc::new) else {
            return Ok(None);
        };
        if self.words > MAX_KNOWN_WORDS {
            self.known.clear();
            self.words = 0;
        }
        self.words += orbit
            .phases
            .iter()
            .map(|phase| phase.words().len() + 16)
            .sum::<usize>();
        self.known.insert(shape, Arc::clone(&orbit));
        Ok(Some(Part { orbit, place }))
    }
}

/// An orbit at a place, which is where its first phase is at time 0.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub orbit: Arc<Orbit>,
    pub place: Cell,
}

impl Part {
    /// The phase at `time`, which may be negative, and how far it is moved.
    pub fn at(&self, time: i64) -> (&Shape, Cell) {
        let period = self.orbit.period() as i64;
        let step = self
            .place
            .plus(self.orbit.shift.times(time.div_euclid(period)));
        (&self.orbit.phases[time.rem_euclid(period) as usize], step)
    }

    /// Whether the two parts are within two cells of each other at `time`.
    pub fn is_near(&self, other: &Self, time: i64) -> bool {
        let ((mine, here), (theirs, there)) = (self.at(time), other.at(time));
        mine.is_near(here.minus(there), theirs)
    }
}

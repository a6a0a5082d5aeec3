//! Recognising a small spaceship, and how it moves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::{Kernel, Tiles};
use crate::shape::Shape;
use crate::{Bounds, Cell};

/// Only ships whose period divides this are recognised, as nearly all that matter are.
pub(crate) const PERIOD: u64 = 4;
pub(crate) const MAX_POPULATION: u32 = 20;
/// The capacity of the cache.
const MAX_KNOWN: usize = 4096;

/// How a shape moves in [`PERIOD`] generations.
pub(crate) struct Trajectory {
    pub phases: [Shape; PERIOD as usize],
    pub shift: Cell,
    /// The bounding box of its envelope over that time, both ends included.
    pub bounds: Bounds,
}

impl Trajectory {
    fn of(shape: &Shape, kernel: &Kernel) -> Option<Self> {
        let (mut tiles, mut now, mut bounds) = (Tiles::new(shape), shape.clone(), shape.bounds()?);
        let mut phases = <[Shape; PERIOD as usize]>::default();
        for phase in &mut phases {
            tiles.step(kernel, false);
            *phase = std::mem::replace(&mut now, tiles.shape());
            bounds = bounds.join(now.bounds()?);
        }
        let shift = shape.shift_to(&now).filter(|&it| it != Cell::default())?;
        Some(Self {
            phases,
            shift,
            bounds,
        })
    }

    /// For how many periods the ship stays more than two cells outside the light cone of cells
    /// that are now `gap` from its box.
    pub fn safe_periods(&self, gap: i64) -> u64 {
        (gap - 3).max(0) as u64 / self.closing()
    }

    /// The least gap with which it is safe for so many `periods`.
    pub fn safe_gap(&self, periods: u64) -> i64 {
        (periods * self.closing()) as i64 + 3
    }

    /// How fast the ship and a light cone can close in, in cells a period.
    fn closing(&self) -> u64 {
        PERIOD + self.shift.x.unsigned_abs().max(self.shift.y.unsigned_abs())
    }
}

/// The shapes tried so far, each with its first cell at the origin.
#[derive(Clone, Default)]
pub(crate) struct Trajectories(FxHashMap<Shape, Option<Arc<Trajectory>>>);

impl Trajectories {
    /// The trajectory of `shape` if it is a ship, and the place that its origin is at.
    pub fn find(&mut self, mut shape: Shape, kernel: &Kernel) -> Option<(Arc<Trajectory>, Cell)> {
        let place = shape.anchor();
        shape.shift(place.times(-1));
        if self.0.len() == MAX_KNOWN {
            self.0.clear();
        }
        let known = self.0.entry(shape);
        let found = known.or_insert_with_key(|shape| Trajectory::of(shape, kernel).map(Arc::new));
        Some((found.clone()?, place))
    }
}

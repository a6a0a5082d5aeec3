//! What a soup runs on.

use crate::engine::ships::Ships;
use crate::engine::{Kernel, Tiles};
use crate::shape::Shape;

/// The generations between two looks at a soup. It is a multiple of the periods of nearly all ash.
pub(super) const INTERVAL: u64 = 12;

/// A running pattern, some of whose spaceships may be kept apart from the rest.
pub(super) trait Field {
    /// Starts again from `shape`. Gives `None` if there is no room for it.
    fn load(&mut self, shape: &Shape) -> Option<()>;

    /// Runs for one interval, and returns the work done. Gives `None` if there is no room to.
    fn run(&mut self, kernel: &Kernel) -> Option<u64>;

    /// Whether the last two generations changed nothing, the ships apart.
    fn repeats_every_two(&self) -> bool;

    /// About how many cells they changed.
    fn changed_cells(&self, kernel: &Kernel) -> u64;

    /// The cells of each ship that is kept apart, and all the others.
    fn cells(&self) -> (Vec<Shape>, Shape);
}

/// The open plane, for a soup that outgrows the strips.
#[derive(Default)]
pub(super) struct Plane(Tiles, Ships);

impl Field for Plane {
    fn load(&mut self, shape: &Shape) -> Option<()> {
        self.0.load(shape);
        self.1.clear();
        Some(())
    }

    fn run(&mut self, kernel: &Kernel) -> Option<u64> {
        Some(self.1.run(&mut self.0, kernel, INTERVAL, u64::MAX).1)
    }

    fn repeats_every_two(&self) -> bool {
        self.0.repeats_every_two()
    }

    fn changed_cells(&self, kernel: &Kernel) -> u64 {
        self.0.changed_cells(kernel)
    }

    fn cells(&self) -> (Vec<Shape>, Shape) {
        (self.1.shapes().collect(), self.0.shape())
    }
}

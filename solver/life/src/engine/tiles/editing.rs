//! Removing objects from the tiles during a run, and putting them back.

use super::block::CORE;
use super::{Tiles, tile_of};
use crate::engine::Kernel;
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell};

/// The largest object that can be looked for, and the free cells that it needs on every side.
const MAX_SIDE: i64 = 20;
const MARGIN: i64 = 7;

impl Tiles {
    /// The existing tiles that reach into `bounds`, each with its first cell.
    fn tiles_in(&self, bounds: Bounds) -> impl Iterator<Item = (usize, Cell)> {
        let (first, last) = (tile_of(bounds.first), tile_of(bounds.last));
        let places =
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)));
        places.filter_map(|place| Some((self.grid.find(place)?, place.times(CORE))))
    }

    /// A lower bound on the Chebyshev distance from `bounds` to a live cell. It looks no further
    /// than a tile's side.
    pub fn gap_around(&self, bounds: Bounds) -> i64 {
        let near = self.tiles_in(bounds.grown(CORE - 1));
        let boxes = near.filter_map(|(index, at)| Some(self.grid.cells[index].bounds()?.plus(at)));
        boxes.fold(CORE, |least, other| least.min(bounds.gap_to(other)))
    }

    /// Looks in each tile that has just changed, and has at most `most` cells, for an object of up to
    /// `side` across with room around it. Passes what it finds to `take`, and removes it if that returns `true`.
    pub fn take_isolated(
        &mut self,
        kernel: &Kernel,
        most: u32,
        side: i64,
        mut take: impl FnMut(Option<Shape>) -> bool,
    ) {
        self.population(kernel);
        for index in 0..self.count() {
            if self.grid.wake_flags[index] == 0 || !(1..=most).contains(&self.populations[index]) {
                continue;
            }
            loop {
                let born = self.grid.cells[index].without(&self.grid.next_cells[index]);
                let Some(Bounds {
                    first: Cell { y, .. },
                    ..
                }) = born.bounds()
                else {
                    break;
                };
                let seed = Cell::new(born.row(y).trailing_zeros().into(), y);
                let found = self.isolated_object(
                    self.grid.places[index].times(CORE).plus(seed),
                    side.min(MAX_SIDE),
                );
                let bounds = found.as_ref().and_then(Shape::bounds);
                match (take(found), bounds) {
                    (true, Some(bounds)) => self.clear_box(bounds),
                    _ => break,
                }
            }
        }
    }

    /// The cells near the live cell `seed`, if they fit in a square of this `side` with a free margin.
    fn isolated_object(&self, seed: Cell, side: i64) -> Option<Shape> {
        let reach = side - 1 + MARGIN;
        let window = Bounds::of([seed])?.grown(reach);
        let mut rows = [0u64; 2 * (MAX_SIDE + MARGIN) as usize];
        for (index, at) in self.tiles_in(window) {
            let (block, offset) = (&self.grid.cells[index], at.minus(window.first));
            for y in (-offset.y).max(0)..CORE.min(2 * reach + 1 - offset.y) {
                rows[(y + offset.y) as usize] |=
                    block.row(y) << offset.x.max(0) >> (-offset.x).max(0);
            }
        }
        let mut inner = Bounds::of([Cell::new(reach, reach)])?;
        loop {
            let Bounds { first, last } = inner.grown(MARGIN);
            let mask = (2 << last.x) - (1 << first.x);
            let near = (first.y..=last.y).map(|y| (y, rows[y as usize] & mask));
            let (columns, lines) = near.clone().fold((0u64, 0u64), |all, (y, bits)| {
                (all.0 | bits, all.1 | u64::from(bits != 0) << y)
            });
            let found = Bounds {
                first: Cell::new(
                    columns.trailing_zeros().into(),
                    lines.trailing_zeros().into(),
                ),
                last: Cell::new(columns.ilog2().into(), lines.ilog2().into()),
            };
            if found == inner {
                let mut shape = Shape::default();
                near.for_each(|(y, bits)| shape.push(window.first.y + y, window.first.x, bits));
                return Some(shape);
            }
            inner = Some(found).filter(|it| it.size().iter().all(|&it| it <= side as u64))?;
        }
    }

    /// Clears a box of at most [`MAX_SIDE`] across, and wakes the tiles that this affects.
    fn clear_box(&mut self, bounds: Bounds) {
        for (index, at) in Vec::from_iter(self.tiles_in(bounds)) {
            let Bounds { first, last } = bounds.plus(at.times(-1));
            self.grid.wake_around(index, self.grid.cells[index].mask());
            self.uncounted.insert(index);
            for y in first.y.max(0)..CORE.min(last.y + 1) {
                self.grid.cells[index].clear_row(y, (2 << last.x) - (1 << first.x.max(0)));
            }
        }
    }

    /// Sets the cells of `words`, and wakes the tiles that they affect.
    pub fn add(&mut self, words: impl Iterator<Item = Word>) {
        self.grid.add(words, |grid, index| {
            grid.wake_around(index, grid.cells[index].mask());
            self.uncounted.insert(index);
        });
    }
}

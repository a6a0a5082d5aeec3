//! Running a pattern on a finite board.
//!
//! The board is a bitmap with a ring of cells around it, which copy those that the edges are joined
//! to. A second ring stays dead, as the kernel needs.

use std::sync::Arc;

use super::{Budget, Kernel};
use crate::rule::Board;
use crate::shape::{Bitmap, Shape};
use crate::{Bounds, Cell, LimitExceeded};

const MARGIN: i64 = 2;
const POLL_WORK: u64 = 1 << 16;

/// What all generations on one board share.
struct Layout {
    frame: Bounds,
    /// The cells of the board itself.
    inside: Bitmap,
    /// The bit of each cell of the inner ring, and the bit that it copies.
    copies: Vec<[usize; 2]>,
}

#[derive(Clone)]
pub(crate) struct Grid {
    layout: Arc<Layout>,
    /// With its inner ring filled in.
    now: Bitmap,
    before: Bitmap,
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.now.words() == other.now.words()
    }
}

impl Grid {
    /// `shape` must lie on the board.
    pub fn new(board: Board, shape: &Shape) -> Self {
        let (bounds, frame) = (board.bounds(), board.bounds().grown(MARGIN));
        let inside = Bitmap::filled(bounds, frame);
        let [width, height] = bounds.size().map(|it| it as i64);
        let rows = (-1..=width).flat_map(|x| [Cell::new(x, -1), Cell::new(x, height)]);
        let ring = rows.chain((0..height).flat_map(|y| [Cell::new(-1, y), Cell::new(width, y)]));
        let bit = |cell: Cell| {
            64 * inside.stride() * (cell.y + MARGIN) as usize + (cell.x + MARGIN) as usize
        };
        let copies = ring
            .filter_map(|it| Some([it, board.seen_at(it)?].map(bit)))
            .collect();
        let now = Bitmap::of(shape, frame);
        let mut grid = Self {
            layout: Arc::new(Layout {
                frame,
                inside,
                copies,
            }),
            before: now.clone(),
            now,
        };
        grid.fill_ring();
        grid
    }

    fn fill_ring(&mut self) {
        let words = self.now.words_mut();
        (words.iter_mut().zip(self.layout.inside.words())).for_each(|(word, mask)| *word &= mask);
        for &[to, from] in &self.layout.copies {
            words[to / 64] |= (words[from / 64] >> (from % 64) & 1) << (to % 64);
        }
    }

    pub fn step(&mut self, kernel: &Kernel, budget: &Budget) -> Result<(), LimitExceeded> {
        std::mem::swap(&mut self.now, &mut self.before);
        kernel.step(&self.before, &mut self.now);
        self.fill_ring();
        budget.spend(
            2 + (kernel.cost() * self.now.words().len() as u64 + self.layout.copies.len() as u64)
                / 16,
        )
    }

    /// Steps until `generation` is `target`, or `go_on` says not to. Whole periods are passed over.
    pub fn run(
        &mut self,
        kernel: &Kernel,
        generation: &mut u128,
        target: u128,
        budget: &Budget,
        go_on: &mut dyn FnMut(u128) -> bool,
    ) -> Result<(), LimitExceeded> {
        let (mut finder, mut polled) = (CycleFinder::new(self), budget.left());
        while *generation < target {
            *generation += 1;
            self.step(kernel, budget)?;
            if let Some(period) = finder.period(self) {
                *generation = target - (target - *generation) % u128::from(period);
            }
            if polled - budget.left() > POLL_WORK || *generation == target {
                polled = budget.left();
                if !go_on(*generation) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// With the ring around it, and then the mask of the board itself.
    pub fn bitmaps(&self) -> [&Bitmap; 2] {
        [&self.now, &self.layout.inside]
    }

    pub fn words(&self) -> impl Iterator<Item = u64> {
        (self.now.words().iter().zip(self.layout.inside.words())).map(|(word, mask)| word & mask)
    }

    pub fn population(&self) -> u64 {
        self.words().map(|it| u64::from(it.count_ones())).sum()
    }

    /// The cells of some words that are laid out as [`words`](Self::words) are.
    pub fn shape_of(&self, words: impl Iterator<Item = u64>) -> Shape {
        let (mut shape, stride, corner) = (
            Shape::default(),
            self.now.stride() as i64,
            self.layout.frame.first,
        );
        for (index, bits) in (0..).zip(words) {
            shape.push(
                corner.y + index / stride,
                corner.x + index % stride * 64,
                bits,
            );
        }
        shape
    }

    pub fn shape(&self) -> Shape {
        self.shape_of(self.words())
    }
}

/// Brent's cycle detection, which keeps one earlier generation.
pub(crate) struct CycleFinder {
    reference: Grid,
    lag: u64,
    limit: u64,
}

impl CycleFinder {
    pub fn new(start: &Grid) -> Self {
        Self {
            reference: start.clone(),
            lag: 0,
            limit: 1,
        }
    }

    /// Takes each later generation in turn. Returns the least period once it shows.
    pub fn period(&mut self, grid: &Grid) -> Option<u64> {
        self.lag += 1;
        if *grid == self.reference {
            return Some(std::mem::take(&mut self.lag));
        } else if self.lag == self.limit {
            (self.reference, self.lag, self.limit) = (grid.clone(), 0, 2 * self.limit);
        }
        None
    }
}

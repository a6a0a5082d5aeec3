//! A model that predicts every period of a growing pattern, inferred from its first few.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::cells::Orientation;
use crate::engine::Budget;
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded};

const MAX_SHIFTS: usize = 16;

/// Each cell of period 0 has a set of shifts. After `n` periods it has a copy at `n` times each of
/// them. For two of its shifts that are adjacent in sorted order, it also has a copy at every sum
/// of `n` terms drawn from the two.
pub(super) struct Model {
    /// Sorted.
    pub shifts: Vec<Cell>,
    /// The cells of period 0 in reading order, each with a bit for each of its shifts.
    cells: Vec<(Cell, u16)>,
}

/// A stream or a trail of debris: the cells that have two given shifts, in reading order.
pub(super) struct Line {
    pub shifts: [Cell; 2],
    pub cells: Vec<Cell>,
}

impl Model {
    /// Infers a model from the first four periods. The outermost cell in any direction recurs as
    /// the outermost, which gives its shift. The cells that this shift explains are removed, and
    /// the rest are treated in the same way.
    pub fn infer(
        shapes: &[Arc<Shape>; 4],
        period: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        // Whether a cell of period `own` lies on a track with this shift through all of `periods`.
        let is_on_track = |cell: Cell, own: usize, shift: Cell, mut periods: Range<usize>| {
            periods.all(|n| {
                n == own || shapes[n].contains(cell.plus(shift.times(n as i64 - own as i64)))
            })
        };
        // The cells that no shift explains yet: forwards for the first two periods, and backwards
        // for the last two.
        let mut unexplained = shapes.each_ref().map(|shape| Vec::from_iter(shape.cells()));
        let mut shifts = Vec::new();
        while unexplained.iter().any(|cells| !cells.is_empty()) {
            let known = shifts.len();
            for own in [0, 2] {
                for (cell, shift) in outermost_moves(&unexplained[own], &unexplained[own + 1]) {
                    let is_possible = shift.x.abs().max(shift.y.abs()) <= period as i64;
                    if is_possible
                        && !shifts.contains(&shift)
                        && is_on_track(cell, own, shift, 0..4)
                    {
                        shifts.push(shift);
                    }
                }
            }
            if shifts.len() == known || shifts.len() > MAX_SHIFTS {
                return Ok(None);
            }
            for (own, cells) in unexplained.iter_mut().enumerate() {
                budget.spend((4 * cells.len() * (shifts.len() - known)) as u64)?;
                let periods = own % 2..own % 2 + 3;
                cells.retain(|&cell| {
                    !shifts[known..]
                        .iter()
                        .any(|&shift| is_on_track(cell, own, shift, periods.clone()))
                });
            }
        }
        shifts.sort_unstable();
        let bits = |cell| {
            (0..).zip(&shifts).fold(0, |all, (bit, &shift)| {
                all | u16::from(is_on_track(cell, 0, shift, 0..4)) << bit
            })
        };
        let cells = shapes[0].cells().map(|cell| (cell, bits(cell))).collect();
        Ok(Some(Self { shifts, cells }))
    }

    /// Drops the shifts that are contradicted by `shape`, the pattern after `periods`. Returns
    /// whether every cell still has one.
    pub fn refine(&mut self, shape: &Shape, periods: u64) -> bool {
        self.cells.iter_mut().all(|(cell, bits)| {
            for (bit, shift) in (0..).zip(&self.shifts) {
                if *bits >> bit & 1 == 1 && !shape.contains(cell.plus(shift.times(periods as i64)))
                {
                    *bits &= !(1 << bit);
                }
            }
            *bits != 0
        })
    }

    pub fn cells_with(&self, shift: Cell) -> impl Iterator<Item = Cell> {
        let bit = self
            .shifts
            .iter()
            .position(|&known| known == shift)
            .map_or(0, |bit| 1 << bit);
        self.cells
            .iter()
            .filter(move |cell| cell.1 & bit != 0)
            .map(|cell| cell.0)
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines: BTreeMap<[Cell; 2], Vec<Cell>> = BTreeMap::new();
        for &(cell, bits) in &self.cells {
            let own = (0..)
                .zip(&self.shifts)
                .filter(|(bit, _)| bits >> bit & 1 == 1)
                .map(|(_, &shift)| shift);
            for pair in own.clone().zip(own.skip(1)) {
                lines.entry(pair.into()).or_default().push(cell);
            }
        }
        lines
            .into_iter()
            .map(|(shifts, cells)| Line { shifts, cells })
            .collect()
    }

    /// About how many cells there are after `periods`.
    pub fn size(&self, periods: u64) -> u64 {
        let ends: usize = self.lines().iter().map(|line| line.ends().count()).sum();
        periods
            .saturating_mul(ends as u64)
            .saturating_add(self.cells.len() as u64)
    }

    /// The predicted cells after `periods`.
    pub fn at(&self, periods: u64) -> Shape {
        let periods = periods as i64;
        let mut cells = Vec::new();
        for &shift in &self.shifts {
            cells.extend(
                self.cells_with(shift)
                    .map(|cell| cell.plus(shift.times(periods))),
            );
        }
        for line in self.lines() {
            // Only the end cells need drawing. Any other cell's line is covered by that of the next
            // cell, except for its first position, which was added above.
            let [first, second] = line.shifts;
            for cell in line.ends() {
                cells.extend((0..=periods).map(|share| {
                    cell.plus(first.times(periods - share))
                        .plus(second.times(share))
                }));
            }
        }
        cells.into_iter().collect()
    }
}

impl Line {
    /// The cells that have no other one step further towards the second shift.
    pub fn ends(&self) -> impl Iterator<Item = Cell> {
        let step = self.shifts[1].minus(self.shifts[0]);
        self.cells
            .iter()
            .copied()
            .filter(move |cell| self.cells.binary_search(&cell.plus(step)).is_err())
    }
}

/// The shifts of the outermost cells in each direction, if `later` is `earlier` one period on.
fn outermost_moves(earlier: &[Cell], later: &[Cell]) -> impl Iterator<Item = (Cell, Cell)> {
    Orientation::all().filter_map(|orientation| {
        let origin = Bounds::of([Cell::default()])?;
        let outermost = |cells: &[Cell]| {
            cells
                .iter()
                .copied()
                .min_by_key(|&cell| orientation.apply(cell, origin))
        };
        let cell = outermost(earlier)?;
        Some((cell, outermost(later)?.minus(cell)))
    })
}

//! Exact cover with bitsets, for figures on a square lattice.
//!
//! This is Algorithm X of Knuth (2000), *Dancing links*, with a bitset for each row in place of
//! linked lists. The columns are the quarters that the diagonals cut each lattice square into, and
//! the search always branches on the first uncovered one.
//!
//! It is complete, because a figure with lattice vertices and with edges along the axes and
//! diagonals has only lattice tilings. Every vertex of a tiling has coordinates a + b√2. Setting
//! each b to 0 keeps the four edge directions and leaves the figure unchanged, so the pieces' areas
//! still add up to the figure's. A piece turned 45° off the lattice would shrink to a point and its
//! area would be missing, so there is no such piece.

mod orientation;

use std::ops::ControlFlow;

pub(crate) use orientation::{DIRECTIONS, Node, Orientation, orientations, unit_steps};

use crate::search::{Budget, Halt};
use crate::{PieceSet, Placed, Point};

/// Parts further apart than this are left to the corner search, which needs no grid.
const MAX_SPAN: i32 = 48;

/// A figure in lattice coordinates.
pub(crate) struct Lattice {
    /// With the inside on their left.
    pub edges: Vec<[Node; 2]>,
    /// Where the lattice's origin is, and one step along its x axis.
    pub origin: Point,
    pub axis: Point,
}

/// A row of the exact cover matrix: one piece in one orientation and position.
struct Row<'a> {
    cells: u128,
    orientation: &'a Orientation,
    shift: Node,
}

impl Lattice {
    /// Passes each tiling to `visit`. `None` if the pieces or the figure do not suit the method.
    pub fn search(
        &self,
        set: &PieceSet,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Vec<Placed>) -> ControlFlow<Halt>,
    ) -> Option<ControlFlow<Halt>> {
        let orientations = set.lattice_orientations()?;
        if (self.edges.iter().flatten().flatten()).any(|x| !(-MAX_SPAN..=MAX_SPAN).contains(x)) {
            return None;
        }
        let cells = orientation::cells_inside(&self.edges);
        if cells.len() > u128::BITS as usize {
            return None;
        }
        // The cells are sorted, so a row's first cell is its lowest bit.
        let rows_from = |&(square, quarter): &orientation::Cell| {
            let fitting = orientations
                .iter()
                .filter(|orientation| orientation.cells[0].1 == quarter);
            let rows = fitting.filter_map(|orientation| {
                let shift = [0, 1].map(|axis| square[axis] - orientation.cells[0].0[axis]);
                let cells = orientation
                    .cells
                    .iter()
                    .try_fold(0, |bits, &([x, y], quarter)| {
                        let cell = ([x + shift[0], y + shift[1]], quarter);
                        Some(bits | 1 << cells.binary_search(&cell).ok()?)
                    })?;
                Some(Row {
                    cells,
                    orientation,
                    shift,
                })
            });
            rows.collect()
        };
        let rows: Vec<Vec<Row>> = cells.iter().map(rows_from).collect();
        let mut report = |laid: &[&Row]| {
            visit(set.placed(laid.iter().map(|row| {
                let vertices = row.orientation.vertices.iter().map(|&[x, y]| {
                    let node = Point::new((x + row.shift[0]).into(), (y + row.shift[1]).into());
                    self.origin + node.rotated(self.axis)
                });
                (row.orientation.kind, vertices.collect())
            })))
        };
        let mut cover = ExactCover {
            rows: &rows,
            unused: set.counts().to_vec(),
            laid: Vec::new(),
            budget,
            report: &mut report,
        };
        Some(cover.fill(0))
    }
}

/// The state of the backtracking.
struct ExactCover<'a> {
    /// The rows, grouped by the first cell that they cover.
    rows: &'a [Vec<Row<'a>>],
    /// How many pieces of each kind are left.
    unused: Vec<u8>,
    laid: Vec<&'a Row<'a>>,
    budget: &'a mut Budget,
    report: &'a mut dyn FnMut(&[&Row]) -> ControlFlow<Halt>,
}

impl ExactCover<'_> {
    fn fill(&mut self, covered: u128) -> ControlFlow<Halt> {
        let Some(rows) = self.rows.get(covered.trailing_ones() as usize) else {
            return (self.report)(&self.laid);
        };
        for row in rows {
            if row.cells & covered == 0 && self.unused[row.orientation.kind] > 0 {
                self.budget.spend(rows.len())?;
                self.unused[row.orientation.kind] -= 1;
                self.laid.push(row);
                self.fill(covered | row.cells)?;
                self.laid.pop();
                self.unused[row.orientation.kind] += 1;
            }
        }
        ControlFlow::Continue(())
    }
}

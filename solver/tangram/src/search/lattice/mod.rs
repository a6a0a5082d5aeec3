//! Exact cover with bitsets, for figures on a square lattice.
//!
//! If a figure's vertices are on the lattice and its edges run along the axes and diagonals, every
//! tiling by lattice pieces is on the lattice too. Dropping the √2 part of each coordinate keeps
//! those four directions, so the areas of the pieces still add up to that of the figure, which is
//! unchanged. A piece turned by 45° would have shrunk to a point, so there is none.

mod form;

use std::ops::ControlFlow;

pub(crate) use form::{COMPASS, Form, Node, forms, unit_steps};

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

/// One way to lay one piece.
struct Row<'a> {
    cells: u128,
    form: &'a Form,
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
        let forms = set.lattice_forms()?;
        if (self.edges.iter().flatten().flatten()).any(|x| !(-MAX_SPAN..=MAX_SPAN).contains(x)) {
            return None;
        }
        let cells = form::cells_inside(&self.edges);
        if cells.len() > u128::BITS as usize {
            return None;
        }
        // The cells are sorted, so a row's first cell is its lowest bit.
        let rows_from = |&(square, quarter): &form::Cell| {
            let fitting = forms.iter().filter(|form| form.cells[0].1 == quarter);
            let rows = fitting.filter_map(|form| {
                let shift = [0, 1].map(|axis| square[axis] - form.cells[0].0[axis]);
                let cells = form.cells.iter().try_fold(0, |bits, &([x, y], quarter)| {
                    let cell = ([x + shift[0], y + shift[1]], quarter);
                    Some(bits | 1 << cells.binary_search(&cell).ok()?)
                })?;
                Some(Row { cells, form, shift })
            });
            rows.collect()
        };
        let rows: Vec<Vec<Row>> = cells.iter().map(rows_from).collect();
        let mut report = |laid: &[&Row]| {
            visit(set.placed(laid.iter().map(|row| {
                let vertices = row.form.vertices.iter().map(|&[x, y]| {
                    let node = Point::new((x + row.shift[0]).into(), (y + row.shift[1]).into());
                    self.origin + node.turned(self.axis)
                });
                (row.form.kind, vertices.collect())
            })))
        };
        let mut cover = Cover {
            rows: &rows,
            unused: set.counts().to_vec(),
            laid: Vec::new(),
            budget,
            report: &mut report,
        };
        Some(cover.fill(0))
    }
}

struct Cover<'a> {
    /// By their first cell.
    rows: &'a [Vec<Row<'a>>],
    unused: Vec<u8>,
    laid: Vec<&'a Row<'a>>,
    budget: &'a mut Budget,
    report: &'a mut dyn FnMut(&[&Row]) -> ControlFlow<Halt>,
}

impl Cover<'_> {
    fn fill(&mut self, covered: u128) -> ControlFlow<Halt> {
        let Some(rows) = self.rows.get(covered.trailing_ones() as usize) else {
            return (self.report)(&self.laid);
        };
        for row in rows {
            if row.cells & covered == 0 && self.unused[row.form.kind] > 0 {
                self.budget.spend()?;
                self.unused[row.form.kind] -= 1;
                self.laid.push(row);
                self.fill(covered | row.cells)?;
                self.laid.pop();
                self.unused[row.form.kind] += 1;
            }
        }
        ControlFlow::Continue(())
    }
}

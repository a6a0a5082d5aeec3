//! Every connected figure of a given number of cells.

use rustc_hash::FxHashSet;

use crate::cells::Orientation;
use crate::{Bounds, Cell, Pattern, Rule};

/// Rows from the top of the figure's box, with its leftmost column in the highest bit.
type Figure = [u16; 16];

/// How the cells of a figure hold together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connectivity {
    /// By their edges, which makes polyominoes.
    Edges,
    /// By their edges or corners, as a king moves.
    Corners,
}

impl Connectivity {
    /// The most cells that [`polyominoes`] goes up to. That size has close to a million figures.
    pub fn max_size(self) -> usize {
        match self {
            Self::Edges => 14,
            Self::Corners => 10,
        }
    }
}

/// Every figure of one cell, then of two, and so on up to `size` or [`Connectivity::max_size`]. Each
/// comes once, however it is turned or mirrored, and the order is fixed.
pub fn polyominoes(
    size: usize,
    connectivity: Connectivity,
    rule: Rule,
) -> impl Iterator<Item = Pattern> {
    let mut figures = Vec::new();
    let sizes = (0..size.min(connectivity.max_size())).flat_map(move |smaller| {
        figures = match smaller {
            0 => vec![canonical(&[Cell::default()])],
            _ => grow(&figures, connectivity),
        };
        figures.clone()
    });
    sizes.map(move |figure| {
        Pattern::of_board(crate::shape::Shape::from_iter(cells(&figure)).into(), rule)
    })
}

fn cells(figure: &Figure) -> Vec<Cell> {
    let rows = (0..).zip(figure).take_while(|row| *row.1 != 0);
    rows.flat_map(|(y, row)| {
        (0..16)
            .filter(move |x| row << x >> 15 == 1)
            .map(move |x| Cell::new(x, y))
    })
    .collect()
}

/// The greatest of the figure's eight orientations.
fn canonical(cells: &[Cell]) -> Figure {
    let bounds = Bounds::of(cells.iter().copied());
    let turned = |orientation: Orientation| {
        let mut figure = Figure::default();
        for &cell in cells {
            let cell = orientation.apply(cell, bounds?);
            figure[cell.y as usize] |= 0x8000 >> cell.x;
        }
        Some(figure)
    };
    Orientation::all()
        .filter_map(turned)
        .max()
        .unwrap_or_default()
}

fn grow(figures: &[Figure], connectivity: Connectivity) -> Vec<Figure> {
    let mut grown = FxHashSet::default();
    for mut cells in figures.iter().map(cells) {
        let touching = |&cell: &Cell| {
            let touches = move |near: &Cell| {
                connectivity == Connectivity::Corners || near.x == cell.x || near.y == cell.y
            };
            cell.neighbours().into_iter().filter(touches)
        };
        let mut rim = Vec::from_iter(
            cells
                .iter()
                .flat_map(touching)
                .filter(|near| !cells.contains(near)),
        );
        rim.sort_unstable();
        rim.dedup();
        for cell in rim {
            cells.push(cell);
            grown.insert(canonical(&cells));
            cells.pop();
        }
    }
    let mut grown = Vec::from_iter(grown);
    grown.sort_unstable_by(|a, b| b.cmp(a));
    grown
}

//! Enumeration of free polyominoes, and of polyplets, whose cells may also join at corners.
//!
//! Each size is built from the one before by adding a cell in every possible place, and duplicates
//! are removed by canonical form.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::cells::Orientation;
use crate::{Bounds, Cell, Pattern, Rule, UnknownName, names};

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

    /// Every connectivity.
    pub const ALL: &[Self] = &[Self::Edges, Self::Corners];

    /// The name in lower case, such as `edges`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edges => "edges",
            Self::Corners => "corners",
        }
    }
}

impl fmt::Display for Connectivity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Connectivity {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse(text, "a connectivity", Self::ALL, Self::name)
    }
}

/// Every figure of one cell, then of two, and so on up to `size` or [`Connectivity::max_size`].
/// Each comes once up to rotation and reflection, and the order is fixed. They are on the open plane.
///
/// ```
/// use parlor_life::{Connectivity, Rule, polyominoes};
///
/// let figures = polyominoes(5, Connectivity::Edges, Rule::LIFE);
/// assert_eq!(figures.filter(|figure| figure.population() == 5).count(), 12);
/// ```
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
        Pattern::from_snapshot(
            crate::shape::Shape::from_iter(cells(&figure)).into(),
            rule.on_plane(),
        )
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

/// The canonical form: the lexicographically greatest of the figure's eight orientations.
fn canonical(cells: &[Cell]) -> Figure {
    let bounds = Bounds::of(cells.iter().copied());
    let oriented = |orientation: Orientation| {
        let mut figure = Figure::default();
        for &cell in cells {
            let cell = orientation.apply(cell, bounds?);
            figure[cell.y as usize] |= 0x8000 >> cell.x;
        }
        Some(figure)
    };
    Orientation::all()
        .filter_map(oriented)
        .max()
        .unwrap_or_default()
}

/// The distinct figures that have one more cell than one of `figures`.
fn grow(figures: &[Figure], connectivity: Connectivity) -> Vec<Figure> {
    let mut grown = FxHashSet::default();
    for mut cells in figures.iter().map(cells) {
        let touching = |&cell: &Cell| {
            let touches = move |near: &Cell| {
                connectivity == Connectivity::Corners || near.x == cell.x || near.y == cell.y
            };
            cell.neighbours().into_iter().filter(touches)
        };
        let mut border = Vec::from_iter(
            cells
                .iter()
                .flat_map(touching)
                .filter(|near| !cells.contains(near)),
        );
        border.sort_unstable();
        border.dedup();
        for cell in border {
            cells.push(cell);
            grown.insert(canonical(&cells));
            cells.pop();
        }
    }
    let mut grown = Vec::from_iter(grown);
    grown.sort_unstable_by(|a, b| b.cmp(a));
    grown
}

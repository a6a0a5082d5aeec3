//! Cell coordinates, bounding boxes, and the eight symmetries of the square.

/// A position on the plane. Cells sort in reading order: by row, then by column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The row, counted downwards.
    pub y: i64,
    /// The column, counted to the right.
    pub x: i64,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn plus(self, step: Self) -> Self {
        Self::new(self.x + step.x, self.y + step.y)
    }

    pub(crate) fn minus(self, step: Self) -> Self {
        Self::new(self.x - step.x, self.y - step.y)
    }

    pub(crate) fn times(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// The eight neighbours in reading order, so that entries `i` and `7 - i` are opposite.
    pub(crate) fn neighbours(self) -> [Self; 8] {
        [
            (-1, -1),
            (0, -1),
            (1, -1),
            (-1, 0),
            (1, 0),
            (-1, 1),
            (0, 1),
            (1, 1),
        ]
        .map(|(x, y)| self.plus(Self::new(x, y)))
    }
}

/// A bounding box: the smallest rectangle that holds some cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The top left corner.
    pub first: Cell,
    /// The bottom right corner, which is inside the box.
    pub last: Cell,
}

impl Bounds {
    /// The bounding box of `cells`, or `None` if there are none.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let single = |cell| Self {
            first: cell,
            last: cell,
        };
        cells.into_iter().map(single).reduce(Self::join)
    }

    /// The smallest box that holds both.
    #[must_use]
    #[inline]
    pub fn join(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self {
            first: Cell::new(a.first.x.min(b.first.x), a.first.y.min(b.first.y)),
            last: Cell::new(a.last.x.max(b.last.x), a.last.y.max(b.last.y)),
        }
    }

    /// Whether all of `other` is in this box.
    pub(crate) fn holds(self, other: Self) -> bool {
        self.join(other) == self
    }

    pub(crate) fn plus(self, step: Cell) -> Self {
        Self {
            first: self.first.plus(step),
            last: self.last.plus(step),
        }
    }

    /// The Chebyshev distance between the nearest cells of the two boxes, or less than 1 if they overlap.
    pub(crate) fn gap_to(self, other: Self) -> i64 {
        let (ahead, behind) = (other.first.minus(self.last), self.first.minus(other.last));
        ahead.x.max(ahead.y).max(behind.x.max(behind.y))
    }

    /// With `margin` more cells on each side.
    pub(crate) fn grown(self, margin: i64) -> Self {
        let step = Cell::new(margin, margin);
        Self {
            first: self.first.minus(step),
            last: self.last.plus(step),
        }
    }

    /// With x and y exchanged.
    pub(crate) fn transposed(self) -> Self {
        Self {
            first: Cell::new(self.first.y, self.first.x),
            last: Cell::new(self.last.y, self.last.x),
        }
    }

    /// The width and the height.
    #[inline]
    pub fn size(self) -> [u64; 2] {
        [
            self.last.x.abs_diff(self.first.x) + 1,
            self.last.y.abs_diff(self.first.y) + 1,
        ]
    }
}

/// One of the eight rotations and reflections of the square. Bit 0 mirrors x, bit 1 mirrors y, and
/// bit 2 then exchanges them.
#[derive(Clone, Copy)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub const MIRROR_X: Self = Self(1);
    pub const MIRROR_Y: Self = Self(2);
    pub const HALF_TURN: Self = Self(3);
    pub const DIAGONAL: Self = Self(4);
    pub const QUARTER_TURN: Self = Self(5);
    pub const ANTIDIAGONAL: Self = Self(7);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    /// Where `cell` goes when `bounds` is reoriented and its corner put at the origin.
    pub fn apply(self, cell: Cell, bounds: Bounds) -> Cell {
        let (near, far) = (cell.minus(bounds.first), bounds.last.minus(cell));
        let x = if self.0 & 1 == 0 { near.x } else { far.x };
        let y = if self.0 & 2 == 0 { near.y } else { far.y };
        if self.transposes() {
            Cell::new(y, x)
        } else {
            Cell::new(x, y)
        }
    }
}

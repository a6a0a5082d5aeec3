//! The seven pieces.

use std::f64::consts::SQRT_2;
use std::fmt;

use crate::Point;

/// The area of all seven pieces, in square legs of the small triangle.
pub(crate) const TOTAL_AREA: f64 = 8.0;

/// A kind of tangram piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Piece {
    /// Legs of 2. There are two.
    LargeTriangle,
    /// Legs of √2.
    MediumTriangle,
    /// Sides of 1.
    Square,
    /// Sides of 1 and √2.
    Parallelogram,
    /// Legs of 1, the unit of length. There are two.
    SmallTriangle,
}

impl Piece {
    /// Each kind with how many of it there are, largest first.
    pub(crate) const SET: [(Self, u8); 5] = [
        (Self::LargeTriangle, 2),
        (Self::MediumTriangle, 1),
        (Self::Square, 1),
        (Self::Parallelogram, 1),
        (Self::SmallTriangle, 2),
    ];

    /// The piece's name in output, such as `large-triangle`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LargeTriangle => "large-triangle",
            Self::MediumTriangle => "medium-triangle",
            Self::Square => "square",
            Self::Parallelogram => "parallelogram",
            Self::SmallTriangle => "small-triangle",
        }
    }

    /// The piece's vertices in legs, anticlockwise with y up.
    pub fn outline(self) -> Vec<Point> {
        let vertices: &[[f64; 2]] = match self {
            Self::LargeTriangle => &[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]],
            Self::MediumTriangle => &[[0.0, 0.0], [SQRT_2, 0.0], [0.0, SQRT_2]],
            Self::Square => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
            Self::Parallelogram => &[[0.0, 0.0], [1.0, 0.0], [2.0, 1.0], [1.0, 1.0]],
            Self::SmallTriangle => &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]],
        };
        vertices.iter().map(|&vertex| vertex.into()).collect()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A piece where it lies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// Which piece.
    pub piece: Piece,
    /// Its vertices in ring order, in the silhouette's coordinates.
    pub vertices: Vec<Point>,
}

impl Placed {
    /// A claim that `piece` lies at `vertices`, for [`verify`](crate::verify) to judge.
    pub fn new(piece: Piece, vertices: Vec<Point>) -> Self {
        Self { piece, vertices }
    }
}

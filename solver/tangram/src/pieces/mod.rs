//! Pieces, and sets of them.

mod set;
mod tile;

use std::fmt;
use std::sync::Arc;

pub(crate) use set::MAX_PIECES;
pub use set::{PieceSet, PieceSetError};
pub(crate) use tile::{EIGHTHS, MAX_SIDES, Side, Tile, nearest_eighth};

use crate::Point;
use crate::geometry::signed_area;

/// A kind of piece: a name and a convex shape. Copies are cheap.
#[derive(Clone, Debug)]
pub struct Piece(Arc<(String, Vec<Point>)>);

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Piece {
    /// The piece's name in output, such as `large-triangle`.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// The piece's vertices in legs, face up and anticlockwise with y up.
    pub fn outline(&self) -> &[Point] {
        &self.0.1
    }

    /// Its area in square legs.
    pub fn area(&self) -> f64 {
        signed_area(self.outline())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// As its name.
#[cfg(feature = "serde")]
impl serde::Serialize for Piece {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A piece and its position.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Placed {
    /// Which piece.
    pub piece: Piece,
    /// Its vertices in ring order, in the silhouette's coordinates.
    pub vertices: Vec<Point>,
}

impl Placed {
    /// `piece` at `vertices`, unchecked. [`verify`](crate::verify) checks a whole placement.
    pub fn new(piece: Piece, vertices: Vec<Point>) -> Self {
        Self { piece, vertices }
    }
}

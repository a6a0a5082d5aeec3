//! The live cells of one generation, in whichever form they came.

use std::fmt;
use std::sync::Arc;

use crate::engine::hashlife::Tree;
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded};

/// The cells of a tree are listed only up to this many.
pub(crate) const MAX_LISTED: u128 = 1 << 24;

#[derive(Clone)]
pub(crate) enum Board {
    Listed(Arc<Shape>),
    /// A compact tree and its population.
    Tree(Arc<Tree>, u128),
}

impl Board {
    pub fn of_tree(tree: &Tree, population: u128) -> Self {
        Self::Tree(Arc::new(tree.compact()), population)
    }

    pub fn population(&self) -> u128 {
        match self {
            Self::Listed(shape) => shape.population().into(),
            Self::Tree(_, population) => *population,
        }
    }

    /// How many words or nodes it holds.
    pub fn size(&self) -> u64 {
        match self {
            Self::Listed(shape) => shape.words().len() as u64,
            Self::Tree(tree, _) => tree.size() as u64,
        }
    }

    pub fn bounds(&self) -> Result<Option<Bounds>, LimitExceeded> {
        match self {
            Self::Listed(shape) => Ok(shape.bounds()),
            Self::Tree(tree, _) => tree.bounds(),
        }
    }

    pub fn shape(&self) -> Result<Arc<Shape>, LimitExceeded> {
        match self {
            Self::Listed(shape) => Ok(Arc::clone(shape)),
            Self::Tree(tree, ..=MAX_LISTED) => tree.shape().map(Arc::new),
            Self::Tree(..) => Err(LimitExceeded::Cells),
        }
    }

    /// The shift that takes these cells to exactly those of `other`, if one does.
    pub fn shift_to(&self, other: &Self) -> Result<Option<Cell>, LimitExceeded> {
        if self.population() != other.population() {
            return Ok(None);
        }
        if let (Self::Tree(a, _), Self::Tree(b, _)) = (self, other) {
            if a.has_same_cells(b) {
                return Ok(Some(Cell::default()));
            }
            let (a, b) = (a.bounds()?, b.bounds()?);
            if a == b || a.map(Bounds::size) != b.map(Bounds::size) {
                return Ok(None);
            }
        }
        Ok(self.shape()?.shift_to(&*other.shape()?))
    }
}

impl From<Shape> for Board {
    fn from(shape: Shape) -> Self {
        Self::Listed(Arc::new(shape))
    }
}

impl Default for Board {
    fn default() -> Self {
        Shape::default().into()
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells", self.population())
    }
}

//! The live cells of one generation, stored either as rows of bits or as a quadtree.

use std::fmt;
use std::sync::Arc;

use crate::engine::hashlife::Quadtree;
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded};

/// A quadtree is expanded to a list of cells only up to this population.
pub(crate) const MAX_LISTED: u128 = 1 << 24;

/// An immutable set of live cells that is cheap to clone.
#[derive(Clone)]
pub(crate) enum Snapshot {
    Listed(Arc<Shape>),
    /// A quadtree with no unreachable nodes, and its population.
    Tree(Arc<Quadtree>, u128),
}

impl Snapshot {
    pub fn from_tree(tree: &Quadtree, population: u128) -> Self {
        Self::Tree(Arc::new(tree.compact()), population)
    }

    pub fn population(&self) -> u128 {
        match self {
            Self::Listed(shape) => shape.population().into(),
            Self::Tree(_, population) => *population,
        }
    }

    /// How many words or nodes it holds, as a measure of the work of copying or comparing it.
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

    /// The cells as a quadtree, which is not necessarily compact.
    pub fn tree(&self) -> Arc<Quadtree> {
        match self {
            Self::Tree(tree, _) => Arc::clone(tree),
            Self::Listed(shape) => {
                let mut tree = Quadtree::new();
                tree.load(shape);
                Arc::new(tree)
            }
        }
    }

    /// The translation that maps these cells exactly onto those of `other`, if there is one.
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

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(a), Self::Listed(b)) => a == b,
            _ if self.population() != other.population() => false,
            _ => self
                .tree()
                .compact()
                .has_same_cells(&other.tree().compact()),
        }
    }
}

impl Eq for Snapshot {}

impl From<Shape> for Snapshot {
    fn from(shape: Shape) -> Self {
        Self::Listed(Arc::new(shape))
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Shape::default().into()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells", self.population())
    }
}

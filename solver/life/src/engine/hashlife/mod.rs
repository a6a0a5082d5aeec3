//! HashLife (R. W. Gosper, 1984, "Exploiting regularities in large cellular spaces").
//!
//! The plane is a hash-consed quadtree, so equal squares are one node wherever and whenever they
//! occur. Each node memoises its successor, Gosper's RESULT: its central half some generations
//! later. A node of level `k` is 2^`k` cells across.

mod convert;
pub(crate) mod leaf;
mod successor;
mod table;

use crate::LimitExceeded;
use leaf::{LEAF_LEVEL, Leaf};
use table::InternTable;

/// The empty square, at every level.
pub(crate) const EMPTY: u32 = 0;
/// Set in the id of a leaf, so that nodes of different levels never have the same children.
const LEAF_FLAG: u32 = 1 << 31;
/// The least level of the root, so that it always has grandchildren.
const MIN_LEVEL: u8 = LEAF_LEVEL + 2;
/// The greatest level of a node, so that coordinates fit in an `i128`.
pub(crate) const MAX_LEVEL: u8 = 126;
/// An estimate of the memory for a node or leaf, with its hash slot, its population and the spare
/// capacity of the vectors.
pub(super) const BYTES_PER_NODE: usize = 80;

/// A memoised successor: the node's centre after 2^(`step` - 1) generations. A `step` of 0 means
/// that none has been computed.
#[derive(Clone, Copy, Default)]
struct Successor {
    centre: u32,
    step: u8,
}

/// A pattern, whose root is centred on the origin, with every node and successor met so far.
#[derive(Clone)]
pub(crate) struct Quadtree {
    /// Keyed by their children: north-west, north-east, south-west, south-east.
    nodes: InternTable<[u32; 4], Successor>,
    leaves: InternTable<Leaf, ()>,
    /// Memoised populations by node id, or 0 if not yet counted.
    populations: Vec<u128>,
    root: u32,
    level: u8,
}

impl Quadtree {
    pub fn new() -> Self {
        Self {
            nodes: InternTable::new(),
            leaves: InternTable::new(),
            populations: Vec::new(),
            root: EMPTY,
            level: MIN_LEVEL,
        }
    }

    pub fn node(&mut self, children: [u32; 4]) -> u32 {
        self.nodes.intern(children)
    }

    pub fn leaf(&mut self, leaf: Leaf) -> u32 {
        match self.leaves.intern(leaf) {
            EMPTY => EMPTY,
            id => id | LEAF_FLAG,
        }
    }

    pub fn children(&self, node: u32) -> [u32; 4] {
        self.nodes.entries[node as usize].key
    }

    pub fn cells_of(&self, leaf: u32) -> &Leaf {
        &self.leaves.entries[(leaf & !LEAF_FLAG) as usize].key
    }

    /// The root and its level.
    pub fn root(&self) -> (u32, u8) {
        (self.root, self.level)
    }

    /// Makes `root` the pattern, in the smallest square that holds it.
    pub fn set_root(&mut self, root: u32, level: u8) {
        (self.root, self.level) = (root, level);
        if level == LEAF_LEVEL {
            (self.root, self.level) = (self.node([EMPTY, EMPTY, EMPTY, root]), level + 1);
        }
        while self.level < MIN_LEVEL {
            self.expand();
        }
        while self.level > MIN_LEVEL && self.has_empty_border() {
            self.level -= 1;
            self.root = self.centre(self.level, self.children(self.root));
        }
    }

    /// Doubles the root's side by surrounding it with empty space.
    fn expand(&mut self) {
        let mut children = self.children(self.root);
        for (corner, child) in children.iter_mut().enumerate() {
            let mut padded = [EMPTY; 4];
            padded[3 - corner] = *child;
            *child = self.node(padded);
        }
        self.level += 1;
        self.root = self.node(children);
    }

    /// Whether every live cell is in the root's central half.
    fn has_empty_border(&self) -> bool {
        let children = self.children(self.root);
        (0..4).all(|corner| {
            let grandchildren = self.children(children[corner]);
            (0..4).all(|inner| inner == 3 - corner || grandchildren[inner] == EMPTY)
        })
    }

    /// The node of `level` at the centre of four such nodes.
    fn centre(&mut self, level: u8, squares: [u32; 4]) -> u32 {
        if level == LEAF_LEVEL {
            return self.leaf(leaf::centre(squares.map(|leaf| self.cells_of(leaf))));
        }
        let inner = std::array::from_fn(|corner| self.children(squares[corner])[3 - corner]);
        self.node(inner)
    }

    /// How many nodes and leaves there are.
    pub fn size(&self) -> usize {
        self.nodes.entries.len() + self.leaves.entries.len()
    }

    pub fn count_population(&mut self) -> Result<u128, LimitExceeded> {
        self.populations.resize(self.nodes.entries.len(), 0);
        match self.count(self.root, self.level) {
            u128::MAX => Err(LimitExceeded::Population),
            population => Ok(population),
        }
    }

    fn count(&mut self, node: u32, level: u8) -> u128 {
        if level == LEAF_LEVEL {
            return self
                .cells_of(node)
                .iter()
                .map(|word| word.count_ones())
                .sum::<u32>()
                .into();
        }
        if node != EMPTY && self.populations[node as usize] == 0 {
            let counts = self
                .children(node)
                .map(|child| self.count(child, level - 1));
            self.populations[node as usize] = counts.into_iter().fold(0, u128::saturating_add);
        }
        self.populations[node as usize]
    }

    /// Replaces the pattern with that of `other`, and keeps the memoised successors.
    pub fn copy_pattern_from(&mut self, other: &Self) {
        let mut copies = vec![EMPTY; other.nodes.entries.len()];
        (self.root, self.level) = (
            self.copy(other, other.root, other.level, &mut copies),
            other.level,
        );
    }

    fn copy(&mut self, other: &Self, node: u32, level: u8, copies: &mut [u32]) -> u32 {
        if level == LEAF_LEVEL {
            return self.leaf(*other.cells_of(node));
        }
        if node != EMPTY && copies[node as usize] == EMPTY {
            let children =
                (other.children(node)).map(|child| self.copy(other, child, level - 1, copies));
            copies[node as usize] = self.node(children);
        }
        copies[node as usize]
    }

    /// Garbage collection by copying: a tree with only the nodes of the pattern and no successors.
    /// Its ids depend only on the cells.
    pub fn compact(&self) -> Self {
        let mut tree = Self::new();
        tree.copy_pattern_from(self);
        tree
    }

    /// Whether two compact trees have the same cells in the same places.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.nodes.keys().eq(other.nodes.keys()) && self.leaves.keys().eq(other.leaves.keys())
    }
}

//! Gosper's HashLife, for regular patterns: a quadtree in which equal squares are one node, and
//! each node remembers its future.

mod convert;
mod future;
pub(crate) mod leaf;
mod table;

use crate::LimitExceeded;
use leaf::{LEAF_LEVEL, Leaf};
use table::Table;

/// The empty square, at every level.
pub(crate) const EMPTY: u32 = 0;
/// Set in the number of a leaf, so that children alone tell nodes of different levels apart.
const LEAF_MARK: u32 = 1 << 31;
/// A root has grandchildren.
const MIN_LEVEL: u8 = LEAF_LEVEL + 2;
/// Coordinates within a tree fit in an `i128`.
pub(crate) const MAX_LEVEL: u8 = 126;
/// What a node or a leaf takes with its bucket, its population and room to grow.
pub(super) const BYTES_PER_NODE: usize = 80;

/// The middle of a node after 2^(`step` - 1) generations. Nothing is known while `step` is 0.
#[derive(Clone, Copy, Default)]
struct Future {
    middle: u32,
    step: u8,
}

/// A square 2^`level` cells across, centred on the origin, and all that is known of its parts.
#[derive(Clone)]
pub(crate) struct Tree {
    /// By their children in reading order.
    nodes: Table<[u32; 4], Future>,
    leaves: Table<Leaf, ()>,
    /// By node, or 0 if not yet counted.
    populations: Vec<u128>,
    root: u32,
    level: u8,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            nodes: Table::new(),
            leaves: Table::new(),
            populations: Vec::new(),
            root: EMPTY,
            level: MIN_LEVEL,
        }
    }

    pub fn node(&mut self, children: [u32; 4]) -> u32 {
        self.nodes.number(children)
    }

    pub fn leaf(&mut self, leaf: Leaf) -> u32 {
        match self.leaves.number(leaf) {
            EMPTY => EMPTY,
            number => number | LEAF_MARK,
        }
    }

    pub fn children(&self, node: u32) -> [u32; 4] {
        self.nodes.entries[node as usize].key
    }

    pub fn cells_of(&self, leaf: u32) -> &Leaf {
        &self.leaves.entries[(leaf & !LEAF_MARK) as usize].key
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
        while self.level > MIN_LEVEL && self.has_empty_rim() {
            self.level -= 1;
            self.root = self.middle(self.level, self.children(self.root));
        }
    }

    /// Puts an empty rim round the root.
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

    fn has_empty_rim(&self) -> bool {
        let children = self.children(self.root);
        (0..4).all(|corner| {
            let grandchildren = self.children(children[corner]);
            (0..4).all(|inner| inner == 3 - corner || grandchildren[inner] == EMPTY)
        })
    }

    /// The square of `level` in the middle of four such.
    fn middle(&mut self, level: u8, squares: [u32; 4]) -> u32 {
        if level == LEAF_LEVEL {
            return self.leaf(leaf::middle(squares.map(|leaf| self.cells_of(leaf))));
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

    /// Takes over the pattern of `other`, and keeps all that it knew before.
    pub fn adopt(&mut self, other: &Self) {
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

    /// The pattern alone, numbered in an order that depends only on its cells.
    pub fn compact(&self) -> Self {
        let mut tree = Self::new();
        tree.adopt(self);
        tree
    }

    /// Whether two compact trees have the same cells in the same places.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.nodes.keys().eq(other.nodes.keys()) && self.leaves.keys().eq(other.leaves.keys())
    }
}

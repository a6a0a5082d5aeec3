//! HashLife's recursion: computing and memoising successors.

use std::ops::ControlFlow;

use super::leaf::{self, LEAF_LEVEL};
use super::{EMPTY, MAX_LEVEL, Quadtree, Successor};
use crate::LimitExceeded;
use crate::engine::{Budget, Kernel};

/// The cost of one successor in tile steps: while the tree has at most [`CACHED_NODES`] and so fits
/// in the processor's cache, and when it has more. Both were fitted to Golly's patterns.
const WORK_PER_NODE: [u64; 2] = [6, 14];
const CACHED_NODES: usize = 1 << 18;
/// How many successors are computed between two checks for cancellation: milliseconds of work.
const POLL_INTERVAL: u64 = 1 << 14;

/// The state of one step of the whole tree.
struct Step<'a> {
    tree: &'a mut Quadtree,
    kernel: &'a Kernel,
    /// The step is of 2^`step_log2` generations.
    step_log2: u8,
    successors_left: u64,
    max_nodes: usize,
    go_on: &'a mut dyn FnMut() -> bool,
    is_cancelled: bool,
}

impl Quadtree {
    /// Advances by 2^`step_log2` generations. Breaks off if `go_on` returns `false`. After that or
    /// an error, the pattern is unchanged.
    pub fn step(
        &mut self,
        kernel: &Kernel,
        step_log2: u8,
        max_nodes: usize,
        budget: &Budget,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<ControlFlow<()>, LimitExceeded> {
        let before = self.root();
        // A successor covers only the central half of its node. Nothing moves faster than one cell
        // a generation, so a pattern padded into the central quarter stays within that.
        while self.level < step_log2 + 2 || !self.has_empty_border() {
            self.expand();
        }
        self.expand();
        let (root, level) = self.root();
        (self.root, self.level) = before;
        if level > MAX_LEVEL {
            return Err(LimitExceeded::Coordinates);
        }
        let cost = WORK_PER_NODE[usize::from(self.size() > CACHED_NODES)] + kernel.cost();
        let allowed = budget.left() / cost + 1;
        let mut step = Step {
            tree: self,
            kernel,
            step_log2,
            successors_left: allowed,
            max_nodes,
            go_on,
            is_cancelled: false,
        };
        let successor = step.successor(root, level);
        budget.spend((allowed - step.successors_left + 4).saturating_mul(cost))?;
        if step.is_cancelled {
            return Ok(ControlFlow::Break(()));
        }
        self.set_root(successor.ok_or(LimitExceeded::Memory)?, level - 1);
        Ok(ControlFlow::Continue(()))
    }
}

impl Step<'_> {
    /// The centre of `node` after the step, or after 2^(`level` - 2) generations if that is fewer.
    /// `None` if the step is cancelled or runs out of work or memory.
    #[inline(always)]
    fn successor(&mut self, node: u32, level: u8) -> Option<u32> {
        let step = self.step_log2.min(level - 2) + 1;
        let known = self.tree.nodes.entries[node as usize].value;
        if known.step == step || node == EMPTY {
            return Some(known.centre);
        }
        let centre = self.compute_successor(node, level)?;
        self.tree.nodes.entries[node as usize].value = Successor { centre, step };
        Some(centre)
    }

    /// Takes the successors of nine overlapping nodes of the level below, and joins them into four.
    /// A full step takes the successors of those too; a shorter one only takes their centres.
    fn compute_successor(&mut self, node: u32, level: u8) -> Option<u32> {
        self.successors_left = self.successors_left.checked_sub(1)?;
        if self.tree.size() > self.max_nodes {
            return None;
        }
        if self.successors_left.is_multiple_of(POLL_INTERVAL) {
            std::hint::cold_path();
            self.is_cancelled = !(self.go_on)();
            if self.is_cancelled {
                return None;
            }
        }
        let children = self.tree.children(node);
        if level == LEAF_LEVEL + 1 {
            let leaves = children.map(|leaf| self.tree.cells_of(leaf));
            let successor = leaf::successor(self.kernel, leaves, 1 << self.step_log2.min(3));
            return Some(self.tree.leaf(successor));
        }
        let [nw, ne, sw, se] = children.map(|child| self.tree.children(child));
        let below = level - 1;
        let [north, west, centre, east, south] = self.tree.nodes.intern_all([
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ]);
        let [nw, ne, sw, se] = children;
        let mut nine = [nw, north, ne, west, centre, east, sw, south, se];
        for square in &mut nine {
            *square = self.successor(*square, below)?;
        }
        let fours = [0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]);
        let mut quarters = [EMPTY; 4];
        if self.step_log2 < level - 2 {
            quarters = fours.map(|four| self.tree.centre(level - 2, four));
        } else {
            let squares = self.tree.nodes.intern_all(fours);
            for (quarter, square) in quarters.iter_mut().zip(squares) {
                *quarter = self.successor(square, below)?;
            }
        }
        Some(self.tree.node(quarters))
    }
}

//! Running a tree.

use std::ops::ControlFlow;

use super::leaf::{self, LEAF_LEVEL};
use super::{EMPTY, Future, MAX_LEVEL, Tree};
use crate::LimitExceeded;
use crate::engine::{Budget, Kernel};

/// Working out one node's future takes about as long as this many tile steps, while the tree has
/// few enough nodes to stay in the processor's cache, and then when it has more.
const WORK_PER_NODE: [u64; 2] = [6, 24];
const CACHED_NODES: usize = 1 << 18;
/// How many successors are computed between two checks for cancellation: milliseconds of work.
const POLL_INTERVAL: u64 = 1 << 14;

struct Leap<'a> {
    tree: &'a mut Tree,
    kernel: &'a Kernel,
    /// The leap is of 2^`power` generations.
    power: u8,
    futures_left: u64,
    max_nodes: usize,
    go_on: &'a mut dyn FnMut() -> bool,
    is_cancelled: bool,
}

impl Tree {
    /// Runs for 2^`power` generations. Breaks off if `go_on` returns `false`. After that or an
    /// error, the pattern is unchanged.
    pub fn leap(
        &mut self,
        kernel: &Kernel,
        power: u8,
        max_nodes: usize,
        budget: &Budget,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<ControlFlow<()>, LimitExceeded> {
        let before = self.root();
        // Nothing outruns light, so a pattern in the middle quarter stays in the middle half.
        while self.level < power + 2 || !self.has_empty_rim() {
            self.expand();
        }
        self.expand();
        let (root, level) = self.root();
        (self.root, self.level) = before;
        if level > MAX_LEVEL {
            return Err(LimitExceeded::Coordinates);
        }
        let price = WORK_PER_NODE[usize::from(self.size() > CACHED_NODES)] + kernel.cost();
        let allowed = budget.left() / price + 1;
        let mut leap = Leap {
            tree: self,
            kernel,
            power,
            futures_left: allowed,
            max_nodes,
            go_on,
            is_cancelled: false,
        };
        let future = leap.future(root, level);
        budget.spend((allowed - leap.futures_left + 4).saturating_mul(price))?;
        if leap.is_cancelled {
            return Ok(ControlFlow::Break(()));
        }
        self.set_root(future.ok_or(LimitExceeded::Memory)?, level - 1);
        Ok(ControlFlow::Continue(()))
    }
}

impl Leap<'_> {
    /// The middle of `node` after the leap, or after as much of it as the node can foresee.
    /// `None` if work or memory ran out.
    #[inline(always)]
    fn future(&mut self, node: u32, level: u8) -> Option<u32> {
        let step = self.power.min(level - 2) + 1;
        let known = self.tree.nodes.entries[node as usize].value;
        if known.step == step || node == EMPTY {
            return Some(known.middle);
        }
        let middle = self.work_out(node, level)?;
        self.tree.nodes.entries[node as usize].value = Future { middle, step };
        Some(middle)
    }

    fn work_out(&mut self, node: u32, level: u8) -> Option<u32> {
        self.futures_left = self.futures_left.checked_sub(1)?;
        if self.tree.size() > self.max_nodes {
            return None;
        }
        if self.futures_left.is_multiple_of(POLL_INTERVAL) {
            std::hint::cold_path();
            self.is_cancelled = !(self.go_on)();
            if self.is_cancelled {
                return None;
            }
        }
        let children = self.tree.children(node);
        if level == LEAF_LEVEL + 1 {
            let leaves = children.map(|leaf| self.tree.cells_of(leaf));
            let future = leaf::future(self.kernel, leaves, 1 << self.power.min(3));
            return Some(self.tree.leaf(future));
        }
        let [nw, ne, sw, se] = children.map(|child| self.tree.children(child));
        let below = level - 1;
        let [north, west, centre, east, south] = self.tree.nodes.numbers([
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ]);
        let [nw, ne, sw, se] = children;
        let mut nine = [nw, north, ne, west, centre, east, sw, south, se];
        for square in &mut nine {
            *square = self.future(*square, below)?;
        }
        let fours = [0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]);
        let mut quarters = [EMPTY; 4];
        if self.power < level - 2 {
            quarters = fours.map(|four| self.tree.middle(level - 2, four));
        } else {
            let squares = self.tree.nodes.numbers(fours);
            for (quarter, square) in quarters.iter_mut().zip(squares) {
                *quarter = self.future(square, below)?;
            }
        }
        Some(self.tree.node(quarters))
    }
}

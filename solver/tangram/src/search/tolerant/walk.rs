//! One depth-first walk: filling corner after corner of one outline, at one slack.

use std::ops::ControlFlow;

use super::corner::{Corner, Corners};
use super::frontier::Frontier;
use super::{CLEAN, Visit};
use crate::PieceSet;
use crate::pieces::Tile;
use crate::search::{Budget, Halt};

/// Makes `tile` the `pose` in `corner`, where it best follows the frontier, and says if it fits.
pub(super) fn settle(frontier: &Frontier, corner: &Corner, pose: &Tile, tile: &mut Tile) -> bool {
    let slack = frontier.slack();
    corner.place(pose, tile);
    // On a noisy outline the corner's one edge is a poor guide: its error grows along the piece.
    if slack > CLEAN {
        if !frontier.admits(tile, (2.0 * slack).min(0.2)) {
            return false;
        }
        frontier.align(tile);
    }
    frontier.admits(tile, slack)
}

/// The memory that walks need, so that laying a piece allocates nothing.
pub(super) struct Walk<'a> {
    poses: &'a [Tile],
    counts: &'a [u8],
    corners: Corners,
    /// One for each piece, and a frontier for each but the last.
    laid: Vec<Tile>,
    frontiers: Vec<Frontier>,
}

impl<'a> Walk<'a> {
    pub fn new(set: &'a PieceSet) -> Self {
        let pieces = set.pieces().count();
        Self {
            poses: set.poses(),
            counts: set.counts(),
            corners: Corners::default(),
            laid: vec![set.poses()[0]; pieces],
            frontiers: (1..pieces).map(|_| Frontier::empty()).collect(),
        }
    }

    /// Passes to `visit` each layout that follows `outline`.
    pub fn run(
        &mut self,
        outline: &Frontier,
        budget: &mut Budget,
        visit: Visit,
    ) -> ControlFlow<Halt> {
        let mut descent = Descent {
            poses: self.poses,
            unused: self.counts.to_vec(),
            corners: &mut self.corners,
            laid: &mut self.laid,
            budget,
            visit,
        };
        descent.fill(outline, &mut self.frontiers)
    }
}

struct Descent<'a> {
    poses: &'a [Tile],
    unused: Vec<u8>,
    corners: &'a mut Corners,
    laid: &'a mut [Tile],
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Descent<'_> {
    /// Tries every piece in the best corner. `deeper` is room for the frontiers that follow.
    fn fill(&mut self, frontier: &Frontier, deeper: &mut [Frontier]) -> ControlFlow<Halt> {
        let Some(corner) = self.corners.choose(frontier) else {
            return ControlFlow::Continue(());
        };
        let depth = self.laid.len() - 1 - deeper.len();
        for poses in self.poses.chunks(u64::BITS as usize) {
            // Gathering these first spares a branch for each pose, which no processor could guess.
            let is_open = |pose: &Tile| (self.unused[pose.kind] > 0) & corner.may_take(pose);
            let mut open = (poses.iter()).rfold(0, |bits, it| bits << 1 | u64::from(is_open(it)));
            while open != 0 {
                let pose = &poses[open.trailing_zeros() as usize];
                open &= open - 1;
                if !settle(frontier, &corner, pose, &mut self.laid[depth]) {
                    continue;
                }
                self.budget.spend()?;
                match deeper.split_first_mut() {
                    None => (self.visit)(self.laid)?,
                    Some((next, deeper)) => {
                        next.set_remainder(frontier, &self.laid[depth]);
                        self.unused[pose.kind] -= 1;
                        self.fill(next, deeper)?;
                        self.unused[pose.kind] += 1;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

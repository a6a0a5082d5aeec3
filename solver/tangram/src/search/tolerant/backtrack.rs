//! One pass of the tolerant search: depth-first backtracking over the corners of one outline, at
//! one slack.

use std::ops::ControlFlow;

use super::corner::{Corner, Corners};
use super::frontier::Frontier;
use super::{TIGHT_SLACK, Visit};
use crate::PieceSet;
use crate::pieces::Tile;
use crate::search::{Budget, Halt};

/// Sets `tile` to `pose` placed in `corner` and aligned with the frontier, and says whether it
/// fits.
pub(super) fn try_place(
    frontier: &Frontier,
    corner: &Corner,
    pose: &Tile,
    tile: &mut Tile,
) -> bool {
    let slack = frontier.slack();
    corner.place(pose, tile);
    // On a noisy outline one edge gives a poor direction, and the error grows along the piece. So
    // test loosely, align with all nearby edges, and test again.
    if slack > TIGHT_SLACK {
        if !frontier.admits(tile, (2.0 * slack).min(0.2)) {
            return false;
        }
        frontier.align(tile);
    }
    frontier.admits(tile, slack)
}

/// The scratch buffers of a pass, so that placing a piece allocates nothing.
pub(super) struct Backtracker<'a> {
    poses: &'a [Tile],
    counts: &'a [u8],
    corners: Corners,
    /// One tile for each depth.
    laid: Vec<Tile>,
    /// One frontier for each depth but the last.
    frontiers: Vec<Frontier>,
}

impl<'a> Backtracker<'a> {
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
        let mut recursion = Recursion {
            poses: self.poses,
            unused: self.counts.to_vec(),
            corners: &mut self.corners,
            laid: &mut self.laid,
            budget,
            visit,
        };
        recursion.fill(outline, &mut self.frontiers)
    }
}

/// The state of one pass.
struct Recursion<'a> {
    poses: &'a [Tile],
    unused: Vec<u8>,
    corners: &'a mut Corners,
    laid: &'a mut [Tile],
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Recursion<'_> {
    /// Tries every piece in the best corner. `deeper` holds the buffers for the following depths.
    fn fill(&mut self, frontier: &Frontier, deeper: &mut [Frontier]) -> ControlFlow<Halt> {
        let Some(corner) = self.corners.choose(frontier) else {
            return ControlFlow::Continue(());
        };
        let depth = self.laid.len() - 1 - deeper.len();
        let work = frontier.work(self.poses.len());
        for poses in self.poses.chunks(u64::BITS as usize) {
            // Collecting the candidates in a bitmask avoids an unpredictable branch for each pose.
            let is_open = |pose: &Tile| (self.unused[pose.kind] > 0) & corner.may_fit(pose);
            let mut open = (poses.iter()).rfold(0, |bits, it| bits << 1 | u64::from(is_open(it)));
            while open != 0 {
                let pose = &poses[open.trailing_zeros() as usize];
                open &= open - 1;
                if !try_place(frontier, &corner, pose, &mut self.laid[depth]) {
                    continue;
                }
                self.budget.spend(work)?;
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

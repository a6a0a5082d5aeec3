//! The corner search.
//!
//! Take any convex corner of the region still to be covered. In a tiling, the pieces that meet
//! there each have a vertex in it, and the outermost has a side along the corner's edge. So trying
//! every vertex of every unused piece against one edge misses no tiling, however the pieces are
//! slid or turned. `slack` is how far apart two things may be and still count as meeting.

mod corner;
mod frontier;
mod nudge;
mod pose;
mod simplify;

use crate::geometry::Frame;
use crate::{Piece, Placed, Reason, Silhouette};
use corner::{Corner, DeadEnd};
use frontier::Frontier;
use pose::{POSES, Tile};

const PIECES: usize = 7;
/// Up to this slack, a piece laid along one edge is already as well placed as it can be.
const CLEAN: f64 = 0.002;
/// The small triangle's inradius is 0.29, so with much more slack it would fit anywhere.
const MAX_SLACK: f64 = 0.19;

pub(crate) enum Outcome {
    Solved(Vec<Placed>),
    /// Nothing fits at this slack. The reason is given if the very first corner failed.
    Refuted(Option<Reason>),
    OutOfBudget,
}

/// The slacks to search at for a tolerance, tightest first.
///
/// They go well past the tolerance, because pieces may overlap by twice as much and their errors
/// add up along a row. That cannot make a wrong `feasible`, which only the verifier grants.
pub(crate) fn slacks(tolerance: f64) -> impl Iterator<Item = f64> {
    let clean = (tolerance > 5.0 * CLEAN).then_some(CLEAN);
    let noisy = [0.4, 1.0, 1.5, 2.2, 4.0].map(|share| share * tolerance);
    clean
        .into_iter()
        .chain(noisy)
        .filter(|&slack| slack <= MAX_SLACK)
}

/// Searches at one slack, counting each piece laid down in `placements`.
pub(crate) fn run(
    silhouette: &Silhouette,
    frame: Frame,
    tolerance: f64,
    slack: f64,
    budget: u64,
    placements: &mut u64,
) -> Outcome {
    let Some(outline) = Frontier::of_outline(silhouette.rings_in(frame), slack) else {
        return Outcome::Refuted(Some(Reason::NoCorner));
    };
    let corner = match corner::choose(&outline, slack) {
        Ok(corner) => corner,
        Err(DeadEnd::NoCorner) => return Outcome::Refuted(Some(Reason::NoCorner)),
        Err(DeadEnd::Angle { at, degrees }) => {
            let at = frame.to_input(at);
            return Outcome::Refuted(Some(Reason::CornerAngle { at, degrees }));
        }
    };
    let mut search = Search {
        silhouette,
        frame,
        tolerance,
        slack,
        allowance: budget.saturating_sub(*placements),
        placements: 0,
        unused: Piece::SET.map(|(_, count)| count),
        laid: Vec::with_capacity(PIECES),
    };
    let outcome = search.fill(
        &outline,
        &corner,
        &mut vec![Frontier::default(); PIECES - 1],
    );
    *placements += search.placements;
    outcome.unwrap_or_else(|| {
        let at = frame.to_input(corner.at);
        Outcome::Refuted((search.placements == 0).then_some(Reason::CornerTooTight { at }))
    })
}

struct Search<'a> {
    silhouette: &'a Silhouette,
    frame: Frame,
    tolerance: f64,
    slack: f64,
    allowance: u64,
    placements: u64,
    /// By index in [`Piece::SET`].
    unused: [u8; Piece::SET.len()],
    laid: Vec<Tile>,
}

impl Search<'_> {
    /// Tries every piece in `corner`. `deeper` is room for the frontiers that follow.
    fn fill(
        &mut self,
        frontier: &Frontier,
        corner: &Corner,
        deeper: &mut [Frontier],
    ) -> Option<Outcome> {
        for pose in POSES.iter() {
            if self.unused[pose.kind] == 0 {
                continue;
            }
            let Some(tile) = corner
                .place(pose, self.slack)
                .and_then(|tile| self.settle(frontier, tile))
            else {
                continue;
            };
            if self.placements == self.allowance {
                return Some(Outcome::OutOfBudget);
            }
            self.placements += 1;
            self.unused[pose.kind] -= 1;
            self.laid.push(tile);
            let outcome = match deeper.split_first_mut() {
                None => {
                    nudge::until_verified(self.silhouette, self.frame, self.tolerance, &self.laid)
                        .map(Outcome::Solved)
                }
                Some((next, deeper)) => {
                    next.set_remainder(frontier, &tile, self.slack);
                    corner::choose(next, self.slack)
                        .ok()
                        .and_then(|corner| self.fill(next, &corner, deeper))
                }
            };
            if outcome.is_some() {
                return outcome;
            }
            self.laid.pop();
            self.unused[pose.kind] += 1;
        }
        None
    }

    /// `tile` where it best follows the frontier, if it then fits.
    ///
    /// On a noisy outline the corner's one edge is a poor guide: its error grows along the piece.
    fn settle(&self, frontier: &Frontier, tile: Tile) -> Option<Tile> {
        if self.slack <= CLEAN {
            return frontier.admits(&tile, self.slack).then_some(tile);
        }
        let tile = frontier
            .admits(&tile, (2.0 * self.slack).min(0.2))
            .then(|| frontier.align(&tile, self.slack))?;
        frontier.admits(&tile, self.slack).then_some(tile)
    }
}

//! The corner search for drawings.
//!
//! It branches as the exact search does, but things count as meeting when they are within a
//! `slack` of each other. It only proposes layouts: [`Fit`] eases each into the tolerance,
//! and the verifier has the last word.

mod corner;
mod fit;
mod frontier;
mod mend;
mod partial;
mod target;

use std::ops::ControlFlow;

pub(crate) use fit::Fit;
pub(crate) use partial::{fullest, has_room_along_edges};
pub(crate) use target::{SKETCH_ERROR, Target};

use crate::pieces::Tile;
use crate::solve::{Budget, Halt};
use crate::{PieceSet, Point, Reason};
use corner::Corner;
use frontier::Frontier;

/// A looser tolerance is searched as if it were this.
pub(crate) const LOOSEST: f64 = 0.125;
/// Up to this slack, a piece laid along one edge is already as well placed as it can be.
const CLEAN: f64 = 0.002;
/// The small triangle's inradius is 0.29, so with much more slack it would fit anywhere.
const MAX_SLACK: f64 = 0.19;

type Visit<'a> = &'a mut dyn FnMut(&[Tile]) -> ControlFlow<Halt>;

/// The slacks to search at for a tolerance, tightest first. More slack does not always find more,
/// because it swallows short true edges.
///
/// They go well past the tolerance, because pieces may overlap by twice as much and their errors
/// add up along a row.
fn slacks(tolerance: f64) -> impl Iterator<Item = f64> {
    let clean = (tolerance > 5.0 * CLEAN).then_some(CLEAN);
    let noisy = [0.4, 1.0, 1.5, 2.2, 4.0, 8.0].map(|share| share * tolerance);
    (clean.into_iter().chain(noisy)).filter(|&slack| slack <= MAX_SLACK)
}

/// Passes to `visit` each layout that follows the target's outline, or a mended copy of it.
pub(crate) fn search(target: &Target, budget: &mut Budget, visit: Visit) -> ControlFlow<Halt> {
    let tolerance = target.tolerance.min(LOOSEST);
    let within_limits = || match target.is_too_ragged() {
        true => ControlFlow::Break(Halt::TooRagged),
        false => ControlFlow::Continue(()),
    };
    within_limits()?;
    let visit: Visit = &mut |tiles| {
        visit(tiles)?;
        within_limits()
    };
    let mut run = |rings: &[Vec<Point>], slack: f64| match start(rings, slack) {
        None => ControlFlow::Continue(()),
        Some((outline, corner)) => {
            let mut deeper = vec![Frontier::default(); target.set.pieces().count() - 1];
            let mut search = Search {
                set: target.set,
                slack,
                unused: target.set.counts(),
                laid: Vec::with_capacity(deeper.len() + 1),
                budget,
                visit,
            };
            search.fill(&outline, &corner, &mut deeper)
        }
    };
    let tight = || slacks(tolerance).filter(|&slack| slack < tolerance);
    tight().try_for_each(|slack| run(&target.rings, slack))?;
    let mended = mend::outlines(&target.rings, target.set.area(), tolerance);
    for slack in slacks(tolerance) {
        let drawn = (slack >= tolerance).then_some(&target.rings);
        (drawn.into_iter().chain(&mended)).try_for_each(|rings| run(rings, slack))?;
    }
    ControlFlow::Continue(())
}

fn start(rings: &[Vec<Point>], slack: f64) -> Option<(Frontier, Corner)> {
    let outline = Frontier::of_outline(rings, slack)?;
    let corner = corner::choose(&outline, slack)?;
    Some((outline, corner))
}

/// A corner of the outline that cannot be filled, even with every piece to choose from.
pub(crate) fn hopeless_corner(target: &Target) -> Option<Reason> {
    let slack = target.tolerance.min(LOOSEST);
    let Some(outline) = Frontier::of_outline(&target.rings, slack) else {
        return Some(Reason::NoCorner);
    };
    if let Some((at, degrees)) = corner::sharpest_odd(&outline, slack) {
        let at = target.frame.to_input(at);
        return Some(Reason::CornerAngle { at, degrees });
    }
    let mut corners = Vec::new();
    corner::each(&outline, slack, |corner| corners.push(corner));
    if corners.is_empty() {
        return Some(Reason::NoCorner);
    }
    let is_hopeless = |corner: &Corner| {
        let mut poses = target.set.poses().iter();
        corner.is_sure() && poses.all(|pose| settle(&outline, corner, pose, slack).is_none())
    };
    let at = target
        .frame
        .to_input(corners.into_iter().find(is_hopeless)?.at);
    Some(Reason::CornerTooTight { at })
}

/// `pose` in `corner`, where it best follows the frontier, if it then fits.
fn settle(frontier: &Frontier, corner: &Corner, pose: &Tile, slack: f64) -> Option<Tile> {
    let tile = corner.place(pose, slack)?;
    if slack <= CLEAN {
        return frontier.admits(&tile, slack).then_some(tile);
    }
    // On a noisy outline the corner's one edge is a poor guide: its error grows along the piece.
    let tile = frontier
        .admits(&tile, (2.0 * slack).min(0.2))
        .then(|| frontier.align(&tile, slack))?;
    frontier.admits(&tile, slack).then_some(tile)
}

struct Search<'a> {
    set: &'a PieceSet,
    slack: f64,
    unused: Vec<u8>,
    laid: Vec<Tile>,
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Search<'_> {
    /// Tries every piece in `corner`. `deeper` is room for the frontiers that follow.
    fn fill(
        &mut self,
        frontier: &Frontier,
        corner: &Corner,
        deeper: &mut [Frontier],
    ) -> ControlFlow<Halt> {
        for pose in self.set.poses() {
            if self.unused[pose.kind] == 0 {
                continue;
            }
            let Some(tile) = settle(frontier, corner, pose, self.slack) else {
                continue;
            };
            self.budget.spend()?;
            self.unused[pose.kind] -= 1;
            self.laid.push(tile);
            match deeper.split_first_mut() {
                None => (self.visit)(&self.laid)?,
                Some((next, deeper)) => {
                    next.set_remainder(frontier, &tile, self.slack);
                    if let Some(corner) = corner::choose(next, self.slack) {
                        self.fill(next, &corner, deeper)?;
                    }
                }
            }
            self.laid.pop();
            self.unused[pose.kind] += 1;
        }
        ControlFlow::Continue(())
    }
}

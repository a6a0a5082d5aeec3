//! Backtracking over convex corners in floating point, for drawings.
//!
//! It branches as the exact search does, but points and edges count as meeting when they are within
//! a distance called the *slack*. One *pass* searches one outline at one slack. Passes run at
//! several slacks, on the outline as drawn and on repaired copies of it.
//!
//! A pass only proposes *layouts*, which are rough positions for all the pieces. [`Relaxation`]
//! then moves the pieces by least squares until the verifier accepts them.
//!
//! The constants are heuristic. They were chosen by trial and not optimised, and the rates that
//! they give on real and generated figures are in `docs/tangram-searches.md`.

mod backtrack;
mod beam;
mod broad_phase;
mod candidates;
mod clean;
mod corner;
mod edge;
mod frontier;
mod normal_equations;
mod relax;
mod repair;
mod simd_outline;
mod target;

use std::ops::ControlFlow;

pub(crate) use beam::best_partial_placement;
pub(crate) use candidates::{Candidates, MARGIN};
pub(super) use clean::needs_repair;
pub(crate) use relax::Relaxation;
pub(crate) use target::{SIMPLIFY_ERROR, Target};

use crate::pieces::Tile;
use crate::search::{Budget, Halt};
use crate::{Point, Reason};
use backtrack::Backtracker;
use corner::{Corner, Corners};
use frontier::Frontier;

/// A looser tolerance is searched with the slacks of this one.
pub(crate) const MAX_TOLERANCE: f64 = 0.125;
/// Up to this slack, a piece laid along one edge is accurate enough, and is not aligned further.
const TIGHT_SLACK: f64 = 0.002;
/// The small triangle's inradius is 0.29, so with much more slack it would fit anywhere.
const MAX_SLACK: f64 = 0.19;
/// Most feasible figures are solved at a tight slack within this many placements. After that it
/// pays to check whether the outline has any layout at all.
const QUICK_PLACEMENTS: u64 = 30;

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Tile]) -> ControlFlow<Halt>;

/// The slacks to search at for a tolerance, tightest first. A larger slack does not always find
/// more, because edges shorter than it are dropped.
///
/// The slacks go well past the tolerance, because pieces may overlap by twice the tolerance and
/// their errors add up along a row.
fn slacks(tolerance: f64) -> impl Iterator<Item = f64> {
    let clean = (tolerance > 5.0 * TIGHT_SLACK).then_some(TIGHT_SLACK);
    let noisy = [0.4, 1.0, 1.5, 2.2, 4.0, 8.0].map(|share| share * tolerance);
    (clean.into_iter().chain(noisy)).filter(|&slack| slack <= MAX_SLACK)
}

/// Passes to `visit` each layout that follows the target's outline, or a repaired copy of it.
pub(crate) fn search(target: &Target, budget: &mut Budget, visit: Visit) -> ControlFlow<Halt> {
    let tolerance = target.tolerance.min(MAX_TOLERANCE);
    let within_limits = || match target.is_over_limit() {
        true => ControlFlow::Break(Halt::OutOfBudget),
        false => ControlFlow::Continue(()),
    };
    within_limits()?;
    let visit: Visit = &mut |tiles| {
        visit(tiles)?;
        within_limits()
    };
    let mut passes = Passes {
        backtracker: Backtracker::new(target.set),
        budget,
        visit,
    };
    let (drawn, area) = (&target.rings, target.set.area());
    let mut tight = slacks(tolerance).filter(|&slack| slack <= tolerance);
    while passes.budget.spent() <= QUICK_PLACEMENTS
        && let Some(slack) = tight.next()
    {
        passes.run(drawn, slack)?;
    }
    if passes.has_no_layout(drawn, area, tolerance)? {
        return ControlFlow::Continue(());
    }
    tight.try_for_each(|slack| passes.run(drawn, slack))?;
    let Some(repaired) = repair::outlines(drawn, area, tolerance, &target.work) else {
        return ControlFlow::Break(Halt::OutOfBudget);
    };
    for slack in slacks(tolerance) {
        let drawn = (slack > tolerance).then_some(drawn);
        (drawn.into_iter().chain(&repaired)).try_for_each(|rings| passes.run(rings, slack))?;
    }
    ControlFlow::Continue(())
}

/// What all the passes over one figure share.
struct Passes<'a> {
    backtracker: Backtracker<'a>,
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Passes<'_> {
    fn run(&mut self, rings: &[Vec<Point>], slack: f64) -> ControlFlow<Halt> {
        match Frontier::from_outline(rings, slack) {
            Some(outline) => self.backtracker.run(&outline, self.budget, self.visit),
            None => ControlFlow::Continue(()),
        }
    }

    /// Whether the outline is clean and has no layout even at the loosest slack. That slack drops
    /// no edge of a clean outline, so the other passes would find nothing either.
    fn has_no_layout(
        &mut self,
        rings: &[Vec<Point>],
        area: f64,
        tolerance: f64,
    ) -> ControlFlow<Halt, bool> {
        let loosest = slacks(tolerance).fold(0.0, f64::max);
        let is_clean = clean::is_clean(rings, area, tolerance, loosest);
        let Some(outline) = is_clean
            .then(|| Frontier::from_outline(rings, loosest))
            .flatten()
        else {
            return ControlFlow::Continue(false);
        };
        match self.backtracker.run(&outline, self.budget, &mut |_| {
            ControlFlow::Break(Halt::Done)
        }) {
            ControlFlow::Break(Halt::Done) => ControlFlow::Continue(false),
            outcome => outcome.map_continue(|()| true),
        }
    }
}

/// A corner of the outline that cannot be filled, even with every piece to choose from.
pub(crate) fn unfillable_corner(target: &Target) -> Option<Reason> {
    let slack = target.tolerance.min(MAX_TOLERANCE);
    let Some(outline) = Frontier::from_outline(&target.rings, slack) else {
        return Some(Reason::NoCorner);
    };
    let mut corners = Corners::default();
    if let Some((at, degrees)) = corners.sharpest_impossible(&outline) {
        let at = target.frame.to_input(at);
        return Some(Reason::CornerAngle { at, degrees });
    }
    let corners = corners.all(&outline).unwrap_or_default();
    if corners.is_empty() {
        return Some(Reason::NoCorner);
    }
    let is_unfillable = |corner: &Corner| {
        let mut poses = target.set.poses().iter();
        let fits = |pose: &Tile| {
            corner.may_fit(pose) && backtrack::try_place(&outline, corner, pose, &mut { *pose })
        };
        corner.is_reliable && !poses.any(fits)
    };
    let at = target
        .frame
        .to_input(corners.into_iter().find(is_unfillable)?.at);
    Some(Reason::CornerTooTight { at })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, PieceSet, Style};

    #[test]
    fn no_pass_finds_a_fit_for_a_clean_outline_with_no_layout_at_the_loosest_slack() {
        let others = Generator::new(3).with_pieces(PieceSet::sei_shonagon());
        let (others, set) = (others.with_style(Style::Lattice), PieceSet::tangram());
        let mut skipped = 0;
        for number in 0..150 {
            let figure = others.figure(number).unwrap().silhouette;
            let target = Target::new(&figure, &set, 1.0, 0.05, Default::default());
            let mut passes = Passes {
                backtracker: Backtracker::new(&set),
                budget: &mut Budget::new(u64::MAX, crate::work::MAX_WORK),
                visit: &mut |tiles| match Relaxation::new(&target, tiles).relax(MARGIN * 0.05) {
                    Ok(_) => ControlFlow::Break(Halt::Done),
                    Err(_) => ControlFlow::Continue(()),
                },
            };
            if passes.has_no_layout(&target.rings, 8.0, 0.05) == ControlFlow::Continue(true) {
                skipped += 1;
                for rings in repair::outlines(&target.rings, 8.0, 0.05, &target.work)
                    .unwrap()
                    .iter()
                    .chain([&target.rings])
                {
                    assert!(slacks(0.05).all(|slack| passes.run(rings, slack).is_continue()));
                }
            }
        }
        assert!(skipped > 30, "{skipped}");
    }
}

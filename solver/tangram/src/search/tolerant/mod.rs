//! The corner search for drawings.
//!
//! It branches as the exact search does, but things count as meeting when they are within a
//! `slack` of each other. It only proposes layouts: [`Fit`] eases each into the tolerance,
//! and the verifier has the last word.

mod corner;
mod edge;
mod equations;
mod fit;
mod flaws;
mod frontier;
mod mend;
mod partial;
mod sieve;
mod sketch;
mod target;
mod trials;
mod walk;

use std::ops::ControlFlow;

pub(crate) use fit::Fit;
pub(crate) use partial::fullest;
pub(crate) use target::{SKETCH_ERROR, Target};
pub(crate) use trials::{MARGIN, Trials};

use crate::pieces::Tile;
use crate::search::{Budget, Halt};
use crate::{Point, Reason};
use corner::{Corner, Corners};
use frontier::Frontier;
use walk::Walk;

/// A looser tolerance is searched as if it were this.
pub(crate) const LOOSEST: f64 = 0.125;
/// Up to this slack, a piece laid along one edge is already as well placed as it can be.
const CLEAN: f64 = 0.002;
/// The small triangle's inradius is 0.29, so with much more slack it would fit anywhere.
const MAX_SLACK: f64 = 0.19;
/// Most figures that can be made are solved within this many placements, at a tight slack.
const PATIENCE: u64 = 30;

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
    let mut walks = Walks {
        walk: Walk::new(target.set),
        budget,
        visit,
    };
    let (drawn, area) = (&target.rings, target.set.area());
    let mut tight = slacks(tolerance).filter(|&slack| slack <= tolerance);
    while walks.budget.spent() <= PATIENCE
        && let Some(slack) = tight.next()
    {
        walks.run(drawn, slack)?;
    }
    if walks.is_hopeless(drawn, area, tolerance)? {
        return ControlFlow::Continue(());
    }
    tight.try_for_each(|slack| walks.run(drawn, slack))?;
    let mended = mend::outlines(drawn, area, tolerance);
    for slack in slacks(tolerance) {
        let drawn = (slack > tolerance).then_some(drawn);
        (drawn.into_iter().chain(&mended)).try_for_each(|rings| walks.run(rings, slack))?;
    }
    ControlFlow::Continue(())
}

struct Walks<'a> {
    walk: Walk<'a>,
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Walks<'_> {
    fn run(&mut self, rings: &[Vec<Point>], slack: f64) -> ControlFlow<Halt> {
        match Frontier::of_outline(rings, slack) {
            Some(outline) => self.walk.run(&outline, self.budget, self.visit),
            None => ControlFlow::Continue(()),
        }
    }

    /// Whether the outline is crisp and has no layout even at the loosest slack. That slack then
    /// swallows none of its edges, and the other walks are spared.
    fn is_hopeless(
        &mut self,
        rings: &[Vec<Point>],
        area: f64,
        tolerance: f64,
    ) -> ControlFlow<Halt, bool> {
        let loosest = slacks(tolerance).fold(0.0, f64::max);
        let is_crisp = flaws::is_crisp(rings, area, tolerance, loosest);
        let Some(outline) = is_crisp
            .then(|| Frontier::of_outline(rings, loosest))
            .flatten()
        else {
            return ControlFlow::Continue(false);
        };
        match self.walk.run(&outline, self.budget, &mut |_| {
            ControlFlow::Break(Halt::Satisfied)
        }) {
            ControlFlow::Break(Halt::Satisfied) => ControlFlow::Continue(false),
            outcome => outcome.map_continue(|()| true),
        }
    }
}

/// A corner of the outline that cannot be filled, even with every piece to choose from.
pub(crate) fn hopeless_corner(target: &Target) -> Option<Reason> {
    let slack = target.tolerance.min(LOOSEST);
    let Some(outline) = Frontier::of_outline(&target.rings, slack) else {
        return Some(Reason::NoCorner);
    };
    let mut corners = Corners::default();
    if let Some((at, degrees)) = corners.sharpest_odd(&outline) {
        let at = target.frame.to_input(at);
        return Some(Reason::CornerAngle { at, degrees });
    }
    let corners = corners.all(&outline).unwrap_or_default();
    if corners.is_empty() {
        return Some(Reason::NoCorner);
    }
    let is_hopeless = |corner: &Corner| {
        let mut poses = target.set.poses().iter();
        let fits = |pose: &Tile| {
            corner.may_take(pose) && walk::settle(&outline, corner, pose, &mut { *pose })
        };
        corner.is_sure && !poses.any(fits)
    };
    let at = target
        .frame
        .to_input(corners.into_iter().find(is_hopeless)?.at);
    Some(Reason::CornerTooTight { at })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, PieceSet, Style};

    #[test]
    fn no_walk_finds_a_fit_for_an_outline_that_one_shows_to_be_hopeless() {
        let others = Generator::new(3).with_pieces(PieceSet::sei_shonagon());
        let (others, set) = (others.with_style(Style::Lattice), PieceSet::tangram());
        let mut hopeless = 0;
        for number in 0..150 {
            let figure = others.figure(number).unwrap().silhouette;
            let target = Target::new(&figure, &set, 1.0, 0.05);
            let mut walks = Walks {
                walk: Walk::new(&set),
                budget: &mut Budget::new(u64::MAX),
                visit: &mut |tiles| match Fit::new(&target, tiles).ease(MARGIN * 0.05) {
                    Ok(_) => ControlFlow::Break(Halt::Satisfied),
                    Err(_) => ControlFlow::Continue(()),
                },
            };
            if walks.is_hopeless(&target.rings, 8.0, 0.05) == ControlFlow::Continue(true) {
                hopeless += 1;
                for rings in mend::outlines(&target.rings, 8.0, 0.05)
                    .iter()
                    .chain([&target.rings])
                {
                    assert!(slacks(0.05).all(|slack| walks.run(rings, slack).is_continue()));
                }
            }
        }
        assert!(hopeless > 30, "{hopeless}");
    }
}

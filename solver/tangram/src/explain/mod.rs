//! Why a figure cannot be made, in a puzzle maker's words.

mod parts;
mod room;

pub(crate) use parts::widest_gap;
pub(crate) use room::no_room;

use crate::Reason;
use crate::search::tolerant::{self, Target};

fn area_in_legs(target: &Target) -> f64 {
    target.silhouette.area() / target.frame.unit / target.frame.unit
}

fn wrong_area(target: &Target) -> Reason {
    Reason::WrongArea {
        area: area_in_legs(target),
        needed: target.set.area(),
    }
}

/// A difference in area that the tolerance cannot hide, in a margin round every piece and edge.
pub(crate) fn impossible_area(target: &Target) -> Option<Reason> {
    let Target { set, tolerance, .. } = *target;
    let excess = area_in_legs(target) - set.area();
    let margin = |length: f64, rings: usize| tolerance * (length + 4.0 * tolerance * rings as f64);
    let round_pieces = margin(set.perimeter(), set.pieces().count());
    let round_outline = margin(
        target.silhouette.perimeter() / target.frame.unit,
        target.rings.len(),
    );
    (excess > round_pieces || -excess > 2.0 * round_pieces + round_outline)
        .then(|| wrong_area(target))
}

/// The plainest thing that is wrong with a figure that the search has refused.
pub(crate) fn refusal(target: &Target, placements: u64) -> Reason {
    let excess = (area_in_legs(target) - target.set.area()).abs();
    if excess > (0.25 * target.tolerance * target.set.perimeter()).max(1e-6) {
        return wrong_area(target);
    }
    let corner = || tolerant::hopeless_corner(target);
    match parts::misfit(target).or_else(corner) {
        // A figure that is too thin has tight corners too, but its thinness says more.
        Some(tight @ Reason::CornerTooTight { .. }) => no_room(target).unwrap_or(tight),
        Some(reason) => reason,
        None => no_room(target).unwrap_or(Reason::Exhausted { placements }),
    }
}

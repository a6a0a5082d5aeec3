//! Finding a reason that a person can check for why a figure cannot be made.

mod free_space;
mod parts;
mod samples;

pub(crate) use free_space::{no_room, too_narrow};
pub(crate) use parts::widest_gap;

use crate::Reason;
use crate::search::tolerant::{self, Target};

fn area_in_legs(target: &Target) -> f64 {
    target.silhouette.area() / target.frame.unit / target.frame.unit
}

fn wrong_area(target: &Target) -> Reason {
    Reason::WrongArea {
        area: area_in_legs(target).min(f64::MAX),
        needed: target.set.area(),
    }
}

/// A proof by area: the difference is more than a band as wide as the tolerance, round every piece
/// and edge, could make up.
pub(crate) fn impossible_area(target: &Target) -> Option<Reason> {
    let Target {
        set,
        tolerance,
        silhouette,
        ..
    } = *target;
    // Lengths are in legs, unless a leg is below the rounding of the coordinates. Then they are in
    // units of that, so that no area overflows and the band still covers the rounding.
    let scale = target.frame.unit.max(silhouette.rounding());
    let leg = target.frame.unit / scale;
    let excess = silhouette.area() / scale / scale - set.area() * leg * leg;
    let margin = |length: f64, rings: usize| tolerance * (length + 4.0 * tolerance * rings as f64);
    let round_pieces = margin(set.perimeter() * leg, set.pieces().count());
    let round_outline = margin(silhouette.perimeter() / scale, target.rings.len());
    (excess > round_pieces || -excess > 2.0 * round_pieces + round_outline)
        .then(|| wrong_area(target))
}

/// The simplest explanation for a figure in which the search found no placement.
pub(crate) fn infeasibility_reason(target: &Target, placements: u64) -> Reason {
    let excess = (area_in_legs(target) - target.set.area()).abs();
    if excess > (0.25 * target.tolerance * target.set.perimeter()).max(1e-6) {
        return wrong_area(target);
    }
    if target.is_too_coarse() {
        return Reason::Exhausted { placements };
    }
    let corner = || tolerant::unfillable_corner(target);
    let no_room = |target| too_narrow(target).or_else(|| no_room(target));
    match parts::unassignable_part(target).or_else(corner) {
        // A figure that is too thin also has tight corners, but thinness is the better explanation.
        Some(tight @ Reason::CornerTooTight { .. }) => no_room(target).unwrap_or(tight),
        Some(reason) => reason,
        None => no_room(target).unwrap_or(Reason::Exhausted { placements }),
    }
}

//! Where the sides of an outline meet, by sort and sweep along the x axis (Ericson, 2005,
//! *Real-Time Collision Detection*).
//!
//! Lengths are fractions of the figure's diagonal.

use crate::Point;
use crate::geometry::Segment;
use crate::work::{MAX_WORK, Work};

/// Points closer than this coincide.
const EPSILON: f64 = 1e-9;
/// A crossing shallower than this is taken for a point contact with rounded coordinates.
const ROUNDING: f64 = 1e-5;

/// Each crossing becomes a vertex of the union, so this limits its memory.
const MAX_CROSSINGS: usize = 20_000;

/// How two sides meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contact {
    Touch,
    Overlap,
    Cross,
}

/// Passes each meeting of two sides, with their indices, to `visitor` until it returns a result.
/// Among thousands of crowded sides it may give up first, so finding nothing proves nothing there.
pub(super) fn find<T>(
    sides: &[Segment],
    mut visitor: impl FnMut([usize; 2], Contact, Point) -> Option<T>,
) -> Option<T> {
    let left = |index: usize| sides[index].from.x.min(sides[index].to.x);
    let mut order: Vec<usize> = (0..sides.len()).collect();
    order.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    let work = Work::new(MAX_WORK / 8);
    let mut places = order.iter().enumerate().take_while(|_| !work.is_spent());
    places.find_map(|(place, &first)| {
        let right = sides[first].from.x.max(sides[first].to.x) + EPSILON;
        let mut alongside = order[place + 1..]
            .iter()
            .take_while(|&&second| left(second) <= right);
        alongside.find_map(|&second| {
            work.charge(6);
            let (contact, at) = contact(sides[first], sides[second])?;
            visitor([first, second], contact, at)
        })
    })
}

/// The first crossing of `sides`, if they cross so often that a union would be too large.
pub(super) fn excessive_crossings(sides: &[Segment]) -> Option<Point> {
    let (mut first, mut count) = (None, 0);
    find(sides, |_, contact, at| {
        count += usize::from(contact == Contact::Cross);
        first = first.or((contact == Contact::Cross).then_some(at));
        first.filter(|_| count > MAX_CROSSINGS)
    })
}

/// How and where two sides meet, if they do.
fn contact(a: Segment, b: Segment) -> Option<(Contact, Point)> {
    if a.from.y.min(a.to.y) > b.from.y.max(b.to.y) + EPSILON
        || b.from.y.min(b.to.y) > a.from.y.max(a.to.y) + EPSILON
    {
        return None;
    }
    // The ends of `other`, as distances along and across `side`.
    let relative_to = |side: Segment, other: Segment| {
        let direction = side.step().unit();
        [other.from, other.to].map(|end| (end - side.from).rotated_back(direction))
    };
    let ([b0, b1], [a0, a1]) = (relative_to(a, b), relative_to(b, a));
    if b0.y.abs() <= EPSILON && b1.y.abs() <= EPSILON {
        let length = a.step().length();
        let (start, end) = (b0.x.min(b1.x).max(0.0), b0.x.max(b1.x).min(length));
        let kind = if end - start > ROUNDING {
            Contact::Overlap
        } else {
            Contact::Touch
        };
        return (end >= start - EPSILON).then(|| (kind, a.at(start / length)));
    }
    let straddle = |p: f64, q: f64| p.max(q).min(-p.min(q));
    let depth = straddle(b0.y, b1.y).min(straddle(a0.y, a1.y));
    let kind = if depth > ROUNDING {
        Contact::Cross
    } else {
        Contact::Touch
    };
    (depth >= -EPSILON).then(|| (kind, b.at(b0.y / (b0.y - b1.y))))
}

//! Dropping the vertices of a ring that lie along its straight sides.

use crate::Point;
use crate::geometry::Segment;

/// The vertices that keep the ring within `allowance` of itself (Douglas and Peucker's method).
pub(crate) fn simplify(ring: &[Point], allowance: f64) -> Vec<Point> {
    let corners = corner_indices(ring, allowance).into_iter();
    corners.map(|index| ring[index % ring.len()]).collect()
}

/// The indices of those vertices. They rise, and may run past the ring's end and so wrap round.
pub(crate) fn corner_indices(ring: &[Point], allowance: f64) -> Vec<usize> {
    let count = ring.len();
    // The point farthest from any other is a true corner, wherever the ring happens to start.
    let farthest = |from: Point| {
        let distance = |index: usize| (ring[index] - from).squared_length();
        (0..count)
            .max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0)
    };
    let start = farthest(ring[0]);
    let at = |index: usize| ring[(start + index) % count];
    let mut kept = vec![0];
    let mut pending = vec![count];
    let mut work = 0;
    while let Some(&end) = pending.last() {
        let begin = kept[kept.len() - 1];
        let chord = Segment {
            from: at(begin),
            to: at(end),
        };
        let strays = (begin + 1..end).map(|index| {
            (
                index,
                (chord.nearest(at(index)) - at(index)).squared_length(),
            )
        });
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, stray)) if stray > allowance * allowance => {
                // A zigzag splits off one tooth at a time, which is quadratic unless it is halved.
                work += end - begin;
                pending.push(if work > 100 * count {
                    begin.midpoint(end)
                } else {
                    index
                });
            }
            _ => kept.extend(pending.pop()),
        }
    }
    kept.pop();
    kept.into_iter().map(|index| start + index).collect()
}

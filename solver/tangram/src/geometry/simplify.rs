//! Polygon simplification by the Douglas-Peucker algorithm: Douglas and Peucker (1973), *Algorithms
//! for the reduction of the number of points required to represent a digitized line or its
//! caricature*.

use crate::Point;
use crate::geometry::Segment;

/// A subset of the vertices whose ring is within `max_error` of the original.
pub(crate) fn simplify(ring: &[Point], max_error: f64) -> Vec<Point> {
    let corners = corner_indices(ring, max_error).into_iter();
    corners.map(|index| ring[index % ring.len()]).collect()
}

/// The indices of the vertices that [`simplify`] keeps. They increase, and are to be taken modulo
/// the length of the ring.
pub(crate) fn corner_indices(ring: &[Point], max_error: f64) -> Vec<usize> {
    let count = ring.len();
    // Start from the vertex farthest from the first. It is on the convex hull, so it is a real
    // corner.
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
        let errors = (begin + 1..end).map(|index| {
            (
                index,
                (chord.nearest(at(index)) - at(index)).squared_length(),
            )
        });
        match errors.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, error)) if error > max_error * max_error => {
                // On a zigzag each split removes only one tooth, which takes quadratic time. So
                // after enough work, split in the middle instead.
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

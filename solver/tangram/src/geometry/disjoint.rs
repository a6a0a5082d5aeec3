//! The winding numbers round rings that never meet, by the plane sweep of Shamos and Hoey (1976),
//! *Geometric intersection problems*.
//!
//! It compares only sides that are neighbours on the sweep line, so unlike an overlay it stays
//! quick where long sides crowd together, as in a star. Points are snapped to a grid, which makes
//! every test exact.

use super::{Point, bounds};

/// The grid's steps across the figure: as fine as a float, with cross products that fit an `i128`.
const GRID: f64 = (1u64 << 52) as f64;

type Node = [i64; 2];

/// A side, with its ends in the order of the sweep.
struct Side {
    ends: [Node; 2],
    ring: usize,
    /// What it adds to the winding number of the points above it.
    winding: i32,
}

impl Side {
    /// 1 if `node` is above the line, -1 if it is below, and 0 if it is on it.
    fn side_of(&self, node: Node) -> i128 {
        let [from, to] = self.ends;
        let step = |to: Node| [0, 1].map(|axis| i128::from(to[axis] - from[axis]));
        let (along, out) = (step(to), step(node));
        (along[0] * out[1] - along[1] * out[0]).signum()
    }

    /// Whether this is below `other`, given that both are on the sweep line and do not meet.
    fn is_below(&self, other: &Self) -> bool {
        match self.ends[0].cmp(&other.ends[0]) {
            std::cmp::Ordering::Less => self.side_of(other.ends[0]) > 0,
            std::cmp::Ordering::Equal => self.side_of(other.ends[1]) > 0,
            std::cmp::Ordering::Greater => other.side_of(self.ends[0]) < 0,
        }
    }

    /// Whether two sides on the sweep line meet, other than at the vertex that joins them.
    fn meets(&self, other: &Self) -> bool {
        let [own, others] = [(self, other), (other, self)]
            .map(|(line, side)| side.ends.map(|end| line.side_of(end)));
        let is_joined = self.ends[0] == other.ends[0] || self.ends[1] == other.ends[1];
        own == [0, 0] || (!is_joined && own[0] != own[1] && others[0] != others[1])
    }
}

/// For each ring, the winding numbers just outside and just inside it. `None` unless every ring is
/// simple and clear of the others.
pub(crate) fn windings(rings: &[Vec<Point>]) -> Option<Vec<[i32; 2]>> {
    let sides = snapped_sides(rings)?;
    // Each event is a vertex, whether a side starts there, and that side. Ends sort first.
    let mut events: Vec<(Node, bool, usize)> = (sides.iter().enumerate())
        .flat_map(|(index, side)| [(side.ends[0], true, index), (side.ends[1], false, index)])
        .collect();
    events.sort_unstable();
    // The sides on the sweep line from the bottom up, and the winding number above each.
    let (mut active, mut above) = (Vec::<usize>::new(), vec![0; sides.len()]);
    let mut found = vec![None; rings.len()];
    for vertex in events.chunk_by_mut(|a, b| a.0 == b.0) {
        let [first, second] = vertex else {
            return None;
        };
        if first.1 && sides[second.2].is_below(&sides[first.2]) {
            std::mem::swap(first, second);
        }
        for (_, starts, index) in [*first, *second] {
            let side = &sides[index];
            let place = active.partition_point(|&other| sides[other].is_below(side));
            if starts {
                let below = place.checked_sub(1).map_or(0, |it| above[active[it]]);
                above[index] = below + side.winding;
                // A ring's first side in the sweep has its outside below it.
                found[side.ring].get_or_insert([below, above[index]]);
                active.insert(place, index);
            } else {
                active.get(place).filter(|&&other| other == index)?;
                active.remove(place);
            }
            let around = &active[place.saturating_sub(1)..active.len().min(place + 2)];
            if (around.windows(2)).any(|pair| sides[pair[0]].meets(&sides[pair[1]])) {
                return None;
            }
        }
    }
    found.into_iter().collect()
}

fn snapped_sides(rings: &[Vec<Point>]) -> Option<Vec<Side>> {
    let [low, high] = bounds(rings.iter().flatten().copied());
    let scale = GRID / (high.x - low.x).max(high.y - low.y);
    let snap = |at: Point| <[f64; 2]>::from((at - low) * scale).map(|it| it as i64);
    let mut all = Vec::new();
    for (ring, points) in rings.iter().enumerate() {
        for side in super::sides(points) {
            let [from, to] = [side.from, side.to].map(snap);
            all.extend((from != to).then_some(Side {
                ends: [from.min(to), from.max(to)],
                ring,
                winding: if from < to { 1 } else { -1 },
            }));
        }
    }
    scale.is_finite().then_some(all)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::{Segment, sides, signed_area};

    /// Whether no two sides meet, by trying every pair.
    fn are_disjoint(rings: &[Vec<Point>]) -> bool {
        let side_of = |line: Segment, at: Point| line.step().cross(at - line.from);
        let has = |side: Segment, at: Point| {
            side_of(side, at) == 0.0 && (at - side.from).dot(at - side.to) <= 0.0
        };
        let straddles = |a: Segment, b: Segment| side_of(a, b.from) * side_of(a, b.to) < 0.0;
        let all: Vec<Segment> = rings.iter().flat_map(|ring| sides(ring)).collect();
        all.iter().all(|&own| {
            all.iter().filter(|&&other| has(other, own.from)).count() == 2
                && !(all.iter()).any(|&other| straddles(own, other) && straddles(other, own))
        })
    }

    #[test]
    fn the_sweep_agrees_with_trying_every_pair() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut disjoint = 0;
        for _ in 0..30_000 {
            let mut ring = || -> Vec<Point> {
                let count = rng.random_range(3..5);
                let mut point = || [(); 2].map(|()| rng.random_range(1..8).into()).into();
                (0..count).map(|_| point()).collect()
            };
            // The frame makes the grid a power of two, so that snapping moves nothing.
            let frame = [[0., 0.], [8., 0.], [8., 8.], [0., 8.]].map(Point::from);
            let rings = [ring(), ring(), frame.to_vec()];
            if (rings.iter().flat_map(|ring| sides(ring))).any(|side| side.from == side.to) {
                continue;
            }
            let found = windings(&rings);
            assert_eq!(found.is_some(), are_disjoint(&rings), "{rings:?}");
            for (ring, [outside, inside]) in rings.iter().zip(found.into_iter().flatten()) {
                let others = rings.iter().filter(|&other| other != ring);
                let round = others
                    .flat_map(|it| sides(it))
                    .map(|it| it.winding(ring[0]));
                assert_eq!(outside, round.sum());
                assert_eq!(f64::from(inside - outside), signed_area(ring).signum());
                disjoint += 1;
            }
        }
        assert!(disjoint > 1_000, "{disjoint}");
    }
}

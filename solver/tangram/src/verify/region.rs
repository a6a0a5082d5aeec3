//! Checking a condition for every point of a convex cell.
//!
//! A cell is divided into parts inside and outside the silhouette by binary space partitioning
//! (Fuchs, Kedem and Naylor, 1980, *On visible surface generation by a priori tree structures*).
//! Distances are then bounded by bisection.

use smallvec::SmallVec;

use super::cell::{Cell, EPSILON, HalfPlane};
use crate::Point;
use crate::geometry::{Segment, bounds, centre, sides};
use crate::work::Work;

/// Vertices must be within this fraction of the tolerance. A cell smaller than the remaining
/// fraction is then within the tolerance throughout, which ends the bisection.
pub(super) const SAFE_SHARE: f64 = 0.9995;
/// A cell that needs more bisections than this is rejected.
const MAX_CUTS: usize = 100_000;
/// A cell with more corners keeps every side that reaches its side of the last cut. That may be too
/// many, which does no harm, but clipping each to the whole cell would be cubic along an arc.
const MANY_CORNERS: usize = 64;

/// A silhouette's boundary. Once the work is spent, its searches find nothing.
pub(super) struct Outline<'a> {
    sides: Vec<Segment>,
    work: &'a Work,
}

impl<'a> Outline<'a> {
    pub fn new(rings: impl Iterator<Item = Vec<Point>>, work: &'a Work) -> Self {
        let mut all = Vec::with_capacity(32);
        rings.for_each(|ring| all.extend(sides(&ring).filter(|side| side.from != side.to)));
        work.charge(10 * all.len());
        Self { sides: all, work }
    }

    pub fn sides(&self) -> &[Segment] {
        &self.sides
    }

    fn contains(&self, point: Point) -> bool {
        self.work.charge(self.sides.len());
        self.sides
            .iter()
            .map(|side| side.winding(point))
            .sum::<i32>()
            > 0
    }

    /// Whether all of `cell` that is deeper than `margin` lies inside.
    pub fn contains_eroded(&self, cell: &Cell, margin: f64) -> bool {
        sides_in(cell, &self.sides, margin, self.work).is_empty() && self.contains(centre(cell))
    }

    /// Cuts `cell` along the boundary, and passes the parts that are inside (or outside) to
    /// `visitor` until it finds something.
    pub fn find_in_parts<T>(
        &self,
        cell: &Cell,
        inside: bool,
        visitor: &mut impl FnMut(&Cell) -> Option<T>,
    ) -> Option<T> {
        // The parts still to search, with the sides that cross each. A convex arc loses only one
        // side at each cut, which is too deep for recursion.
        let mut pending = Vec::new();
        let mut part = cell.clone();
        let mut crossing = sides_in(&part, &self.sides, -EPSILON, self.work);
        while !self.work.is_spent() {
            if crossing.is_empty() {
                if self.contains(centre(&part)) == inside
                    && let Some(found) = visitor(&part)
                {
                    return Some(found);
                }
                (part, crossing) = pending.pop()?;
                continue;
            }
            let splitter = HalfPlane::left_of(crossing.remove(crossing.len() / 2));
            let [left, right] = splitter.split(part);
            let with_sides = |half: Cell, sign: f64| {
                if half.len() <= MANY_CORNERS {
                    let sides = sides_in(&half, &crossing, -EPSILON, self.work);
                    return (half, sides);
                }
                self.work.charge(2 * (crossing.len() + half.len()));
                let is_kept = |at: Point| sign * splitter.depth(at) > -EPSILON;
                let sides = crossing
                    .iter()
                    .filter(|it| is_kept(it.from) || is_kept(it.to));
                (half, sides.copied().collect())
            };
            let right = right.map(|half| with_sides(half, -1.0));
            (part, crossing) = match left {
                Some(half) => {
                    pending.extend(right);
                    with_sides(half, 1.0)
                }
                None => right?,
            };
        }
        None
    }
}

/// The `candidates` that reach deeper than `margin` into `cell`.
fn sides_in(
    cell: &Cell,
    candidates: &[Segment],
    margin: f64,
    work: &Work,
) -> SmallVec<[Segment; 8]> {
    let [low, high] = bounds(cell.iter().copied());
    // A very short side has no reliable direction. Leaving it out can only select more candidates.
    let half_planes: SmallVec<[HalfPlane; 8]> = sides(cell)
        .filter(|side| side.step().squared_length() > 1e-12)
        .map(HalfPlane::left_of)
        .collect();
    let mut clipped = 0;
    let enters = |side: &Segment| {
        let [from, to] = [side.from, side.to];
        let is_beyond = |from: f64, to: f64, low: f64, high: f64| {
            ((from < low) & (to < low)) | ((from > high) & (to > high))
        };
        if is_beyond(from.x, to.x, low.x, high.x) | is_beyond(from.y, to.y, low.y, high.y) {
            return false;
        }
        clipped += 1;
        let (mut first, mut last) = (0.0f64, 1.0f64);
        half_planes.iter().all(|half_plane| {
            let (from, to) = (
                half_plane.depth(from) - margin,
                half_plane.depth(to) - margin,
            );
            match (from > 0.0, to > 0.0) {
                (false, false) => return false,
                (false, true) => first = first.max(from / (from - to)),
                (true, false) => last = last.min(from / (from - to)),
                (true, true) => {}
            }
            first < last
        })
    };
    let entering = candidates.iter().copied().filter(enters).collect();
    work.charge(candidates.len() + (10 + 2 * clipped) * cell.len());
    entering
}

/// A point that is too far from every target.
pub(super) struct FarPoint {
    pub at: Point,
    /// The index of the nearest target, and its nearest point.
    pub target: usize,
    pub nearest: Point,
}

/// A point of `cell` that is more than `tolerance` from all `targets`, if there is one and
/// `work` lasts.
///
/// The distance to a convex target is largest at a vertex of the cell, so a cell whose vertices are
/// all near one target is near it throughout. Any other cell is halved.
pub(super) fn farthest_from<T>(
    cell: &Cell,
    targets: &[T],
    nearest: impl Fn(&T, Point) -> Point,
    tolerance: f64,
    work: &Work,
) -> Option<FarPoint> {
    let limit = (SAFE_SHARE * tolerance).powi(2);
    let is_near =
        |target: &T, point: Point| (nearest(target, point) - point).squared_length() <= limit;
    let gap = |far: &FarPoint| (far.at - far.nearest).squared_length();
    let locate = |at: Point| {
        let all = (targets.iter().enumerate()).map(|(target, shape)| FarPoint {
            at,
            target,
            nearest: nearest(shape, at),
        });
        all.min_by(|a, b| gap(a).total_cmp(&gap(b)))
    };
    let mut pending = vec![cell.clone()];
    let mut cuts = 0;
    while let Some(cell) = pending.pop() {
        work.spend(3 * targets.len())?;
        if targets
            .iter()
            .any(|target| cell.iter().all(|&vertex| is_near(target, vertex)))
        {
            continue;
        }
        let worst = cell
            .iter()
            .filter_map(|&vertex| locate(vertex))
            .max_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        work.charge(4 * targets.len() * cell.len() + 100);
        cuts += 1;
        if gap(&worst) > limit || cuts > MAX_CUTS {
            return Some(worst);
        }
        let [low, high] = bounds(cell.iter().copied());
        let size = high - low;
        if size.length() > (1.0 - SAFE_SHARE) * tolerance {
            let across = if size.x > size.y {
                Point::new(1.0, 0.0)
            } else {
                Point::new(0.0, 1.0)
            };
            let halves = HalfPlane::through(low + size * 0.5, across).split(cell);
            pending.extend(halves.into_iter().flatten());
        }
    }
    None
}

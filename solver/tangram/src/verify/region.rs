//! Checking a condition for every point of a convex cell.
//!
//! A cell is divided into parts inside and outside the silhouette by binary space partitioning
//! (Fuchs, Kedem and Naylor, 1980, *On visible surface generation by a priori tree structures*).
//! Distances are then bounded by bisection.

use smallvec::SmallVec;

use super::cell::{Cell, EPSILON, HalfPlane};
use crate::Point;
use crate::geometry::{Segment, bounds, centre, sides};

/// Vertices must be within this fraction of the tolerance. A cell smaller than the remaining
/// fraction is then within the tolerance throughout, which ends the bisection.
pub(super) const SAFE_SHARE: f64 = 0.9995;
/// A cell that needs more bisections than this is rejected.
const MAX_CUTS: usize = 100_000;

/// A silhouette's boundary.
pub(super) struct Outline(Vec<Segment>);

impl Outline {
    pub fn new(rings: impl Iterator<Item = Vec<Point>>) -> Self {
        let mut all = Vec::new();
        rings.for_each(|ring| all.extend(sides(&ring).filter(|side| side.from != side.to)));
        Self(all)
    }

    pub fn sides(&self) -> &[Segment] {
        &self.0
    }

    fn contains(&self, point: Point) -> bool {
        self.0.iter().map(|side| side.winding(point)).sum::<i32>() > 0
    }

    /// Whether all of `cell` that is deeper than `margin` lies inside.
    pub fn contains_eroded(&self, cell: &Cell, margin: f64) -> bool {
        sides_in(cell, &self.0, margin).is_empty() && self.contains(centre(cell))
    }

    /// Cuts `cell` along the boundary, and passes the parts that are inside (or outside) to
    /// `visitor` until it finds something.
    pub fn find_in_parts<T>(
        &self,
        cell: &Cell,
        inside: bool,
        visitor: &mut impl FnMut(&Cell) -> Option<T>,
    ) -> Option<T> {
        self.cut_and_find(cell, &self.0, inside, visitor)
    }

    fn cut_and_find<T>(
        &self,
        cell: &Cell,
        candidates: &[Segment],
        inside: bool,
        visitor: &mut impl FnMut(&Cell) -> Option<T>,
    ) -> Option<T> {
        let mut crossing = sides_in(cell, candidates, -EPSILON);
        if crossing.is_empty() {
            return (self.contains(centre(cell)) == inside).then(|| visitor(cell))?;
        }
        // Splitting on the middle side halves a long arc, which keeps the recursion shallow.
        let splitter = HalfPlane::left_of(crossing.remove(crossing.len() / 2));
        let mut parts = splitter.split(cell.clone()).into_iter().flatten();
        parts.find_map(|part| self.cut_and_find(&part, &crossing, inside, visitor))
    }
}

/// The `candidates` that reach deeper than `margin` into `cell`.
fn sides_in(cell: &Cell, candidates: &[Segment], margin: f64) -> SmallVec<[Segment; 8]> {
    let [low, high] = bounds(cell.iter().copied());
    // A very short side has no reliable direction. Leaving it out can only select more candidates.
    let half_planes: SmallVec<[HalfPlane; 8]> = sides(cell)
        .filter(|side| side.step().squared_length() > 1e-12)
        .map(HalfPlane::left_of)
        .collect();
    let enters = |side: &Segment| {
        let [from, to] = [side.from, side.to];
        let is_beyond = |from: f64, to: f64, low: f64, high: f64| {
            ((from < low) & (to < low)) | ((from > high) & (to > high))
        };
        if is_beyond(from.x, to.x, low.x, high.x) | is_beyond(from.y, to.y, low.y, high.y) {
            return false;
        }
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
    candidates.iter().copied().filter(enters).collect()
}

/// A point that is too far from every target.
pub(super) struct FarPoint {
    pub at: Point,
    /// The index of the nearest target, and its nearest point.
    pub target: usize,
    pub nearest: Point,
}

/// A point of `cell` that is more than `tolerance` from all `targets`, if there is one.
///
/// The distance to a convex target is largest at a vertex of the cell, so a cell whose vertices are
/// all near one target is near it throughout. Any other cell is halved.
pub(super) fn farthest_from<T>(
    cell: &Cell,
    targets: &[T],
    nearest: impl Fn(&T, Point) -> Point,
    tolerance: f64,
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

//! A quick proof that the pieces cover the silhouette, for a placement that fits closely.
//!
//! Vertices that nearly coincide are snapped together, and each side is bent through the vertices
//! that lie along it. If the pieces' sides then cancel each other and the outline, the pieces wind
//! round every point just as the outline does. So a point of the silhouette is in a piece, unless
//! snapping has swept a side over it. Snapping moves nothing further than `reach`, and every snapped
//! side is that of a piece, so even then the point is within twice that of a piece.

use smallvec::SmallVec;
use wide::f64x4;

use super::cell::Cell;
use super::region::SAFE_SHARE;
use crate::Point;
use crate::geometry::{Segment, sides};

const MAX_VERTICES: usize = u64::BITS as usize;

/// The vertices that stand for all those near them.
struct Snapped {
    coordinates: [[f64; MAX_VERTICES]; 2],
    count: usize,
    reach: f64,
}

impl Snapped {
    /// The vertices that pass `test`, as bits. It is given their steps from `origin`, four at a time.
    #[inline(always)]
    fn select(&self, origin: Point, test: impl Fn(f64x4, f64x4) -> f64x4) -> u64 {
        let [xs, ys] = self
            .coordinates
            .each_ref()
            .map(|it| &it.as_chunks::<4>().0[..self.count.div_ceil(4)]);
        let passing = xs.iter().zip(ys).rfold(0, |bits, (&x, &y)| {
            let passes = test(
                f64x4::from_array(x) - origin.x,
                f64x4::from_array(y) - origin.y,
            );
            bits << 4 | u64::from(passes.to_bitmask())
        });
        passing & !u64::MAX.unbounded_shl(self.count as u32)
    }

    /// The index of the vertex that stands for `at`, which is added if there is none.
    fn snap(&mut self, at: Point) -> Option<usize> {
        let near = self.select(at, |x, y| (x * x + y * y).simd_le(self.reach * self.reach));
        let index =
            Some(self.count.min(near.trailing_zeros() as usize)).filter(|&it| it < MAX_VERTICES)?;
        if near == 0 {
            (self.coordinates[0][index], self.coordinates[1][index]) = (at.x, at.y);
            self.count += 1;
        }
        Some(index)
    }

    /// Passes to `visit` each step of the path that stands for `side`, whose `ends` are known.
    #[inline(always)]
    fn walk(&self, side: Segment, ends: [usize; 2], mut visit: impl FnMut(usize, usize)) {
        let (step, length) = (side.step(), side.step().squared_length());
        let widest = self.reach * length.sqrt();
        let mut near = self.select(side.from, |x, y| {
            (y * step.x - x * step.y).abs().simd_le(widest)
        });
        near &= !(1 << ends[0] | 1 << ends[1]);
        let mut inner = SmallVec::<[(f64, usize); 4]>::new();
        while near != 0 {
            let index = near.trailing_zeros() as usize;
            let along = step.dot(
                Point::new(self.coordinates[0][index], self.coordinates[1][index]) - side.from,
            );
            if along > 0.0 && along < length {
                inner.push((along, index));
            }
            near &= near - 1;
        }
        inner.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut from = ends[0];
        for to in inner.iter().map(|it| it.1).chain([ends[1]]) {
            if to != from {
                visit(std::mem::replace(&mut from, to), to);
            }
        }
    }
}

/// Whether every point inside `outline` is sure to be within `tolerance` of one of the `pieces`.
pub(super) fn is_covered(outline: &[Segment], pieces: &[Cell], tolerance: f64) -> Option<()> {
    (outline.len() <= MAX_VERTICES).then_some(())?;
    let mut snapped = Snapped {
        coordinates: [[0.0; MAX_VERTICES]; 2],
        count: 0,
        reach: SAFE_SHARE * tolerance / 2.0,
    };
    let mut all = SmallVec::<[(Segment, [usize; 2]); MAX_VERTICES]>::new();
    for side in (pieces.iter().flat_map(|it| sides(it))).chain(outline.iter().copied()) {
        let known = all
            .last()
            .filter(|last| last.0.to == side.from)
            .map(|last| last.1[1]);
        all.push((
            side,
            [
                known.or_else(|| snapped.snap(side.from))?,
                snapped.snap(side.to)?,
            ],
        ));
    }
    let (of_pieces, of_outline) = all.split_at(all.len() - outline.len());
    // For each vertex, those that a piece's side steps to, and those that no step has come back from.
    let (mut steps, mut open, mut is_sound) = ([0u64; MAX_VERTICES], [0u64; MAX_VERTICES], true);
    let mut add = |from: usize, to: usize| match open[to] >> from & 1 {
        1 => {
            open[to] ^= 1 << from;
            true
        }
        _ => {
            let is_new = open[from] >> to & 1 == 0;
            open[from] |= 1 << to;
            is_new
        }
    };
    for &(side, ends) in of_pieces {
        snapped.walk(side, ends, |from, to| {
            steps[from] |= 1 << to;
            is_sound &= add(from, to);
        });
    }
    for &(side, ends) in of_outline {
        // Otherwise a thin spike could cancel itself, or a speck shrink to a point.
        let mut is_beside_a_piece = steps[ends[0]] != 0;
        snapped.walk(side, ends, |from, to| {
            is_beside_a_piece &= steps[from] >> to & 1 == 1;
            is_sound &= add(to, from);
        });
        is_sound &= is_beside_a_piece;
    }
    (is_sound && open.iter().all(|&it| it == 0)).then_some(())
}

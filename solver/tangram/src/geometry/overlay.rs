//! Unions and offsets of polygons, by `i_overlay`. It snaps points to an integer grid, so no exact
//! verdict may rest on its results.
//!
//! It cannot be interrupted, and may take quadratic time and memory. So each call is paid for in
//! advance, by counting the pairs of sides that it will compare and cut.

pub(crate) use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use super::{Segment, all_sides, bounds, disjoint};
use crate::Point;
use crate::work::{MAX_WORK, Work};

/// Up to this many sides, even the worst case is too cheap to count.
const FEW_SIDES: usize = 32;
/// The work for each side, for two sides with overlapping boxes, and for two that cut each other.
const SIDE_WORK: usize = 500;
const PAIR_WORK: usize = 12;
const CUT_WORK: usize = 5_000;
/// Sides this close, as a share of the figure's size, may be snapped together.
const SNAP: f64 = 1e-15;
/// With more cuts than this, points are first rounded to [`COARSE_GRID`] steps across the figure.
/// Sides that are only a few of the overlay's own steps apart cross anew each time that it snaps
/// them, and no count made in advance bounds that.
const MANY_CUTS: usize = 500;
const COARSE_GRID: f64 = (1u64 << 34) as f64;
/// The work for two sides whose offsets may cut each other.
const OFFSET_PAIR_WORK: usize = 600;
/// With more such pairs, an offset takes the finer and slower grid. On the coarse one, snapping a
/// bundle of nearly collinear sides makes new crossings, round after round.
const CROWDED_PAIRS: usize = 1_500;
/// A union that is too much work at once is made from this many shapes at a time.
const UNION_BATCH: usize = 8;

type Rings = Vec<Vec<Point>>;
type Arrays = Vec<Vec<[f64; 2]>>;

fn to_arrays(rings: &[Vec<Point>]) -> Arrays {
    let ring = |ring: &Vec<Point>| ring.iter().map(|&point| point.into()).collect();
    rings.iter().map(ring).collect()
}

fn to_rings(shapes: Vec<Arrays>) -> Rings {
    let ring = |ring: Vec<[f64; 2]>| ring.into_iter().map(Point::from).collect();
    shapes.into_iter().flatten().map(ring).collect()
}

/// The boundary of what `rule` counts as inside `rings`. `None` if that is too much work.
pub(crate) fn fill(rings: &[Vec<Point>], rule: FillRule, work: &Work) -> Option<Rings> {
    let Some(cuts) = pay_for_fill(rings, work) else {
        work.spend(rings.iter().map(Vec::len).sum::<usize>() * SIDE_WORK)?;
        return fill_disjoint(rings, rule);
    };
    let mut arrays = to_arrays(rings);
    if cuts > MANY_CUTS {
        let step = size(rings).log2().ceil().exp2() / COARSE_GRID;
        let coordinates = arrays.iter_mut().flatten().flatten();
        coordinates.for_each(|it| *it = (*it / step).round() * step);
        pay_for_fill(&to_rings(vec![arrays.clone()]), work)?;
    }
    Some(to_rings(arrays.simplify_shape_as::<i64>(rule)))
}

/// The longer side of the bounding box.
fn size(rings: &[Vec<Point>]) -> f64 {
    let [low, high] = bounds(rings.iter().flatten().copied());
    (high.x - low.x).max(high.y - low.y).max(1e-200)
}

/// Charges for an overlay and counts its cuts, unless it would take over half of a whole budget.
fn pay_for_fill(rings: &[Vec<Point>], work: &Work) -> Option<usize> {
    let (snap, mut cuts) = (SNAP * size(rings), 0);
    let pair_work = |a, b| {
        let is_cut = usize::from(may_cut(a, b, snap));
        cuts += is_cut;
        PAIR_WORK + is_cut * CUT_WORK
    };
    let trial = Work::new(work.left().min(MAX_WORK / 2));
    let is_affordable = prepay(rings, snap, pair_work, &trial).is_some();
    // An overlay that is refused costs only the counting, which leaves work for other ways.
    work.charge(match is_affordable {
        true => trial.done(),
        false => (trial.done() / 4).min(MAX_WORK / 8),
    } as usize);
    is_affordable.then_some(cuts)
}

/// The boundary of the union of `shapes`, each with the inside on its left. `None` if that is too
/// much work.
pub(crate) fn union(shapes: &[Rings], work: &Work) -> Option<Rings> {
    fill(&shapes.concat(), FillRule::Positive, work).or_else(|| cascaded_union(shapes, work))
}

/// Joins a few shapes at a time, so that sides which end up inside are never compared with most of
/// the others.
fn cascaded_union(shapes: &[Rings], work: &Work) -> Option<Rings> {
    let batches = (shapes.len() > 1).then(|| shapes.chunks(UNION_BATCH))?;
    let joined = batches.map(|batch| fill(&batch.concat(), FillRule::Positive, work));
    let mut joined: Vec<Rings> = joined.collect::<Option<_>>()?;
    match joined.len() {
        1 => joined.pop(),
        _ => cascaded_union(&joined, work),
    }
}

/// As [`fill`], if the rings never meet. Each is then kept, reversed or dropped as a whole.
fn fill_disjoint(rings: &[Vec<Point>], rule: FillRule) -> Option<Rings> {
    let is_filled = |winding: i32| match rule {
        FillRule::EvenOdd => winding % 2 != 0,
        FillRule::NonZero => winding != 0,
        FillRule::Positive => winding > 0,
        FillRule::Negative => winding < 0,
    };
    let kept = (rings.iter().zip(disjoint::windings(rings)?))
        .filter(|(_, [outside, inside])| is_filled(*outside) != is_filled(*inside));
    let oriented = kept.map(|(ring, [outside, inside])| {
        let mut ring = ring.clone();
        if is_filled(inside) != (inside > outside) {
            ring.reverse();
        }
        ring
    });
    Some(oriented.collect())
}

/// The boundary with each edge moved outwards by `distance`. Corners of 40° and more stay sharp.
/// `None` if that is too much work.
pub(crate) fn offset(rings: &[Vec<Point>], distance: f64, work: &Work) -> Option<Rings> {
    let mut pairs = 0;
    let pair_work = |_, _| {
        pairs += 1;
        OFFSET_PAIR_WORK
    };
    prepay(rings, 2.0 * distance.abs(), pair_work, work)?;
    let style = OutlineStyle::new(distance).line_join(LineJoin::Miter(40f64.to_radians()));
    Some(to_rings(match pairs > CROWDED_PAIRS {
        true => to_arrays(rings).outline_as::<i64>(&style),
        false => to_arrays(rings).outline(&style),
    }))
}

/// Whether an overlay may have to divide one of two sides whose boxes overlap.
fn may_cut(a: Segment, b: Segment, snap: f64) -> bool {
    // The side of `line` that each end of `side` is on, or 0 if it is within `snap` of the line.
    let sides_of = |line: Segment, side: Segment| {
        let (step, ends) = (line.step(), [side.from, side.to]);
        let margin = snap * (step.x.abs() + step.y.abs());
        let offsets = ends.map(|end| step.cross(end - line.from));
        offsets.map(|it| i8::from(it > margin) - i8::from(it < -margin))
    };
    let (of_a, of_b) = (sides_of(b, a), sides_of(a, b));
    if of_a[0] * of_a[1] > 0 || of_b[0] * of_b[1] > 0 {
        return false;
    }
    match [a.from, a.to]
        .into_iter()
        .find(|&end| end == b.from || end == b.to)
    {
        // Sides with a common end cut each other only if one runs along the other.
        Some(end) => {
            (of_a == [0; 2] || of_b == [0; 2]) && (a.at(0.5) - end).dot(b.at(0.5) - end) > 0.0
        }
        None => true,
    }
}

/// Charges for each pair of sides whose boxes are within `reach`, found by sort and sweep.
fn prepay(
    rings: &[Vec<Point>],
    reach: f64,
    mut pair_work: impl FnMut(Segment, Segment) -> usize,
    work: &Work,
) -> Option<()> {
    let count: usize = rings.iter().map(Vec::len).sum();
    work.spend(count * SIDE_WORK)?;
    if count <= FEW_SIDES {
        return Some(());
    }
    let mut all = all_sides(rings);
    // Sweep along the axis on which the sides overlap least.
    let extents = all.iter().map(|side| side.step());
    if extents.map(|it| it.x.abs() - it.y.abs()).sum::<f64>() > 0.0 {
        for side in &mut all {
            (side.from, side.to) = (side.from.left(), side.to.left());
        }
    }
    for side in all.iter_mut().filter(|side| side.from.x > side.to.x) {
        std::mem::swap(&mut side.from, &mut side.to);
    }
    all.sort_by(|a, b| a.from.x.total_cmp(&b.from.x));
    // An overlay merges equal sides before it compares any.
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| seen.insert([it.from.x, it.from.y, it.to.x, it.to.y].map(f64::to_bits)));
    let heights: Vec<[f64; 2]> = (all.iter())
        .map(|side| bounds([side.from, side.to]).map(|corner| corner.y))
        .collect();
    for (index, (&own, [low, high])) in all.iter().zip(&heights).enumerate() {
        let later = &all[index + 1..];
        let alongside = later.partition_point(|other| other.from.x <= own.to.x + reach);
        let near = (heights[index + 1..].iter().zip(&later[..alongside]))
            .filter(|(other, _)| (other[0] <= high + reach) & (other[1] >= low - reach));
        work.spend(alongside / 2 + near.map(|(_, &it)| pair_work(own, it)).sum::<usize>())?;
    }
    Some(())
}

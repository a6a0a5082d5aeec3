//! Convex polygons and pentagons: list every candidate of the right area, and search each exactly.
//!
//! The counts for the tangram are those of Wang and Hsiung (1942), *A theorem on the tangram*, and
//! of Pohl and Richter (2020), *The complete characterization of tangram pentagons*.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_4, SQRT_2};
use std::ops::ControlFlow;

use super::EnumerateError;
use crate::geometry::{sides, signed_area};
use crate::search::exact::{ExactFigure, Surd};
use crate::search::lattice::DIRECTIONS;
use crate::search::{Budget, Halt};
use crate::{PieceSet, Point, Silhouette};

const MAX_PLACEMENTS: u64 = 20_000_000;
/// Floats only select the candidates for the exact search, so this need only exceed their rounding.
const EPSILON: f64 = 1e-9;

/// A side: its length a + b√2 as `[a, b]`, and the turn to the left after it in multiples of 45°.
type Side = ([i32; 2], i32);
/// Always in the form that [`canonical`] gives.
type Polygons = BTreeSet<(usize, Vec<Side>)>;

/// A form that is the same for every rotation and reflection of a polygon. It starts with the
/// number of sides, so that triangles sort first.
fn canonical(sides: &[Side]) -> (usize, Vec<Side>) {
    let count = sides.len();
    let mirrored = (0..count)
        .rev()
        .map(|at| (sides[at].0, sides[(at + count - 1) % count].1));
    let mirrored: Vec<Side> = mirrored.collect();
    let rotations = [sides, &mirrored]
        .into_iter()
        .flat_map(|sides| (0..count).map(move |start| [&sides[start..], &sides[..start]].concat()));
    (count, rotations.max().unwrap_or_default())
}

/// The convex lattice polygons of this area. Each is a rectangle with its corners cut off at 45°.
pub(super) fn convex(area: f64) -> Polygons {
    let triangles = (2.0 * area).round() as i32;
    let mut found = Polygons::new();
    for (width, height) in (1..=triangles + 1).flat_map(|w| (1..=w).map(move |h| (w, h))) {
        let cuts = || (0..=height).flat_map(|a| (0..=height - a).map(move |b| [a, b]));
        for ([a, d], [b, c]) in cuts().flat_map(|left| cuts().map(move |right| (left, right))) {
            let counts = [
                width - a - b,
                b,
                height - b - c,
                c,
                width - c - d,
                d,
                height - d - a,
                a,
            ];
            if 2 * width * height - a * a - b * b - c * c - d * d != triangles
                || counts.iter().any(|&count| count < 0)
            {
                continue;
            }
            let is_used = |heading: &usize| counts[heading % 8] > 0;
            let side = |heading: usize| {
                let turn = (heading + 1..).take_while(|next| !is_used(next)).count() + 1;
                let mut length = [0, 0];
                length[heading % 2] = counts[heading];
                (length, turn as i32)
            };
            found.insert(canonical(
                &(0..8).filter(is_used).map(side).collect::<Vec<_>>(),
            ));
        }
    }
    found
}

/// The simple pentagons of this area. Three side lengths are chosen, and closing the ring
/// determines the other two.
pub(super) fn pentagons(area: f64) -> Polygons {
    let most = area.ceil() as i32 + 1;
    let parts = (-most..=most).flat_map(|a| (-most..=most).map(move |b| [a, b]));
    let mut lengths: Vec<(f64, [i32; 2])> = parts
        .map(|[a, b]| (f64::from(a) + f64::from(b) * SQRT_2, [a, b]))
        .filter(|&(length, _)| length > 0.0 && length <= f64::from(most) * SQRT_2)
        .collect();
    lengths.sort_by(|a, b| a.0.total_cmp(&b.0));
    let exact_length = |length: f64| {
        let found = lengths.get(lengths.partition_point(|known| known.0 < length - EPSILON))?;
        (found.0 < length + EPSILON).then_some(found.1)
    };
    let mut found = Polygons::new();
    for turns in pentagon_turns() {
        let headings = [0, 1, 2, 3, 4].map(|side| turns[..side].iter().sum::<i32>());
        let directions = headings.map(|heading| Point::heading(f64::from(heading) * FRAC_PI_4));
        for (first, second) in lengths
            .iter()
            .flat_map(|a| lengths.iter().map(move |b| (a, b)))
        {
            let b = directions[0] * first.0;
            let c = b + directions[1] * second.0;
            for third in &lengths {
                let d = c + directions[2] * third.0;
                let fourth = directions[4].cross(d) / directions[3].cross(directions[4]);
                let ring = [Point::default(), b, c, d, d + directions[3] * fourth];
                if (signed_area(&ring) - area).abs() < EPSILON
                    && let (Some(fourth), Some(fifth)) = (
                        exact_length(fourth),
                        exact_length(-directions[4].dot(ring[4])),
                    )
                    && is_simple(&ring)
                {
                    let all = [first.1, second.1, third.1, fourth, fifth];
                    let sides: Vec<Side> = all.into_iter().zip(turns).collect();
                    found.extend(has_coverable_sides(&sides).then(|| canonical(&sides)));
                }
            }
        }
    }
    found
}

/// A side between two convex corners is made of whole sides of pieces, so in its length a + b√2
/// neither a nor b is negative.
fn has_coverable_sides(sides: &[Side]) -> bool {
    let mut pairs = sides.iter().zip(sides.iter().cycle().skip(1));
    pairs.all(|(&(_, before), &([a, b], after))| before < 0 || after < 0 || a.min(b) >= 0)
}

/// The turns that make one full circle, once each up to rotation and reflection.
fn pentagon_turns() -> Vec<[i32; 5]> {
    const TURNS: [i32; 6] = [-3, -2, -1, 1, 2, 3];
    let all =
        (0..6usize.pow(5)).map(|code| [0, 1, 2, 3, 4].map(|at| TURNS[code / 6usize.pow(at) % 6]));
    all.filter(|turns| {
        let sides = turns.map(|turn| ([0, 0], turn));
        turns.iter().sum::<i32>() == 8 && canonical(&sides).1 == sides
    })
    .collect()
}

/// Whether sides that are not neighbours neither cross nor touch.
fn is_simple(ring: &[Point; 5]) -> bool {
    sides(ring).zip(sides(ring).cycle().skip(2)).all(|(a, b)| {
        [(a, b), (b, a)].into_iter().any(|(own, other)| {
            let [from, to] = [other.from, other.to].map(|end| own.step().cross(end - own.from));
            let is_beyond = |end: Point| (own.nearest(end) - end).length() > EPSILON;
            from.min(to) > EPSILON
                || from.max(to) < -EPSILON
                || (from.abs().max(to.abs()) <= EPSILON
                    && is_beyond(other.from)
                    && is_beyond(other.to))
        })
    })
}

/// The polygon, rotated so that a lattice figure has whole coordinates.
fn silhouette(sides: &[Side]) -> Option<Silhouette> {
    let mut heading = i32::from(sides[0].0[0] == 0);
    let mut at = [Surd::from_integer(0); 2];
    let ring = sides.iter().map(|&([a, b], turn)| {
        let (from, direction) = (at, DIRECTIONS[heading.rem_euclid(8) as usize]);
        let length = Surd::new(a.into(), b.into(), 1);
        let count = if heading % 2 == 0 {
            length
        } else {
            length / Surd::ROOT_2
        };
        at = [0, 1].map(|axis| from[axis] + count * Surd::from_integer(direction[axis]));
        heading += turn;
        from
    });
    Silhouette::from_exact_ring(ring.collect())
}

/// The candidates that `set` can make.
pub(super) fn feasible(all: Polygons, set: &PieceSet) -> Result<Vec<Silhouette>, EnumerateError> {
    let too_large = EnumerateError::TooLarge("a figure could not be searched to the end");
    let mut made = Vec::new();
    for (_, sides) in all {
        let shape = silhouette(&sides).ok_or(too_large.clone())?;
        let figure = shape
            .exact()
            .and_then(|outline| ExactFigure::new(outline, set));
        let mut budget = Budget::new(MAX_PLACEMENTS, crate::work::MAX_WORK);
        let outcome = figure.and_then(|figure| {
            figure.search(true, &mut budget, &mut |_| ControlFlow::Break(Halt::Done))
        });
        match outcome {
            Some((ControlFlow::Break(Halt::Done), _)) => made.push(shape),
            Some((ControlFlow::Continue(()), _)) => {}
            _ => return Err(too_large),
        }
    }
    Ok(made)
}

#[test]
fn sixteen_triangles_make_twenty_convex_polygons() {
    assert_eq!(convex(8.0).len(), 20);
}

//! Normalising rings, which may overlap and run either way, into one boundary with the inside on
//! its left.

use super::SilhouetteError;
use super::intersections::{self, Contact};
use crate::Point;
use crate::geometry::overlay::{FillRule, fill};
use crate::geometry::{Frame, Segment, sides, signed_area};

/// How far to either side of an edge the inside is probed, as a share of the figure's diagonal.
const PROBE: f64 = 1e-7;
/// The quick check for an outline that needs no repair is quadratic, so larger ones skip it.
const QUICK_CHECK_SIDES: usize = 256;
/// A ring counts as crossing itself once this fraction of its area lies in loops. Smaller loops
/// come from imprecise drawing where parts meet in a point.
const LOOP_SHARE: f64 = 1e-3;

type Ring = Vec<Point>;

/// The boundary of the union of `polygons`, and which of their rings ran the wrong way. `frame`
/// maps the figure to about unit size.
pub(super) fn boundary(
    polygons: Vec<Vec<Ring>>,
    frame: Frame,
) -> Result<(Vec<Ring>, Vec<bool>), SilhouetteError> {
    let (mut rings, mut scaled, mut reversed) = (Vec::new(), Vec::new(), Vec::new());
    for mut polygon in polygons {
        let mut copies: Vec<Ring> = (polygon.iter())
            .map(|ring| ring.iter().map(|&point| frame.to_legs(point)).collect())
            .collect();
        for (index, reverse) in wrongly_wound(&copies).into_iter().enumerate() {
            if reverse {
                polygon[index].reverse();
                copies[index].reverse();
            }
            reversed.push(reverse);
        }
        rings.extend(polygon);
        scaled.extend(copies);
    }
    if is_valid_boundary(&scaled) {
        return Ok((rings, reversed));
    }
    for ring in &scaled {
        check_ring(ring, frame)?;
    }
    let to_input = |ring: Ring| {
        ring.into_iter()
            .map(|point| frame.to_input(point))
            .collect()
    };
    let union = fill(&scaled, FillRule::Positive).into_iter().map(to_input);
    Ok((union.collect(), reversed))
}

/// Which rings must be reversed so that those at an odd depth of nesting run clockwise.
fn wrongly_wound(rings: &[Ring]) -> Vec<bool> {
    let areas: Vec<f64> = rings.iter().map(|ring| signed_area(ring)).collect();
    let encloses = |outer: usize, inner: usize| {
        let mut samples = sides(&rings[inner]).step_by(rings[inner].len().div_ceil(32));
        areas[outer].abs() > areas[inner].abs() * (1.0 + PROBE)
            && samples
                .all(|side| winding(sides(&rings[outer]), beside(side, areas[inner].signum())) != 0)
    };
    let is_hole = |inner| {
        (0..rings.len())
            .filter(|&outer| encloses(outer, inner))
            .count()
            % 2
            == 1
    };
    (0..rings.len())
        .map(|ring| is_hole(ring) != (areas[ring] < 0.0))
        .collect()
}

/// A point just left of the middle of `side`, or just right of it if `sign` is negative.
fn beside(side: Segment, sign: f64) -> Point {
    side.at(0.5) + side.step().unit().left() * (PROBE * sign)
}

/// The winding number of `sides` round `point`.
fn winding(sides: impl Iterator<Item = Segment>, point: Point) -> i32 {
    sides.map(|side| side.winding(point)).sum()
}

/// Whether the rings already are a boundary. Then they are kept as they are, since a union
/// moves points by about a billionth of the figure.
fn is_valid_boundary(rings: &[Ring]) -> bool {
    let all: Vec<Segment> = rings.iter().flat_map(|ring| sides(ring)).collect();
    let separates = |&side: &Segment| {
        [1.0, -1.0].map(|sign| winding(all.iter().copied(), beside(side, sign))) == [1, 0]
    };
    all.len() <= QUICK_CHECK_SIDES
        && all.iter().all(separates)
        && intersections::find(&all, |_, contact, _| {
            (contact > Contact::Touch).then_some(())
        })
        .is_none()
}

/// Refuses a ring that is flat or crosses itself.
fn check_ring(ring: &Ring, frame: Frame) -> Result<(), SilhouetteError> {
    let filled = fill(std::slice::from_ref(ring), FillRule::NonZero);
    let area: f64 = filled.iter().map(|ring| signed_area(ring)).sum();
    if area < PROBE * PROBE {
        return Err(SilhouetteError::Flat(frame.to_input(ring[0])));
    }
    if (signed_area(ring).abs() - area).abs() <= LOOP_SHARE * area {
        return Ok(());
    }
    let all: Vec<Segment> = sides(ring).collect();
    let meeting = |least: Contact| {
        intersections::find(&all, |[a, b], contact, at| {
            let neighbours = [1, all.len() - 1].contains(&a.abs_diff(b));
            (contact >= least && !neighbours).then_some(at)
        })
    };
    let at = meeting(Contact::Cross).or_else(|| meeting(Contact::Touch));
    Err(SilhouetteError::SelfCrossing(
        frame.to_input(at.unwrap_or(ring[0])),
    ))
}

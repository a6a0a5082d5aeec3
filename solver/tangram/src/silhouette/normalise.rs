//! Normalising rings, which may overlap and run either way, into one boundary with the inside on
//! its left.

use std::ops::Range;

use super::intersections::{self, Contact};
use super::{SilhouetteError, specks};
use crate::Point;
use crate::geometry::overlay::{FillRule, fill, union};
use crate::geometry::{Frame, Segment, all_sides, bounds, sides, signed_area};
use crate::work::Work;

/// How far to either side of an edge the inside is probed, as a share of the figure's diagonal.
const PROBE: f64 = 1e-7;
/// The quick check for an outline that needs no repair is quadratic, so larger ones skip it.
const QUICK_CHECK_SIDES: usize = 256;
/// A ring counts as crossing itself once this fraction of its area lies in loops. Smaller loops
/// come from imprecise drawing where parts meet in a point.
const LOOP_SHARE: f64 = 1e-3;
/// Two rings count as overlapping once they share this fraction of the smaller one's area.
const OVERLAP_SHARE: f64 = 1e-3;
/// Holes are clipped to their polygon once they overhang by this fraction of its area.
const OVERHANG_SHARE: f64 = 1e-6;

type Ring = Vec<Point>;

/// What the rings of a polygon may be, after the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaterRings {
    /// Holes or parts, as their nesting says.
    Any,
    /// Holes, or parts that are clear of the rest of the polygon.
    HolesOrClear,
    Holes,
}

pub(super) enum Boundary {
    Found {
        rings: Vec<Ring>,
        /// Whether each ring that is not empty ran the wrong way.
        reversed: Vec<bool>,
    },
    /// The indices of the polygon and ring of each speck, which must be dropped first.
    HasSpecks(Vec<[usize; 2]>),
}

/// A figure's rings, wound so that the inside is on their left and scaled to about unit size.
struct Figure<'a> {
    rings: Vec<Ring>,
    /// The indices of each ring's polygon, and of the ring within it.
    places: Vec<[usize; 2]>,
    reversed: Vec<bool>,
    frame: Frame,
    work: &'a Work,
}

/// The boundary of the union of `polygons`. `frame` maps the figure to about unit size.
pub(super) fn boundary(
    polygons: Vec<Vec<Ring>>,
    frame: Frame,
    later: LaterRings,
    work: &Work,
) -> Result<Boundary, SilhouetteError> {
    let (mut rings, mut scaled) = (Vec::new(), Vec::<Ring>::new());
    let (mut places, mut reversed) = (Vec::new(), Vec::new());
    for (polygon, own) in polygons.into_iter().enumerate() {
        let first = rings.len();
        for (index, ring) in own.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            scaled.push(ring.iter().map(|&point| frame.to_legs(point)).collect());
            places.push([polygon, index]);
            rings.push(ring);
        }
        for (index, reverse) in (first..).zip(wrongly_wound(&scaled[first..])) {
            if reverse {
                rings[index].reverse();
                scaled[index].reverse();
            }
            reversed.push(reverse);
        }
    }
    let figure = Figure {
        rings: scaled,
        places,
        reversed,
        frame,
        work,
    };
    let is_valid = is_valid_boundary(&figure.rings);
    if !is_valid {
        let specks = figure.check_rings()?;
        if !specks.is_empty() {
            return Ok(Boundary::HasSpecks(specks));
        }
    }
    match later {
        LaterRings::Holes => figure.check_holes()?,
        LaterRings::HolesOrClear if !is_valid => figure.check_parts_are_clear()?,
        _ => {}
    }
    if !is_valid {
        rings = figure.union()?;
        (rings.iter_mut().flatten()).for_each(|point| *point = frame.to_input(*point));
    }
    let reversed = figure.reversed;
    Ok(Boundary::Found { rings, reversed })
}

fn area(rings: &[Ring]) -> f64 {
    rings.iter().map(|ring| signed_area(ring)).sum()
}

impl Figure<'_> {
    fn fill(&self, rings: &[Ring], rule: FillRule) -> Result<Vec<Ring>, SilhouetteError> {
        fill(rings, rule, self.work).ok_or(SilhouetteError::TooTangled)
    }

    /// The range of each polygon's rings.
    fn polygons(&self) -> impl Iterator<Item = Range<usize>> {
        let polygons = self.places.chunk_by(|a, b| a[0] == b[0]);
        polygons.scan(0, |end, rings| {
            *end += rings.len();
            Some(*end - rings.len()..*end)
        })
    }

    /// Refuses a ring that is flat or crosses itself. If all such rings are specks, gives their
    /// places instead.
    fn check_rings(&self) -> Result<Vec<[usize; 2]>, SilhouetteError> {
        let (mut sound, mut faulty) = (Vec::new(), Vec::new());
        for (ring, &place) in self.rings.iter().zip(&self.places) {
            let filled = area(&self.fill(std::slice::from_ref(ring), FillRule::NonZero)?);
            let is_flat = filled < PROBE * PROBE;
            match !is_flat && (signed_area(ring).abs() - filled).abs() <= LOOP_SHARE * filled {
                true => sound.push(ring),
                false => faulty.push((ring, place, filled, is_flat)),
            }
        }
        let speck = |(ring, place, filled, is_flat): (&Ring, _, _, _)| {
            if specks::is_speck(ring, filled, &sound, self.work) {
                Ok(place)
            } else if is_flat {
                Err(SilhouetteError::Flat(self.frame.to_input(ring[0])))
            } else {
                Err(self_crossing(ring, self.frame))
            }
        };
        faulty.into_iter().map(speck).collect()
    }

    /// Whether a ring follows its polygon's first, but its nesting does not make it a hole. The
    /// nesting of a sliver cannot be told, and does not matter.
    fn is_later_part(&self, index: usize) -> bool {
        let ring = &self.rings[index];
        self.places[index][1] > 0 && {
            let area = signed_area(ring);
            area > 0.0 && !specks::is_thin(ring, area, PROBE)
        }
    }

    fn stray_hole(&self, index: usize) -> SilhouetteError {
        let ([polygon, ring], points) = (self.places[index], &self.rings[index]);
        let first = usize::from(self.reversed[index]) * (points.len() - 1);
        SilhouetteError::StrayHole {
            polygon: polygon + 1,
            ring: ring + 1,
            at: self.frame.to_input(points[first]),
        }
    }

    fn check_holes(&self) -> Result<(), SilhouetteError> {
        let stray = (0..self.rings.len()).find(|&index| self.is_later_part(index));
        stray.map_or(Ok(()), |index| Err(self.stray_hole(index)))
    }

    /// Refuses a later ring that is no hole and overlaps its polygon, as a protruding hole does.
    fn check_parts_are_clear(&self) -> Result<(), SilhouetteError> {
        for polygon in self.polygons() {
            let parts = Vec::from_iter(polygon.clone().filter(|&it| self.is_later_part(it)));
            if parts.is_empty() {
                continue;
            }
            // A clockwise ring round everything leaves only what is covered twice.
            let around = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0]].map(Point::from);
            let rings = [&self.rings[polygon], &[around.to_vec()]].concat();
            let measure = |ring: &Ring| (signed_area(ring), bounds(ring.iter().copied()));
            let parts = Vec::from_iter(parts.iter().map(|&it| (it, measure(&self.rings[it]))));
            for (shared, [from, to]) in self.fill(&rings, FillRule::Positive)?.iter().map(measure) {
                let holders = parts.iter().filter(|(_, (_, [low, high]))| {
                    let margins = [from - *low, *high - to];
                    margins.iter().all(|it| it.x.min(it.y) > -PROBE)
                });
                if let Some(&(index, (own, _))) = holders.min_by(|a, b| a.1.0.total_cmp(&b.1.0))
                    && shared > OVERLAP_SHARE * own.min(signed_area(&rings[0]).abs())
                {
                    return Err(self.stray_hole(index));
                }
            }
        }
        Ok(())
    }

    fn union(&self) -> Result<Vec<Ring>, SilhouetteError> {
        let mut all = Vec::new();
        for polygon in self.polygons() {
            let rings = &self.rings[polygon];
            // Holes that overhang their shell or each other must not cut into another polygon.
            if (2..self.rings.len()).contains(&rings.len()) {
                let clipped = self.fill(rings, FillRule::Positive)?;
                if area(&clipped) > (1.0 + OVERHANG_SHARE) * area(rings) {
                    all.push(clipped);
                    continue;
                }
            }
            all.push(rings.to_vec());
        }
        union(&all, self.work).ok_or(SilhouetteError::TooTangled)
    }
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
    let all = all_sides(rings);
    let separates = |&side: &Segment| {
        [1.0, -1.0].map(|sign| winding(all.iter().copied(), beside(side, sign))) == [1, 0]
    };
    let mut contacts = 0;
    let mut is_too_close = |_, contact, _| {
        contacts += 1;
        (contact > Contact::Touch).then_some(())
    };
    if all.len() > QUICK_CHECK_SIDES || intersections::find(&all, &mut is_too_close).is_some() {
        return false;
    }
    // If each side meets only its two neighbours, all the sides of a ring separate alike.
    match contacts == all.len() {
        true => rings
            .iter()
            .filter_map(|ring| sides(ring).next())
            .all(|it| separates(&it)),
        false => all.iter().all(separates),
    }
}

/// The error for a ring that crosses itself, with the place if that can be found.
fn self_crossing(ring: &Ring, frame: Frame) -> SilhouetteError {
    let all: Vec<Segment> = sides(ring).collect();
    let meeting = |least: Contact| {
        intersections::find(&all, |[a, b], contact, at| {
            let neighbours = [1, all.len() - 1].contains(&a.abs_diff(b));
            (contact >= least && !neighbours).then_some(at)
        })
    };
    let at = meeting(Contact::Cross).or_else(|| meeting(Contact::Touch));
    at.map_or(SilhouetteError::TooTangled, |at| {
        SilhouetteError::SelfCrossing(frame.to_input(at))
    })
}

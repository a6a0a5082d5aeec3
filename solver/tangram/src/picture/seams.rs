//! From the blobs of one figure to the silhouettes that they may stand for.
//!
//! Seams arise in three ways: the pieces were pulled apart, each was drawn with a margin, or lines
//! were drawn between them. These call for the parts as they are, grown by half a seam, or with the
//! seams closed (Serra, 1982, *Image Analysis and Mathematical Morphology*). The parts' areas tell
//! which is likeliest, since each must be that of some pieces.

use super::blob::Blob;
use super::ink::Ink;
use crate::geometry::line_fit::straighten;
use crate::geometry::overlay::offset;
use crate::geometry::shape::{Strip, strips, weighted_quantile};
use crate::geometry::simplify::simplify;
use crate::geometry::{all_sides, perimeter, signed_area};
use crate::work::{MAX_WORK, Work};
use crate::{Fill, PieceSet, Point, Silhouette, SilhouetteError};

/// The widest seam, in legs.
pub(crate) const MAX_SEAM: f64 = 0.15;
/// With such seams the parts are smaller, and so is the leg that their area gives.
const MAX_MEASURED_SEAM: f64 = 1.27 * MAX_SEAM;
/// A smaller hole in an image, in square legs, is dirt.
const PINHOLE: f64 = 0.0064;
/// How far a contour may be from the true edge in a clean and in a speckled image, in legs, if
/// that is more than a pixel.
const CLEAN_NOISE: f64 = 0.0125;
const SPECKLED_NOISE: f64 = 0.04;

type Rings = Vec<Vec<Point>>;

/// The polygon that a contour is a tracing of. A vector drawing has no `noise`.
pub(super) fn straightened(ring: &[Point], noise: f64) -> Vec<Point> {
    match noise > 0.0 {
        true => straighten(ring, noise),
        false => ring.to_vec(),
    }
}

/// An offset without the tiny sides that would grow into spurs, or that its own rounding leaves.
pub(super) fn moved_out(rings: &[Vec<Point>], distance: f64, work: &Work) -> Option<Rings> {
    let tidy = |rings: &[Vec<Point>]| {
        let simplified = rings
            .iter()
            .map(|ring| simplify(ring, 0.05 * distance.abs()));
        Rings::from_iter(simplified.filter(|ring| ring.len() > 2))
    };
    Some(tidy(&offset(&tidy(rings), distance, work)?))
}

/// The figure as it is drawn, without dirt and labels.
pub(super) fn as_drawn(
    blobs: &[&Blob],
    ink: &Ink,
    pieces: &PieceSet,
) -> Result<Silhouette, SilhouetteError> {
    let square_leg = blobs.iter().map(|it| it.area).sum::<f64>() / pieces.area();
    let is_dirt = |ring: &[Point]| {
        let area = -signed_area(ring) / square_leg;
        let is_thin = 2.0 * area < 0.07 * perimeter(ring) / square_leg.sqrt();
        let is_letter = || is_thin && simplify(ring, 0.01 * square_leg.sqrt()).len() > 7;
        area > 0.0 && ((ink.pixel > 0.0 && area < PINHOLE) || (area < 0.1 && is_letter()))
    };
    let dirt = blobs
        .iter()
        .flat_map(|it| &it.rings)
        .filter(|it| is_dirt(it));
    // Where there are specks, some of them lie on the edge.
    let share = match ink.specks + dirt.count() > 10 {
        true => SPECKLED_NOISE,
        false => CLEAN_NOISE,
    };
    let noise = (share * square_leg.sqrt()).max(ink.pixel) * f64::from(ink.pixel > 0.0);
    let (work, mut fills) = (Work::new(MAX_WORK / 8), Vec::new());
    for blob in blobs {
        let kept = blob
            .traced
            .iter()
            .zip(&blob.rings)
            .filter(|it| !is_dirt(it.1));
        let mut rings = Vec::from_iter(kept.map(|it| straightened(it.0, noise)));
        rings.retain(|ring| ring.len() > 2);
        if blob.line_width > 0.0 {
            rings = moved_out(&rings, -blob.line_width / 2.0, &work).unwrap_or(rings);
        }
        fills.push(Fill::NonZero(rings));
    }
    // Restored tips may overlap a little where parts meet in a point.
    let mut silhouette = Silhouette::from_fills(&fills)?;
    silhouette.pixel_size = ink.pixel;
    Ok(silhouette)
}

/// The gaps between sides that run along each other, in legs. Each is there once.
pub(crate) fn seams(silhouette: &Silhouette, leg: f64, max_width: f64) -> Vec<Strip> {
    let plain = |ring: &Vec<Point>| match ring.len() > 50 {
        true => simplify(ring, 0.01 * leg),
        false => ring.clone(),
    };
    let rings = Vec::from_iter(silhouette.rings().iter().map(plain));
    let all = all_sides(&rings);
    let found = strips(&all, &all, max_width * leg).into_iter();
    let in_legs = found.filter(|it| it.width <= 0.0).map(|it| Strip {
        width: -it.width / leg,
        length: it.length / leg / 2.0,
    });
    in_legs.collect()
}

impl Silhouette {
    /// With each side moved outwards by each of `steps` in turn. `None` if that is too much work.
    pub(super) fn offset(&self, steps: &[f64]) -> Option<Self> {
        let work = Work::new(MAX_WORK / 8);
        let moved = |rings: Rings, &step: &f64| moved_out(&rings, step, &work);
        let rings = steps.iter().try_fold(self.rings().to_vec(), moved)?;
        let mut silhouette = Self::from_boundary(rings).ok()?;
        silhouette.pixel_size = self.pixel_size;
        Some(silhouette)
    }

    /// The silhouette with every seam and crack up to `width` across filled in, as a puzzle shows
    /// it. Holes that are wider stay. One with thousands of crowded sides is left as it is.
    ///
    /// ```
    /// let halves = "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((2.1 0, 4 0, 4 2, 2.1 2)))";
    /// let halves: parlor_tangram::Silhouette = halves.parse()?;
    /// assert_eq!(halves.without_seams(0.15).rings().len(), 1);
    /// # Ok::<(), parlor_tangram::SilhouetteError>(())
    /// ```
    #[must_use]
    pub fn without_seams(&self, width: f64) -> Self {
        let [low, high] = self.bounds();
        let is_apt = width > 1e3 * self.rounding() && width < (high - low).length();
        let is_apt = is_apt && !seams(self, width / MAX_SEAM, MAX_SEAM).is_empty();
        let closed = is_apt.then(|| self.offset(&[width / 2.0, -width / 2.0]));
        closed.flatten().unwrap_or_else(|| self.clone())
    }
}

/// The silhouettes that `drawn` may stand for, likeliest first, and how uneven its seams are.
pub(super) fn readings(drawn: Silhouette, pieces: &PieceSet) -> (Vec<Silhouette>, f64) {
    let leg = (drawn.area() / pieces.area()).sqrt();
    let seams = seams(&drawn, leg, MAX_MEASURED_SEAM);
    let width = |share| weighted_quantile(seams.iter().map(|it| (it.width, it.length)), share);
    let length: f64 = seams.iter().map(|it| it.length).sum();
    let usual = width(0.5).filter(|_| length > 0.3).unwrap_or(0.0);
    let widest = width(0.95).filter(|_| length > 0.3).unwrap_or(0.0);
    let parts = Vec::from_iter(drawn.parts().iter().map(|rings| Part::new(rings, leg)));
    let is_in_pieces = 3 * parts.len() > 2 * pieces.pieces().count();
    let sums = subset_sums(pieces);
    let misfit = |margin: f64| area_misfit(&parts, margin, &sums);
    // A margin of half a seam gets the benefit of the doubt over one that only the areas suggest.
    let mut margins = vec![(misfit(0.0) - 0.01, 0.0)];
    if usual > 0.012 && parts.len() > 2 {
        margins.push((misfit(usual / 2.0) - 0.02, usual / 2.0));
    }
    let steps = (3..=20).map(|step| MAX_MEASURED_SEAM / 40.0 * f64::from(step));
    let best = steps
        .map(|it| (misfit(it), it))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let is_new = |it: &(f64, f64)| {
        margins
            .iter()
            .all(|old| it.0 < old.0 && (it.1 - old.1).abs() > 0.008)
    };
    margins.extend(best.filter(|it| is_in_pieces && is_new(it)));
    margins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let grown = |&(_, margin): &(f64, f64)| match margin > 0.0 {
        // Going further and back closes the hairlines that are left.
        true => drawn.offset(&[(margin + 0.015) * leg, -0.015 * leg]),
        false => Some(drawn.clone()),
    };
    let mut all = Vec::from_iter(margins.iter().filter_map(grown));
    if widest > 0.012 {
        all.push(drawn.without_seams((widest + 0.02) * leg));
    }
    let spread = width(0.75).zip(width(0.25)).filter(|_| is_in_pieces);
    (all, spread.map_or(0.0, |(wide, narrow)| wide - narrow))
}

/// A part's area when its sides are moved out by d is `area + perimeter d + corners d²`.
struct Part {
    area: f64,
    perimeter: f64,
    corners: f64,
}

impl Part {
    fn new(rings: &[&[Point]], leg: f64) -> Self {
        let area = rings.iter().map(|it| signed_area(it)).sum::<f64>() / leg / leg;
        let perimeter = rings.iter().map(|it| perimeter(it)).sum::<f64>() / leg;
        Self {
            area,
            perimeter,
            corners: (perimeter * perimeter / (4.0 * area)).min(6.0),
        }
    }
}

/// The areas that some of the pieces add up to, in order.
fn subset_sums(pieces: &PieceSet) -> Vec<f64> {
    let mut sums = vec![0.0];
    for piece in pieces.pieces() {
        sums.extend(Vec::from_iter(sums.iter().map(|sum| sum + piece.area())));
        sums.sort_by(f64::total_cmp);
        sums.dedup_by(|a, b| *a - *b < 0.01);
    }
    sums.split_off(1)
}

/// How far the parts are from having the areas of pieces, once they are grown by `margin`.
fn area_misfit(parts: &[Part], margin: f64, sums: &[f64]) -> f64 {
    let grown = |it: &Part| it.area + (it.perimeter + it.corners * margin) * margin;
    let scale = sums[sums.len() - 1] / parts.iter().map(grown).sum::<f64>();
    let misfit = |part: &Part| {
        let errors = sums.iter().map(|sum| (grown(part) * scale - sum).abs());
        errors.fold(f64::INFINITY, f64::min)
    };
    parts.iter().map(misfit).sum()
}

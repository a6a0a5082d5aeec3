//! Filling in figures that are drawn in lines, with or without the lines between pieces.
//!
//! The lines divide a figure into *cells*. A cell that has only a line between it and the outside
//! belongs to the figure. Any other is a hole, unless it is needed to make up the pieces.

use super::blob::{Blob, is_convex, main_corners};
use super::seams::{moved_out, straightened};
use crate::geometry::shape::{contains, strips, weighted_quantile};
use crate::geometry::{Segment, perimeter, sides, signed_area};
use crate::{PieceSet, Point};

/// The widest line, as a share of the square root of a figure's area. It is 0.18 legs.
const MAX_LINE: f64 = 0.065;
/// A cell may differ from its piece's area by this share.
const AREA_SLACK: f64 = 0.16;
/// A blob with more holes is a texture, and is left as it is.
const MAX_CELLS: usize = 200;

/// `blobs`, largest first, with each drawing in lines made solid.
pub(super) fn filled(blobs: Vec<Blob>, pieces: &PieceSet, pixel: f64) -> Vec<Blob> {
    let widest = MAX_LINE * blobs.first().map_or(0.0, |it| it.filled.sqrt());
    let mut done: Vec<Blob> = Vec::new();
    for blob in blobs {
        let blob = fill(&blob, widest, pieces, pixel).unwrap_or(blob);
        let is_around =
            |it: &&mut Blob| it.line_width > 0.0 && it.holds(&blob) && !is_in_hole(it, &blob);
        match done.iter_mut().find(is_around) {
            // A ring inside an outline is a hole, unless it is as small as a letter.
            Some(outer) if blob.line_width > 0.0 && blob.is_angular() => {
                let mut rings = outer.traced.clone();
                rings.extend(blob.inner_edge(pixel));
                *outer = Blob {
                    line_width: outer.line_width,
                    ..Blob::new(rings, pixel)
                };
            }
            // A label, or a piece that is shown as a hint.
            Some(_) if blob.is_simple() => {}
            _ => done.push(blob),
        }
    }
    done
}

fn is_in_hole(outer: &Blob, blob: &Blob) -> bool {
    let mut holes = outer.rings[1..].iter();
    holes.any(|hole| contains(hole, blob.inner_point()))
}

impl Blob {
    /// The inner edge of the line round a filled blob, as a hole.
    fn inner_edge(&self, pixel: f64) -> Vec<Vec<Point>> {
        let outer = [straightened(&self.traced[0], pixel)];
        let inner = moved_out(&outer, -self.line_width, &Default::default());
        // Contours are taken to have a point for each pixel.
        let traced = |ring: Vec<Point>| {
            let steps = sides(&ring).flat_map(|side| {
                let count = if pixel > 0.0 {
                    (side.step().length() / pixel).ceil()
                } else {
                    1.0
                };
                (0..count as u32).map(move |step| side.at(f64::from(step) / count))
            });
            Vec::from_iter(Vec::from_iter(steps).into_iter().rev())
        };
        inner.into_iter().flatten().map(traced).collect()
    }
}

/// `None` if the blob has no cell that only a line parts from the outside.
fn fill(blob: &Blob, widest: f64, pieces: &PieceSet, pixel: f64) -> Option<Blob> {
    let (size, holes) = (blob.filled.sqrt(), &blob.rings[1..]);
    if holes.is_empty() || holes.len() > MAX_CELLS {
        return None;
    }
    let outer: Vec<Segment> = sides(&blob.rings[0]).collect();
    let widest = widest.min(0.2 * size).max(3.0 * pixel);
    let mut lines = Vec::new();
    let is_at_edge = |hole: &Vec<Point>| {
        let mut walls = strips(&Vec::from_iter(sides(hole)), &outer, widest);
        walls.retain(|it| it.width > 0.0);
        let length: f64 = walls.iter().map(|it| it.length).sum();
        let is_wide = -2.0 * signed_area(hole) / perimeter(hole) > 0.04 * size;
        let is_at_edge = is_wide && length > (0.07 * size).max(0.07 * perimeter(hole));
        lines.extend(
            walls
                .iter()
                .filter(|_| is_at_edge)
                .map(|it| (it.width, it.length)),
        );
        is_at_edge
    };
    let mut is_inside = Vec::from_iter(holes.iter().map(is_at_edge));
    let line_width = weighted_quantile(lines, 0.5)?;
    let at_edge = is_inside.clone();
    if blob.thickness() < 2.0 * line_width + pixel {
        let cells = Vec::from_iter(
            blob.traced[1..]
                .iter()
                .map(|hole| Cell::new(hole, line_width, pixel)),
        );
        choose_cells(&cells, &mut is_inside, pieces);
    }
    let has_doubtful_holes = is_inside != at_edge && is_inside.contains(&false);
    let kept = blob.traced[1..].iter().zip(is_inside).filter(|it| !it.1);
    let rings = [&blob.traced[0]].into_iter().chain(kept.map(|it| it.0));
    Some(Blob {
        line_width,
        has_doubtful_holes,
        ..Blob::new(rings.cloned().collect(), pixel)
    })
}

/// What a cell or a piece is compared by.
struct Cell {
    /// Up to the middle of the lines.
    area: f64,
    /// 0 if it is not convex.
    corners: usize,
    /// The perimeter over the square root of the area.
    elongation: f64,
}

impl Cell {
    fn new(ring: &[Point], line_width: f64, pixel: f64) -> Self {
        let corners = main_corners(ring, pixel);
        let (area, length) = (signed_area(ring).abs(), perimeter(&corners));
        let elongation = length / area.sqrt();
        Self {
            // Exact for a polygon whose sides all touch one circle.
            area: area * (1.0 + line_width * length / (4.0 * area)).powi(2),
            corners: usize::from(is_convex(ring)) * corners.len(),
            elongation,
        }
    }

    /// How unlike `piece` it is, if they may be the same.
    fn misfit(&self, piece: &Self, square_leg: f64) -> Option<f64> {
        let area = (self.area / square_leg / piece.area - 1.0).abs();
        let shape = (self.elongation / piece.elongation - 1.0).abs();
        let corners = self.corners.abs_diff(piece.corners);
        (area < AREA_SLACK && shape < 0.1 && corners <= 1)
            .then_some(area + shape + 0.1 * corners as f64)
    }
}

/// Marks the inner cells that are pieces or that belong to a grid.
fn choose_cells(cells: &[Cell], is_inside: &mut [bool], pieces: &PieceSet) {
    let pieces = Vec::from_iter(pieces.pieces().map(|it| Cell::new(it.outline(), 0.0, 0.0)));
    let at_edge = || {
        cells
            .iter()
            .zip(&*is_inside)
            .filter(|it| *it.1)
            .map(|it| it.0)
    };
    let largest = at_edge().map(|it| it.area).fold(0.0, f64::max);
    // The cells that are pieces at one scale, if all those at the edge are.
    let matched = |square_leg: f64| {
        let pairs = (0..cells.len()).flat_map(|cell| (0..pieces.len()).map(move |it| (cell, it)));
        let ranked = pairs.filter_map(|(cell, piece)| {
            let misfit = cells[cell].misfit(&pieces[piece], square_leg)?;
            Some((misfit + f64::from(!is_inside[cell]), cell, piece))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut chosen, mut is_used) = (vec![false; cells.len()], vec![false; pieces.len()]);
        for (_, cell, piece) in ranked {
            if !chosen[cell] && !is_used[piece] {
                (chosen[cell], is_used[piece]) = (true, true);
            }
        }
        (chosen.iter().zip(&*is_inside))
            .all(|(chosen, at_edge)| chosen >= at_edge)
            .then_some(chosen)
    };
    let choices = pieces
        .iter()
        .filter_map(|piece| matched(largest / piece.area));
    let best = choices.max_by_key(|chosen| chosen.iter().filter(|&&it| it).count());
    let is_grid = at_edge().count() > 3 && at_edge().all(|it| it.area > 0.4 * largest);
    let is_pieced = at_edge().count() > 2 && cells.len() <= pieces.len();
    match best {
        Some(chosen) => is_inside.copy_from_slice(&chosen),
        // The pieces of some other set, or roughly drawn ones.
        None if is_pieced && cells.iter().all(|it| it.corners > 0) => is_inside.fill(true),
        None if is_grid => {
            let is_small = |cell: &Cell| cell.area < (1.0 + AREA_SLACK) * largest;
            (is_inside.iter_mut().zip(cells)).for_each(|(it, cell)| *it |= is_small(cell));
        }
        None => {}
    }
}

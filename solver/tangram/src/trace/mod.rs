//! Silhouettes from pixels, in three steps: threshold the image, trace contours by marching
//! squares, and fit straight lines to them.
//!
//! The constants are heuristic. They were chosen by trial and not optimised, and the rates that
//! they give on real and generated figures are in `docs/tangram-searches.md`.

mod contour;
mod foreground;

use crate::geometry::line_fit::straighten;
use crate::geometry::signed_area;
use crate::{Fill, PieceSet, Silhouette, SilhouetteError};
use foreground::Foreground;

/// Smaller specks and pinholes than these are dirt. In square legs: the small triangle has 0.5.
const SPECK: f64 = 0.032;
const PINHOLE: f64 = 0.0064;
/// How far a contour may be from the true edge in a clean and in a speckled image, in legs, if
/// that is more than a pixel.
const CLEAN_NOISE: f64 = 0.0125;
const SPECKLED_NOISE: f64 = 0.04;
/// The most pixel sides that the contours may follow. A square 7,000 pixels across has 28,000.
const MAX_POINTS: usize = 1_000_000;

impl Silhouette {
    /// As [`from_rgba`](Self::from_rgba), for an image with one byte a pixel.
    pub fn from_grey(width: usize, grey: &[u8]) -> Result<Self, SilhouetteError> {
        let pixels: Vec<[u8; 4]> = grey.iter().map(|&it| [it, it, it, u8::MAX]).collect();
        Self::from_rgba(width, pixels.as_flattened())
    }

    /// Whatever stands out from the background of an image, with straight lines fitted to its
    /// edges.
    ///
    /// `rgba` has four bytes a pixel, row by row. The background is the colour of the border.
    /// Coordinates are pixels from the top-left corner, y down.
    ///
    /// The figure is taken to be made of the tangram's pieces. For others, use
    /// [`from_rgba_with_pieces`](Self::from_rgba_with_pieces).
    pub fn from_rgba(width: usize, rgba: &[u8]) -> Result<Self, SilhouetteError> {
        Self::from_rgba_with_pieces(width, rgba, &PieceSet::tangram())
    }

    /// As [`from_rgba`](Self::from_rgba), for a figure made of `pieces`. Their area gives the size
    /// of a leg in pixels, and so what is small enough to be dirt or noise.
    pub fn from_rgba_with_pieces(
        width: usize,
        rgba: &[u8],
        pieces: &PieceSet,
    ) -> Result<Self, SilhouetteError> {
        let (pixels, rest) = rgba.as_chunks();
        if pixels.is_empty() || !rest.is_empty() || !pixels.len().is_multiple_of(width) {
            return Err(SilhouetteError::PixelCount);
        }
        let foreground = Foreground::new(width, pixels).ok_or(SilhouetteError::Blank)?;
        let area = foreground.area() as f64;
        let square_leg = area / pieces.area();
        let (mut specks, mut pinholes) = (0, 0.0);
        let (mut contours, mut points) = (Vec::new(), 0);
        for ring in contour::all(&foreground, MAX_POINTS) {
            if points + ring.len() > MAX_POINTS {
                return Err(SilhouetteError::TooDetailed);
            }
            let own = signed_area(&ring);
            if own > (SPECK * square_leg).max(4.0) || -own > (PINHOLE * square_leg).max(4.0) {
                points += ring.len();
                contours.push(ring);
            } else {
                specks += usize::from(own.abs() > 2.0);
                pinholes -= own.min(0.0);
            }
        }
        // Where there are specks, some of them lie on the edge.
        let share = if specks > 10 {
            SPECKLED_NOISE
        } else {
            CLEAN_NOISE
        };
        let noise = (share * square_leg.sqrt()).max(1.0);
        let rings: Vec<_> = contours
            .iter()
            .map(|ring| straighten(ring, noise))
            .collect();
        // Something so full of holes is noise, not a figure.
        if rings.is_empty() || pinholes > 0.05 * area {
            return Err(SilhouetteError::Blank);
        }
        // Restored tips may overlap a little where parts meet in a point.
        let mut silhouette = Self::from_fills(&[Fill::NonZero(rings)])?;
        silhouette.pixel_size = 1.0;
        Ok(silhouette)
    }
}

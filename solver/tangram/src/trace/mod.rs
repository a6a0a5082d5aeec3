//! Silhouettes from pixels: what is ink, where its edge runs, and the straight lines in that edge.

mod contour;
mod ink;

use crate::geometry::signed_area;
use crate::geometry::straighten::straighten;
use crate::{Fill, Point, Silhouette, SilhouetteError};
use ink::Ink;

/// Specks and pinholes under these shares of all the ink are dirt. The small triangle has 1/16.
const SPECK: f64 = 0.004;
const PINHOLE: f64 = 0.0008;
/// How far an edge may stray by accident, in legs, if that is more than a pixel.
const CLEAN_FLAW: f64 = 0.0125;
const DIRTY_FLAW: f64 = 0.04;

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
    pub fn from_rgba(width: usize, rgba: &[u8]) -> Result<Self, SilhouetteError> {
        let (pixels, rest) = rgba.as_chunks();
        if pixels.is_empty() || !rest.is_empty() || !pixels.len().is_multiple_of(width) {
            return Err(SilhouetteError::PixelCount);
        }
        let ink = Ink::new(width, pixels).ok_or(SilhouetteError::Blank)?;
        let area = ink.area() as f64;
        let (mut specks, mut pinholes) = (0, 0.0);
        let is_solid = |ring: &Vec<Point>| {
            let own = signed_area(ring);
            let is_solid = own > (SPECK * area).max(4.0) || -own > (PINHOLE * area).max(4.0);
            specks += usize::from(!is_solid && own.abs() > 2.0);
            pinholes -= if is_solid { 0.0 } else { own.min(0.0) };
            is_solid
        };
        let contours: Vec<_> = contour::all(&ink).filter(is_solid).collect();
        // Where there are specks, some of them lie on the edge.
        let share = if specks > 10 { DIRTY_FLAW } else { CLEAN_FLAW };
        let flaw = (share * (area / 8.0).sqrt()).max(1.0);
        let rings: Vec<_> = contours.iter().map(|ring| straighten(ring, flaw)).collect();
        // Something so full of holes is noise, not a figure.
        if rings.is_empty() || pinholes > 0.05 * area {
            return Err(SilhouetteError::Blank);
        }
        // Restored tips may overlap a little where parts meet in a point.
        let mut silhouette = Self::from_fills(&[Fill::NonZero(rings)])?;
        silhouette.grain = 1.0;
        Ok(silhouette)
    }
}

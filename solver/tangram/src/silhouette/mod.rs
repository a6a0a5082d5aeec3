//! Silhouettes: checked regions of the plane.

mod contacts;
mod tidy;

use crate::geometry::{Frame, bounds, signed_area};
use crate::notation::parse_wkt;
use crate::{Point, SyntaxError};

const MAX_VERTICES: usize = 50_000;
const MAX_RINGS: usize = 1_000;
/// Keeps areas, which are squares of coordinates, within what a float can hold.
const MAX_COORDINATE: f64 = 1e100;

/// A region of the plane, perhaps with holes and in several parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    rings: Vec<Vec<Point>>,
    area: f64,
}

/// Why an outline is not a silhouette.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SilhouetteError {
    /// The text is not well-known text.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// There is nothing to fill.
    #[error("the silhouette is empty")]
    Empty,
    /// A ring whose points lie on one line.
    #[error("the ring that starts at {0} is flat: it encloses no area")]
    Flat(Point),
    /// A ring that crosses itself, so that its inside is unclear.
    #[error("the outline crosses itself at {0}")]
    SelfCrossing(Point),
    /// A coordinate that is infinite, not a number, or absurdly large.
    #[error("the coordinate {0:e} is out of range")]
    Coordinate(f64),
    /// More detail than any silhouette of seven pieces needs.
    #[error("the outline has more than {MAX_VERTICES} vertices or {MAX_RINGS} rings")]
    TooDetailed,
}

impl Silhouette {
    /// The region inside `rings`, which may run either way and need not repeat their first point.
    ///
    /// A ring inside another is a hole. Parts that overlap or share an edge are joined.
    pub fn from_rings(rings: Vec<Vec<Point>>) -> Result<Self, SilhouetteError> {
        Self::from_polygons(vec![rings])
    }

    /// The union of the polygons in well-known text: a `POLYGON`, a `MULTIPOLYGON`, or a
    /// `GEOMETRYCOLLECTION` of them.
    pub fn from_wkt(text: &str) -> Result<Self, SilhouetteError> {
        Self::from_polygons(parse_wkt(text)?)
    }

    /// The union of `polygons`, each read as by [`from_rings`](Self::from_rings).
    pub fn from_polygons(mut polygons: Vec<Vec<Vec<Point>>>) -> Result<Self, SilhouetteError> {
        for polygon in &mut polygons {
            polygon.retain(|ring| !ring.is_empty());
            for ring in polygon {
                ring.dedup();
                if ring.len() > 1 && ring.first() == ring.last() {
                    ring.pop();
                }
            }
        }
        let rings = || polygons.iter().flatten();
        if rings().count() > MAX_RINGS || rings().map(Vec::len).sum::<usize>() > MAX_VERTICES {
            return Err(SilhouetteError::TooDetailed);
        }
        let mut coordinates = rings().flatten().flat_map(|point| [point.x, point.y]);
        if let Some(wild) = coordinates.find(|value| value.is_nan() || value.abs() > MAX_COORDINATE)
        {
            return Err(SilhouetteError::Coordinate(wild));
        }
        let origin = *rings().flatten().next().ok_or(SilhouetteError::Empty)?;
        let [low, high] = bounds(rings().flatten().copied());
        let unit = (high - low).length();
        if unit < 1.0 / MAX_COORDINATE {
            return Err(SilhouetteError::Flat(origin));
        }
        let rings = tidy::boundary(polygons, Frame { origin, unit })?;
        let area: f64 = rings.iter().map(|ring| signed_area(ring)).sum();
        match area > 0.0 {
            true => Ok(Self { rings, area }),
            false => Err(SilhouetteError::Empty),
        }
    }

    /// The boundary. With y up, outlines run anticlockwise and holes clockwise.
    pub fn rings(&self) -> &[Vec<Point>] {
        &self.rings
    }

    /// The area, in the silhouette's own units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The lowest and the highest corner of the bounding box.
    pub fn bounds(&self) -> [Point; 2] {
        bounds(self.rings.iter().flatten().copied())
    }

    /// The boundary in legs.
    pub(crate) fn rings_in(&self, frame: Frame) -> impl Iterator<Item = Vec<Point>> {
        (self.rings.iter())
            .map(move |ring| ring.iter().map(|&point| frame.to_legs(point)).collect())
    }
}

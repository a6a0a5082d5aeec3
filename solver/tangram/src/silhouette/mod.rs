//! Silhouettes: checked regions of the plane.

mod intersections;
mod normalise;
mod specks;
mod text;

use crate::geometry::overlay::{FillRule, fill, union};
use crate::geometry::{Frame, Segment, bounds, perimeter, sides, signed_area};
use crate::notation::parse_wkt;
use crate::search::exact::{ExactOutline, Surd};
use crate::work::Work;
use crate::{Coordinate, Point, SyntaxError};
use normalise::{Boundary, LaterRings};

const MAX_VERTICES: usize = 50_000;
const MAX_RINGS: usize = 1_000;
/// Crossings are not counted up to this many vertices, which cannot reach the limit on them.
const FEW_VERTICES: usize = 200;
/// Keeps areas, which are squares of coordinates, within what a float can hold.
const MAX_COORDINATE: f64 = 1e100;

/// A region of the plane, perhaps with holes and in several parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    rings: Vec<Vec<Point>>,
    area: f64,
    exact: Option<ExactOutline>,
    /// The size of a pixel, for a silhouette traced from an image; otherwise 0.
    pub(crate) pixel_size: f64,
}

/// A filled shape of a vector drawing. Its rings may cross, since the rule says what is inside.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Fill {
    /// Inside is wherever the rings wind round at all.
    NonZero(Vec<Vec<Point>>),
    /// Inside is wherever they wind round an odd number of times.
    EvenOdd(Vec<Vec<Point>>),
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
    /// So many sides cross or crowd together that joining them would take too long.
    #[error("the outline is too tangled: too many of its sides cross or crowd together")]
    TooTangled,
    /// A ring that should be a hole, but is not inside its polygon.
    #[error(
        "ring {ring} of polygon {polygon}, which starts at {at}, is a hole but does not lie inside \
         the polygon; a separate part needs a polygon of its own"
    )]
    #[non_exhaustive]
    StrayHole {
        /// The polygon's number, from 1.
        polygon: usize,
        /// The ring's number in that polygon, where the shell is 1.
        ring: usize,
        /// The ring's first point.
        at: Point,
    },
    /// Pixels that do not make an image of the stated width.
    #[error("the pixels do not fill whole rows")]
    PixelCount,
    /// An image with no figure on its background.
    #[error("nothing in the image stands out clearly from its background")]
    Blank,
}

impl Silhouette {
    /// The polygon with these corners, which may run either way.
    ///
    /// ```
    /// let triangle = parlor_tangram::Silhouette::from_points([[0., 0.], [4., 0.], [4., 4.]])?;
    /// assert_eq!(triangle.area(), 8.0);
    /// # Ok::<(), parlor_tangram::SilhouetteError>(())
    /// ```
    pub fn from_points(
        corners: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Result<Self, SilhouetteError> {
        Self::from_rings(vec![corners.into_iter().map(Into::into).collect()])
    }

    /// The region inside `rings`, which may run either way and need not repeat their first point.
    ///
    /// A ring inside another is a hole. Parts that overlap or share an edge are joined. Specks and
    /// slivers that rounding has left beside a figure are dropped.
    pub fn from_rings(rings: Vec<Vec<Point>>) -> Result<Self, SilhouetteError> {
        Self::from_polygons(vec![rings])
    }

    /// The union of the polygons in well-known text: a `POLYGON`, a `MULTIPOLYGON`, or a
    /// `GEOMETRYCOLLECTION` of them.
    ///
    /// A polygon's later rings are holes, and one that crosses its shell is an error. One that lies
    /// clear of the rest of its polygon is a separate part. A coordinate may be written exactly, like
    /// `0.5√2` or `3-1√2`.
    pub fn from_wkt(text: &str) -> Result<Self, SilhouetteError> {
        Self::read(parse_wkt(text)?, LaterRings::HolesOrClear)
    }

    /// The union of `polygons`, each read as by [`from_rings`](Self::from_rings).
    pub fn from_polygons(polygons: Vec<Vec<Vec<Point>>>) -> Result<Self, SilhouetteError> {
        Self::from_coordinates(map_points(&polygons, |at| [at.x.into(), at.y.into()]))
    }

    /// As [`from_polygons`](Self::from_polygons), with coordinates that may be exact multiples of
    /// √2.
    pub fn from_coordinates(
        polygons: Vec<Vec<Vec<[Coordinate; 2]>>>,
    ) -> Result<Self, SilhouetteError> {
        Self::read(polygons, LaterRings::Any)
    }

    /// The union of `polygons`, each a shell followed by its holes, as in GeoJSON (RFC 7946,
    /// 3.1.6). Rings may run either way. A hole that is not inside its polygon is an error.
    ///
    /// ```
    /// use parlor_tangram::{Coordinate, Silhouette};
    ///
    /// let triangle = |x: f64, side: f64| {
    ///     [[x, x], [x + side, x], [x, x + side]].map(|at| at.map(Coordinate::from)).to_vec()
    /// };
    /// let read = |hole| Silhouette::from_shells_and_holes(vec![vec![triangle(0., 4.), hole]]);
    /// assert_eq!(read(triangle(1., 1.))?.area(), 7.5);
    /// assert!(read(triangle(5., 1.)).is_err());
    /// # Ok::<(), parlor_tangram::SilhouetteError>(())
    /// ```
    pub fn from_shells_and_holes(
        polygons: Vec<Vec<Vec<[Coordinate; 2]>>>,
    ) -> Result<Self, SilhouetteError> {
        Self::read(polygons, LaterRings::Holes)
    }

    fn read(
        mut polygons: Vec<Vec<Vec<[Coordinate; 2]>>>,
        later: LaterRings,
    ) -> Result<Self, SilhouetteError> {
        let work = Work::default();
        let (rings, reversed) = loop {
            let mut points = map_points(&polygons, |[x, y]| Point::new(x.value, y.value));
            for ring in points.iter_mut().flatten() {
                ring.dedup();
                if ring.len() > 1 && ring.first() == ring.last() {
                    ring.pop();
                }
            }
            let frame = checked_frame(points.iter().flatten().filter(|ring| !ring.is_empty()))?;
            match normalise::boundary(points, frame, later, &work)? {
                Boundary::Found { rings, reversed } => break (rings, reversed),
                // Start again, so that they leave no trace. Emptied rings keep the others' numbers.
                Boundary::HasSpecks(specks) => {
                    for [polygon, ring] in specks {
                        polygons[polygon][ring].clear();
                    }
                }
            }
        };
        let silhouette = Self::from_boundary(rings)?;
        let exact_ring = |(ring, reverse): (&Vec<[Coordinate; 2]>, bool)| {
            let mut ring: Vec<[Surd; 2]> = ring.iter().map(|[x, y]| [x.exact, y.exact]).collect();
            if reverse {
                ring.reverse();
            }
            ring
        };
        let rings = polygons.iter().flatten().filter(|ring| !ring.is_empty());
        let rings = rings.zip(reversed).map(exact_ring);
        // The exact rings are not joined, so they describe the figure only if no parts overlap.
        let exact = ExactOutline::new(&rings.collect::<Vec<_>>()).filter(|exact| {
            let area = exact.area().to_float() / (exact.scale as f64).powi(2);
            (area / silhouette.area - 1.0).abs() < 1e-7
        });
        Ok(Self {
            exact,
            ..silhouette
        })
    }

    /// The union of the shapes of a vector drawing.
    pub fn from_fills(shapes: &[Fill]) -> Result<Self, SilhouetteError> {
        let ruled = shapes.iter().map(|shape| match shape {
            Fill::NonZero(rings) => (rings, FillRule::NonZero),
            Fill::EvenOdd(rings) => (rings, FillRule::EvenOdd),
        });
        let frame = checked_frame(ruled.clone().flat_map(|(rings, _)| rings))?;
        let (work, mut filled) = (Work::default(), Vec::new());
        for (rings, rule) in ruled.filter(|(rings, _)| !rings.is_empty()) {
            filled.push(fill(rings, rule, &work).ok_or(SilhouetteError::TooTangled)?);
        }
        if filled.iter().all(Vec::is_empty) {
            return Err(SilhouetteError::Flat(frame.origin));
        }
        let union = union(&filled, &work).ok_or(SilhouetteError::TooTangled)?;
        checked_frame(union.iter())?;
        Self::from_boundary(union)
    }

    /// `ring` must be simple and anticlockwise.
    pub(crate) fn from_exact_ring(ring: Vec<[Surd; 2]>) -> Option<Self> {
        let points = ring.iter().map(|point| point.map(Surd::to_float).into());
        let silhouette = Self::from_boundary(vec![points.collect()]).ok()?;
        let exact = ExactOutline::new(&[ring]);
        Some(Self {
            exact,
            ..silhouette
        })
    }

    /// `rings` must already have the inside on their left, and not cross.
    pub(crate) fn from_boundary(rings: Vec<Vec<Point>>) -> Result<Self, SilhouetteError> {
        let area: f64 = rings.iter().map(|ring| signed_area(ring)).sum();
        match area > 0.0 {
            true => Ok(Self {
                rings,
                area,
                exact: None,
                pixel_size: 0.0,
            }),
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

    pub(crate) fn perimeter(&self) -> f64 {
        self.rings.iter().map(|ring| perimeter(ring)).sum()
    }

    pub(crate) fn exact(&self) -> Option<&ExactOutline> {
        self.exact.as_ref()
    }

    /// A length that is safely above the rounding of the coordinates. It grows with their distance
    /// from the origin.
    pub(crate) fn rounding(&self) -> f64 {
        let [low, high] = self.bounds().map(Point::length);
        16.0 * f64::EPSILON * low.max(high)
    }

    /// The least tolerance that the [`rounding`](Self::rounding) allows for a leg of `unit`, up to
    /// the greatest tolerance that there is.
    pub(crate) fn precision(&self, unit: f64) -> f64 {
        (self.rounding() / unit).clamp(1e-9, 1.0)
    }

    /// The boundary in legs.
    pub(crate) fn rings_in(&self, frame: Frame) -> impl Iterator<Item = Vec<Point>> {
        (self.rings.iter())
            .map(move |ring| ring.iter().map(|&point| frame.to_legs(point)).collect())
    }
}

fn map_points<A, B>(polygons: &[Vec<Vec<A>>], map: impl Fn(&A) -> B) -> Vec<Vec<Vec<B>>> {
    let ring = |ring: &Vec<A>| ring.iter().map(&map).collect();
    (polygons
        .iter()
        .map(|rings| rings.iter().map(ring).collect()))
    .collect()
}

/// Checks `rings` against the limits, and returns the frame that scales their diagonal to 1.
pub(crate) fn checked_frame<'a>(
    rings: impl Iterator<Item = &'a Vec<Point>> + Clone,
) -> Result<Frame, SilhouetteError> {
    let points = || rings.clone().flatten().copied();
    if rings.clone().count() > MAX_RINGS || points().count() > MAX_VERTICES {
        return Err(SilhouetteError::TooDetailed);
    }
    let mut coordinates = points().flat_map(|point| [point.x, point.y]);
    if let Some(out_of_range) =
        coordinates.find(|value| value.is_nan() || value.abs() > MAX_COORDINATE)
    {
        return Err(SilhouetteError::Coordinate(out_of_range));
    }
    let origin = points().next().ok_or(SilhouetteError::Empty)?;
    let [low, high] = bounds(points());
    let unit = (high - low).length();
    if unit < 1.0 / MAX_COORDINATE {
        return Err(SilhouetteError::Flat(origin));
    }
    let frame = Frame { origin, unit };
    if points().count() > FEW_VERTICES {
        let scaled = |side: Segment| Segment {
            from: frame.to_legs(side.from),
            to: frame.to_legs(side.to),
        };
        let all: Vec<Segment> = rings.flat_map(|ring| sides(ring)).map(scaled).collect();
        if let Some(at) = intersections::excessive_crossings(&all) {
            return Err(SilhouetteError::SelfCrossing(frame.to_input(at)));
        }
    }
    Ok(frame)
}

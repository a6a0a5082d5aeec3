//! A painted path as polygons, and cutting it to a convex clip region.

use kurbo::PathEl;
use parlor_tangram::Point;
use usvg::Rect;
use usvg::tiny_skia_path::{self, PathSegment};

/// How far a flattened curve may stray, as a share of its shape's size.
const FLATNESS: f64 = 5e-4;
/// A clip that cuts off less than this share of its own size is taken for rounding.
pub const SLACK: f32 = 0.002;

pub const WHITE: [u8; 3] = [255; 3];

pub struct Shape {
    pub rings: Vec<Vec<Point>>,
    pub colour: [u8; 3],
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    NonZero,
    EvenOdd,
    /// What a pen covers along an unfilled path.
    Stroke,
    /// About the box of some text.
    Text,
}

fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + Clone {
    ring.iter()
        .copied()
        .zip(ring.iter().copied().cycle().skip(1))
}

fn signed_area(ring: &[Point]) -> f64 {
    sides(ring)
        .map(|(a, b)| (a.x - b.x) * (a.y + b.y) / 2.0)
        .sum()
}

pub fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> Option<Rect> {
    let point = |at: &Point| tiny_skia_path::Point::from_xy(at.x as f32, at.y as f32);
    Rect::from_points(&Vec::from_iter(points.map(point)))
}

pub fn flattened(path: &tiny_skia_path::Path) -> Vec<Vec<Point>> {
    let point = |at: tiny_skia_path::Point| kurbo::Point::new(at.x.into(), at.y.into());
    let elements = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(at) => PathEl::MoveTo(point(at)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(a, to) => PathEl::QuadTo(point(a), point(to)),
        PathSegment::CubicTo(a, b, to) => PathEl::CurveTo(point(a), point(b), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    });
    let size = f64::from(path.bounds().width().max(path.bounds().height()));
    let mut rings: Vec<Vec<Point>> = Vec::new();
    kurbo::flatten(elements, (FLATNESS * size).max(1e-30), |element| {
        match (element, rings.last_mut()) {
            (PathEl::MoveTo(at), _) => rings.push(vec![Point::new(at.x, at.y)]),
            (PathEl::LineTo(to), Some(ring)) => ring.push(Point::new(to.x, to.y)),
            _ => {}
        }
    });
    rings.retain(|ring| ring.len() > 2);
    rings
}

/// What a pen covers along `path`. Dashes are joined, and ends and corners are full, so that lines
/// which are meant to meet do.
pub fn stroked(path: &tiny_skia_path::Path, width: f32) -> Vec<Vec<Point>> {
    let size = path.bounds().width().max(path.bounds().height());
    let pen = tiny_skia_path::Stroke {
        width: width.max(0.002 * size),
        line_cap: tiny_skia_path::LineCap::Square,
        ..Default::default()
    };
    let covered = path.stroke(&pen, 500.0 / size);
    covered.as_ref().map(flattened).unwrap_or_default()
}

impl Shape {
    pub fn is_dark_fill(&self) -> bool {
        self.colour != WHITE && matches!(self.kind, Kind::NonZero | Kind::EvenOdd)
    }

    pub fn bounds(&self) -> Option<Rect> {
        bounds(self.rings.iter().flatten())
    }

    /// Whether it is a rectangle that holds `other`, give or take `share` of its size. Rounded
    /// corners are allowed.
    pub fn is_rectangle_around(&self, other: Rect, share: f32) -> bool {
        let ([ring], Some(own)) = (self.rings.as_slice(), self.bounds()) else {
            return false;
        };
        let spare = [
            other.left() - own.left(),
            other.top() - own.top(),
            own.right() - other.right(),
            own.bottom() - other.bottom(),
        ];
        let slack = share * own.width().max(own.height());
        signed_area(ring).abs() > 0.96 * f64::from(own.width()) * f64::from(own.height())
            && spare.iter().all(|&spare| spare >= -slack)
    }

    /// Cuts it to `region` by Sutherland and Hodgman's method, which keeps the winding number of
    /// every point inside. Returns whether anything was cut off.
    pub fn clip(&mut self, region: &ConvexRegion) -> bool {
        let mut is_cut = false;
        for ring in &mut self.rings {
            if ring.iter().all(|&at| region.holds(at)) {
                continue;
            }
            is_cut = true;
            for side in sides(&region.ring) {
                let mut kept = Vec::new();
                for (from, to) in sides(ring) {
                    let [before, after] = [from, to].map(|at| depth(side, at));
                    kept.extend((before >= 0.0).then_some(from));
                    let crossing = || from + (to - from) * (before / (before - after));
                    kept.extend((before * after < 0.0).then(crossing));
                }
                *ring = kept;
            }
            // A ring that only ran along the region's edge leaves a line.
            let is_on = |side| ring.iter().all(|&at| depth(side, at) < region.slack);
            if sides(&region.ring).any(is_on) || signed_area(ring) == 0.0 {
                ring.clear();
            }
        }
        self.rings.retain(|ring| ring.len() > 2);
        is_cut
    }
}

/// How far `at` is on the inner side of the line through `from` and `to`.
fn depth((from, to): (Point, Point), at: Point) -> f64 {
    let (along, offset) = (to - from, at - from);
    (along.x * offset.y - along.y * offset.x) / along.x.hypot(along.y)
}

pub struct ConvexRegion {
    /// With a positive area.
    pub ring: Vec<Point>,
    slack: f64,
}

impl ConvexRegion {
    /// `None` if `ring` is not convex.
    pub fn new(mut ring: Vec<Point>) -> Option<Self> {
        let size = bounds(ring.iter()).map(|it| it.width().min(it.height()))?;
        let slack = f64::from(SLACK * size);
        // The direction of a side as short as rounding means nothing.
        let is_same = |a: &Point, b: &Point| (a.x - b.x).hypot(a.y - b.y) <= slack;
        ring.dedup_by(|a, b| is_same(a, b));
        let first = ring[0];
        ring.pop_if(|last| is_same(last, &first));
        if signed_area(&ring) < 0.0 {
            ring.reverse();
        }
        let region = Self { ring, slack };
        (region.ring.len() > 2 && region.ring.iter().all(|&at| region.holds(at))).then_some(region)
    }

    fn holds(&self, at: Point) -> bool {
        sides(&self.ring).all(|side| depth(side, at) >= -self.slack)
    }
}

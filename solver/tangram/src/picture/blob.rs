//! A connected patch of ink, and its measures.

use crate::Point;
use crate::geometry::line_fit::straighten;
use crate::geometry::shape::{contains, convex_hull, off_eighths, ring_distance};
use crate::geometry::simplify::simplify;
use crate::geometry::{Segment, bounds, perimeter, sides, signed_area};

/// The detail that the measures ignore, as a share of the square root of the area.
const FINE: f64 = 0.003;
const COARSE: f64 = 0.035;

#[derive(Clone, Debug)]
pub(super) struct Blob {
    /// As traced or drawn: the outer ring, and then the holes.
    pub traced: Vec<Vec<Point>>,
    /// The same without detail below a pixel.
    pub rings: Vec<Vec<Point>>,
    /// The main corners of the outer ring.
    pub corners: Vec<Point>,
    pub bounds: [Point; 2],
    pub area: f64,
    /// The area with the holes.
    pub filled: f64,
    /// For a drawing in lines that has been filled in, their width. Half of it lies outside the
    /// figure.
    pub line_width: f64,
    /// Whether some spaces between its lines were taken for pieces, and others for holes.
    pub has_doubtful_holes: bool,
}

/// Whether the box `inner` is within the box `outer`, or at most `slack` beyond it.
pub(super) fn encloses(outer: [Point; 2], inner: [Point; 2], slack: f64) -> bool {
    let (before, after) = (inner[0] - outer[0], outer[1] - inner[1]);
    before.x.min(before.y).min(after.x).min(after.y) >= -slack
}

pub(super) fn box_distance(a: [Point; 2], b: [Point; 2]) -> f64 {
    let (before, after) = (a[0] - b[1], b[0] - a[1]);
    let gap = |a: f64, b: f64| a.max(b).max(0.0);
    Point::new(gap(before.x, after.x), gap(before.y, after.y)).length()
}

impl Blob {
    /// `pixel` is 0 for a vector drawing.
    pub fn new(traced: Vec<Vec<Point>>, pixel: f64) -> Self {
        let filled = signed_area(&traced[0]);
        let fine = (0.8 * pixel).max(FINE * filled.sqrt());
        let rings = Vec::from_iter(traced.iter().map(|ring| simplify(ring, fine)));
        Self {
            corners: main_corners(&traced[0], pixel),
            bounds: bounds(traced[0].iter().copied()),
            area: traced.iter().map(|ring| signed_area(ring)).sum(),
            filled,
            line_width: 0.0,
            has_doubtful_holes: false,
            traced,
            rings,
        }
    }

    /// The blobs that `rings` bound, largest first. The rings have the ink on their left.
    pub fn all(rings: Vec<Vec<Point>>, pixel: f64) -> Vec<Self> {
        let measured = |ring: Vec<Point>| (signed_area(&ring), bounds(ring.iter().copied()), ring);
        let (mut outers, holes): (Vec<_>, Vec<_>) =
            rings.into_iter().map(measured).partition(|it| it.0 > 0.0);
        outers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut blobs = Vec::from_iter(outers.into_iter().map(|it| (it.1, vec![it.2])));
        for (_, own, hole) in holes {
            let mut around = blobs.iter_mut().filter(|it| encloses(it.0, own, 0.0)).rev();
            let (smallest, probe) = (around.next(), (hole[0] + hole[1]) * 0.5);
            let mut around = around.peekable();
            // Where only one box holds it, there is no need to walk round the ring.
            let is_only = around.peek().is_none();
            let mut around = smallest.into_iter().chain(around);
            if let Some(blob) = around.find(|it| is_only || contains(&it.1[0], probe)) {
                blob.1.push(hole);
            }
        }
        blobs.into_iter().map(|it| Self::new(it.1, pixel)).collect()
    }

    pub fn size(&self) -> Point {
        self.bounds[1] - self.bounds[0]
    }

    /// Twice the area over the perimeter: a line's width, or a triangle's inradius.
    /// Small holes, such as a number on a piece, do not count.
    pub fn thickness(&self) -> f64 {
        match self.is_whole() {
            true => 2.0 * self.filled / perimeter(&self.rings[0]),
            false => 2.0 * self.area / self.rings.iter().map(|ring| perimeter(ring)).sum::<f64>(),
        }
    }

    fn is_whole(&self) -> bool {
        self.area > 0.86 * self.filled
    }

    /// Whether it is as thick as any figure or piece is, for its size.
    pub fn is_solid(&self) -> bool {
        self.thickness() > 0.11 * self.filled.sqrt()
    }

    pub fn is_convex(&self) -> bool {
        is_convex(&self.rings[0]) && self.is_whole()
    }

    /// Whether it has the look of a single piece.
    pub fn is_simple(&self) -> bool {
        self.corners.len() <= 4 && self.is_convex()
    }

    /// Whether it has straight sides, that mostly meet at about a multiple of 45°.
    pub fn is_angular(&self) -> bool {
        let count = self.corners.len();
        let turns = sides(&self.corners).zip(sides(&self.corners).cycle().skip(1));
        let is_true = turns.filter(|(a, b)| off_eighths(a.step(), b.step()) < 0.15);
        let is_straight = (signed_area(&self.corners) / self.filled - 1.0).abs() < 0.04;
        is_straight && 3 * is_true.count() >= 2 * count
    }

    pub fn holds(&self, other: &Self) -> bool {
        other.filled < self.filled
            && encloses(self.bounds, other.bounds, 0.0)
            && contains(&self.rings[0], other.inner_point())
    }

    /// Whether it comes within `reach` of the edge of the box `canvas`.
    pub fn touches(&self, canvas: [Point; 2], reach: f64) -> bool {
        !encloses(canvas, self.bounds, -reach)
    }

    /// A point of the ink: the middle of its longest stretch along one of a few level lines.
    pub fn inner_point(&self) -> Point {
        let mut best = (0.0, self.traced[0][0]);
        for share in [0.503, 0.251, 0.749] {
            let y = self.bounds[0].y + share * self.size().y;
            let all = self.rings.iter().flat_map(|ring| sides(ring));
            let crossing = all.filter(|it| (it.from.y > y) != (it.to.y > y));
            let mut stops =
                Vec::from_iter(crossing.map(|it| it.at((y - it.from.y) / it.step().y).x));
            stops.sort_by(f64::total_cmp);
            for &[from, to] in stops.as_chunks().0 {
                if to - from > best.0 {
                    best = (to - from, Point::new(from.midpoint(to), y));
                }
            }
        }
        best.1
    }

    pub fn distance(&self, other: &Self) -> f64 {
        match self.holds(other) || other.holds(self) {
            true => 0.0,
            false => ring_distance(&self.rings[0], &other.rings[0]),
        }
    }
}

pub(super) fn is_convex(ring: &[Point]) -> bool {
    signed_area(ring).abs() > 0.92 * signed_area(&convex_hull(ring.iter().copied()))
}

/// The vertices that are left at a glance: no blunt tips, and none along a straight side.
pub(super) fn main_corners(ring: &[Point], pixel: f64) -> Vec<Point> {
    let size = signed_area(ring).abs().sqrt();
    let error = (1.5 * pixel).max(COARSE * size);
    let is_traced = pixel > 0.0 && size > 12.0 * pixel && ring.len() > 30;
    let sharp = is_traced.then(|| straighten(ring, pixel.max(0.012 * size)));
    let mut corners = simplify(sharp.as_deref().unwrap_or(ring), error);
    // Douglas-Peucker keeps the points that it split at, even if they turn out to lie in line.
    let mut index = 0;
    while corners.len() > 3 && index < corners.len() {
        let count = corners.len();
        let [before, own, after] = [count - 1, 0, 1].map(|step| corners[(index + step) % count]);
        let chord = Segment {
            from: before,
            to: after,
        };
        match (chord.nearest(own) - own).length() < error {
            true => _ = corners.remove(index),
            false => index += 1,
        }
    }
    corners
}

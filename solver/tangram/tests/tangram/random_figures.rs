//! Seeded random tangrams, with the placement that makes each.

use std::f64::consts::TAU;

use parlor_tangram::{Piece, Placed, Point, Silhouette};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::plain::overlap;

/// How a new piece meets one already laid.
#[derive(Clone, Copy)]
pub enum Joint {
    /// Side to side, with two vertices together.
    Flush,
    /// Side to side, slid by any amount.
    Slid,
    /// A vertex on a side or a vertex, at any angle.
    Pivot,
}

fn turned(point: Point, angle: f64) -> Point {
    let (sin, cos) = angle.sin_cos();
    Point::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
}

fn heading(step: Point) -> f64 {
    step.y.atan2(step.x)
}

/// The seven pieces joined one by one, with a leg of 1.
pub fn placement(joints: &[Joint], rng: &mut impl Rng) -> Vec<Placed> {
    use Piece::*;
    let mut pieces = [
        LargeTriangle,
        LargeTriangle,
        MediumTriangle,
        Square,
        Parallelogram,
        SmallTriangle,
        SmallTriangle,
    ];
    pieces.shuffle(rng);
    let angle = rng.random_range(0.0..TAU);
    let first = pieces[0]
        .outline()
        .into_iter()
        .map(|point| turned(point, angle));
    let mut laid = vec![Placed::new(pieces[0], first.collect())];
    while let Some(&piece) = pieces.get(laid.len()) {
        let mut ring = piece.outline();
        if rng.random() {
            ring = ring
                .iter()
                .rev()
                .map(|point| Point::new(-point.x, point.y))
                .collect();
        }
        let start = rng.random_range(0..ring.len());
        ring.rotate_left(start);
        let host = &laid.choose(rng).unwrap().vertices;
        let side = rng.random_range(0..host.len());
        let (from, to) = (host[side], host[(side + 1) % host.len()]);
        let along = heading(from - to) - heading(ring[1] - ring[0]);
        let (anchor, target, angle) = match joints.choose(rng).unwrap() {
            Joint::Flush if rng.random() => (ring[0], to, along),
            Joint::Flush => (ring[1], from, along),
            Joint::Slid => (
                ring[0],
                from + (to - from) * rng.random_range(0.1..1.3),
                along,
            ),
            Joint::Pivot => (
                ring[0],
                from + (to - from) * rng.random_range(-1.0..1.0f64).max(0.0),
                rng.random_range(0.0..TAU),
            ),
        };
        let vertices: Vec<Point> = ring
            .iter()
            .map(|&point| turned(point - anchor, angle) + target)
            .collect();
        if laid
            .iter()
            .all(|other| overlap(&other.vertices, &vertices) < 1e-9)
        {
            laid.push(Placed::new(piece, vertices));
        }
    }
    laid
}

/// The union of `pieces`, with each vertex of its outline then moved by up to `noise`.
/// `None` if that makes the outline cross itself.
pub fn silhouette(pieces: &[Placed], noise: f64, rng: &mut impl Rng) -> Option<Silhouette> {
    // Growing each piece by a hair closes the seams that rounding leaves.
    let grown = |placed: &Placed| {
        let count = placed.vertices.len() as f64;
        let centre = placed
            .vertices
            .iter()
            .fold(Point::default(), |sum, &point| sum + point * (1.0 / count));
        vec![
            placed
                .vertices
                .iter()
                .map(|&point| centre + (point - centre) * (1.0 + 1e-6))
                .collect(),
        ]
    };
    let union = Silhouette::from_polygons(pieces.iter().map(grown).collect()).unwrap();
    let mut rings = union.rings().to_vec();
    for ring in &mut rings {
        ring.dedup_by(|a, b| (a.x - b.x).hypot(a.y - b.y) < 1e-4);
        for point in ring {
            *point = *point
                + turned(
                    Point::new(noise * rng.random::<f64>().sqrt(), 0.0),
                    rng.random_range(0.0..TAU),
                );
        }
    }
    rings.retain(|ring| ring.len() > 2);
    Silhouette::from_rings(rings).ok()
}

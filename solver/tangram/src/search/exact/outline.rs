//! Outlines that were written exactly.

use super::boundary::{Boundary, edges};
use super::integers::Product;
use super::{Surd, Vertex};

/// Checking an exact outline is quadratic, and no figure of a few pieces needs more vertices.
const MAX_VERTICES: usize = 400;

/// Rings with the inside on their left, multiplied by `scale` to clear their denominators.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExactOutline {
    pub rings: Vec<Vec<Vertex>>,
    pub scale: i128,
}

/// A side of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// The turn from the piece's first side to this one, in multiples of 45°.
    pub eighths: usize,
    pub length: Surd,
}

impl ExactOutline {
    /// `None` if a coordinate is unknown or too large.
    pub fn new(rings: &[Vec<[Surd; 2]>]) -> Option<Self> {
        if rings.iter().map(Vec::len).sum::<usize>() > MAX_VERTICES {
            return None;
        }
        let mut coordinates = rings.iter().flatten().flatten();
        let scale = coordinates.try_fold(1, |scale, value| value.clear_denominator(scale))?;
        let ring = |ring: &Vec<[Surd; 2]>| {
            let (points, mut ring) = (ring, Vec::with_capacity(ring.len()));
            for &point in points {
                ring.push(Vertex::scaled(point, scale)?);
            }
            ring.dedup();
            if ring.first() == ring.last() {
                ring.pop();
            }
            Some(ring)
        };
        let rings = rings.iter().map(ring).collect::<Option<_>>()?;
        Some(Self { rings, scale })
    }

    /// The area, at the outline's scale.
    pub fn area(&self) -> Surd {
        let doubled =
            (self.rings.iter()).fold(Product::default(), |sum, ring| sum + doubled_area(ring));
        doubled.to_surd() / Surd::from_integer(2)
    }

    /// The boundary without the edges that parts share. `None` if parts overlap.
    pub(super) fn boundary(&self) -> Option<Boundary> {
        let mut boundary = Boundary::default();
        (self.rings.iter().flat_map(|ring| edges(ring))).for_each(|edge| boundary.add(edge));
        boundary.is_simple().then_some(boundary)
    }

    /// Whether each outline touches another, and so on until all are joined. A part inside a hole
    /// is not recognised as joined.
    pub fn is_connected(&self) -> bool {
        let touches = |a: &[Vertex], b: &[Vertex]| {
            (a.iter()).any(|&vertex| edges(b).any(|edge| edge.contains(vertex)))
        };
        let outlines = self
            .rings
            .iter()
            .filter(|ring| doubled_area(ring).sign().is_gt());
        let mut apart: Vec<&Vec<Vertex>> = outlines.collect();
        let mut joined = Vec::from_iter(apart.pop());
        while let Some(ring) = joined.pop() {
            joined
                .extend(apart.extract_if(.., |other| touches(ring, other) || touches(other, ring)));
        }
        apart.is_empty()
    }

    /// The sides of a convex piece, if their angles and lengths are exact.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let [ring] = self.rings.as_slice() else {
            return None;
        };
        let first = edges(ring).next()?.step();
        let mut lengths = [Surd::from_integer(0); 8];
        for step in edges(ring).map(|edge| edge.step()) {
            let length = &mut lengths[first.eighths_to(step)?];
            *length = *length + step.dot(step).to_surd().sqrt() / Surd::from_integer(self.scale);
        }
        let sides = (0..8).filter(|&eighths| lengths[eighths] != Surd::from_integer(0));
        sides
            .map(|eighths| {
                let length = lengths[eighths].known()?;
                Some(Step { eighths, length })
            })
            .collect()
    }
}

fn doubled_area(ring: &[Vertex]) -> Product {
    edges(ring).fold(Product::default(), |sum, edge| {
        sum + edge.from.cross(edge.to)
    })
}

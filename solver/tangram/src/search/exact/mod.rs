//! Backtracking over convex corners in exact arithmetic, for figures with coordinates in Q(√2).
//!
//! At a convex corner of the region still to be covered, every tiling has exactly one piece with a
//! vertex in the corner and a side along its first edge. Trying each such piece, corner after
//! corner, therefore meets every tiling exactly once.

mod boundary;
mod integers;
mod outline;
mod surd;

use std::ops::ControlFlow;

use smallvec::SmallVec;

pub(crate) use integers::Vertex;
pub(crate) use outline::{ExactOutline, Step};
pub(crate) use surd::Surd;

use crate::pieces::MAX_SIDES;
use crate::search::lattice::{Lattice, Node};
use crate::search::{Budget, Halt};
use crate::{PieceSet, Placed, Point, Search};
use boundary::Boundary;

type Polygon = SmallVec<[Vertex; MAX_SIDES]>;

/// An exact figure whose edges can all be measured in legs without leaving Q(√2).
pub(crate) struct ExactFigure<'a> {
    set: &'a PieceSet,
    boundary: Boundary,
    /// The factor from the input's coordinates to the boundary's whole numbers.
    scale: i128,
    /// The direction classes of its edges.
    classes: Vec<DirectionClass>,
}

/// Eight directions that are multiples of 45° apart. Parts that meet only in a point may be rotated
/// against each other, so a figure can have several classes.
struct DirectionClass {
    direction: Vertex,
    /// A step of one leg along `direction`, and the same rotated by 45°.
    legs: [[Surd; 2]; 2],
}

/// The square of the leg that makes the pieces as large as `outline`, at its scale.
fn squared_leg(outline: &ExactOutline, set: &PieceSet) -> Option<Surd> {
    (outline.area() / set.exact_area()).known()
}

/// Whether pieces with a leg of `unit` have just the area of `outline`, if that can be told.
pub(crate) fn has_area(outline: &ExactOutline, set: &PieceSet, unit: Surd) -> Option<bool> {
    let leg = unit * Surd::from_integer(outline.scale);
    Some((leg * leg).known()? == squared_leg(outline, set)?)
}

/// Whether some convex corner is no multiple of 45°, which rules out a tiling at any scale.
pub(crate) fn has_impossible_angle(outline: &ExactOutline) -> bool {
    outline.boundary().is_some_and(|boundary| {
        (boundary.corners()).any(|corner| corner.along.eighths_to(corner.back).is_none())
    })
}

impl DirectionClass {
    /// The class of `step`, unless a leg in that direction has coordinates outside Q(√2).
    fn along(step: Vertex, squared_leg: Surd) -> Option<Self> {
        let direction = step.reduced();
        let factor = (squared_leg / direction.dot(direction).to_surd()).sqrt();
        factor.known()?;
        let [x, y] = direction.to_surds().map(|part| part * factor);
        let legs = [[x, y], [(x - y) / Surd::ROOT_2, (x + y) / Surd::ROOT_2]];
        Some(Self { direction, legs })
    }
}

impl<'a> ExactFigure<'a> {
    /// `None` if exact arithmetic cannot express the search. The scale follows from the area.
    pub fn new(outline: &ExactOutline, set: &'a PieceSet) -> Option<Self> {
        let squared_leg = squared_leg(outline, set)?;
        // Nearly all rounded drawings fail on their first edge, so test it before the quadratic
        // checks.
        DirectionClass::along(
            boundary::edges(outline.rings.first()?).next()?.step(),
            squared_leg,
        )?;
        let boundary = outline.boundary()?;
        let mut classes: Vec<DirectionClass> = Vec::new();
        for step in boundary.0.iter().map(|edge| edge.step()) {
            if !(classes.iter()).any(|known| known.direction.eighths_to(step).is_some()) {
                classes.push(DirectionClass::along(step, squared_leg)?);
            }
        }
        Some(Self {
            set,
            boundary,
            scale: outline.scale,
            classes,
        })
    }

    /// The figure on a square lattice of side one leg, if all its vertices are on one.
    fn on_lattice(&self) -> Option<Lattice> {
        let [class] = self.classes.as_slice() else {
            return None;
        };
        let origin = self.boundary.0[0].from;
        class.legs.iter().find_map(|&[x, y]| {
            let factor = x.clear_denominator(y.clear_denominator(1)?)?;
            let axis = Vertex::scaled([x, y], factor)?;
            let per_leg = Surd::from_integer(factor) / axis.dot(axis).to_surd();
            let node = |vertex: Vertex| -> Option<Node> {
                let parts = [axis.dot(vertex - origin), axis.cross(vertex - origin)];
                let [x, y] = parts.map(|part| (part.to_surd() * per_leg).integer());
                Some([x?, y?])
            };
            let edges =
                (self.boundary.0.iter()).map(|edge| Some([node(edge.from)?, node(edge.to)?]));
            Some(Lattice {
                edges: edges.collect::<Option<_>>()?,
                origin: unscaled(origin, self.scale),
                axis: unscaled(axis, self.scale.checked_mul(factor)?),
            })
        })
    }

    /// Passes each tiling to `visit`, and says which search found them. `None` if the numbers are
    /// too large to be safe.
    pub fn search(
        &self,
        may_use_lattice: bool,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Vec<Placed>) -> ControlFlow<Halt>,
    ) -> Option<(ControlFlow<Halt>, Search)> {
        let lattice = may_use_lattice.then(|| self.on_lattice()).flatten();
        match lattice.and_then(|lattice| lattice.search(self.set, budget, visit)) {
            Some(outcome) => Some((outcome, Search::Lattice)),
            None => Some((self.search_corners(budget, visit)?, Search::Exact)),
        }
    }

    fn search_corners(
        &self,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Vec<Placed>) -> ControlFlow<Halt>,
    ) -> Option<ControlFlow<Halt>> {
        let poses = self.set.exact_poses();
        let mut lengths: Vec<Surd> = Vec::new();
        for step in poses.iter().flat_map(|(_, steps)| steps) {
            lengths.extend((!lengths.contains(&step.length)).then_some(step.length));
        }
        // Each side length in each class, at 0° and at 45°. Quarter turns give the other
        // directions.
        let sides: Vec<[Surd; 2]> = (self.classes.iter().flat_map(|class| class.legs))
            .flat_map(|leg| lengths.iter().map(move |&length| leg.map(|x| x * length)))
            .collect();
        let factor = (sides.iter().flatten()).try_fold(1, |all, x| x.clear_denominator(all))?;
        let sides = sides.iter().map(|&side| Vertex::scaled(side, factor));
        let sides: Vec<Vertex> = sides.collect::<Option<_>>()?;
        let polygon = |heading: usize, steps: &[Step]| -> Option<Polygon> {
            let mut polygon: Polygon = smallvec::smallvec![Vertex::default()];
            for step in &steps[..steps.len() - 1] {
                let eighths = (heading + step.eighths) % 8;
                let length = lengths.iter().position(|&known| known == step.length)?;
                let side = sides[(heading / 8 * 2 + eighths % 2) * lengths.len() + length];
                let side = (0..eighths / 2).fold(side, |side, _| side.left());
                polygon.push(polygon[polygon.len() - 1] + side);
            }
            Some(polygon)
        };
        let shapes = (0..8 * self.classes.len())
            .flat_map(|heading| poses.iter().map(move |(_, steps)| polygon(heading, steps)));
        let mut boundary = self.boundary.clone();
        for edge in &mut boundary.0 {
            edge.from = Vertex::scaled(edge.from.to_surds(), factor)?;
            edge.to = Vertex::scaled(edge.to.to_surds(), factor)?;
        }
        let mut search = CornerSearch {
            figure: self,
            scale: self.scale.checked_mul(factor)?,
            shapes: shapes.collect::<Option<_>>()?,
            unused: self.set.counts().to_vec(),
            laid: Vec::new(),
            budget,
            visit,
        };
        Some(search.fill(&boundary))
    }
}

fn unscaled(vertex: Vertex, scale: i128) -> Point {
    let point = vertex.to_point();
    Point::new(point.x / scale as f64, point.y / scale as f64)
}

struct CornerSearch<'a> {
    figure: &'a ExactFigure<'a>,
    scale: i128,
    /// Every pose, in each of the eight directions of each class.
    shapes: Vec<Polygon>,
    unused: Vec<u8>,
    laid: Vec<(usize, Polygon)>,
    budget: &'a mut Budget,
    visit: &'a mut dyn FnMut(Vec<Placed>) -> ControlFlow<Halt>,
}

impl CornerSearch<'_> {
    /// Tries every piece in the sharpest corner of `boundary`, and recurses.
    fn fill(&mut self, boundary: &Boundary) -> ControlFlow<Halt> {
        let set = self.figure.set;
        if boundary.0.is_empty() {
            let placed = self.laid.iter().map(|(kind, polygon)| {
                let vertices = polygon.iter().map(|&vertex| unscaled(vertex, self.scale));
                (*kind, vertices.collect())
            });
            return (self.visit)(set.placed(placed));
        }
        // `None` sorts first, so a corner that is no multiple of 45° ends the branch at once.
        let corners = boundary
            .corners()
            .map(|corner| (corner.along.eighths_to(corner.back), corner));
        let Some((Some(angle), corner)) = corners.min_by_key(|(angle, _)| *angle) else {
            return ControlFlow::Continue(());
        };
        let heading = (self.figure.classes.iter().enumerate())
            .find_map(|(index, known)| Some(8 * index + known.direction.eighths_to(corner.along)?))
            .expect("every edge is the figure's or a piece's, so it has a direction class");
        let poses = set.exact_poses();
        for (index, (kind, steps)) in poses.iter().enumerate() {
            if self.unused[*kind] == 0 || steps[steps.len() - 1].eighths > angle + 4 {
                continue;
            }
            let shape = self.shapes[heading * poses.len() + index].iter();
            let polygon: Polygon = shape.map(|&offset| corner.at + offset).collect();
            if boundary.admits(&polygon) {
                let edges = boundary.0.len();
                self.budget.spend(edges * (edges + 8 * poses.len() + 30))?;
                let rest = boundary.without(&polygon);
                self.unused[*kind] -= 1;
                self.laid.push((*kind, polygon));
                self.fill(&rest)?;
                self.laid.pop();
                self.unused[*kind] += 1;
            }
        }
        ControlFlow::Continue(())
    }
}

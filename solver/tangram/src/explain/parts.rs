//! Figures in several parts: how far apart they are, and whether the pieces can be shared out.
//!
//! Gaps come from a minimum spanning tree, by the algorithm of Prim (1957), *Shortest connection
//! networks and some generalizations*. Sharing out is a dynamic program over subsets of the pieces.

use crate::geometry::simplify::simplify;
use crate::geometry::{bounds, centre, nearest_on, perimeter, sides, signed_area};
use crate::search::tolerant::{SIMPLIFY_ERROR, Target};
use crate::{Point, Reason};

/// An outline with its holes, or several that are within the tolerance of touching. In legs.
struct Part {
    rings: Vec<Vec<Point>>,
    /// The bounding box of the first outline.
    bounds: [Point; 2],
}

impl Part {
    fn all(target: &Target) -> Vec<Self> {
        let in_legs = |ring: &[Point]| {
            let ring: Vec<Point> = ring.iter().map(|&at| target.frame.to_legs(at)).collect();
            simplify(&ring, SIMPLIFY_ERROR * target.tolerance)
        };
        let part = |rings: Vec<&[Point]>| Self {
            bounds: bounds(rings[0].iter().map(|&at| target.frame.to_legs(at))),
            rings: rings.into_iter().map(in_legs).collect(),
        };
        target.silhouette.parts().into_iter().map(part).collect()
    }

    fn sum(&self, measure: fn(&[Point]) -> f64) -> f64 {
        self.rings.iter().map(|ring| measure(ring)).sum()
    }

    /// Whether the two parts' bounds are no more than `reach` apart.
    fn is_within(&self, other: &Self, reach: f64) -> bool {
        let gaps = [
            self.bounds[0] - other.bounds[1],
            other.bounds[0] - self.bounds[1],
        ];
        gaps.iter().all(|gap| gap.x <= reach && gap.y <= reach)
    }

    /// The distance to `other`, and the middle of the gap.
    fn gap(&self, other: &Self) -> (f64, Point) {
        let from_vertices = |own: &Self, other: &Self| {
            let gaps = own.rings.iter().flatten().map(|&vertex| {
                let nearest = nearest_on(other.rings.iter().flat_map(|ring| sides(ring)), vertex);
                ((nearest - vertex).length(), (nearest + vertex) * 0.5)
            });
            gaps.fold((f64::INFINITY, Point::default()), nearer)
        };
        nearer(from_vertices(self, other), from_vertices(other, self))
    }
}

fn nearer(a: (f64, Point), b: (f64, Point)) -> (f64, Point) {
    if b.0 < a.0 { b } else { a }
}

/// The parts in the order that Prim's algorithm adds them, each with its gap to the earlier ones.
/// For any width, parts that are linked by narrower gaps are consecutive.
fn in_prim_order(target: &Target) -> Vec<(Part, (f64, Point))> {
    let far = (f64::INFINITY, Point::default());
    let mut waiting: Vec<_> = Part::all(target)
        .into_iter()
        .map(|part| (part, far))
        .collect();
    let mut order = Vec::new();
    while let Some(next) =
        (0..waiting.len()).min_by(|&a, &b| waiting[a].1.0.total_cmp(&waiting[b].1.0))
    {
        let (part, gap) = waiting.swap_remove(next);
        for (other, least) in &mut waiting {
            if part.is_within(other, least.0) {
                *least = nearer(*least, part.gap(other));
            }
        }
        order.push((part, gap));
    }
    order
}

/// The widest gap that must be crossed to join all the parts, in legs, and where it is.
pub(crate) fn widest_gap(target: &Target) -> Option<(f64, Point)> {
    let gaps = in_prim_order(target)
        .into_iter()
        .skip(1)
        .map(|(_, gap)| gap);
    let (gap, at) = gaps.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((gap, target.frame.to_input(at)))
}

/// More parts than pieces, or a part whose area the pieces cannot supply.
pub(super) fn unassignable_part(target: &Target) -> Option<Reason> {
    let mut parts: Vec<Part> = Vec::new();
    for (part, (gap, _)) in in_prim_order(target) {
        match parts.last_mut() {
            Some(last) if gap <= 2.0 * target.tolerance => last.rings.extend(part.rings),
            _ => parts.push(part),
        }
    }
    parts.sort_by(|a, b| a.sum(signed_area).total_cmp(&b.sum(signed_area)));
    let place = |part: &Part| target.frame.to_input(centre(&part.rings[0]));
    let areas: Vec<f64> = target.set.pieces().map(|piece| piece.area()).collect();
    if parts.len() > areas.len() {
        return Some(Reason::TooManyParts {
            at: place(&parts[0]),
            parts: parts.len(),
            pieces: areas.len(),
        });
    }
    // A subset of the pieces is a bitmask.
    let area_of = |choice: usize| -> f64 {
        (0..areas.len())
            .filter(|piece| choice >> piece & 1 == 1)
            .map(|piece| areas[piece])
            .sum()
    };
    let choices = |part: &Part| -> Vec<usize> {
        let (area, margin) = (
            part.sum(signed_area),
            part.sum(perimeter) * target.tolerance / 2.0,
        );
        (1..1 << areas.len())
            .filter(|&choice| (area_of(choice) - area).abs() <= margin)
            .collect()
    };
    // The largest part takes whatever the others leave.
    let parts = parts.get(..parts.len() - 1)?;
    if let Some(part) = parts.iter().find(|part| choices(part).is_empty()) {
        let (at, area) = (place(part), part.sum(signed_area));
        return Some(Reason::PartArea { at, area });
    }
    // The subsets of the pieces that the parts so far can use up between them.
    let mut taken = vec![0];
    for part in parts {
        let (choices, mut next) = (choices(part), vec![false; 1 << areas.len()]);
        for before in taken {
            let free = choices.iter().filter(|&choice| choice & before == 0);
            free.for_each(|choice| next[choice | before] = true);
        }
        taken = (0..next.len()).filter(|&choice| next[choice]).collect();
        if taken.is_empty() {
            let (at, area) = (place(part), part.sum(signed_area));
            return Some(Reason::PiecesTaken { at, area });
        }
    }
    None
}

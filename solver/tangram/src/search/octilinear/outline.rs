//! A figure's outline as edges and wedges, if it is octilinear.

use super::LOOSE_SLACK;
use super::octagon::{Octagon, Spot, Wedge, offset, project};
use super::poses::direction_of;
use crate::Point;
use crate::geometry::{Segment, sides};
use crate::search::tolerant::Target;

/// Single precision holds within this distance, in legs.
const MAX_COORDINATE: f64 = 100.0;
const MAX_EDGES: usize = 64;

/// It is turned so that its longest edge runs along the x axis.
pub(super) struct Outline {
    pub axis: Point,
    pub edges: Vec<Octagon>,
    pub wedges: Vec<Wedge>,
    /// Whether its edges run very nearly true and have [`is_lattice_length`], and no two nearly touch.
    pub is_regular: bool,
}

/// Whether it is a whole number of half legs or half diagonals. Pieces then either fit or miss by
/// much. Other lengths let many small errors add up, which only the general search follows.
fn is_lattice_length(length: f64) -> bool {
    let is_whole =
        |step: f64| length > 0.9 * step && (length / step - (length / step).round()).abs() < 0.004;
    is_whole(0.5) || is_whole(std::f64::consts::FRAC_1_SQRT_2)
}

struct Line {
    ends: [Spot; 2],
    direction: u8,
    offset: f32,
}

impl Outline {
    /// `None` if an edge is more than `slack` from running at a multiple of 45°.
    pub fn new(target: &Target, slack: f64) -> Option<Self> {
        let all = target.rings.iter().flat_map(|ring| sides(ring));
        let is_near = |it: Segment| it.from.x.abs().max(it.from.y.abs()) < MAX_COORDINATE;
        (all.clone().nth(MAX_EDGES).is_none() && all.clone().all(is_near)).then_some(())?;
        let axis = target.axis()?;
        let mut outline = Self {
            axis,
            edges: Vec::with_capacity(32),
            wedges: Vec::with_capacity(96),
            is_regular: all.clone().all(|it| is_lattice_length(it.step().length())),
        };
        let mut lines = Vec::with_capacity(32);
        for side in all.filter(|it| it.step().squared_length() > slack * slack) {
            let spot = |at: Point| [at.x as f32, at.y as f32];
            let ends = [
                spot(side.from.rotated_back(axis)),
                spot(side.to.rotated_back(axis)),
            ];
            let direction = direction_of(side.step().rotated_back(axis));
            let offsets = [offset(ends[0], direction), offset(ends[1], direction)];
            let error = Some(f64::from(offsets[0] - offsets[1]).abs()).filter(|&it| it < slack)?;
            outline.is_regular &= error < 0.1 * slack;
            let reach = project(ends[0]).fast_max(project(ends[1]));
            outline
                .edges
                .push(Octagon::new(reach, 1 << ((direction + 2) % 8)));
            let offset = offsets[0].midpoint(offsets[1]);
            lines.push(Line {
                ends,
                direction,
                offset,
            });
        }
        for line in &lines {
            outline.add_wedges(line, &lines, 2.0 * slack as f32);
        }
        Some(outline)
    }

    /// Adds the wedges at the start of `line`. Edges are paired by angle, since others may meet there
    /// too, or pass by.
    fn add_wedges(&mut self, line: &Line, lines: &[Line], slack: f32) {
        let (spot, at) = (line.ends[0], project(line.ends[0]));
        let is_here = |[x, y]: Spot| (x - spot[0]).abs().max((y - spot[1]).abs()) < 1.5 * slack;
        let (mut passing, mut coming) = (None, [None; 8]);
        for (other, edge) in lines.iter().zip(&self.edges) {
            if edge.covered(at, LOOSE_SLACK as f32).is_none() {
                continue;
            }
            self.is_regular &= edge.covered(at, 0.1 * slack).is_some();
            if edge.covered(at, slack).is_some() && !is_here(other.ends[0]) {
                coming[usize::from((other.direction + 4) % 8)] = Some(-other.offset);
                passing = passing.or((!is_here(other.ends[1])).then_some(other));
            }
        }
        for first in [line].into_iter().chain(passing) {
            let closing =
                |turn: u8| Some((turn, coming[usize::from((first.direction + turn) % 8)]?));
            self.wedges
                .extend((1..8).find_map(closing).map(|(width, offset)| {
                    let wedge = Wedge {
                        at: spot,
                        first: first.direction,
                        width,
                        arms: [first.offset, offset],
                        poses: None,
                    };
                    wedge.sharpened()
                }));
        }
    }
}

//! Finding the convex corners of the frontier, and choosing which to fill.

use smallvec::SmallVec;

use super::frontier::{Edge, Frontier};
use super::pose::{EIGHTHS, Tile, nearest_eighth};
use crate::Point;

/// One of a corner's two edges, seen from the corner.
#[derive(Clone, Copy)]
struct Arm {
    direction: Point,
    /// The longest side that can lie along the edge: its length if it ends in another corner.
    room: f64,
    support: f64,
}

pub(super) struct Corner {
    pub at: Point,
    /// The angle, in multiples of 45°.
    eighths: usize,
    /// The region lies anticlockwise from the first arm to the second.
    arms: [Arm; 2],
}

/// Why a region cannot be filled.
pub(super) enum DeadEnd {
    /// A convex corner that is no multiple of 45°.
    Angle {
        at: Point,
        degrees: f64,
    },
    NoCorner,
}

impl Corner {
    /// `pose` with its vertex in the corner and a side along the arm whose direction is surer,
    /// unless it is plainly too wide or too long.
    pub fn place(&self, pose: &Tile, slack: f64) -> Option<Tile> {
        let angle = pose.first_angle();
        let lengths = [
            pose.sides()[0].length,
            pose.sides()[pose.sides().len() - 1].length,
        ];
        let guide = usize::from(self.arms[1].support > self.arms[0].support);
        let too_long = |arm: usize| lengths[arm] > self.arms[arm].room + 6.0 * slack;
        if angle > self.eighths || too_long(guide) || (angle == self.eighths && too_long(1 - guide))
        {
            return None;
        }
        let turn = match guide {
            0 => self.arms[0].direction,
            _ => self.arms[1].direction.turned_back(EIGHTHS[angle]),
        };
        Some(pose.moved(Point::default(), turn, self.at))
    }
}

/// Where one edge leads into another with a turn to the left.
struct Bend {
    edges: [usize; 2],
    /// The direction of the angle between them.
    opening: Point,
}

/// The corner that is best to fill next: a sure one, with few ways to fill it.
pub(super) fn choose(frontier: &Frontier, slack: f64) -> Result<Corner, DeadEnd> {
    let edges = &frontier.edges;
    let bends: SmallVec<[Bend; 32]> = (0..edges.len())
        .filter_map(|index| bend_after(edges, index, slack))
        .collect();
    let mut corners: SmallVec<[(&Bend, usize, Point); 32]> = SmallVec::new();
    let mut closed: SmallVec<[[bool; 2]; 64]> = smallvec::smallvec![[false; 2]; edges.len()];
    for bend in &bends {
        let [incoming, outgoing] = bend.edges.map(|index| &edges[index]);
        let eighths = nearest_eighth(bend.opening);
        let misfit =
            EIGHTHS[eighths].cross(bend.opening).abs() * incoming.length.min(outgoing.length);
        if misfit > 3.0 * slack {
            let degrees = bend.opening.y.atan2(bend.opening.x).to_degrees();
            return Err(DeadEnd::Angle {
                at: incoming.to,
                degrees,
            });
        }
        if (1..4).contains(&eighths) {
            let along = (outgoing.from - incoming.to).cross(outgoing.direction) / bend.opening.y;
            corners.push((bend, eighths, incoming.to + incoming.direction * along));
            closed[bend.edges[0]][1] |= outgoing.length > 4.0 * slack;
            closed[bend.edges[1]][0] |= incoming.length > 4.0 * slack;
        }
    }
    let rated = corners.into_iter().map(|(bend, eighths, at)| {
        let [incoming, outgoing] = bend.edges.map(|index| &edges[index]);
        let arm = |edge: &Edge, direction: Point, closed: bool| Arm {
            direction,
            room: if closed { edge.length } else { f64::INFINITY },
            support: edge.support,
        };
        let arms = [
            arm(outgoing, outgoing.direction, closed[bend.edges[1]][1]),
            arm(incoming, -incoming.direction, closed[bend.edges[0]][0]),
        ];
        let shorter = incoming.length.min(outgoing.length);
        let doubt = (8.0 * slack / shorter - 1.0).max(0.0)
            + (12.0 * slack / arms[0].support.max(arms[1].support) - 1.0).max(0.0);
        let ways = eighths as f64 * 2.0 + arms.iter().map(|arm| arm.room.min(3.0)).sum::<f64>();
        (ways + 20.0 * doubt, Corner { at, eighths, arms })
    });
    let best = rated.min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, corner)| corner).ok_or(DeadEnd::NoCorner)
}

/// Pairs edges by angle, not by ring order: where parts meet in a point, several edges start at
/// the end of this one, and the region's corner is closed by the one that turns most to the left.
fn bend_after(edges: &[Edge], index: usize, slack: f64) -> Option<Bend> {
    let incoming = &edges[index];
    let reach = (2.5 * slack).powi(2);
    let mut tightest: Option<Bend> = None;
    for (next, outgoing) in edges.iter().enumerate() {
        if (outgoing.from - incoming.to).squared_length() > reach {
            continue;
        }
        let opening = (-incoming.direction).turned_back(outgoing.direction);
        if opening.y > 1e-9
            && tightest
                .as_ref()
                .is_none_or(|bend| opening.x > bend.opening.x)
        {
            tightest = Some(Bend {
                edges: [index, next],
                opening,
            });
        }
    }
    tightest
}

//! Finding the convex corners of the frontier, and choosing which to branch on.
//!
//! The choice follows the fail-first rule: a sharp corner with short arms admits the fewest pieces.

use super::broad_phase::EdgeSet;
use super::edge::Edge;
use super::frontier::Frontier;
use crate::Point;
use crate::geometry::{fast_max, fast_min};
use crate::pieces::{EIGHTHS, Tile, nearest_eighth};

/// An edge longer than this many slacks is too long to be noise.
pub(super) const RELIABLE_LENGTH: f64 = 8.0;

/// A convex corner, with what is needed to place a piece in it. Its two edges are its *arms*.
pub(super) struct Corner {
    pub at: Point,
    /// The angle, in multiples of 45°.
    eighths: usize,
    /// The arm whose direction is more reliable. The region lies anticlockwise from arm 0 to arm 1.
    reference_arm: usize,
    /// That arm's direction, away from the corner.
    direction: Point,
    /// The longest side that may be laid along each arm.
    max_sides: [f64; 2],
    /// Whether the edges are too long to be noise.
    pub is_reliable: bool,
}

impl Corner {
    /// A quick test that `pose` is neither too wide nor too long for the corner.
    pub fn may_fit(&self, pose: &Tile) -> bool {
        let (angle, sides) = (usize::from(pose.first_angle), pose.sides());
        let fits = |arm: usize, side: usize| {
            (sides[side].length <= self.max_sides[arm])
                | ((arm != self.reference_arm) & (angle < self.eighths))
        };
        (angle <= self.eighths) & fits(0, 0) & fits(1, sides.len() - 1)
    }

    /// Sets `tile` to `pose`, with its first vertex in the corner and a side along the reference
    /// arm.
    pub fn place(&self, pose: &Tile, tile: &mut Tile) {
        let back = EIGHTHS[self.reference_arm * usize::from(pose.first_angle)];
        tile.set_from_pose(pose, self.direction.rotated_back(back), self.at);
    }
}

/// Where one edge leads into another with a turn to the left.
#[derive(Clone, Copy)]
struct Bend {
    incoming: usize,
    outgoing: usize,
    /// The angle between the two edges, as a unit vector.
    opening: Point,
    /// The nearest multiple of 45°.
    eighths: usize,
}

impl Bend {
    /// Pairs edges by angle, not by ring order: where parts meet in a point, several edges start at
    /// the end of this one, and the region's corner is closed by the one that turns most to the
    /// left.
    fn after(edges: &[Edge], incoming: usize, candidates: EdgeSet, reach: f64) -> Option<Self> {
        let Edge { to, direction, .. } = edges[incoming];
        let mut tightest: Option<(usize, Point)> = None;
        for index in candidates {
            let opening = (-direction).rotated_back(edges[index].direction);
            let is_near = (edges[index].from - to).squared_length() <= reach * reach;
            if is_near & (opening.y > 1e-9) && tightest.is_none_or(|it| opening.x > it.1.x) {
                tightest = Some((index, opening));
            }
        }
        tightest.map(|(outgoing, opening)| Self {
            incoming,
            outgoing,
            opening,
            eighths: nearest_eighth(opening),
        })
    }

    fn shorter(&self, edges: &[Edge]) -> f64 {
        fast_min(edges[self.incoming].length, edges[self.outgoing].length)
    }

    /// Whether the angle is further from every multiple of 45° than the slack can explain.
    fn has_impossible_angle(&self, edges: &[Edge], slack: f64) -> bool {
        EIGHTHS[self.eighths].cross(self.opening).abs() * self.shorter(edges) > 3.0 * slack
    }

    /// Above 0 if the edges are so short that the corner may be noise.
    fn unreliability(&self, edges: &[Edge], slack: f64) -> f64 {
        let support = fast_max(edges[self.incoming].support, edges[self.outgoing].support);
        fast_max(RELIABLE_LENGTH * slack / self.shorter(edges) - 1.0, 0.0)
            + fast_max(12.0 * slack / support - 1.0, 0.0)
    }
}

/// Scratch buffers for finding the convex corners of a frontier.
#[derive(Default)]
pub(super) struct Corners {
    successors: Vec<EdgeSet>,
    bends: Vec<Bend>,
    /// Whether each edge has a corner at its start, and at its end.
    closed: Vec<[bool; 2]>,
}

impl Corners {
    /// The corner to branch on: a reliable one that few pieces fit. `None` at a dead end.
    pub fn choose(&mut self, frontier: &Frontier) -> Option<Corner> {
        self.find_convex(frontier)?;
        let (edges, slack) = (frontier.edges(), frontier.slack());
        let (mut best, mut least) = (0, f64::INFINITY);
        for (index, bend) in self.bends.iter().enumerate() {
            let max_sides = self
                .max_sides(edges, bend)
                .map(|max_sides| fast_min(max_sides, 3.0));
            let cost = (2 * bend.eighths) as u8;
            let cost = f64::from(cost)
                + (max_sides[0] + max_sides[1])
                + 20.0 * bend.unreliability(edges, slack);
            best = if cost < least { index } else { best };
            least = fast_min(least, cost);
        }
        Some(self.corner(edges, self.bends.get(best)?, slack))
    }

    /// Every convex corner, unless one of them is no multiple of 45°.
    pub fn all(&mut self, frontier: &Frontier) -> Option<Vec<Corner>> {
        self.find_convex(frontier)?;
        let corner = |bend| self.corner(frontier.edges(), bend, frontier.slack());
        Some(self.bends.iter().map(corner).collect())
    }

    /// The position and degrees of the sharpest corner that is no multiple of 45°. Of all such
    /// corners it is the easiest for a person to see.
    pub fn sharpest_impossible(&mut self, frontier: &Frontier) -> Option<(Point, f64)> {
        let (edges, slack) = (frontier.edges(), frontier.slack());
        let impossible = bends(frontier, &mut self.successors)
            .filter(|it| it.has_impossible_angle(edges, slack));
        let bend = impossible.max_by(|a, b| a.opening.x.total_cmp(&b.opening.x))?;
        let degrees = bend.opening.y.atan2(bend.opening.x).to_degrees();
        Some((edges[bend.incoming].to, degrees))
    }

    /// Collects the bends of 45°, 90° or 135°. `None` if some bend has an impossible angle.
    fn find_convex(&mut self, frontier: &Frontier) -> Option<()> {
        let (edges, slack) = (frontier.edges(), frontier.slack());
        self.bends.clear();
        self.closed.clear();
        self.closed.resize(edges.len(), [false; 2]);
        for bend in bends(frontier, &mut self.successors) {
            if bend.has_impossible_angle(edges, slack) {
                return None;
            }
            if (1..4).contains(&bend.eighths) {
                self.closed[bend.incoming][1] |= edges[bend.outgoing].length > 4.0 * slack;
                self.closed[bend.outgoing][0] |= edges[bend.incoming].length > 4.0 * slack;
                self.bends.push(bend);
            }
        }
        Some(())
    }

    /// The length of each arm if it ends in another corner, and otherwise no limit.
    fn max_sides(&self, edges: &[Edge], bend: &Bend) -> [f64; 2] {
        let max_sides = |edge: usize, end: usize| {
            edges[edge].length + [f64::INFINITY, 0.0][usize::from(self.closed[edge][end])]
        };
        [max_sides(bend.outgoing, 1), max_sides(bend.incoming, 0)]
    }

    fn corner(&self, edges: &[Edge], bend: &Bend, slack: f64) -> Corner {
        let (incoming, outgoing) = (&edges[bend.incoming], &edges[bend.outgoing]);
        let along = (outgoing.from - incoming.to).cross(outgoing.direction) / bend.opening.y;
        let reference_arm = usize::from(incoming.support > outgoing.support);
        Corner {
            at: incoming.to + incoming.direction * along,
            eighths: bend.eighths,
            reference_arm,
            direction: [outgoing.direction, -incoming.direction][reference_arm],
            max_sides: self
                .max_sides(edges, bend)
                .map(|max_sides| max_sides + 6.0 * slack),
            is_reliable: bend.unreliability(edges, slack) == 0.0,
        }
    }
}

fn bends(frontier: &Frontier, successors: &mut Vec<EdgeSet>) -> impl Iterator<Item = Bend> {
    let reach = 2.5 * frontier.slack();
    let turning = frontier.broad_phase().successors(reach, successors);
    turning.filter_map(move |edge| Bend::after(frontier.edges(), edge, successors[edge], reach))
}

//! Finding the convex corners of the frontier, and choosing which to fill.

use super::edge::Edge;
use super::frontier::Frontier;
use super::sieve::Picks;
use crate::Point;
use crate::geometry::{larger, smaller};
use crate::pieces::{EIGHTHS, Tile, nearest_eighth};

/// An edge of this many slacks is too long to be noise.
pub(super) const SURE: f64 = 8.0;

/// A corner, as the poses that might fill it see it.
pub(super) struct Corner {
    pub at: Point,
    /// The angle, in multiples of 45°.
    eighths: usize,
    /// Which arm has the surer direction. The region lies anticlockwise from arm 0 to arm 1.
    guide: usize,
    /// That arm's direction, away from the corner.
    direction: Point,
    /// The longest side that may be laid along each arm.
    room: [f64; 2],
    /// Whether the edges are too long to be noise.
    pub is_sure: bool,
}

impl Corner {
    /// Whether `pose` is not plainly too wide or too long.
    pub fn may_take(&self, pose: &Tile) -> bool {
        let (angle, sides) = (usize::from(pose.first_angle), pose.sides());
        let fits = |arm: usize, side: usize| {
            (sides[side].length <= self.room[arm]) | ((arm != self.guide) & (angle < self.eighths))
        };
        (angle <= self.eighths) & fits(0, 0) & fits(1, sides.len() - 1)
    }

    /// Makes `tile` the `pose` with its vertex in the corner and a side along the surer arm.
    pub fn place(&self, pose: &Tile, tile: &mut Tile) {
        let back = EIGHTHS[self.guide * usize::from(pose.first_angle)];
        tile.lay(pose, self.direction.turned_back(back), self.at);
    }
}

/// Where one edge leads into another with a turn to the left.
#[derive(Clone, Copy)]
struct Bend {
    incoming: usize,
    outgoing: usize,
    /// The direction of the angle between them.
    opening: Point,
    /// The nearest multiple of 45°.
    eighths: usize,
}

impl Bend {
    /// Pairs edges by angle, not by ring order: where parts meet in a point, several edges start at
    /// the end of this one, and the region's corner is closed by the one that turns most to the
    /// left.
    fn after(edges: &[Edge], incoming: usize, candidates: Picks, reach: f64) -> Option<Self> {
        let Edge { to, direction, .. } = edges[incoming];
        let mut tightest: Option<(usize, Point)> = None;
        for index in candidates {
            let opening = (-direction).turned_back(edges[index].direction);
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
        smaller(edges[self.incoming].length, edges[self.outgoing].length)
    }

    /// Whether its shorter edge strays too far from every multiple of 45°.
    fn is_odd(&self, edges: &[Edge], slack: f64) -> bool {
        EIGHTHS[self.eighths].cross(self.opening).abs() * self.shorter(edges) > 3.0 * slack
    }

    /// Above 0 if the edges are so short that the corner may be noise.
    fn doubt(&self, edges: &[Edge], slack: f64) -> f64 {
        let support = larger(edges[self.incoming].support, edges[self.outgoing].support);
        larger(SURE * slack / self.shorter(edges) - 1.0, 0.0)
            + larger(12.0 * slack / support - 1.0, 0.0)
    }
}

/// The convex corners of one frontier after another, in memory that is used again.
#[derive(Default)]
pub(super) struct Corners {
    sequels: Vec<Picks>,
    bends: Vec<Bend>,
    /// Whether each edge has a corner at its start, and at its end.
    closed: Vec<[bool; 2]>,
}

impl Corners {
    /// The corner that is best to fill next: a sure one with few ways to fill it.
    pub fn choose(&mut self, frontier: &Frontier) -> Option<Corner> {
        self.survey(frontier)?;
        let (edges, slack) = (frontier.edges(), frontier.slack());
        let (mut best, mut least) = (0, f64::INFINITY);
        for (index, bend) in self.bends.iter().enumerate() {
            let room = self.room(edges, bend).map(|room| smaller(room, 3.0));
            let cost = (2 * bend.eighths) as u8;
            let cost = f64::from(cost) + (room[0] + room[1]) + 20.0 * bend.doubt(edges, slack);
            best = if cost < least { index } else { best };
            least = smaller(least, cost);
        }
        Some(self.corner(edges, self.bends.get(best)?, slack))
    }

    /// Every convex corner, unless one of them is no multiple of 45°.
    pub fn all(&mut self, frontier: &Frontier) -> Option<Vec<Corner>> {
        self.survey(frontier)?;
        let corner = |bend| self.corner(frontier.edges(), bend, frontier.slack());
        Some(self.bends.iter().map(corner).collect())
    }

    /// The sharpest of the corners that are no multiple of 45°, which is the plainest to a person.
    pub fn sharpest_odd(&mut self, frontier: &Frontier) -> Option<(Point, f64)> {
        let (edges, slack) = (frontier.edges(), frontier.slack());
        let odd = bends(frontier, &mut self.sequels).filter(|it| it.is_odd(edges, slack));
        let bend = odd.max_by(|a, b| a.opening.x.total_cmp(&b.opening.x))?;
        let degrees = bend.opening.y.atan2(bend.opening.x).to_degrees();
        Some((edges[bend.incoming].to, degrees))
    }

    /// Finds the bends that are corners. `None` if one is odd.
    fn survey(&mut self, frontier: &Frontier) -> Option<()> {
        let (edges, slack) = (frontier.edges(), frontier.slack());
        self.bends.clear();
        self.closed.clear();
        self.closed.resize(edges.len(), [false; 2]);
        for bend in bends(frontier, &mut self.sequels) {
            if bend.is_odd(edges, slack) {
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
    fn room(&self, edges: &[Edge], bend: &Bend) -> [f64; 2] {
        let room = |edge: usize, end: usize| {
            edges[edge].length + [f64::INFINITY, 0.0][usize::from(self.closed[edge][end])]
        };
        [room(bend.outgoing, 1), room(bend.incoming, 0)]
    }

    fn corner(&self, edges: &[Edge], bend: &Bend, slack: f64) -> Corner {
        let (incoming, outgoing) = (&edges[bend.incoming], &edges[bend.outgoing]);
        let along = (outgoing.from - incoming.to).cross(outgoing.direction) / bend.opening.y;
        let guide = usize::from(incoming.support > outgoing.support);
        Corner {
            at: incoming.to + incoming.direction * along,
            eighths: bend.eighths,
            guide,
            direction: [outgoing.direction, -incoming.direction][guide],
            room: self.room(edges, bend).map(|room| room + 6.0 * slack),
            is_sure: bend.doubt(edges, slack) == 0.0,
        }
    }
}

fn bends(frontier: &Frontier, sequels: &mut Vec<Picks>) -> impl Iterator<Item = Bend> {
    let reach = 2.5 * frontier.slack();
    let turning = frontier.sieve().sequels(reach, sequels);
    turning.filter_map(move |edge| Bend::after(frontier.edges(), edge, sequels[edge], reach))
}

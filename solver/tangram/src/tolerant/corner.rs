//! Finding the convex corners of the frontier, and choosing which to fill.

use smallvec::SmallVec;

use super::frontier::{Edge, Frontier};
use crate::Point;
use crate::pieces::{EIGHTHS, Tile, nearest_eighth};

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
    /// Above 0 if the edges are so short that the corner may be noise.
    doubt: f64,
}

impl Corner {
    pub fn is_sure(&self) -> bool {
        self.doubt == 0.0
    }

    /// Low for a sure corner with few ways to fill it.
    fn cost(&self) -> f64 {
        let room: f64 = self.arms.iter().map(|arm| arm.room.min(3.0)).sum();
        self.eighths as f64 * 2.0 + room + 20.0 * self.doubt
    }

    /// `pose` with its vertex in the corner and a side along the arm whose direction is surer,
    /// unless it is plainly too wide or too long.
    pub fn place(&self, pose: &Tile, slack: f64) -> Option<Tile> {
        let angle = usize::from(pose.first_angle);
        let lengths = [
            pose.sides()[0].length,
            pose.sides()[pose.sides().len() - 1].length,
        ];
        let guide = usize::from(self.arms[1].support > self.arms[0].support);
        let too_long = |arm: usize| lengths[arm] > self.arms[arm].room + 6.0 * slack;
        if (angle > self.eighths)
            | too_long(guide)
            | ((angle == self.eighths) & too_long(1 - guide))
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

impl Bend {
    /// Whether its shorter edge strays too far from every multiple of 45°.
    fn is_odd(&self, edges: &[Edge], slack: f64) -> bool {
        let [incoming, outgoing] = self.edges.map(|index| edges[index].length);
        let sine = EIGHTHS[nearest_eighth(self.opening)]
            .cross(self.opening)
            .abs();
        sine * incoming.min(outgoing) > 3.0 * slack
    }
}

/// The corner that is best to fill next.
pub(super) fn choose(frontier: &Frontier, slack: f64) -> Option<Corner> {
    let mut best: Option<(f64, Corner)> = None;
    each(frontier, slack, |corner| {
        let cost = corner.cost();
        if best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best = Some((cost, corner));
        }
    });
    best.map(|(_, corner)| corner)
}

/// Passes each convex corner to `visit`, unless one of them is no multiple of 45°.
pub(super) fn each(frontier: &Frontier, slack: f64, mut visit: impl FnMut(Corner)) {
    let edges = &frontier.edges;
    let mut corners: SmallVec<[([usize; 2], usize, Point); 32]> = SmallVec::new();
    let mut closed: SmallVec<[[bool; 2]; 64]> = smallvec::smallvec![[false; 2]; edges.len()];
    let starts = Starts::of(edges, slack);
    for bend in bends(edges, &starts) {
        let [incoming, outgoing] = bend.edges.map(|index| &edges[index]);
        let eighths = nearest_eighth(bend.opening);
        if bend.is_odd(edges, slack) {
            return;
        }
        if (1..4).contains(&eighths) {
            let along = (outgoing.from - incoming.to).cross(outgoing.direction) / bend.opening.y;
            corners.push((
                bend.edges,
                eighths,
                incoming.to + incoming.direction * along,
            ));
            closed[bend.edges[0]][1] |= outgoing.length > 4.0 * slack;
            closed[bend.edges[1]][0] |= incoming.length > 4.0 * slack;
        }
    }
    for &(pair, eighths, at) in &corners {
        let [incoming, outgoing] = pair.map(|index| &edges[index]);
        let arm = |edge: &Edge, direction: Point, closed: bool| Arm {
            direction,
            room: if closed { edge.length } else { f64::INFINITY },
            support: edge.support,
        };
        let arms = [
            arm(outgoing, outgoing.direction, closed[pair[1]][1]),
            arm(incoming, -incoming.direction, closed[pair[0]][0]),
        ];
        let shorter = incoming.length.min(outgoing.length);
        let doubt = (8.0 * slack / shorter - 1.0).max(0.0)
            + (12.0 * slack / arms[0].support.max(arms[1].support) - 1.0).max(0.0);
        visit(Corner {
            at,
            eighths,
            arms,
            doubt,
        });
    }
}

/// The sharpest of the corners that are no multiple of 45°, which is the plainest to a person.
pub(super) fn sharpest_odd(frontier: &Frontier, slack: f64) -> Option<(Point, f64)> {
    let edges = &frontier.edges;
    let starts = Starts::of(edges, slack);
    let odd = bends(edges, &starts).filter(|bend| bend.is_odd(edges, slack));
    let Bend {
        edges: [incoming, _],
        opening,
    } = odd.max_by(|a, b| a.opening.x.total_cmp(&b.opening.x))?;
    Some((edges[incoming].to, opening.y.atan2(opening.x).to_degrees()))
}

/// Where edges start, as a bit for each in coarse columns and rows, to save trying every pair.
struct Starts {
    reach: f64,
    /// Both wrap round, and so do the edges' bits.
    columns: [u64; BANDS],
    rows: [u64; BANDS],
}

const BANDS: usize = 32;
const BANDS_IN_A_LEG: f64 = 4.0;

/// Adding 1.5 × 2^52 rounds a float into its own low bits, at less cost than a cast.
fn band(coordinate: f64) -> usize {
    (coordinate * BANDS_IN_A_LEG + 6_755_399_441_055_744.0).to_bits() as usize % BANDS
}

impl Starts {
    fn of(edges: &[Edge], slack: f64) -> Self {
        let (mut columns, mut rows) = ([0; BANDS], [0; BANDS]);
        let reach = 2.5 * slack;
        // Stepping by at most a band leaves none out between the two ends of the reach.
        let steps = (2.0 * reach * BANDS_IN_A_LEG) as usize + 1;
        let stride = 2.0 * reach / steps as f64;
        for step in 0..=steps {
            let shift = step as f64 * stride - reach;
            for (index, edge) in edges.iter().enumerate() {
                columns[band(edge.from.x + shift)] |= 1 << (index % 64);
                rows[band(edge.from.y + shift)] |= 1 << (index % 64);
            }
        }
        Self {
            reach,
            columns,
            rows,
        }
    }

    /// The bits of all edges that start within reach of `point`, and perhaps of a few more.
    fn near(&self, point: Point) -> u64 {
        self.columns[band(point.x)] & self.rows[band(point.y)]
    }
}

fn bends(edges: &[Edge], starts: &Starts) -> impl Iterator<Item = Bend> {
    (0..edges.len())
        .filter_map(|index| bend_after(edges, index, starts.near(edges[index].to), starts.reach))
}

/// Pairs edges by angle, not by ring order: where parts meet in a point, several edges start at
/// the end of this one, and the region's corner is closed by the one that turns most to the left.
fn bend_after(edges: &[Edge], index: usize, mut candidates: u64, reach: f64) -> Option<Bend> {
    let incoming = &edges[index];
    let mut tightest: Option<Bend> = None;
    while candidates != 0 {
        let mut next = candidates.trailing_zeros() as usize;
        candidates &= candidates - 1;
        while let Some(outgoing) = edges.get(next) {
            let opening = (-incoming.direction).turned_back(outgoing.direction);
            let is_near = (outgoing.from - incoming.to).squared_length() <= reach * reach;
            if is_near & (opening.y > 1e-9)
                && tightest.as_ref().is_none_or(|it| opening.x > it.opening.x)
            {
                tightest = Some(Bend {
                    edges: [index, next],
                    opening,
                });
            }
            next += 64;
        }
    }
    tightest
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_index_finds_the_bends_that_trying_every_pair_does() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for slack in [0.002, 0.05, 0.19] {
            let mut point = || Point::new(rng.random_range(-6.0..6.0), rng.random_range(-6.0..6.0));
            let ring: Vec<Point> = (0..100).map(|_| point()).collect();
            let edges = Frontier::of_outline(&[ring], slack).unwrap().edges;
            let starts = Starts::of(&edges, slack);
            let plain =
                (0..edges.len()).filter_map(|at| bend_after(&edges, at, u64::MAX, starts.reach));
            let plain: Vec<_> = plain.map(|bend| bend.edges).collect();
            assert!(plain.len() > 30 && bends(&edges, &starts).map(|bend| bend.edges).eq(plain));
        }
    }
}

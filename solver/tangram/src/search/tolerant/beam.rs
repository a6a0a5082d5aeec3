//! Beam search for the best partial placement in a figure that cannot be made.

use super::Target;
use super::frontier::Frontier;
use crate::Point;
use crate::pieces::Tile;
use crate::work::{MAX_WORK, Work};

/// How many partial placements are kept at each depth.
const BEAM_WIDTH: usize = 60;

/// Some of the pieces, and the region that they leave.
struct Partial {
    frontier: Frontier,
    laid: Vec<Tile>,
    area: f64,
}

/// A partial placement with one more piece. There are thousands, so it keeps no frontier.
struct Extension<'a> {
    parent: &'a Partial,
    tile: Tile,
    area: f64,
    /// The least is the best.
    rank: [i64; 2],
}

/// The partial placement of most area that is found, with each piece against an edge.
///
/// Unlike the full search, it may leave corners empty. It has a budget of its own, and past half of
/// that it goes on with the best partial placement alone.
pub(crate) fn best_partial_placement(target: &Target) -> Vec<Tile> {
    // A 45° tip reaches 2.6 times as far as the sides that meet in it.
    let slack = target.tolerance.min(super::MAX_TOLERANCE) / 3.0;
    let Some(frontier) = Frontier::from_outline(&target.rings, slack) else {
        return Vec::new();
    };
    let mut beam = vec![Partial {
        frontier,
        laid: Vec::new(),
        area: 0.0,
    }];
    let (mut best, mut best_area) = (Vec::new(), 0.0);
    let work = Work::default();
    while let Some(first) = beam.first() {
        if first.area > best_area {
            (best, best_area) = (first.laid.clone(), first.area);
        }
        let mut next = first.extensions(target, slack, &work);
        for partial in beam[1..].iter().take_while(|_| work.left() > MAX_WORK / 2) {
            next.extend(partial.extensions(target, slack, &work));
        }
        let mut order: Vec<&Extension> = next.iter().collect();
        order.sort_by_key(|it| it.rank);
        order.dedup_by(|a, b| {
            a.laid()
                .all(|tile| b.laid().any(|it| tile.is_near(it, slack)))
        });
        beam = order
            .into_iter()
            .take(BEAM_WIDTH)
            .map(Extension::to_partial)
            .collect();
    }
    best
}

/// Each of `poses` that fits with its first side flush with either end of an edge.
fn along_edges<'a>(
    frontier: &'a Frontier,
    poses: impl Iterator<Item = &'a Tile>,
    slack: f64,
) -> impl Iterator<Item = Tile> {
    let flush = poses.flat_map(|pose| {
        frontier.edges().iter().flat_map(|edge| {
            let ends = [
                (Point::default(), edge.from),
                (pose.sides()[1].from, edge.to),
            ];
            ends.map(|(pivot, to)| pose.moved(pivot, edge.direction, to))
        })
    });
    flush.filter(move |tile| frontier.admits(tile, slack))
}

impl Partial {
    /// Every distinct way to add one piece, as far as `work` allows.
    fn extensions(&self, target: &Target, slack: f64, work: &Work) -> Vec<Extension<'_>> {
        let counts = target.set.counts();
        let is_unused = |pose: &&Tile| {
            let used = self.laid.iter().filter(|tile| tile.kind == pose.kind);
            used.count() < counts[pose.kind].into()
        };
        let poses = target.set.poses().iter().filter(is_unused);
        let mut tiles: Vec<Tile> = Vec::new();
        let (edges, sides) = (
            self.frontier.edges().len(),
            target.simplified().sides().len(),
        );
        work.charge(edges * self.frontier.work(0) + 100 * edges * poses.clone().count());
        for tile in along_edges(&self.frontier, poses, slack) {
            if work.spend(sides + 3 * tiles.len() + 20 * edges).is_none() {
                break;
            }
            if target.simplified().contains(tile.centre())
                && self
                    .laid
                    .iter()
                    .all(|other| other.overlap(&tile) <= 3.0 * slack)
                && !tiles.iter().any(|other| other.is_near(&tile, slack))
            {
                tiles.push(tile);
            }
        }
        let mut rest = Frontier::empty();
        let extend = |tile: Tile| {
            rest.set_remainder(&self.frontier, &tile);
            let area = self.area + target.set.kind(tile.kind).area();
            // Among equal areas, a shorter frontier leaves more room in one place.
            let length: f64 = rest.edges().iter().map(|edge| edge.length).sum();
            Extension {
                parent: self,
                tile,
                area,
                rank: [-area, length].map(|value| (value * 1e6).round() as i64),
            }
        };
        tiles.into_iter().map(extend).collect()
    }
}

impl Extension<'_> {
    fn laid(&self) -> impl Iterator<Item = &Tile> {
        self.parent.laid.iter().chain([&self.tile])
    }

    fn to_partial(&self) -> Partial {
        let mut frontier = Frontier::empty();
        frontier.set_remainder(&self.parent.frontier, &self.tile);
        Partial {
            frontier,
            laid: self.laid().copied().collect(),
            area: self.area,
        }
    }
}

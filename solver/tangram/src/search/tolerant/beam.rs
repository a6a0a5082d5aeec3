//! Beam search for the best partial placement in a figure that cannot be made.

use super::Target;
use super::frontier::Frontier;
use crate::Point;
use crate::pieces::Tile;

/// How many partial placements are kept at each depth.
const BEAM_WIDTH: usize = 60;

/// Some of the pieces, and the region that they leave.
struct Partial {
    frontier: Frontier,
    laid: Vec<Tile>,
    area: f64,
}

/// The partial placement of most area that is found, with each piece against an edge.
///
/// Unlike the full search, it may leave corners empty.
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
    while let Some(first) = beam.first() {
        if first.area > best_area {
            (best, best_area) = (first.laid.clone(), first.area);
        }
        let grown = beam
            .iter()
            .flat_map(|partial| partial.extensions(target, slack));
        // Among equal areas, a shorter frontier leaves more room in one place.
        let rank = |partial: &Partial| {
            let length: f64 = partial
                .frontier
                .edges()
                .iter()
                .map(|edge| edge.length)
                .sum();
            [-partial.area, length].map(|value| (value * 1e6).round() as i64)
        };
        let mut next: Vec<Partial> = grown.collect();
        next.sort_by_cached_key(rank);
        next.dedup_by(|a, b| {
            (a.laid.iter()).all(|tile| b.laid.iter().any(|other| tile.is_near(other, slack)))
        });
        next.truncate(BEAM_WIDTH);
        beam = next;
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
    /// Every distinct way to add one piece.
    fn extensions(&self, target: &Target, slack: f64) -> Vec<Self> {
        let counts = target.set.counts();
        let is_unused = |pose: &&Tile| {
            let used = self.laid.iter().filter(|tile| tile.kind == pose.kind);
            used.count() < counts[pose.kind].into()
        };
        let poses = target.set.poses().iter().filter(is_unused);
        let mut tiles: Vec<Tile> = Vec::new();
        for tile in along_edges(&self.frontier, poses, slack) {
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
        let extend = |tile: Tile| {
            let mut frontier = Frontier::empty();
            frontier.set_remainder(&self.frontier, &tile);
            Self {
                frontier,
                laid: self.laid.iter().copied().chain([tile]).collect(),
                area: self.area + target.set.kind(tile.kind).area(),
            }
        };
        tiles.into_iter().map(extend).collect()
    }
}

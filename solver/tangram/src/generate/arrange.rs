//! Joining the pieces one by one at random.

use std::f64::consts::TAU;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::Style;
use crate::pieces::{Side, Tile};
use crate::search::lattice::{Node, unit_steps};
use crate::{PieceSet, Point};

/// How many random positions are tried for each piece.
const TRIES: usize = 400;
/// Points closer than this coincide. In legs.
pub(super) const EPSILON: f64 = 1e-7;

/// A connected arrangement. Of `choices` random positions, each piece takes the one with the
/// longest contact, so more choices give a more compact figure.
pub(super) fn random(
    set: &PieceSet,
    style: Style,
    choices: usize,
    rng: &mut impl Rng,
) -> Option<Vec<Tile>> {
    let counts = set.counts().iter().copied().enumerate();
    let mut kinds: Vec<usize> = counts
        .flat_map(|(kind, count)| vec![kind; count.into()])
        .collect();
    kinds.shuffle(rng);
    let shapes = match style {
        Style::Lattice => lattice_shapes(set)?,
        _ => set.poses().to_vec(),
    };
    let pivoted = rng.random_range(1..kinds.len().max(2));
    let mut laid: Vec<Tile> = Vec::new();
    for kind in kinds {
        let shapes: Vec<&Tile> = shapes.iter().filter(|shape| shape.kind == kind).collect();
        let on_point = match style {
            Style::Turned => laid.len() == pivoted || rng.random_bool(0.15),
            _ => choices == 1 && rng.random_bool(0.1),
        };
        let proposals = (0..TRIES).filter_map(|_| {
            let shape = *shapes.choose(rng)?;
            let Some(neighbour) = laid.choose(rng) else {
                return Some(*shape);
            };
            let tile = match style {
                Style::Lattice => on_lattice(shape, neighbour, on_point, rng)?,
                _ => against(shape, neighbour.sides().choose(rng)?, style, on_point, rng),
            };
            laid.iter()
                .all(|other| other.overlap(&tile) < EPSILON)
                .then_some(tile)
        });
        let rated = proposals
            .take(choices)
            .map(|tile| (contact_length(&tile, &laid), tile));
        laid.push(rated.max_by(|a, b| a.0.total_cmp(&b.0))?.1);
    }
    Some(laid)
}

fn to_point([x, y]: Node) -> Point {
    Point::new(x.into(), y.into())
}

fn lattice_shapes(set: &PieceSet) -> Option<Vec<Tile>> {
    let tiles = set.lattice_orientations()?.iter().map(|orientation| {
        let ring: Vec<Point> = orientation.vertices.iter().copied().map(to_point).collect();
        Tile::new(orientation.kind, &ring)
    });
    Some(tiles.collect())
}

/// `shape` shifted to share a lattice point with `neighbour`, and unless `on_point` an edge too.
fn on_lattice(shape: &Tile, neighbour: &Tile, on_point: bool, rng: &mut impl Rng) -> Option<Tile> {
    let mut node_of = |tile: &Tile| {
        let ring: Vec<Node> = tile
            .vertices()
            .map(|at| [at.x as i32, at.y as i32])
            .collect();
        let steps: Vec<_> = unit_steps(&ring).collect();
        steps.choose(rng).map(|&(node, _)| to_point(node))
    };
    let tile = shape.moved(node_of(shape)?, Point::new(1.0, 0.0), node_of(neighbour)?);
    (on_point || contact_length(&tile, &[*neighbour]) > 0.5).then_some(tile)
}

/// `pose` with its first side along `neighbour`, or with `on_point` its first vertex on it.
fn against(
    pose: &Tile,
    neighbour: &Side,
    style: Style,
    on_point: bool,
    rng: &mut impl Rng,
) -> Tile {
    let own = pose.sides()[0].length;
    let (along, angle) = match (on_point, rng.random_range(0..5)) {
        (true, choice) => {
            let along = if choice < 3 {
                0.0
            } else {
                neighbour.length * rng.random_range(0.1..0.9)
            };
            let eighths = rng.random_range(0.0..8.0f64);
            (
                along,
                TAU / 8.0
                    * if style == Style::Turned {
                        eighths
                    } else {
                        eighths.floor()
                    },
            )
        }
        (false, 0 | 1) => (neighbour.length, 0.0),
        (false, 2 | 3) => (own, 0.0),
        (false, _) => (rng.random_range(0.2..neighbour.length + own - 0.2), 0.0),
    };
    pose.moved(
        Point::default(),
        Point::heading(angle).rotated(-neighbour.direction),
        neighbour.at(along),
    )
}

/// The length along which `tile` lies against the `others`.
fn contact_length(tile: &Tile, others: &[Tile]) -> f64 {
    let shared = |own: &Side, other: &Side| {
        let (from, to) = (
            own.local_coordinates(other.at(other.length)),
            own.local_coordinates(other.from),
        );
        match from.y.abs().max(to.y.abs()) < EPSILON {
            true => (to.x.min(own.length) - from.x.max(0.0)).max(0.0),
            false => 0.0,
        }
    };
    let others = others.iter().flat_map(Tile::sides);
    others
        .flat_map(|other| tile.sides().iter().map(move |own| shared(own, other)))
        .sum()
}

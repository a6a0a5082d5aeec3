//! The orientations of pieces on the lattice, and the cells that they cover.

use crate::search::exact::{Step, Surd};

/// A point of the lattice.
pub(crate) type Node = [i32; 2];

/// A square's lowest corner, and one of the quarters that its diagonals cut it into.
pub(crate) type Cell = (Node, u8);

/// The shortest step in each direction, anticlockwise from the x axis.
pub(crate) const DIRECTIONS: [Node; 8] = [
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
    [0, -1],
    [1, -1],
];

/// A piece in one rotation and reflection: a fixed polyform.
#[derive(Debug)]
pub(crate) struct Orientation {
    pub kind: usize,
    /// Anticlockwise, with the least at the origin.
    pub vertices: Vec<Node>,
    /// Sorted.
    pub cells: Vec<Cell>,
}

fn edges(ring: &[Node]) -> impl Iterator<Item = [Node; 2]> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// The ring cut into the lattice's own edges: where each starts, and its index in [`DIRECTIONS`].
pub(crate) fn unit_steps(ring: &[Node]) -> impl Iterator<Item = (Node, usize)> {
    edges(ring).flat_map(|[[x, y], to]| {
        let step = [(to[0] - x).signum(), (to[1] - y).signum()];
        let heading = DIRECTIONS.iter().position(|&known| known == step);
        let count = (to[0] - x).abs().max((to[1] - y).abs());
        (0..count)
            .filter_map(move |done| Some(([x + done * step[0], y + done * step[1]], heading?)))
    })
}

/// Every different orientation of `poses`, or `None` if some piece does not fit the unit lattice.
pub(crate) fn orientations(poses: &[(usize, Vec<Step>)]) -> Option<Vec<Orientation>> {
    let mut orientations: Vec<Orientation> = Vec::new();
    for (kind, steps) in poses {
        let rings: Vec<Vec<Node>> = (0..8).filter_map(|turn| ring(steps, turn)).collect();
        rings.first()?;
        // A piece has one pose for each distinct vertex. Keeping those whose least vertex is the
        // origin therefore gives each orientation once.
        for vertices in rings
            .into_iter()
            .filter(|ring| ring.iter().min() == Some(&[0, 0]))
        {
            let cells = cells_inside(&edges(&vertices).collect::<Vec<_>>());
            orientations.push(Orientation {
                kind: *kind,
                vertices,
                cells,
            });
        }
    }
    (!orientations.is_empty()).then_some(orientations)
}

/// The vertices of a pose rotated by `turn` times 45°, if they are all lattice points.
fn ring(steps: &[Step], turn: usize) -> Option<Vec<Node>> {
    let mut at = [0, 0];
    let vertices = steps.iter().map(|step| {
        let heading = (step.eighths + turn) % 8;
        let count = (step.length / [Surd::from_integer(1), Surd::ROOT_2][heading % 2]).integer()?;
        let from = at;
        at = [0, 1].map(|axis| from[axis] + count * DIRECTIONS[heading][axis]);
        Some(from)
    });
    vertices.collect()
}

/// The cells that `edges` enclose by the even-odd rule, sorted.
pub(super) fn cells_inside(edges: &[[Node; 2]]) -> Vec<Cell> {
    // A point inside each quarter, in quarters of a side, from left to right.
    const PROBES: [Node; 4] = [[1, 2], [2, 1], [2, 3], [3, 2]];
    let range = |axis: usize| {
        let values = || edges.iter().map(|edge| edge[0][axis]);
        values().min().unwrap_or(0)..values().max().unwrap_or(0)
    };
    let is_inside = |&([x, y], quarter): &Cell| {
        let [dx, dy] = PROBES[usize::from(quarter)];
        let crossed = edges.iter().filter(|[from, to]| {
            let slope = (to[0] - from[0]).signum() * (to[1] - from[1]).signum();
            (from[1] <= y) != (to[1] <= y)
                && 4 * (x - from[0]) + dx < slope * (4 * (y - from[1]) + dy)
        });
        crossed.count() % 2 == 1
    };
    let rows = range(1);
    let squares = range(0).flat_map(|x| rows.clone().map(move |y| [x, y]));
    let cells = squares.flat_map(|square| (0..4).map(move |quarter| (square, quarter)));
    cells.filter(is_inside).collect()
}

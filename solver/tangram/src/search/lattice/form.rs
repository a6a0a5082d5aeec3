//! Pieces as they can lie on the lattice.

use crate::search::exact::{Step, Surd};

/// A point of the lattice.
pub(crate) type Node = [i32; 2];

/// A square's lowest corner, and one of the quarters that its diagonals cut it into.
pub(crate) type Cell = (Node, u8);

/// The shortest step in each direction, anticlockwise from the x axis.
pub(crate) const COMPASS: [Node; 8] = [
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
    [0, -1],
    [1, -1],
];

/// A piece on one face and at one heading.
#[derive(Debug)]
pub(crate) struct Form {
    pub kind: usize,
    /// Anticlockwise, with the least at the origin.
    pub vertices: Vec<Node>,
    /// Sorted.
    pub cells: Vec<Cell>,
}

fn edges(ring: &[Node]) -> impl Iterator<Item = [Node; 2]> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// The ring cut into the lattice's own edges: where each starts, and its index in [`COMPASS`].
pub(crate) fn unit_steps(ring: &[Node]) -> impl Iterator<Item = (Node, usize)> {
    edges(ring).flat_map(|[[x, y], to]| {
        let step = [(to[0] - x).signum(), (to[1] - y).signum()];
        let heading = COMPASS.iter().position(|&known| known == step);
        let count = (to[0] - x).abs().max((to[1] - y).abs());
        (0..count)
            .filter_map(move |done| Some(([x + done * step[0], y + done * step[1]], heading?)))
    })
}

/// Every different form of `poses`, or `None` if some piece fits on no lattice of side 1.
pub(crate) fn forms(poses: &[(usize, Vec<Step>)]) -> Option<Vec<Form>> {
    let mut forms: Vec<Form> = Vec::new();
    for (kind, steps) in poses {
        let rings: Vec<Vec<Node>> = (0..8).filter_map(|turn| ring(steps, turn)).collect();
        rings.first()?;
        // A piece has a pose for each of its different vertices, so each form is met this way.
        for vertices in rings
            .into_iter()
            .filter(|ring| ring.iter().min() == Some(&[0, 0]))
        {
            let cells = cells_inside(&edges(&vertices).collect::<Vec<_>>());
            forms.push(Form {
                kind: *kind,
                vertices,
                cells,
            });
        }
    }
    (!forms.is_empty()).then_some(forms)
}

fn ring(steps: &[Step], turn: usize) -> Option<Vec<Node>> {
    let mut at = [0, 0];
    let vertices = steps.iter().map(|step| {
        let heading = (step.eighths + turn) % 8;
        let count = (step.length / [Surd::whole(1), Surd::ROOT_2][heading % 2]).integer()?;
        let from = at;
        at = [0, 1].map(|axis| from[axis] + count * COMPASS[heading][axis]);
        Some(from)
    });
    vertices.collect()
}

/// The cells that `edges` enclose, sorted.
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

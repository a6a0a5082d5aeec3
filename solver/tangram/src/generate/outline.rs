//! The outline of pieces that meet exactly, found by cancelling opposite edges. A union in floating
//! point would leave slivers between the pieces.

use std::f64::consts::TAU;

use super::arrange::EPSILON;
use crate::Point;
use crate::pieces::Tile;

/// Simple rings that share their vertices, so that a contact survives when its vertex is moved.
pub(super) struct Outline {
    pub vertices: Vec<Point>,
    rings: Vec<Vec<usize>>,
}

impl Outline {
    /// `None` if rounding has left the edges unable to close.
    pub fn of(tiles: &[Tile]) -> Option<Self> {
        let mut vertices: Vec<Point> = Vec::new();
        for at in tiles.iter().flat_map(Tile::vertices) {
            if vertices
                .iter()
                .all(|&known| (known - at).length() > EPSILON)
            {
                vertices.push(at);
            }
        }
        let mut edges: Vec<[usize; 2]> = Vec::new();
        for side in tiles.iter().flat_map(Tile::sides) {
            let local = vertices
                .iter()
                .map(|&at| side.local_coordinates(at))
                .enumerate();
            let mut stops: Vec<(usize, Point)> = local
                .filter(|(_, at)| {
                    at.y.abs() < EPSILON && (-EPSILON..side.length + EPSILON).contains(&at.x)
                })
                .collect();
            stops.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
            for [from, to] in stops.windows(2).map(|pair| [pair[0].0, pair[1].0]) {
                match edges.iter().position(|&edge| edge == [to, from]) {
                    Some(seam) => _ = edges.swap_remove(seam),
                    None => edges.push([from, to]),
                }
            }
        }
        let mut outline = Self {
            rings: rings(edges, &vertices)?,
            vertices,
        };
        outline.drop_straight_vertices();
        Some(outline)
    }

    /// Whether the outline passes through `vertex` more than once.
    fn is_contact(&self, vertex: usize) -> bool {
        self.rings
            .iter()
            .flatten()
            .filter(|&&other| other == vertex)
            .count()
            > 1
    }

    fn drop_straight_vertices(&mut self) {
        let corners = |ring: &Vec<usize>| {
            let at = |index: usize| self.vertices[ring[index % ring.len()]];
            let matters = |&index: &usize| {
                let [before, after] =
                    [index + ring.len() - 1, index + 1].map(|other| (at(other) - at(index)).unit());
                before.cross(after).abs() > EPSILON || self.is_contact(ring[index])
            };
            (0..ring.len())
                .filter(matters)
                .map(|index| ring[index])
                .collect()
        };
        self.rings = self.rings.iter().map(corners).collect();
    }

    pub fn has_point_contact(&self) -> bool {
        self.rings
            .iter()
            .flatten()
            .any(|&vertex| self.is_contact(vertex))
    }

    pub fn rings(&self) -> Vec<Vec<Point>> {
        let ring = |ring: &Vec<usize>| ring.iter().map(|&vertex| self.vertices[vertex]).collect();
        self.rings.iter().map(ring).collect()
    }
}

/// Chains `edges` into simple rings. At each vertex it takes the edge with the least inside angle,
/// and it closes a ring whenever a vertex repeats.
fn rings(edges: Vec<[usize; 2]>, vertices: &[Point]) -> Option<Vec<Vec<usize>>> {
    let successor = |[from, to]: [usize; 2]| {
        let inside_angle = |&next: &usize| {
            let out = (vertices[edges[next][1]] - vertices[to]).unit();
            let local = (vertices[from] - vertices[to]).rotated_back(out);
            local.y.atan2(local.x).rem_euclid(TAU)
        };
        let leaving = (0..edges.len()).filter(|&next| edges[next][0] == to);
        leaving.min_by(|a, b| inside_angle(a).total_cmp(&inside_angle(b)))
    };
    let (mut rings, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for mut edge in 0..edges.len() {
        let mut path = vec![edges[edge][0]];
        while !std::mem::replace(&mut is_used[edge], true) {
            let to = edges[edge][1];
            if let Some(start) = path.iter().position(|&vertex| vertex == to) {
                rings.push(path.split_off(start));
            }
            path.push(to);
            edge = successor(edges[edge])?;
        }
    }
    Some(rings)
}

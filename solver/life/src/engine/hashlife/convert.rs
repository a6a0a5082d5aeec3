//! Conversion between quadtrees and sets of cells.

use rustc_hash::FxHashMap;

use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::{EMPTY, Quadtree};
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded};

const SIDE: i64 = 1 << LEAF_LEVEL;
/// The greatest coordinate of a listed cell, so that sums of coordinates fit in an `i64`.
const MAX_COORDINATE: i128 = 1 << 60;

/// A bounding box as left, top, right and bottom, relative to a node's top left corner.
type Extent = [i128; 4];

impl Quadtree {
    /// Replaces the pattern with `shape`, and keeps the memoised successors.
    pub fn load(&mut self, shape: &Shape) {
        let mut leaves: FxHashMap<Cell, Leaf> = FxHashMap::default();
        for word in shape.words() {
            let mut place = Cell::new(word.x >> LEAF_LEVEL, word.y >> LEAF_LEVEL);
            let mut bits = u128::from(word.bits) << word.x.rem_euclid(SIDE);
            while bits != 0 {
                if bits as u16 != 0 {
                    leaf::add_row(
                        leaves.entry(place).or_default(),
                        word.y.rem_euclid(SIDE),
                        bits as u64,
                    );
                }
                (place.x, bits) = (place.x + 1, bits >> SIDE);
            }
        }
        let mut squares: Vec<(Cell, u32)> = (leaves.into_iter())
            .map(|(place, leaf)| (place, self.leaf(leaf)))
            .collect();
        let mut level = LEAF_LEVEL + 1;
        let touches_origin = |place: Cell| matches!((place.x, place.y), (-1 | 0, -1 | 0));
        while !squares.iter().all(|square| touches_origin(square.0)) {
            let mut parents: FxHashMap<Cell, [u32; 4]> = FxHashMap::default();
            for (place, square) in squares {
                let parent = parents.entry(Cell::new(place.x >> 1, place.y >> 1));
                parent.or_default()[((place.y & 1) * 2 + (place.x & 1)) as usize] = square;
            }
            squares = (parents.into_iter())
                .map(|(place, children)| (place, self.node(children)))
                .collect();
            level += 1;
        }
        let mut children = [EMPTY; 4];
        for (place, square) in squares {
            children[(3 + place.y * 2 + place.x) as usize] = square;
        }
        let root = self.node(children);
        self.set_root(root, level);
    }

    /// Lists the cells. The caller must have checked that the population is small enough.
    pub fn shape(&self) -> Result<Shape, LimitExceeded> {
        let mut leaves = Vec::new();
        let corner = -(1_i128 << (self.level - 1));
        let mut pending = vec![(self.root, self.level, corner, corner)];
        while let Some((node, level, x, y)) = pending.pop() {
            if level > LEAF_LEVEL {
                let children = (0..)
                    .zip(self.children(node))
                    .filter(|child| child.1 != EMPTY);
                let half = 1_i128 << (level - 1);
                pending.extend(
                    children.map(|(at, child)| {
                        (child, level - 1, x + at % 2 * half, y + at / 2 * half)
                    }),
                );
            } else {
                let corner = cell_at(x, y)?;
                leaves.push((
                    Cell::new(corner.x / SIDE, corner.y / SIDE),
                    self.cells_of(node),
                ));
            }
        }
        Ok(Shape::from_squares(leaves, SIDE, leaf::row))
    }

    pub fn bounds(&self) -> Result<Option<Bounds>, LimitExceeded> {
        let extent = self.extent(self.root, self.level, &mut FxHashMap::default());
        let Some(extent) = extent else {
            return Ok(None);
        };
        let [left, top, right, bottom] = extent.map(|edge| edge - (1 << (self.level - 1)));
        Ok(Some(Bounds {
            first: cell_at(left, top)?,
            last: cell_at(right, bottom)?,
        }))
    }

    fn extent(&self, node: u32, level: u8, known: &mut FxHashMap<u32, Extent>) -> Option<Extent> {
        if level == LEAF_LEVEL {
            let rows = (0..SIDE).map(|y| (i128::from(y), leaf::row(self.cells_of(node), y)));
            let rows = rows.filter(|row| row.1 != 0);
            return rows
                .map(|(y, bits)| [bits.trailing_zeros().into(), y, bits.ilog2().into(), y])
                .reduce(join);
        }
        if node == EMPTY || known.contains_key(&node) {
            return known.get(&node).copied();
        }
        let half = 1_i128 << (level - 1);
        let extents = (0..).zip(self.children(node)).filter_map(|(at, child)| {
            let [left, top, right, bottom] = self.extent(child, level - 1, known)?;
            let (x, y) = (at % 2 * half, at / 2 * half);
            Some([left + x, top + y, right + x, bottom + y])
        });
        let extent = extents.reduce(join)?;
        known.insert(node, extent);
        Some(extent)
    }
}

fn join(a: Extent, b: Extent) -> Extent {
    [
        a[0].min(b[0]),
        a[1].min(b[1]),
        a[2].max(b[2]),
        a[3].max(b[3]),
    ]
}

fn cell_at(x: i128, y: i128) -> Result<Cell, LimitExceeded> {
    match x.abs().max(y.abs()) <= MAX_COORDINATE {
        true => Ok(Cell::new(x as i64, y as i64)),
        false => Err(LimitExceeded::Coordinates),
    }
}

//! The soups of apgsearch and Catagolue: 16 by 16 cells from the SHA-256 of an id, with rotated or
//! reflected copies for a symmetry.

use sha2::{Digest, Sha256};

use crate::shape::{Shape, Word};
use crate::{Pattern, Rule, Symmetry};

/// Sixteen rows, with column `x` in bit `x`.
#[derive(Clone, Copy)]
struct Square([u16; 16]);

impl Square {
    fn of(is_alive: impl Fn(usize, usize) -> bool) -> Self {
        Self(std::array::from_fn(|y| {
            (0..16).fold(0, |row, x| row | u16::from(is_alive(x, y)) << x)
        }))
    }

    fn has(self, x: usize, y: usize) -> bool {
        self.0[y] >> x & 1 == 1
    }

    fn transposed(self) -> Self {
        Self::of(|x, y| self.has(y, x))
    }

    /// With the upper right half mirrored onto the lower left.
    fn folded(self) -> Self {
        Self::of(|x, y| self.has(x.max(y), x.min(y)))
    }

    fn mirrored(self) -> Self {
        Self(self.0.map(u16::reverse_bits))
    }

    fn flipped(mut self) -> Self {
        self.0.reverse();
        self
    }
}

pub(super) fn shape(id: &str, symmetry: Symmetry) -> Shape {
    let digest = Sha256::digest(id);
    let drawn = Square(std::array::from_fn(|y| {
        u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]])
    }))
    .mirrored();
    let name = symmetry.name();
    // The square at the lower right, and the one whose mirror images go beside and above it.
    let (main, side) = match name {
        // Catagolue keeps this quirk for all but the ids of one search program.
        "C2_2" if !id.starts_with("l_") => (drawn.transposed(), drawn),
        "C4_1" | "C4_4" => (drawn, drawn.transposed()),
        "D4_x1" | "D4_x4" => (drawn.folded(), drawn.transposed().folded()),
        "D2_x" | "D8_1" | "D8_4" => (drawn.folded(), drawn.folded()),
        _ => (drawn, drawn),
    };
    // Copies that share their edge make a centre of one cell.
    let (left, up) = match name {
        "D2_+2" => (0, -16),
        _ if name.ends_with('1') => (-15, -15),
        _ if name.ends_with('2') => (-16, -15),
        _ => (-16, -16),
    };
    let (above, opposite) = (
        (side.flipped(), 0, up),
        (main.flipped().mirrored(), left, up),
    );
    let copies: &[_] = match name {
        "C1" | "D2_x" => &[],
        "D2_+1" | "D2_+2" => &[above],
        "C2_1" | "C2_2" | "C2_4" => &[opposite],
        _ => &[above, opposite, (side.mirrored(), left, 0)],
    };
    Shape::union(
        copies
            .iter()
            .chain([&(main, 0, 0)])
            .flat_map(|&(square, x, top)| {
                (top..).zip(square.0).map(move |(y, row)| Word {
                    y,
                    x,
                    bits: row.into(),
                })
            }),
    )
}

impl Pattern {
    /// The soup that Catagolue derives from `id`, which is a prefix followed by a number.
    pub fn soup(id: &str, symmetry: Symmetry, rule: Rule) -> Self {
        Self::from_snapshot(shape(id, symmetry).into(), rule.on_plane())
    }
}

//! Convex shapes whose sides run at multiples of 45°, and the wedges of free space between them.
//!
//! Directions and octants are numbered from 0 to 7, anticlockwise from the x axis. Octant `k` lies
//! between directions `k` and `k + 1`.

use std::f32::consts::FRAC_1_SQRT_2 as HALF;

use wide::f32x8;

pub(super) type Spot = [f32; 2];

const COSINES: [f32; 8] = [1.0, HALF, 0.0, -HALF, -1.0, -HALF, 0.0, HALF];
const SINES: [f32; 8] = [0.0, HALF, 1.0, HALF, 0.0, -HALF, -1.0, -HALF];

#[inline(always)]
pub(super) fn unit(direction: u8) -> Spot {
    [COSINES, SINES].map(|it| it[usize::from(direction % 8)])
}

/// How far `spot` is from the origin in each direction.
#[inline(always)]
pub(super) fn project([x, y]: Spot) -> f32x8 {
    f32x8::from_array(COSINES) * x + f32x8::from_array(SINES) * y
}

/// How far to the left of the origin a line through `spot` passes.
#[inline(always)]
pub(super) fn offset([x, y]: Spot, direction: u8) -> f32 {
    let [across, up] = unit(direction);
    y * across - x * up
}

/// `width` octants from `first` on, as bits.
#[inline(always)]
fn octants(first: u8, width: u8) -> u8 {
    (((1u16 << width) - 1) as u8).rotate_left(first.into())
}

/// For each set of sides, by their outward directions, the octants that are inside them all.
static INSIDE: [u8; 256] = {
    let (mut inside, mut sides) = ([u8::MAX; 256], 1usize);
    while sides < 256 {
        inside[sides] = inside[sides & (sides - 1)] & 15u8.rotate_left(sides.trailing_zeros() + 2);
        sides += 1;
    }
    inside
};

/// A piece, or an edge of the outline.
#[derive(Clone, Copy)]
pub(super) struct Octagon {
    /// How far it reaches in each direction, and in the opposite of each.
    pub reach: f32x8,
    pub back: f32x8,
    /// The outward directions of its sides. An edge has one, which faces the figure.
    pub sides: u8,
}

impl Octagon {
    #[inline(always)]
    pub fn new(reach: f32x8, sides: u8) -> Self {
        let [a, b, c, d, e, f, g, h] = reach.to_array();
        let back = f32x8::from_array([e, f, g, h, a, b, c, d]);
        Self { reach, back, sides }
    }

    /// The octants that it covers around a point that is within `slack` of it. `at` is that point's
    /// projection.
    #[inline(always)]
    pub fn covered(&self, at: f32x8, slack: f32) -> Option<u8> {
        let depths = self.reach - at;
        let near = || usize::from(depths.simd_lt(slack).to_bitmask() as u8 & self.sides);
        depths.simd_gt(-slack).all().then(|| INSIDE[near()])
    }

    /// Whether a point is beside this edge, and not past one of its ends.
    #[inline(always)]
    pub fn is_beside(&self, at: f32x8) -> bool {
        let ends = self.sides.rotate_left(2) | self.sides.rotate_right(2);
        (self.reach - at).simd_lt(0.0).to_bitmask() as u8 & ends == 0
    }
}

/// The free space around a point of the frontier.
#[derive(Clone, Copy)]
pub(super) struct Wedge {
    pub at: Spot,
    /// The direction of its first arm, and the octants from there to the second.
    pub first: u8,
    pub width: u8,
    /// The [`offset`] of each arm. Where things only nearly touch, `at` need not be on both.
    pub arms: [f32; 2],
    /// The poses that fit along its first arm, once that is known.
    pub poses: Option<u32>,
}

impl Wedge {
    #[inline(always)]
    pub fn new(at: Spot, first: u8, last: u8) -> Self {
        Self {
            at,
            first: first % 8,
            width: last.wrapping_sub(first) % 8,
            arms: [offset(at, first), offset(at, last)],
            poses: None,
        }
    }

    #[inline(always)]
    pub fn octants(&self) -> u8 {
        octants(self.first, self.width)
    }

    /// Moves `at` to where the arms cross, if they do.
    #[inline(always)]
    pub fn sharpened(mut self) -> Self {
        if self.width != 4 {
            let ([a, b], scale) = (
                [self.first, self.first + self.width].map(unit),
                1.0 / unit(self.width)[1],
            );
            self.at = [0, 1].map(|axis| (self.arms[0] * b[axis] - self.arms[1] * a[axis]) * scale);
        }
        self
    }

    /// Adds to `rest` what is left of it when `shape` takes the octants `covered`.
    #[inline(always)]
    pub fn cut(&self, shape: &Octagon, covered: u8, rest: &mut Vec<Self>) {
        let mut free = (self.octants() & !covered).rotate_right(self.first.into());
        let reach = |direction: u8| shape.reach.as_array()[usize::from(direction % 8)];
        while free != 0 {
            let start = free.trailing_zeros() as u8;
            let width = (free >> start).trailing_ones() as u8;
            free &= !octants(start, width);
            let (first, last) = (self.first + start, self.first + start + width);
            let arms = [
                if start == 0 {
                    self.arms[0]
                } else {
                    reach(first + 2)
                },
                if start + width == self.width {
                    self.arms[1]
                } else {
                    -reach(last + 6)
                },
            ];
            let part = Self {
                first: first % 8,
                width,
                arms,
                poses: None,
                ..*self
            };
            rest.push(part.sharpened());
        }
    }
}

//! Point-in-polygon tests by winding number, and distances to an outline, four sides at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use crate::Point;
use crate::geometry::{Segment, sides};

const LANES: usize = 4;

/// A silhouette's boundary, with the inside on its left.
pub(crate) struct SimdOutline {
    level: Level,
    sides: Vec<Segment>,
    blocks: Vec<Block>,
}

/// Four sides, as their x and y coordinates.
struct Block {
    from: [[f64; LANES]; 2],
    to: [[f64; LANES]; 2],
    /// One over the squared length.
    scale: [f64; LANES],
}

impl Block {
    fn new(sides: &[Segment]) -> Self {
        // A side of no length at a vertex changes no distance, and winds round nothing.
        let (from, to) = (sides[0].from, sides[0].from);
        let column = |value: fn(Segment) -> f64| {
            std::array::from_fn(|lane| value(*sides.get(lane).unwrap_or(&Segment { from, to })))
        };
        Self {
            from: [column(|side| side.from.x), column(|side| side.from.y)],
            to: [column(|side| side.to.x), column(|side| side.to.y)],
            scale: column(|side| side.step().squared_length().max(1e-300).recip()),
        }
    }
}

impl SimdOutline {
    pub fn new(rings: impl Iterator<Item = Vec<Point>>) -> Self {
        let mut all = Vec::new();
        rings.for_each(|ring| all.extend(sides(&ring).filter(|side| side.from != side.to)));
        Self {
            level: Level::new(),
            blocks: all.chunks(LANES).map(Block::new).collect(),
            sides: all,
        }
    }

    pub fn sides(&self) -> &[Segment] {
        &self.sides
    }

    pub fn contains(&self, point: Point) -> bool {
        self.locate(point).0
    }

    /// The point of the silhouette that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        let (is_inside, gap) = self.locate(point);
        point + gap * f64::from(!is_inside)
    }

    /// Whether `point` is inside, and the step from it to the nearest point of the boundary.
    pub fn locate(&self, point: Point) -> (bool, Point) {
        dispatch!(self.level, simd => self.locate_with(simd, point))
    }

    #[inline(always)]
    fn locate_with<S: Simd>(&self, simd: S, point: Point) -> (bool, Point) {
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        let (mut least, mut gap, mut winding) = (one * f64::INFINITY, [zero; 2], zero);
        for block in &self.blocks {
            let x = f64x4::load_array(simd, block.from[0]) - point.x;
            let y = f64x4::load_array(simd, block.from[1]) - point.y;
            let end = f64x4::load_array(simd, block.to[1]) - point.y;
            let (dx, dy) = (f64x4::load_array(simd, block.to[0]) - point.x - x, end - y);
            let share = -(x * dx + y * dy) * f64x4::load_array(simd, block.scale);
            let share = share.max(zero).min(one);
            let step = [x + dx * share, y + dy * share];
            let distance = step[0] * step[0] + step[1] * step[1];
            let is_nearer = distance.simd_lt(least);
            gap = [
                is_nearer.select(step[0], gap[0]),
                is_nearer.select(step[1], gap[1]),
            ];
            least = is_nearer.select(distance, least);
            let cross = x * dy - y * dx;
            let rises = y.simd_le(zero) & end.simd_gt(zero) & cross.simd_gt(zero);
            let falls = y.simd_gt(zero) & end.simd_le(zero) & cross.simd_lt(zero);
            winding = winding + rises.select(one, zero) - falls.select(one, zero);
        }
        let lane = least.simd_eq(least.reduce_min()).to_bitmask();
        let lane = lane.trailing_zeros() as usize % LANES;
        let gap = Point::new(gap[0].to_array()[lane], gap[1].to_array()[lane]);
        (winding.reduce_sum() > 0.0, gap)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Generator;
    use crate::geometry::nearest_on;

    #[test]
    fn lanes_agree_with_taking_one_side_at_a_time() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for number in 0..50 {
            let figure = Generator::new(1).figure(number).unwrap().silhouette;
            let mut outline = SimdOutline::new(figure.rings().iter().cloned());
            for _ in 0..200 {
                let point = Point::new(rng.random_range(-4.0..4.0), rng.random_range(-4.0..4.0));
                let sides = outline.sides().iter().copied();
                let winding: i32 = sides.clone().map(|side| side.winding(point)).sum();
                let distance = (nearest_on(sides, point) - point).length();
                outline.level = Level::new();
                let (is_inside, gap) = outline.locate(point);
                assert_eq!(is_inside, winding > 0);
                assert!((gap.length() - distance).abs() < 1e-12);
                outline.level = Level::baseline();
                assert_eq!(outline.locate(point), (is_inside, gap));
            }
        }
    }
}

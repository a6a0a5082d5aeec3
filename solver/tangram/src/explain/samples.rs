//! Testing eight points of a piece against an outline at once.
//!
//! It is in single precision, and gives a point the benefit of any doubt. No fused instruction is
//! used, so the answers are the same on every processor.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use crate::Point;
use crate::geometry::Segment;

/// No piece is longer, so no sample is further from its pivot. In legs.
const MAX_RADIUS: f64 = 20.0;

/// Their x and y from a pivot, and their distances from it.
pub(super) struct Samples([[f32; 8]; 3]);

impl Samples {
    /// Fewer than eight `points` are repeated.
    pub fn new(points: &[Point]) -> Self {
        let column = |value: fn(Point) -> f64| {
            std::array::from_fn(|at| value(points[at % points.len()]) as f32)
        };
        Self([column(|it| it.x), column(|it| it.y), column(Point::length)])
    }
}

/// A boundary with the inside on its left.
pub(super) struct Sides {
    level: Level,
    /// Each one's start, its end, and one over its squared length.
    all: Vec<[f32; 5]>,
    /// A bound on the error that single precision makes in a distance.
    margin: f64,
}

impl Sides {
    pub fn new(sides: &[Segment]) -> Self {
        let side = |it: &Segment| {
            let scale = it.step().squared_length().max(1e-30).recip();
            [it.from.x, it.from.y, it.to.x, it.to.y, scale].map(|it| it as f32)
        };
        let extent = sides.iter().map(|it| it.from.length()).fold(0.0, f64::max);
        Self {
            level: Level::new(),
            all: sides.iter().map(side).collect(),
            margin: 32.0 * f64::from(f32::EPSILON) * (extent + MAX_RADIUS),
        }
    }

    /// Whether all the `samples`, turned to `heading` and moved `to` a point, may be inside or near.
    /// Each may be outside by `reach[0]`, plus `reach[1]` times its distance from the pivot.
    pub fn may_hold(
        &self,
        samples: &[Samples],
        heading: Point,
        to: Point,
        reach: [f64; 2],
    ) -> bool {
        let numbers = [
            heading.x,
            heading.y,
            to.x,
            to.y,
            reach[0] + self.margin,
            reach[1],
        ];
        dispatch!(self.level, simd => self.may_hold_with(simd, samples, numbers.map(|it| it as f32)))
    }

    #[inline(always)]
    fn may_hold_with<S: Simd>(
        &self,
        simd: S,
        samples: &[Samples],
        [cosine, sine, across, up, base, slope]: [f32; 6],
    ) -> bool {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        for Samples([x, y, radius]) in samples {
            let (x, y) = (f32x8::from_slice(simd, x), f32x8::from_slice(simd, y));
            let (x, y) = (x * cosine - y * sine + across, x * sine + y * cosine + up);
            let (mut least, mut winding) = (one * f32::MAX, zero);
            for &[from_x, from_y, to_x, to_y, scale] in &self.all {
                let (dx, dy, gap_x, gap_y) = (to_x - from_x, to_y - from_y, x - from_x, y - from_y);
                let share = ((gap_x * dx + gap_y * dy) * scale).max(zero).min(one);
                let step = [gap_x - share * dx, gap_y - share * dy];
                least = least.min(step[0] * step[0] + step[1] * step[1]);
                let crosses = y.simd_ge(from_y) ^ y.simd_ge(to_y);
                let is_left = ((gap_y * dx - gap_x * dy) * dy).simd_gt(zero);
                winding += (crosses & is_left).select(one * dy.signum(), zero);
            }
            let limit = f32x8::from_slice(simd, radius) * slope + base;
            if (winding.simd_le(zero) & least.simd_gt(limit * limit)).to_bitmask() != 0 {
                return false;
            }
        }
        true
    }
}

#[test]
fn eight_points_at_once_are_judged_as_one_at_a_time() {
    use rand::{RngExt, SeedableRng};

    use crate::geometry::{nearest_on, sides};
    let (mut rng, mut held) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), 0);
    for number in 0..40 {
        let figure = crate::Generator::new(1).figure(number).unwrap().silhouette;
        let all = Vec::from_iter(figure.rings().iter().flat_map(|it| sides(it)));
        let mut outline = Sides::new(&all);
        for turn in 0..200 {
            let mut point =
                |most: f64| Point::from([(); 2].map(|()| rng.random_range(-most..most)));
            let (points, heading) = ([(); 5].map(|()| point(0.4)), point(1.0).unit());
            let to = all[turn % all.len()].from + point(0.5);
            let excess = |it: &Point| {
                let at = it.rotated(heading) + to;
                let is_outside = all.iter().map(|side| side.winding(at)).sum::<i32>() == 0;
                f64::from(is_outside) * (nearest_on(all.iter().copied(), at) - at).length()
                    - 0.1
                    - 0.2 * it.length()
            };
            let worst = points.iter().map(excess).fold(f64::MIN, f64::max);
            for level in [Level::new(), Level::baseline()] {
                outline.level = level;
                let found = outline.may_hold(&[Samples::new(&points)], heading, to, [0.1, 0.2]);
                assert!(if found { worst < 1e-3 } else { worst > 0.0 });
                held += usize::from(found);
            }
        }
    }
    assert!((1000..15_000).contains(&held), "{held}");
}

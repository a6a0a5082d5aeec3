//! Forward checking for the largest pieces (Haralick and Elliott, 1980, *Increasing tree search
//! efficiency for constraint satisfaction problems*).
//!
//! The corner search tends to lay small pieces first, and finds only at the end that the large ones
//! have no room. So where all the edges of an outline run at multiples of 45°, the places where the
//! largest piece may lie are listed on a grid. Each piece that is laid strikes some out, and a
//! branch ends when too few are left.
//!
//! Lengths are in grid steps, along axes that follow the outline.

use smallvec::SmallVec;

use crate::geometry::{Segment, bounds, sides};
use crate::pieces::{EIGHTHS, Tile, nearest_eighth};
use crate::{PieceSet, Point};

use super::MARGIN;

/// In legs.
const STEP: f64 = 0.1;
/// How far a piece may be from its nearest place in the list: half a step each way, and a slight tilt.
const ROUNDING: f64 = 0.1;
/// How far a piece that the search has laid may be from where it will end up, in tolerances.
const DRIFT: f64 = 2.0;
/// An edge follows the axes if its ends are no further off than this share of the tolerance.
const STRAIGHT: f64 = 0.2;
/// The grid's side, in steps. A row of places takes a word.
const SIZE: usize = u128::BITS as usize;

/// How far a convex shape reaches in each direction that is a multiple of 45°, from the x axis
/// anticlockwise. On the diagonals it is the greatest value of ±x ± y.
#[derive(Clone, Copy, PartialEq)]
struct Octagon([f32; 8]);

impl Octagon {
    fn at(x: f32, y: f32) -> Self {
        Self([x, x + y, y, y - x, -x, -x - y, -y, x - y])
    }

    fn around(points: impl Iterator<Item = Point>) -> Self {
        let all = points.map(|it| Self::at(it.x as f32, it.y as f32));
        all.fold(Self([f32::MIN; 8]), |all, it| all.zip(it, most))
    }

    /// A disc of `radius` legs.
    fn disc(radius: f64) -> Self {
        Self(std::array::from_fn(|side| (radius / STEP * [1.0, 2f64.sqrt()][side % 2]) as f32))
    }

    #[inline(always)]
    fn zip(self, other: Self, with: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|side| with(self.0[side], other.0[side])))
    }

    #[inline(always)]
    fn half_turned(self) -> Self {
        Self(std::array::from_fn(|side| self.0[(side + 4) % 8]))
    }

    /// The least and the greatest x in row `y`, if it has that row.
    #[inline(always)]
    fn row(self, y: f32) -> Option<[f32; 2]> {
        let [east, north_east, north, north_west, west, south_west, south, south_east] = self.0;
        let left = most(-west, most(y - north_west, -y - south_west));
        let right = -most(-east, most(y - north_east, -y - south_east));
        ((y <= north) & (-y <= south) & (left <= right)).then_some([left, right])
    }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The bits from `left` to `right`.
#[inline(always)]
fn bits([left, right]: [f32; 2]) -> u128 {
    // These casts saturate at 0, and are quicker than rounding.
    let (below, first) = ((right + 1.0) as u32, (SIZE as u32).saturating_sub((SIZE as f32 - left) as u32));
    !u128::MAX.unbounded_shl(below) & u128::MAX.unbounded_shl(first)
}

/// The places in one row for one orientation.
#[derive(Clone, Copy)]
pub(super) struct Row {
    places: u128,
    y: f32,
    orientation: u32,
}

/// Where the largest kind of piece may lie in one figure.
pub(super) struct Room {
    origin: Point,
    axis: Point,
    /// The piece in each orientation, with the lower left corner of its box at the origin.
    shapes: SmallVec<[Octagon; 16]>,
    /// How deep the piece at a place may reach into a piece that is laid, and into its like.
    into_laid: Octagon,
    into_like: Octagon,
    pub rows: Vec<Row>,
}

impl Room {
    /// `None` if the outline has other directions, or is too large for the grid.
    pub fn new(rings: &[Vec<Point>], set: &PieceSet, tolerance: f64) -> Option<Self> {
        let steps = || rings.iter().flat_map(|it| sides(it)).map(|it| it.step());
        let axis = steps().max_by(|a, b| a.squared_length().total_cmp(&b.squared_length()))?.unit();
        let is_straight = |step: Point| {
            let Point { x, y } = step.rotated_back(axis);
            let step = Point::new(x, y.abs());
            EIGHTHS[nearest_eighth(step.unit())].cross(step).abs() <= STRAIGHT * tolerance
        };
        // An outline of very many short edges may be any curve.
        (steps().count() <= 100 && steps().all(is_straight)).then_some(())?;
        let (loose, points) = (MARGIN * tolerance, rings.iter().flatten());
        let [low, high] = bounds(points.map(|it| it.rotated_back(axis)));
        let reach = Point::new(1.0, 1.0) * (loose + ROUNDING);
        let size = (high - low + reach * 2.0) * (1.0 / STEP);
        (size.x.max(size.y) < SIZE as f64 - 1.0).then_some(())?;
        let mut room = Self {
            origin: low - reach,
            axis,
            shapes: orientations(set),
            into_laid: Octagon::disc(2.0 * loose + ROUNDING + DRIFT * tolerance),
            into_like: Octagon::disc(2.0 * loose + 2.0 * ROUNDING),
            rows: Vec::with_capacity(128),
        };
        let on_grid = |it: Segment| [it.from, it.to].map(|at| room.on_grid(at));
        let edges = rings.iter().flat_map(|it| sides(it)).map(on_grid);
        let near = rasterise(edges, reach.x / STEP, size.y as usize + 1);
        room.list_places(&near);
        Some(room)
    }

    fn on_grid(&self, point: Point) -> Point {
        (point.rotated_back(self.axis) - self.origin) * (1.0 / STEP)
    }

    /// Lists the places at which all the piece's points of the grid are in `near`.
    fn list_places(&mut self, near: &[u128]) {
        // For each power of two, the points from which so many in a row are near.
        let mut runs = vec![near.to_vec()];
        for power in 0..SIZE.ilog2() as usize {
            runs.push(runs[power].iter().map(|row| row & row >> (1 << power)).collect());
        }
        for (orientation, shape) in (0..).zip(&self.shapes) {
            let spans = (0..=shape.0[2] as usize).filter_map(|y| {
                let span = Some(bits(shape.row(y as f32)?)).filter(|&it| it != 0)?;
                let power = span.count_ones().ilog2();
                Some((y, power as usize, span.trailing_zeros(), span.ilog2() + 1 - (1 << power)))
            });
            let mut spans = SmallVec::<[_; 32]>::from_iter(spans);
            spans.sort_unstable_by_key(|it| std::cmp::Reverse(it.1));
            for y in 0..near.len().saturating_sub(shape.0[2] as usize) {
                let places = spans.iter().try_fold(u128::MAX, |all, &(up, power, first, last)| {
                    let run = runs[power][y + up];
                    Some(all & run >> first & run >> last).filter(|&it| it != 0)
                });
                let y = y as f32;
                self.rows.extend(places.map(|places| Row { places, y, orientation }));
            }
        }
    }

    /// Sets `left` to the places of `rows` that `laid` leaves.
    pub fn strike(&self, rows: &[Row], laid: &Tile, left: &mut Vec<Row>) {
        let laid = Octagon::around(laid.vertices().map(|at| self.on_grid(at)));
        let core = laid.zip(self.into_laid, |a, b| a - b);
        left.clear();
        for same in rows.chunk_by(|a, b| a.orientation == b.orientation) {
            let struck = core.zip(self.shapes[same[0].orientation as usize].half_turned(), |a, b| a + b);
            for &row in same {
                let places = row.places & !struck.row(row.y).map_or(0, bits);
                if places != 0 {
                    left.push(Row { places, ..row });
                }
            }
        }
    }

    /// Whether `rows` may have room for `count` pieces. More than two count as two.
    pub fn holds(&self, rows: &[Row], count: u8) -> bool {
        if count < 2 {
            return count == 0 || !rows.is_empty();
        }
        // Two such shapes are apart exactly if, in some direction, one ends before the other starts.
        let mut least = Octagon([f32::MAX; 8]);
        rows.iter().any(|row| {
            let [first, last] = [row.places.trailing_zeros(), row.places.ilog2()].map(|x| Octagon::at(x as f32, row.y));
            let reach = first.zip(last, |a, b| -most(-a, -b)).zip(self.shapes[row.orientation as usize], |a, b| a + b);
            least = least.zip(reach, |a, b| -most(-a, -b));
            let overlaps = least.zip(least.half_turned(), |a, b| a + b).zip(self.into_like, |a, b| a - b);
            overlaps.0.iter().fold(false, |any, &it| any | (it <= 0.0))
        })
    }
}

/// The largest kind of piece in each of its orientations.
fn orientations(set: &PieceSet) -> SmallVec<[Octagon; 16]> {
    let fronts = Tile::poses(0, set.kind(0).outline(), false).len();
    let faces = set.poses().iter().step_by(fronts).take_while(|it| it.kind == 0);
    let turns = EIGHTHS[..4].iter().flat_map(|&it| [it, -it]);
    let turned = faces.flat_map(|face| turns.clone().map(move |turn| (face, turn)));
    let shape = |(face, turn): (&Tile, Point)| {
        let points = face.vertices().map(|at| at.rotated(turn) * (1.0 / STEP));
        let [low, _] = bounds(points.clone());
        // A little more, so that rounding loses no point on a side.
        Octagon::around(points.map(|at| at - low)).zip(Octagon::disc(1e-4), |a, b| a + b)
    };
    turned.map(shape).collect()
}

/// For each of so many rows, the points that are inside the `edges` or within `reach` of one.
fn rasterise(edges: impl Iterator<Item = [Point; 2]>, reach: f64, height: usize) -> Vec<u128> {
    let (mut inside, mut near) = (vec![0u128; height], vec![0u128; height]);
    for [from, to] in edges {
        let band = Octagon::around([from, to].into_iter()).zip(Octagon::disc(reach * STEP), |a, b| a + b);
        let slope = (to.x - from.x) / (to.y - from.y);
        for y in (-band.0[6]) as usize..height.min(band.0[2] as usize + 1) {
            near[y] |= band.row(y as f32).map_or(0, bits);
            if (from.y <= y as f64) != (to.y <= y as f64) {
                inside[y] ^= bits([0.0, (from.x + (y as f64 - from.y) * slope) as f32]);
            }
        }
    }
    inside.iter().zip(near).map(|(inside, near)| inside | near).collect()
}

//! A set's poses, with a table of which of them overlap a shape.

use wide::f32x8;

use super::octagon::{Octagon, Spot, project, unit};
use crate::Point;
use crate::pieces::{Tile, nearest_eighth};

/// The table's entries for one leg. A pose may so reach a little deeper than it is allowed to.
const STEPS: f32 = 128.0;
/// Longer pieces are left to the general search. In steps.
const LENGTH: usize = 512;

/// The nearest multiple of 45°.
pub(super) fn direction_of(step: Point) -> u8 {
    let eighths = nearest_eighth(Point::new(step.x, step.y.abs()).unit()) as u8;
    if step.y < 0.0 {
        (8 - eighths) % 8
    } else {
        eighths
    }
}

#[derive(Debug)]
pub(super) struct Pose {
    pub kind: usize,
    /// How far it reaches in each direction, twice over so that a turn is a shift.
    reach: [f32; 16],
    sides: u8,
    /// Each vertex, with the directions of the sides that leave it and come to it.
    pub vertices: Vec<(Spot, [u8; 2])>,
}

impl Pose {
    fn new(tile: &Tile) -> Self {
        let directions = Vec::from_iter(tile.sides().iter().map(|it| direction_of(it.direction)));
        let before = directions.iter().cycle().skip(directions.len() - 1);
        let spots = tile.vertices().map(|at| [at.x as f32, at.y as f32]);
        let reach = spots
            .clone()
            .fold(f32x8::ZERO, |all, it| all.fast_max(project(it)));
        Self {
            kind: tile.kind,
            reach: std::array::from_fn(|index| reach.as_array()[index % 8]),
            sides: directions
                .iter()
                .fold(0, |all, it| all | 1 << ((it + 6) % 8)),
            vertices: spots
                .zip(directions.iter().zip(before).map(|(&a, &b)| [a, b]))
                .collect(),
        }
    }

    /// With its first vertex `at` a spot, and its first side in the direction `turn`.
    #[inline(always)]
    pub fn laid(&self, at: Spot, turn: u8) -> Octagon {
        let reach: [f32; 8] = self.reach[usize::from(8 - turn)..][..8]
            .try_into()
            .expect("it has the length");
        Octagon::new(
            f32x8::from_array(reach) + project(at),
            self.sides.rotate_left(turn.into()),
        )
    }
}

/// Where a vertex of a pose is, once that is [laid](Pose::laid).
#[inline(always)]
pub(super) fn moved([x, y]: Spot, at: Spot, turn: u8) -> Spot {
    let [cosine, sine] = unit(turn);
    [at[0] + x * cosine - y * sine, at[1] + x * sine + y * cosine]
}

/// Sets of poses are bits, in the order of [`PieceSet::poses`](crate::PieceSet::poses).
#[derive(Debug)]
pub(crate) struct Poses {
    pub(super) all: Vec<Pose>,
    /// For each width of a convex corner, those whose first angle is no wider.
    pub(super) by_width: [u32; 4],
    pub(super) by_kind: Vec<u32>,
    /// For each direction and distance, those that reach further.
    beyond: Box<[[u32; LENGTH]]>,
}

impl Poses {
    /// `None` if they are too many or too long.
    pub fn new(tiles: &[Tile]) -> Option<Self> {
        (tiles.len() <= u32::BITS as usize).then_some(())?;
        let all = Vec::from_iter(tiles.iter().map(Pose::new));
        let mut beyond = vec![[0; LENGTH]; 8];
        for (direction, row) in beyond.iter_mut().enumerate() {
            for (index, pose) in all.iter().enumerate() {
                *row[..LENGTH - 1].get_mut((pose.reach[direction] * STEPS) as usize)? |= 1 << index;
            }
            (1..LENGTH)
                .rev()
                .for_each(|step| row[step - 1] |= row[step]);
        }
        let those = |test: &dyn Fn(&Tile) -> bool| {
            tiles
                .iter()
                .rfold(0, |bits, it| bits << 1 | u32::from(test(it)))
        };
        Some(Self {
            all,
            by_width: [0, 1, 2, 3].map(|width| those(&|it| it.first_angle <= width)),
            by_kind: (0..=tiles.last()?.kind)
                .map(|kind| those(&|it| it.kind == kind))
                .collect(),
            beyond: beyond.into(),
        })
    }

    /// What [`overlapping`](Self::overlapping) needs, for poses that are laid `at` a spot and may reach
    /// `depth` into a shape.
    #[inline(always)]
    pub(super) fn probe(at: Spot, depth: f32) -> f32x8 {
        (depth - project(at)) * STEPS + 1.0
    }

    /// Those that reach too deep into `shape`, by the separating axis test.
    #[inline(always)]
    pub(super) fn overlapping(&self, probe: f32x8, turn: u8, shape: &Octagon) -> u32 {
        let room = (probe - shape.back * STEPS)
            .fast_max(f32x8::ZERO)
            .fast_min(f32x8::splat(LENGTH as f32 - 1.0));
        let (room, beyond) = (room.fast_trunc_int().to_array(), &self.beyond[..8]);
        let row = |direction: usize| &beyond[(direction + 8 - usize::from(turn)) % 8];
        (0..8).fold(u32::MAX, |all, direction| {
            all & row(direction)[room[direction] as usize % LENGTH]
        })
    }
}

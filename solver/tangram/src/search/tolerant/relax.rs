//! Relaxing a layout until it is within a tolerance, by nonlinear least squares.
//!
//! Pieces placed one at a time pass their errors on, so a true solution can end up outside the
//! tolerance. All pieces are then moved at once, to minimise the squared amounts by which a list of
//! distances exceeds a goal. The method is Gauss-Newton with a backtracking line search and the
//! damping of Levenberg (1944), *A method for the solution of certain non-linear problems in least
//! squares*.
//!
//! The list is built by constraint generation. It starts with the vertices of the pieces and of the
//! outline, and gains a point each time that the verifier reports a violation.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::Target;
use super::normal_equations::NormalEquations;
use crate::geometry::fast_max;
use crate::pieces::{EIGHTHS, MAX_PIECES, Tile};
use crate::{Placed, Point, Violation};

/// How many times the verifier is asked in one relaxation.
const MAX_ROUNDS: usize = 60;
/// How many Gauss-Newton steps one minimisation may take.
const MAX_STEPS: usize = 60;
/// The damping of the first step.
const DAMPING: f64 = 0.02;
/// The fractions of the tolerance to aim for, in turn. The first converges quickly, and the second
/// suits a tight fit.
const GOALS: [f64; 2] = [0.9, 0.994];
/// The verifier is asked once every residual is below this fraction of the tolerance.
const VERIFY_BELOW: f64 = 0.999;
/// How many points a compass search evaluates.
const COMPASS_POINTS: usize = 65;

/// A layout that is being relaxed.
#[derive(Clone)]
pub(crate) struct Relaxation<'a> {
    target: &'a Target<'a>,
    tiles: Vec<Tile>,
    /// Points of pieces that must stay near the silhouette, each relative to its piece's first
    /// side.
    piece_points: Vec<(usize, Point)>,
    /// Points of the silhouette that must stay near a piece.
    outline_points: Vec<Point>,
}

/// A distance that exceeds the goal, and how it changes when pieces move.
struct Residual {
    size: f64,
    at: Point,
    piece: usize,
    /// The negative gradient of `size` with respect to the piece's point `at`.
    descent: Point,
    /// For an overlap, the other piece, whose gradient is the opposite.
    other: Option<usize>,
}

impl<'a> Relaxation<'a> {
    pub fn new(target: &'a Target<'a>, laid: &[Tile]) -> Self {
        let mut tiles = laid.to_vec();
        // Sorted as in a placement, so that the verifier's piece numbers index `tiles`.
        tiles.sort_by_key(|tile| tile.kind);
        Self {
            target,
            tiles,
            piece_points: Vec::new(),
            outline_points: Vec::new(),
        }
    }

    /// The placement once the verifier accepts it at `tolerance`, or else an estimate of the
    /// tolerance that it needs.
    pub fn relax(&mut self, tolerance: f64) -> Result<Vec<Placed>, f64> {
        let (target, frame, mut goal) = (self.target, self.target.frame, 0);
        // Verifying against a detailed outline is slow, so fit the vertices first.
        if self.target.is_detailed() {
            self.minimise_in_stages(&mut goal, tolerance)?;
        }
        for _ in (0..MAX_ROUNDS).take_while(|_| !target.is_over_limit()) {
            let pieces = self.target.placed(&self.tiles);
            match self.target.verify(&pieces, tolerance) {
                Ok(()) => return Ok(pieces),
                Err(Violation::Outside { piece, at, .. }) => {
                    self.add_piece_point(piece, frame.to_legs(at), tolerance)
                }
                Err(Violation::Uncovered { at, .. }) => {
                    self.add_outline_point(frame.to_legs(at), tolerance)
                }
                Err(Violation::Overlap { .. }) => {}
                Err(Violation::WrongPieces | Violation::Misshapen(_) | Violation::TooDetailed) => {
                    return Err(f64::INFINITY);
                }
            }
            self.minimise_in_stages(&mut goal, tolerance)?;
        }
        Err(tolerance)
    }

    /// Shifts and rotates each piece at random, by about `reach`.
    pub fn perturb(&mut self, reach: f64, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for tile in &mut self.tiles {
            let [x, y, angle] = [(); 3].map(|()| rng.random_range(-1.0..1.0) * reach);
            tile.displace(Point::new(x, y), angle);
        }
    }

    /// Minimises towards each of [`GOALS`] from the index `goal` on, until one succeeds.
    fn minimise_in_stages(&mut self, goal: &mut usize, tolerance: f64) -> Result<(), f64> {
        while let Err(needed) = self.minimise(GOALS[*goal] * tolerance, VERIFY_BELOW * tolerance) {
            *goal += 1;
            if *goal == GOALS.len() || needed > 1.1 * tolerance {
                return Err(needed.max(tolerance));
            }
        }
        Ok(())
    }

    /// The placement at about the least tolerance between `from` and `limit` that relaxing reaches.
    pub fn tightest(mut self, from: f64, limit: f64) -> Option<(Vec<Placed>, f64)> {
        let mut tolerance = from;
        let mut best = loop {
            match (tolerance < limit && !self.target.is_over_limit())
                .then(|| self.relax(tolerance))?
            {
                Ok(pieces) => break (pieces, tolerance),
                Err(needed) => tolerance = (1.02 * needed).min(2.0 * tolerance),
            }
        };
        // The estimates may have overshot.
        while 0.95 * best.1 > from
            && let Ok(pieces) = self.relax(0.95 * best.1)
        {
            best = (pieces, 0.95 * best.1);
        }
        Some(best)
    }

    /// Adds a constraint for a piece that sticks out. The verifier reports any violating point, so
    /// the worst one near `at` is taken, which constrains more.
    fn add_piece_point(&mut self, piece: usize, at: Point, tolerance: f64) {
        let (tile, outline) = (&self.tiles[piece], self.target.simplified());
        self.target
            .work
            .charge(COMPASS_POINTS * outline.sides().len());
        let worst = compass_search(at, tolerance, |point| {
            let point = tile.nearest(point);
            (point, (outline.nearest(point) - point).length())
        });
        self.piece_points
            .push((piece, tile.sides()[0].local_coordinates(worst)));
    }

    /// Likewise for a point of the silhouette that is not covered.
    fn add_outline_point(&mut self, at: Point, tolerance: f64) {
        let sides = self.target.simplified().sides().len();
        self.target.work.charge(COMPASS_POINTS * sides);
        self.outline_points
            .push(compass_search(at, tolerance, |point| {
                let point = self.target.simplified().nearest(point);
                let nearest = nearest_piece(&self.tiles, point, 0.0);
                (
                    point,
                    nearest.map_or(0.0, |(_, nearest)| (nearest - point).length()),
                )
            }));
    }

    /// The distances that exceed `goal`.
    fn residuals(&self, goal: f64) -> Vec<Residual> {
        let mut residuals = Vec::with_capacity(32);
        let mut add_residual = |piece: usize, at: Point, to: Point| {
            let size = (to - at).length();
            if size > goal {
                let descent = (to - at) * (1.0 / size);
                residuals.push(Residual {
                    size,
                    at,
                    piece,
                    descent,
                    other: None,
                });
            }
        };
        let outline = self.target.simplified();
        let (pieces, sides) = (self.tiles.len(), outline.sides().len());
        let per_side = 10 * pieces + self.piece_points.len();
        let per_piece = 20 * pieces + 10 * self.outline_points.len();
        self.target
            .work
            .charge(sides * per_side + pieces * per_piece);
        let vertices = (self.tiles.iter().enumerate())
            .flat_map(|(piece, tile)| tile.vertices().map(move |at| (piece, at)));
        let piece_points = self.piece_points.iter().map(|&(piece, local)| {
            let side = self.tiles[piece].sides()[0];
            (piece, side.from + local.rotated(side.direction))
        });
        for (piece, at) in vertices.chain(piece_points) {
            add_residual(piece, at, outline.nearest(at));
        }
        let corners = outline.sides().iter().map(|side| &side.from);
        for &point in corners.chain(&self.outline_points) {
            if let Some((piece, nearest)) = nearest_piece(&self.tiles, point, goal) {
                add_residual(piece, nearest, point);
            }
        }
        for second in 1..self.tiles.len() {
            for first in 0..second {
                self.overlaps([first, second], goal, &mut residuals);
            }
        }
        residuals
    }

    /// Adds a residual for each vertex of one piece that is too deep in the other. Each piece may
    /// take up half of the overlap.
    fn overlaps(&self, [a, b]: [usize; 2], goal: f64, residuals: &mut Vec<Residual>) {
        let (side, depth) = self.tiles[a].least_penetration(&self.tiles[b]);
        if depth <= 2.0 * goal {
            return;
        }
        let (penetrated, intruder, side) = match self.tiles[b].least_penetration(&self.tiles[a]) {
            (other_side, less) if less < depth => (b, a, other_side),
            _ => (a, b, side),
        };
        for at in self.tiles[intruder].vertices() {
            let (size, inward) = (
                side.local_coordinates(at).y / 2.0,
                side.direction.left() * 0.5,
            );
            if size > goal {
                residuals.push(Residual {
                    size,
                    at,
                    piece: penetrated,
                    descent: inward,
                    other: Some(intruder),
                });
            }
        }
    }

    /// Moves the pieces until no residual is over `limit`. On failure, estimates the least possible
    /// value of the largest residual.
    fn minimise(&mut self, goal: f64, limit: f64) -> Result<(), f64> {
        let squares = |residuals: &[Residual]| -> f64 {
            residuals.iter().map(|it| (it.size - goal).powi(2)).sum()
        };
        let (mut residuals, mut needed, mut stalls) = (self.residuals(goal), limit, 0);
        let (mut equations, mut damping) = (NormalEquations::default(), DAMPING);
        for _ in 0..MAX_STEPS {
            let before = squares(&residuals);
            self.linearise(&residuals, goal, damping, &mut equations);
            let moves: SmallVec<[(Point, f64); 8]> = equations.solve().collect();
            let start = self.tiles.clone();
            // Damp less after a full step. A step may activate constraints that were not in the
            // equations, so shorten it and damp more until the error stops growing.
            damping *= 0.6;
            for share in [1.0, 0.5, 0.2, 0.05] {
                self.tiles.copy_from_slice(&start);
                for (tile, &(shift, angle)) in self.tiles.iter_mut().zip(&moves) {
                    tile.displace(shift * share, angle * share);
                }
                residuals = self.residuals(goal);
                if squares(&residuals) <= before {
                    break;
                }
                damping *= 1.5;
            }
            damping = damping.clamp(1e-5, 1.0);
            if residuals.iter().all(|residual| residual.size <= limit) {
                return Ok(());
            }
            // At a minimum, the excesses are proportional to the Lagrange multipliers of minimising
            // the largest residual. So the mean weighted by them estimates that minimax value.
            needed =
                goal + squares(&residuals) / residuals.iter().map(|it| it.size - goal).sum::<f64>();
            let is_close = needed < 1.05 * limit;
            let progress = if is_close { 0.97 } else { 0.85 };
            let has_stalled = squares(&residuals) > progress * before;
            stalls = if has_stalled { stalls + 1 } else { 0 };
            if stalls > if needed > 1.6 * limit { 1 } else { 3 } {
                break;
            }
        }
        Err(needed)
    }

    /// Builds the normal equations of one damped Gauss-Newton step.
    fn linearise(
        &self,
        residuals: &[Residual],
        goal: f64,
        damping: f64,
        equations: &mut NormalEquations,
    ) {
        equations.reset(self.tiles.len(), damping);
        for residual in residuals {
            let term = |(piece, descent): (usize, Point)| {
                let torque = (residual.at - self.tiles[piece].centre()).cross(descent);
                (piece, [descent.x, descent.y, torque])
            };
            let (own, excess) = (
                term((residual.piece, residual.descent)),
                residual.size - goal,
            );
            match residual.other {
                None => equations.add(&[own], excess),
                Some(other) => equations.add(&[own, term((other, -residual.descent))], excess),
            }
        }
    }
}

/// Finds a local maximum by compass search (Kolda, Lewis and Torczon, 2003, *Optimization by direct
/// search*). `evaluate` projects a point onto the allowed region, and gives its value there.
fn compass_search(start: Point, mut step: f64, evaluate: impl Fn(Point) -> (Point, f64)) -> Point {
    let directions: [Point; 8] =
        std::array::from_fn(|direction| EIGHTHS[direction % 4] * [1.0, -1.0][direction / 4]);
    let mut best = evaluate(start);
    for _ in 0..8 {
        let around = directions.map(|direction| evaluate(best.0 + direction * step));
        match around.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some(next) if next.1 > best.1 + 0.01 * step => best = next,
            _ => step /= 2.5,
        }
    }
    best.0
}

/// The piece that is nearest to `point` and its nearest point, unless one is within `reach`.
fn nearest_piece(tiles: &[Tile], point: Point, reach: f64) -> Option<(usize, Point)> {
    let (mut best, mut least) = (None, f64::INFINITY);
    let mut bounds = [0.0; MAX_PIECES];
    for (bound, tile) in bounds.iter_mut().zip(tiles) {
        *bound = (tile.sides().iter()).fold(0.0, |bound, side| {
            fast_max(bound, -side.local_coordinates(point).y)
        });
    }
    // A piece's distance is at least its bound. The piece with the least bound is usually the
    // nearest, so trying it first prunes the others.
    let least_bound = (0..tiles.len()).min_by_key(|&piece| bounds[piece].to_bits())?;
    for piece in [least_bound].into_iter().chain(0..tiles.len()) {
        if bounds[piece] >= least || (piece == least_bound && best.is_some()) {
            continue;
        }
        let tile = &tiles[piece];
        let nearest = tile.nearest(point);
        let distance = (nearest - point).length();
        if distance <= reach {
            return None;
        } else if distance < least {
            (best, least) = (Some((piece, nearest)), distance);
        }
    }
    best
}

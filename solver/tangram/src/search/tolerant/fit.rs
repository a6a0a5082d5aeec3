//! Easing a full layout into a tolerance.
//!
//! Pieces laid one at a time pass their errors on, so a true solution can end up outside the
//! tolerance. All pieces are then moved at once, by least squares on how far each of a list of
//! faults is over the limit. The list starts with the vertices, and grows by each point that the
//! verifier objects to.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::Target;
use super::equations::Equations;
use crate::geometry::larger;
use crate::pieces::{EIGHTHS, MAX_PIECES, Tile};
use crate::{Placed, Point, Violation};

const MAX_OBJECTIONS: usize = 60;
const MAX_STEPS: usize = 60;
const DAMPING: f64 = 0.02;
/// The shares of the tolerance to aim for. Well inside settles quickly; just inside suits a tight
/// fit.
const AIMS: [f64; 2] = [0.9, 0.994];
/// Faults within this share of the tolerance are worth showing to the verifier.
const PASSABLE: f64 = 0.999;

/// A layout that is being eased.
#[derive(Clone)]
pub(crate) struct Fit<'a> {
    target: &'a Target<'a>,
    tiles: Vec<Tile>,
    /// Points of pieces that must stay near the silhouette, as seen from each one's first side.
    probes: Vec<(usize, Point)>,
    /// Points of the silhouette that must stay near a piece.
    marks: Vec<Point>,
}

/// A distance that is too large, and the moves that would reduce it.
struct Fault {
    size: f64,
    at: Point,
    piece: usize,
    /// Moving the piece's point `at` reduces the fault by the move's dot product with this.
    cure: Point,
    /// A piece that it overlaps, whose moves count the opposite way.
    other: Option<usize>,
}

impl<'a> Fit<'a> {
    pub fn new(target: &'a Target<'a>, laid: &[Tile]) -> Self {
        let mut tiles = laid.to_vec();
        // The verifier's numbers for the pieces are then ours.
        tiles.sort_by_key(|tile| tile.kind);
        Self {
            target,
            tiles,
            probes: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// The layout once the verifier accepts it at `tolerance`, or else an estimate of
    /// the tolerance that it needs.
    pub fn ease(&mut self, tolerance: f64) -> Result<Vec<Placed>, f64> {
        let (target, frame, mut aim) = (self.target, self.target.frame, 0);
        // Verifying is then dear, so it waits until the vertices fit.
        if self.target.is_detailed() {
            self.settle(&mut aim, tolerance)?;
        }
        for _ in (0..MAX_OBJECTIONS).take_while(|_| !target.is_too_ragged()) {
            let pieces = self.target.placed(&self.tiles);
            match self.target.verify(&pieces, tolerance) {
                Ok(()) => return Ok(pieces),
                Err(Violation::Outside { piece, at, .. }) => {
                    self.add_probe(piece, frame.to_legs(at), tolerance)
                }
                Err(Violation::Uncovered { at, .. }) => self.add_mark(frame.to_legs(at), tolerance),
                Err(Violation::Overlap { .. }) => {}
                Err(Violation::WrongPieces | Violation::Misshapen(_)) => return Err(f64::INFINITY),
            }
            self.settle(&mut aim, tolerance)?;
        }
        Err(tolerance)
    }

    /// Shifts and turns each piece at random, by about `reach`.
    pub fn shake(&mut self, reach: f64, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for tile in &mut self.tiles {
            let [x, y, angle] = [(); 3].map(|()| rng.random_range(-1.0..1.0) * reach);
            tile.nudge(Point::new(x, y), angle);
        }
    }

    /// Relaxes towards each of [`AIMS`] from the index `aim` on, until one is reached.
    fn settle(&mut self, aim: &mut usize, tolerance: f64) -> Result<(), f64> {
        while let Err(needed) = self.relax(AIMS[*aim] * tolerance, PASSABLE * tolerance) {
            *aim += 1;
            if *aim == AIMS.len() || needed > 1.1 * tolerance {
                return Err(needed.max(tolerance));
            }
        }
        Ok(())
    }

    /// The layout at about the least tolerance, from `from` up to `limit`, that it can be eased
    /// into.
    pub fn tightest(mut self, from: f64, limit: f64) -> Option<(Vec<Placed>, f64)> {
        let mut tolerance = from;
        let mut best = loop {
            match (tolerance < limit && !self.target.is_too_ragged())
                .then(|| self.ease(tolerance))?
            {
                Ok(pieces) => break (pieces, tolerance),
                Err(needed) => tolerance = (1.02 * needed).min(2.0 * tolerance),
            }
        };
        // The estimates may have overshot.
        while 0.95 * best.1 > from
            && let Ok(pieces) = self.ease(0.95 * best.1)
        {
            best = (pieces, 0.95 * best.1);
        }
        Some(best)
    }

    /// The verifier names any point that is too far out. The worst one near it teaches more.
    fn add_probe(&mut self, piece: usize, at: Point, tolerance: f64) {
        let (tile, outline) = (&self.tiles[piece], self.target.sketch());
        let worst = climb(at, tolerance, |point| {
            let point = tile.nearest(point);
            (point, (outline.nearest(point) - point).length())
        });
        self.probes.push((piece, tile.sides()[0].sees(worst)));
    }

    fn add_mark(&mut self, at: Point, tolerance: f64) {
        self.marks.push(climb(at, tolerance, |point| {
            let point = self.target.sketch().nearest(point);
            let nearest = nearest_piece(&self.tiles, point, 0.0);
            (
                point,
                nearest.map_or(0.0, |(_, nearest)| (nearest - point).length()),
            )
        }));
    }

    /// The faults that need a tolerance of more than `aim`.
    fn faults(&self, aim: f64) -> Vec<Fault> {
        let mut faults = Vec::with_capacity(32);
        let mut pull = |piece: usize, at: Point, to: Point| {
            let size = (to - at).length();
            if size > aim {
                let cure = (to - at) * (1.0 / size);
                faults.push(Fault {
                    size,
                    at,
                    piece,
                    cure,
                    other: None,
                });
            }
        };
        let outline = self.target.sketch();
        self.target.charge(100 + self.probes.len());
        let vertices = (self.tiles.iter().enumerate())
            .flat_map(|(piece, tile)| tile.vertices().map(move |at| (piece, at)));
        let probes = self.probes.iter().map(|&(piece, seen)| {
            let side = self.tiles[piece].sides()[0];
            (piece, side.from + seen.turned(side.direction))
        });
        for (piece, at) in vertices.chain(probes) {
            pull(piece, at, outline.nearest(at));
        }
        let corners = outline.sides().iter().map(|side| &side.from);
        for &mark in corners.chain(&self.marks) {
            if let Some((piece, nearest)) = nearest_piece(&self.tiles, mark, aim) {
                pull(piece, nearest, mark);
            }
        }
        for second in 1..self.tiles.len() {
            for first in 0..second {
                self.overlaps([first, second], aim, &mut faults);
            }
        }
        faults
    }

    fn overlaps(&self, [a, b]: [usize; 2], aim: f64, faults: &mut Vec<Fault>) {
        let (side, depth) = self.tiles[a].way_out(&self.tiles[b]);
        if depth <= 2.0 * aim {
            return;
        }
        let (host, guest, side) = match self.tiles[b].way_out(&self.tiles[a]) {
            (other_side, less) if less < depth => (b, a, other_side),
            _ => (a, b, side),
        };
        for at in self.tiles[guest].vertices() {
            let (size, inward) = (side.sees(at).y / 2.0, side.direction.left() * 0.5);
            if size > aim {
                faults.push(Fault {
                    size,
                    at,
                    piece: host,
                    cure: inward,
                    other: Some(guest),
                });
            }
        }
    }

    /// Moves the pieces until no fault is over `limit`, or estimates the least that they can be.
    fn relax(&mut self, aim: f64, limit: f64) -> Result<(), f64> {
        let squares =
            |faults: &[Fault]| -> f64 { faults.iter().map(|it| (it.size - aim).powi(2)).sum() };
        let (mut faults, mut needed, mut stalls) = (self.faults(aim), limit, 0);
        let (mut equations, mut damping) = (Equations::default(), DAMPING);
        for _ in 0..MAX_STEPS {
            let before = squares(&faults);
            self.set_up(&faults, aim, damping, &mut equations);
            let moves: SmallVec<[(Point, f64); 8]> = equations.solve().collect();
            let start = self.tiles.clone();
            // Full steps grow bolder. But one may run into faults that it could not see.
            damping *= 0.6;
            for share in [1.0, 0.5, 0.2, 0.05] {
                self.tiles.copy_from_slice(&start);
                for (tile, &(shift, angle)) in self.tiles.iter_mut().zip(&moves) {
                    tile.nudge(shift * share, angle * share);
                }
                faults = self.faults(aim);
                if squares(&faults) <= before {
                    break;
                }
                damping *= 1.5;
            }
            damping = damping.clamp(1e-5, 1.0);
            if faults.iter().all(|fault| fault.size <= limit) {
                return Ok(());
            }
            // At a minimum the excesses are the multipliers of the minimax problem's dual.
            needed = aim + squares(&faults) / faults.iter().map(|it| it.size - aim).sum::<f64>();
            let is_close = needed < 1.05 * limit;
            let progress = if is_close { 0.97 } else { 0.85 };
            let has_stalled = squares(&faults) > progress * before;
            stalls = if has_stalled { stalls + 1 } else { 0 };
            if stalls > if needed > 1.6 * limit { 1 } else { 3 } {
                break;
            }
        }
        Err(needed)
    }

    /// Sets up one damped Gauss-Newton step.
    fn set_up(&self, faults: &[Fault], aim: f64, damping: f64, equations: &mut Equations) {
        equations.reset(self.tiles.len(), damping);
        for fault in faults {
            let term = |(piece, cure): (usize, Point)| {
                let lever = (fault.at - self.tiles[piece].centre()).cross(cure);
                (piece, [cure.x, cure.y, lever])
            };
            let (own, excess) = (term((fault.piece, fault.cure)), fault.size - aim);
            match fault.other {
                None => equations.add(&[own], excess),
                Some(other) => equations.add(&[own, term((other, -fault.cure))], excess),
            }
        }
    }
}

/// A compass search for a high point. `rate` moves a point to where it is allowed, and rates it.
fn climb(start: Point, mut stride: f64, rate: impl Fn(Point) -> (Point, f64)) -> Point {
    let ways: [Point; 8] = std::array::from_fn(|way| EIGHTHS[way % 4] * [1.0, -1.0][way / 4]);
    let mut best = rate(start);
    for _ in 0..8 {
        let around = ways.map(|way| rate(best.0 + way * stride));
        match around.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some(next) if next.1 > best.1 + 0.01 * stride => best = next,
            _ => stride /= 2.5,
        }
    }
    best.0
}

/// The piece that is nearest to `mark` and its nearest point, unless one is within `reach`.
fn nearest_piece(tiles: &[Tile], mark: Point, reach: f64) -> Option<(usize, Point)> {
    let (mut best, mut least) = (None, f64::INFINITY);
    let mut bounds = [0.0; MAX_PIECES];
    for (bound, tile) in bounds.iter_mut().zip(tiles) {
        *bound = (tile.sides().iter()).fold(0.0, |bound, side| larger(bound, -side.sees(mark).y));
    }
    // No piece is nearer than its bound, and the one with the least is seldom beaten.
    let likeliest = (0..tiles.len()).min_by_key(|&piece| bounds[piece].to_bits())?;
    for piece in [likeliest].into_iter().chain(0..tiles.len()) {
        if bounds[piece] >= least || (piece == likeliest && best.is_some()) {
            continue;
        }
        let tile = &tiles[piece];
        let nearest = tile.nearest(mark);
        let distance = (nearest - mark).length();
        if distance <= reach {
            return None;
        } else if distance < least {
            (best, least) = (Some((piece, nearest)), distance);
        }
    }
    best
}

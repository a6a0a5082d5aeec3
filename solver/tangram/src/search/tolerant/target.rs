//! A figure prepared for the tolerant search.

use std::cell::OnceCell;
use std::rc::Rc;

use super::simd_outline::SimdOutline;
use crate::geometry::simplify::simplify;
use crate::geometry::{Frame, Segment, sides};
use crate::pieces::Tile;
use crate::verify::verify_within;
use crate::work::{MAX_WORK, Work};
use crate::{PieceSet, Placed, Point, Silhouette, Violation};

/// Up to this many vertices, measuring against the outline is cheap.
const FEW_VERTICES: usize = 100;
/// An outline with more corners than this, at the scale of the tolerance, is not searched.
const MAX_CORNERS: usize = 5_000;
/// Rounding changes a length by up to a sixteenth of the precision, and the verifier allows 0.001.
const MAX_PRECISION: f64 = 0.01;
/// How far the simplified outline may be from the true one, as a fraction of the tolerance.
pub(crate) const SIMPLIFY_ERROR: f64 = 0.004;

/// A silhouette in legs, with the pieces that should make it.
pub(crate) struct Target<'a> {
    pub silhouette: &'a Silhouette,
    pub set: &'a PieceSet,
    pub frame: Frame,
    pub tolerance: f64,
    pub rings: Vec<Vec<Point>>,
    /// The outline without detail far below the tolerance. It is built on first use, since most
    /// figures fit without it.
    simplified: OnceCell<SimdOutline>,
    /// The simplified outline as a silhouette, if that is much quicker to verify against.
    proxy: OnceCell<Option<Silhouette>>,
    /// Shared with the search's budget, and with copies at other tolerances.
    pub work: Rc<Work>,
}

impl<'a> Target<'a> {
    pub fn new(
        silhouette: &'a Silhouette,
        set: &'a PieceSet,
        unit: f64,
        tolerance: f64,
        work: Rc<Work>,
    ) -> Self {
        let origin = silhouette.rings()[0][0];
        let frame = Frame { origin, unit };
        Self {
            silhouette,
            set,
            frame,
            tolerance,
            rings: silhouette.rings_in(frame).collect(),
            simplified: OnceCell::new(),
            proxy: OnceCell::new(),
            work,
        }
    }

    pub fn at_tolerance(&self, tolerance: f64) -> Self {
        Self::new(
            self.silhouette,
            self.set,
            self.frame.unit,
            tolerance,
            self.work.clone(),
        )
    }

    fn simplified_rings(&self) -> impl Iterator<Item = Vec<Point>> {
        (self.rings.iter()).map(|ring| simplify(ring, SIMPLIFY_ERROR * self.tolerance))
    }

    pub fn simplified(&self) -> &SimdOutline {
        self.simplified
            .get_or_init(|| SimdOutline::new(self.simplified_rings()))
    }

    fn proxy(&self) -> Option<&Silhouette> {
        let made = self.proxy.get_or_init(|| {
            let in_input =
                |ring: Vec<Point>| ring.into_iter().map(|at| self.frame.to_input(at)).collect();
            let rings = self
                .simplified_rings()
                .filter(|ring| ring.len() > 2)
                .map(in_input);
            let is_worthwhile =
                self.is_detailed() && 2 * self.simplified().sides().len() < self.vertices();
            is_worthwhile.then(|| Silhouette::from_boundary(rings.collect()).ok())?
        });
        made.as_ref()
    }

    fn vertices(&self) -> usize {
        self.rings.iter().map(Vec::len).sum()
    }

    pub fn is_detailed(&self) -> bool {
        self.vertices() > FEW_VERTICES
    }

    /// Whether the coordinates are rounded so coarsely that a piece may lose its shape in them.
    pub fn is_too_coarse(&self) -> bool {
        self.silhouette.precision(self.frame.unit) > MAX_PRECISION
    }

    pub fn has_too_many_corners(&self) -> bool {
        self.is_detailed() && self.simplified().sides().len() > MAX_CORNERS
    }

    /// The direction of the outline's longest edge.
    pub fn axis(&self) -> Option<Point> {
        let steps = self
            .rings
            .iter()
            .flat_map(|ring| sides(ring).map(Segment::step));
        // The bits of lengths, which are never negative, are in the same order.
        Some(steps.max_by_key(|it| it.squared_length().to_bits())?.unit())
    }

    /// Whether the search must stop, for the outline's detail or for the work done on it.
    pub fn is_over_limit(&self) -> bool {
        self.work.is_spent() || self.has_too_many_corners()
    }

    /// Calls the verifier, and counts its work.
    pub fn verify(&self, pieces: &[Placed], tolerance: f64) -> Result<(), Violation> {
        // The proxy only rejects early. What it accepts must still pass against the true outline.
        let loose = self
            .proxy()
            .map(|it| (it, tolerance + SIMPLIFY_ERROR * self.tolerance));
        loose
            .into_iter()
            .chain([(self.silhouette, tolerance)])
            .try_for_each(|(outline, tolerance)| {
                // No more than `verify` allows itself, so that it accepts whatever this does.
                let outcome = self.work.share(MAX_WORK, |work| {
                    verify_within(outline, self.set, pieces, self.frame.unit, tolerance, work)
                });
                if outcome == Err(Violation::TooDetailed) {
                    self.work.exhaust();
                }
                outcome
            })
    }

    /// `tiles` in the silhouette's coordinates.
    pub fn placed(&self, tiles: &[Tile]) -> Vec<Placed> {
        let vertices = |tile: &Tile| tile.vertices().map(|at| self.frame.to_input(at)).collect();
        (self.set).placed(tiles.iter().map(|tile| (tile.kind, vertices(tile))))
    }

    /// The inverse of [`placed`](Self::placed).
    pub fn tiles(&self, pieces: &[Placed]) -> Vec<Tile> {
        let tile = |placed: &Placed| {
            let kind = (0..).take_while(|&kind| *self.set.kind(kind) != placed.piece);
            let ring: Vec<Point> = placed
                .vertices
                .iter()
                .map(|&at| self.frame.to_legs(at))
                .collect();
            Tile::new(kind.count(), &ring)
        };
        pieces.iter().map(tile).collect()
    }
}

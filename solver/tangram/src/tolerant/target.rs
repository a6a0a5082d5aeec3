//! A figure as the tolerant search sees it.

use std::cell::OnceCell;

use crate::geometry::Frame;
use crate::pieces::Tile;
use crate::simplify::simplify;
use crate::verify::Outline;
use crate::{PieceSet, Placed, Point, Silhouette};

/// A silhouette in legs, with the pieces that should make it.
pub(crate) struct Target<'a> {
    pub silhouette: &'a Silhouette,
    pub set: &'a PieceSet,
    pub frame: Frame,
    pub tolerance: f64,
    pub rings: Vec<Vec<Point>>,
    /// The boundary, and its main vertices. Most figures fit without them.
    guides: OnceCell<(Outline, Vec<Point>)>,
}

impl<'a> Target<'a> {
    pub fn new(silhouette: &'a Silhouette, set: &'a PieceSet, unit: f64, tolerance: f64) -> Self {
        let origin = silhouette.rings()[0][0];
        let frame = Frame { origin, unit };
        Self {
            silhouette,
            set,
            frame,
            tolerance,
            rings: silhouette.rings_in(frame).collect(),
            guides: OnceCell::new(),
        }
    }

    pub fn at_tolerance(&self, tolerance: f64) -> Self {
        Self::new(self.silhouette, self.set, self.frame.unit, tolerance)
    }

    pub(super) fn guides(&self) -> &(Outline, Vec<Point>) {
        self.guides.get_or_init(|| {
            let main = (self.rings.iter()).flat_map(|ring| simplify(ring, self.tolerance / 20.0));
            (Outline::new(self.rings.iter().cloned()), main.collect())
        })
    }

    pub fn outline(&self) -> &Outline {
        &self.guides().0
    }

    pub fn holds(&self, point: Point) -> bool {
        self.outline().contains(point)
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

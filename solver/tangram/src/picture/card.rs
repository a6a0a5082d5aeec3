//! Telling a card, a frame or a window from a figure.
//!
//! The tangram's own square is a rectangle too, so the shape is not enough. What counts is what
//! lies on it, and whether it follows the picture's edge.

use super::blob::{Blob, box_distance, encloses};
use super::region::Region;
use crate::Point;
use crate::geometry::shape::{contains, convex_hull, ring_distance};
use crate::geometry::{nearest_on, sides, signed_area};

/// A solid rectangle within this share of every edge of the picture follows that edge.
const MAX_MARGIN: f64 = 0.03;
/// A frame is usually drawn further in.
const MAX_FRAME_MARGIN: f64 = 0.065;
/// On one side there may be a title bar as well.
const MAX_BAR: f64 = 0.12;
/// What lies on a card is a figure if it covers this share. Less may be a label on a figure.
const MIN_FIGURE: f64 = 0.03;
/// The same on a card that follows the picture's edge.
const MIN_FIGURE_ON_PAGE: f64 = 0.003;
/// One piece picked out in the tangram's square covers an eighth of it, or touches its edge.
const MAX_PIECE: f64 = 0.135;

/// A blob with the shape of a card: a rectangle, perhaps rounded or seen at a slant, or a disc.
pub(super) struct Card {
    pub bounds: [Point; 2],
    pub hull: Vec<Point>,
    area: f64,
    /// Whether it follows the picture's edge all round.
    pub hugs: bool,
    pub is_rounded: bool,
    pub is_round: bool,
}

impl Card {
    pub fn of(blob: &Blob, canvas: [Point; 2]) -> Option<Self> {
        let (size, hull) = (blob.size(), convex_hull(blob.rings[0].iter().copied()));
        let share = blob.filled / (size.x * size.y);
        let turns = sides(&blob.corners).zip(sides(&blob.corners).cycle().skip(1));
        let mut cosines = turns.map(|(a, b)| a.step().unit().dot(b.step().unit()));
        let is_slanted = blob.corners.len() == 4 && cosines.all(|it| it.abs() < 0.35);
        let [low, high] = blob.bounds;
        let is_on_ellipse = |at: &Point| {
            let step = *at - (low + high) * 0.5;
            (Point::new(step.x / size.x, step.y / size.y).length() - 0.5).abs() < 0.015
        };
        let is_round = hull.len() > 10 && hull.iter().all(is_on_ellipse);
        // The corners that are cut off a rectangle, which are all alike if it is rounded.
        let cuts = [
            low,
            high,
            Point::new(low.x, high.y),
            Point::new(high.x, low.y),
        ]
        .map(|at| (nearest_on(sides(&blob.traced[0]), at) - at).length());
        let least_cut = cuts.into_iter().fold(f64::INFINITY, f64::min);
        let is_even = cuts
            .iter()
            .all(|&cut| cut < 1.3 * least_cut + 0.005 * size.x);
        let is_upright = share > 0.985 || (share > 0.93 && is_even);
        if blob.filled < 0.97 * signed_area(&hull) || !(is_upright || is_slanted || is_round) {
            return None;
        }
        let margin = if blob.is_solid() && blob.line_width == 0.0 {
            MAX_MARGIN
        } else {
            MAX_FRAME_MARGIN
        };
        // A round pen leaves round corners of its own.
        let pen = if blob.is_solid() {
            0.0
        } else {
            0.5 * blob.thickness()
        };
        let extent = canvas[1] - canvas[0];
        let (before, after) = (low - canvas[0], canvas[1] - high);
        let mut margins =
            [before.x, before.y, after.x, after.y].map(|it| it / extent.x.max(extent.y));
        margins.sort_by(f64::total_cmp);
        Some(Self {
            hugs: margins[2] <= margin && margins[3] <= if is_upright { MAX_BAR } else { margin },
            is_rounded: is_upright
                && is_even
                && least_cut > (0.007 * size.x.min(size.y)).max(pen)
                && hull.len() > 7,
            bounds: blob.bounds,
            area: blob.filled,
            hull,
            is_round,
        })
    }

    pub fn holds(&self, blob: &Blob) -> bool {
        encloses(self.bounds, blob.bounds, 0.0) && contains(&self.hull, blob.inner_point())
    }

    /// Whether `blob` lies against it as one piece does against another. Then it is the square
    /// piece, whatever is written on it.
    pub fn adjoins(&self, blob: &Blob, canvas: [Point; 2]) -> bool {
        let reach = 0.2 * self.area.sqrt();
        (0.25..8.0).contains(&(blob.area / self.area))
            && box_distance(self.bounds, blob.bounds) < reach
            && !self.holds(blob)
            && ring_distance(&self.hull, &blob.rings[0]) < reach
            && blob.is_angular()
            && Self::of(blob, canvas).is_none()
    }

    /// Whether `blob` is a card of the same size.
    pub fn is_like(&self, blob: &Blob) -> bool {
        let size = self.bounds[1] - self.bounds[0];
        (blob.size() - size).length() < 0.03 * size.length()
            && (blob.filled / self.area - 1.0).abs() < 0.03
    }

    /// Whether what lies on it is large enough to be a figure.
    pub fn has_figure(&self, contents: &Region) -> bool {
        let least = match (self.hugs, contents.is_angular) {
            (true, _) => MIN_FIGURE_ON_PAGE,
            (false, true) if contents.is_intricate => MIN_FIGURE / 5.0,
            (false, true) => MIN_FIGURE,
            (false, false) => 2.0 * MIN_FIGURE,
        };
        contents.filled > least * self.area
    }

    /// Whether it shows a figure, and is not itself a figure with a hole or with one piece picked
    /// out. `is_distinct` says that the contents do not look like holes.
    pub fn shows(&self, contents: &Region, is_distinct: bool) -> bool {
        let is_more_than_a_piece = contents.is_intricate || contents.filled > MAX_PIECE * self.area;
        self.has_figure(contents)
            && match self.hugs || self.is_rounded || self.is_round {
                true => is_distinct || is_more_than_a_piece,
                false => is_distinct && is_more_than_a_piece,
            }
    }
}

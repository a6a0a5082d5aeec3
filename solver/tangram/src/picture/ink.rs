//! What stands out in a picture, and clearing it of frames and of what lies round the page.

use super::blob::{Blob, encloses};
use super::card::Card;
use super::region::Region;
use super::{Ignored, Mark, outline};
use crate::geometry::{sides, signed_area};
use crate::{PieceSet, Point};

/// Only this many of the largest blobs may be frames or figures.
pub(super) const MAX_BLOBS: usize = 2_000;

#[derive(Clone, Debug)]
pub(super) struct Ink {
    pub blobs: Vec<Blob>,
    pub ignored: Vec<Ignored>,
    pub canvas: [Point; 2],
    /// The side of a pixel, or 0 for a vector drawing.
    pub pixel: f64,
    /// How many dots and pinholes were too small to trace.
    pub specks: usize,
}

impl Ink {
    pub fn new(canvas: [Point; 2], pixel: f64) -> Self {
        Self {
            blobs: Vec::new(),
            ignored: Vec::new(),
            canvas,
            pixel,
            specks: 0,
        }
    }

    /// With all lengths multiplied by `factor`.
    pub fn scaled(mut self, factor: f64) -> Self {
        let scaled = |ring: Vec<Point>| ring.into_iter().map(|at| at * factor).collect();
        self.pixel *= factor;
        if factor != 1.0 {
            let blob =
                |it: Blob| Blob::new(it.traced.into_iter().map(scaled).collect(), self.pixel);
            self.blobs = self.blobs.into_iter().map(blob).collect();
        }
        let boxes = self.ignored.iter_mut().map(|it| &mut it.bounds);
        (boxes.chain([&mut self.canvas]).flatten()).for_each(|at| *at = *at * factor);
        self
    }

    /// Moves the blobs that `what` has a name for to `ignored`.
    pub fn ignore(&mut self, mut what: impl FnMut(&Blob) -> Option<Mark>) {
        self.blobs.retain(|blob| {
            let mark = what(blob);
            self.ignored
                .extend(mark.map(|it| Ignored::new(it, blob.bounds)));
            mark.is_none()
        });
    }

    /// How much of a blob's outline is the picture's edge.
    pub fn cut_length(&self, blob: &Blob) -> f64 {
        let [low, high] = self.canvas;
        let depths = |at: Point| [at.x - low.x, at.y - low.y, high.x - at.x, high.y - at.y];
        let is_on_edge = |from: Point, to: Point| {
            (depths(from).into_iter().zip(depths(to))).any(|(a, b)| a.max(b) < 1.5 * self.pixel)
        };
        let cut = sides(&blob.rings[0]).filter(|it| is_on_edge(it.from, it.to));
        cut.map(|it| it.step().length()).sum()
    }

    /// Drops a title bar, a table's edge or a dark corner: whatever runs far along the picture's
    /// edge, if something substantial lies clear of it.
    pub fn drop_surroundings(&mut self) {
        let size = self.canvas[1] - self.canvas[0];
        let clear = self.blobs.iter().filter(|it| !it.touches(self.canvas, 1.5));
        let clear = Region::of(&Vec::from_iter(clear));
        let is_around = |blob: &Blob| {
            let cut = self.cut_length(blob);
            let spans = blob.size().x > 0.98 * size.x || blob.size().y > 0.98 * size.y;
            let is_bar = spans && cut > 0.9 * size.x.min(size.y) && blob.corners.len() <= 4;
            let is_shapeless = cut > 0.5 * blob.filled.sqrt() && !blob.is_angular();
            let is_outweighed = clear.is_intricate || clear.filled > 0.3 * blob.area;
            (is_bar || is_shapeless) && is_outweighed && blob.filled < 0.6 * size.x * size.y
        };
        let mut marks = Vec::from_iter(self.blobs.iter().map(is_around)).into_iter();
        self.ignore(|_| marks.next()?.then_some(Mark::Edge));
    }

    /// Drops a patch that leaves no ground round it, as a texture does.
    pub fn drop_full_cover(&mut self) {
        let (canvas, size) = (self.canvas, self.canvas[1] - self.canvas[0]);
        self.ignore(|blob| {
            let is_all = blob.filled > 0.95 * size.x * size.y && blob.area > 0.6 * blob.filled;
            (is_all && encloses(blob.bounds, canvas, 1.5)).then_some(Mark::Edge)
        });
    }

    /// Drops whatever reaches the edge, as the remains of a card's border do.
    pub fn drop_cut_off(&mut self) {
        let canvas = self.canvas;
        let is_border = |blob: &Blob| blob.touches(canvas, 1.5) && !blob.is_solid();
        self.ignore(|blob| is_border(blob).then_some(Mark::Frame));
    }

    /// Drops the frames, and fills in the drawings in lines that are left.
    pub fn prepare(&mut self, pieces: &PieceSet) {
        self.blobs.sort_by(|a, b| b.filled.total_cmp(&a.filled));
        let rest = self.blobs.split_off(self.blobs.len().min(MAX_BLOBS));
        self.ignored
            .extend(rest.iter().map(|it| Ignored::new(Mark::Speck, it.bounds)));
        self.drop_frames();
        self.blobs = outline::filled(std::mem::take(&mut self.blobs), pieces, self.pixel);
    }

    fn drop_frames(&mut self) {
        let cards = self.blobs.iter().map(|blob| {
            let is_hollow = blob.area < 0.8 * blob.filled;
            Card::of(blob, self.canvas).filter(|_| is_hollow)
        });
        let cards = Vec::from_iter(cards);
        let has_contents = |(blob, card): (&Blob, &Option<Card>)| {
            card.as_ref().is_some_and(|card| {
                let inside = Vec::from_iter(self.blobs.iter().filter(|it| blob.holds(it)));
                let solid = Vec::from_iter(inside.iter().copied().filter(|it| it.is_solid()));
                let all = Region::of(&inside);
                // One plain ring inside another is a figure's hole, in outline.
                card.has_figure(&Region::of(&solid)) || card.shows(&all, true)
            })
        };
        let is_full = Vec::from_iter(self.blobs.iter().zip(&cards).map(has_contents));
        let full = || {
            cards
                .iter()
                .zip(&is_full)
                .filter(|it| *it.1)
                .flat_map(|it| it.0)
        };
        let solid = self.blobs.iter().filter(|it| it.is_solid());
        let solid = solid.map(|it| it.area).fold(0.0, f64::max);
        // An empty one is a box to write or draw in, unless it can only be the figure.
        let is_box = |blob: &Blob, card: &Card| {
            let holes = || blob.rings[1..].iter();
            let is_boxed = |hole: &Vec<Point>| {
                let [low, high] = crate::geometry::bounds(hole.iter().copied());
                -signed_area(hole) > 0.9 * (high.x - low.x) * (high.y - low.y)
            };
            let is_bare = !blob.is_solid() && !card.is_round && holes().all(is_boxed);
            is_bare
                && (card.hugs
                    || card.is_rounded
                    || holes().count() > 2
                    || solid > 0.1 * blob.filled
                    || full().any(|it| it.is_like(blob)))
        };
        let is_frame =
            (self.blobs.iter().zip(&cards).zip(&is_full)).map(|((blob, card), &is_full)| {
                is_full || card.as_ref().is_some_and(|it| is_box(blob, it))
            });
        let mut is_frame = Vec::from_iter(is_frame).into_iter();
        self.ignore(|_| is_frame.next()?.then_some(Mark::Frame));
    }
}

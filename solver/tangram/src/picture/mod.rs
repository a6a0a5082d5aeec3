//! Finding the figures in a picture, and solving each.
//!
//! 1. [`raster`] or [`vector`] tells the *ink* from its ground and from any cards, and gives its
//!    connected patches, the *blobs*.
//! 2. [`ink`] drops frames, and [`outline`] fills in drawings in lines.
//! 3. [`group`] drops what is too small for a piece, and [`split`] divides the rest into figures.
//! 4. [`seams`] gives the silhouettes that each may stand for, and [`fit`] solves them.
//!
//! The constants are heuristic. They were chosen by trial on generated pictures, and the rates that
//! they give are in `docs/tangram-pictures.md`.

mod blob;
mod card;
mod figure;
mod fit;
mod group;
mod ink;
mod outline;
mod raster;
mod region;
mod roughness;
mod seams;
mod split;
mod straighten;
mod trials;
mod vector;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::geometry::bounds;
use crate::names::named_variants;
use crate::{Fill, Options, PieceSet, Point, Reason, Silhouette, SilhouetteError};
use blob::{box_distance, encloses};
pub(crate) use figure::exposure;
pub use figure::{Distortion, Figure};
use fit::Candidate;
use group::Group;
use ink::Ink;
use split::Division;
use trials::Trials;

/// A page with more groups of parts is not searched.
const MAX_GROUPS: usize = 400;

/// Whether a picture may hold several figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Split {
    /// If it is not one figure, and clearly is several.
    #[default]
    Auto,
    /// All its parts are one figure.
    Never,
    /// Each part that stands apart and has about the usual size is a figure.
    Always,
}

named_variants!(Split { Auto => "auto", Never => "never", Always => "always" });

/// The kinds of thing in a picture that are no part of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mark {
    /// Words or a number.
    Caption,
    /// Something far smaller than a piece, or many such things.
    Speck,
    /// A rule, or a line that encloses no figure.
    Line,
    /// A line round a figure, or an empty box.
    Frame,
    /// A card, a sheet or a window that a figure lies on.
    Card,
    /// Something along the picture's edge, such as a title bar.
    Edge,
}

named_variants!(Mark {
    Caption => "caption", Speck => "speck", Line => "line", Frame => "frame", Card => "card",
    Edge => "edge",
});

/// Something that was left out of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Ignored {
    /// What it was taken for.
    pub what: Mark,
    /// The lowest and the highest corner of its box.
    pub bounds: [Point; 2],
}

impl Ignored {
    /// A mark with this box.
    pub fn new(what: Mark, bounds: [Point; 2]) -> Self {
        Self { what, bounds }
    }
}

/// A painted shape of a vector drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// What it covers.
    pub fill: Fill,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Whether it is what a pen covers along a path.
    pub is_stroke: bool,
}

impl Shape {
    /// A filled shape.
    pub fn filled(fill: Fill, colour: [u8; 3]) -> Self {
        let is_stroke = false;
        Self {
            fill,
            colour,
            is_stroke,
        }
    }

    /// A line, given by the area that it covers.
    pub fn stroked(fill: Fill, colour: [u8; 3]) -> Self {
        let is_stroke = true;
        Self {
            fill,
            colour,
            is_stroke,
        }
    }
}

/// An image or a vector drawing that shows figures, perhaps among other things. Its y axis points
/// down.
///
/// ```
/// use parlor_tangram::{Mark, Options, Picture};
///
/// // A black triangle on white paper, in a frame.
/// let is_black = |x: usize, y: usize| {
///     (x > 30 && y > 30 && x + y < 200) || x.min(y) < 2 || x.max(y) > 197
/// };
/// let shade = |at: usize| if is_black(at % 200, at / 200) { 0 } else { 255 };
/// let rgba: Vec<u8> = (0..200 * 200).flat_map(|at| [shade(at), shade(at), shade(at), 255]).collect();
/// let figures = Picture::from_rgba(200, &rgba)?.solve(&Options::default())?;
/// assert_eq!(figures[0].answer.verdict.name(), "feasible");
/// assert_eq!(figures[0].ignored[0].what, Mark::Card);
/// # Ok::<(), parlor_tangram::SilhouetteError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture<'a>(Source<'a>);

#[derive(Clone, Debug)]
enum Source<'a> {
    Pixels {
        width: usize,
        pixels: &'a [[u8; 4]],
        size: f64,
    },
    Shapes(Ink),
}

impl<'a> Picture<'a> {
    /// `rgba` has four bytes a pixel, row by row. Coordinates are pixels from the top-left corner.
    pub fn from_rgba(width: usize, rgba: &'a [u8]) -> Result<Self, SilhouetteError> {
        let (pixels, rest) = rgba.as_chunks();
        if pixels.is_empty() || !rest.is_empty() || !pixels.len().is_multiple_of(width) {
            return Err(SilhouetteError::PixelCount);
        }
        Ok(Self(Source::Pixels {
            width,
            pixels,
            size: 1.0,
        }))
    }

    /// Gives an image's coordinates in units that a pixel is `size` of, such as points.
    #[must_use]
    pub fn with_pixel_size(mut self, size: f64) -> Self {
        if let Source::Pixels { size: own, .. } = &mut self.0 {
            *own = if size.is_normal() { size.abs() } else { *own };
        }
        self
    }

    /// `shapes` are in the order of painting, on a ground of the colour `ground`. `canvas` is the
    /// lowest and the highest corner of what is shown, if that is fixed.
    pub fn from_shapes(
        shapes: &[Shape],
        canvas: Option<[Point; 2]>,
        ground: [u8; 3],
    ) -> Result<Self, SilhouetteError> {
        Ok(Self(Source::Shapes(vector::ink(shapes, canvas, ground)?)))
    }

    /// Lists text with these boxes as left out of a vector drawing.
    #[must_use]
    pub fn with_captions(mut self, boxes: impl IntoIterator<Item = [Point; 2]>) -> Self {
        if let Source::Shapes(ink) = &mut self.0 {
            ink.ignored
                .extend(boxes.into_iter().map(|it| Ignored::new(Mark::Caption, it)));
        }
        self
    }

    /// The ways to tell its ink from its ground, likeliest first. One that fails is `None`.
    fn inks(&self) -> Box<dyn Iterator<Item = Option<Ink>> + '_> {
        match self.0 {
            Source::Pixels {
                width,
                pixels,
                size,
            } => Box::new(raster::readings(width, pixels).map(move |it| Some(it?.scaled(size)))),
            Source::Shapes(ref ink) => Box::new([Some(ink.clone())].into_iter()),
        }
    }

    fn canvas(&self) -> [Point; 2] {
        match self.0 {
            Source::Pixels {
                width,
                pixels,
                size,
            } => {
                let corner = Point::new(width as f64, (pixels.len() / width) as f64);
                [Point::default(), corner * size]
            }
            Source::Shapes(ref ink) => ink.canvas,
        }
    }

    /// Its figures in reading order, each with its verdict. If none is found there is one, with the
    /// picture's own box, that is undecided. It is an error if nothing stands out at all.
    ///
    /// Unless the options give a tolerance, each figure's follows how roughly it is drawn, up to
    /// 0.12. With pieces that may not be turned over, a figure is solved as it is seen.
    pub fn solve(&self, options: &Options) -> Result<Vec<Figure>, SilhouetteError> {
        let options = &options
            .clone()
            .with_pieces(options.pieces().seen_with_y_down());
        let trials = &Trials::default();
        let (mut best, mut is_blank): (Option<Reading>, _) = (None, true);
        for ink in self.inks() {
            is_blank = false;
            let Some(reading) = ink.map(|ink| Reading::new(ink, options, trials)) else {
                continue;
            };
            let is_perfect = reading.is_perfect();
            if best
                .as_ref()
                .is_none_or(|best| reading.is_better_than(best))
            {
                best = Some(reading);
            }
            if is_perfect {
                break;
            }
        }
        let (mut figures, ignored) = match best {
            _ if is_blank => return Err(SilhouetteError::Blank),
            Some(reading) => (reading.figures(), reading.ink.ignored),
            None => Default::default(),
        };
        if figures.is_empty() {
            let [low, high] = self.canvas();
            let corners = [
                low,
                Point::new(high.x, low.y),
                high,
                Point::new(low.x, high.y),
            ];
            let canvas = Silhouette::from_points(corners)?;
            figures.push(Candidate::new(canvas, options, trials).abandoned(Reason::NoFigure));
        }
        share_out(ignored, &mut figures);
        Ok(figures)
    }
}

/// Gives a card or a frame to the figures inside it, and anything else to the nearest figure.
fn share_out(ignored: Vec<Ignored>, figures: &mut [Figure]) {
    let boxes = Vec::from_iter(figures.iter().map(|it| it.silhouette.bounds()));
    for mark in ignored {
        let distance = |&index: &usize| box_distance(boxes[index], mark.bounds);
        let all = || 0..boxes.len();
        let mut owners = Vec::from_iter(all().filter(|&it| encloses(mark.bounds, boxes[it], 0.0)));
        if owners.is_empty() {
            owners.extend(all().min_by(|a, b| distance(a).total_cmp(&distance(b))));
        }
        owners
            .into_iter()
            .for_each(|it| figures[it].ignored.push(mark));
    }
}

/// One way to read a picture.
struct Reading<'a> {
    ink: Ink,
    options: &'a Options,
    trials: &'a Trials,
    division: Division,
    candidates: RefCell<BTreeMap<Group, Option<Rc<Candidate<'a>>>>>,
}

impl<'a> Reading<'a> {
    fn new(mut ink: Ink, options: &'a Options, trials: &'a Trials) -> Self {
        ink.prepare(options.pieces());
        let groups = group::groups(&mut ink, options.pieces());
        let mut reading = Self {
            ink,
            options,
            trials,
            division: Vec::new(),
            candidates: RefCell::default(),
        };
        let blobs = &reading.ink.blobs;
        let angular = groups
            .iter()
            .flatten()
            .filter(|&&it| blobs[it].is_angular());
        // A page of print, or a scene.
        let is_cluttered = blobs.len() > 12 && 4 * angular.count() < blobs.len();
        if (1..=MAX_GROUPS).contains(&groups.len()) && !is_cluttered {
            let fits = |group: &Group| {
                reading
                    .candidate(group)
                    .is_some_and(|it| it.fit().is_some())
            };
            reading.division =
                split::figures(groups, blobs, (options.pieces(), options.split), &fits);
        }
        reading
    }

    /// `None` if the blobs are too detailed for a silhouette.
    fn candidate(&self, group: &Group) -> Option<Rc<Candidate<'a>>> {
        let mut key = group.clone();
        key.sort_unstable();
        let blobs = Vec::from_iter(key.iter().map(|&it| &self.ink.blobs[it]));
        let new = || {
            let drawn = seams::as_drawn(&blobs, &self.ink, self.options.pieces()).ok()?;
            Some(Rc::new(Candidate::new(drawn, self.options, self.trials)))
        };
        self.candidates
            .borrow_mut()
            .entry(key)
            .or_insert_with(new)
            .clone()
    }

    fn all(&self) -> impl Iterator<Item = (&Group, &Option<Reason>, Option<Rc<Candidate<'a>>>)> {
        (self.division.iter()).map(|(group, doubt)| (group, doubt, self.candidate(group)))
    }

    fn is_perfect(&self) -> bool {
        !self.division.is_empty() && self.all().all(|it| it.2.is_some_and(|it| it.grade() == 2))
    }

    /// A figure that is clean without its shadow is not a rough one, even if it would fit as such.
    fn is_better_than(&self, other: &Self) -> bool {
        let only = |it: &Self| match &it.division[..] {
            [(group, None)] => it.candidate(group).filter(|it| it.grade() < 2),
            _ => None,
        };
        match only(self).zip(only(other)) {
            Some((a, b)) if a.is_like(&b) && a.is_clean() != b.is_clean() => a.is_clean(),
            _ => self.merit() > other.merit(),
        }
    }

    /// How well its figures fit, and failing that whether all are clear.
    fn merit(&self) -> (usize, bool) {
        let solved = self.all().filter(|it| *it.1 != Some(Reason::LonePart));
        let is_clear = self
            .all()
            .all(|it| it.1.is_none() && it.2.is_some_and(|it| it.doubt.is_none()));
        (
            solved.filter_map(|it| it.2).map(|it| it.grade()).sum(),
            is_clear && !self.division.is_empty(),
        )
    }

    fn figures(&self) -> Vec<Figure> {
        let figure =
            |(group, doubt, candidate): (&Group, &Option<Reason>, Option<Rc<Candidate>>)| {
                let blobs = || group.iter().map(|&it| &self.ink.blobs[it]);
                let Some(candidate) = candidate else {
                    let hull = crate::geometry::shape::convex_hull(
                        blobs().flat_map(|it| it.rings[0].clone()),
                    );
                    let hull = Silhouette::from_points(hull).ok()?;
                    return Some(
                        Candidate::new(hull, self.options, self.trials).abandoned(Reason::Unclear),
                    );
                };
                // A closely cropped figure touches every edge of the picture.
                let own = bounds(blobs().flat_map(|it| it.bounds));
                let cut: f64 = blobs().map(|it| self.ink.cut_length(it)).sum();
                let is_cut_off = cut > 8.0 * self.ink.pixel
                    && !encloses(own, self.ink.canvas, 3.0 * self.ink.pixel);
                let is_lines = blobs().all(|it| !it.is_solid())
                    && blobs().any(|it| it.thickness() < 0.04 * it.size().length() / 2.0);
                Some(match doubt {
                    Some(lone @ Reason::LonePart) => candidate.abandoned(lone.clone()),
                    _ if is_lines && candidate.fit().is_none() => {
                        candidate.abandoned(Reason::OpenLines)
                    }
                    None if blobs().any(|it| it.has_doubtful_holes) => {
                        candidate.figure(Some(Reason::PieceOrHole))
                    }
                    _ => candidate.figure(doubt.clone().or(is_cut_off.then_some(Reason::CutOff))),
                })
            };
        self.all().filter_map(figure).collect()
    }
}

impl Silhouette {
    /// As [`from_rgba`](Self::from_rgba), for an image with one byte a pixel.
    pub fn from_grey(width: usize, grey: &[u8]) -> Result<Self, SilhouetteError> {
        let pixels: Vec<[u8; 4]> = grey.iter().map(|&it| [it, it, it, u8::MAX]).collect();
        Self::from_rgba(width, pixels.as_flattened())
    }

    /// Whatever stands out from the ground of an image, as one figure, with straight lines fitted
    /// to its edges. A [`Picture`] also closes seams, finds several figures and says what it left
    /// out.
    ///
    /// `rgba` has four bytes a pixel, row by row. Coordinates are pixels from the top-left corner,
    /// y down.
    ///
    /// The figure is taken to be made of the tangram's pieces. For others, use
    /// [`from_rgba_with_pieces`](Self::from_rgba_with_pieces).
    pub fn from_rgba(width: usize, rgba: &[u8]) -> Result<Self, SilhouetteError> {
        Self::from_rgba_with_pieces(width, rgba, &PieceSet::tangram())
    }

    /// As [`from_rgba`](Self::from_rgba), for a figure made of `pieces`. Their area gives the size
    /// of a leg in pixels, and so what is small enough to be dirt or noise.
    pub fn from_rgba_with_pieces(
        width: usize,
        rgba: &[u8],
        pieces: &PieceSet,
    ) -> Result<Self, SilhouetteError> {
        let ink = Picture::from_rgba(width, rgba)?.inks().next();
        let mut ink = ink
            .ok_or(SilhouetteError::Blank)?
            .ok_or(SilhouetteError::TooDetailed)?;
        ink.prepare(pieces);
        match group::groups(&mut ink, pieces).is_empty() {
            true => Err(SilhouetteError::Blank),
            false => seams::as_drawn(&Vec::from_iter(&ink.blobs), &ink, pieces),
        }
    }
}

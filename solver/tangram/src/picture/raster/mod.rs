//! From pixels to blobs: model the ground, threshold what differs from it, and trace the contours.
//! A card, a sheet or a window has a ground of its own, and its inside is read in the same way.

mod contour;
mod ground;
mod threshold;
mod window;

use super::blob::Blob;
use super::card::Card;
use super::ink::Ink;
use super::region::Region;
use super::{Ignored, Mark};
use crate::Point;
use crate::geometry::signed_area;
pub(super) use ground::distance as colour_distance;
use ground::{Ground, HIGH_CONTRAST, MIN_CONTRAST, Pixel};
use threshold::{Contrast, Level};
use window::Window;

/// The most pixel sides that the contours may follow. A square 7,000 pixels across has 28,000.
const MAX_POINTS: usize = 2_000_000;
const MAX_RINGS: usize = 10_000;
/// A contour round fewer pixels than this is dirt at any scale.
const MIN_AREA: f64 = 4.0;
/// As in a window on a desktop, that holds a page with cards that have borders.
const MAX_DEPTH: usize = 4;
/// No smaller card, as a share of what it lies on, is looked into.
const MIN_CARD: f64 = 0.005;

/// The ways to read an image, likeliest first. There are none if nothing stands out.
pub(super) fn readings(width: usize, pixels: &[Pixel]) -> impl Iterator<Item = Option<Ink>> {
    let layer = Layer::new(Window::whole(width, pixels));
    let mut due = vec![Reading {
        level: Level::Faintest,
        holes_are_figures: false,
    }];
    let mut done = 0;
    std::iter::from_fn(move || {
        let reading = *due.get(done)?;
        layer.contrast.foreground(reading.level)?;
        let mut others = Vec::new();
        let ink = layer.ink(reading, 0, &mut others);
        for other in others {
            due.extend((!due.contains(&other)).then_some(other));
        }
        done += 1;
        Some(ink)
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Reading {
    level: Level,
    /// Whether a rectangle with an intricate hole is a dark card with a light figure.
    holes_are_figures: bool,
}

/// A part of the image with one ground.
struct Layer<'a> {
    window: Window<'a>,
    colour: Pixel,
    is_checkered: bool,
    contrast: Contrast,
}

impl<'a> Layer<'a> {
    fn new(window: Window<'a>) -> Self {
        let ground = Ground::of(&window);
        Self {
            contrast: Contrast::new(&window, &ground),
            colour: ground.colour,
            is_checkered: ground.is_checkered,
            window,
        }
    }

    /// `None` if it is too detailed, or `reading` would lose a piece. Adds to `others` the readings
    /// that would give something else.
    fn ink(&self, reading: Reading, depth: usize, others: &mut Vec<Reading>) -> Option<Ink> {
        let levels = [Level::Strongest, Level::Lines].into_iter();
        let levels = levels.filter(|&level| self.contrast.has(level));
        others.extend(levels.map(|level| Reading { level, ..reading }));
        let mut ink = self.traced(reading.level)?;
        let [low, high] = self.window.bounds();
        let least = MIN_CARD * (high.x - low.x) * (high.y - low.y);
        let mut cards = Vec::new();
        for blob in ink
            .blobs
            .iter()
            .filter(|it| it.filled > least && depth < MAX_DEPTH)
        {
            if (blob.is_solid() || blob.area > 0.3 * blob.filled)
                && let Some(card) = Card::of(blob, ink.canvas)
                && !cards.iter().any(|(it, _): &(Card, _)| it.holds(blob))
                && !ink.blobs.iter().any(|it| card.adjoins(it, ink.canvas))
                && let Some(layer) = self.inside(&card)
            {
                let inner = layer.ink(reading, depth + 1, others)?;
                let inner = self.contents(&card, &layer, inner, reading, others);
                cards.extend(inner.map(|inner| (card, inner)));
            }
        }
        let has_cards = !cards.is_empty();
        for (card, inner) in cards {
            ink.blobs
                .retain(|blob| !card.holds(blob) && !card.is_like(blob));
            ink.blobs.extend(inner.blobs);
            ink.ignored.push(Ignored::new(Mark::Card, card.bounds));
            ink.ignored.extend(inner.ignored);
            ink.specks += inner.specks;
        }
        ink.drop_full_cover();
        let is_raised = reading.level == Level::Strongest && self.contrast.has(reading.level);
        (has_cards || !is_raised || !self.loses_a_piece(&ink)).then_some(ink)
    }

    /// Whether something that `ink` lacks, for being pale, is large enough to be a piece.
    fn loses_a_piece(&self, ink: &Ink) -> bool {
        let largest = ink.blobs.iter().map(|it| it.area).fold(0.0, f64::max);
        let parts = ink
            .blobs
            .iter()
            .filter(|it| it.area > largest / 8.0)
            .count();
        // A square of 0.3 legs fits in any piece. The largest blob is one piece, or up to all.
        let side = 0.3 * (largest / if parts >= 5 { 2.0 } else { 8.0 }).sqrt();
        self.contrast.has_pale_square(side.max(4.0) as usize)
    }

    fn traced(&self, level: Level) -> Option<Ink> {
        let mut ink = Ink::new(self.window.bounds(), 1.0);
        let Some(foreground) = self.contrast.foreground(level) else {
            return Some(ink);
        };
        let (mut rings, mut points) = (Vec::new(), 0);
        for mut ring in contour::all(&foreground, MAX_POINTS) {
            let area = signed_area(&ring).abs();
            if area <= MIN_AREA {
                ink.specks += usize::from(area > MIN_AREA / 2.0);
                continue;
            }
            points += ring.len();
            if points > MAX_POINTS || rings.len() == MAX_RINGS {
                return None;
            }
            ring.iter_mut()
                .for_each(|at| *at = *at + self.window.origin());
            rings.push(ring);
        }
        ink.blobs = Blob::all(rings, 1.0);
        ink.drop_surroundings();
        Some(ink)
    }

    /// `None` for a mere frame. That has this layer's ground inside it, which has been read.
    fn inside(&self, card: &Card) -> Option<Self> {
        let window = self.window.inside(&inset(card))?;
        let border = Vec::from_iter(window.border().into_iter().map(|[x, y]| window.pixel(x, y)));
        let has_own_ground =
            colour_distance(ground::usual_colour(&border), self.colour) > MIN_CONTRAST / 2;
        // A checkerboard may show through a figure, and is nothing that lies on it.
        (has_own_ground && !self.is_checkered).then(|| Self::new(window))
    }

    /// What lies on `card`, if it is one. `ink` is that of the `layer` inside it.
    fn contents(
        &self,
        card: &Card,
        layer: &Self,
        mut ink: Ink,
        reading: Reading,
        others: &mut Vec<Reading>,
    ) -> Option<Ink> {
        let is_faint = colour_distance(layer.colour, self.colour) <= 2 * HIGH_CONTRAST;
        let clear = Vec::from_iter(ink.blobs.iter().filter(|it| !it.touches(ink.canvas, 1.5)));
        let region = Region::of(&clear);
        if !card.has_figure(&region) {
            // With nothing on it, only its looks tell it from the tangram's square.
            let is_blank = card.hugs && (is_faint || card.is_rounded) && !card.is_round;
            ink.blobs.clear();
            return is_blank.then_some(ink);
        }
        let has_own_colour = clear.iter().any(|blob| {
            let inside = blob.inner_point() - self.window.origin();
            let colour = self.window.pixel(inside.x as usize, inside.y as usize);
            blob.filled > 0.2 * region.filled && colour_distance(colour, self.colour) > MIN_CONTRAST
        });
        let has_cards = ink.ignored.iter().any(|it| it.what == Mark::Card);
        let is_plain = is_faint || card.is_rounded || has_cards;
        // Pieces that reach the edge make it a figure of several colours.
        let cut = ink.blobs.iter().filter(|it| it.touches(ink.canvas, 1.5));
        let is_pieced = cut.map(|it| it.area).sum::<f64>() > 0.25 * region.filled;
        if is_pieced && !is_plain && !card.hugs {
            return None;
        } else if is_plain || card.shows(&region, has_own_colour) {
            ink.drop_cut_off();
            return Some(ink);
        } else if region.is_intricate {
            others.push(Reading {
                holes_are_figures: true,
                ..reading
            });
        }
        (region.is_intricate && reading.holes_are_figures).then_some(ink)
    }
}

/// The card without its edge, which may be blurred or have a border.
fn inset(card: &Card) -> Vec<Point> {
    let [low, high] = card.bounds;
    let (middle, size) = ((low + high) * 0.5, high - low);
    let margin = 2.0 + 0.006 * size.x.min(size.y);
    let moved = |&at: &Point| {
        let step = at - middle;
        at - Point::new(step.x / size.x, step.y / size.y) * (2.0 * margin)
    };
    card.hull.iter().map(moved).collect()
}

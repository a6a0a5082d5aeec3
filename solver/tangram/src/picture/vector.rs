//! From the shapes of a vector drawing to blobs.

use super::blob::{Blob, box_distance, encloses};
use super::card::Card;
use super::ink::Ink;
use super::raster::colour_distance;
use super::region::Region;
use super::{Ignored, Mark, Shape};
use crate::geometry::overlay::{FillRule, fill, union};
use crate::geometry::shape::contains;
use crate::geometry::{bounds, signed_area};
use crate::work::Work;
use crate::{Fill, Point, SilhouetteError};

type Rings = Vec<Vec<Point>>;

/// Colours closer than this, out of 255, look the same.
const SAME_COLOUR: u8 = 6;
/// Only this many of the largest shapes may be cards, or have holes painted on them.
const MAX_CARDS: usize = 200;

/// A shape with its fill rule applied.
struct Painted {
    rings: Rings,
    bounds: [Point; 2],
    colour: [u8; 4],
}

impl Painted {
    /// Its largest part.
    fn outer(&self) -> Blob {
        Blob::all(self.rings.clone(), 0.0).swap_remove(0)
    }
}

/// The filled shapes, and the lines that are not just their borders.
pub(super) fn ink(
    shapes: &[Shape],
    canvas: Option<[Point; 2]>,
    ground: [u8; 3],
) -> Result<Ink, SilhouetteError> {
    let work = Work::default();
    let (mut fills, mut lines, mut flat) = (Vec::new(), Vec::new(), None);
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
    for shape in shapes {
        let (rings, rule) = match &shape.fill {
            Fill::NonZero(rings) => (rings, FillRule::NonZero),
            Fill::EvenOdd(rings) => (rings, FillRule::EvenOdd),
        };
        let Some(&start) = rings.iter().flatten().next() else {
            continue;
        };
        flat = flat.or(Some(
            crate::silhouette::checked_frame(rings.iter()).map(|_| start)?,
        ));
        let rings = fill(rings, rule, &work).ok_or(SilhouetteError::TooTangled)?;
        let painted = Painted {
            bounds: bounds(rings.iter().flatten().copied()),
            colour: opaque(shape.colour),
            rings,
        };
        let layer = if shape.is_stroke {
            &mut lines
        } else {
            &mut fills
        };
        layer
            .extend(Some(painted).filter(|it| it.rings.iter().any(|ring| signed_area(ring) > 0.0)));
    }
    if fills.is_empty() && lines.is_empty() {
        return Err(flat.map_or(SilhouetteError::Empty, SilhouetteError::Flat));
    }
    // With no canvas, nothing follows the picture's edge.
    let [low, high] = bounds(fills.iter().chain(&lines).flat_map(|it| it.bounds));
    let wide = [low - (high - low), high + (high - low)];
    let mut ink = Ink::new(canvas.unwrap_or(wide), 0.0);
    lift_off_cards(&mut fills, &lines, &mut ink, opaque(ground), &work);
    drop_bars(&mut fills, &mut ink);
    let solids = blobs(fills.iter(), &work).ok_or(SilhouetteError::TooTangled)?;
    // Lines too tangled to join are no outline of a figure.
    let drawn = blobs(lines.iter(), &work).or(Some(Vec::new()).filter(|_| !solids.is_empty()));
    ink.blobs = drawn.ok_or(SilhouetteError::TooTangled)?;
    let is_border = |line: &Blob| {
        let reach = 4.0 * line.thickness();
        let inside = || {
            solids
                .iter()
                .filter(|it| encloses(line.bounds, it.bounds, 0.0))
        };
        let is_filled = inside().map(|it| it.filled).sum::<f64>() > 0.6 * line.filled;
        (is_filled
            && encloses(
                bounds(inside().flat_map(|it| it.bounds)),
                line.bounds,
                reach,
            ))
            || solids
                .iter()
                .any(|it| encloses(it.bounds, line.bounds, reach))
    };
    ink.blobs.retain(|line| !is_border(line));
    // A grid or a guide runs across a figure, as no part of it does.
    let crosses = |line: &Blob| {
        let is_within =
            |it: &Blob| it.area > 0.03 * line.filled && contains(&line.rings[0], it.inner_point());
        solids
            .iter()
            .any(|it| is_within(it) && !encloses(line.bounds, it.bounds, 0.0))
    };
    let has_solids = !solids.is_empty();
    ink.ignore(|line| {
        (has_solids && (line.rings.len() == 1 || crosses(line))).then_some(Mark::Line)
    });
    ink.blobs.extend(solids);
    Ok(ink)
}

/// Drops a title bar or a side panel, with what is painted on it: a long rectangle that runs along
/// a whole side of the canvas or of a card, while something else lies clear of that one's edge.
fn drop_bars(fills: &mut Vec<Painted>, ink: &mut Ink) {
    let panels = ink.ignored.iter().map(|it| it.bounds).chain([ink.canvas]);
    let mut bars = Vec::new();
    for panel in panels {
        let slack = 0.01 * (panel[1] - panel[0]).length();
        let is_bar = |shape: &&Painted| {
            let ([low, high], size) = (shape.bounds, shape.bounds[1] - shape.bounds[0]);
            let (before, after) = (low - panel[0], panel[1] - high);
            let margins = [before.x, before.y, after.x, after.y];
            margins.iter().filter(|it| it.abs() < slack).count() == 3
                && size.x.max(size.y) > 4.0 * size.x.min(size.y)
                && signed_area(&shape.rings[0]) > 0.95 * size.x * size.y
        };
        for bar in fills.iter().filter(is_bar).take(8).map(|it| it.bounds) {
            let is_clear = |it: &Painted| {
                encloses(panel, it.bounds, -slack) && box_distance(bar, it.bounds) > slack
            };
            bars.extend((fills.iter().any(is_clear) && !bars.contains(&bar)).then_some(bar));
        }
    }
    fills.retain(|it| !bars.iter().any(|&bar| encloses(bar, it.bounds, 0.0)));
    (ink.ignored).extend(bars.into_iter().map(|it| Ignored::new(Mark::Edge, it)));
}

fn blobs<'a>(shapes: impl Iterator<Item = &'a Painted>, work: &Work) -> Option<Vec<Blob>> {
    let shapes = Vec::from_iter(shapes.map(|it| it.rings.clone()));
    match shapes.is_empty() {
        true => Some(Vec::new()),
        false => Some(Blob::all(union(&shapes, work)?, 0.0)),
    }
}

/// Drops the cards that other shapes are painted on, and cuts out the holes that are painted on a
/// figure in the colour of the ground.
fn lift_off_cards(
    fills: &mut Vec<Painted>,
    lines: &[Painted],
    ink: &mut Ink,
    ground: [u8; 4],
    work: &Work,
) {
    let extent = |it: &Painted| (it.bounds[1] - it.bounds[0]).length();
    let mut sizes = Vec::from_iter(fills.iter().map(extent));
    sizes.sort_by(|a, b| b.total_cmp(a));
    let least = sizes.get(MAX_CARDS).copied().unwrap_or(0.0);
    let (mut index, mut cards) = (0, Vec::<Card>::new());
    let is_like = |a: [u8; 4], b: [u8; 4]| colour_distance(a, b) <= SAME_COLOUR;
    while let Some((own, later)) = fills[index..].split_first() {
        index += 1;
        let is_on = |it: &Painted| {
            encloses(own.bounds, it.bounds, -0.002 * extent(own)) && !is_like(it.colour, own.colour)
        };
        let blob = (extent(own) > least && own.rings.len() == 1)
            .then(|| Blob::new(own.rings.clone(), 0.0));
        let Some(blob) = blob else {
            continue;
        };
        let on = || later.iter().filter(|it| is_on(it));
        let is_distinct = !on().all(|it| is_like(it.colour, ground)) || on().next().is_none();
        if let Some(card) = Card::of(&blob, ink.canvas) {
            let contents =
                blobs(on().chain(lines.iter().filter(|it| is_on(it))), work).unwrap_or_default();
            let contents = Region::of(&Vec::from_iter(contents.iter().filter(|it| card.holds(it))));
            let is_faint = colour_distance(own.colour, ground) <= 80;
            let is_plain = !card.is_round && (is_faint || card.is_rounded);
            // A white rectangle under lines that fill it is the tangram's square, in outline.
            let is_card = card.shows(&contents, is_distinct)
                || (contents.is_intricate && contents.filled > 0.2 * blob.filled)
                || (is_plain && card.has_figure(&contents))
                || (is_plain && card.hugs && (card.is_rounded || !later.is_empty()));
            let large = || fills.iter().filter(|it| extent(it) > 0.4 * extent(own));
            let is_piece = || large().any(|it| card.adjoins(&it.outer(), ink.canvas));
            if is_card && contents.filled < 0.8 * blob.filled && !is_piece() {
                cards.push(card);
                index -= 1;
                fills.remove(index);
                continue;
            }
        }
        let is_hole = |it: &Painted| is_on(it) && contains(&own.rings[0], it.outer().inner_point());
        if !is_distinct {
            let is_hole = Vec::from_iter(later.iter().map(is_hole));
            let holes = later
                .iter()
                .zip(&is_hole)
                .filter(|it| *it.1)
                .flat_map(|it| &it.0.rings);
            let holes = holes.map(|ring| ring.iter().rev().copied().collect());
            let rings = Vec::from_iter(own.rings.iter().cloned().chain(holes));
            if let Some(rings) = fill(&rings, FillRule::Positive, work).filter(|it| !it.is_empty())
            {
                fills[index - 1].rings = rings;
                let mut is_hole = std::iter::repeat_n(false, index).chain(is_hole);
                fills.retain(|_| is_hole.next() == Some(false));
            }
        }
    }
    // An empty card of the same size as a full one is a card too.
    fills.retain(|it| {
        let blob =
            (it.rings.len() == 1 && !cards.is_empty()).then(|| Blob::new(it.rings.clone(), 0.0));
        let is_card = blob.is_some_and(|blob| cards.iter().any(|card| card.is_like(&blob)));
        ink.ignored
            .extend(is_card.then(|| Ignored::new(Mark::Card, it.bounds)));
        !is_card
    });
    ink.ignored
        .extend(cards.iter().map(|it| Ignored::new(Mark::Card, it.bounds)));
}

//! Sorting blobs into the parts of figures and everything else, and joining the parts that only a
//! seam or a point of contact separates.

use super::blob::{Blob, box_distance};
use super::card::Card;
use super::ink::Ink;
use super::{Ignored, Mark};
use crate::geometry::shape::weighted_quantile;
use crate::geometry::{bounds, perimeter, signed_area};
use crate::{PieceSet, Point};

/// As shares of the smallest piece's area and thickness. Seams of 0.15 legs leave the small
/// triangle 55% and 74% of them.
const MIN_AREA: f64 = 0.4;
const MIN_THICKNESS: f64 = 0.58;
/// A blob that is not convex has two pieces at least, and so is thicker.
const MIN_JOINED_THICKNESS: f64 = 0.8;
/// Parts this many legs apart have a seam between them.
const NEAR: f64 = 0.2;
/// More specks than this are listed as one.
const MAX_SPECKS: usize = 12;

/// Blobs that surely belong to one figure, by their indices.
pub(super) type Group = Vec<usize>;

pub(super) fn area(group: &[usize], blobs: &[Blob]) -> f64 {
    group.iter().map(|&it| blobs[it].area).sum()
}

/// Moves what is too small or too thin for a piece to `ignored`, and groups the rest.
pub(super) fn groups(ink: &mut Ink, pieces: &PieceSet) -> Vec<Group> {
    drop_labels(ink);
    let all = touching(&ink.blobs, pieces);
    let is_solid = |group: &&Group| group.iter().any(|&it| ink.blobs[it].is_solid());
    let has_solid = all.iter().any(|it| is_solid(&it));
    let areas = all.iter().filter(|it| is_solid(it) || !has_solid);
    let areas = areas.map(|it| area(it, &ink.blobs));
    // Squaring the weights keeps a page of small print from outweighing its one figure.
    let usual = weighted_quantile(areas.map(|it| (it, it * it)), 0.5).unwrap_or(0.0);
    let leg = (usual / pieces.area()).sqrt();
    let shapes = pieces
        .pieces()
        .map(|it| (it.area(), 2.0 * it.area() / perimeter(it.outline())));
    let (least_area, least_thickness) = shapes.fold((f64::INFINITY, f64::INFINITY), |a, b| {
        (a.0.min(b.0), a.1.min(b.1))
    });
    let has_fills = (ink.blobs.iter()).any(|it| it.line_width == 0.0 && it.area > usual / 8.0);
    let mut is_part = vec![false; ink.blobs.len()];
    for (group, &index) in all
        .iter()
        .flat_map(|group| group.iter().map(move |it| (group, it)))
    {
        let (blob, whole) = (&ink.blobs[index], area(group, &ink.blobs));
        // A smaller figure on the page has smaller pieces.
        let is_small_figure = group.len() >= 5 && whole > usual / 16.0 && blob.is_simple();
        let leg = if is_small_figure {
            leg.min((whole / pieces.area()).sqrt())
        } else {
            leg
        };
        let (area, thickness) = (
            blob.area / leg / leg / least_area,
            blob.thickness() / leg / least_thickness,
        );
        let is_thick = thickness
            >= if blob.is_convex() || area > 0.9 {
                MIN_THICKNESS
            } else {
                MIN_JOINED_THICKNESS
            };
        let is_doodle = blob.line_width > 0.0 && (has_fills || area < 1.6) && !blob.is_angular();
        is_part[index] = (area >= MIN_AREA && is_thick && !is_doodle)
            || blob.area > 0.5 * usual && (blob.is_solid() && !is_doodle || !has_solid);
    }
    // A bold letter may be as large as a piece, but it stands in a row with thinner ones.
    let is_letter = |index: usize| {
        let own = &ink.blobs[index];
        let others = ink.blobs.iter().zip(&is_part).filter(|it| !it.1);
        let is_beside = |(other, _): &(&Blob, _)| {
            let heights = other.size().y / own.size().y;
            (0.6..1.5).contains(&heights)
                && (other.bounds[1].y - own.bounds[1].y).abs() < 0.1 * own.size().y
                && box_distance(other.bounds, own.bounds) < 0.5 * own.size().y
                && !other.is_convex()
        };
        own.area < 0.2 * usual
            && own.thickness() < 0.2 * own.size().y.max(leg)
            && others.clone().any(|it| is_beside(&it))
    };
    let is_part = Vec::from_iter((0..is_part.len()).map(|it| is_part[it] && !is_letter(it)));
    let mut is_part = is_part.into_iter();
    ink.ignore(|blob| (!is_part.next()?).then(|| name(blob, leg)));
    ink.ignored = merged(std::mem::take(&mut ink.ignored));
    touching(&ink.blobs, pieces)
}

/// Drops buttons and circled numbers: small cards with letters cut out of them.
fn drop_labels(ink: &mut Ink) {
    let (canvas, largest) = (ink.canvas, ink.blobs.first().map_or(0.0, |it| it.filled));
    ink.ignore(|blob| {
        let letters = blob.rings[1..]
            .iter()
            .filter(|it| -signed_area(it) > 0.005 * blob.filled);
        let letters = letters.count();
        let card = Card::of(blob, canvas).filter(|_| letters > 0 && blob.filled < 0.3 * largest)?;
        (card.is_round || card.is_rounded || letters > 2).then_some(Mark::Caption)
    });
}

fn name(blob: &Blob, leg: f64) -> Mark {
    let size = blob.size();
    match size.x.max(size.y) / leg {
        _ if blob.area > 0.0
            && size.length() > 12.0 * blob.thickness()
            && size.length() > 1.5 * leg =>
        {
            Mark::Line
        }
        ..0.06 => Mark::Speck,
        _ if blob.is_convex() && size.x.max(size.y) < 1.6 * size.x.min(size.y) => Mark::Speck,
        _ => Mark::Caption,
    }
}

/// Joins letters and their dots into lines of text, and many specks into one.
fn merged(mut ignored: Vec<Ignored>) -> Vec<Ignored> {
    let height = |it: &Ignored| it.bounds[1].y - it.bounds[0].y;
    let join =
        |a: &mut Ignored, b: &Ignored| a.bounds = bounds(a.bounds.into_iter().chain(b.bounds));
    ignored.sort_by(|a, b| a.bounds[0].x.total_cmp(&b.bounds[0].x));
    let mut lines: Vec<Ignored> = Vec::new();
    let letters =
        Vec::from_iter(ignored.extract_if(.., |it| matches!(it.what, Mark::Caption | Mark::Speck)));
    for letter in letters {
        let is_before = |line: &&mut Ignored| {
            let (tallest, middle) = (
                height(line).max(height(&letter)),
                letter.bounds[0].y + height(&letter) / 2.0,
            );
            (line.what == Mark::Caption || letter.what == Mark::Caption)
                && box_distance(line.bounds, letter.bounds) < 0.9 * tallest
                && (middle - line.bounds[0].y - height(line) / 2.0).abs() < 0.75 * tallest
        };
        // Only a line that ends near here can go on, and those are among the last that were begun.
        match lines.iter_mut().rev().take(500).find(is_before) {
            Some(line) => {
                join(line, &letter);
                line.what = Mark::Caption;
            }
            None => lines.push(letter),
        }
    }
    let is_speck = |it: &Ignored| it.what == Mark::Speck;
    if lines.iter().filter(|it| is_speck(it)).count() > MAX_SPECKS {
        let corners = lines
            .extract_if(.., |it| is_speck(it))
            .flat_map(|it| it.bounds);
        ignored.push(Ignored::new(Mark::Speck, bounds(corners)));
    }
    ignored.extend(lines);
    ignored
}

/// The connected components of blobs that are a seam apart at most.
fn touching(blobs: &[Blob], pieces: &PieceSet) -> Vec<Group> {
    let largest = pieces.pieces().map(|it| it.area()).fold(0.0, f64::max);
    // A blob is at most the largest piece or the whole figure, which bounds the leg from below.
    let reach = |blob: &Blob| {
        NEAR * (blob.area
            / if blob.is_simple() {
                0.6 * largest
            } else {
                0.6 * pieces.area()
            })
        .sqrt()
    };
    let reaches = Vec::from_iter(blobs.iter().map(reach));
    let mut left = Vec::from_iter((0..blobs.len()).rev());
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&own) = group.get(done) {
            let is_near = |other: &mut usize| {
                let (a, b, reach) = (
                    &blobs[own],
                    &blobs[*other],
                    reaches[own].max(reaches[*other]),
                );
                box_distance(a.bounds, b.bounds) <= reach && a.distance(b) <= reach
            };
            group.extend(left.extract_if(.., is_near));
            done += 1;
        }
        groups.push(group);
    }
    groups
}

pub(super) fn bounds_of(group: &[usize], blobs: &[Blob]) -> [Point; 2] {
    bounds(group.iter().flat_map(|&it| blobs[it].bounds))
}

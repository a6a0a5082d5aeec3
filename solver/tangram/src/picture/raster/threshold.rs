//! Thresholding: telling figures from their ground, whatever their colours.
//!
//! A threshold is halfway between the ground's noise and the *level* of the ink. A picture may have
//! up to three levels, which [`Level`] names, and each is a way to read it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::ground::{Ground, HIGH_CONTRAST, MIN_CONTRAST};
use super::window::Window;

/// Fewer evenly coloured pixels than this are no area of colour.
const MIN_EVEN: usize = 20;
/// Levels count as one unless they differ by this factor.
const DISTINCT_LEVELS: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    /// The faintest evenly coloured area, so that no pale piece is lost.
    Faintest,
    /// The strongest, which leaves out shadows and the sides of thick pieces.
    Strongest,
    /// That of thin lines, which are nowhere even.
    Lines,
}

/// How many values there are of each size.
struct Histogram([usize; 256]);

impl Histogram {
    fn of(values: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        values.for_each(|value| counts[usize::from(value)] += 1);
        Self(counts)
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// The value that `share` of all lie below.
    fn quantile(&self, share: f64) -> Option<u8> {
        let (rank, mut cumulative) = (self.total() as f64 * share, 0);
        (0..=255).find(|&value| {
            cumulative += self.0[usize::from(value)];
            cumulative as f64 > rank
        })
    }
}

/// How far each pixel's colour is from the ground's.
pub(super) struct Contrast {
    pub width: usize,
    pub height: usize,
    values: Vec<u8>,
    /// That of a typical pixel of the ground, which is above 0 in a noisy image.
    noise: u8,
    /// In the order of [`Level`], where they differ.
    levels: [Option<u8>; 3],
}

impl Contrast {
    pub fn new(window: &Window, ground: &Ground) -> Self {
        let (width, height) = (window.width, window.height);
        let mut values = vec![0; width * height];
        for (y, row) in values.chunks_mut(width).enumerate() {
            let span = window.span(y);
            for (column, shades) in ground.row(y).iter().enumerate() {
                let start = column * ground.block;
                let columns = start.max(span.start)..(start + ground.block).min(span.end);
                for (x, value) in columns
                    .clone()
                    .zip(row.get_mut(columns).unwrap_or_default())
                {
                    *value = shades.contrast(window.pixel(x, y));
                }
            }
        }
        let mut contrast = Self {
            width,
            height,
            values,
            noise: 0,
            levels: [None; 3],
        };
        if contrast.is_speckled() {
            contrast.despeckle();
        }
        let border = window.border().into_iter();
        let border = border.map(|[x, y]| contrast.values[y * width + x]);
        let unmarked = Histogram::of(border.filter(|&value| value <= 2 * HIGH_CONTRAST));
        contrast.noise = unmarked.quantile(0.4).unwrap_or(0);
        contrast.levels = contrast.levels();
        contrast
    }

    fn levels(&self) -> [Option<u8>; 3] {
        let floor = self.noise.saturating_mul(2).saturating_add(MIN_CONTRAST);
        let (mut even, mut ridges) = (Histogram([0; 256]), Histogram([0; 256]));
        for at in self.inner_pixels().filter(|&at| self.values[at] > floor) {
            let around = self.around(at);
            let range = |(least, most): (u8, u8), &it: &u8| (least.min(it), most.max(it));
            let ((least, most), own) = (around.iter().fold((255, 0), range), around[4]);
            let is_crest = |step: usize| {
                let (before, after) = (around[4 - step], around[4 + step]);
                own >= before.max(after) && before.min(after) < own / 2 && own == most
            };
            // Only even spots count as an area, since an edge passes through every shade.
            if least > floor && most - least <= most / 5 {
                even.0[usize::from(own)] += 1;
            } else if is_crest(1) || is_crest(3) {
                // By weight, so that faint ripples round a strong line count for little.
                ridges.0[usize::from(own)] += usize::from(own);
            }
        }
        let area = |share| even.quantile(share).filter(|_| even.total() >= MIN_EVEN);
        let is_above = |a: u8, b: u8| f64::from(a) > DISTINCT_LEVELS * f64::from(b);
        let faintest = area(0.02);
        let strongest = area(0.97).filter(|&it| faintest.is_some_and(|low| is_above(it, low)));
        let lines = ridges
            .quantile(0.3)
            .map(|crest| (crest - crest / 6).max(floor));
        let lines = lines.filter(|&it| faintest.is_none_or(|high| is_above(high, it)));
        [faintest, strongest, lines]
    }

    pub fn has(&self, level: Level) -> bool {
        self.levels[level as usize].is_some()
    }

    /// At `level` if the image has it, and otherwise at its first. `None` if nothing stands out.
    pub fn foreground(&self, level: Level) -> Option<Foreground<'_>> {
        let first = || self.levels.into_iter().flatten().next();
        let level = self.levels[level as usize].or_else(first)?;
        Some(Foreground {
            contrast: self,
            level,
            threshold: self.noise.midpoint(level),
        })
    }

    fn inner_pixels(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        (1..self.height - 1).flat_map(move |y| y * width + 1..(y + 1) * width - 1)
    }

    /// The values of the 3 × 3 block centred on a pixel.
    #[inline]
    fn around(&self, at: usize) -> [u8; 9] {
        let corner = at - self.width - 1;
        std::array::from_fn(|index| self.values[corner + index / 3 * self.width + index % 3])
    }

    /// Whether there is salt-and-pepper noise: over one pixel in 600 stands out from its neighbours
    /// in every direction, as no pixel of a line does.
    fn is_speckled(&self) -> bool {
        let is_isolated = |&at: &usize| {
            let differs =
                |other: usize| self.values[at].abs_diff(self.values[other]) > HIGH_CONTRAST / 3;
            let is_peak = |step: usize| {
                differs(at - step)
                    && differs(at + step)
                    && (self.values[at - step] < self.values[at])
                        == (self.values[at + step] < self.values[at])
            };
            is_peak(1) && is_peak(self.width) && is_peak(self.width - 1) && is_peak(self.width + 1)
        };
        self.inner_pixels().filter(is_isolated).count() * 600 > self.values.len()
    }

    /// A median filter. It blunts corners, which the fitted lines restore.
    fn despeckle(&mut self) {
        let mut values = self.values.clone();
        for at in self.inner_pixels() {
            values[at] = *self.around(at).select_nth_unstable(4).1;
        }
        self.values = values;
    }

    /// Whether the strongest level loses a square of this side that the faintest has. That would be
    /// a pale piece, unless it reaches the border as a shadow does, or lies in a hole.
    pub fn has_pale_square(&self, side: usize) -> bool {
        let threshold = |level| self.foreground(level).map_or(0, |it| it.threshold);
        let (low, high) = (threshold(Level::Faintest), threshold(Level::Strongest));
        // What is only just over the threshold would be kept in shreds.
        let high = high.saturating_add(high / 5);
        let (width, outside) = (self.width, self.reached_from_border(0..=high));
        let shadow = self.reached_from_border(low + 1..=high);
        let is_pale = |at: usize| outside[at] && !shadow[at] && self.values[at] > low;
        let is_pale = Vec::from_iter((0..outside.len()).map(is_pale));
        // The side of the largest pale square that ends at each pixel of a row.
        let mut sides = vec![0; width + 1];
        is_pale.chunks(width).any(|row| {
            let mut diagonal = 0;
            for (x, &is_pale) in row.iter().enumerate() {
                let own = usize::from(is_pale) * (1 + sides[x].min(sides[x + 1]).min(diagonal));
                diagonal = std::mem::replace(&mut sides[x + 1], own);
            }
            sides.iter().any(|&it| it >= side)
        })
    }
}

impl Contrast {
    /// The pixels that a flood fill from the border reaches through these values.
    fn reached_from_border(&self, passable: RangeInclusive<u8>) -> Vec<bool> {
        let (width, count) = (self.width, self.values.len());
        let edges = (0..width).chain(count - width..count);
        let ends = (0..self.height).flat_map(|y| [y * width, (y + 1) * width - 1]);
        let (mut pending, mut reached) =
            (VecDeque::from_iter(edges.chain(ends)), vec![false; count]);
        while let Some(at) = pending.pop_front() {
            if self.values.get(at).is_some_and(|it| passable.contains(it)) && !reached[at] {
                reached[at] = true;
                pending.extend([
                    at + 1,
                    at + width,
                    at.wrapping_sub(1),
                    at.wrapping_sub(width),
                ]);
            }
        }
        reached
    }
}

/// The pixels that are over a threshold.
pub(super) struct Foreground<'a> {
    pub contrast: &'a Contrast,
    level: u8,
    threshold: u8,
}

impl Foreground<'_> {
    /// Pixels outside the image are ground.
    #[inline]
    fn value(&self, [x, y]: [i32; 2]) -> u8 {
        let Contrast { width, height, .. } = *self.contrast;
        match (x as usize) < width && (y as usize) < height {
            true => self.contrast.values[y as usize * width + x as usize],
            false => self.contrast.noise,
        }
    }

    #[inline]
    pub fn covers(&self, pixel: [i32; 2]) -> bool {
        self.value(pixel) > self.threshold
    }

    /// How far the true edge is beyond the side of `pixel` that faces `outward`, judged by how much
    /// of the pixels on either side is covered.
    pub fn edge_offset(&self, [x, y]: [i32; 2], outward: [i32; 2]) -> f64 {
        let [deep, inside, outside] =
            [-1, 0, 1].map(|step| self.value([x + step * outward[0], y + step * outward[1]]));
        let noise = self.contrast.noise;
        let full = f64::from(self.level.max(deep).max(inside) - noise);
        let covered = |value: u8| f64::from(value.saturating_sub(noise)) / full;
        covered(inside) + covered(outside) - 1.0
    }
}

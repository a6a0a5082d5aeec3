//! A model of an image's ground: for each place, the range of colours that it may have there.
//!
//! The image is cut into blocks, each with its median colour. The ground is grown from the border,
//! through neighbours that differ little, so it follows uneven light and soft shadows but stops at
//! a figure's edge. Under the figures it is filled in from around them.

use std::collections::VecDeque;

use super::window::Window;
use crate::geometry::shape::weighted_quantile;

pub(super) type Pixel = [u8; 4];

/// Colours closer than this, out of 255, count as the same.
pub(super) const MIN_CONTRAST: u8 = 14;
/// Colours further apart than this are clearly different.
pub(super) const HIGH_CONTRAST: u8 = 40;
/// A square image is cut into this many blocks each way, of at least [`MIN_BLOCK`] pixels.
const BLOCKS: usize = 96;
const MIN_BLOCK: usize = 4;
/// The most that the ground may change from one block to the next, in the middle of a shadow's edge.
const MAX_SOFT_STEP: u8 = 30;
/// How far the colours in a block of clean ground may be from their median.
const MAX_SPREAD: f64 = 11.0;
/// A border that changes between two colours this often is a checkerboard's.
const MIN_CHECKS: usize = 12;

/// Premultiplies by alpha, so that all transparent pixels have one colour.
pub(super) fn premultiplied([red, green, blue, alpha]: Pixel) -> Pixel {
    let dim = |value: u8| (u16::from(value) * u16::from(alpha) / 255) as u8;
    [dim(red), dim(green), dim(blue), alpha]
}

/// The largest difference in any channel.
pub(in crate::picture) fn distance(a: Pixel, b: Pixel) -> u8 {
    (0..4).fold(0, |most, channel| most.max(a[channel].abs_diff(b[channel])))
}

fn brightness(pixel: Pixel) -> u32 {
    let on_white = |value: &u8| u32::from(*value) + 255 - u32::from(pixel[3]);
    pixel[..3].iter().map(on_white).sum::<u32>() / 3
}

fn median(pixels: &mut [Pixel]) -> Option<Pixel> {
    let middle = pixels.len() / 2;
    let of = |channel: usize| {
        pixels
            .select_nth_unstable_by_key(middle, |it| it[channel])
            .1[channel]
    };
    (middle > 0).then(|| [0, 1, 2, 3].map(of))
}

/// The commonest colour, and the pixels that are further than `reach` from it.
fn commonest(pixels: &[Pixel], reach: u8) -> (Pixel, Vec<Pixel>) {
    let samples = || pixels.iter().copied().step_by(pixels.len() / 100 + 1);
    let is_like = |a: Pixel, b: Pixel| distance(a, b) <= reach;
    let typical =
        samples().max_by_key(|&own| samples().filter(|&other| is_like(own, other)).count());
    let (mut like, unlike): (Vec<_>, _) =
        (pixels.iter()).partition(|&&pixel| typical.is_some_and(|it| is_like(it, pixel)));
    (median(&mut like).or(typical).unwrap_or_default(), unlike)
}

/// The border's usual colour. A closely cropped figure may have as much of the border as the
/// ground does, and then the clearer or lighter of the two is taken.
pub(super) fn usual_colour(border: &[Pixel]) -> Pixel {
    let (usual, unusual) = commonest(border, HIGH_CONTRAST);
    let (other, rest) = commonest(&unusual, HIGH_CONTRAST);
    let is_common = 5 * (unusual.len() - rest.len()) > border.len();
    let clearness = |pixel: Pixel| brightness(pixel) + 255 - u32::from(pixel[3]);
    match is_common
        && distance(other, usual) > 2 * HIGH_CONTRAST
        && clearness(other) > clearness(usual)
    {
        true => other,
        false => usual,
    }
}

/// The two colours that take turns along the border, as where an editor shows transparency.
fn checkerboard(border: &[Pixel]) -> Option<[Pixel; 2]> {
    let (first, rest) = commonest(border, MIN_CONTRAST / 2);
    let colours = [first, commonest(&rest, MIN_CONTRAST / 2).0];
    let which =
        |&pixel: &Pixel| (0..2).find(|&it| distance(colours[it], pixel) <= MIN_CONTRAST / 2);
    let known = Vec::from_iter(border.iter().filter_map(which));
    // Grain alternates too, but not in runs.
    let runs = known.chunk_by(|a, b| a == b).map(<[_]>::len);
    let runs = Vec::from_iter(runs.filter(|&run| run >= MIN_BLOCK));
    let second = known.iter().sum::<usize>();
    let usual = weighted_quantile(runs.iter().map(|&run| (run as f64, 1.0)), 0.5)?;
    let regular = || {
        runs.iter()
            .filter(|&&run| (run as f64 - usual).abs() <= 2.0)
    };
    (regular().count() >= MIN_CHECKS
        && 2 * regular().sum::<usize>() > border.len()
        && 4 * second > known.len()
        && (MIN_CONTRAST / 2 + 1..=3 * HIGH_CONTRAST).contains(&distance(colours[0], colours[1])))
    .then_some(colours)
}

/// The colours that the ground has in one block.
#[derive(Clone, Copy)]
pub(super) struct Shades {
    low: Pixel,
    high: Pixel,
    /// In sixteenths: how much a difference is enlarged, to make up for dim light.
    gain: u16,
}

impl Shades {
    fn spanning(colours: impl Iterator<Item = Pixel>, brightest: u32) -> Self {
        let (mut low, mut high) = ([u8::MAX; 4], [0; 4]);
        for colour in colours {
            low = [0, 1, 2, 3].map(|at| low[at].min(colour[at]));
            high = [0, 1, 2, 3].map(|at| high[at].max(colour[at]));
        }
        let gain = (16 * (brightest + 32) / (brightness(high) + 32)).clamp(16, 32) as u16;
        Self { low, high, gain }
    }

    /// How far `pixel` is from all of them.
    #[inline]
    pub fn contrast(self, pixel: Pixel) -> u8 {
        let beyond = |at: usize| {
            self.low[at].saturating_sub(pixel[at]) | pixel[at].saturating_sub(self.high[at])
        };
        let most = beyond(0).max(beyond(1)).max(beyond(2).max(beyond(3)));
        (u16::from(most) * self.gain / 16).min(255) as u8
    }
}

pub(super) struct Ground {
    /// Its usual colour.
    pub colour: Pixel,
    pub is_checkered: bool,
    /// The side of a block, in pixels.
    pub block: usize,
    columns: usize,
    shades: Vec<Shades>,
}

impl Ground {
    pub fn of(window: &Window) -> Self {
        let border = Vec::from_iter(window.border().into_iter().map(|[x, y]| window.pixel(x, y)));
        let block = ((window.width * window.height).isqrt() / BLOCKS).max(MIN_BLOCK);
        let grid = Grid {
            columns: window.width.div_ceil(block),
            rows: window.height.div_ceil(block),
        };
        let (colour, count) = (usual_colour(&border), grid.columns * grid.rows);
        let checks = checkerboard(&border);
        let shades = match checks {
            Some(colours) => vec![Shades::spanning(colours.into_iter(), 0); count],
            None => {
                let colours = grid.filled(grown(window, block, grid, colour), colour);
                let brightest = colours.iter().map(|&it| brightness(it)).max().unwrap_or(0);
                let around = |at| grid.neighbours(at).chain([at]).map(|it| colours[it]);
                Vec::from_iter((0..count).map(|at| Shades::spanning(around(at), brightest)))
            }
        };
        Self {
            colour,
            is_checkered: checks.is_some(),
            block,
            columns: grid.columns,
            shades,
        }
    }

    /// Those of the blocks that the row of pixels `y` runs through.
    pub fn row(&self, y: usize) -> &[Shades] {
        &self.shades[y / self.block * self.columns..][..self.columns]
    }
}

/// The colour of each block that can be reached by small steps from a border block of `usual`.
fn grown(window: &Window, block: usize, grid: Grid, usual: Pixel) -> Vec<Option<Pixel>> {
    let mut samples = Vec::new();
    let colour_of = |at: usize| {
        let steps = |start: usize| (start * block..(start + 1) * block).step_by(block.div_ceil(4));
        let places = steps(at / grid.columns)
            .flat_map(|y| steps(at % grid.columns).map(move |x| (x, y)))
            .filter(|&(x, y)| window.holds(x, y));
        samples.clear();
        samples.extend(places.map(|(x, y)| window.pixel(x, y)));
        let colour = median(&mut samples)?;
        let rank = samples.len() * 3 / 4;
        let far = samples
            .select_nth_unstable_by_key(rank, |&it| distance(it, colour))
            .1;
        Some((colour, distance(*far, colour)))
    };
    let blocks = Vec::from_iter((0..grid.columns * grid.rows).map(colour_of));
    // Along a nearly level edge the blocks' medians pass through every shade, which would lead the
    // ground into the figure. So a block that is much less even than most is not entered.
    let spreads = blocks.iter().flatten().map(|it| (f64::from(it.1), 1.0));
    let max_spread = 2.0 * weighted_quantile(spreads, 0.5).unwrap_or(0.0) + MAX_SPREAD;
    let even = |it: &Option<(Pixel, u8)>| Some(it.filter(|it| f64::from(it.1) <= max_spread)?.0);
    let colours = Vec::from_iter(blocks.iter().map(even));
    let max_step = (5 + block * 2 / 3).min(MIN_CONTRAST.into()) as u8;
    let seeds = (window.border().into_iter()).map(|[x, y]| y / block * grid.columns + x / block);
    let mut pending = Vec::from_iter(seeds.map(|at| (at, usual, 0)));
    let mut known = vec![None; colours.len()];
    while let Some((at, from, last_step)) = pending.pop() {
        // A shadow's edge grows steep by degrees, and a figure's at once.
        let limit = max_step.max(last_step.min(MAX_SOFT_STEP / 2) * 2);
        if let (None, Some(colour)) = (known[at], colours[at])
            && distance(colour, from) <= limit
        {
            known[at] = Some(colour);
            pending.extend(grid.neighbours(at).map(|next| {
                let behind = colours.get((2 * at).wrapping_sub(next)).copied().flatten();
                let is_onward = |it: &Pixel| {
                    colours[next].is_some_and(|to| distance(*it, to) > distance(colour, to))
                };
                (
                    next,
                    colour,
                    behind
                        .filter(is_onward)
                        .map_or(0, |it| distance(it, colour)),
                )
            }));
        }
    }
    known
}

#[derive(Clone, Copy)]
struct Grid {
    columns: usize,
    rows: usize,
}

impl Grid {
    fn neighbours(self, at: usize) -> impl Iterator<Item = usize> {
        let (x, y) = (at % self.columns, at / self.columns);
        [
            (x > 0).then(|| at - 1),
            (x + 1 < self.columns).then(|| at + 1),
            (y > 0).then(|| at - self.columns),
            (y + 1 < self.rows).then(|| at + self.columns),
        ]
        .into_iter()
        .flatten()
    }

    /// Gives each unknown block the mean of its neighbours, working inwards from the known ones.
    fn filled(self, mut known: Vec<Option<Pixel>>, otherwise: Pixel) -> Vec<Pixel> {
        let mut pending = VecDeque::from_iter((0..known.len()).filter(|&at| known[at].is_some()));
        while let Some(from) = pending.pop_front() {
            for at in self.neighbours(from) {
                if known[at].is_none() {
                    let around = || self.neighbours(at).filter_map(|it| known[it]);
                    let count = around().count();
                    let sum = |channel: usize| around().map(|it| usize::from(it[channel])).sum();
                    let mean = |sum: usize| ((sum + count / 2) / count) as u8;
                    known[at] = Some([0, 1, 2, 3].map(sum).map(mean));
                    pending.push_back(at);
                }
            }
        }
        Vec::from_iter(known.into_iter().map(|it| it.unwrap_or(otherwise)))
    }
}

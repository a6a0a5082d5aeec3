//! Thresholding: telling a figure from its background, whatever their colours.
//!
//! The background colour is estimated from the border. The threshold is halfway between the
//! background's noise and the faintest evenly coloured part of the figure.

type Pixel = [u8; 4];

/// Colours closer than this, out of 255, count as the same.
const MIN_CONTRAST: u8 = 14;
/// Colours further apart than this are clearly different.
const HIGH_CONTRAST: u8 = 40;

/// How far each pixel's colour is from the background's.
pub(super) struct Foreground {
    pub width: usize,
    pub height: usize,
    values: Vec<u8>,
    /// The distance of a typical background pixel, which is above 0 in a noisy image.
    background_level: u8,
    /// The distance of the faintest part of the figure.
    foreground_level: u8,
}

/// Premultiplies by alpha, so that all transparent pixels have one colour.
fn premultiplied([red, green, blue, alpha]: Pixel) -> Pixel {
    let dim = |value: u8| (u16::from(value) * u16::from(alpha) / 255) as u8;
    [dim(red), dim(green), dim(blue), alpha]
}

/// The largest difference in any channel.
fn distance(a: Pixel, b: Pixel) -> u8 {
    (0..4).fold(0, |most, channel| most.max(a[channel].abs_diff(b[channel])))
}

/// The value that `share` of all `values` lie below.
fn quantile(values: impl Iterator<Item = u8>, share: f64) -> Option<u8> {
    let mut counts = [0usize; 256];
    values.for_each(|value| counts[usize::from(value)] += 1);
    let (rank, mut cumulative) = (counts.iter().sum::<usize>() as f64 * share, 0);
    (0..=255).find(|&value| {
        cumulative += counts[usize::from(value)];
        cumulative as f64 > rank
    })
}

fn median(pixels: &[Pixel]) -> Pixel {
    [0, 1, 2, 3]
        .map(|channel| quantile(pixels.iter().map(|pixel| pixel[channel]), 0.5).unwrap_or(0))
}

/// The commonest colour, and the pixels that are not like it.
fn commonest(pixels: &[Pixel]) -> (Pixel, Vec<Pixel>) {
    let samples = || pixels.iter().copied().step_by(pixels.len() / 100 + 1);
    let is_like = |a: Pixel, b: Pixel| distance(a, b) <= HIGH_CONTRAST;
    let typical =
        samples().max_by_key(|&own| samples().filter(|&other| is_like(own, other)).count());
    let (like, unlike): (Vec<_>, _) = pixels
        .iter()
        .partition(|&&pixel| typical.is_some_and(|it| is_like(it, pixel)));
    (median(&like), unlike)
}

/// The border's usual colour. A closely cropped figure may have as much of the border as the
/// background does, and then the clearer or lighter of the two is taken.
fn background(border: &[Pixel]) -> Pixel {
    let (usual, unusual) = commonest(border);
    let (other, rest) = commonest(&unusual);
    let is_common = 5 * (unusual.len() - rest.len()) > border.len();
    let on_white = |pixel: Pixel| {
        pixel[..3]
            .iter()
            .map(|&value| i32::from(value))
            .sum::<i32>()
            - 4 * i32::from(pixel[3])
    };
    match is_common
        && distance(other, usual) > 2 * HIGH_CONTRAST
        && on_white(other) > on_white(usual)
    {
        true => other,
        false => usual,
    }
}

impl Foreground {
    /// `None` if nothing stands out.
    pub fn new(width: usize, pixels: &[Pixel]) -> Option<Self> {
        let height = pixels.len() / width;
        let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
        let border = rows.chain((0..height).flat_map(|y| [y * width, (y + 1) * width - 1]));
        let colours: Vec<Pixel> = border.clone().map(|at| premultiplied(pixels[at])).collect();
        let background = background(&colours);
        let values = pixels
            .iter()
            .map(|&pixel| distance(premultiplied(pixel), background));
        let mut foreground = Self {
            width,
            height,
            values: values.collect(),
            background_level: 0,
            foreground_level: 0,
        };
        if foreground.is_speckled() {
            foreground.despeckle();
        }
        let unmarked = border
            .map(|at| foreground.values[at])
            .filter(|&value| value <= 2 * HIGH_CONTRAST);
        foreground.background_level = quantile(unmarked, 0.4)?;
        let floor = foreground
            .background_level
            .saturating_mul(2)
            .saturating_add(MIN_CONTRAST);
        // Only evenly coloured spots count, since an edge passes through every shade.
        let even = foreground
            .inner_pixels()
            .filter(|&at| foreground.values[at] > floor)
            .filter_map(|at| {
                let around = foreground.around(at);
                let (least, most) = (*around.iter().min()?, *around.iter().max()?);
                (least > floor && most - least <= most / 5).then_some(around[4])
            });
        foreground.foreground_level = quantile(even, 0.04)?;
        Some(foreground)
    }

    fn inner_pixels(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        (1..self.height - 1).flat_map(move |y| y * width + 1..(y + 1) * width - 1)
    }

    /// The values of the 3 × 3 block centred on a pixel.
    fn around(&self, at: usize) -> [u8; 9] {
        let corner = at - self.width - 1;
        std::array::from_fn(|index| self.values[corner + index / 3 * self.width + index % 3])
    }

    /// Whether there is salt-and-pepper noise: over one pixel in 300 stands out from all four of
    /// its neighbours.
    fn is_speckled(&self) -> bool {
        let is_isolated = |&at: &usize| {
            let differs =
                |other: usize| self.values[at].abs_diff(self.values[other]) > HIGH_CONTRAST / 2;
            let is_peak = |step: usize| {
                differs(at - step)
                    && differs(at + step)
                    && (self.values[at - step] < self.values[at])
                        == (self.values[at + step] < self.values[at])
            };
            is_peak(1) && is_peak(self.width)
        };
        self.inner_pixels().filter(is_isolated).count() * 300 > self.values.len()
    }

    /// A median filter. It blunts corners, which the fitted lines restore.
    fn despeckle(&mut self) {
        let mut values = self.values.clone();
        for at in self.inner_pixels() {
            values[at] = *self.around(at).select_nth_unstable(4).1;
        }
        self.values = values;
    }

    /// A pixel's distance from the background. Pixels outside the image are background.
    fn value(&self, [x, y]: [i32; 2]) -> u8 {
        match (x as usize) < self.width && (y as usize) < self.height {
            true => self.values[y as usize * self.width + x as usize],
            false => self.background_level,
        }
    }

    fn threshold(&self) -> u8 {
        self.background_level.midpoint(self.foreground_level)
    }

    pub fn covers(&self, pixel: [i32; 2]) -> bool {
        self.value(pixel) > self.threshold()
    }

    pub fn area(&self) -> usize {
        self.values
            .iter()
            .filter(|&&value| value > self.threshold())
            .count()
    }

    /// How far the true edge is beyond the side of `pixel` that faces `outward`, judged by how much
    /// of the pixels on either side is covered.
    pub fn edge_offset(&self, [x, y]: [i32; 2], outward: [i32; 2]) -> f64 {
        let [deep, inside, outside] =
            [-1, 0, 1].map(|step| self.value([x + step * outward[0], y + step * outward[1]]));
        let full = f64::from(self.foreground_level.max(deep).max(inside) - self.background_level);
        let covered = |value: u8| f64::from(value.saturating_sub(self.background_level)) / full;
        covered(inside) + covered(outside) - 1.0
    }
}

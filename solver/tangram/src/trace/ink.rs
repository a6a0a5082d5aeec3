//! Telling a figure from its background, whatever their colours.

type Pixel = [u8; 4];

/// Colours closer than this are the same, and further than `STARK` plainly different. Out of 255.
const FAINT: u8 = 14;
const STARK: u8 = 40;

/// How far each pixel's colour is from the background's.
pub(super) struct Ink {
    pub width: usize,
    pub height: usize,
    values: Vec<u8>,
    /// What bare background reads, which is above 0 if it is noisy.
    paper: u8,
    /// What the palest part of the figure reads.
    palest: u8,
}

/// So that every transparent pixel has one colour.
fn premultiplied([red, green, blue, alpha]: Pixel) -> Pixel {
    let dim = |value: u8| (u16::from(value) * u16::from(alpha) / 255) as u8;
    [dim(red), dim(green), dim(blue), alpha]
}

fn distance(a: Pixel, b: Pixel) -> u8 {
    (0..4).fold(0, |most, channel| most.max(a[channel].abs_diff(b[channel])))
}

/// The value that `share` of all `values` lie below.
fn quantile(values: impl Iterator<Item = u8>, share: f64) -> Option<u8> {
    let mut counts = [0usize; 256];
    values.for_each(|value| counts[usize::from(value)] += 1);
    let (rank, mut seen) = (counts.iter().sum::<usize>() as f64 * share, 0);
    (0..=255).find(|&value| {
        seen += counts[usize::from(value)];
        seen as f64 > rank
    })
}

fn median(pixels: &[Pixel]) -> Pixel {
    [0, 1, 2, 3]
        .map(|channel| quantile(pixels.iter().map(|pixel| pixel[channel]), 0.5).unwrap_or(0))
}

/// The commonest colour, and the pixels that are not like it.
fn commonest(pixels: &[Pixel]) -> (Pixel, Vec<Pixel>) {
    let samples = || pixels.iter().copied().step_by(pixels.len() / 100 + 1);
    let is_like = |a: Pixel, b: Pixel| distance(a, b) <= STARK;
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
    match is_common && distance(other, usual) > 2 * STARK && on_white(other) > on_white(usual) {
        true => other,
        false => usual,
    }
}

impl Ink {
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
        let mut ink = Self {
            width,
            height,
            values: values.collect(),
            paper: 0,
            palest: 0,
        };
        if ink.is_speckled() {
            ink.despeckle();
        }
        let bare = border
            .map(|at| ink.values[at])
            .filter(|&value| value <= 2 * STARK);
        ink.paper = quantile(bare, 0.4)?;
        let floor = ink.paper.saturating_mul(2).saturating_add(FAINT);
        // Only evenly coloured spots count, since an edge passes through every shade.
        let even = ink
            .inner_pixels()
            .filter(|&at| ink.values[at] > floor)
            .filter_map(|at| {
                let around = ink.around(at);
                let (least, most) = (*around.iter().min()?, *around.iter().max()?);
                (least > floor && most - least <= most / 5).then_some(around[4])
            });
        ink.palest = quantile(even, 0.04)?;
        Some(ink)
    }

    fn inner_pixels(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        (1..self.height - 1).flat_map(move |y| y * width + 1..(y + 1) * width - 1)
    }

    fn around(&self, at: usize) -> [u8; 9] {
        let corner = at - self.width - 1;
        std::array::from_fn(|index| self.values[corner + index / 3 * self.width + index % 3])
    }

    /// Whether more than a few pixels differ starkly from all four of their neighbours.
    fn is_speckled(&self) -> bool {
        let is_lone = |&at: &usize| {
            let differs = |other: usize| self.values[at].abs_diff(self.values[other]) > STARK / 2;
            let is_peak = |step: usize| {
                differs(at - step)
                    && differs(at + step)
                    && (self.values[at - step] < self.values[at])
                        == (self.values[at + step] < self.values[at])
            };
            is_peak(1) && is_peak(self.width)
        };
        self.inner_pixels().filter(is_lone).count() * 300 > self.values.len()
    }

    /// A median filter. It blunts corners, which the fitted lines restore.
    fn despeckle(&mut self) {
        let mut values = self.values.clone();
        for at in self.inner_pixels() {
            values[at] = *self.around(at).select_nth_unstable(4).1;
        }
        self.values = values;
    }

    /// Beyond the image is background.
    fn value(&self, [x, y]: [i32; 2]) -> u8 {
        match (x as usize) < self.width && (y as usize) < self.height {
            true => self.values[y as usize * self.width + x as usize],
            false => self.paper,
        }
    }

    fn threshold(&self) -> u8 {
        self.paper.midpoint(self.palest)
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
    pub fn overhang(&self, [x, y]: [i32; 2], outward: [i32; 2]) -> f64 {
        let [deep, inside, outside] =
            [-1, 0, 1].map(|step| self.value([x + step * outward[0], y + step * outward[1]]));
        let full = f64::from(self.palest.max(deep).max(inside) - self.paper);
        let covered = |value: u8| f64::from(value.saturating_sub(self.paper)) / full;
        covered(inside) + covered(outside) - 1.0
    }
}

//! The strip engine, for a small chaotic pattern such as a soup.
//!
//! A field of fixed size is cut into upright strips as wide as a tile. A step covers the rows that
//! may change with windows of a tile's height, which start wherever those rows do. So a small
//! reaction takes one window where it would straddle two tiles, and no rows are copied for a halo.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

use super::kernel::{Circuit, Kernel, with_kernel};
use super::tiles::{CORE, CORE_COLUMNS, EdgeMask, HALO};
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell};

/// Few enough that the segments of all the strips have a bit each in one word.
const STRIPS: usize = 21;
const SEGMENTS: usize = 3;
/// A lane is four rows. A window that starts in a segment reaches eight bands further, and those
/// have a bit each in one word too.
const SEGMENT_LANES: usize = 56;
const LANES: usize = SEGMENTS * SEGMENT_LANES + 8;
/// The field's first cell.
const CORNER: Cell = Cell::new(-CORE * (STRIPS as i64 / 2), -2 * LANES as i64 + 28);
/// The most steps of one run, and the strips and lanes that give it room to spread on every side.
const MAX_STEPS: u64 = 6;
const SPARE_STRIPS: usize = 2;
const SPARE_LANES: usize = 16;

/// Row `4 * lane + group` is `[group][lane]`, so that any eight lanes are what the kernel takes.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Strip([[u32; LANES]; 4]);

/// A set of bands. Band `k` is the four rows of one strip from the middle of lane `k`, so seven are
/// the core of the window that starts at that lane.
#[derive(Clone)]
struct Bands {
    /// A bit for each word that is not 0.
    summary: u64,
    /// For each segment and then each strip, a bit for each band from the segment's first.
    words: [u64; 64],
}

impl Bands {
    const EMPTY: Self = Self {
        summary: 0,
        words: [0; _],
    };

    /// The strip and the first lane of a word.
    #[inline(always)]
    fn place_of(word: usize) -> (usize, usize) {
        (word % STRIPS, word / STRIPS * SEGMENT_LANES)
    }

    /// Adds the bands near the cells of `mask`, whose first lane is `lane`. Returns the segment, and
    /// those of its bands that were added to the strip itself.
    #[inline(always)]
    fn add_near(&mut self, strip: usize, lane: usize, mask: EdgeMask) -> (usize, u64) {
        let (segment, band) = ((lane - 1) / SEGMENT_LANES, (lane - 1) % SEGMENT_LANES);
        let bands = |lanes: u8| (u64::from(lanes) << 1 | u64::from(lanes)) << band;
        let (first, mut summary) = (segment * STRIPS + strip - 1, 0);
        for (step, lanes) in [mask.left, mask.any, mask.right].into_iter().enumerate() {
            self.words[first + step] |= bands(lanes);
            summary |= u64::from(lanes != 0) << step;
        }
        self.summary |= summary << first;
        (segment, bands(mask.any))
    }

    /// Each run of bands in a word, with its strip.
    fn runs(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (mut summary, mut word, mut bands) = (self.summary, 0, 0_u64);
        std::iter::from_fn(move || {
            if bands == 0 {
                word = (summary != 0).then(|| summary.trailing_zeros() as usize)?;
                (summary, bands) = (summary & (summary - 1), self.words[word]);
            }
            let past = bands.wrapping_add(bands & bands.wrapping_neg());
            let (strip, lane) = Self::place_of(word);
            let [first, end] = [bands, past].map(|it| lane + it.trailing_zeros() as usize);
            bands &= past;
            Some((strip, first..end))
        })
    }
}

pub(crate) struct Strips {
    cells: Box<[Strip; STRIPS]>,
    /// Where the next step is written. Where the field sleeps it is the same as `cells`.
    next_cells: Box<[Strip; STRIPS]>,
    /// The bands that may change in the next step, and an empty set to fill during it.
    awake: Box<Bands>,
    waking: Box<Bands>,
    /// The words that have ever been awake, and each segment's bands in which cells have changed.
    used_words: u64,
    used_bands: [u64; SEGMENTS],
}

/// The positions from the lowest bit of `set` to its highest.
fn span(set: u64) -> Range<usize> {
    let end = (u64::BITS - set.leading_zeros()) as usize;
    (set.trailing_zeros() as usize).min(end)..end
}

/// The strips and the lanes of the field that `bounds` reaches into.
fn cover(bounds: Bounds) -> [Range<usize>; 2] {
    let Bounds { first, last } = bounds.plus(CORNER.times(-1));
    let range = |first: i64, end: i64, size: i64, count: usize| {
        let within = |at: i64| at.clamp(0, count as i64 * size) as usize;
        within(first) / size as usize..within(end).div_ceil(size as usize)
    };
    [
        range(first.x, last.x + 1, CORE, STRIPS),
        range(first.y, last.y + 1, 4, LANES),
    ]
}

/// The column of a strip's bit 0.
fn column_of(strip: usize) -> i64 {
    CORNER.x + CORE * strip as i64 - HALO
}

/// The bits of a strip that are within the columns of `bounds`.
fn columns_in(bounds: Bounds, strip: usize) -> u32 {
    let below = |x: i64| (1_u64 << (x - column_of(strip)).clamp(0, 32)) - 1;
    (below(bounds.last.x + 1) & !below(bounds.first.x)) as u32
}

/// The box of some `lanes` of a strip, from the first of the `columns` to the last.
fn box_of(strip: usize, columns: u32, lanes: Range<usize>) -> Bounds {
    let (Range { start, end }, x) = (span(columns.into()), column_of(strip));
    Bounds {
        first: Cell::new(x + start as i64, CORNER.y + 4 * lanes.start as i64),
        last: Cell::new(x + end as i64 - 1, CORNER.y + 4 * lanes.end as i64 - 1),
    }
}

impl Default for Strips {
    fn default() -> Self {
        let empty = || Box::new([Strip([[0; _]; _]); STRIPS]);
        Self {
            cells: empty(),
            next_cells: empty(),
            awake: Box::new(Bands::EMPTY),
            waking: Box::new(Bands::EMPTY),
            used_words: 0,
            used_bands: [0; _],
        }
    }
}

impl Strips {
    /// The strips and the lanes that hold every live cell.
    #[inline]
    fn used(&self) -> [Range<usize>; 2] {
        let (mut strips, mut first, mut end) = (0, LANES, 0);
        for (segment, &bands) in self.used_bands.iter().enumerate() {
            strips |= self.used_words >> (segment * STRIPS) & ((1 << STRIPS) - 1);
            if bands != 0 {
                first = first.min(segment * SEGMENT_LANES + span(bands).start);
                end = end.max(segment * SEGMENT_LANES + span(bands).end);
            }
        }
        [span(strips), first.min(end)..end]
    }

    pub fn clear(&mut self) {
        let [strips, lanes] = self.used();
        for cells in [&mut self.cells, &mut self.next_cells] {
            let groups = cells[strips.clone()].iter_mut().flat_map(|it| &mut it.0);
            groups.for_each(|group| group[lanes.clone()].fill(0));
        }
        (*self.awake, self.used_words, self.used_bands) = (Bands::EMPTY, 0, [0; _]);
    }

    /// Inverts the cells of `words`. Gives `None` if one is off the field.
    #[must_use]
    pub fn toggle(&mut self, words: impl Iterator<Item = Word>) -> Option<()> {
        for word in words {
            let Word { x, y, bits } = word.plus(CORNER.times(-1));
            let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
            let (mut strip, lane) = (x / CORE as usize, y / 4);
            let mut bits = u128::from(bits) << (x % CORE as usize);
            while bits != 0 {
                let fits = (1..STRIPS - 1).contains(&strip) && (1..LANES - 8).contains(&lane);
                fits.then_some(())?;
                let row = (bits << HALO) as u32 & CORE_COLUMNS;
                self.cells[strip].0[y % 4][lane] ^= row;
                let (segment, bands) = self.awake.add_near(strip, lane, EdgeMask::of_row(row));
                self.used_bands[segment] |= bands;
                self.used_words |= self.awake.summary;
                (strip, bits) = (strip + 1, bits >> CORE);
            }
        }
        Some(())
    }

    /// Takes `STEPS` steps of two generations, and returns how many windows that took. Gives `None`
    /// if the pattern is too near the edge of the field.
    pub fn run<const STEPS: u64>(&mut self, kernel: &Kernel) -> Option<u64> {
        const { assert!(STEPS <= MAX_STEPS) };
        let [strips, lanes] = self.used();
        let has_room = |used: Range<usize>, spare: usize, all: usize| {
            used.is_empty() || (used.start >= spare && used.end + spare <= all)
        };
        (has_room(strips, SPARE_STRIPS, STRIPS) && has_room(lanes, SPARE_LANES, LANES))
            .then_some(())?;
        let mut windows = 0;
        with_kernel!(kernel, simd, circuit => for _ in 0..STEPS {
            windows += self.step(simd, circuit);
        });
        Some(windows * kernel.cost())
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, circuit: &impl Circuit) -> u64 {
        let (cells, next_cells) = (&*self.cells, &mut *self.next_cells);
        let (awake, waking) = (&mut *self.awake, &mut *self.waking);
        let (mut words, mut windows) = (std::mem::take(&mut awake.summary), 0);
        while words != 0 {
            let word = words.trailing_zeros() as usize;
            let ((strip, first), bands) = (Bands::place_of(word), awake.words[word]);
            let band = bands.trailing_zeros();
            awake.words[word] = bands & (!0x7f_u64).wrapping_shl(band);
            words ^= u64::from(awake.words[word] == 0) << word;
            let near = [&cells[strip - 1], &cells[strip], &cells[strip + 1]];
            let lane = first + band as usize;
            let mask = step_window(simd, circuit, near, lane, &mut next_cells[strip]);
            let (segment, bands) = waking.add_near(strip, lane, mask);
            self.used_bands[segment] |= bands;
            windows += 1;
        }
        self.used_words |= waking.summary;
        std::mem::swap(&mut self.cells, &mut self.next_cells);
        std::mem::swap(&mut self.awake, &mut self.waking);
        windows
    }

    /// Whether the last step changed nothing, and nothing has been toggled since.
    pub fn repeats_every_two(&self) -> bool {
        self.awake.summary == 0
    }

    /// How many cells the last step changed.
    pub fn changed_cells(&self, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level, _simd => {
            let mut changed = 0;
            for (strip, lanes) in self.awake.runs() {
                for (now, before) in self.cells[strip].0.iter().zip(&self.next_cells[strip].0) {
                    for (now, before) in now[lanes.clone()].iter().zip(&before[lanes.clone()]) {
                        changed += (now ^ before).count_ones();
                    }
                }
            }
            changed.into()
        })
    }

    /// A box around each group of changing cells that is at most `side` across, and has no other
    /// just above or below it.
    pub fn small_changes(&self, side: i64, boxes: &mut Vec<Bounds>) {
        boxes.clear();
        let most = (side as usize + 2).div_ceil(4) + 1;
        for (strip, lanes) in self.awake.runs().filter(|run| run.1.len() <= most) {
            let mut columns = 0;
            for (now, before) in self.cells[strip].0.iter().zip(&self.next_cells[strip].0) {
                lanes.clone().for_each(|it| columns |= now[it] ^ before[it]);
            }
            if columns != 0 && i64::from(columns.ilog2() - columns.trailing_zeros()) < side {
                boxes.push(box_of(strip, columns, lanes.start + 1..lanes.end));
            }
        }
    }

    /// The box of the live cells in `bounds`. Both are taken in whole lanes.
    pub fn bounds_in(&self, bounds: Bounds) -> Option<Bounds> {
        let ([strips, lanes], mut found) = (cover(bounds), None::<Bounds>);
        for strip in strips {
            let (within, groups) = (columns_in(bounds, strip), &self.cells[strip].0);
            let row = |lane: usize| groups.iter().fold(0, |all, it| all | it[lane]) & within;
            let columns = lanes.clone().fold(0, |all, lane| all | row(lane));
            if columns == 0 {
                continue;
            }
            let mut live = lanes.clone().filter(|&lane| row(lane) != 0);
            let top = live.next()?;
            let own = box_of(strip, columns, top..live.next_back().unwrap_or(top) + 1);
            found = Some(found.map_or(own, |it| it.join(own)));
        }
        found
    }

    /// A box that holds every live cell.
    pub fn extent(&self) -> Bounds {
        let [strips, lanes] = self.used();
        let corner = |strip, lane| Cell::new(column_of(strip) + HALO, CORNER.y + 4 * lane as i64);
        Bounds {
            first: corner(strips.start, lanes.start),
            last: corner(strips.end, lanes.end).minus(Cell::new(1, 1)),
        }
    }

    /// The live cells in `bounds`, which is taken in whole lanes.
    pub fn shape_in(&self, bounds: Bounds) -> Shape {
        let ([strips, lanes], mut shape) = (cover(bounds), Shape::default());
        for y in 4 * lanes.start..4 * lanes.end {
            for strip in strips.clone() {
                let bits = self.cells[strip].0[y % 4][y / 4];
                if bits != 0 {
                    let bits = bits & columns_in(bounds, strip);
                    shape.push(CORNER.y + y as i64, column_of(strip), bits.into());
                }
            }
        }
        shape
    }
}

/// Steps the window from `lane` of the middle strip by two generations. Writes its core to `next`,
/// and returns the mask of the cells that changed.
#[inline(always)]
fn step_window<S: Simd>(
    simd: S,
    circuit: &impl Circuit,
    [left, middle, right]: [&Strip; 3],
    lane: usize,
    next: &mut Strip,
) -> EdgeMask {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (group, rows) in rows.iter_mut().enumerate() {
        *rows = left.lanes(simd, group, lane) >> CORE as u32
            | middle.lanes(simd, group, lane)
            | right.lanes(simd, group, lane) << CORE as u32;
    }
    rows = circuit.generation(simd, circuit.generation(simd, rows));
    let mut changes = u32x8::splat(simd, 0);
    for (group, rows) in rows.into_iter().enumerate() {
        let mut core = [CORE_COLUMNS; 8];
        core[if group < 2 { 0 } else { 7 }] = 0;
        let core = u32x8::from_slice(simd, &core);
        changes |= (rows ^ middle.lanes(simd, group, lane)) & core;
        // The halo's rows may be the core of another window.
        let rows = rows & core | next.lanes(simd, group, lane) & !core;
        rows.store_slice(&mut next.0[group][lane..lane + 8]);
    }
    EdgeMask::of_lanes(changes)
}

impl Strip {
    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, group: usize, first: usize) -> u32x8<S> {
        u32x8::from_slice(simd, &self.0[group][first..first + 8])
    }
}

#[test]
fn the_strips_agree_with_the_tiles_up_to_their_edges() {
    use super::Tiles;
    use rand::{RngExt, SeedableRng};

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (mut strips, mut outgrown) = (Strips::default(), 0);
    // The last rule spreads at the speed of light.
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S"].map(|it| it.parse().unwrap());
    for turn in 0..200 {
        let kernel = Kernel::new(rules[turn % 4]);
        let kernel = if turn % 5 == 0 {
            kernel.portable()
        } else {
            kernel
        };
        let corner = Cell::new(rng.random_range(-240..190), rng.random_range(-270..280));
        let cells = (0..400).map(|_| Cell::new(rng.random_range(0..30), rng.random_range(0..40)));
        let shape: Shape = cells.map(|it| it.plus(corner)).collect();
        let mut tiles = Tiles::new(&shape);
        strips.clear();
        strips.toggle(shape.words().iter().copied()).unwrap();
        for _ in 0..20 {
            if strips.run::<MAX_STEPS>(&kernel).is_none() {
                outgrown += 1;
                break;
            }
            tiles.run(&kernel, true, MAX_STEPS, u64::MAX);
            let (shape, extent) = (tiles.shape(), strips.extent());
            assert_eq!(strips.shape_in(extent), shape);
            let columns = |it: Bounds| [it.first.x, it.last.x];
            assert_eq!(
                strips.bounds_in(extent).map(columns),
                shape.bounds().map(columns)
            );
            assert!(
                shape
                    .bounds()
                    .is_none_or(|it| strips.bounds_in(extent).unwrap().holds(it))
            );
        }
    }
    assert!((20..150).contains(&outgrown), "{outgrown}");
}

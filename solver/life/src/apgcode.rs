//! Apgcodes, the canonical names that Adam P. Goucher's apgsearch and Catagolue give to periodic
//! patterns.
//!
//! A code is a prefix such as `xq4`, an underscore, and the cells in extended Wechsler format:
//! strips of five rows separated by `z`, one base-32 digit for each column, and `w`, `x` and `y0`
//! to `yz` for runs of empty columns. The canonical code is the shortest encoding of any phase in
//! any of the eight orientations, with ties broken in ASCII order.

use crate::cells::Orientation;
use crate::shape::{Bitmap, Shape};
use crate::{Bounds, Cell};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The number of rows in a strip.
const STRIP: usize = 5;
/// `yz` stands for this many empty columns.
const LONGEST_GAP: usize = 39;
/// A pattern with a phase wider or taller than this gets no code.
const MAX_SIDE: u64 = 1024;
/// A pattern whose encoding is longer than this gets no code, as in lifelib.
const MAX_LENGTH: usize = 1280;

/// The start of a code, such as `xs4`, `xp2` or `xq4`.
pub(crate) fn prefix(period: u64, shift: Cell, population: u64) -> String {
    match period {
        _ if shift != Cell::default() => format!("xq{period}"),
        1 => format!("xs{population}"),
        _ => format!("xp{period}"),
    }
}

/// The number of characters that encode a run of empty columns, which is shorter than [`MAX_SIDE`].
#[inline(always)]
fn gap_length(columns: usize) -> usize {
    static LENGTHS: [u8; MAX_SIDE as usize] = {
        let (mut lengths, mut columns) = ([0; MAX_SIDE as usize], 0);
        while columns < lengths.len() {
            let rest = columns % LONGEST_GAP;
            lengths[columns] =
                (columns / LONGEST_GAP * 2) as u8 + (rest > 0) as u8 + (rest > 3) as u8;
            columns += 1;
        }
        lengths
    };
    LENGTHS[columns % LENGTHS.len()].into()
}

/// Appends `columns` empty columns, and then one that has `cells`.
#[inline]
fn push_column(text: &mut Vec<u8>, mut columns: usize, cells: u64) {
    while columns > 0 {
        let run = columns.min(LONGEST_GAP);
        match run {
            1..=3 => text.push(b"0wx"[run - 1]),
            _ => text.extend([b'y', DIGITS[run - 4]]),
        }
        columns -= run;
    }
    text.push(DIGITS[cells as usize]);
}

/// Sets `strips` to the non-empty columns of the strip that ends in each row of `bitmap`, and in
/// each of the four rows below it.
#[inline(always)]
fn used_columns(bitmap: &Bitmap, strips: &mut Vec<u64>) {
    let (words, stride) = (bitmap.words(), bitmap.stride());
    strips.clear();
    strips.extend_from_slice(words);
    strips.resize(words.len() + (STRIP - 1) * stride, 0);
    for down in 1..STRIP {
        (strips[down * stride..].iter_mut().zip(words)).for_each(|(used, word)| *used |= word);
    }
}

/// The encoded length of the columns from the lowest to the highest set bit of `used`, which has a
/// bit for each non-empty column.
#[inline(always)]
fn inner_length(used: u64) -> usize {
    let used = used >> used.trailing_zeros();
    let empty = !used & u64::MAX >> used.leading_zeros();
    // Each mask marks the columns at which a run of that many empty columns begins.
    let two = empty & empty >> 1;
    let four = two & two >> 2;
    let eight = four & four >> 4;
    let sixteen = eight & eight >> 8;
    let forty = sixteen & sixteen >> 16 & eight >> 32;
    // A gap's first character is counted in its first column, and its second in the next.
    let characters = used | (empty & used << 1) | (four & used << 1) << 1;
    characters.count_ones() as usize
        + usize::from(forty != 0)
        + usize::from(forty & forty >> 3 != 0)
}

/// The bounding box of one phase, read from the top or, if `flipped`, from the bottom.
#[derive(Clone, Copy)]
struct View<'a> {
    bitmap: &'a Bitmap,
    bounds: Bounds,
    flipped: bool,
}

impl View<'_> {
    #[inline(always)]
    fn height(self) -> usize {
        self.bounds.size()[1] as usize
    }

    /// The first and the last column.
    #[inline(always)]
    fn sides(self) -> (usize, usize) {
        (self.bounds.first.x as usize, self.bounds.last.x as usize)
    }

    /// The 64 columns from `64 * word` of the five rows from `top`.
    #[inline(always)]
    fn strip(self, top: usize, word: usize) -> [u64; STRIP] {
        let (words, stride) = (self.bitmap.words(), self.bitmap.stride());
        let mut rows = [0; STRIP];
        for (down, row) in (top as i64..).zip(&mut rows) {
            let Bounds { first, last } = self.bounds;
            let y = if self.flipped {
                last.y - down
            } else {
                first.y + down
            };
            // Rows beyond the box are empty, or else outside the bitmap.
            let index = (y as usize).wrapping_mul(stride).wrapping_add(word);
            *row = words.get(index).copied().unwrap_or(0);
        }
        rows
    }

    /// The lengths of the encodings from the left and from the right. Counting bits is much cheaper
    /// than encoding, so only the shortest orientations are ever encoded. `strips` is from
    /// [`used_columns`].
    #[inline(always)]
    fn lengths(self, strips: &[u64]) -> [usize; 2] {
        let ((left, right), stride) = (self.sides(), self.bitmap.stride());
        let mut lengths = [(self.height() - 1) / STRIP; 2];
        for top in (0..self.height()).step_by(STRIP) {
            let bottom = match self.flipped {
                true => self.bounds.last.y as usize - top,
                false => self.bounds.first.y as usize + top + STRIP - 1,
            };
            let (mut first, mut end, mut inner) = (None, 0, 0);
            for (word, &used) in strips[bottom * stride..][..stride].iter().enumerate() {
                if used != 0 {
                    let x = 64 * word + used.trailing_zeros() as usize;
                    inner += inner_length(used) + first.map_or(0, |_| gap_length(x - end));
                    (first, end) = (first.or(Some(x)), 64 * word + used.ilog2() as usize + 1);
                }
            }
            if let Some(first) = first {
                lengths[0] += inner + gap_length(first - left);
                lengths[1] += inner + gap_length(right + 1 - end);
            }
        }
        lengths
    }

    /// Encodes into `text`. Returns `false` as soon as the result must sort after `to_beat`, which
    /// has the same length.
    fn encode(self, mirrored: bool, to_beat: Option<&[u8]>, text: &mut Vec<u8>) -> bool {
        text.clear();
        let (left, right) = self.sides();
        for top in (0..self.height()).step_by(STRIP) {
            // How many columns of this strip have been encoded.
            let mut done = 0;
            for step in 0..=right / 64 - left / 64 {
                let word = if mirrored {
                    right / 64 - step
                } else {
                    left / 64 + step
                };
                let rows = self.strip(top, word);
                let mut used = rows.iter().fold(0, |all, row| all | row);
                while used != 0 {
                    let bit = if mirrored {
                        used.ilog2()
                    } else {
                        used.trailing_zeros()
                    };
                    used ^= 1 << bit;
                    let x = 64 * word + bit as usize;
                    let place = if mirrored { right - x } else { x - left };
                    let column = (rows.iter().rev()).fold(0, |all, row| all << 1 | row >> bit & 1);
                    push_column(text, place - done, column);
                    done = place + 1;
                }
            }
            if to_beat.is_some_and(|to_beat| text[..] > to_beat[..text.len()]) {
                return false;
            }
            text.push(b'z');
        }
        text.pop();
        true
    }
}

/// Finds the canonical encoding among the phases that it is given.
#[derive(Default)]
pub(crate) struct Encoder {
    best: Option<Vec<u8>>,
    too_wide: bool,
    draft: Vec<u8>,
    strips: Vec<u64>,
}

impl Encoder {
    pub fn add_phase(&mut self, shape: &Shape) {
        let Some(bounds) = shape.bounds() else { return };
        if !self.fits(bounds) || shape.population() > (STRIP * self.longest()) as u64 {
            return;
        } else if 16 * shape.population() < Bitmap::words_for(bounds.size()) {
            return self.add_cells(shape, bounds);
        }
        let inside = bounds.plus(bounds.first.times(-1));
        self.add_bitmaps(&Bitmap::pair(shape, bounds), inside);
    }

    /// Encodes each orientation cell by cell, which is quicker when the box is nearly empty.
    fn add_cells(&mut self, shape: &Shape, bounds: Bounds) {
        let cells = Vec::from_iter(shape.cells());
        for orientation in Orientation::all() {
            // The strip, the column and the cell's bit in it.
            let key = |&cell: &Cell| {
                let Cell { x, y } = orientation.apply(cell, bounds);
                ((y as u64 / 5) << 16 | x as u64) << 8 | 1 << (y as u64 % 5)
            };
            self.strips.clear();
            self.strips.extend(cells.iter().map(key));
            self.strips.sort_unstable();
            self.draft.clear();
            let (mut strip, mut done) = (0, 0);
            for column in self.strips.chunk_by(|a, b| a >> 8 == b >> 8) {
                let (own, x) = (
                    (column[0] >> 24) as usize,
                    usize::from((column[0] >> 8) as u16),
                );
                if own > strip {
                    self.draft.resize(self.draft.len() + own - strip, b'z');
                    (strip, done) = (own, 0);
                }
                push_column(
                    &mut self.draft,
                    x - done,
                    column.iter().fold(0, |all, it| all | it & 31),
                );
                done = x + 1;
            }
            let is_better = |best: &Vec<u8>| (self.draft.len(), &self.draft) < (best.len(), best);
            if self.draft.len() <= MAX_LENGTH && self.best.as_ref().is_none_or(is_better) {
                std::mem::swap(self.best.get_or_insert_default(), &mut self.draft);
            }
        }
    }

    /// Takes a phase as [`Bitmap::pair`] gives it, and its bounding box within the bitmap.
    #[inline(always)]
    pub fn add_bitmaps(&mut self, [upright, transposed]: &[Bitmap; 2], bounds: Bounds) {
        if !self.fits(bounds) {
            return;
        }
        let view = |orientation: usize| match orientation {
            0 | 1 => View {
                bitmap: upright,
                bounds,
                flipped: orientation == 1,
            },
            _ => View {
                bitmap: transposed,
                bounds: bounds.transposed(),
                flipped: orientation == 3,
            },
        };
        let mut lengths = [[0; 2]; 4];
        for (orientation, lengths) in lengths.iter_mut().enumerate() {
            if orientation % 2 == 0 {
                used_columns(view(orientation).bitmap, &mut self.strips);
            }
            *lengths = view(orientation).lengths(&self.strips);
        }
        let lengths = lengths.as_flattened();
        let least = lengths.iter().copied().fold(self.longest(), usize::min);
        for orientation in (0..8).filter(|&orientation| lengths[orientation] == least) {
            let to_beat = self.best.as_deref().filter(|best| best.len() == least);
            if view(orientation / 2).encode(orientation % 2 == 1, to_beat, &mut self.draft) {
                std::mem::swap(self.best.get_or_insert_default(), &mut self.draft);
            }
        }
    }

    /// Whether this phase, and every one before it, is small enough for a code.
    fn fits(&mut self, bounds: Bounds) -> bool {
        self.too_wide |= bounds.size().iter().any(|&side| side > MAX_SIDE);
        !self.too_wide
    }

    /// The greatest length that an encoding may have and still be the best.
    fn longest(&self) -> usize {
        self.best.as_ref().map_or(MAX_LENGTH, Vec::len)
    }

    /// The code with its `prefix`, unless the pattern is too large for one.
    pub fn finish(self, prefix: &str) -> Option<String> {
        let shape = self.best.filter(|_| !self.too_wide)?;
        Some(format!("{prefix}_{}", String::from_utf8_lossy(&shape)))
    }
}

/// The letter and number of the prefix, and what follows it, if `code` has the prefix of a still
/// life, oscillator or spaceship.
pub(crate) fn split(code: &str) -> Option<(char, u64, &str)> {
    let (prefix, shape) = code.strip_prefix('x')?.split_once('_')?;
    let number = prefix.strip_prefix(['s', 'p', 'q'])?.parse().ok()?;
    let is_word = shape.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_word.then_some((prefix.chars().next()?, number, shape))
}

/// Decodes extended Wechsler format. The error is the offset of the first invalid character.
pub(crate) fn read_shape(shape: &str) -> Result<Shape, usize> {
    let mut digits = (shape.bytes().enumerate())
        .map(|(offset, byte)| DIGITS.iter().position(|&digit| digit == byte).ok_or(offset));
    let (mut cells, mut at) = (Vec::new(), Cell::default());
    while let Some(digit) = digits.next() {
        match digit? {
            32 => at.x += 2,
            33 => at.x += 3,
            34 => at.x += 4 + digits.next().unwrap_or(Err(shape.len() - 1))? as i64,
            35 => at = Cell::new(0, at.y + STRIP as i64),
            column => {
                let rows = (0..STRIP as i64).filter(|row| column >> row & 1 == 1);
                cells.extend(rows.map(|row| Cell::new(at.x, at.y + row)));
                at.x += 1;
            }
        }
    }
    Ok(cells.into_iter().collect())
}

#[test]
fn predicted_lengths_match_the_encodings() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..2000 {
        let (width, count) = (rng.random_range(1..200), rng.random_range(1..12));
        let cell = |_| Cell::new(rng.random_range(0..width), rng.random_range(0..12));
        let shape = Shape::from_iter((0..count).map(cell));
        let frame = Bounds {
            first: Cell::default(),
            last: Cell::new(width, 12),
        };
        let ([bitmap, _], bounds) = (&Bitmap::pair(&shape, frame), shape.bounds().unwrap());
        for flipped in [false, true] {
            let (view, mut text) = (
                View {
                    bitmap,
                    bounds,
                    flipped,
                },
                Vec::new(),
            );
            let encoded = [false, true].map(|mirrored| {
                view.encode(mirrored, None, &mut text);
                text.len()
            });
            let mut strips = Vec::new();
            used_columns(view.bitmap, &mut strips);
            assert_eq!(view.lengths(&strips), encoded, "{shape:?}");
        }
    }
}

#[test]
fn bitmaps_and_lists_of_cells_give_one_code() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for case in 0..300 {
        let (mut dense, mut sparse) = (Encoder::default(), Encoder::default());
        for _ in 0..3 {
            let mut cell =
                |_| Cell::new(rng.random_range(0..=case), rng.random_range(-9..case / 2));
            let shape: Shape = (0..=case % 50).map(&mut cell).collect();
            let bounds = shape.bounds().unwrap();
            dense.add_bitmaps(
                &Bitmap::pair(&shape, bounds),
                bounds.plus(bounds.first.times(-1)),
            );
            sparse.add_cells(&shape, bounds);
        }
        assert_eq!(dense.finish("x"), sparse.finish("x"));
    }
}

//! Catagolue's canonical names for periodic patterns.

use crate::shape::{Bitmap, Shape};
use crate::{Bounds, Cell};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: usize = 5;
/// `yz` stands for this many empty columns.
const LONGEST_GAP: usize = 39;
/// A pattern with a phase wider or taller than this gets no code.
const MAX_SIDE: u64 = 1024;
/// Nor does one whose shape takes more characters than this.
const MAX_LENGTH: usize = 1280;

/// The start of a code, such as `xs4`, `xp2` or `xq4`.
pub(crate) fn prefix(period: u64, shift: Cell, population: u64) -> String {
    match period {
        _ if shift != Cell::default() => format!("xq{period}"),
        1 => format!("xs{population}"),
        _ => format!("xp{period}"),
    }
}

/// The characters that stand for this many empty columns.
#[inline(always)]
fn gap_length(columns: usize) -> usize {
    let rest = columns % LONGEST_GAP;
    columns / LONGEST_GAP * 2 + usize::from(rest > 0) + usize::from(rest > 3)
}

/// The characters that the columns of a word take, from the first that is `used` to the last.
#[inline(always)]
fn inner_length(used: u64) -> usize {
    let used = used >> used.trailing_zeros();
    let empty = !used & u64::MAX >> used.leading_zeros();
    // The columns at which that many empty ones in a row begin.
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

/// The live box of one phase, read from the top or, if `flipped`, from the bottom.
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

    /// The lengths of the spellings from the left and from the right, found without spelling.
    #[inline(always)]
    fn lengths(self) -> [usize; 2] {
        let (left, right) = self.sides();
        let mut lengths = [(self.height() - 1) / STRIP; 2];
        for strip in 0..self.height().div_ceil(STRIP) {
            let (mut first, mut end, mut inner) = (None, 0, 0);
            for word in left / 64..right / 64 + 1 {
                let [a, b, c, d, e] = self.strip(strip * STRIP, word);
                let used = a | b | c | d | e;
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

    /// Spells into `text`, and gives up with `false` once that must sort after `rival`.
    fn spell(self, mirrored: bool, rival: Option<&[u8]>, text: &mut Vec<u8>) -> bool {
        text.clear();
        let (left, right) = self.sides();
        for top in (0..self.height()).step_by(STRIP) {
            // How many columns have been spelt.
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
                    while done < place {
                        let run = (place - done).min(LONGEST_GAP);
                        match run {
                            1..=3 => text.push(b"0wx"[run - 1]),
                            _ => text.extend([b'y', DIGITS[run - 4]]),
                        }
                        done += run;
                    }
                    let column = (rows.iter().rev()).fold(0, |all, row| all << 1 | row >> bit & 1);
                    text.push(DIGITS[column as usize]);
                    done += 1;
                }
            }
            if rival.is_some_and(|rival| text[..] > rival[..text.len()]) {
                return false;
            }
            text.push(b'z');
        }
        text.pop();
        true
    }
}

/// Finds the shortest, and of those the first, spelling of any phase in any orientation.
#[derive(Default)]
pub(crate) struct Speller {
    best: Option<Vec<u8>>,
    too_wide: bool,
    draft: Vec<u8>,
}

impl Speller {
    pub fn add_phase(&mut self, shape: &Shape) {
        let Some(bounds) = shape.bounds() else { return };
        if self.fits(bounds) && shape.population() <= (STRIP * self.longest()) as u64 {
            self.add_bitmaps(
                &Bitmap::pair(shape, bounds),
                bounds.plus(bounds.first.times(-1)),
            );
        }
    }

    /// Takes a phase as [`Bitmap::pair`] gives it, and the box round its live cells.
    #[inline(always)]
    pub fn add_bitmaps(&mut self, [upright, transposed]: &[Bitmap; 2], bounds: Bounds) {
        if !self.fits(bounds) {
            return;
        }
        let view = |way: usize| match way {
            0 | 1 => View {
                bitmap: upright,
                bounds,
                flipped: way == 1,
            },
            _ => View {
                bitmap: transposed,
                bounds: bounds.transposed(),
                flipped: way == 3,
            },
        };
        let mut lengths = [[0; 2]; 4];
        for (way, lengths) in lengths.iter_mut().enumerate() {
            *lengths = view(way).lengths();
        }
        let lengths = lengths.as_flattened();
        let least = lengths.iter().copied().fold(self.longest(), usize::min);
        for way in (0..8).filter(|&way| lengths[way] == least) {
            let rival = self.best.as_deref().filter(|best| best.len() == least);
            if view(way / 2).spell(way % 2 == 1, rival, &mut self.draft) {
                std::mem::swap(self.best.get_or_insert_default(), &mut self.draft);
            }
        }
    }

    /// Whether this phase, and every one before it, is small enough for a code.
    fn fits(&mut self, bounds: Bounds) -> bool {
        self.too_wide |= bounds.size().iter().any(|&side| side > MAX_SIDE);
        !self.too_wide
    }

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

/// The cells of a shape, or the offset of the first character that makes no sense.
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
fn lengths_are_those_of_the_spellings() {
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
            let spelt = [false, true].map(|mirrored| {
                view.spell(mirrored, None, &mut text);
                text.len()
            });
            assert_eq!(view.lengths(), spelt, "{shape:?}");
        }
    }
}

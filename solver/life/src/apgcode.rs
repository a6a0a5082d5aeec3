//! Catagolue's canonical names for periodic patterns.

use crate::Cell;
use crate::shape::Shape;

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

/// One phase as rows of bits.
#[derive(Default)]
struct Bitmap {
    width: usize,
    height: usize,
    words: Vec<u64>,
}

impl Bitmap {
    fn reset(&mut self, width: u64, height: u64) {
        (self.width, self.height) = (width as usize, height as usize);
        self.words.clear();
        self.words.resize(self.width.div_ceil(64) * self.height, 0);
    }

    /// The 64 columns from `64 * word` of the five rows from `top`, counted from below if
    /// `flipped`.
    fn strip(&self, top: usize, word: usize, flipped: bool) -> [u64; STRIP] {
        std::array::from_fn(|row| match top + row {
            y if y >= self.height => 0,
            y if flipped => self.words[word * self.height + self.height - 1 - y],
            y => self.words[word * self.height + y],
        })
    }

    /// The lengths of the spellings from the left and from the right, found without spelling.
    fn lengths(&self, flipped: bool) -> [usize; 2] {
        let gap = |columns: usize| match columns {
            0..=3 => columns.min(1),
            4..=LONGEST_GAP => 2,
            _ => columns / LONGEST_GAP * 2 + [0, 1, 1, 1, 2][(columns % LONGEST_GAP).min(4)],
        };
        let mut lengths = [(self.height - 1) / STRIP; 2];
        for top in (0..self.height).step_by(STRIP) {
            let (mut first, mut end, mut inner) = (None, 0, 0);
            for word in 0..self.width.div_ceil(64) {
                let mut used = self
                    .strip(top, word, flipped)
                    .iter()
                    .fold(0, |all, row| all | row);
                while used != 0 {
                    let start = used.trailing_zeros();
                    let (x, run) = (
                        64 * word + start as usize,
                        (used >> start).trailing_ones() as usize,
                    );
                    used &= used.wrapping_add(1 << start);
                    inner += run + if first.is_some() { gap(x - end) } else { 0 };
                    (first, end) = (first.or(Some(x)), x + run);
                }
            }
            if let Some(first) = first {
                lengths[0] += inner + gap(first);
                lengths[1] += inner + gap(self.width - end);
            }
        }
        lengths
    }

    /// Spells into `text`, and gives up with `false` once that must sort after `rival`.
    fn spell(
        &self,
        flipped: bool,
        mirrored: bool,
        rival: Option<&[u8]>,
        text: &mut Vec<u8>,
    ) -> bool {
        text.clear();
        for top in (0..self.height).step_by(STRIP) {
            let (mut zeros, mut word, mut rows) = (0, usize::MAX, [0; STRIP]);
            for step in 0..self.width {
                let x = if mirrored {
                    self.width - 1 - step
                } else {
                    step
                };
                if word != x / 64 {
                    (word, rows) = (x / 64, self.strip(top, x / 64, flipped));
                }
                let column = rows
                    .iter()
                    .rev()
                    .fold(0, |all, row| all << 1 | row >> (x % 64) & 1);
                if column == 0 {
                    zeros += 1;
                    continue;
                }
                while zeros > 0 {
                    let run = zeros.min(LONGEST_GAP);
                    match run {
                        1..=3 => text.push(b"0wx"[run - 1]),
                        _ => text.extend([b'y', DIGITS[run - 4]]),
                    }
                    zeros -= run;
                }
                text.push(DIGITS[column as usize]);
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
    /// A phase, and the same with rows for columns.
    bitmaps: [Bitmap; 2],
    draft: Vec<u8>,
}

impl Speller {
    pub fn add_phase(&mut self, shape: &Shape) {
        let Some(bounds) = shape.bounds() else { return };
        let [width, height] = bounds.size();
        self.too_wide |= width.max(height) > MAX_SIDE;
        let longest = |best: &Option<Vec<u8>>| best.as_ref().map_or(MAX_LENGTH, Vec::len);
        if self.too_wide || shape.population() > (STRIP * longest(&self.best)) as u64 {
            return;
        }
        let [upright, transposed] = &mut self.bitmaps;
        upright.reset(width, height);
        transposed.reset(height, width);
        for word in shape.words_at(bounds.first.times(-1)) {
            let y = word.y as usize;
            for half in word.aligned() {
                upright.words[half.x as usize / 64 * upright.height + y] |= half.bits;
            }
            let columns = &mut transposed.words[y / 64 * transposed.height..];
            word.cells()
                .for_each(|cell| columns[cell.x as usize] |= 1 << (y % 64));
        }
        for (bitmap, flipped) in self
            .bitmaps
            .iter()
            .flat_map(|bitmap| [(bitmap, false), (bitmap, true)])
        {
            for (length, mirrored) in bitmap.lengths(flipped).into_iter().zip([false, true]) {
                let rival = self.best.as_deref().filter(|best| best.len() == length);
                if length <= longest(&self.best)
                    && bitmap.spell(flipped, mirrored, rival, &mut self.draft)
                {
                    std::mem::swap(self.best.get_or_insert_default(), &mut self.draft);
                }
            }
        }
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

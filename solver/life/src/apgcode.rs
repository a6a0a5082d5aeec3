//! Catagolue's canonical names for periodic patterns.

use crate::cells::Orientation;
use crate::{Bounds, Cell};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: usize = 5;
/// A pattern with a phase wider or taller than this gets no code.
const MAX_SIDE: u64 = 1024;
/// Nor does one whose shape takes more characters than this.
const MAX_LENGTH: usize = 1280;

/// Finds the shortest, and of those the first, spelling of any phase in any orientation.
#[derive(Default)]
pub(crate) struct Speller {
    best: Option<Vec<u8>>,
    too_wide: bool,
    columns: Vec<u8>,
}

impl Speller {
    pub fn add_phase(&mut self, cells: &[Cell]) {
        let Some(bounds) = Bounds::of(cells.iter().copied()) else {
            return;
        };
        self.too_wide |= bounds.size().iter().any(|&side| side > MAX_SIDE);
        let longest = self.best.as_ref().map_or(MAX_LENGTH, Vec::len);
        if self.too_wide || cells.len() > STRIP * longest {
            return;
        }
        for orientation in Orientation::all() {
            let mut size = bounds.size().map(|side| side as usize);
            if orientation.transposes() {
                size.reverse();
            }
            self.columns.clear();
            self.columns.resize(size[0] * size[1].div_ceil(STRIP), 0);
            for &cell in cells {
                let cell = orientation.apply(cell, bounds);
                let (x, y) = (cell.x as usize, cell.y as usize);
                self.columns[y / STRIP * size[0] + x] |= 1 << (y % STRIP);
            }
            let shape = spell(&self.columns, size[0]);
            let is_better = |best: &Vec<u8>| (shape.len(), &shape) < (best.len(), best);
            if shape.len() <= MAX_LENGTH && self.best.as_ref().is_none_or(is_better) {
                self.best = Some(shape);
            }
        }
    }

    /// The code with its `prefix`, such as `xp2`, unless the pattern is too large for one.
    pub fn finish(self, prefix: &str) -> Option<String> {
        let shape = self.best.filter(|_| !self.too_wide)?;
        Some(format!("{prefix}_{}", String::from_utf8_lossy(&shape)))
    }
}

fn spell(columns: &[u8], width: usize) -> Vec<u8> {
    let mut shape = Vec::with_capacity(columns.len().min(MAX_LENGTH));
    for strip in columns.chunks(width) {
        let mut zeros = 0;
        for &column in strip {
            if column == 0 {
                zeros += 1;
                continue;
            }
            while zeros > 0 {
                let run = zeros.min(39);
                match run {
                    1..=3 => shape.push(b"0wx"[run - 1]),
                    _ => shape.extend([b'y', DIGITS[run - 4]]),
                }
                zeros -= run;
            }
            shape.push(DIGITS[usize::from(column)]);
        }
        shape.push(b'z');
    }
    shape.pop();
    shape
}

/// What follows the prefix, if `code` has the prefix of a still life, oscillator or spaceship.
pub(crate) fn shape_of(code: &str) -> Option<&str> {
    let (prefix, shape) = code.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (number.parse::<u64>().is_ok() && is_word(shape)).then_some(shape)
}

/// The cells of a shape, or the offset of the first character that makes no sense.
pub(crate) fn read_shape(shape: &str) -> Result<Vec<Cell>, usize> {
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
    Ok(cells)
}

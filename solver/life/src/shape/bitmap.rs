//! A dense rectangle of cells, one bit each, for bit-parallel work on a whole pattern.

use super::{Run, Shape, Word};
use crate::{Bounds, Cell};

/// How many words the stepping kernel takes at a time.
pub(crate) const CHUNK: usize = 4;

/// The cells of a box whose corner is the origin, row after row.
#[derive(Clone, Default)]
pub(crate) struct Bitmap {
    /// The words in a row.
    stride: usize,
    height: usize,
    /// The rows, padded with zeros so that every word can read its eight neighbours.
    padded: Vec<u64>,
}

impl Bitmap {
    /// How many words the rows of a box of this size take.
    pub fn words_for([width, height]: [u64; 2]) -> u64 {
        width.div_ceil(64).saturating_mul(height)
    }

    /// The cells of `shape`, which must lie within `frame`.
    pub fn of(shape: &Shape, frame: Bounds) -> Self {
        let [width, height] = frame.size().map(|side| side as usize);
        let mut bitmap = Self::new(width, height);
        for half in shape
            .words_at(frame.first.times(-1))
            .flat_map(Word::aligned)
        {
            *bitmap.word_mut(half.x as usize, half.y as usize) |= half.bits;
        }
        bitmap
    }

    /// Every cell of `bounds`, which must lie within `frame`.
    pub fn filled(bounds: Bounds, frame: Bounds) -> Self {
        let (mut shape, x, length) = (Shape::default(), bounds.first.x, bounds.size()[0] as i64);
        (bounds.first.y..=bounds.last.y).for_each(|y| shape.push_run(Run { y, x, length }));
        Self::of(&shape, frame)
    }

    /// Like [`of`](Self::of), and then its transpose.
    pub fn pair(shape: &Shape, frame: Bounds) -> [Self; 2] {
        let [width, height] = frame.size().map(|side| side as usize);
        let mut transposed = Self::new(height, width);
        for word in shape.words_at(frame.first.times(-1)) {
            let y = word.y as usize;
            for cell in word.cells() {
                *transposed.word_mut(y, cell.x as usize) |= 1 << (y % 64);
            }
        }
        [Self::of(shape, frame), transposed]
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.padded[self.stride + 1..][..self.stride * self.height]
    }

    fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(64);
        let padded = vec![0; stride * height + 2 * (stride + 1) + CHUNK];
        Self {
            stride,
            height,
            padded,
        }
    }

    fn word_mut(&mut self, x: usize, y: usize) -> &mut u64 {
        &mut self.padded[(y + 1) * self.stride + 1 + x / 64]
    }

    /// Eight rows of sixteen cells from `(x, y)`, in reading order from the lowest bit. They must
    /// lie within the bitmap.
    #[inline]
    pub fn window(&self, x: usize, y: usize) -> u128 {
        let words = &self.padded[(y + 1) * self.stride + 1 + x / 64..];
        (0..8).fold(0, |all, row| {
            let [low, high] = [0, 1].map(|word| u128::from(words[row * self.stride + word]));
            all | ((high << 64 | low) >> (x % 64) & 0xffff) << (16 * row)
        })
    }

    /// Clears `cells` of that [`window`](Self::window).
    #[inline]
    pub fn clear_window(&mut self, x: usize, y: usize, cells: u128) {
        let words = &mut self.padded[(y + 1) * self.stride + 1 + x / 64..];
        for row in 0..8 {
            let bits = (cells >> (16 * row) & 0xffff) << (x % 64);
            words[row * self.stride] &= !(bits as u64);
            words[row * self.stride + 1] &= !((bits >> 64) as u64);
        }
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.padded[self.stride + 1..][..self.stride * self.height]
    }

    /// The words in whole chunks, offset by `row - 1` rows and `column - 1` words, so that `(1, 1)`
    /// is the bitmap itself. The end of one row is adjacent to the start of the next.
    #[inline(always)]
    pub fn chunks(&self, row: usize, column: usize) -> &[[u64; CHUNK]] {
        let count = (self.stride * self.height).div_ceil(CHUNK);
        &self.padded[row * self.stride + column..].as_chunks().0[..count]
    }

    #[inline(always)]
    pub fn chunks_mut(&mut self) -> &mut [[u64; CHUNK]] {
        let count = (self.stride * self.height).div_ceil(CHUNK);
        &mut self.padded[self.stride + 1..].as_chunks_mut().0[..count]
    }

    #[inline(always)]
    pub fn bounds(&self) -> Option<Bounds> {
        let (words, stride) = (self.words(), self.stride);
        let top = words.iter().position(|&word| word != 0)? / stride;
        let bottom = words.iter().rposition(|&word| word != 0)? / stride;
        let used = |word: usize| {
            let mut bits = 0;
            for row in words[top * stride..(bottom + 1) * stride].chunks_exact(stride) {
                bits |= row[word];
            }
            (bits != 0).then_some((64 * word as i64, bits))
        };
        let first = (0..stride).find_map(used)?;
        let last = if stride == 1 {
            first
        } else {
            (0..stride).rev().find_map(used)?
        };
        Some(Bounds {
            first: Cell::new(first.0 + i64::from(first.1.trailing_zeros()), top as i64),
            last: Cell::new(last.0 + i64::from(last.1.ilog2()), bottom as i64),
        })
    }

    pub fn shape(&self) -> Shape {
        let mut shape = Shape::default();
        for (y, row) in (0..).zip(self.words().chunks(self.stride)) {
            (0..)
                .zip(row)
                .for_each(|(word, &bits)| shape.push(y, 64 * word, bits));
        }
        shape
    }
}

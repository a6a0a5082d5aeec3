//! Sparse sets of cells, stored as 64-bit pieces of rows.

mod bitmap;
mod islands;
mod symmetry;

pub(crate) use bitmap::{Bitmap, CHUNK};
pub use symmetry::{Symmetry, UnknownSymmetry};

use crate::cells::Orientation;
use crate::{Bounds, Cell};

/// Up to 64 cells of one row. Bit `i` is the cell in column `x + i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Word {
    pub y: i64,
    pub x: i64,
    pub bits: u64,
}

/// Live cells side by side in one row.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub y: i64,
    pub x: i64,
    pub length: i64,
}

impl Word {
    pub fn plus(self, step: Cell) -> Self {
        Self {
            y: self.y + step.y,
            x: self.x + step.x,
            ..self
        }
    }

    pub fn cells(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let column = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            self.bits &= self.bits - 1;
            Some(Cell::new(self.x + i64::from(column), self.y))
        })
    }

    #[inline]
    fn runs(mut self) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let start = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            let length = (self.bits >> start).trailing_ones();
            self.bits &= self.bits.wrapping_add(1 << start);
            Some(Run {
                y: self.y,
                x: self.x + i64::from(start),
                length: length.into(),
            })
        })
    }

    /// The same cells as one or two words that start at multiples of 64.
    pub fn aligned(self) -> impl Iterator<Item = Self> {
        let (x, wide) = (self.x & !63, u128::from(self.bits) << (self.x & 63));
        [(x, wide as u64), (x + 64, (wide >> 64) as u64)]
            .into_iter()
            .filter(|half| half.1 != 0)
            .map(move |(x, bits)| Self { y: self.y, x, bits })
    }
}

/// A finite set of cells, as words in reading order.
///
/// Each word starts at the first live cell that no earlier word covers. This form is canonical, and
/// translating the set only translates its words, so equality up to translation is one comparison.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<Word>);

impl Shape {
    /// Adds cells that come after all the others in reading order.
    #[inline]
    pub fn push(&mut self, y: i64, mut x: i64, mut bits: u64) {
        if bits == 0 {
            return;
        }
        (x, bits) = (
            x + i64::from(bits.trailing_zeros()),
            bits >> bits.trailing_zeros(),
        );
        if let Some(last) = self.0.last_mut()
            && last.y == y
            && x - last.x < 64
        {
            let wide = u128::from(bits) << (x - last.x);
            last.bits |= wide as u64;
            let rest = (wide >> 64) as u64;
            if rest == 0 {
                return;
            }
            (x, bits) = (
                last.x + 64 + i64::from(rest.trailing_zeros()),
                rest >> rest.trailing_zeros(),
            );
        }
        self.0.push(Word { y, x, bits });
    }

    /// Like [`push`](Self::push), for a run of any length.
    #[inline]
    pub fn push_run(
        &mut self,
        Run {
            y,
            mut x,
            mut length,
        }: Run,
    ) {
        while length > 0 {
            self.push(y, x, u64::MAX >> (64 - length.min(64)));
            (x, length) = (x + 64, length - 64);
        }
    }

    /// The cells of `words`, which may overlap and come in any order.
    pub fn union(words: impl IntoIterator<Item = Word>) -> Self {
        let mut aligned: Vec<Word> = words.into_iter().flat_map(Word::aligned).collect();
        aligned.sort_unstable_by_key(|word| (word.y, word.x));
        let mut shape = Self::default();
        for same in aligned.chunk_by(|a, b| (a.y, a.x) == (b.y, b.x)) {
            shape.push(
                same[0].y,
                same[0].x,
                same.iter().fold(0, |all, word| all | word.bits),
            );
        }
        shape
    }

    /// Gathers the cells of tiles or leaves that are `side` across. Each comes with its position in
    /// units of `side`, and `row` extracts one of its rows.
    pub fn from_squares<T>(
        mut squares: Vec<(Cell, &T)>,
        side: i64,
        row: impl Fn(&T, i64) -> u64,
    ) -> Self {
        squares.sort_unstable_by_key(|square| square.0);
        let mut shape = Self(Vec::with_capacity(8 * squares.len() + 16));
        let mut rows = Vec::new();
        for band in squares.chunk_by(|a, b| a.0.y == b.0.y) {
            // Empty rows are dropped without a branch, which would often be mispredicted.
            rows.resize(rows.len().max(band.len() * side as usize), (0, 0, 0));
            let mut count = 0;
            for y in 0..side {
                for &(place, square) in band {
                    let bits = row(square, y);
                    rows[count] = (place.y * side + y, place.x * side, bits);
                    count += usize::from(bits != 0);
                }
            }
            for &(y, x, bits) in &rows[..count] {
                shape.push(y, x, bits);
            }
        }
        shape
    }

    pub fn words(&self) -> &[Word] {
        &self.0
    }

    /// Takes all the words out, and keeps the memory.
    pub fn drain(&mut self) -> impl Iterator<Item = Word> {
        self.0.drain(..)
    }

    /// The words, translated by `step`.
    pub fn words_at(&self, step: Cell) -> impl Iterator<Item = Word> {
        self.0.iter().map(move |word| word.plus(step))
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|word| word.cells())
    }

    /// In reading order. A run ends where a word does.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.0.iter().flat_map(|word| word.runs())
    }

    pub fn population(&self) -> u64 {
        self.0
            .iter()
            .map(|word| u64::from(word.bits.count_ones()))
            .sum()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let (top, bottom) = (self.0.first()?.y, self.0.last()?.y);
        let (left, right) = self
            .0
            .iter()
            .fold((i64::MAX, i64::MIN), |(left, right), word| {
                (
                    left.min(word.x),
                    right.max(word.x + i64::from(word.bits.ilog2())),
                )
            });
        Some(Bounds {
            first: Cell::new(left, top),
            last: Cell::new(right, bottom),
        })
    }

    /// The first cell, or the origin if there is none.
    pub fn anchor(&self) -> Cell {
        self.0
            .first()
            .map_or(Cell::default(), |word| Cell::new(word.x, word.y))
    }

    pub fn shift(&mut self, step: Cell) {
        self.0.iter_mut().for_each(|word| *word = word.plus(step));
    }

    /// The translation that maps these cells exactly onto those of `other`, if there is one.
    pub fn shift_to(&self, other: &Self) -> Option<Cell> {
        let step = other.anchor().minus(self.anchor());
        self.words_at(step)
            .eq(other.0.iter().copied())
            .then_some(step)
    }

    /// The 128 cells from `start` to the right.
    pub fn window(&self, start: Cell) -> u128 {
        let first = self
            .0
            .partition_point(|word| (word.y, word.x + 64) <= (start.y, start.x));
        let words = self.0[first..]
            .iter()
            .take_while(|word| word.y == start.y && word.x < start.x + 128);
        words.fold(0, |all, word| match word.x - start.x {
            ahead @ 0.. => all | u128::from(word.bits) << ahead,
            behind => all | u128::from(word.bits >> -behind),
        })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.window(cell) & 1 == 1
    }

    /// Whether one of these cells, translated by `step`, is within two cells of one of `other`.
    /// Only then can the two sets interact in the next generation.
    pub fn is_near(&self, step: Cell, other: &Self) -> bool {
        if self.0.len() > other.0.len() {
            return other.is_near(step.times(-1), self);
        }
        self.words_at(step).any(|word| {
            let dilated = (0..5).fold(0, |all, by| all | u128::from(word.bits) << by);
            (-2..=2).any(|down| other.window(Cell::new(word.x - 2, word.y + down)) & dilated != 0)
        })
    }

    /// Whether the two are equal up to translation, rotation and reflection.
    pub fn is_congruent(&self, other: &Self) -> bool {
        self.population() == other.population()
            && Orientation::all().any(|orientation| self.maps_onto(orientation, other))
    }

    /// Whether `orientation` and some translation map these cells onto `other`.
    fn maps_onto(&self, orientation: Orientation, other: &Self) -> bool {
        let (Some(from), Some(to)) = (self.bounds(), other.bounds()) else {
            return self == other;
        };
        (self.cells()).all(|cell| other.contains(orientation.apply(cell, from).plus(to.first)))
            && self.population() == other.population()
    }
}

impl FromIterator<Cell> for Shape {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self::union(
            cells
                .into_iter()
                .map(|Cell { y, x }| Word { y, x, bits: 1 }),
        )
    }
}

//! The normal equations of a least-squares move of all the pieces.

use crate::Point;

/// Each piece has three unknowns: a shift in x, a shift in y and a turn.
#[derive(Default)]
pub(super) struct NormalEquations {
    size: usize,
    /// Only the upper triangle is used. Each row ends in its right-hand side.
    rows: Vec<f64>,
}

impl NormalEquations {
    /// Clears the equations, and puts `damping` on the diagonal.
    pub fn reset(&mut self, pieces: usize, damping: f64) {
        self.size = 3 * pieces;
        self.rows.clear();
        self.rows.resize(self.size * (self.size + 1), 0.0);
        (self.rows.iter_mut().step_by(self.size + 2)).for_each(|diagonal| *diagonal = damping);
    }

    /// Adds the linear equation that the unknowns of some distinct pieces, times their factors, sum
    /// to `total`.
    pub fn add(&mut self, terms: &[(usize, [f64; 3])], total: f64) {
        let width = self.size + 1;
        for &(piece, factors) in terms {
            for (row, factor) in (3 * piece..).zip(factors) {
                let row = &mut self.rows[row * width..][..width];
                for &(other, others) in terms {
                    let sums = row[3 * other..][..3].iter_mut();
                    sums.zip(others).for_each(|(sum, it)| *sum += factor * it);
                }
                row[self.size] += factor * total;
            }
        }
    }

    /// Each piece's shift and turn, by Gaussian elimination. Most pairs of pieces share no
    /// residual, so most row operations are skipped.
    pub fn solve(&mut self) -> impl Iterator<Item = (Point, f64)> {
        let (size, width) = (self.size, self.size + 1);
        for pivot in 0..size {
            let (own, below) = self.rows[pivot * width..].split_at_mut(width);
            let scale = 1.0 / own[pivot];
            for (index, row) in (pivot + 1..).zip(below.chunks_exact_mut(width)) {
                let factor = own[index] * scale;
                if factor != 0.0 {
                    let pairs = row[index..].iter_mut().zip(&own[index..]);
                    pairs.for_each(|(term, own)| *term -= factor * own);
                }
            }
            own[pivot] = scale;
        }
        for pivot in (0..size).rev() {
            let (above, own) = self.rows.split_at_mut(pivot * width);
            own[size] *= own[pivot];
            for row in above.chunks_exact_mut(width) {
                row[size] -= row[pivot] * own[size];
            }
        }
        self.rows.chunks_exact(3 * width).map(move |rows| {
            let [x, y, turn] = [0, 1, 2].map(|row| rows[row * width + size]);
            (Point::new(x, y), turn)
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn equations_that_agree_give_back_their_unknowns() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut triple = || [(); 3].map(|()| rng.random_range(-1.0..1.0));
        let unknowns: [[f64; 3]; 7] = [(); 7].map(|()| triple());
        let mut equations = NormalEquations::default();
        equations.reset(7, 1e-12);
        for index in 0..70 {
            let terms = [index % 7, (index + 3) % 7].map(|piece| (piece, triple()));
            let sum = |&(piece, it): &(usize, [f64; 3])| -> f64 {
                it.iter().zip(unknowns[piece]).map(|(a, b)| a * b).sum()
            };
            equations.add(&terms, terms.iter().map(sum).sum());
        }
        for ((shift, turn), [x, y, angle]) in equations.solve().zip(unknowns) {
            assert!((shift - Point::new(x, y)).length() + (turn - angle).abs() < 1e-9);
        }
    }
}

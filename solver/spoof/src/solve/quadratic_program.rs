//! A linear program over chances, with a multiple of their sum of squares added to its cost.
//!
//! An interior-point method stops a little short of the constraints, so its answer is polished:
//! moved onto those that it nearly meets.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT, ZeroConeT};

use crate::sums::{add_scaled, dot};

/// A row with less slack than this is taken to be active. Which is right shows only afterwards.
const ACTIVE_SLACKS: [f64; ATTEMPTS] = [1e-5, 1e-7, 1e-9];
pub(super) const ATTEMPTS: usize = 3;
const MAX_STEPS: usize = 500;

/// The chances, as each guess at the active rows gives them.
pub(super) type Solutions = [Vec<f64>; ATTEMPTS];

/// The first `chances` variables add up to 1, and the one after them is the round's value.
pub(super) struct Program {
    pub chances: usize,
    costs: Vec<f64>,
    /// The row, the column and the entry. Row 0 is the sum of the chances.
    entries: (Vec<usize>, Vec<usize>, Vec<f64>),
    bounds: Vec<f64>,
}

impl Program {
    pub fn new(mut costs: Vec<f64>, value_cost: f64) -> Self {
        let chances = costs.len();
        costs.push(value_cost);
        let (entries, bounds) = Default::default();
        let mut program = Self {
            chances,
            costs,
            entries,
            bounds,
        };
        program.at_most(1.0, (0..chances).map(|it| (it, 1.0)));
        (0..chances).for_each(|it| program.at_most(0.0, [(it, -1.0)]));
        program
    }

    /// A further variable, which is at least 0.
    pub fn variable(&mut self) -> usize {
        self.costs.push(0.0);
        self.at_most(0.0, [(self.costs.len() - 1, -1.0)]);
        self.costs.len() - 1
    }

    pub fn at_most(&mut self, bound: f64, terms: impl IntoIterator<Item = (usize, f64)>) {
        let row = self.bounds.len();
        (self.entries).extend(terms.into_iter().map(|(column, it)| (row, column, it)));
        self.bounds.push(bound);
    }

    /// Minimises the cost plus half of `weight` times the sum of the squared chances.
    pub fn solve(self, weight: f64) -> Option<Solutions> {
        let (count, rows) = (self.costs.len(), self.bounds.len());
        let (at_rows, at_columns, entries) = self.entries.clone();
        let diagonal = Vec::from_iter(0..self.chances);
        let squares = CscMatrix::new_from_triplets(
            count,
            count,
            diagonal.clone(),
            diagonal,
            vec![weight; self.chances],
        );
        let left = CscMatrix::new_from_triplets(rows, count, at_rows, at_columns, entries);
        let settings = DefaultSettings {
            verbose: false,
            max_iter: 100,
            tol_gap_abs: 1e-15,
            tol_gap_rel: 1e-15,
            tol_feas: 1e-14,
            static_regularization_constant: 1e-11,
            ..Default::default()
        };
        let cones = [ZeroConeT(1), NonnegativeConeT(rows - 1)];
        let mut solver =
            DefaultSolver::new(&squares, &self.costs, &left, &self.bounds, &cones, settings)
                .ok()?;
        solver.solve();
        let (found, slacks) = (&solver.solution.x, &solver.solution.s);
        let sum: f64 = found[..self.chances].iter().sum();
        let polished = |slack| self.polished(found, |row| slacks[row] < slack);
        ((sum - 1.0).abs() < 1e-6).then(|| ACTIVE_SLACKS.map(polished))
    }

    /// The chances of the point nearest to `near` at which the active rows hold exactly, by
    /// conjugate gradients on the normal equations.
    fn polished(&self, near: &[f64], is_active: impl Fn(usize) -> bool) -> Vec<f64> {
        let (rows, columns, entries) = &self.entries;
        let all = rows.iter().zip(columns).zip(entries);
        let active = all.map(|((&row, &column), &it)| (row, column, it));
        let active = Vec::from_iter(active.filter(|it| is_active(it.0)));
        let times = |point: &[f64]| {
            let mut sums = vec![0.0; self.bounds.len()];
            (active.iter()).for_each(|&(row, column, it)| sums[row] += it * point[column]);
            sums
        };
        let (mut point, mut lacks) = (near.to_vec(), self.bounds.clone());
        add_scaled(&mut lacks, &times(near), -1.0);
        let (mut direction, mut last) = (vec![0.0; near.len()], f64::INFINITY);
        for _ in 0..MAX_STEPS {
            let mut descent = vec![0.0; near.len()];
            (active.iter()).for_each(|&(row, column, it)| descent[column] += it * lacks[row]);
            let size = dot(&descent, &descent);
            if size < 1e-31 {
                break;
            }
            add_scaled(&mut descent, &direction, size / last);
            (direction, last) = (descent, size);
            let change = times(&direction);
            let step = size / dot(&change, &change);
            add_scaled(&mut point, &direction, step);
            add_scaled(&mut lacks, &change, -step);
        }
        point.truncate(self.chances);
        point
    }
}

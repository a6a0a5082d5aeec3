//! The maximum-entropy equilibrium by the method of Frank and Wolfe (1956, "An Algorithm for
//! Quadratic Programming"), with the simplex method for each step's linear program.
//!
//! A unique equilibrium is found at once, as an exact vertex. Among many, convergence can be slow.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable};
use nalgebra::{DMatrix, DVector};

use super::{ENTROPY_GAP, MAX_LEAD};

const MAX_STEPS: usize = 100;

/// `None` if the steps run out or a linear program fails.
pub(super) fn solve(leads: &DMatrix<f64>) -> Option<DVector<f64>> {
    let gradient = |mix: &DVector<f64>| mix.map(|share| -share.max(1e-12).ln());
    let mut mix = best_unbeaten_mix(leads, &DVector::zeros(leads.nrows()))?;
    for _ in 0..MAX_STEPS {
        let towards = best_unbeaten_mix(leads, &gradient(&mix))? - &mix;
        if gradient(&mix).dot(&towards) < ENTROPY_GAP {
            return Some(mix);
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            let rises = gradient(&(&mix + middle * &towards)).dot(&towards) > 0.0;
            *(if rises { &mut low } else { &mut high }) = middle;
        }
        mix += low * towards;
    }
    None
}

fn best_unbeaten_mix(leads: &DMatrix<f64>, scores: &DVector<f64>) -> Option<DVector<f64>> {
    let mut variables = ProblemVariables::new();
    let shares: Vec<Variable> = variables.add_vector(variable().min(0), leads.nrows());
    let weighted = |weights: &mut dyn Iterator<Item = &f64>| -> Expression {
        weights
            .zip(&shares)
            .map(|(&weight, &share)| weight * share)
            .sum()
    };
    let mut program = variables
        .maximise(weighted(&mut scores.iter()))
        .using(microlp);
    program.add_constraint(shares.iter().sum::<Expression>().eq(1));
    for row in leads.row_iter() {
        program.add_constraint(weighted(&mut row.iter()).leq(0));
    }
    let solution = program.solve().ok()?;
    let mix = DVector::from_fn(shares.len(), |index, _| {
        solution.value(shares[index]).max(0.0)
    });
    ((leads * &mix).max() < MAX_LEAD).then_some(mix)
}

//! Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, 2018, "Re-evaluating Evaluation"): each
//! entrant is scored against the maximum-entropy Nash equilibrium of the game of choosing an
//! entrant.
//!
//! Unlike a mean score, that does not change when weak entrants or copies are added.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable};
use nalgebra::{DMatrix, DVector};

/// The mix that no entrant beats, where `leads[(a, b)]` is what `a` gains on `b` in a game. Of
/// several, the one with the most entropy, by Frank–Wolfe steps. `None` if the solver fails.
pub(crate) fn nash_mix(leads: &DMatrix<f64>) -> Option<DVector<f64>> {
    let gradient = |mix: &DVector<f64>| mix.map(|share| -share.max(1e-12).ln());
    let mut mix = best_unbeaten_mix(leads, &DVector::zeros(leads.nrows()))?;
    for _ in 0..100 {
        let towards = best_unbeaten_mix(leads, &gradient(&mix))? - &mix;
        if gradient(&mix).dot(&towards) < 1e-7 {
            break;
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            let rises = gradient(&(&mix + middle * &towards)).dot(&towards) > 0.0;
            *(if rises { &mut low } else { &mut high }) = middle;
        }
        mix += low * towards;
    }
    Some(mix.map(|share| if share < 1e-9 { 0.0 } else { share }))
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
    ((leads * &mix).max() < 1e-6).then_some(mix)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn copies_share_their_weight_and_a_weakling_gets_none() {
        // Rock, paper, two scissors, and one that loses to all.
        let beats =
            |a: usize, b: usize| f64::from(a < 4 && (b == 4 || (b.min(2) + 1) % 3 == a.min(2)));
        let mix = nash_mix(&DMatrix::from_fn(5, 5, |a, b| beats(a, b) - beats(b, a))).unwrap();
        let expected = DVector::from_row_slice(&[2.0, 2.0, 1.0, 1.0, 0.0]) / 6.0;
        assert!((&mix - expected).amax() < 1e-4, "{mix}");
    }

    #[test]
    fn nobody_beats_the_mix_of_a_random_field() {
        let mut rng = crate::BotRng::new(1);
        for size in 2..30 {
            let results = DMatrix::from_fn(size, size, |_, _| f64::from(rng.random_range(0..9)));
            let leads = (&results - results.transpose()) / 8.0;
            let mix = nash_mix(&leads).unwrap();
            assert!((mix.sum() - 1.0).abs() < 1e-6 && (leads * mix).max() < 1e-6);
        }
    }
}

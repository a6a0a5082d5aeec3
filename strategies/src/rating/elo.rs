//! Ratings on the Elo scale, by maximum likelihood in the model of Bradley and Terry (1952, "Rank
//! Analysis of Incomplete Block Designs: I. The Method of Paired Comparisons").
//!
//! `wins[(a, b)]` is how often `a` finished ahead of `b`.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::interval::{Z, student};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each entrant is also credited with this many drawn games, spread over its rivals, which
/// keeps the ratings finite when one wins or loses everything.
const PRIOR_GAMES: f64 = 1.0;

/// The share of games that a lead of `elo` is worth.
pub(crate) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// The ratings, with a mean of 0. The likelihood is maximised by Newton's method.
pub(crate) fn bradley_terry(wins: &DMatrix<f64>) -> DVector<f64> {
    let mut strengths: DVector<f64> = DVector::zeros(wins.nrows());
    for _ in 0..200 {
        let Some((gradient, information)) = likelihood(wins, &strengths) else {
            break;
        };
        let step = information.solve(&gradient);
        strengths += &step / step.amax().max(1.0);
        if step.amax() < 1e-12 {
            break;
        }
    }
    strengths * ELO_PER_LOGIT
}

/// The gradient of the log-likelihood, and the factored Fisher information. That has 1 added to
/// every entry to fix the mean rating, which the likelihood leaves free.
fn likelihood(
    wins: &DMatrix<f64>,
    strengths: &DVector<f64>,
) -> Option<(DVector<f64>, Cholesky<f64, Dyn>)> {
    let count = wins.nrows();
    let wins = wins.add_scalar(PRIOR_GAMES / 2.0 / (count - 1) as f64);
    let mut information = DMatrix::from_element(count, count, 1.0);
    let mut gradient = DVector::zeros(count);
    for a in 0..count {
        for b in (0..count).filter(|&b| b != a) {
            // Computed separately, since 1 - p loses all its precision when p is near 1.
            let lead = strengths[a] - strengths[b];
            let [upset, expected] = [lead, -lead].map(|lead| 1.0 / (1.0 + lead.exp()));
            gradient[a] += wins[(a, b)] * upset - wins[(b, a)] * expected;
            let weight = (wins[(a, b)] + wins[(b, a)]) * upset * expected;
            information[(a, a)] += weight;
            information[(a, b)] -= weight;
        }
    }
    Some((gradient, information.cholesky()?))
}

/// Half the width of each rating's 95% interval, from the Fisher information.
///
/// That assumes independent comparisons, which is false within one game and among a learner's
/// games. So if `batches` that add up to `wins` are given, it is widened to their jackknife
/// estimate.
pub(crate) fn elo_margins(wins: &DMatrix<f64>, batches: &[DMatrix<f64>]) -> DVector<f64> {
    let count = wins.nrows();
    let strengths = bradley_terry(wins) / ELO_PER_LOGIT;
    let mut margins = DVector::zeros(count);
    if let Some((_, information)) = likelihood(wins, &strengths) {
        let variances = information
            .inverse()
            .diagonal()
            .add_scalar(-1.0 / (count * count) as f64);
        margins = variances.map(|variance| Z * ELO_PER_LOGIT * variance.max(0.0).sqrt());
    }
    if batches.len() > 1 {
        let without: Vec<_> = batches
            .iter()
            .map(|batch| bradley_terry(&(wins - batch)))
            .collect();
        let spread = DMatrix::from_columns(&without).column_variance();
        let scale = student(batches.len()) * ((batches.len() - 1) as f64).sqrt();
        margins = margins.sup(&spread.map(|variance| scale * variance.max(0.0).sqrt()));
    }
    margins
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_recover_the_strengths_behind_the_wins() {
        let elo = DVector::from_row_slice(&[-150.0, 50.0, 100.0]);
        let wins = DMatrix::from_fn(3, 3, |a, b| 1e8 * score_of_elo(elo[a] - elo[b]));
        assert!((bradley_terry(&wins) - elo).amax() < 1e-3);
    }

    #[test]
    fn an_even_match_has_the_binomial_margin() {
        // The gap has a standard error of 2 / √games logits, and each rating half of that.
        let margins = elo_margins(&DMatrix::from_row_slice(2, 2, &[0.0, 5e3, 5e3, 0.0]), &[]);
        assert!(
            (margins[0] - Z * ELO_PER_LOGIT / 100.0).abs() < 1e-3,
            "{margins}"
        );
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let wins = DMatrix::from_row_slice(2, 2, &[0.0, 1e9, 0.0, 0.0]);
        let found = bradley_terry(&wins);
        assert!(found[0] > 1000.0 && found[0] < 3000.0 && found.sum().abs() < 1e-3);
        assert!((100.0..1000.0).contains(&elo_margins(&wins, &[])[0]));
    }
}

//! Intervals and ratings.

use nalgebra::{DMatrix, DVector};

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;
/// Each entrant is also credited with this many drawn games, spread over its rivals, which
/// keeps the ratings finite when one wins or loses everything.
const PRIOR_GAMES: f64 = 1.0;

/// Wilson's 95% interval for a mean of `games` independent values between 0 and 1.
///
/// It assumes the largest variance that such a mean can have, so it is on the safe side when
/// values are shared or tables differ.
pub(crate) fn wilson_interval(mean: f64, games: u64) -> [f64; 2] {
    let pull = Z * Z / games as f64;
    let spread = (pull * mean * (1.0 - mean) + pull * pull / 4.0).sqrt();
    let end = |sign: f64| (mean + pull / 2.0 + sign * spread) / (1.0 + pull);
    [end(-1.0).clamp(0.0, mean), end(1.0).clamp(mean, 1.0)]
}

/// Bradley–Terry ratings on the Elo scale, with a mean of 0. `wins[(a, b)]` is how often `a`
/// finished ahead of `b`. The likelihood is maximised by Newton's method.
pub(crate) fn bradley_terry(wins: &DMatrix<f64>) -> Vec<f64> {
    let count = wins.nrows();
    let wins = wins.add_scalar(PRIOR_GAMES / 2.0 / (count - 1) as f64);
    let mut strengths: DVector<f64> = DVector::zeros(count);
    for _ in 0..200 {
        // The constant term pins the mean, which the likelihood leaves free.
        let mut curvature = DMatrix::from_element(count, count, 1.0);
        let mut slope = DVector::zeros(count);
        for (a, b) in (0..count)
            .flat_map(|a| (0..count).map(move |b| (a, b)))
            .filter(|(a, b)| a != b)
        {
            // Each worked out on its own, since one less the other is all rounding in a rout.
            let lead = strengths[a] - strengths[b];
            let [upset, expected] = [lead, -lead].map(|lead| 1.0 / (1.0 + lead.exp()));
            slope[a] += wins[(a, b)] * upset - wins[(b, a)] * expected;
            let weight = (wins[(a, b)] + wins[(b, a)]) * upset * expected;
            curvature[(a, a)] += weight;
            curvature[(a, b)] -= weight;
        }
        let Some(factors) = curvature.cholesky() else {
            break;
        };
        let step = factors.solve(&slope);
        strengths += &step / step.amax().max(1.0);
        if step.amax() < 1e-12 {
            break;
        }
    }
    strengths
        .iter()
        .map(|strength| strength * 400.0 / std::f64::consts::LN_10)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_a_textbook_value() {
        let [low, high] = wilson_interval(0.5, 100);
        assert!((low - 0.4038).abs() < 1e-4 && (high - 0.5962).abs() < 1e-4);
        assert_eq!(wilson_interval(0.0, 10)[0], 0.0);
    }

    #[test]
    fn ratings_recover_the_strengths_behind_the_wins() {
        let elo = [-150.0, 50.0, 100.0];
        let wins = DMatrix::from_fn(3, 3, |a, b| {
            1e8 / (1.0 + 10f64.powf((elo[b] - elo[a]) / 400.0))
        });
        let found = bradley_terry(&wins);
        assert!(
            found
                .iter()
                .zip(elo)
                .all(|(found, elo)| (found - elo).abs() < 1e-3),
            "{found:?}"
        );
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let found = bradley_terry(&DMatrix::from_row_slice(2, 2, &[0.0, 1e9, 0.0, 0.0]));
        assert!(found[0] > 1000.0 && found[0] < 3000.0 && (found[0] + found[1]).abs() < 1e-3);
    }
}

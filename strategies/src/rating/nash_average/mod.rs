//! Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, 2018, "Re-evaluating Evaluation"): each
//! entrant is scored against the maximum-entropy Nash equilibrium of the game of choosing an
//! entrant.
//!
//! Unlike a mean score, that does not change when weak entrants or copies are added.

mod barrier;
mod frank_wolfe;

use nalgebra::{DMatrix, DVector};

/// A mix is accepted if no entrant leads it by `MAX_LEAD`, and no equilibrium has more entropy by
/// `ENTROPY_GAP`.
const MAX_LEAD: f64 = 1e-6;
const ENTROPY_GAP: f64 = 1e-7;
/// The simplex library takes no limit on its pivots, so it is given only fields up to this size.
const SIMPLEX_ENTRANTS: usize = 64;

/// The mix that no entrant beats, where `leads[(a, b)]` is what `a` gains on `b` in a game. Of
/// several, the one with the most entropy. `None` if that is not found within the budget of steps.
pub(crate) fn nash_mix(leads: &DMatrix<f64>) -> Option<DVector<f64>> {
    let mix = (leads.nrows() <= SIMPLEX_ENTRANTS)
        .then(|| frank_wolfe::solve(leads))
        .flatten()
        .or_else(|| barrier::solve(leads))?;
    Some(mix.map(|share| if share < 1e-9 { 0.0 } else { share }))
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

    /// Leads from ten games a pair, among the fraction `met` of the pairs. Entrants `kinds` apart
    /// are copies, and `skill` is the lead of the strongest kind over the weakest.
    fn field(size: usize, kinds: usize, met: f64, skill: f64, seed: u64) -> DMatrix<f64> {
        let mut rng = crate::BotRng::new(seed);
        let upper = DMatrix::from_fn(kinds, kinds, |a, b| {
            let chance = (1.0 + skill * (a as f64 - b as f64) / kinds as f64) / 2.0;
            let wins = (0..10).filter(|_| rng.random_bool(chance)).count();
            f64::from(a < b && rng.random_bool(met)) * (wins as f64 / 5.0 - 1.0)
        });
        let leads = &upper - upper.transpose();
        DMatrix::from_fn(size, size, |a, b| leads[(a % kinds, b % kinds)])
    }

    #[test]
    fn the_two_methods_agree() {
        let mut compared = 0;
        for seed in 0..150 {
            let size = 2 + seed % 17;
            let (met, skill) = ([1.0, 0.5, 0.2][seed % 3], [0.0, 0.9][seed % 2]);
            let leads = field(size, size - seed % 5 % size, met, skill, seed as u64);
            let mix = barrier::solve(&leads).unwrap();
            if let Some(expected) = frank_wolfe::solve(&leads) {
                assert!((&mix - &expected).amax() < 1e-4, "{mix} {expected}");
                compared += 1;
            }
        }
        assert!(compared >= 100, "{compared}");
    }

    #[test]
    fn the_largest_fields_are_solved_within_the_budget() {
        for (kinds, met, skill) in [(256, 0.03, 0.3), (256, 1.0, 0.0), (32, 1.0, 0.9)] {
            let leads = field(256, kinds, met, skill, 1);
            let mix = nash_mix(&leads).unwrap();
            assert!((mix.sum() - 1.0).abs() < 1e-7 && (leads * &mix).max() < 1e-7);
            assert!((0..256).all(|entrant| (mix[entrant] - mix[entrant % kinds]).abs() < 1e-8));
        }
    }

    #[test]
    fn a_spent_budget_gives_no_mix_and_never_a_wrong_one() {
        let leads = field(40, 40, 0.1, 0.3, 2);
        let expected = barrier::solve(&leads).unwrap();
        assert_eq!(barrier::solve_within(&leads, 0), None);
        for mix in (1..6).filter_map(|steps| barrier::solve_within(&leads, steps)) {
            assert!((mix - &expected).amax() < 1e-4);
        }
    }
}

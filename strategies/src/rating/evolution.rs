//! Evolutionary rankings: α-Rank (Omidshafiei and others, 2019, "α-Rank: Multi-Agent Evaluation by
//! Evolution") and the replicator dynamics (Taylor and Jonker, 1978, "Evolutionary Stable
//! Strategies and Game Dynamics").
//!
//! `leads[(a, b)]` is the mean payoff of `a` against `b`.

use nalgebra::{DMatrix, DVector};

/// Alpha-rank's population size and strength of selection.
const POPULATION: f64 = 50.0;
const SELECTION: f64 = 5.0;
/// The replicator dynamics are recorded at times 0 to this, with `STEPS` steps in each unit.
const GENERATIONS: usize = 100;
const STEPS: usize = 20;

/// Single-population α-Rank: the stationary distribution of the Markov chain in which one entrant
/// holds the whole population until a single mutant of another reaches fixation.
pub(crate) fn alpha_rank(leads: &DMatrix<f64>) -> DVector<f64> {
    let fixation_probability = |mutant: usize, resident: usize| {
        let edge = SELECTION * (leads[(mutant, resident)] - leads[(resident, mutant)]);
        match edge.abs() < 1e-12 {
            true => 1.0 / POPULATION,
            false => (-edge).exp_m1() / (-POPULATION * edge).exp_m1(),
        }
    };
    let count = leads.nrows();
    let mut transition_rates = DMatrix::from_fn(count, count, fixation_probability);
    transition_rates.set_diagonal(&(transition_rates.diagonal() - transition_rates.row_sum_tr()));
    // One balance equation is redundant, so it is replaced by the shares summing to 1.
    transition_rates.fill_row(0, 1.0);
    let only_first = DVector::from_fn(count, |row, _| f64::from(row == 0));
    let shares = transition_rates
        .lu()
        .solve(&only_first)
        .expect("every entrant can replace every other");
    shares.map(|share| if share < 1e-12 { 0.0 } else { share.min(1.0) })
}

/// Each entrant's share of a population that starts even, at times 0, 1, 2, ..., when every share
/// grows at the rate of its lead over the population.
pub(crate) fn replicator_dynamics(leads: &DMatrix<f64>) -> Vec<DVector<f64>> {
    let grown = |shares: &DVector<f64>, among: &DVector<f64>, time: f64| {
        let weights = shares.component_mul(&(leads * among * time).map(f64::exp));
        &weights / weights.sum()
    };
    // The midpoint rule, since Euler's would turn closed orbits into spirals.
    let step = |shares: DVector<f64>, _| {
        let time = 1.0 / STEPS as f64;
        grown(&shares, &grown(&shares, &shares, time / 2.0), time)
    };
    let even = DVector::from_element(leads.nrows(), 1.0 / leads.nrows() as f64);
    let next = |shares: &DVector<f64>| Some((0..STEPS).fold(shares.clone(), step));
    std::iter::successors(Some(even), next)
        .take(GENERATIONS + 1)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel(lead: f64) -> DMatrix<f64> {
        DMatrix::from_row_slice(2, 2, &[0.0, lead, -lead, 0.0])
    }

    #[test]
    fn two_entrants_follow_the_closed_forms() {
        let ranks = alpha_rank(&duel(0.002));
        let odds = ((POPULATION - 1.0) * SELECTION * 0.004).exp();
        assert!((ranks[0] / ranks[1] - odds).abs() < 1e-9, "{ranks}");
        assert_eq!(alpha_rank(&duel(-1.0)).as_slice(), [0.0, 1.0]);
        let logistic = 1.0 / (1.0 + (-0.05 * 40.0f64).exp());
        assert!((replicator_dynamics(&duel(0.05))[40][0] - logistic).abs() < 1e-9);
    }

    #[test]
    fn a_cycle_is_ranked_evenly_and_orbits() {
        let mut leads =
            DMatrix::from_row_slice(3, 3, &[0., -0.3, 0.3, 0.3, 0., -0.3, -0.3, 0.3, 0.]);
        assert!(alpha_rank(&leads).add_scalar(-1.0 / 3.0).amax() < 1e-9);
        (leads[(0, 1)], leads[(1, 0)]) = (-0.6, 0.6);
        // The product of the shares, each to the power of its equilibrium weight, is conserved.
        let invariant = |shares: &DVector<f64>| shares[0] * shares[1] * shares[2] * shares[2];
        let path = replicator_dynamics(&leads);
        assert!((invariant(&path[100]) / invariant(&path[0]) - 1.0).abs() < 1e-4);
        assert!((&path[10] - &path[0]).amax() > 0.05);
    }
}

//! Counterfactual regret minimisation, or CFR (Zinkevich, Johanson, Bowling and Piccione, 2007,
//! "Regret Minimization in Games with Incomplete Information"). [`update`] has the variants.
//!
//! With three or more players CFR need not converge, and its exploitability can rise again. So that
//! is measured often, and the least exploitable strategy seen is returned.

mod external_sampling;
mod lanes;
mod seat;
mod traversal;
mod tree;
mod update;

pub(super) use external_sampling::solve as solve_sampled;

use super::subgame::{Candidate, Subgame};
use crate::state::BySeat;
use crate::{CfrVariant, RoundPolicy};
use traversal::Traversal;
use tree::{Strategy, Tree};
use update::{Parameters, Update};

/// The iterations between measurements of the current strategy, each of which costs a traversal.
const MEASURE_EVERY: u64 = 10;
/// The iterations of a [`Run::Rough`].
const ROUGH_ITERATIONS: u64 = 400;

/// What a run is for, which decides its length.
#[derive(Clone, Copy)]
pub(super) enum Run {
    /// One of a series that get longer and closer with each sweep.
    Staged,
    /// Meeting a loose target at once.
    Rough,
}

/// Runs CFR from the strategy `start`. Returns the best strategy seen, and the iterations taken.
pub(super) fn solve(
    subgame: &Subgame,
    variant: CfrVariant,
    run: Run,
    start: &[&RoundPolicy],
) -> (Candidate, u64) {
    let budget = match (run, variant) {
        (Run::Rough, CfrVariant::Predictive) => ROUGH_ITERATIONS,
        _ => subgame.iteration_budget(20),
    };
    let parameters = Parameters::for_sweep(subgame.sweep, &mut subgame.rng());
    // Symmetry halves the work, and leaves the iterates fewer ways to cycle.
    let mut trainer = Trainer::new(subgame, start, variant == CfrVariant::Predictive);
    trainer.traverse(None);
    let (mut best_gain, mut best) = (f64::INFINITY, None);
    let mut iteration = 0;
    loop {
        iteration += 1;
        let update = Update {
            variant,
            iteration,
            parameters,
            seat: None,
        };
        let is_measured = iteration % MEASURE_EVERY == 0;
        let is_last = is_measured && (iteration >= budget || (subgame.should_stop)());
        if update.averages() {
            // Alternating updates: the average converges much faster than with simultaneous ones.
            for seat in (0..subgame.cycle[0].players()).map(Some) {
                trainer.traverse(Some(Update { seat, ..update }));
            }
            if is_last || (is_measured && (iteration / MEASURE_EVERY).is_power_of_two()) {
                let average = subgame.evaluate(trainer.export(Strategy::Average));
                if average.gain < best_gain {
                    (best_gain, best) = (average.gain, Some(average));
                }
            }
        } else {
            trainer.traverse(Some(update));
            let gain = is_measured.then(|| trainer.traverse(None));
            if let Some(gain) = gain.filter(|&gain| gain < best_gain || iteration == MEASURE_EVERY)
            {
                best_gain = if gain.is_nan() { f64::MAX } else { gain };
                trainer.rounds.iter_mut().for_each(|(tree, _)| tree.save());
            }
        }
        if is_last || best_gain <= subgame.target {
            let saved = || subgame.evaluate(trainer.export(Strategy::Saved));
            return (best.unwrap_or_else(saved), iteration);
        }
    }
}

/// The rounds of a cycle, trained side by side.
struct Trainer<'a> {
    subgame: &'a Subgame<'a>,
    rounds: Vec<(Tree, Traversal)>,
    /// Each seat's probability of winning each round: under the current strategy, or for the
    /// averaging variants a running average.
    wins: Vec<BySeat>,
    after_draw: Vec<BySeat>,
}

impl<'a> Trainer<'a> {
    fn new(subgame: &'a Subgame<'a>, start: &[&RoundPolicy], is_symmetric: bool) -> Self {
        let prepare = |round: &&RoundPolicy| {
            let tree = Tree::new(round, is_symmetric);
            let traversal = Traversal::new(&tree, subgame.game.rules.calls);
            (tree, traversal)
        };
        Self {
            subgame,
            rounds: start.iter().map(prepare).collect(),
            wins: vec![BySeat::default(); start.len()],
            after_draw: subgame.even_draw_values(),
        }
    }

    /// Traverses every round, and updates the values of a draw. Without an `update`, it returns an
    /// estimate of the cycle's NashConv.
    fn traverse(&mut self, update: Option<Update>) -> f64 {
        let averaging = update.filter(|update| update.averages());
        let weight = averaging.map_or(1.0, |update| 2.0 / (update.iteration + 1) as f64);
        let (mut gain, mut decided) = (0.0, 0.0);
        for (index, (tree, traversal)) in self.rounds.iter_mut().enumerate() {
            let result = traversal.traverse(
                tree,
                &self.subgame.payoffs[index].won,
                &self.after_draw[index],
                update,
            );
            for (kept, win) in self.wins[index].iter_mut().zip(result.wins) {
                *kept = (1.0 - weight) * *kept + weight * win;
            }
            gain += result.gain;
            decided += result.wins.iter().sum::<f64>();
        }
        self.after_draw = self.subgame.draw_values(&self.wins);
        // A draw repeats the round, so the gain is earned 1 / `decided` times on average.
        if self.subgame.payoffs[0].drawn.is_some() {
            gain
        } else {
            gain / decided
        }
    }

    fn export(&self, which: Strategy) -> Vec<RoundPolicy> {
        self.rounds
            .iter()
            .map(|(tree, _)| tree.export(which))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::evaluate::round::RoundEvaluator;
    use crate::game::ByWinner;
    use crate::solve::initial_policy;
    use crate::sums::dot;
    use crate::{Calls, State};

    #[test]
    fn a_traversal_measures_what_the_exact_evaluator_does() {
        let mut rng = ChaCha8Rng::seed_from_u64(5);
        for case in 0..120 {
            let (players, rule) = (2 + case % 3, [Calls::Any, Calls::Possible][case % 2]);
            let most = if case % 5 == 0 {
                [20, 9, 5][players - 2]
            } else {
                3
            };
            let tokens = Vec::from_iter((0..players).map(|_| rng.random_range(1..=most)));
            let state = State::new(&tokens).unwrap().starred(case % 11 == 0);
            let payoffs: ByWinner = std::array::from_fn(|_| std::array::from_fn(|_| rng.random()));
            let mut tree = Tree::new(&initial_policy::round(state, rule), case % 7 > 1);
            let mut traversal = Traversal::new(&tree, rule);
            let mut traverse = |tree: &mut Tree, update| {
                traversal.traverse(tree, &payoffs, &BySeat::default(), update)
            };
            for iteration in 1..=rng.random_range(1..30) {
                let update = Update {
                    variant: CfrVariant::Predictive,
                    iteration,
                    parameters: Parameters::for_sweep(0, &mut rng),
                    seat: None,
                };
                traverse(&mut tree, Some(update));
            }
            let found = traverse(&mut tree, None);
            tree.save();
            let round = tree.export(Strategy::Saved);
            assert!(round == tree.export(Strategy::Current) && round.obeys(rule));
            let mut exact = RoundEvaluator::new(&round, rule);
            let wins = exact.win_chances();
            let gain = |seat: usize| {
                exact.best_response(seat, &payoffs[seat], 0.0).payoff - dot(&wins, &payoffs[seat])
            };
            assert!(
                (found.gain - (0..players).map(gain).sum::<f64>()).abs() < 1e-5,
                "{state}"
            );
            for (found, expected) in found.wins.iter().zip(wins) {
                assert!((found - expected).abs() < 1e-6, "{state}");
            }
        }
    }
}

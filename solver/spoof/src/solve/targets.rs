//! Splitting the whole game's NashConv target among its states.

use rustc_hash::FxHashMap;

use crate::evaluate::round::RoundEvaluator;
use crate::game::{GameGraph, call_probabilities};
use crate::{Policy, State};

/// A best response may steer towards states that the policy avoids. So each level's states share
/// this much extra probability of being reached. The value is heuristic.
const UNIFORM_WEIGHT: f64 = 0.2;
/// A state's target is proportional to this power of its cost divided by its probability. If
/// NashConv fell exactly in inverse proportion to the work done, 0.5 would minimise the total work.
/// The value is heuristic.
const COST_EXPONENT: f64 = 0.4;

/// The NashConv to allow in each cycle, by its first state.
///
/// The whole game's NashConv is about the sum of the states' own, each weighted by its probability
/// of being reached. So states that are rare or costly to solve are allowed more.
pub(super) fn by_cycle(game: &GameGraph, policy: &Policy, whole: f64) -> FxHashMap<State, f64> {
    let mut arrivals = FxHashMap::from_iter([(game.rules.start, 1.0)]);
    let (mut targets, mut total) = (FxHashMap::default(), 0.0);
    for level in game.levels.iter().rev() {
        for cycle in level {
            let chance: f64 = cycle.iter().filter_map(|state| arrivals.get(state)).sum();
            let rounds = cycle.iter().filter_map(|&state| policy.round(state));
            let wins: Vec<_> = rounds
                .map(|round| RoundEvaluator::new(round, game.rules.calls).win_chances())
                .collect();
            let decided = wins
                .as_flattened()
                .iter()
                .sum::<f64>()
                .max(f64::MIN_POSITIVE);
            let laps = if cycle[0].is_starred() {
                1.0
            } else {
                decided.recip()
            };
            for (&state, wins) in cycle.iter().zip(&wins) {
                for (winner, win) in wins[..state.players()].iter().enumerate() {
                    if let Some(next) = game.rules.after_round(state, Some(winner)).next() {
                        *arrivals.entry(next).or_default() += chance * win * laps;
                    }
                }
            }
            if let Some(next) = game.rules.after_round(cycle[0], None).next()
                && cycle[0].is_starred()
            {
                arrivals.insert(next, (1.0 - decided).max(0.0));
            }
            let weight = chance + UNIFORM_WEIGHT / level.len() as f64;
            let cost: f64 = cycle
                .iter()
                .map(|&state| call_probabilities(state).sqrt())
                .sum();
            let share = (cost / weight).powf(COST_EXPONENT);
            targets.insert(cycle[0], share);
            total += weight * share;
        }
    }
    targets
        .values_mut()
        .for_each(|share| *share *= whole / total);
    targets
}

//! Sharing the whole game's target among its states.

use rustc_hash::FxHashMap;

use crate::evaluate::round::Analysis;
use crate::game::{Game, call_probabilities};
use crate::{Policy, State};

/// A best response may steer towards states that the policy avoids, so each level's states are
/// taken to share this much more chance evenly.
const STEERING: f64 = 0.2;
/// If a state's gain falls about in inverse proportion to the work done on it, the least work in
/// all is done when its target goes as this power of its cost over its chance.
const BALANCE: f64 = 0.4;

/// The gain to allow in each cycle, by its first state.
///
/// The whole game's gain is about the sum of the states' gains, each weighted by its chance of
/// arising, so states that are rare or dear are allowed more.
pub(super) fn by_cycle(game: &Game, policy: &Policy, whole: f64) -> FxHashMap<State, f64> {
    let mut arrivals = FxHashMap::from_iter([(game.rules.start, 1.0)]);
    let (mut targets, mut total) = (FxHashMap::default(), 0.0);
    for level in game.levels.iter().rev() {
        for cycle in level {
            let chance: f64 = cycle.iter().filter_map(|state| arrivals.get(state)).sum();
            let rounds = cycle.iter().filter_map(|&state| policy.round(state));
            let wins: Vec<_> = rounds
                .map(|round| Analysis::new(round, game.rules.calls).win_chances())
                .collect();
            let decided = wins
                .as_flattened()
                .iter()
                .sum::<f64>()
                .max(f64::MIN_POSITIVE);
            for (&state, wins) in cycle.iter().zip(&wins) {
                for (winner, win) in wins[..state.players()].iter().enumerate() {
                    if let Some(next) = game.rules.after_round(state, Some(winner)).next() {
                        *arrivals.entry(next).or_default() += chance * win / decided;
                    }
                }
            }
            let weight = chance + STEERING / level.len() as f64;
            let cost: f64 = cycle
                .iter()
                .map(|&state| call_probabilities(state).sqrt())
                .sum();
            let share = (cost / weight).powf(BALANCE);
            targets.insert(cycle[0], share);
            total += weight * share;
        }
    }
    targets
        .values_mut()
        .for_each(|share| *share *= whole / total);
    targets
}

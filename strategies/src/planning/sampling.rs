//! Drawing actions at random.

use parlor_spoof::{CallSet, State};
use rand::RngExt;

use crate::{BotRng, View};

pub(crate) fn uniform_fist(view: &View, rng: &mut BotRng) -> u8 {
    uniform_hand(view.state, view.position, rng)
}

#[inline]
pub(crate) fn uniform_hand(state: State, position: usize, rng: &mut BotRng) -> u8 {
    let least = u8::from(state.is_starred());
    least + rng.up_to(state.tokens()[position] - least)
}

/// True with a probability of `times` percent.
pub(crate) fn percent(times: u32, rng: &mut BotRng) -> bool {
    rng.random_range(0..100) < times
}

/// The calls with the highest `score`.
pub(crate) fn best_calls<M: Ord>(calls: CallSet, score: impl Fn(u8) -> M) -> CallSet {
    let best = calls.iter().map(&score).max();
    (calls.iter().filter(|&call| Some(score(call)) == best)).collect()
}

/// Samples an action by its probability. What rounding leaves over goes to the last that has a
/// chance.
pub(crate) fn draw(chances: impl IntoIterator<Item = (u8, f64)>, rng: &mut BotRng) -> u8 {
    let (mut left, mut drawn) = (rng.random::<f64>(), 0);
    for (action, chance) in chances.into_iter().filter(|&(_, chance)| chance > 0.0) {
        (left, drawn) = (left - chance, action);
        if left < 0.0 {
            break;
        }
    }
    drawn
}

/// Scales weights to sum to 1, unless all are 0. Returns their sum before.
pub(crate) fn normalise(weights: &mut [f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    if sum > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= sum);
    }
    sum
}

/// Adds `weight` to `chances`, shared equally among `actions`.
pub(crate) fn add_uniform(actions: CallSet, weight: f64, chances: &mut [f64]) {
    let share = weight / actions.len() as f64;
    (actions.iter()).for_each(|action| chances[usize::from(action)] += share);
}

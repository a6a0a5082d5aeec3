//! Exact values and best responses over the whole game.

pub(crate) mod draws;
pub(crate) mod followers;
mod leaks;
pub(crate) mod round;

use rayon::prelude::*;

use crate::game::{Game, Stakes, ValueTable};
use crate::state::BySeat;
use crate::{Policy, PolicyError, RoundPolicy, Rules, State};
pub use leaks::{Leak, leaks};
use round::Analysis;

/// What a policy is worth, and what it gives away.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each seat's value when everyone follows the policy, opener first.
    pub values: Vec<f64>,
    /// The most that each seat can get by playing otherwise while the others follow the policy.
    pub best_response_values: Vec<f64>,
    /// The sum over seats of that gain. It is 0 exactly at an equilibrium.
    pub nash_conv: f64,
    /// The values from every state that the game can reach, the fullest first.
    pub states: Vec<StateValues>,
}

/// The values from one state onwards, in calling order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateValues {
    /// The tokens.
    pub state: State,
    /// Each seat's value under the policy.
    pub values: Vec<f64>,
    /// Each seat's value with a best response to the policy.
    pub best_response_values: Vec<f64>,
}

/// Computes a policy's values and best responses under `rules`, with no sampling.
///
/// The others' play depends on the state alone, so a deviating player faces a Markov decision
/// process, and no strategy with memory can do better than the one found here.
pub fn evaluate(rules: &Rules, policy: &Policy) -> Result<Evaluation, PolicyError> {
    policy.check(rules)?;
    Ok(evaluate_checked(&Game::new(rules)?, policy))
}

/// What each result of the first round is worth to each seat, if all follow `policy` afterwards:
/// the stakes, and the value of a draw.
pub(crate) fn first_round_stakes(
    rules: &Rules,
    policy: &Policy,
) -> Result<(Stakes, BySeat), PolicyError> {
    policy.check(rules)?;
    let game = Game::new(rules)?;
    let (mut values, mut first) = (ValueTable::default(), Default::default());
    for cycle in game.levels.iter().flatten() {
        let rounds = cycle.iter().filter_map(|&state| policy.round(state));
        let wins: Vec<BySeat> = rounds
            .map(|round| Analysis::new(round, rules.calls).win_chances())
            .collect();
        let stakes = game.stakes(cycle, &values);
        let cycle_values = draws::values_from_wins(&game, cycle, &wins, &stakes);
        if let Some(index) = cycle.iter().position(|&state| state == rules.start) {
            first = (stakes[index], game.draw_values(cycle, &cycle_values)[index]);
        }
        values.extend(cycle.iter().copied().zip(cycle_values));
    }
    Ok(first)
}

/// For a policy that is known to cover `game`.
pub(crate) fn evaluate_checked(game: &Game, policy: &Policy) -> Evaluation {
    let (mut values, mut best) = (ValueTable::default(), ValueTable::default());
    for level in &game.levels {
        let results: Vec<_> = (level.par_iter())
            .map(|cycle| {
                let round = |&state| policy.round(state).expect("the policy covers the game");
                let rounds: Vec<&RoundPolicy> = cycle.iter().map(round).collect();
                let [stakes, response_stakes] =
                    [&values, &best].map(|table| game.stakes(cycle, table));
                draws::values_and_responses(game, &rounds, &stakes, &response_stakes)
            })
            .collect();
        for (cycle, [cycle_values, cycle_best]) in level.iter().zip(results) {
            values.extend(cycle.iter().copied().zip(cycle_values));
            best.extend(cycle.iter().copied().zip(cycle_best));
        }
    }
    let of_state = |state: State| StateValues {
        state,
        values: values[&state][..state.players()].to_vec(),
        best_response_values: best[&state][..state.players()].to_vec(),
    };
    let start = of_state(game.rules.start);
    let gains = start.best_response_values.iter().zip(&start.values);
    Evaluation {
        // Rounding can put a best response an ulp below the policy's own value.
        nash_conv: gains.map(|(best, value)| (best - value).max(0.0)).sum(),
        values: start.values,
        best_response_values: start.best_response_values,
        states: game.states().rev().map(of_state).collect(),
    }
}

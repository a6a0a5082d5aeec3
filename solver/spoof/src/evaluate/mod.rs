//! Exact values, best responses and exploitability over the whole game, by backward induction.
//!
//! NashConv is the sum over the players of what a best response gains (Lanctot and others, 2017, "A
//! Unified Game-Theoretic Approach to Multiagent Reinforcement Learning"). Exploitability is its
//! mean over the players.

pub(crate) mod draws;
mod leaks;
pub(crate) mod round;
pub(crate) mod win_tables;

use rayon::prelude::*;

use crate::game::{GameGraph, Payoffs, ValueTable};
use crate::state::BySeat;
use crate::{Policy, PolicyError, RoundPolicy, Rules, State};
pub use leaks::{Leak, leaks};
use round::RoundEvaluator;

/// A policy's values, and how exploitable it is.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Evaluation {
    /// Each seat's value when everyone follows the policy, opener first.
    pub values: Vec<f64>,
    /// The most that each seat can get by playing otherwise while the others follow the policy.
    pub best_response_values: Vec<f64>,
    /// NashConv: the sum over seats of the best-response value less the policy's value. It is 0
    /// exactly at a Nash equilibrium. See also [`exploitability`](Self::exploitability).
    pub nash_conv: f64,
    /// The values from every state that the game can reach, those with the most tokens first.
    pub states: Vec<StateValues>,
}

impl Evaluation {
    /// What a best response gains on average over the seats: NashConv divided by the number of
    /// players, as OpenSpiel defines it.
    pub fn exploitability(&self) -> f64 {
        self.nash_conv / self.values.len() as f64
    }
}

/// The values from one state onwards, in calling order.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StateValues {
    /// The tokens.
    pub state: State,
    /// Each seat's value under the policy.
    pub values: Vec<f64>,
    /// Each seat's value with a best response to the policy.
    pub best_response_values: Vec<f64>,
}

/// Computes a policy's values, best responses and exploitability under `rules`, with no sampling.
///
/// The others' play depends on the state alone, so a deviating player faces a Markov decision
/// process, and no strategy with memory can do better than the one found here.
///
/// ```
/// use parlor_spoof::{Policy, Rules, evaluate};
///
/// let rules = Rules::new(&[3, 3])?;
/// let uniform = evaluate(&rules, &Policy::uniform(&rules)?)?;
/// assert!((uniform.exploitability() - 0.2577).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn evaluate(rules: &Rules, policy: &Policy) -> Result<Evaluation, PolicyError> {
    policy.check(rules)?;
    Ok(evaluate_checked(&GameGraph::new(rules)?, policy))
}

/// The continuation values of the first round if all follow `policy` afterwards: each seat's
/// payoff for each winner, and for a draw.
pub(crate) fn first_round_payoffs(
    rules: &Rules,
    policy: &Policy,
) -> Result<(Payoffs, BySeat), PolicyError> {
    policy.check(rules)?;
    let game = GameGraph::new(rules)?;
    let (mut values, mut first) = (ValueTable::default(), Default::default());
    for cycle in game.levels.iter().flatten() {
        let rounds = cycle.iter().filter_map(|&state| policy.round(state));
        let wins: Vec<BySeat> = rounds
            .map(|round| RoundEvaluator::new(round, rules.calls).win_chances())
            .collect();
        let payoffs = game.payoffs(cycle, &values);
        let cycle_values = draws::values_from_wins(&game, cycle, &wins, &payoffs);
        if let Some(index) = cycle.iter().position(|&state| state == rules.start) {
            first = (
                payoffs[index],
                game.draw_values(cycle, &cycle_values)[index],
            );
        }
        values.extend(cycle.iter().copied().zip(cycle_values));
    }
    Ok(first)
}

/// [`evaluate`] for a policy that is known to cover `game`.
pub(crate) fn evaluate_checked(game: &GameGraph, policy: &Policy) -> Evaluation {
    let (mut values, mut best) = (ValueTable::default(), ValueTable::default());
    for level in &game.levels {
        let results: Vec<_> = (level.par_iter())
            .map(|cycle| {
                let round = |&state| policy.round(state).expect("the policy covers the game");
                let rounds: Vec<&RoundPolicy> = cycle.iter().map(round).collect();
                let [payoffs, response_payoffs] =
                    [&values, &best].map(|table| game.payoffs(cycle, table));
                draws::values_and_responses(game, &rounds, &payoffs, &response_payoffs)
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

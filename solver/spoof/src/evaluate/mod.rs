//! Exact values, best responses and exploitability over the whole game, by backward induction.
//!
//! NashConv is the sum over the players of what a best response gains (Lanctot and others, 2017, "A
//! Unified Game-Theoretic Approach to Multiagent Reinforcement Learning"). Exploitability is its
//! mean over the players.

pub(crate) mod draws;
mod leaks;
mod line_up;
mod response;
pub(crate) mod round;
pub(crate) mod win_tables;

use std::borrow::Borrow;

use rayon::prelude::*;

use crate::game::{GameGraph, Payoffs, ValueTable};
use crate::state::BySeat;
use crate::{Policy, PolicyError, RoundPolicy, Rules, State};
pub use leaks::{Leak, leaks};
pub use line_up::{line_up_best_response_values, line_up_values};
pub use response::best_response;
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
    /// For two players, each seat's least chance of winning against any opponent, who may stall. A
    /// game that never ends counts as 0, so even an equilibrium may guarantee nothing.
    #[cfg_attr(feature = "serde", serde(default))]
    pub guaranteed_values: Option<Vec<f64>>,
}

impl Evaluation {
    /// What each seat gains by a best response, if it alone leaves the policy.
    pub fn gains(&self) -> Vec<f64> {
        let pairs = self.best_response_values.iter().zip(&self.values);
        // Rounding can put a best response an ulp below the policy's own value.
        pairs.map(|(best, value)| (best - value).max(0.0)).collect()
    }

    /// The table of one of each state's lists.
    pub(crate) fn table(&self, list: impl Fn(&StateValues) -> &[f64]) -> ValueTable {
        let padded = |all: &[f64]| std::array::from_fn(|seat| *all.get(seat).unwrap_or(&0.0));
        (self.states.iter().map(|it| (it.state, padded(list(it))))).collect()
    }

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
                game.draw_values(cycle, &cycle_values, &payoffs)[index],
            );
        }
        values.extend(cycle.iter().copied().zip(cycle_values));
    }
    Ok(first)
}

/// [`evaluate`] for a policy that is known to cover `game`.
pub(crate) fn evaluate_checked(game: &GameGraph, policy: &Policy) -> Evaluation {
    evaluate_rounds(game, |state| {
        policy.round(state).expect("the policy covers the game")
    })
}

/// [`evaluate`] for the play that `round` gives, which need not all be in memory at once.
pub(crate) fn evaluate_rounds<R: Borrow<RoundPolicy>>(
    game: &GameGraph,
    round: impl Fn(State) -> R + Sync,
) -> Evaluation {
    let is_for_two = game.rules.start.players() == 2;
    let [mut values, mut best, mut stalling] = [(); 3].map(|()| ValueTable::default());
    for level in &game.levels {
        let results: Vec<_> = (level.par_iter())
            .map(|cycle| {
                let rounds = Vec::from_iter(cycle.iter().map(|&state| round(state)));
                let rounds: Vec<&RoundPolicy> = rounds.iter().map(Borrow::borrow).collect();
                let payoffs = |table| game.payoffs(cycle, table);
                let stalled = || draws::stalling_responses(game, &rounds, &payoffs(&stalling));
                (
                    draws::values_and_responses(game, &rounds, &payoffs(&values), &payoffs(&best)),
                    is_for_two.then(stalled),
                )
            })
            .collect();
        for (cycle, ([cycle_values, cycle_best], stalled)) in level.iter().zip(results) {
            values.extend(cycle.iter().copied().zip(cycle_values));
            best.extend(cycle.iter().copied().zip(cycle_best));
            stalling.extend(cycle.iter().copied().zip(stalled.unwrap_or_default()));
        }
    }
    let of_state = |state: State| StateValues {
        state,
        values: values[&state][..state.players()].to_vec(),
        best_response_values: best[&state][..state.players()].to_vec(),
    };
    let start = of_state(game.rules.start);
    let guarantees = |most: &BySeat| [most[1], most[0]].map(|it| (1.0 - it).max(0.0)).into();
    let mut evaluation = Evaluation {
        nash_conv: 0.0,
        values: start.values,
        best_response_values: start.best_response_values,
        states: game.states().rev().map(of_state).collect(),
        guaranteed_values: stalling.get(&game.rules.start).map(guarantees),
    };
    evaluation.nash_conv = evaluation.gains().iter().sum();
    evaluation
}

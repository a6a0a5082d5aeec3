//! NashConv, and so exploitability, split by state and seat: where a best response gains.

use rustc_hash::FxHashMap;

use super::evaluate;
use super::round::RoundEvaluator;
use crate::game::GameGraph;
use crate::state::BySeat;
use crate::sums::dot;
use crate::{Policy, PolicyError, Rules, State};

/// One state's part of a policy's NashConv. The gains of all states add up to it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Leak {
    /// The tokens.
    pub state: State,
    /// For each seat, what it loses here by following the policy instead of a best response,
    /// weighted by how often a game has this round.
    pub gains: Vec<f64>,
    /// How many rounds a game has here on average, if all follow the policy. Where they would draw
    /// for ever, it is the chance of getting here.
    #[cfg_attr(feature = "serde", serde(default))]
    pub visits: f64,
}

/// Splits the NashConv of `policy` among the states and their seats, the fullest state first.
pub fn leaks(rules: &Rules, policy: &Policy) -> Result<Vec<Leak>, PolicyError> {
    let best = evaluate(rules, policy)?.table(|it| &it.best_response_values);
    let game = GameGraph::new(rules)?;
    let mut arrivals = FxHashMap::from_iter([(rules.start, 1.0)]);
    let mut leaks = Vec::new();
    for cycle in game.levels.iter().flatten().rev() {
        let rounds = cycle.iter().filter_map(|&state| policy.round(state));
        let wins: Vec<BySeat> = rounds
            .map(|round| RoundEvaluator::new(round, rules.calls).win_chances())
            .collect();
        let arrived: Vec<f64> = cycle
            .iter()
            .map(|state| *arrivals.get(state).unwrap_or(&0.0))
            .collect();
        let visits = if !rules.repeats(cycle[0]) {
            Some(arrived.clone())
        } else {
            visits(&arrived, &wins)
        };
        let payoffs = game.payoffs(cycle, &best);
        let values: Vec<BySeat> = cycle.iter().map(|state| best[state]).collect();
        let after_draw = game.draw_values(cycle, &values, &payoffs);
        for (index, &state) in cycle.iter().enumerate().rev() {
            let drawn = 1.0 - wins[index].iter().sum::<f64>();
            let gain = |seat: usize| match &visits {
                Some(visits) => {
                    let following = dot(&wins[index], &payoffs[index].won[seat])
                        + drawn * after_draw[index][seat];
                    visits[index] * (values[index][seat] - following).max(0.0)
                }
                // The policy draws here for ever, so it loses the best response's whole value.
                None => arrived[index] * values[index][seat],
            };
            let gains = (0..state.players()).map(gain).collect();
            let visits = visits
                .as_ref()
                .map_or(arrived[index], |visits| visits[index]);
            leaks.push(Leak {
                state,
                gains,
                visits,
            });
            let results = (0..state.players()).map(|seat| (Some(seat), wins[index][seat]));
            for (winner, chance) in results.chain(state.is_starred().then_some((None, drawn))) {
                if let Some(next) = rules.after_round(state, winner).next() {
                    *arrivals.entry(next).or_default() += visits * chance;
                }
            }
        }
    }
    Ok(leaks)
}

/// How often each round of a cycle is played, given how often a game enters the cycle there.
/// `None` if no round of it is ever won.
fn visits(arrived: &[f64], wins: &[BySeat]) -> Option<Vec<f64>> {
    let decided: Vec<f64> = wins.iter().map(|wins| wins.iter().sum()).collect();
    let in_a_lap = decided
        .iter()
        .fold(0.0, |sum, decided| sum + (1.0 - sum) * decided);
    let mut visits = vec![0.0; arrived.len()];
    for (start, &chance) in arrived.iter().enumerate() {
        let mut undecided = chance;
        for index in (start..arrived.len()).chain(0..start) {
            visits[index] += undecided / in_a_lap;
            undecided *= 1.0 - decided[index];
        }
    }
    (in_a_lap > 0.0).then_some(visits)
}

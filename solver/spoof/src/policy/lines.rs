//! The sequences of calls that really occur in a round.

use super::{Node, Policy};
use crate::State;
use crate::sums::convolve_into;

/// Some calls in order, with how often they are heard and what they say of the callers' hands.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Line {
    /// The calls.
    pub calls: Vec<u8>,
    /// The share of rounds that start so.
    pub chance: f64,
    /// The chance that the callers' hands add up to 0, 1, 2, ..., given their calls.
    pub hidden: Vec<f64>,
}

impl Policy {
    /// For each seat of `state`, the calls that it may hear if all follow the policy, the commonest
    /// first. Only the `limit` commonest are kept and followed. Empty if there is no such state.
    pub fn lines(&self, state: State, limit: usize) -> Vec<Vec<Line>> {
        let Some(round) = self.round(state) else {
            return Vec::new();
        };
        let start = Line {
            calls: Vec::new(),
            chance: 1.0,
            hidden: vec![1.0],
        };
        let mut by_seat = vec![vec![start]];
        for fists in &round.fists[..state.players() - 1] {
            let mut longer = Vec::new();
            for line in &by_seat[by_seat.len() - 1] {
                let taken = line.calls.iter().copied().collect();
                let node =
                    Node::or_uniform(round.node(&line.calls), self.rules.calls, state, taken);
                for (call, by_hand, _) in node.branches() {
                    let mut weights = Vec::from_iter(by_hand.iter().zip(fists).map(|(a, b)| a * b));
                    let (share, mut hidden) = (weights.iter().sum::<f64>(), Vec::new());
                    if share > 0.0 {
                        crate::sums::normalise(&mut weights);
                        convolve_into(&mut hidden, &line.hidden, &weights);
                        let (calls, chance) =
                            ([&line.calls[..], &[call]].concat(), line.chance * share);
                        longer.push(Line {
                            calls,
                            chance,
                            hidden,
                        });
                    }
                }
            }
            longer.sort_by(|a, b| b.chance.total_cmp(&a.chance));
            longer.truncate(limit);
            by_seat.push(longer);
        }
        by_seat
    }

    /// The chance of each total from 0 up that the next seat calls it, holding `hand` after `calls`.
    /// Empty if the game has no such state or seat.
    pub fn call_chances(&self, state: State, hand: u8, calls: &[u8]) -> Vec<f64> {
        let Some(round) = self.round(state).filter(|_| calls.len() < state.players()) else {
            return Vec::new();
        };
        let taken = calls.iter().copied().collect();
        let legal = self.rules.calls.legal(state, calls.len(), hand, taken);
        let mut chances = vec![0.0; usize::from(state.total()) + 1];
        match round.call_chances(hand, calls) {
            Some(stored) => stored.for_each(|(call, it)| chances[usize::from(call)] = it),
            None => {
                (legal.iter()).for_each(|it| chances[usize::from(it)] = 1.0 / legal.len() as f64)
            }
        }
        chances
    }
}

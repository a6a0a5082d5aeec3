//! How much of a game a policy table leaves to uniform play.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::builder::{InfosetRows, NodeRows, RoundRows};
use super::{Node, RoundPolicy};
use crate::State;
use crate::evaluate::draws::Expectation;
use crate::game::GameGraph;
use crate::state::BySeat;

/// How much of a game a table covers. A situation is an information set, and those of every seat
/// in every state that the rules allow are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Coverage {
    /// The situations that have rows.
    pub situations_given: u64,
    /// The situations that have none, and are played uniformly.
    pub situations_filled: u64,
    /// The probability that a game meets a filled situation if every seat follows the table.
    /// Opponents who play otherwise can lead to one even if this is 0.
    pub filled_chance: f64,
    /// The rows that can never apply, since the game cannot reach their state.
    pub unused_rows: u64,
}

/// The coverage of one state that has rows.
#[derive(Default)]
pub(super) struct RoundCoverage {
    rows: u64,
    situations_given: u64,
    /// The probability that the round meets a filled situation.
    filled_chance: f64,
    /// The probability that it meets none and is won, by seat.
    wins: BySeat,
}

impl RoundCoverage {
    pub fn new(rows: &RoundRows, round: &RoundPolicy) -> Self {
        let mut coverage = Self::default();
        let fists = &rows.fists[..round.state().players()];
        coverage.count(fists, rows.opening.as_ref());
        if fists.iter().any(|fist| fist.len() == 0) {
            coverage.filled_chance = 1.0;
        } else {
            let opening = rows.opening.as_ref().zip(round.opening.as_ref());
            coverage.traverse(round, opening, &mut Vec::new(), &[1.0]);
        }
        coverage
    }

    /// Counts `infosets`, and those of `node` and all below it.
    fn count(&mut self, infosets: &[InfosetRows], node: Option<&NodeRows>) {
        for infoset in infosets {
            self.rows += infoset.len() as u64;
            self.situations_given += u64::from(infoset.len() > 0);
        }
        if let Some(node) = node {
            self.count(&node.by_hand, None);
            (node.next.values()).for_each(|next| self.count(&[], Some(next)));
        }
    }

    /// `reach` has, for each sum of the earlier hands, the probability of that sum and of `calls`
    /// with no filled situation so far.
    fn traverse(
        &mut self,
        round: &RoundPolicy,
        node: Option<(&NodeRows, &Node)>,
        calls: &mut Vec<u8>,
        reach: &[f64],
    ) {
        let Some(fist) = round.fists.get(calls.len()) else {
            for (win, &call) in self.wins.iter_mut().zip(calls.iter()) {
                *win += reach[usize::from(call)];
            }
            return;
        };
        let reached: f64 = reach.iter().sum();
        let Some((rows, node)) = node.filter(|_| reached > 0.0) else {
            self.filled_chance += reached;
            return;
        };
        let (given, filled): (Vec<usize>, Vec<usize>) = (0..fist.len())
            .partition(|&hand| rows.by_hand.get(hand).is_some_and(|rows| rows.len() > 0));
        for hand in filled {
            self.filled_chance += reached * fist[hand];
        }
        for (call, by_hand, reply) in node.branches() {
            let mut next = vec![0.0; reach.len() + fist.len() - 1];
            for &hand in &given {
                for (next, reach) in next[hand..].iter_mut().zip(reach) {
                    *next += reach * fist[hand] * by_hand[hand];
                }
            }
            calls.push(call);
            self.traverse(round, rows.next.get(&call).zip(reply), calls, &next);
            calls.pop();
        }
    }
}

/// Adds up the states by backward induction, as a game that pays 1 at the first filled situation.
pub(super) fn of_game(game: &GameGraph, mut rounds: BTreeMap<State, RoundCoverage>) -> Coverage {
    let mut filled_chances = FxHashMap::<State, f64>::default();
    let mut situations_given = 0;
    for cycle in game.levels.iter().flatten() {
        let of_state = |&state: &State| {
            let round = rounds.remove(&state).unwrap_or(RoundCoverage {
                filled_chance: 1.0,
                ..RoundCoverage::default()
            });
            situations_given += round.situations_given;
            let after_win = |winner: usize| {
                let next = game.rules.after_round(state, Some(winner)).next()?;
                Some(round.wins[winner] * filled_chances[&next])
            };
            let later: f64 = (0..state.players()).filter_map(after_win).sum();
            let own = Expectation {
                payoff: round.filled_chance + later,
                decided: round.filled_chance + round.wins.iter().sum::<f64>(),
            };
            if game.rules.repeats(state) {
                return own;
            }
            let next = game.rules.after_round(state, None).next();
            own.then(Expectation {
                payoff: next.map_or(0.0, |next| filled_chances[&next]),
                decided: 1.0,
            })
        };
        let mut lap: Vec<Expectation> = cycle.iter().map(of_state).collect();
        for &state in cycle {
            let whole = (lap.iter().copied()).fold(Expectation::default(), Expectation::then);
            filled_chances.insert(state, whole.repeated().min(1.0));
            lap.rotate_left(1);
        }
    }
    Coverage {
        situations_given,
        situations_filled: (game.states().map(situations).sum::<u64>())
            .saturating_sub(situations_given),
        filled_chance: filled_chances[&game.rules.start],
        unused_rows: rounds.values().map(|round| round.rows).sum(),
    }
}

/// Each seat has one situation for its fist, and one for each hand and sequence of earlier calls.
fn situations(state: State) -> u64 {
    let (mut count, mut sequences) = (0, 1);
    for seat in 0..state.players() {
        count += 1 + sequences * state.legal_fists(seat).len() as u64;
        sequences *= u64::from(state.total()) + 1 - seat as u64;
    }
    count
}

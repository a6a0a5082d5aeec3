//! Outcomes and best responses within one round, by a traversal of its public tree.
//!
//! The public tree branches on the calls alone, and carries a vector of reach probabilities over
//! the private information (Johanson, Waugh, Bowling and Zinkevich, 2011, "Accelerating Best
//! Response Calculation in Large Extensive Games"). Only the sum of the other hands matters to a
//! player, so the vector is over that sum.

use super::draws::Expectation;
use super::win_tables::WinTables;
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::{chance_of_total, convolve_into};
use crate::{CallSet, Calls, RoundPolicy};

/// Computes win probabilities, action values and best responses for one round's policy.
pub(crate) struct RoundEvaluator<'a> {
    round: &'a RoundPolicy,
    win_tables: WinTables,
    scratch: Vec<f64>,
}

/// A counterfactual value: `gain` is the expected payoff relative to a draw, and `decided` is the
/// probability that the round is won by someone. Both are weighted by the others' reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct ActionValue {
    pub gain: f64,
    pub decided: f64,
}

impl ActionValue {
    fn better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }

    /// Adds an outcome that has the probability `chance` and brings `gain`.
    fn and(self, (chance, gain): (f64, &f64)) -> Self {
        Self {
            gain: self.gain + chance * gain,
            decided: self.decided + chance,
        }
    }
}

/// A node of the public tree: the calls so far, after which the next seat calls.
pub(crate) struct PublicState<'a> {
    /// How the policy plays from here.
    pub node: Option<&'a Node>,
    pub calls: &'a [u8],
    /// For each sum of the earlier hands, the chance of that sum together with `calls`.
    pub reach: &'a [f64],
}

impl<'a> RoundEvaluator<'a> {
    pub fn new(round: &'a RoundPolicy, rule: Calls) -> Self {
        let win_tables = WinTables::new(round.state(), rule, round.fists.clone());
        Self {
            round,
            scratch: win_tables.scratch(),
            win_tables,
        }
    }

    /// The chance that each seat calls the total when all follow the policy.
    pub fn win_chances(&mut self) -> BySeat {
        let mut wins = BySeat::default();
        let table = &mut wins[..self.round.fists.len()];
        self.win_tables.fill(
            table,
            self.round.opening.as_ref(),
            CallSet::default(),
            &mut self.scratch,
        );
        wins
    }

    /// The result of a best response by `seat`, given its `payoffs` by winner and the value of a
    /// draw.
    pub fn best_response(&mut self, seat: usize, payoffs: &BySeat, after_draw: f64) -> Expectation {
        let (round, rule) = (self.round, self.win_tables.rule);
        let gains = payoffs.map(|payoff| payoff - after_draw);
        let mut by_hand = vec![ActionValue::default(); round.state().hands(seat)];
        let mut best_calls = vec![None::<ActionValue>; by_hand.len()];
        let start = PublicState {
            node: round.opening.as_ref(),
            calls: &[],
            reach: &[1.0],
        };
        for_each_public_state(round, rule, &start, seat, &mut |public_state| {
            self.evaluate_calls(public_state, &gains, |hand, _, value| {
                best_calls[hand] = Some(best_calls[hand].map_or(value, |best| best.better(value)));
            });
            for (total, best) in by_hand.iter_mut().zip(&mut best_calls) {
                let best = best.take().expect("some call is legal");
                (total.gain, total.decided) =
                    (total.gain + best.gain, total.decided + best.decided);
            }
        });
        let ActionValue { gain, decided } = (round.state().legal_fists(seat).iter())
            .map(|hand| by_hand[usize::from(hand)])
            .reduce(ActionValue::better)
            .expect("every seat has a hand");
        Expectation {
            payoff: gain + decided * after_draw,
            decided,
        }
    }

    /// Passes each hand and legal call to `visitor` with its counterfactual value. `gains` are the
    /// caller's payoffs by winner, relative to a draw.
    pub fn evaluate_calls(
        &mut self,
        public_state: &PublicState,
        gains: &BySeat,
        mut visitor: impl FnMut(usize, u8, ActionValue),
    ) {
        let PublicState { node, calls, reach } = *public_state;
        let (state, rule, seat) = (self.round.state(), self.win_tables.rule, calls.len());
        let taken: CallSet = calls.iter().copied().collect();
        let mut others = Vec::new();
        convolve_into(&mut others, reach, &self.win_tables.later[seat]);
        let by_hand: Vec<(CallSet, ActionValue)> = (0..state.hands(seat))
            .map(|hand| {
                let earlier = calls
                    .iter()
                    .map(|&call| chance_of_total(&others, call, hand));
                (
                    rule.legal(state, seat, hand as u8, taken),
                    earlier
                        .zip(gains)
                        .fold(ActionValue::default(), ActionValue::and),
                )
            })
            .collect();
        let (after, scratch) = self.scratch.split_at_mut(self.win_tables.size(seat + 1));
        for call in CallSet::between(0, state.total()).without(taken).iter() {
            self.win_tables.fill(
                after,
                node.and_then(|node| node.reply(call)),
                taken.with(call),
                scratch,
            );
            for (hand, &(legal, earlier)) in by_hand.iter().enumerate() {
                if legal.contains(call) {
                    let own = earlier.and((chance_of_total(&others, call, hand), &gains[seat]));
                    let later = self.win_tables.later_wins(seat, hand, reach, after);
                    visitor(
                        hand,
                        call,
                        later.zip(&gains[seat + 1..]).fold(own, ActionValue::and),
                    );
                }
            }
        }
    }
}

/// Visits every public state below `from` in which `seat` calls and which the policy can reach.
pub(crate) fn for_each_public_state(
    round: &RoundPolicy,
    rule: Calls,
    from: &PublicState,
    seat: usize,
    visitor: &mut impl FnMut(&PublicState),
) {
    let caller = from.calls.len();
    if caller == seat {
        return visitor(from);
    }
    let node = Node::or_uniform(
        from.node,
        rule,
        round.state(),
        from.calls.iter().copied().collect(),
    );
    let (mut weights, mut reach, mut calls) = (Vec::new(), Vec::new(), [from.calls, &[0]].concat());
    for (call, by_hand, reply) in node.branches() {
        weights.clear();
        weights.extend(by_hand.iter().zip(&round.fists[caller]).map(|(a, b)| a * b));
        if weights.iter().any(|&weight| weight > 0.0) {
            convolve_into(&mut reach, from.reach, &weights);
            calls[caller] = call;
            for_each_public_state(
                round,
                rule,
                &PublicState {
                    node: reply,
                    calls: &calls,
                    reach: &reach,
                },
                seat,
                visitor,
            );
        }
    }
}

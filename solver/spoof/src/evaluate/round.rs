//! Outcomes and best responses within one round, by walking its tree of calls.

use super::draws::Prospect;
use super::followers::Followers;
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::{at_difference, convolve_into};
use crate::{CallSet, Calls, RoundPolicy};

/// One round's policy, ready for questions.
pub(crate) struct Analysis<'a> {
    round: &'a RoundPolicy,
    followers: Followers,
    scratch: Vec<f64>,
}

/// A gain over drawing, with the chance of the decided rounds that bring it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Worth {
    pub gain: f64,
    pub decided: f64,
}

impl Worth {
    fn better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }

    /// Counts rounds that have this `chance` and bring `gain`.
    fn and(self, (chance, gain): (f64, &f64)) -> Self {
        Self {
            gain: self.gain + chance * gain,
            decided: self.decided + chance,
        }
    }
}

/// A seat's turn to call.
pub(crate) struct Situation<'a> {
    /// How the policy plays from here.
    pub node: Option<&'a Node>,
    pub calls: &'a [u8],
    /// For each sum of the earlier fists, the chance of that sum together with `calls`.
    pub reach: &'a [f64],
}

impl<'a> Analysis<'a> {
    pub fn new(round: &'a RoundPolicy, rule: Calls) -> Self {
        let followers = Followers::new(round.state(), rule, round.fists.clone());
        Self {
            round,
            scratch: followers.scratch(),
            followers,
        }
    }

    /// The chance that each seat calls the total when all follow the policy.
    pub fn win_chances(&mut self) -> BySeat {
        let mut wins = BySeat::default();
        let table = &mut wins[..self.round.fists.len()];
        self.followers.fill(
            table,
            self.round.opening.as_ref(),
            CallSet::default(),
            &mut self.scratch,
        );
        wins
    }

    /// The best that `seat` can do, given its `stakes` by winner and a draw's worth.
    pub fn best_response(&mut self, seat: usize, stakes: &BySeat, after_draw: f64) -> Prospect {
        let (round, rule) = (self.round, self.followers.rule);
        let gains = stakes.map(|stake| stake - after_draw);
        let mut by_hand = vec![Worth::default(); round.state().hands(seat)];
        let mut best_calls = vec![None::<Worth>; by_hand.len()];
        let start = Situation {
            node: round.opening.as_ref(),
            calls: &[],
            reach: &[1.0],
        };
        descend(round, rule, &start, seat, &mut |situation| {
            self.weigh_calls(situation, &gains, |hand, _, worth| {
                best_calls[hand] = Some(best_calls[hand].map_or(worth, |best| best.better(worth)));
            });
            for (total, best) in by_hand.iter_mut().zip(&mut best_calls) {
                let best = best.take().expect("some call is legal");
                (total.gain, total.decided) =
                    (total.gain + best.gain, total.decided + best.decided);
            }
        });
        let Worth { gain, decided } = by_hand
            .into_iter()
            .reduce(Worth::better)
            .expect("every seat has a hand");
        Prospect {
            payoff: gain + decided * after_draw,
            decided,
        }
    }

    /// Passes each hand and legal call to `visitor` with its worth, weighted by the chance of the
    /// situation. `gains` are the caller's gains over a draw, by winner.
    pub fn weigh_calls(
        &mut self,
        situation: &Situation,
        gains: &BySeat,
        mut visitor: impl FnMut(usize, u8, Worth),
    ) {
        let Situation { node, calls, reach } = *situation;
        let (state, rule, seat) = (self.round.state(), self.followers.rule, calls.len());
        let taken: CallSet = calls.iter().copied().collect();
        let mut others = Vec::new();
        convolve_into(&mut others, reach, &self.followers.later[seat]);
        let by_hand: Vec<(CallSet, Worth)> = (0..state.hands(seat))
            .map(|hand| {
                let earlier = calls.iter().map(|&call| at_difference(&others, call, hand));
                (
                    rule.legal(state, seat, hand as u8, taken),
                    earlier.zip(gains).fold(Worth::default(), Worth::and),
                )
            })
            .collect();
        let (after, scratch) = self.scratch.split_at_mut(self.followers.size(seat + 1));
        for call in CallSet::between(0, state.total()).without(taken).iter() {
            self.followers.fill(
                after,
                node.and_then(|node| node.reply(call)),
                taken.with(call),
                scratch,
            );
            for (hand, &(legal, earlier)) in by_hand.iter().enumerate() {
                if legal.contains(call) {
                    let own = earlier.and((at_difference(&others, call, hand), &gains[seat]));
                    let later = self.followers.later_wins(seat, hand, reach, after);
                    visitor(
                        hand,
                        call,
                        later.zip(&gains[seat + 1..]).fold(own, Worth::and),
                    );
                }
            }
        }
    }
}

/// Visits every situation of `seat` that the policy can lead to from `from`.
pub(crate) fn descend(
    round: &RoundPolicy,
    rule: Calls,
    from: &Situation,
    seat: usize,
    visitor: &mut impl FnMut(&Situation),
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
            descend(
                round,
                rule,
                &Situation {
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

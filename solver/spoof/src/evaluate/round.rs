//! Outcomes and best responses within one round, by walking its tree of calls.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::draws::Prospect;
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::{
    add_chance_of_total, add_scaled, convolve_into, dot, later_sums, weight_of_total,
};
use crate::{CallSet, Calls, RoundPolicy};

/// The chance that each seat calls the total when all follow `round`.
pub(crate) fn win_chances(round: &RoundPolicy, rule: Calls) -> BySeat {
    let tree = Tree::new(round, rule);
    let mut wins = BySeat::default();
    let last = round.fists.len() - 1;
    tree.descend(
        round.opening.as_ref(),
        &mut Vec::new(),
        &[1.0],
        last + 1,
        &mut |_, calls, reach| {
            if let Some(&call) = calls.last() {
                let seat = calls.len() - 1;
                wins[seat] += weight_of_total(reach, &tree.later[seat], call.into());
            }
        },
    );
    wins
}

/// The best that `seat` can do against `round`, given its `stakes` by winner and a draw's worth.
pub(crate) fn best_response(
    round: &RoundPolicy,
    rule: Calls,
    seat: usize,
    stakes: &BySeat,
    after_draw: f64,
) -> Prospect {
    let tree = Tree::new(round, rule);
    let mut responder = Responder {
        tree: &tree,
        seat,
        gains: stakes.map(|stake| stake - after_draw),
        by_hand: vec![Worth::default(); round.state().hands(seat)],
        uniform_play: FxHashMap::default(),
    };
    tree.descend(
        round.opening.as_ref(),
        &mut Vec::new(),
        &[1.0],
        seat,
        &mut |node, calls, reach| {
            if calls.len() == seat {
                responder.choose_calls(node, calls, reach);
            }
        },
    );
    let best = responder.by_hand.into_iter().reduce(Worth::better);
    let Worth { gain, decided } = best.expect("every seat has a hand");
    Prospect {
        payoff: gain + decided * after_draw,
        decided,
    }
}

struct Tree<'a> {
    round: &'a RoundPolicy,
    rule: Calls,
    /// For each seat, the distribution of the sum of the later seats' fists.
    later: Vec<Vec<f64>>,
}

impl<'a> Tree<'a> {
    fn new(round: &'a RoundPolicy, rule: Calls) -> Self {
        let later = later_sums(&round.fists);
        Self { round, rule, later }
    }

    fn stored_or_uniform<'n>(&self, node: Option<&'n Node>, taken: CallSet) -> Cow<'n, Node> {
        let uniform = || Node::uniform(self.rule, self.round.state(), taken.len(), taken);
        node.map_or_else(|| Cow::Owned(uniform()), Cow::Borrowed)
    }

    /// Visits every sequence of up to `depth` calls that the policy can make. `reach` holds, for
    /// each sum of the callers' fists, the chance of that sum together with those calls.
    fn descend(
        &self,
        node: Option<&Node>,
        calls: &mut Vec<u8>,
        reach: &[f64],
        depth: usize,
        visitor: &mut impl FnMut(Option<&Node>, &[u8], &[f64]),
    ) {
        visitor(node, calls, reach);
        let seat = calls.len();
        if seat == depth {
            return;
        }
        let node = self.stored_or_uniform(node, calls.iter().copied().collect());
        let (mut weights, mut next_reach) = (Vec::new(), Vec::new());
        for (call, by_hand, reply) in node.branches() {
            weights.clear();
            weights.extend(
                by_hand
                    .iter()
                    .zip(&self.round.fists[seat])
                    .map(|(a, b)| a * b),
            );
            if weights.iter().any(|&weight| weight > 0.0) {
                convolve_into(&mut next_reach, reach, &weights);
                calls.push(call);
                self.descend(reply, calls, &next_reach, depth, visitor);
                calls.pop();
            }
        }
    }
}

/// A gain over drawing, with the chance of the decided rounds that bring it.
#[derive(Clone, Copy, Default)]
struct Worth {
    gain: f64,
    decided: f64,
}

impl Worth {
    fn better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }
}

/// A [`Worth`] for each sum of the fists so far.
#[derive(Clone)]
struct Outlook {
    gain: Vec<f64>,
    decided: Vec<f64>,
}

impl Outlook {
    fn zero(sums: usize) -> Self {
        Self {
            gain: vec![0.0; sums],
            decided: vec![0.0; sums],
        }
    }

    /// Counts the rounds in which the fists in `rest` make the sum up to `total`.
    fn add_call(&mut self, rest: &[f64], total: usize, chance: f64, gain: f64) {
        add_chance_of_total(&mut self.gain, rest, total, chance * gain);
        add_chance_of_total(&mut self.decided, rest, total, chance);
    }

    fn worth(&self, reach: &[f64], hand: usize) -> Worth {
        Worth {
            gain: dot(reach, &self.gain[hand..]),
            decided: dot(reach, &self.decided[hand..]),
        }
    }
}

struct Responder<'a> {
    tree: &'a Tree<'a>,
    seat: usize,
    /// The responder's gain over a draw, by winner.
    gains: BySeat,
    /// The worth of each fist, with the best call in every situation visited so far.
    by_hand: Vec<Worth>,
    /// Uniform play depends on which totals are taken and not on their order, so it is shared.
    uniform_play: FxHashMap<CallSet, Outlook>,
}

impl Responder<'_> {
    /// Adds the best call after `calls` to the worth of each fist.
    fn choose_calls(&mut self, node: Option<&Node>, calls: &[u8], reach: &[f64]) {
        let (state, later) = (self.tree.round.state(), &self.tree.later[self.seat]);
        let sums = reach.len() + self.by_hand.len() - 1;
        let taken: CallSet = calls.iter().copied().collect();
        let mut best = vec![None::<Worth>; self.by_hand.len()];
        for call in CallSet::between(0, state.total()).without(taken).iter() {
            let reply = node.and_then(|node| node.reply(call));
            let mut outlook = self.later_callers(reply, taken.with(call), sums);
            outlook.add_call(later, call.into(), 1.0, self.gains[self.seat]);
            for (hand, best) in best.iter_mut().enumerate() {
                if self
                    .tree
                    .rule
                    .legal(state, self.seat, hand as u8, taken)
                    .contains(call)
                {
                    let worth = outlook.worth(reach, hand);
                    *best = Some(best.map_or(worth, |best| best.better(worth)));
                }
            }
        }
        let mut earlier = Outlook::zero(sums);
        for (&call, &gain) in calls.iter().zip(&self.gains) {
            earlier.add_call(later, call.into(), 1.0, gain);
        }
        for (hand, (total, best)) in self.by_hand.iter_mut().zip(best).enumerate() {
            for worth in [
                best.expect("some call is legal"),
                earlier.worth(reach, hand),
            ] {
                total.gain += worth.gain;
                total.decided += worth.decided;
            }
        }
    }

    /// The rounds won by the seats that call after `taken`, for each of `sums` earlier sums.
    fn later_callers(&mut self, node: Option<&Node>, taken: CallSet, sums: usize) -> Outlook {
        let (tree, seat) = (self.tree, taken.len());
        let mut outlook = Outlook::zero(sums);
        let Some(fist) = tree.round.fists.get(seat) else {
            return outlook;
        };
        if node.is_none()
            && let Some(known) = self.uniform_play.get(&taken)
        {
            return known.clone();
        }
        for (call, by_hand, reply) in tree.stored_or_uniform(node, taken).branches() {
            if dot(by_hand, fist) == 0.0 {
                continue;
            }
            let mut after = self.later_callers(reply, taken.with(call), sums + fist.len() - 1);
            after.add_call(&tree.later[seat], call.into(), 1.0, self.gains[seat]);
            for (hand, (chance, held)) in by_hand.iter().zip(fist).enumerate() {
                add_scaled(&mut outlook.gain, &after.gain[hand..], chance * held);
                add_scaled(&mut outlook.decided, &after.decided[hand..], chance * held);
            }
        }
        if node.is_none() {
            self.uniform_play.insert(taken, outlook.clone());
        }
        outlook
    }
}

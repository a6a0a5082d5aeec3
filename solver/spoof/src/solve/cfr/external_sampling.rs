//! Monte-Carlo CFR with external sampling (Lanctot, Waugh, Zinkevich and Bowling, 2009, "Monte
//! Carlo Sampling for Regret Minimization in Extensive Games").
//!
//! In each episode one seat, the traverser, tries all its actions, and the others' are sampled.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::tree::{RegretNode, Strategy, Tree};
use crate::solve::subgame::{Candidate, Subgame};
use crate::state::BySeat;
use crate::{CallSet, Calls, MAX_PLAYERS, RoundPolicy, State};

/// How many times in one run the average strategy is evaluated, and the value of a draw updated.
const CHECKS: u64 = 20;

/// Returns the best average strategy seen, and the number of episodes for each traverser.
pub(in crate::solve) fn solve(subgame: &Subgame) -> (Candidate, u64) {
    let per_check = subgame.iteration_budget(200) / CHECKS;
    let mut trees: Vec<Tree> = subgame
        .cycle
        .iter()
        .map(|&state| Tree::new(&RoundPolicy::uniform(state), false))
        .collect();
    let (mut rng, mut after_draw) = (subgame.rng(), subgame.even_draw_values());
    let (mut best, mut samples) = (None::<Candidate>, 0);
    for check in 1..=CHECKS {
        for (index, tree) in trees.iter_mut().enumerate() {
            for traverser in (0..per_check).flat_map(|_| 0..subgame.cycle[0].players()) {
                let mut episode = Episode {
                    state: tree.state,
                    rule: subgame.game.rules.calls,
                    traverser,
                    gains: subgame.payoffs[index].won[traverser]
                        .map(|payoff| payoff - after_draw[index][traverser]),
                    // Later samples count for more, as in linear CFR.
                    weight: check as f32,
                    hands: [0; MAX_PLAYERS],
                    calls: [0; MAX_PLAYERS],
                    rng: &mut rng,
                };
                episode.play_round(tree);
            }
        }
        samples += per_check;
        let average = subgame.evaluate(
            trees
                .iter()
                .map(|tree| tree.export(Strategy::Average))
                .collect(),
        );
        after_draw = subgame
            .game
            .draw_values(subgame.cycle, &average.values, subgame.payoffs);
        if average.keep_if_best(&mut best) <= subgame.target || (subgame.should_stop)() {
            break;
        }
    }
    (best.expect("there was a check"), samples)
}

struct Episode<'a> {
    state: State,
    rule: Calls,
    traverser: usize,
    /// The traverser's payoff for each winner, relative to a draw.
    gains: BySeat,
    weight: f32,
    hands: [u8; MAX_PLAYERS],
    calls: [u8; MAX_PLAYERS],
    rng: &'a mut ChaCha8Rng,
}

impl Episode<'_> {
    fn play_round(&mut self, tree: &mut Tree) {
        for (seat, fist) in tree.fists.iter_mut().enumerate() {
            if seat != self.traverser {
                self.hands[seat] = self.sample_action(fist, 0, self.state.legal_fists(seat));
            }
        }
        let hands = self.state.legal_fists(self.traverser);
        let mut values = [0.0; 64];
        for hand in hands.iter() {
            self.hands[self.traverser] = hand;
            values[usize::from(hand)] = self.play_calls(&mut tree.opening, CallSet::default());
        }
        self.update_regrets(&mut tree.fists[self.traverser], 0, hands, &values);
    }

    /// The traverser's sampled value from this public state on.
    fn play_calls(&mut self, slot: &mut Option<Box<RegretNode>>, taken: CallSet) -> f64 {
        let (state, rule, seat) = (self.state, self.rule, taken.len());
        let regrets = slot.get_or_insert_with(|| {
            let mut regrets = RegretNode::of_call(state, seat);
            for hand in 0..=state.tokens()[seat] {
                let legal = rule.legal(state, seat, hand, taken);
                legal
                    .iter()
                    .for_each(|call| regrets.set(call, hand.into(), 1.0 / legal.len() as f64));
            }
            Box::new(regrets)
        });
        let (hand, legal) = (
            usize::from(self.hands[seat]),
            rule.legal(state, seat, self.hands[seat], taken),
        );
        let tried = match seat == self.traverser {
            true => legal,
            false => CallSet::default().with(self.sample_action(regrets, hand, legal)),
        };
        let mut values = [0.0; 64];
        for call in tried.iter() {
            self.calls[seat] = call;
            values[usize::from(call)] = match regrets.next.get_mut(usize::from(call)) {
                Some(next) => self.play_calls(next, taken.with(call)),
                None => {
                    let total: u8 = self.hands.iter().sum();
                    self.calls[..=seat]
                        .iter()
                        .position(|&call| call == total)
                        .map_or(0.0, |winner| self.gains[winner])
                }
            };
        }
        match seat == self.traverser {
            true => self.update_regrets(regrets, hand, legal, &values),
            false => tried.iter().map(|call| values[usize::from(call)]).sum(),
        }
    }

    /// Samples another seat's action, and adds its strategy to the average.
    fn sample_action(&mut self, regrets: &mut RegretNode, hand: usize, legal: CallSet) -> u8 {
        let (mut left, mut drawn) = (self.rng.random::<f32>(), 0);
        for action in legal.iter() {
            let [&mut chance, _, average] = regrets.numbers(action.into(), hand);
            *average += self.weight * chance;
            if left >= 0.0 && chance > 0.0 {
                (left, drawn) = (left - chance, action);
            }
        }
        drawn
    }

    /// Adds the regrets and applies regret matching. Returns the value of the previous strategy.
    fn update_regrets(
        &self,
        regrets: &mut RegretNode,
        hand: usize,
        legal: CallSet,
        values: &[f64],
    ) -> f64 {
        let actions = || legal.iter().map(usize::from);
        let expected: f64 = actions()
            .map(|action| f64::from(*regrets.numbers(action, hand)[0]) * values[action])
            .sum();
        let mut total = 0.0;
        for action in actions() {
            let [_, regret, _] = regrets.numbers(action, hand);
            *regret += self.weight * (values[action] - expected) as f32;
            total += regret.max(0.0);
        }
        for action in actions().filter(|_| total > 0.0) {
            let [chance, regret, _] = regrets.numbers(action, hand);
            *chance = regret.max(0.0) / total;
        }
        expected
    }
}

//! Monte-Carlo CFR with external sampling: one seat tries every fist and call, against one sampled
//! play of the others.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::tree::{Choice, Tree};
use crate::solve::task::{Candidate, Task};
use crate::state::BySeat;
use crate::{CallSet, Calls, MAX_PLAYERS, RoundPolicy, State};

/// The average is evaluated, and the worth of a draw renewed, this many times in one solve.
const CHECKS: u64 = 20;

/// The best average seen, and the samples that each seat took.
pub(in crate::solve) fn solve(task: &Task) -> (Candidate, u64) {
    let per_check = task.effort(200) / CHECKS;
    let mut trees: Vec<Tree> = task
        .cycle
        .iter()
        .map(|&state| Tree::new(&RoundPolicy::uniform(state)))
        .collect();
    let (mut rng, mut after_draw) = (task.rng(), task.even_draw_values());
    let (mut best, mut samples) = (None::<Candidate>, 0);
    for check in 1..=CHECKS {
        for (index, tree) in trees.iter_mut().enumerate() {
            for learner in (0..per_check).flat_map(|_| 0..task.cycle[0].players()) {
                let mut sample = Sample {
                    state: tree.state,
                    rule: task.game.rules.calls,
                    learner,
                    gains: task.stakes[index][learner]
                        .map(|stake| stake - after_draw[index][learner]),
                    // Later samples count for more, as in linear CFR.
                    weight: check as f32,
                    hands: [0; MAX_PLAYERS],
                    calls: [0; MAX_PLAYERS],
                    rng: &mut rng,
                };
                sample.play_round(tree);
            }
        }
        samples += per_check;
        let average = task.judge(trees.iter().map(|tree| tree.export(true)).collect());
        after_draw = task.game.draw_values(task.cycle, &average.values);
        if average.offer_to(&mut best) <= task.target || (task.should_stop)() {
            break;
        }
    }
    (best.expect("there was a check"), samples)
}

struct Sample<'a> {
    state: State,
    rule: Calls,
    learner: usize,
    /// The learner's gain over a draw, by winner.
    gains: BySeat,
    weight: f32,
    hands: [u8; MAX_PLAYERS],
    calls: [u8; MAX_PLAYERS],
    rng: &'a mut ChaCha8Rng,
}

impl Sample<'_> {
    fn play_round(&mut self, tree: &mut Tree) {
        for (seat, fist) in tree.fists.iter_mut().enumerate() {
            if seat != self.learner {
                self.hands[seat] =
                    self.draw(fist, 0, CallSet::between(0, self.state.tokens()[seat]));
            }
        }
        let hands = CallSet::between(0, self.state.tokens()[self.learner]);
        let mut worths = [0.0; 64];
        for hand in hands.iter() {
            self.hands[self.learner] = hand;
            worths[usize::from(hand)] = self.play_calls(&mut tree.opening, CallSet::default());
        }
        self.learn(&mut tree.fists[self.learner], 0, hands, &worths);
    }

    /// The learner's gain from here on.
    fn play_calls(&mut self, slot: &mut Option<Box<Choice>>, taken: CallSet) -> f64 {
        let (state, rule, seat) = (self.state, self.rule, taken.len());
        let choice = slot.get_or_insert_with(|| {
            let mut choice = Choice::of_call(state, seat);
            for hand in 0..=state.tokens()[seat] {
                let legal = rule.legal(state, seat, hand, taken);
                legal
                    .iter()
                    .for_each(|call| choice.set(call, hand.into(), 1.0 / legal.len() as f64));
            }
            Box::new(choice)
        });
        let (hand, legal) = (
            usize::from(self.hands[seat]),
            rule.legal(state, seat, self.hands[seat], taken),
        );
        let tried = match seat == self.learner {
            true => legal,
            false => CallSet::default().with(self.draw(choice, hand, legal)),
        };
        let mut worths = [0.0; 64];
        for call in tried.iter() {
            self.calls[seat] = call;
            worths[usize::from(call)] = match choice.next.get_mut(usize::from(call)) {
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
        match seat == self.learner {
            true => self.learn(choice, hand, legal, &worths),
            false => tried.iter().map(|call| worths[usize::from(call)]).sum(),
        }
    }

    /// Samples another seat's action, and adds its play to the average.
    fn draw(&mut self, choice: &mut Choice, hand: usize, legal: CallSet) -> u8 {
        let (hands, planes) = (choice.hands, choice.planes());
        let (mut left, mut drawn) = (self.rng.random::<f32>(), 0);
        for action in legal.iter() {
            let place = usize::from(action) * hands + hand;
            planes.memory[place] += self.weight * planes.play[place];
            if left >= 0.0 && planes.play[place] > 0.0 {
                (left, drawn) = (left - planes.play[place], action);
            }
        }
        drawn
    }

    /// Regret matching. Returns the worth of the play that was in force.
    fn learn(&self, choice: &mut Choice, hand: usize, legal: CallSet, worths: &[f64]) -> f64 {
        let (hands, planes) = (choice.hands, choice.planes());
        let actions = || {
            legal
                .iter()
                .map(usize::from)
                .map(|action| (action * hands + hand, worths[action]))
        };
        let expected: f64 = actions()
            .map(|(place, worth)| f64::from(planes.play[place]) * worth)
            .sum();
        let mut total = 0.0;
        for (place, worth) in actions() {
            planes.regret[place] += self.weight * (worth - expected) as f32;
            total += planes.regret[place].max(0.0);
        }
        if total > 0.0 {
            actions()
                .for_each(|(place, _)| planes.play[place] = planes.regret[place].max(0.0) / total);
        }
        expected
    }
}

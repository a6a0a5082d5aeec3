//! Information-set Monte-Carlo tree search over one round (Cowling, Powley and Whitehouse, 2012,
//! "Information Set Monte Carlo Tree Search").
//!
//! Each player has statistics only for its own information sets. Plain UCT cycles when moves are
//! simultaneous, so half of the selections follow the node's average strategy instead (Heinrich and
//! Silver, 2015, "Smooth UCT Search in Computer Poker").

use parlor_spoof::{CallSet, Calls, MAX_SEATS, State};
use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::planning::{draw, normalise};
use crate::{Bot, BotRng, Fault, Turn, View};

/// The exploration constant of UCB1, for rewards from 0 to 1. The value is heuristic.
const EXPLORATION: f32 = 0.6;

/// A position for a fist; for a call, the hand and the calls heard, seven bits each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum InformationSet {
    Fist(usize),
    Call(u8, u128),
}

impl InformationSet {
    fn of_call(hand: u8, heard: &[u8]) -> Self {
        let pack = |packed: u128, &call: &u8| packed << 7 | (u128::from(call) + 1);
        Self::Call(hand, heard.iter().fold(0, pack))
    }
}

#[derive(Clone, Copy, Default)]
struct Arm {
    visits: f32,
    reward: f32,
}

pub(super) struct Ismcts {
    iterations: u32,
    rule: Calls,
    /// Where each information set's arms start.
    nodes: FxHashMap<InformationSet, usize>,
    /// One for each total, in every node.
    arms: Vec<Arm>,
    /// The arms pulled in one play, each with the player who pulled it.
    path: Vec<(usize, usize)>,
}

impl Ismcts {
    pub fn new(iterations: u32, rule: Calls) -> Self {
        Self {
            iterations,
            rule,
            nodes: FxHashMap::default(),
            arms: Vec::new(),
            path: Vec::new(),
        }
    }

    fn node(&mut self, set: InformationSet, state: State) -> usize {
        *self.nodes.entry(set).or_insert_with(|| {
            let start = self.arms.len();
            (self.arms).resize(start + usize::from(state.total()) + 1, Arm::default());
            start
        })
    }

    /// The share of a node's visits that each of `legal` has had, after `prior` visits to each.
    fn average_strategy(
        &self,
        node: usize,
        legal: CallSet,
        prior: f64,
    ) -> impl Iterator<Item = (u8, f64)> {
        let weight = move |action| f64::from(self.arms[node + usize::from(action)].visits) + prior;
        let sum: f64 = legal.iter().map(weight).sum();
        legal
            .iter()
            .map(move |action| (action, weight(action) / sum))
    }

    fn pull(&mut self, node: usize, legal: CallSet, position: usize, rng: &mut BotRng) -> u8 {
        let arm = |action: u8| self.arms[node + usize::from(action)];
        let untried: CallSet = legal
            .iter()
            .filter(|&action| arm(action).visits == 0.0)
            .collect();
        let action = if !untried.is_empty() {
            rng.one_of(untried)
        } else if rng.random() {
            draw(self.average_strategy(node, legal, 0.0), rng)
        } else {
            let log_visits = legal
                .iter()
                .map(|action| arm(action).visits)
                .sum::<f32>()
                .ln();
            let bound = |action: u8| {
                let Arm { visits, reward } = arm(action);
                (
                    action,
                    reward / visits + EXPLORATION * (log_visits / visits).sqrt(),
                )
            };
            let best = legal.iter().map(bound).max_by(|a, b| a.1.total_cmp(&b.1));
            best.expect("some action is legal").0
        };
        self.path.push((node + usize::from(action), position));
        action
    }

    /// Plays the calls after `heard` with these `hands`, and rewards every arm on the path.
    fn play_out(&mut self, state: State, hands: &[u8], heard: &[u8], rng: &mut BotRng) {
        let mut calls = [0; MAX_SEATS];
        calls[..heard.len()].copy_from_slice(heard);
        for (position, &hand) in hands.iter().enumerate().skip(heard.len()) {
            let taken = calls[..position].iter().copied().collect();
            let node = self.node(InformationSet::of_call(hand, &calls[..position]), state);
            let legal = self.rule.legal(state, position, hand, taken);
            calls[position] = self.pull(node, legal, position, rng);
        }
        let total: u8 = hands.iter().sum();
        let winner = calls[..hands.len()].iter().position(|&call| call == total);
        for (arm, position) in self.path.drain(..) {
            self.arms[arm].visits += 1.0;
            self.arms[arm].reward += match winner {
                Some(winner) => f32::from(winner == position),
                None => 1.0 / hands.len() as f32,
            };
        }
    }

    /// The chance of each hand at `position`, going by the search so far and by its call, if made.
    fn belief(&mut self, state: State, position: usize, heard: &[u8]) -> Vec<f64> {
        let node = self.node(InformationSet::Fist(position), state);
        let fists = self.average_strategy(node, state.legal_fists(position), 1.0);
        let mut belief = vec![0.0; state.is_starred().into()];
        belief.extend(fists.map(|(_, chance)| chance));
        if let Some(&call) = heard.get(position) {
            let before = &heard[..position];
            for (hand, chance) in (0..).zip(&mut belief) {
                let node = self.node(InformationSet::of_call(hand, before), state);
                let legal =
                    (self.rule).legal(state, position, hand, before.iter().copied().collect());
                let made = self
                    .average_strategy(node, legal, 1.0)
                    .find(|play| play.0 == call);
                *chance *= made.map_or(0.0, |play| play.1);
            }
            normalise(&mut belief);
        }
        belief
    }
}

impl Bot for Ismcts {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let state = view.state;
        self.nodes.clear();
        self.arms.clear();
        let roots: Vec<(usize, CallSet)> = (0..state.players())
            .map(|place| {
                (
                    self.node(InformationSet::Fist(place), state),
                    state.legal_fists(place),
                )
            })
            .collect();
        let mut hands = vec![0; state.players()];
        for _ in 0..self.iterations {
            for (position, &(node, fists)) in roots.iter().enumerate() {
                hands[position] = self.pull(node, fists, position, rng);
            }
            self.play_out(state, &hands, &[], rng);
        }
        let (node, fists) = roots[view.position];
        Ok(draw(self.average_strategy(node, fists, 0.0), rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let (state, position) = (turn.view.state, turn.view.position);
        let beliefs: Vec<Vec<f64>> = (0..state.players())
            .map(|place| self.belief(state, place, turn.calls))
            .collect();
        let mut hands = vec![0; state.players()];
        for iteration in 0..self.iterations {
            for (hand, belief) in hands.iter_mut().zip(&beliefs) {
                *hand = draw((0..).zip(belief.iter().copied()), rng);
            }
            // The bot's true hand is dealt only part of the time. Otherwise the simulated later
            // callers would learn it, which the real ones cannot.
            if position + 1 == hands.len() || iteration % 4 == 0 {
                hands[position] = turn.hand;
            }
            self.play_out(state, &hands, turn.calls, rng);
        }
        let node = self.node(InformationSet::of_call(turn.hand, turn.calls), state);
        // Cubing drops the calls that were only explored, and still mixes among the good ones.
        let (calls, mut weights): (Vec<u8>, Vec<f64>) = (self
            .average_strategy(node, turn.legal, 0.0))
        .map(|(call, share)| (call, share.powi(3)))
        .unzip();
        normalise(&mut weights);
        Ok(draw(calls.into_iter().zip(weights), rng))
    }
}

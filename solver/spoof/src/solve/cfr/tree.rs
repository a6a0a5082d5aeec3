//! A round's regrets, stored only for the call sequences that play has reached.
//!
//! A sequence gets its node when some hand first makes its last call. Until then the later seats
//! count as playing uniformly, exactly as a policy with no rows there does. If that makes the call
//! attractive it gets made, and so gets a real answer: a double oracle, one node at a time.

use crate::policy::Node;
use crate::{CallSet, RoundPolicy, State};

/// The three numbers kept for each call and hand.
pub(super) struct Planes<'a> {
    /// The chances of the current iterate.
    pub play: &'a mut [f32],
    pub regret: &'a mut [f32],
    /// The running average, or for the predictive variant the play that it is pulled towards.
    pub memory: &'a mut [f32],
}

impl<'a> Planes<'a> {
    fn of(data: &'a mut [f32]) -> Self {
        let (play, rest) = data.split_at_mut(data.len() / 3);
        let (regret, memory) = rest.split_at_mut(play.len());
        Self {
            play,
            regret,
            memory,
        }
    }
}

/// One choice, made with each of several hands. Entry `action * hands + hand` of each plane.
pub(super) struct Choice {
    data: Box<[f32]>,
    pub hands: usize,
    /// The actions that some hand now takes.
    pub used: CallSet,
    /// Those, and the actions that some hand regrets not taking.
    pub in_play: CallSet,
    /// By call; empty for the last caller and for fists.
    pub next: Box<[Option<Box<Choice>>]>,
}

impl Choice {
    /// A choice with no regrets, and no play until one is [`set`](Self::set).
    pub fn new(actions: usize, hands: usize, has_next: bool) -> Self {
        Self {
            data: vec![0.0; 3 * actions * hands].into(),
            hands,
            used: CallSet::default(),
            in_play: CallSet::default(),
            next: (0..if has_next { actions } else { 0 })
                .map(|_| None)
                .collect(),
        }
    }

    pub fn of_call(state: State, seat: usize) -> Self {
        Self::new(
            usize::from(state.total()) + 1,
            state.hands(seat),
            seat + 1 < state.players(),
        )
    }

    pub fn planes(&mut self) -> Planes<'_> {
        Planes::of(&mut self.data)
    }

    /// Sets a chance, and remembers it as if it had been played once.
    pub fn set(&mut self, action: u8, hand: usize, chance: f64) {
        let index = usize::from(action) * self.hands + hand;
        let planes = self.planes();
        (planes.play[index], planes.memory[index]) = (chance as f32, chance as f32);
        if chance > 0.0 {
            self.used = self.used.with(action);
            self.in_play = self.in_play.with(action);
        }
    }

    /// The chance of `action` with each hand.
    pub fn chances(&self, action: u8) -> impl Iterator<Item = f64> + Clone {
        self.data[usize::from(action) * self.hands..][..self.hands]
            .iter()
            .map(|&chance| chance.into())
    }

    pub fn reply(&self, call: u8) -> Option<&Self> {
        self.next.get(usize::from(call))?.as_deref()
    }

    fn import(state: State, seat: usize, node: &Node) -> Self {
        let mut choice = Self::of_call(state, seat);
        for (call, by_hand, reply) in node.branches() {
            by_hand
                .iter()
                .enumerate()
                .for_each(|(hand, &chance)| choice.set(call, hand, chance));
            if let Some(reply) = reply {
                choice.next[usize::from(call)] =
                    Some(Box::new(Self::import(state, seat + 1, reply)));
            }
        }
        choice
    }

    /// One plane as chances that sum to 1 for each hand in double precision.
    fn normalised(&self, from_memory: bool) -> Vec<f64> {
        let size = self.data.len() / 3;
        let plane = &self.data[if from_memory { 2 * size } else { 0 }..][..size];
        let mut chances: Vec<f64> = plane.iter().map(|&weight| weight.into()).collect();
        for hand in 0..self.hands {
            let total: f64 = chances[hand..].iter().step_by(self.hands).sum();
            chances[hand..]
                .iter_mut()
                .step_by(self.hands)
                .for_each(|chance| *chance /= total);
        }
        chances
    }

    /// Nodes that only two deviations at once could reach cannot matter, and are left out.
    fn export(&self, fists: &[Vec<f64>], from_memory: bool, has_deviated: bool) -> Node {
        let chances = self.normalised(from_memory);
        Node::new(
            (0..)
                .zip(chances.chunks(self.hands))
                .map(|(call, by_hand)| {
                    let deviates = crate::sums::dot(by_hand, &fists[0]) == 0.0;
                    let reply = self.reply(call).filter(|_| !(deviates && has_deviated));
                    (
                        call,
                        by_hand,
                        reply.map(|reply| {
                            reply.export(&fists[1..], from_memory, deviates || has_deviated)
                        }),
                    )
                }),
        )
    }
}

/// All the choices of one round.
pub(super) struct Tree {
    pub state: State,
    pub fists: Vec<Choice>,
    pub opening: Option<Box<Choice>>,
}

impl Tree {
    /// Starts from the play of `round`.
    pub fn new(round: &RoundPolicy) -> Self {
        let fist = |chances: &Vec<f64>| {
            let mut choice = Choice::new(chances.len(), 1, false);
            (0..)
                .zip(chances)
                .for_each(|(hand, &chance)| choice.set(hand, 0, chance));
            choice
        };
        Self {
            state: round.state(),
            fists: round.fists.iter().map(fist).collect(),
            opening: (round.opening.as_ref())
                .map(|node| Box::new(Choice::import(round.state(), 0, node))),
        }
    }

    pub fn fist_chances(&self, from_memory: bool) -> Vec<Vec<f64>> {
        self.fists
            .iter()
            .map(|fist| fist.normalised(from_memory))
            .collect()
    }

    /// The current play, or with `from_memory` the average.
    pub fn export(&self, from_memory: bool) -> RoundPolicy {
        let fists = self.fist_chances(from_memory);
        let opening =
            (self.opening.as_ref()).map(|choice| choice.export(&fists, from_memory, false));
        RoundPolicy::new(self.state, fists, opening)
    }
}

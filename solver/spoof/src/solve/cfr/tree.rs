//! A round's regrets, stored only for the public states that the strategy has reached.
//!
//! A sequence of calls gets its node when some hand first makes its last call. Until then the later
//! seats are taken to play uniformly there, exactly as a policy with a missing node does. If that
//! makes the call attractive, it is made, and the later seats then learn a real reply. The tree
//! thus grows as in a double oracle (McMahan, Gordon and Blum, 2003, "Planning in the Presence of
//! Cost Functions Controlled by an Adversary"), one node at a time.
//!
//! Hiding few tokens and calling low mirrors hiding many and calling high. A symmetric tree stores
//! only the replies to low opening calls, and plays the mirror image after high ones.

use crate::policy::Node;
use crate::{CallSet, RoundPolicy, State};

/// A node's three arrays, each indexed by `action * hands + hand`.
pub(super) struct Arrays<'a> {
    /// The current strategy.
    pub strategy: &'a mut [f32],
    /// The cumulative regrets.
    pub regret: &'a mut [f32],
    /// The unnormalised average strategy. For the predictive variant it is an exponential moving
    /// average, which is the reference of the regularisation.
    pub average: &'a mut [f32],
}

impl<'a> Arrays<'a> {
    fn of(data: &'a mut [f32]) -> Self {
        let (strategy, rest) = data.split_at_mut(data.len() / 3);
        let (regret, average) = rest.split_at_mut(strategy.len());
        Self {
            strategy,
            regret,
            average,
        }
    }
}

/// The information sets of one public state, one for each hand. A fist has a single one.
pub(super) struct RegretNode {
    data: Box<[f32]>,
    pub hands: usize,
    /// The actions that some hand takes with positive probability.
    pub support: CallSet,
    /// The support, and the actions with positive regret for some hand. The rest may be pruned.
    pub active: CallSet,
    /// By call; empty for the last caller and for fists.
    pub next: Box<[Option<Box<RegretNode>>]>,
}

impl RegretNode {
    /// A node with no regrets, and no strategy until one is [`set`](Self::set).
    pub fn new(actions: usize, hands: usize, has_next: bool) -> Self {
        Self {
            data: vec![0.0; 3 * actions * hands].into(),
            hands,
            support: CallSet::default(),
            active: CallSet::default(),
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

    pub fn arrays(&mut self) -> Arrays<'_> {
        Arrays::of(&mut self.data)
    }

    /// Sets an action's probability in both the current and the average strategy.
    pub fn set(&mut self, action: u8, hand: usize, chance: f64) {
        let index = usize::from(action) * self.hands + hand;
        let arrays = self.arrays();
        (arrays.strategy[index], arrays.average[index]) = (chance as f32, chance as f32);
        if chance > 0.0 {
            self.support = self.support.with(action);
            self.active = self.active.with(action);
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

    /// Makes a node that is its own mirror image play symmetrically, and drops its high replies.
    pub fn symmetrise(&mut self) {
        let size = self.data.len() / 3;
        for plane in self.data.chunks_exact_mut(size) {
            for low in 0..size / 2 {
                let mean = plane[low].midpoint(plane[size - 1 - low]);
                (plane[low], plane[size - 1 - low]) = (mean, mean);
            }
        }
        let actions = size / self.hands;
        for set in [&mut self.support, &mut self.active] {
            set.0 |= set.0.reverse_bits() >> (64 - actions);
        }
        let high = self.next.iter_mut().skip(actions.div_ceil(2));
        high.for_each(|reply| *reply = None);
    }

    fn import(state: State, seat: usize, node: &Node) -> Self {
        let mut regrets = Self::of_call(state, seat);
        for (call, by_hand, reply) in node.branches() {
            by_hand
                .iter()
                .enumerate()
                .for_each(|(hand, &chance)| regrets.set(call, hand, chance));
            if let Some(reply) = reply {
                regrets.next[usize::from(call)] =
                    Some(Box::new(Self::import(state, seat + 1, reply)));
            }
        }
        regrets
    }

    /// The current or average strategy, scaled to sum to 1 for each hand in double precision.
    fn normalised(&self, is_averaged: bool) -> Vec<f64> {
        let size = self.data.len() / 3;
        let plane = &self.data[if is_averaged { 2 * size } else { 0 }..][..size];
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

    /// This subtree as a policy. A node that is reached only if two seats deviate cannot affect a
    /// best response, and is left out.
    fn export(
        &self,
        fists: &[Vec<f64>],
        is_averaged: bool,
        has_deviated: bool,
        is_symmetric: bool,
    ) -> Node {
        let chances = self.normalised(is_averaged);
        let total = (chances.len() / self.hands - 1) as u8;
        let mut branches: Vec<(u8, &[f64], Option<Node>)> = Vec::new();
        for (call, by_hand) in (0..).zip(chances.chunks(self.hands)) {
            let reply = if is_symmetric && call > total / 2 {
                let low = &branches[usize::from(total - call)].2;
                low.as_ref().map(|reply| reply.mirrored(total))
            } else {
                let deviates = crate::sums::dot(by_hand, &fists[0]) == 0.0;
                let reply = self.reply(call).filter(|_| !(deviates && has_deviated));
                let (has_deviated, is_middle) = (deviates || has_deviated, call == total - call);
                let is_symmetric = is_symmetric && is_middle;
                reply.map(|it| it.export(&fists[1..], is_averaged, has_deviated, is_symmetric))
            };
            branches.push((call, by_hand, reply));
        }
        Node::new(branches)
    }
}

/// All the information sets of one round.
pub(super) struct Tree {
    pub state: State,
    pub fists: Vec<RegretNode>,
    pub opening: Option<Box<RegretNode>>,
    pub is_symmetric: bool,
}

impl Tree {
    /// Starts from the strategy `round`, with no regrets.
    pub fn new(round: &RoundPolicy) -> Self {
        let fist = |chances: &Vec<f64>| {
            let mut regrets = RegretNode::new(chances.len(), 1, false);
            (0..)
                .zip(chances)
                .for_each(|(hand, &chance)| regrets.set(hand, 0, chance));
            regrets
        };
        Self {
            state: round.state(),
            fists: round.fists.iter().map(fist).collect(),
            opening: (round.opening.as_ref())
                .map(|node| Box::new(RegretNode::import(round.state(), 0, node))),
            is_symmetric: false,
        }
    }

    /// Keeps to symmetric strategies from here on, unless a rule for the fists breaks the symmetry.
    pub fn symmetrise(&mut self) {
        self.is_symmetric = !self.state.is_starred();
        if !self.is_symmetric {
            return;
        }
        self.fists.iter_mut().for_each(RegretNode::symmetrise);
        if let Some(opening) = &mut self.opening {
            opening.symmetrise();
            let total = usize::from(self.state.total());
            if let (0, Some(reply)) = (total % 2, &mut opening.next[total / 2]) {
                reply.symmetrise();
            }
        }
    }

    pub fn fist_chances(&self, is_averaged: bool) -> Vec<Vec<f64>> {
        self.fists
            .iter()
            .map(|fist| fist.normalised(is_averaged))
            .collect()
    }

    /// The current strategy, or the average one.
    pub fn export(&self, is_averaged: bool) -> RoundPolicy {
        let fists = self.fist_chances(is_averaged);
        let opening = (self.opening.as_ref())
            .map(|regrets| regrets.export(&fists, is_averaged, false, self.is_symmetric));
        RoundPolicy::new(self.state, fists, opening)
    }
}

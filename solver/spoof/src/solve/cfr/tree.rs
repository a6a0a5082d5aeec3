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

use super::lanes::{LANES, Lanes};
use crate::policy::Node;
use crate::sums::dot;
use crate::{CallSet, RoundPolicy, State};

/// What is kept for one action, with each of four hands.
#[derive(Clone, Copy, Default)]
pub(super) struct Action {
    /// The current strategy.
    pub strategy: Lanes,
    /// The cumulative regrets.
    pub regret: Lanes,
    /// The unnormalised average strategy. For the predictive variant it is an exponential moving
    /// average, which is the reference of the regularisation.
    pub average: Lanes,
    /// The strategy when it was last [saved](Tree::save).
    saved: Lanes,
}

/// One of the strategies that a tree holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    Current,
    Average,
    Saved,
}

/// The information sets of one public state, one for each hand. A fist has a single one.
pub(super) struct RegretNode {
    /// For each group of four hands, each action.
    data: Box<[Action]>,
    actions: usize,
    hands: usize,
    /// The actions that some hand takes with positive probability.
    pub support: CallSet,
    /// The support, and the actions with positive regret for some hand. The rest may be pruned.
    pub active: CallSet,
    /// The support of the saved strategy, which is empty if the node is newer than that.
    saved: CallSet,
    /// By call; empty for the last caller and for fists.
    pub next: Box<[Option<Box<RegretNode>>]>,
}

impl RegretNode {
    /// A node with no regrets, and no strategy until one is [`set`](Self::set).
    pub fn new(actions: usize, hands: usize, has_next: bool) -> Self {
        Self {
            data: vec![Action::default(); actions * hands.div_ceil(LANES)].into(),
            actions,
            hands,
            support: CallSet::default(),
            active: CallSet::default(),
            saved: CallSet::default(),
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

    /// Each action, for the hands from `4 * group` on.
    #[inline(always)]
    pub fn group(&mut self, group: usize) -> &mut [Action] {
        &mut self.data[group * self.actions..][..self.actions]
    }

    /// The chance of `action` with each hand of a group.
    #[inline(always)]
    pub fn chances(&self, action: u8, group: usize) -> Lanes {
        self.data[group * self.actions + usize::from(action)].strategy
    }

    /// The chance, the regret and the average of one action with one hand.
    pub fn numbers(&mut self, action: usize, hand: usize) -> [&mut f32; 3] {
        let it = &mut self.group(hand / LANES)[action];
        [&mut it.strategy, &mut it.regret, &mut it.average]
            .map(|it| &mut it.as_mut_array()[hand % LANES])
    }

    /// Sets an action's probability in both the current and the average strategy.
    pub fn set(&mut self, action: u8, hand: usize, chance: f64) {
        let [strategy, _, average] = self.numbers(action.into(), hand);
        (*strategy, *average) = (chance as f32, chance as f32);
        if chance > 0.0 {
            self.support = self.support.with(action);
            self.active = self.active.with(action);
        }
    }

    #[inline(always)]
    pub fn reply(&self, call: u8) -> Option<&Self> {
        self.next.get(usize::from(call))?.as_deref()
    }

    /// Makes a node that is its own mirror image play symmetrically, and drops its high replies.
    pub fn symmetrise(&mut self) {
        let (actions, hands) = (self.actions, self.hands);
        for (action, hand) in
            (0..actions.div_ceil(2)).flat_map(|it| (0..hands).map(move |hand| (it, hand)))
        {
            let image = (actions - 1 - action, hands - 1 - hand);
            let mut means = self.numbers(action, hand).map(|it| *it);
            for (mean, other) in means.iter_mut().zip(self.numbers(image.0, image.1)) {
                *mean = mean.midpoint(*other);
                *other = *mean;
            }
            (self.numbers(action, hand).into_iter().zip(means)).for_each(|(it, mean)| *it = mean);
        }
        for set in [&mut self.support, &mut self.active] {
            set.0 |= set.0.reverse_bits() >> (64 - actions);
        }
        let high = self.next.iter_mut().skip(actions.div_ceil(2));
        high.for_each(|reply| *reply = None);
    }

    fn import(state: State, seat: usize, node: &Node, is_symmetric: bool) -> Self {
        let mut regrets = Self::of_call(state, seat);
        for (call, by_hand, reply) in node.branches() {
            by_hand
                .iter()
                .enumerate()
                .for_each(|(hand, &chance)| regrets.set(call, hand, chance));
            if let Some(reply) = reply.filter(|_| !is_symmetric || call <= state.total() / 2) {
                let is_middle = is_symmetric && call == state.total() - call;
                regrets.next[usize::from(call)] =
                    Some(Box::new(Self::import(state, seat + 1, reply, is_middle)));
            }
        }
        if is_symmetric {
            regrets.symmetrise();
        }
        regrets
    }

    fn save(&mut self) {
        for action in CallSet(self.support.0 | self.saved.0).iter() {
            let groups = self.data[usize::from(action)..]
                .iter_mut()
                .step_by(self.actions);
            groups.for_each(|it| it.saved = it.strategy);
        }
        self.saved = self.support;
        self.next.iter_mut().flatten().for_each(|it| it.save());
    }

    /// Sets `chances` to one of the strategies, by action and then hand, scaled to sum to 1 for each
    /// hand in double precision.
    fn normalised(&self, which: Strategy, chances: &mut Vec<f64>) {
        chances.clear();
        chances.resize(self.actions * self.hands, 0.0);
        let actions = match which {
            Strategy::Saved => self.saved,
            _ => CallSet::between(0, self.actions as u8 - 1),
        };
        for hand in 0..self.hands {
            let weight = |action: u8| {
                let it = &self.data[hand / LANES * self.actions + usize::from(action)];
                let lanes = match which {
                    Strategy::Current => &it.strategy,
                    Strategy::Average => &it.average,
                    Strategy::Saved => &it.saved,
                };
                f64::from(lanes.as_array()[hand % LANES])
            };
            let total: f64 = actions.iter().map(weight).sum();
            for action in actions.iter() {
                chances[usize::from(action) * self.hands + hand] = weight(action) / total;
            }
        }
    }

    /// This subtree as a policy, unless it lacks that strategy. A node that is reached only if two
    /// seats deviate cannot affect a best response, and is left out.
    fn export(
        &self,
        fists: &[Vec<f64>],
        which: Strategy,
        has_deviated: bool,
        is_symmetric: bool,
    ) -> Option<Node> {
        if which == Strategy::Saved && self.saved.is_empty() {
            return None;
        }
        let (mut chances, total) = (Vec::new(), self.actions as u8 - 1);
        self.normalised(which, &mut chances);
        let mut replies: Vec<Option<Node>> = Vec::with_capacity(self.next.len());
        for (call, by_hand) in (0..).zip(chances.chunks(self.hands)).take(self.next.len()) {
            replies.push(if is_symmetric && call > total / 2 {
                let low = &replies[usize::from(total - call)];
                low.as_ref().map(|reply| reply.mirrored(total))
            } else {
                let deviates = dot(by_hand, &fists[0]) == 0.0;
                let reply = self.reply(call).filter(|_| !(deviates && has_deviated));
                let (has_deviated, is_middle) = (deviates || has_deviated, call == total - call);
                let is_symmetric = is_symmetric && is_middle;
                reply.and_then(|it| it.export(&fists[1..], which, has_deviated, is_symmetric))
            });
        }
        let mut replies = replies.into_iter();
        let branches = (0..).zip(chances.chunks(self.hands));
        Some(Node::new(branches.map(|(call, by_hand)| {
            (call, by_hand, replies.next().flatten())
        })))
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
    /// Starts from the strategy `round`, with no regrets. If `is_symmetric`, it keeps to symmetric
    /// strategies, unless a rule for the fists breaks the symmetry.
    pub fn new(round: &RoundPolicy, is_symmetric: bool) -> Self {
        let (state, is_symmetric) = (round.state(), is_symmetric && !round.state().is_starred());
        let fist = |chances: &Vec<f64>| {
            let mut regrets = RegretNode::new(chances.len(), 1, false);
            (0..)
                .zip(chances)
                .for_each(|(hand, &chance)| regrets.set(hand, 0, chance));
            if is_symmetric {
                regrets.symmetrise();
            }
            regrets
        };
        Self {
            state,
            fists: round.fists.iter().map(fist).collect(),
            opening: (round.opening.as_ref())
                .map(|node| Box::new(RegretNode::import(state, 0, node, is_symmetric))),
            is_symmetric,
        }
    }

    pub fn fist_chances(&self, which: Strategy) -> Vec<Vec<f64>> {
        let mut all = vec![Vec::new(); self.fists.len()];
        (self.fists.iter().zip(&mut all))
            .for_each(|(fist, chances)| fist.normalised(which, chances));
        all
    }

    /// Keeps a copy of the current strategy, which is far quicker than exporting it.
    pub fn save(&mut self) {
        (self.fists.iter_mut().chain(self.opening.as_deref_mut())).for_each(RegretNode::save);
    }

    pub fn export(&self, which: Strategy) -> RoundPolicy {
        let fists = self.fist_chances(which);
        let opening = (self.opening.as_ref())
            .and_then(|regrets| regrets.export(&fists, which, false, self.is_symmetric));
        RoundPolicy::new(self.state, fists, opening)
    }
}

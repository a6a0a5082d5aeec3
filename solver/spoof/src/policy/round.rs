//! One round's play, as a sparse tree of calls.

use std::borrow::Cow;

use crate::{CallSet, Calls, State};

/// How every seat plays in one state.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundPolicy {
    state: State,
    /// For each seat, the probability of hiding 0, 1, 2, ... tokens.
    pub(crate) fists: Vec<Vec<f64>>,
    /// The opener's calls. Here and below, a missing node means uniform play from there on.
    pub(crate) opening: Option<Node>,
}

/// One seat's strategy at one public state, for each hand that it may hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// The calls that some hand makes, or that lead to a stored node.
    calls: CallSet,
    /// For each of `calls`, the chance of making it with each hand.
    chances: Box<[f64]>,
    /// For each of `calls`, the next seat's play. Empty if none is stored.
    next: Box<[Option<Node>]>,
}

impl Node {
    /// Builds a node from each call, in rising order, with its chances by hand and its reply.
    pub fn new<C: AsRef<[f64]>>(branches: impl IntoIterator<Item = (u8, C, Option<Node>)>) -> Self {
        let (mut calls, mut chances, mut next) = (CallSet::default(), Vec::new(), Vec::new());
        for (call, by_hand, reply) in branches {
            if reply.is_some() || by_hand.as_ref().iter().any(|&chance| chance > 0.0) {
                calls = calls.with(call);
                chances.extend_from_slice(by_hand.as_ref());
                next.push(reply);
            }
        }
        if next.iter().all(Option::is_none) {
            next.clear();
        }
        Self {
            calls,
            chances: chances.into(),
            next: next.into(),
        }
    }

    /// Like [`new`](Self::new), but it keeps the calls that no hand makes, so that they can be set.
    pub fn dense(branches: impl IntoIterator<Item = (u8, Vec<f64>, Option<Node>)>) -> Self {
        let (calls, chances, next): (Vec<_>, Vec<_>, Vec<_>) = branches.into_iter().collect();
        Self {
            calls: calls.into_iter().collect(),
            chances: chances.concat().into(),
            next: next.into(),
        }
    }

    /// The stored chance of `call` with `hand` in the node that `calls` lead to.
    pub fn chance_mut(&mut self, calls: &[u8], hand: u8, call: u8) -> Option<&mut f64> {
        if let Some((&first, rest)) = calls.split_first() {
            let reply = self.next.get_mut(self.calls.rank(first)?)?.as_mut()?;
            return reply.chance_mut(rest, hand, call);
        }
        let hands = self.chances.len() / self.calls.len();
        self.chances
            .get_mut(self.calls.rank(call)? * hands + usize::from(hand))
    }

    /// The chance of `call` with each of `hands`.
    pub fn chances_of(&self, call: u8, hands: usize) -> Vec<f64> {
        let stored = self
            .calls
            .rank(call)
            .map(|rank| &self.chances[rank * hands..][..hands]);
        stored.map_or_else(|| vec![0.0; hands], <[f64]>::to_vec)
    }

    /// Uniform play over the legal calls, which is what a missing node means.
    pub fn uniform(rule: Calls, state: State, seat: usize, taken: CallSet) -> Self {
        let legal: Vec<CallSet> = (0..=state.tokens()[seat])
            .map(|hand| rule.legal(state, seat, hand, taken))
            .collect();
        Self::new((0..=state.total()).map(|call| {
            let chance = |legal: &CallSet| f64::from(legal.contains(call)) / legal.len() as f64;
            (call, legal.iter().map(chance).collect::<Vec<_>>(), None)
        }))
    }

    /// `node`, or uniform play if it is missing.
    pub fn or_uniform(
        node: Option<&Self>,
        rule: Calls,
        state: State,
        taken: CallSet,
    ) -> Cow<'_, Self> {
        node.map_or_else(
            || Cow::Owned(Self::uniform(rule, state, taken.len(), taken)),
            Cow::Borrowed,
        )
    }

    /// Each stored call with its chances by hand and its reply.
    #[inline]
    pub fn branches(&self) -> impl Iterator<Item = (u8, &[f64], Option<&Node>)> {
        let by_call = self
            .chances
            .chunks_exact(self.chances.len() / self.calls.len());
        (self.calls.iter().zip(by_call).enumerate())
            .map(|(rank, (call, by_hand))| (call, by_hand, self.reply_by_rank(rank)))
    }

    /// The next seat's play after `call`.
    #[inline]
    pub fn reply(&self, call: u8) -> Option<&Node> {
        self.reply_by_rank(self.calls.rank(call)?)
    }

    #[inline]
    fn reply_by_rank(&self, rank: usize) -> Option<&Node> {
        self.next.get(rank)?.as_ref()
    }

    /// The same play with every hand and every call counted from the top instead.
    pub fn mirrored(&self, total: u8) -> Self {
        let branches = self.branches().map(|(call, by_hand, reply)| {
            let by_hand = Vec::from_iter(by_hand.iter().rev().copied());
            (total - call, by_hand, reply.map(|it| it.mirrored(total)))
        });
        Self::new(Vec::from_iter(branches).into_iter().rev())
    }

    /// Visits this node and all below it, each with the calls that lead to it.
    pub fn visit<E>(
        &self,
        calls: &mut Vec<u8>,
        visitor: &mut impl FnMut(&[u8], &Node) -> Result<(), E>,
    ) -> Result<(), E> {
        visitor(calls, self)?;
        for (call, _, reply) in self.branches() {
            if let Some(reply) = reply {
                calls.push(call);
                reply.visit(calls, visitor)?;
                calls.pop();
            }
        }
        Ok(())
    }
}

/// Samples by inverting the cumulative distribution at `variate`. It does not branch on `variate`,
/// since a processor would mispredict that branch.
#[inline]
fn pick(chances: impl Iterator<Item = (u8, f64)>, variate: f64) -> u8 {
    // A negative or NaN variate would match no action, and give 0 even if that is illegal.
    let variate = variate.max(0.0);
    let (mut picked, mut below) = (0, 0.0);
    for (action, chance) in chances {
        picked =
            std::hint::select_unpredictable((below <= variate) & (chance > 0.0), action, picked);
        below += chance;
    }
    picked
}

impl RoundPolicy {
    pub(crate) fn new(state: State, fists: Vec<Vec<f64>>, opening: Option<Node>) -> Self {
        Self {
            state,
            fists,
            opening,
        }
    }

    pub(crate) fn uniform(state: State) -> Self {
        let even = |seat| {
            let legal = state.legal_fists(seat);
            let chance = |hand| f64::from(legal.contains(hand)) / legal.len() as f64;
            (0..=state.tokens()[seat]).map(chance).collect()
        };
        Self::new(state, (0..state.players()).map(even).collect(), None)
    }

    /// The state that this is the play for.
    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    /// The probability that `seat` hides 0, 1, 2, ... tokens. Empty if `seat` is not at the table.
    #[inline]
    pub fn fist_chances(&self, seat: usize) -> &[f64] {
        self.fists.get(seat).map_or(&[], Vec::as_slice)
    }

    /// Each call that the next seat may make holding `hand` after `calls`, with its probability.
    ///
    /// `None` means that the policy stores nothing there, and plays uniformly over
    /// [`Calls::legal`]. A hand that the seat cannot hold has no calls either way.
    #[inline]
    pub fn call_chances(&self, hand: u8, calls: &[u8]) -> Option<impl Iterator<Item = (u8, f64)>> {
        Some(
            self.node(calls)?
                .branches()
                .filter_map(move |(call, by_hand, _)| {
                    let chance = *by_hand.get(usize::from(hand))?;
                    (chance > 0.0).then_some((call, chance))
                }),
        )
    }

    /// Samples how many tokens `seat` hides. `variate` is uniformly random from 0 up to 1.
    ///
    /// # Panics
    /// If `seat` is not at the table.
    #[inline]
    pub fn pick_fist(&self, seat: usize, variate: f64) -> u8 {
        pick((0..).zip(self.fists[seat].iter().copied()), variate)
    }

    /// Samples from [`call_chances`](Self::call_chances). `variate` is uniformly random from 0 up
    /// to 1. `None` if the policy stores nothing there, or if the seat cannot hold `hand`.
    #[inline]
    pub fn pick_call(&self, hand: u8, calls: &[u8], variate: f64) -> Option<u8> {
        let (node, hands) = (self.node(calls)?, self.state.hands(calls.len()));
        if usize::from(hand) >= hands {
            return None;
        }
        let chances = node.chances[usize::from(hand)..].iter().step_by(hands);
        Some(pick(node.calls.iter().zip(chances.copied()), variate))
    }

    #[inline]
    pub(crate) fn node(&self, calls: &[u8]) -> Option<&Node> {
        (calls.iter()).try_fold(self.opening.as_ref()?, |node, &call| node.reply(call))
    }

    /// Whether every call that has a chance is legal under `rule`.
    pub(crate) fn obeys(&self, rule: Calls) -> bool {
        let mut check = |calls: &[u8], node: &Node| {
            let taken = calls.iter().copied().collect();
            let legal = |hand| rule.legal(self.state, calls.len(), hand, taken);
            let obeys = node.branches().all(|(call, by_hand, _)| {
                (0..)
                    .zip(by_hand)
                    .all(|(hand, &chance)| chance == 0.0 || legal(hand).contains(call))
            });
            obeys.then_some(()).ok_or(())
        };
        (self.opening.as_ref()).is_none_or(|node| node.visit(&mut Vec::new(), &mut check).is_ok())
    }
}

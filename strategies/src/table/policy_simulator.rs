//! The fast path for a table at which every bot follows a policy or plays at random.
//!
//! Such bots cannot break the rules and need no notifications, so a game is a walk over a graph of
//! states that is built as they are first reached. It draws the same random numbers as the referee,
//! and so plays the same games.

use parlor_spoof::{
    CallSet, MAX_SEATS, Policy, RoundPolicy, Rules, SeatOutcome, State, Transition,
};
use rustc_hash::FxHashMap;

use super::referee::{Outcome, Player};
use crate::Entrant;
use crate::bots::{breaking_call, is_stall};
use crate::planning::uniform_hand;

pub(crate) struct PolicySimulator<'a> {
    rules: Rules,
    /// By identity, with `None` for random play.
    policies: Vec<Option<&'a Policy>>,
    /// By identity.
    breaks_stalls: [bool; MAX_SEATS],
    /// The states reached so far, the starting state first.
    nodes: Vec<Node<'a>>,
    indices: FxHashMap<State, usize>,
    pub was_stalled: bool,
}

struct Node<'a> {
    state: State,
    /// By identity.
    rounds: Vec<Option<&'a RoundPolicy>>,
    /// By winner, with a draw last: what follows, and the index of the next node.
    transitions: [Option<(Transition, usize)>; MAX_SEATS + 1],
}

impl<'a> PolicySimulator<'a> {
    /// `None` unless each of `entrants` plays at random or follows a policy made for `rules`.
    pub fn new(rules: Rules, entrants: impl Iterator<Item = &'a Entrant>) -> Option<Self> {
        let entrants = Vec::from_iter(entrants);
        let breaks_stalls =
            std::array::from_fn(|it| entrants.get(it).is_some_and(|it| it.breaks_stalls()));
        let policies = entrants.into_iter().map(|entrant| match entrant.policy() {
            Some(policy) => (*policy.rules() == rules).then_some(Some(policy)),
            None => entrant.is_random.then_some(None),
        });
        let mut simulator = Self {
            rules,
            breaks_stalls,
            policies: policies.collect::<Option<_>>()?,
            nodes: Vec::new(),
            indices: FxHashMap::default(),
            was_stalled: false,
        };
        simulator.index_of(rules.start);
        Some(simulator)
    }

    fn index_of(&mut self, state: State) -> usize {
        *self.indices.entry(state).or_insert_with(|| {
            let round = |policy: &Option<&'a Policy>| {
                policy.map(|policy| policy.round(state).expect("a policy covers its own game"))
            };
            self.nodes.push(Node {
                state,
                rounds: self.policies.iter().map(round).collect(),
                transitions: Default::default(),
            });
            self.nodes.len() - 1
        })
    }

    #[cold]
    fn add_transition(&mut self, node: usize, winner: usize) {
        let state = self.nodes[node].state;
        let transition = self
            .rules
            .after_round(state, (winner < state.players()).then_some(winner));
        let next = transition.next().map_or(0, |next| self.index_of(next));
        self.nodes[node].transitions[winner] = Some((transition, next));
    }

    /// As the referee's `play`, and adds the rounds played to `rounds`.
    pub fn play(
        &mut self,
        players: &mut [Player],
        opener: usize,
        max_rounds: u64,
        rounds: &mut u64,
    ) -> Outcome {
        let (mut values, mut node, mut draws) = ([0.0; MAX_SEATS], 0, 0);
        // The seats in calling order, four bits each, which keeps them in a register.
        let all = (opener..players.len()).chain(0..opener).rev();
        let mut order = all.fold(0, |order, seat| order << 4 | seat as u64);
        for _ in 0..max_rounds {
            *rounds += 1;
            let winner =
                self.nodes[node].play(&self.rules, players, order, (draws, &self.breaks_stalls));
            draws = (draws + 1) * u64::from(winner == self.nodes[node].state.players());
            self.was_stalled |= is_stall(draws, self.nodes[node].state);
            if self.nodes[node].transitions[winner].is_none() {
                self.add_transition(node, winner);
            }
            let here = &self.nodes[node];
            let (transition, next) = here.transitions[winner]
                .as_ref()
                .expect("the transition was just added");
            let before = std::mem::take(&mut order);
            for place in 0..here.state.players() {
                match transition.seat_outcome(place) {
                    SeatOutcome::Seat(next_place) => {
                        order |= (seat_at(before, place) as u64) << (4 * next_place)
                    }
                    SeatOutcome::Done(value) => values[seat_at(before, place)] = value,
                }
            }
            if transition.next().is_none() {
                return Outcome {
                    values,
                    ..Outcome::default()
                };
            }
            node = *next;
        }
        let places = 0..self.nodes[node].state.players();
        Outcome {
            values,
            unfinished: places.map(|place| 1 << seat_at(order, place)).sum(),
            ..Outcome::default()
        }
    }
}

fn seat_at(order: u64, place: usize) -> usize {
    (order >> (4 * place)) as usize & 15
}

impl Node<'_> {
    /// The winner's place in the calling order, or for a draw one past the last.
    fn play(
        &self,
        rules: &Rules,
        players: &mut [Player],
        order: u64,
        (draws, breaks_stalls): (u64, &[bool; MAX_SEATS]),
    ) -> usize {
        let (count, mut calls, mut total) = (self.state.players(), [0; MAX_SEATS], 0);
        let mut taken = CallSet::default();
        for place in 0..count {
            let Player { rng, identity, .. } = &mut players[seat_at(order, place)];
            // Each player has its own generator, so it can hide and call before the next one hides.
            let (hand, call) = match self.rounds[*identity] {
                Some(round) => {
                    let hand = round.pick_fist(place, rng.fraction());
                    let (draws, heard) =
                        (draws * u64::from(breaks_stalls[*identity]), &calls[..place]);
                    let call = breaking_call(draws, (self.state, hand), heard, rng);
                    (
                        hand,
                        call.or_else(|| round.pick_call(hand, heard, rng.fraction())),
                    )
                }
                None => (uniform_hand(self.state, place, rng), None),
            };
            let legal = || rules.calls.legal(self.state, place, hand, taken);
            calls[place] = call.unwrap_or_else(|| rng.one_of(legal()));
            taken = taken.with(calls[place]);
            total += hand;
        }
        (0..count).fold(count, |winner, place| {
            std::hint::select_unpredictable(calls[place] == total, place, winner)
        })
    }
}

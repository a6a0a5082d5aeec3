//! The fast path for a table at which every bot follows a policy or plays at random.
//!
//! Such bots cannot break the rules and need not be told anything, so a game is a walk over states
//! that are each looked up once. It draws the same numbers as the referee, and so plays the same.

use parlor_spoof::{
    CallSet, MAX_PLAYERS, Policy, RoundPolicy, Rules, SeatOutcome, State, Transition,
};
use rustc_hash::FxHashMap;

use super::referee::{Outcome, Player};
use crate::Entrant;

pub(crate) struct Circuit<'a> {
    rules: Rules,
    /// By identity, with `None` for random play.
    policies: Vec<Option<&'a Policy>>,
    /// The start first.
    stops: Vec<Stop<'a>>,
    numbers: FxHashMap<State, usize>,
}

struct Stop<'a> {
    state: State,
    /// By identity.
    rounds: Vec<Option<&'a RoundPolicy>>,
    /// By winner, with a draw last: what follows, and the number of the next stop.
    exits: [Option<(Transition, usize)>; MAX_PLAYERS + 1],
}

impl<'a> Circuit<'a> {
    /// `None` unless each of `entrants` plays at random or follows a policy made for `rules`.
    pub fn new(rules: Rules, entrants: impl Iterator<Item = &'a Entrant>) -> Option<Self> {
        let policies = entrants.map(|entrant| match entrant.policy() {
            Some(policy) => (*policy.rules() == rules).then_some(Some(policy)),
            None => entrant.is_random.then_some(None),
        });
        let mut circuit = Self {
            rules,
            policies: policies.collect::<Option<_>>()?,
            stops: Vec::new(),
            numbers: FxHashMap::default(),
        };
        circuit.number(rules.start);
        Some(circuit)
    }

    fn number(&mut self, state: State) -> usize {
        *self.numbers.entry(state).or_insert_with(|| {
            let round = |policy: &Option<&'a Policy>| {
                policy.map(|policy| policy.round(state).expect("a policy covers its own game"))
            };
            self.stops.push(Stop {
                state,
                rounds: self.policies.iter().map(round).collect(),
                exits: Default::default(),
            });
            self.stops.len() - 1
        })
    }

    #[cold]
    fn find_exit(&mut self, stop: usize, winner: usize) {
        let state = self.stops[stop].state;
        let transition = self
            .rules
            .after_round(state, (winner < state.players()).then_some(winner));
        let next = transition.next().map_or(0, |next| self.number(next));
        self.stops[stop].exits[winner] = Some((transition, next));
    }

    /// As the referee's `play`, and adds the rounds played to `rounds`.
    pub fn play(
        &mut self,
        players: &mut [Player],
        opener: usize,
        max_rounds: u64,
        rounds: &mut u64,
    ) -> Outcome {
        let (mut values, mut stop) = ([0.0; MAX_PLAYERS], 0);
        // The seats in calling order, a byte each, which keeps them in a register.
        let all = (opener..players.len()).chain(0..opener).rev();
        let mut order = all.fold(0, |order, seat| order << 8 | seat as u64);
        for _ in 0..max_rounds {
            *rounds += 1;
            let winner = self.stops[stop].play(&self.rules, players, order);
            if self.stops[stop].exits[winner].is_none() {
                self.find_exit(stop, winner);
            }
            let here = &self.stops[stop];
            let (transition, next) = here.exits[winner]
                .as_ref()
                .expect("the exit has been found");
            let before = std::mem::take(&mut order);
            for place in 0..here.state.players() {
                match transition.fate(place) {
                    SeatOutcome::Seat(next_place) => {
                        order |= (seat_at(before, place) as u64) << (8 * next_place)
                    }
                    SeatOutcome::Done(value) => values[seat_at(before, place)] = value,
                }
            }
            if transition.next().is_none() {
                break;
            }
            stop = *next;
        }
        Outcome {
            values,
            forfeit: None,
        }
    }
}

fn seat_at(order: u64, place: usize) -> usize {
    usize::from((order >> (8 * place)) as u8)
}

impl Stop<'_> {
    /// The winner's place in the calling order, or for a draw one past the last.
    fn play(&self, rules: &Rules, players: &mut [Player], order: u64) -> usize {
        let (count, mut calls, mut total) = (self.state.players(), [0; MAX_PLAYERS], 0);
        let mut taken = CallSet::default();
        for (place, &tokens) in self.state.tokens().iter().enumerate() {
            let Player { rng, identity, .. } = &mut players[seat_at(order, place)];
            // Each has its own numbers, so it makes no difference that later fists are yet to come.
            let (hand, call) = match self.rounds[*identity] {
                Some(round) => {
                    let hand = round.pick_fist(place, rng.fraction());
                    (hand, round.pick_call(hand, &calls[..place], rng.fraction()))
                }
                None => (rng.up_to(tokens), None),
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

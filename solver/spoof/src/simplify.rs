//! Policies that a person can play with a die.
//!
//! The chances are rounded to the die's faces, and then improved by simulated annealing
//! (Kirkpatrick, Gelatt and Vecchi, 1983, "Optimization by Simulated Annealing"). A move gives some
//! faces of one decision to another action, and is judged by exact best responses. States are taken
//! from the end of the game backwards.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::evaluate::draws::values_and_responses;
use crate::game::{GameGraph, Payoffs, ValueTable, call_probabilities};
use crate::policy::Node;
use crate::state::BySeat;
use crate::{
    CallSet, Calls, Policy, PolicyError, RoundPolicy, Rules, SolveObserver, State, TooLarge, leaks,
};

/// The most call probabilities in a game, all of which are written out. Four players have fewer.
const MAX_SIZE: f64 = 3e6;
/// The moves for a whole game, times the size of their rounds, at an effort of 1.
const WORK: f64 = 6e8;
const MAX_MOVES: f64 = 60_000.0;
/// A move costs as much as this many call probabilities, whatever the round's size.
const OVERHEAD: f64 = 150.0;
/// The temperature falls from the first to the second share of the NashConv after rounding.
const TEMPERATURES: [f64; 2] = [0.03, 0.0005];

/// Settings for [`simplify`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SimplifyOptions {
    /// The faces of the die, from 1 to 1,000; 6 by default.
    pub die: u32,
    /// How long to search, as a multiple of the usual.
    pub effort: f64,
    /// The seed of the search.
    pub seed: u64,
}

impl Default for SimplifyOptions {
    fn default() -> Self {
        Self {
            die: 6,
            effort: 1.0,
            seed: 0,
        }
    }
}

/// Why a policy was not simplified.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimplifyError {
    /// The die has too few or too many faces.
    #[error("a die has 1 to 1000 faces, not {0}")]
    Die(u32),
    /// The whole table would be too large to write out.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The policy cannot play this game.
    #[error(transparent)]
    Policy(#[from] PolicyError),
}

/// A policy near `policy` whose chances are all multiples of one face of a die, and whose NashConv
/// is as low as a search can make it. If `observer` stops the search, the rest is only rounded.
///
/// ```
/// use parlor_spoof::{Rules, SimplifyOptions, SolveOptions, evaluate, simplify, solve};
///
/// let rules = Rules::new(&[1, 2])?;
/// let exact = solve(&rules, &SolveOptions::default())?.policy;
/// let simple = simplify(&rules, &exact, &SimplifyOptions::default(), &())?;
/// assert!(evaluate(&rules, &simple)?.nash_conv < 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn simplify(
    rules: &Rules,
    policy: &Policy,
    options: &SimplifyOptions,
    observer: &impl SolveObserver,
) -> Result<Policy, SimplifyError> {
    if !(1..=1000).contains(&options.die) {
        return Err(SimplifyError::Die(options.die));
    }
    let game = GameGraph::new(rules)?;
    TooLarge::check(rules.start, game.size(), MAX_SIZE)?;
    // A state that the policy avoids may still be steered to.
    let weight = |it: crate::Leak| (it.state, (it.visits + 0.05).sqrt());
    let weights = rustc_hash::FxHashMap::from_iter(leaks(rules, policy)?.into_iter().map(weight));
    let cost = |&state: &State| weights[&state] * (call_probabilities(state) + OVERHEAD);
    let moves =
        options.effort * (WORK / game.states().map(|it| cost(&it)).sum::<f64>()).min(MAX_MOVES);
    let (mut tables, mut rounds) = ([(); 2].map(|()| ValueTable::default()), Vec::new());
    for (depth, level) in (0..).zip(&game.levels) {
        let of_cycle = |(index, cycle): (usize, &Vec<State>)| {
            let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
            rng.set_stream(depth << 32 | index as u64);
            let payoffs = tables.each_ref().map(|table| game.payoffs(cycle, table));
            let mut search = Search::new(&game, policy, cycle, payoffs, options.die);
            let weight = cycle.iter().map(|it| weights[it]).sum::<f64>() / cycle.len() as f64;
            search.anneal((moves * weight) as u64, &mut rng, observer);
            observer.states_done(cycle.len());
            (search.values(), search.rounds)
        };
        let results: Vec<_> = level
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(of_cycle)
            .collect();
        for (cycle, (values, found)) in level.iter().zip(results) {
            for (table, values) in tables.iter_mut().zip(values) {
                table.extend(cycle.iter().copied().zip(values));
            }
            rounds.extend(found.into_iter().map(|mut round| {
                round.opening = round.opening.as_ref().map(sparse);
                round
            }));
        }
    }
    Ok(Policy::new(*rules, rounds))
}

fn sparse(node: &Node) -> Node {
    Node::new(
        node.branches()
            .map(|(call, chances, reply)| (call, chances, reply.map(sparse))),
    )
}

/// The nearest multiples of 1 / `die` that add up to 1, by largest remainders.
fn rounded(chances: &[f64], die: u32) -> Vec<f64> {
    let exact = Vec::from_iter(chances.iter().map(|it| it * f64::from(die)));
    let mut faces = Vec::from_iter(exact.iter().map(|it| it.floor()));
    while faces.iter().sum::<f64>() < die.into() {
        let lack = |&at: &usize| exact[at] - faces[at];
        let most = (0..faces.len()).max_by(|a, b| lack(a).total_cmp(&lack(b)));
        faces[most.expect("some action is legal")] += 1.0;
    }
    faces.into_iter().map(|it| it / f64::from(die)).collect()
}

/// A fist, or the call with one hand after some calls.
struct Situation {
    round: usize,
    seat: usize,
    call: Option<(u8, Vec<u8>)>,
    legal: Vec<u8>,
    /// The chance of each action in the given policy.
    given: Vec<f64>,
}

struct Search<'a> {
    game: &'a GameGraph,
    /// For following the policy, and for a best response.
    payoffs: [Vec<Payoffs>; 2],
    die: u32,
    rounds: Vec<RoundPolicy>,
    situations: Vec<Situation>,
    /// The running total of how often each is tried.
    weights: Vec<f64>,
}

impl<'a> Search<'a> {
    fn new(
        game: &'a GameGraph,
        policy: &Policy,
        cycle: &[State],
        payoffs: [Vec<Payoffs>; 2],
        die: u32,
    ) -> Self {
        let (rounds, situations, weights) = Default::default();
        let mut search = Self {
            game,
            payoffs,
            die,
            rounds,
            situations,
            weights,
        };
        for &state in cycle {
            let given = policy.round(state).expect("the policy covers the game");
            for (seat, fists) in given.fists.iter().enumerate() {
                search.add(seat, None, state.legal_fists(seat), fists.clone(), 0.5);
            }
            let fists = given.fists.iter().map(|it| rounded(it, die)).collect();
            let opening = search.node(given, &[], 1.0);
            search.rounds.push(RoundPolicy::new(state, fists, opening));
        }
        search
    }

    fn add(
        &mut self,
        seat: usize,
        call: Option<(u8, Vec<u8>)>,
        legal: CallSet,
        given: Vec<f64>,
        weight: f64,
    ) {
        let (round, legal) = (self.rounds.len(), legal.iter().collect());
        self.situations.push(Situation {
            round,
            seat,
            call,
            legal,
            given,
        });
        self.weights
            .push(self.weights.last().unwrap_or(&0.0) + weight);
    }

    /// The rounded play after `calls`. `weight` is about how much that matters.
    fn node(&mut self, given: &RoundPolicy, calls: &[u8], weight: f64) -> Option<Node> {
        let (state, seat, rule) = (given.state(), calls.len(), self.game.rules.calls);
        let (fists, taken) = (given.fists.get(seat)?, calls.iter().copied().collect());
        let node = Node::or_uniform(given.node(calls), rule, state, taken);
        let by_call =
            Vec::from_iter((0..=state.total()).map(|it| node.chances_of(it, fists.len())));
        let by_hand = Vec::from_iter((0..).zip(fists).map(|(hand, held)| {
            let chances = Vec::from_iter(by_call.iter().map(|it| it[usize::from(hand)]));
            // The last caller has nothing to hide, so only a call that may be right can help it.
            let rule = if seat + 1 == state.players() {
                Calls::Possible
            } else {
                rule
            };
            let (legal, known) = (
                rule.legal(state, seat, hand, taken),
                Some((hand, calls.to_vec())),
            );
            self.add(seat, known, legal, chances.clone(), weight * (held + 0.02));
            rounded(&chances, self.die)
        }));
        let free = CallSet::between(0, state.total()).without(taken);
        Some(Node::dense(free.iter().map(|call| {
            let made = crate::sums::dot(&by_call[usize::from(call)], fists) + 0.02;
            let reply = self.node(given, &[calls, &[call]].concat(), weight * made);
            (
                call,
                by_hand.iter().map(|it| it[usize::from(call)]).collect(),
                reply,
            )
        })))
    }

    fn values(&self) -> [Vec<BySeat>; 2] {
        let [own, responding] = &self.payoffs;
        values_and_responses(self.game, &Vec::from_iter(&self.rounds), own, responding)
    }

    /// The NashConv from each state of the cycle, summed.
    fn nash_conv(&self) -> f64 {
        let [own, best] = self
            .values()
            .map(|it| it.as_flattened().iter().sum::<f64>());
        best - own
    }

    fn chance(&mut self, index: usize, action: u8) -> &mut f64 {
        let situation = &self.situations[index];
        let round = &mut self.rounds[situation.round];
        let chance = match &situation.call {
            None => round.fists[situation.seat].get_mut(usize::from(action)),
            Some((hand, calls)) => round
                .opening
                .as_mut()
                .and_then(|it| it.chance_mut(calls, *hand, action)),
        };
        chance.expect("every legal action is stored")
    }

    fn shift(&mut self, (index, from, to): (usize, u8, u8)) {
        let die = f64::from(self.die);
        for (action, change) in [(from, -1.0), (to, 1.0)] {
            let chance = self.chance(index, action);
            *chance = (*chance * die + change).round().abs() / die;
        }
    }

    /// A situation, an action that has a face there, and another to give the face to.
    fn propose(&mut self, rng: &mut ChaCha8Rng) -> Option<(usize, u8, u8)> {
        let at = rng.random_range(0.0..*self.weights.last()?);
        let index = self.weights.partition_point(|&it| it <= at);
        let mut used = self.situations[index].legal.clone();
        used.retain(|&action| *self.chance(index, action) > 0.0);
        let (from, Situation { legal, given, .. }) = (*used.choose(rng)?, &self.situations[index]);
        // An action that neither the given policy nor this one takes seldom helps.
        let to = *legal.choose(rng)?;
        let is_promising =
            used.contains(&to) || given[usize::from(to)] > 0.01 || rng.random_bool(0.05);
        (to != from && is_promising).then_some((index, from, to))
    }

    fn anneal(&mut self, moves: u64, rng: &mut ChaCha8Rng, observer: &impl SolveObserver) {
        let [values, _] = &self.payoffs;
        let [own, best] =
            values_and_responses(self.game, &Vec::from_iter(&self.rounds), values, values);
        let scale = (best.as_flattened().iter().zip(own.as_flattened()))
            .map(|(a, b)| a - b)
            .sum::<f64>();
        let mut current = self.nash_conv();
        let mut best = (current, self.rounds.clone());
        for done in (0..moves).take_while(|_| scale > 1e-9 && !observer.should_stop()) {
            // Two moves at once can keep a balance that either would upset.
            let mut made = Vec::new();
            for _ in 0..rng.random_range(1..=2) {
                made.extend(
                    (0..50)
                        .find_map(|_| self.propose(rng))
                        .inspect(|&it| self.shift(it)),
                );
            }
            let [first, last] = TEMPERATURES;
            let temperature = scale * first * (last / first).powf(done as f64 / moves as f64);
            let next = self.nash_conv();
            if next <= current - temperature * rng.random::<f64>().ln() {
                current = next;
                if current < best.0 - 1e-12 {
                    best = (current, self.rounds.clone());
                }
            } else {
                made.into_iter()
                    .rev()
                    .for_each(|(index, from, to)| self.shift((index, to, from)));
            }
        }
        self.rounds = best.1;
    }
}

//! A best response, written out as a policy.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::evaluate;
use super::round::{PublicState, RoundEvaluator};
use crate::game::GameGraph;
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::{convolve_into, dot};
use crate::{
    CallSet, Calls, Policy, PolicyError, RoundPolicy, Rules, SeatOutcome, State, TooLarge,
};

/// A draw is valued this much too low, so that of equally good actions none is chosen that stalls.
const DRAW_PENALTY: f64 = 1e-11;
/// The most chances that a response may store, which take about 2 GB.
const MAX_STORED: f64 = 1.5e8;

/// A policy that gets the [`best_response_values`](crate::Evaluation::best_response_values) against
/// players who follow `policy`.
///
/// With a `seat`, it responds wherever the player who starts there can come to sit, and elsewhere it
/// is `policy`.
///
/// ```
/// use parlor_spoof::{Policy, Rules, best_response, line_up_values};
///
/// let rules = Rules::new(&[3, 3])?;
/// let uniform = Policy::uniform(&rules)?;
/// let response = best_response(&rules, &uniform, Some(0))?;
/// assert!((line_up_values(&rules, &[&response, &uniform])?[0] - 0.766809439825).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn best_response(
    rules: &Rules,
    policy: &Policy,
    seat: Option<usize>,
) -> Result<Policy, PolicyError> {
    policy.check(rules)?;
    let game = GameGraph::new(rules)?;
    let round = |state| policy.round(state).expect("the policy covers the game");
    let stored = |it: &RoundPolicy| reached(it, it.opening.as_ref(), CallSet::default());
    TooLarge::check(
        rules.start,
        game.states().map(|it| stored(round(it))).sum(),
        MAX_STORED,
    )?;
    let best = evaluate(rules, policy)?.table(|it| &it.best_response_values);
    let places = seat.map(|seat| places(rules, seat));
    let of_cycle = |cycle: &Vec<State>| {
        let payoffs = game.payoffs(cycle, &best);
        let values = Vec::from_iter(cycle.iter().map(|state| best[state]));
        let after_draw = game.draw_values(cycle, &values, &payoffs);
        Vec::from_iter(cycle.iter().enumerate().map(|(index, &state)| {
            let gains = |seat: usize| {
                let responds = places.as_ref().is_none_or(|it| it.contains(&(state, seat)));
                let drawn = after_draw[index][seat] - DRAW_PENALTY;
                responds.then(|| payoffs[index].won[seat].map(|it| it - drawn))
            };
            respond(
                round(state),
                rules.calls,
                (0..state.players()).map(gains).collect(),
            )
        }))
    };
    let cycles = Vec::from_iter(game.levels.iter().flatten());
    let rounds: Vec<_> = cycles.into_par_iter().flat_map_iter(of_cycle).collect();
    Ok(Policy::new(*rules, rounds))
}

/// About how many chances a response to the play from `node` on has to store.
fn reached(round: &RoundPolicy, node: Option<&Node>, taken: CallSet) -> f64 {
    let (state, seat) = (round.state(), taken.len());
    let own = |seat| (state.hands(seat) * state.hands(seat)) as f64;
    let free = |seat| f64::from(state.total()) + 1.0 - seat as f64;
    let Some(node) = node else {
        return (seat..state.players())
            .rev()
            .fold(0.0, |later, seat| own(seat) + free(seat) * later);
    };
    let made = node
        .branches()
        .filter(|it| dot(it.1, &round.fists[seat]) > 0.0);
    own(seat)
        + made
            .map(|it| reached(round, it.2, taken.with(it.0)))
            .sum::<f64>()
}

/// Each state and seat that the player who starts in `seat` can come to.
fn places(rules: &Rules, seat: usize) -> FxHashSet<(State, usize)> {
    let (mut found, mut pending) = (FxHashSet::default(), vec![(rules.start, seat)]);
    while let Some((state, seat)) = pending.pop() {
        if found.insert((state, seat)) {
            for winner in (0..state.players()).map(Some).chain([None]) {
                let transition = rules.after_round(state, winner);
                if let SeatOutcome::Seat(seat) = transition.seat_outcome(seat) {
                    pending.extend(transition.next().map(|next| (next, seat)));
                }
            }
        }
    }
    found
}

/// `gains` has each responding seat's payoffs by winner, relative to a draw.
fn respond(round: &RoundPolicy, rule: Calls, gains: Vec<Option<BySeat>>) -> RoundPolicy {
    let state = round.state();
    let mut responder = Responder {
        round,
        rule,
        evaluator: RoundEvaluator::new(round, rule),
        fist_values: (0..state.players())
            .map(|seat| vec![0.0; state.hands(seat)])
            .collect(),
        gains,
    };
    let opening = responder.node(round.opening.as_ref(), &[], &[1.0]);
    let mut fists = round.fists.clone();
    for seat in (0..fists.len()).filter(|&seat| responder.gains[seat].is_some()) {
        let value = |hand: &u8| responder.fist_values[seat][usize::from(*hand)];
        let best = (state.legal_fists(seat).iter()).max_by(|a, b| value(a).total_cmp(&value(b)));
        (0..)
            .zip(&mut fists[seat])
            .for_each(|(hand, it)| *it = f64::from(best == Some(hand)));
    }
    RoundPolicy::new(state, fists, opening)
}

struct Responder<'a> {
    round: &'a RoundPolicy,
    rule: Calls,
    evaluator: RoundEvaluator<'a>,
    gains: Vec<Option<BySeat>>,
    fist_values: Vec<Vec<f64>>,
}

impl Responder<'_> {
    fn node(&mut self, node: Option<&Node>, calls: &[u8], reach: &[f64]) -> Option<Node> {
        let (state, seat) = (self.round.state(), calls.len());
        if self.gains[seat..].iter().all(Option::is_none) {
            return node.cloned();
        }
        let taken = calls.iter().copied().collect();
        let (given, hands) = (
            Node::or_uniform(node, self.rule, state, taken),
            state.hands(seat),
        );
        let mut best = vec![(f64::MIN, 0); hands];
        if let Some(gains) = &self.gains[seat] {
            let public_state = PublicState { node, calls, reach };
            self.evaluator
                .evaluate_calls(&public_state, gains, |hand, call, value| {
                    if value.gain > best[hand].0 {
                        best[hand] = (value.gain, call);
                    }
                });
            (self.fist_values[seat].iter_mut().zip(&best)).for_each(|(sum, it)| *sum += it.0);
        }
        let free = CallSet::between(0, state.total()).without(taken);
        Some(Node::new(free.iter().map(|call| {
            let (chances, mut next) = (given.chances_of(call, hands), Vec::new());
            let weights = chances
                .iter()
                .zip(&self.round.fists[seat])
                .map(|(a, b)| a * b);
            convolve_into(&mut next, reach, &Vec::from_iter(weights));
            let reply = match next.iter().any(|&it| it > 0.0) {
                true => self.node(given.reply(call), &[calls, &[call]].concat(), &next),
                false => given.reply(call).cloned(),
            };
            match self.gains[seat] {
                Some(_) => (
                    call,
                    best.iter().map(|it| f64::from(it.1 == call)).collect(),
                    reply,
                ),
                None => (call, chances, reply),
            }
        })))
    }
}

//! Rules of thumb: a few numbers for each seat, which a person can follow at a real table.

mod fit;

use std::collections::BTreeMap;

use crate::evaluate::evaluate_rounds;
use crate::game::{GameGraph, call_probabilities};
use crate::policy::Node;
use crate::{CallSet, Calls, Evaluation, Policy, RoundPolicy, Rules, State, TooLarge};

/// A larger round is written out only where one player's deviation can lead.
const MAX_WHOLE_ROUND: f64 = 1e5;

/// How one seat plays.
///
/// The *middle* is the total that random fists have on average. The seat aims at the middle, plus
/// `own` times how far its hand is above its average, plus `trust` times how far the mean of the
/// earlier calls is above the middle. It calls the nearest legal total, and tosses a coin on a tie.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SeatRule {
    /// On this many faces of a six-sided die it hides the most or the least that it may, by a coin.
    /// On the others, any number.
    pub extremes: u8,
    /// The weight of its own hand.
    pub own: f64,
    /// The weight of the earlier calls.
    pub trust: f64,
    /// On this many faces it aims as if it held a hand that is drawn at random.
    pub bluffs: u8,
    /// On this many faces it draws a hand for the caller before it, and adds how far that is above
    /// its average.
    pub guesses: u8,
}

/// The mean of a random fist.
fn average(state: State, seat: usize) -> f64 {
    f64::from(state.tokens()[seat] + u8::from(state.is_starred())) / 2.0
}

impl SeatRule {
    /// Hide at random, and call your hand plus half of the others' tokens.
    pub const NAIVE: Self = Self {
        extremes: 0,
        own: 1.0,
        trust: 0.0,
        bluffs: 0,
        guesses: 0,
    };

    /// The total aimed at with `hand` after `calls`, if there is no bluff or guess.
    ///
    /// # Panics
    /// If everyone in `state` has called.
    pub fn aim(&self, state: State, hand: u8, calls: &[u8]) -> f64 {
        let middle =
            f64::from(state.total() + u8::from(state.is_starred()) * state.players() as u8) / 2.0;
        let heard: f64 = calls.iter().map(|&call| f64::from(call) - middle).sum();
        middle
            + self.own * (f64::from(hand) - average(state, calls.len()))
            + self.trust * heard / calls.len().max(1) as f64
    }

    fn fists(&self, state: State, seat: usize) -> Vec<f64> {
        let (legal, share) = (state.legal_fists(seat), f64::from(self.extremes) / 6.0);
        let mut chances = RoundPolicy::uniform(state).fists.swap_remove(seat);
        chances.iter_mut().for_each(|it| *it *= 1.0 - share);
        for end in [legal.iter().next(), legal.iter().last()]
            .into_iter()
            .flatten()
        {
            chances[usize::from(end)] += share / 2.0;
        }
        chances
    }

    /// Sets the chance of each call with each hand, at `call * hands + hand`.
    fn calls(&self, state: State, rule: Calls, calls: &[u8], chances: &mut Vec<f64>) {
        let (seat, taken) = (calls.len(), calls.iter().copied().collect());
        let (hands, fists) = (state.hands(seat), state.legal_fists(seat));
        chances.clear();
        chances.resize(hands * (usize::from(state.total()) + 1), 0.0);
        let (lowest, bluff) = (self.aim(state, 0, calls), f64::from(self.bluffs) / 6.0);
        let guess = f64::from(self.guesses) / 6.0;
        let mut shifts = vec![(0.0, 1.0 - guess)];
        if self.guesses > 0 {
            let (before, mean) = (state.legal_fists(seat - 1), average(state, seat - 1));
            let shift = |hand: u8| (f64::from(hand) - mean, guess / before.len() as f64);
            shifts.extend(before.iter().map(shift));
        }
        for hand in 0..hands {
            let legal = rule.legal(state, seat, hand as u8, taken);
            let pretended = fists
                .iter()
                .map(|it| (it.into(), bluff / fists.len() as f64));
            for (held, share) in pretended
                .chain([(hand, 1.0 - bluff)])
                .filter(|it| it.1 > 0.0)
            {
                for (shift, part) in &shifts {
                    let best = nearest(legal, lowest + self.own * held as f64 + shift);
                    for call in best.iter() {
                        chances[usize::from(call) * hands + hand] +=
                            share * part / best.len() as f64;
                    }
                }
            }
        }
    }
}

/// The one or two of `legal` that are nearest to `aim`.
fn nearest(legal: CallSet, aim: f64) -> CallSet {
    let lower = CallSet::between(0, aim.clamp(0.0, 62.0) as u8);
    let below = (legal.0 & lower.0).checked_ilog2().map(|it| it as u8);
    let pair = [below, legal.without(lower).iter().next()]
        .into_iter()
        .flatten();
    let distance = |call: u8| (f64::from(call) - aim).abs();
    let least = pair.clone().map(distance).fold(f64::MAX, f64::min);
    pair.filter(|&call| distance(call) < least + 1e-9).collect()
}

/// The play of one round in which the seats follow `seats`.
fn round(state: State, rule: Calls, seats: &[SeatRule]) -> RoundPolicy {
    let fists = Vec::from_iter(
        seats
            .iter()
            .enumerate()
            .map(|(seat, it)| it.fists(state, seat)),
    );
    let deviations = if call_probabilities(state) > MAX_WHOLE_ROUND {
        1
    } else {
        seats.len()
    };
    let opening = node(state, rule, (seats, &fists), &mut Vec::new(), deviations);
    RoundPolicy::new(state, fists, opening)
}

/// Goes on past at most `deviations` calls that are never made.
fn node(
    state: State,
    rule: Calls,
    (seats, fists): (&[SeatRule], &[Vec<f64>]),
    calls: &mut Vec<u8>,
    deviations: usize,
) -> Option<Node> {
    let (seat, mut chances) = (calls.len(), Vec::new());
    seats.get(seat)?.calls(state, rule, calls, &mut chances);
    let taken: CallSet = calls.iter().copied().collect();
    let free = (0..)
        .zip(chances.chunks(state.hands(seat)))
        .filter(|it| !taken.contains(it.0));
    Some(Node::new(free.map(|(call, by_hand)| {
        let left = deviations.checked_sub((crate::sums::dot(by_hand, &fists[seat]) == 0.0).into());
        calls.push(call);
        let reply = left.and_then(|left| node(state, rule, (seats, fists), calls, left));
        calls.pop();
        (call, by_hand, reply)
    })))
}

/// A [`SeatRule`] for each seat of each size of round in a game.
///
/// ```
/// use parlor_spoof::{Preset, RuleOfThumb, Rules, SolveOptions, solve};
///
/// let rules = Rules::new(&[3, 3, 3])?.with_preset(Preset::British);
/// let solution = solve(&rules, &SolveOptions::default())?;
/// let fitted = RuleOfThumb::fit(&rules, &solution.policy)?;
/// assert!(fitted.evaluate().nash_conv < RuleOfThumb::naive(&rules)?.evaluate().nash_conv);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RuleOfThumb {
    rules: Rules,
    /// By the number of players still in.
    seats: BTreeMap<usize, Vec<SeatRule>>,
}

impl RuleOfThumb {
    /// [`SeatRule::NAIVE`] in every seat.
    pub fn naive(rules: &Rules) -> Result<Self, TooLarge> {
        let naive = |state: State| (state.players(), vec![SeatRule::NAIVE; state.players()]);
        let seats = GameGraph::new(rules)?.states().map(naive).collect();
        Ok(Self {
            rules: *rules,
            seats,
        })
    }

    /// The seats' rules in calling order, for each size of round from the largest down.
    pub fn tables(&self) -> impl Iterator<Item = &[SeatRule]> {
        self.seats.values().rev().map(Vec::as_slice)
    }

    fn game(&self) -> GameGraph {
        GameGraph::new(&self.rules).expect("its size was checked")
    }

    fn round(&self, state: State) -> RoundPolicy {
        round(state, self.rules.calls, &self.seats[&state.players()])
    }

    /// Its exact values and best responses over the whole game.
    pub fn evaluate(&self) -> Evaluation {
        evaluate_rounds(&self.game(), |state| self.round(state))
    }

    /// As a policy. With five or six players, that plays uniformly after two calls that the rule never
    /// makes, which changes no value or best response.
    pub fn policy(&self) -> Policy {
        Policy::new(self.rules, self.game().states().map(|it| self.round(it)))
    }
}

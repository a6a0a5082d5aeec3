//! A two-player round's whole strategy, from the opener's plan and the second player's fists.
//!
//! A reply amounts to a guess at the opener's hand. Each opening is answered by the guesses that
//! leave the opener's best hand worst off, then its next best, and so on. That is Dresher's way to
//! exploit mistakes (1961, "Games of Strategy"). It is optimal after the calls that should come, and
//! punishes the others as hard as can be done without knowing the hand.

use crate::policy::Node;
use crate::sums::{chance_of_total, normalise};
use crate::{CallSet, Calls, RoundPolicy, State};

/// A smaller share of the guesses is rounding error.
const ROUNDING: f64 = 1e-12;
const MAX_SCALINGS: usize = 20_000;

/// The opener's hands with which `call` is legal.
pub(super) fn hands_behind(state: State, rule: Calls, call: u8) -> CallSet {
    let allows = |&hand: &u8| {
        rule.legal(state, 0, hand, CallSet::default())
            .contains(call)
    };
    state.legal_fists(0).iter().filter(allows).collect()
}

/// Whether the opener's `call` is the total for some fist of the other.
pub(super) fn can_be_right(state: State, hand: u8, call: u8) -> bool {
    (call.checked_sub(hand)).is_some_and(|other| state.legal_fists(1).contains(other))
}

/// The opener gains `gains[w]` over a draw when seat `w` wins. `plan` has the weight of each of its
/// hands and calls, and `fists` that of each hand of the other.
pub(super) fn round(
    state: State,
    rule: Calls,
    gains: [f64; 2],
    plan: &[Vec<f64>],
    mut fists: Vec<f64>,
) -> RoundPolicy {
    normalise(&mut fists);
    let calls = || 0..=state.total();
    let guesses = Vec::from_iter(calls().map(|call| guesses(state, rule, gains, &fists, call)));
    let mut opening = plan.to_vec();
    // A hand that is never held may still be asked about, so it gets its best calls.
    for (hand, row) in (0..).zip(&mut opening) {
        if row.iter().all(|&weight| weight == 0.0) {
            let value = |call: u8| {
                gains[0] * chance_of_total(&fists, call, hand.into())
                    + gains[1] * guesses[usize::from(call)][usize::from(hand)]
            };
            let legal = Calls::Possible.legal(state, 0, hand, CallSet::default());
            let best = legal.iter().map(value).fold(f64::MIN, f64::max);
            let best = legal
                .iter()
                .filter(|&call| value(call) >= best - 1e-9 * gains[0].abs());
            best.for_each(|call| row[usize::from(call)] = 1.0);
        }
        normalise(row);
    }
    let branches = calls().zip(&guesses).map(|(call, guesses)| {
        let by_hand = Vec::from_iter(opening.iter().map(|row| row[usize::from(call)]));
        (
            call,
            by_hand,
            Some(reply(state, rule, &fists, call, guesses)),
        )
    });
    let opening = Node::new(branches);
    let mut held = Vec::from_iter(plan.iter().map(|row| row.iter().sum()));
    normalise(&mut held);
    RoundPolicy::new(state, vec![held, fists], Some(opening))
}

/// How often each hand of the opener is guessed after `call`, by water-filling.
fn guesses(state: State, rule: Calls, gains: [f64; 2], fists: &[f64], call: u8) -> Vec<f64> {
    let hands = hands_behind(state, rule, call);
    // The guesses at a hand that make up for one win with it.
    let price = (-gains[0] / gains[1]).abs().clamp(0.0, 1e6);
    let price = if price.is_nan() { 1.0 } else { price };
    let at_level = |level: f64| {
        (0..=state.tokens()[0]).map(move |hand| {
            // A hand cannot be guessed when the opening is itself the total.
            let right = chance_of_total(fists, call, hand.into());
            f64::from(hands.contains(hand))
                * (price * right - level).clamp(0.0, (1.0 - right).max(0.0))
        })
    };
    let (mut low, mut high) = (-1.0, price);
    for _ in 0..80 {
        let level = f64::midpoint(low, high);
        *if at_level(level).sum::<f64>() >= 1.0 {
            &mut low
        } else {
            &mut high
        } = level;
    }
    at_level(low)
        .map(|it| if it > ROUNDING { it } else { 0.0 })
        .collect()
}

/// Shares the `guesses` out among the second player's hands with the greatest entropy, by iterative
/// proportional fitting (Deming and Stephan, 1940).
fn reply(state: State, rule: Calls, fists: &[f64], call: u8, guesses: &[f64]) -> Node {
    let right = |guess: usize| chance_of_total(fists, call, guess);
    // A guess that needs every hand that can make it would be reached only in the limit.
    let is_full =
        |&guess: &usize| guesses[guess] > 0.0 && guesses[guess] + right(guess) > 1.0 - 1e-9;
    let full = (0..guesses.len()).find(is_full);
    let may_guess = |hand: usize, guess: usize| {
        hand + guess != usize::from(call)
            && full.is_none_or(|it| it == guess || hand + it == usize::from(call))
    };
    let mut weights = guesses.to_vec();
    let row = |weights: &[f64], hand: usize| {
        let weight = |guess| weights[guess] * f64::from(may_guess(hand, guess));
        let mut row = Vec::from_iter((0..weights.len()).map(weight));
        let sum = row.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        row.iter_mut().for_each(|it| *it /= sum);
        row
    };
    for _ in 0..MAX_SCALINGS {
        let mut made = vec![0.0; weights.len()];
        for (hand, &held) in fists.iter().enumerate() {
            crate::sums::add_scaled(&mut made, &row(&weights, hand), held);
        }
        if made.iter().zip(guesses).all(|(a, b)| (a - b).abs() < 1e-14) || full.is_some() {
            break;
        }
        for ((weight, made), wanted) in weights.iter_mut().zip(made).zip(guesses) {
            *weight *= if made > 0.0 { wanted / made } else { 1.0 };
        }
    }
    let taken = CallSet::default().with(call);
    let by_hand = Vec::from_iter((0..fists.len()).map(|hand| {
        let mut chances = [vec![0.0; hand], row(&weights, hand)].concat();
        chances.resize(usize::from(state.total()) + 1, 0.0);
        if chances.iter().all(|&it| it == 0.0) {
            // No guess is left to it, so any that may be right will do.
            let possible = Calls::Possible.legal(state, 1, hand as u8, taken);
            let behind = hands_behind(state, rule, call);
            let likely = CallSet::from_iter(
                possible
                    .iter()
                    .filter(|it| behind.contains(it - hand as u8)),
            );
            let calls = if likely.is_empty() { possible } else { likely };
            calls.iter().for_each(|it| chances[usize::from(it)] = 1.0);
        }
        normalise(&mut chances);
        chances
    }));
    let chances = |reply: u8| Vec::from_iter(by_hand.iter().map(|it| it[usize::from(reply)]));
    Node::new((0..=state.total()).map(|reply| (reply, chances(reply), None)))
}

//! A two-player policy on one printed page.

use maud::{Markup, PreEscaped, html};
use parlor_spoof::{Evaluation, Policy, RoundPolicy, StateValues};

use super::strategy::{call_mix, hands_held};
use crate::page::page;

const TITLE: &str = "Spoof for two: a crib sheet";

/// `None` unless the game is for two with at most three tokens each, as no more fits the page.
pub fn crib_sheet(policy: &Policy, evaluation: &Evaluation) -> Option<Vec<u8>> {
    let fits = |entry: &StateValues| matches!(entry.state.tokens(), [..=3, ..=3]);
    if !evaluation.states.iter().all(fits) {
        return None;
    }
    let mut states: Vec<&StateValues> = evaluation.states.iter().collect();
    states.sort_by_key(|entry| std::cmp::Reverse(entry.state));
    let body = html! {
        style { (PreEscaped(include_str!("crib_sheet.css"))) }
        h1 { (TITLE) }
        p {
            "Find the box for the tokens now. Choose a fist as often as its share says, then read \
             off the call in that row. A small number is a share in per cent; calls with none \
             are mixed evenly. Use a die or a watch, since people are poor at being \
             random. A player who knew this sheet could gain "
            (format!("{:.1}", 50.0 * evaluation.nash_conv)) " games in 100 by leaving it."
        }
        div.boxes {
            @for entry in states {
                @if let Some(round) = policy.round(entry.state) {
                    (state_box(policy, round, entry))
                }
            }
        }
    };
    Some(page(TITLE, body))
}

fn state_box(policy: &Policy, round: &RoundPolicy, entry: &StateValues) -> Markup {
    let (tokens, openings) = (entry.state.tokens(), 0..=entry.state.total());
    let fist = |seat: usize, hand: u8| {
        html! { th { (hand) small { (percent(round.fist_chances(seat)[usize::from(hand)])) } } }
    };
    html! {
        section {
            h2 { "Opener has " (tokens[0]) ", other " (tokens[1]) }
            table {
                caption { "You open, and win " (percent(entry.values[0])) "% of games" }
                tr { th { "fist" } th { "call" } }
                @for hand in hands_held(round, 0) {
                    tr { (fist(0, hand)) td { (mix(call_mix(policy, round, &[], hand))) } }
                }
            }
            table {
                caption { "You reply, having heard" }
                tr { th { "fist" } @for heard in openings.clone() { th { (heard) } } }
                @for hand in hands_held(round, 1) {
                    tr {
                        (fist(1, hand))
                        @for heard in openings.clone() {
                            td { (mix(call_mix(policy, round, &[heard], hand))) }
                        }
                    }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}", 100.0 * share)
}

fn mix(mut calls: Vec<(u8, f64)>) -> Markup {
    let legal = calls.len();
    calls.retain(|&(_, chance)| chance >= 0.005);
    let is_even = calls
        .windows(2)
        .all(|pair| (pair[0].1 - pair[1].1).abs() < 0.005);
    html! {
        @if is_even && calls.len() == legal && legal > 2 { "any" } @else {
            @for (call, chance) in calls {
                span { (call) @if !is_even { small { (percent(chance)) } } } " "
            }
        }
    }
}

//! A two-player policy on one printed page.

use maud::{Markup, PreEscaped, html};
use parlor_jobs::spoof::evaluate::Evaluated;
use parlor_spoof::{CallSet, Calls, Policy, RoundPolicy, StateValues};

use super::calls::Caller;
use super::words::{self, NEVER, mix, percent};
use crate::page::page;

const TITLE: &str = "Spoof for two: a crib sheet";
const DICE: [u32; 6] = [4, 6, 8, 10, 12, 20];

/// `None` unless the game is for two with at most three tokens each, as no more fits the page.
pub fn crib_sheet(
    Evaluated {
        rules,
        policy,
        evaluation,
        ..
    }: &Evaluated,
) -> Option<Vec<u8>> {
    let fits = |entry: &StateValues| matches!(entry.state.tokens(), [..=3, ..=3]);
    if !evaluation.states.iter().all(fits) {
        return None;
    }
    let mut states: Vec<&StateValues> = evaluation.states.iter().collect();
    states.sort_by_key(|entry| std::cmp::Reverse(entry.state));
    let is_whole = |it: f64| (it - it.round()).abs() < 1e-9;
    let suits = |&die: &u32| {
        let rows = policy.for_each_row(|it| {
            is_whole(it.probability * f64::from(die))
                .then_some(())
                .ok_or(())
        });
        rows.is_ok()
    };
    let die = DICE.into_iter().find(suits);
    let share = |chance: f64| percent(chance * die.map_or(1.0, |it| f64::from(it) / 100.0));
    let rounds = states
        .iter()
        .filter_map(|it| Some((policy.round(it.state)?, it.values[0])));
    let boxes =
        html! { @for (round, value) in rounds { (state_box(policy, round, value, &share)) } };
    let pairs = evaluation
        .guaranteed_values
        .iter()
        .flatten()
        .zip(&evaluation.values);
    let can_be_stalled = pairs
        .clone()
        .any(|(least, value)| value - least > evaluation.nash_conv + 0.01);
    let body = html! {
        style { (PreEscaped(include_str!("crib_sheet.css"))) }
        h1 { (TITLE) }
        p {
            (words::rules(rules))
            " Find the box for the tokens now. Choose a fist as often as its small number says, then \
             read off the call in that row. "
            @match die {
                Some(die) => { "A small number counts faces of a " (die) "-sided die. " }
                None => "A small number is a share in per cent. ",
            }
            "Calls with none are mixed evenly. A grey column is for an opening that this sheet never \
             makes. A player who knew the sheet could gain "
            (format!("{:.1}", 100.0 * evaluation.exploitability())) " games in 100 by leaving it."
            @if boxes.0.contains('†') {
                " A call marked † cannot be right. It is a bluff, which leads the reply away from your fist."
            }
            @if can_be_stalled {
                " If draws go on and on, the opener may be stalling: reply with any total that may be right."
            }
        }
        div.boxes { (boxes) }
    };
    Some(page(TITLE, body))
}

fn state_box(
    policy: &Policy,
    round: &RoundPolicy,
    value: f64,
    share: &impl Fn(f64) -> String,
) -> Markup {
    let (state, opener) = (round.state(), Caller::all(policy, round).swap_remove(0));
    let held = |seat: usize, hand: u8| round.fist_chances(seat)[usize::from(hand)];
    let hands = |seat| {
        state
            .legal_fists(seat)
            .iter()
            .filter(move |&it| held(seat, it) >= NEVER)
    };
    let fist = |seat, hand| html! { th { (hand) small { (share(held(seat, hand))) } } };
    let calls = |hand: u8, heard: &[u8]| {
        let taken = CallSet::from_iter(heard.iter().copied());
        let possible = Calls::Possible.legal(state, heard.len(), hand, taken);
        let mark = |call| if possible.contains(call) { "" } else { "†" };
        mix(&policy.call_chances(state, hand, heard), share, mark)
    };
    let openings = (0..=state.total()).map(|it| (it, opener.share(it) < NEVER));
    html! {
        section {
            h2 {
                "Opener has " (state.tokens()[0]) ", other " (state.tokens()[1])
                @if state.is_starred() { " *" }
            }
            table {
                caption { "You open, and win " (percent(value)) "% of games" }
                tr { th { "fist" } th { "call" } }
                @for hand in hands(0) { tr { (fist(0, hand)) td { (calls(hand, &[])) } } }
            }
            table {
                caption { "You reply, having heard" }
                tr { th { "fist" } @for (heard, is_odd) in openings.clone() { th.never[is_odd] { (heard) } } }
                @for hand in hands(1) {
                    tr {
                        (fist(1, hand))
                        @for (heard, is_odd) in openings.clone() { td.never[is_odd] { (calls(hand, &[heard])) } }
                    }
                }
            }
        }
    }
}

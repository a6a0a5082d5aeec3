//! A rule of thumb on one printed page.

use maud::{Markup, PreEscaped, html};
use parlor_jobs::spoof::rule_of_thumb::Fitted;
use parlor_spoof::{SeatRule, State};

use super::words::{self, PLACES};
use crate::page::page;

const STYLE: &str = "@page { margin: 10mm; } h1 { font-size: 1.5rem; margin: 0; } \
    p, ol { max-width: none; font-size: 0.85rem; line-height: 1.35; margin: 0.5rem 0; } \
    table { font-size: 0.8rem; line-height: 1.2; } th, td { padding: 0.12rem 0.6rem; } \
    tbody { border-top: 2px solid #777; } .scroll { margin: 0.5rem 0; } \
    @media print { body { background: none; } main { padding: 0; } }";

fn faces(count: u8) -> String {
    match count {
        0 => "never".to_owned(),
        1 => "on a 1".to_owned(),
        6 => "always".to_owned(),
        _ => format!("on 1 to {count}"),
    }
}

fn times(weight: f64) -> String {
    match weight {
        0.0 => "ignore".to_owned(),
        0.5 => "× ½".to_owned(),
        1.5 => "× 1½".to_owned(),
        _ => format!("× {weight}"),
    }
}

/// The last caller's sum, after calls that lean high.
fn example(state: State, seats: &[SeatRule]) -> Markup {
    let (last, middle) = (seats.len() - 1, f64::from(state.total()) / 2.0);
    let first = (state.total() / 2 + 1).saturating_sub(last as u8 / 2);
    let calls = Vec::from_iter((first..).take(last));
    let mean = calls.iter().map(|&it| f64::from(it)).sum::<f64>() / last as f64;
    let (rule, half) = (seats[last], f64::from(state.tokens()[last]) / 2.0);
    html! {
        p {
            b { "An example." } " The tokens are " (state) ", so the middle is " (middle)
            ". You call last, with an empty fist, which is " (half) " below half of your tokens. You hear "
            (Vec::from_iter(calls.iter().map(u8::to_string)).join(", "))
            ". Their average is " (mean - middle) " above the middle. So you aim at "
            (middle) " − " (rule.own) " × " (half) " + " (rule.trust) " × " (mean - middle) " = "
            (rule.aim(state, 0, &calls)) @if rule.guesses > 0 { " before any guess" } ", and call the nearest free total."
        }
    }
}

pub fn sheet(fitted: &Fitted) -> Vec<u8> {
    let (start, title) = (
        fitted.rules.start,
        format!(
            "Spoof for {}: a rule of thumb",
            fitted.rules.start.players()
        ),
    );
    let plays = [
        ("This rule", fitted.evaluation.nash_conv),
        (
            "Naive play: any fist, then that plus half of the others' tokens",
            fitted.naive.nash_conv,
        ),
        (
            "The solution that the rule was fitted to",
            fitted.solution_nash_conv,
        ),
    ];
    let has_guesses = fitted.rule.tables().flatten().any(|it| it.guesses > 0);
    let body = html! {
        style { (PreEscaped(STYLE)) }
        h1 { (title) }
        p { (words::rules(&fitted.rules)) " Find your row, and use a die or a watch: people are poor at being random." }
        ol {
            li { b { "Hide" } " any number, at random. But if the die says " i { "all or nothing" } ", toss a coin between those." }
            li { b { "Start from the middle" } ", which is half of the tokens in play." }
            li {
                b { "Add for your fist" } ": how far it is above half of your tokens, times the number in your row. \
                If it is below, take off. If the die says " i { "bluff" } ", do this for a fist that you pick at random."
            }
            li { b { "Add for the earlier calls" } ": how far their average is above the middle, times the number in your row." }
            @if has_guesses {
                li { "If the die says " b { "guess" } ", pick a fist at random for the player before you, and add how far it is above half of their tokens." }
            }
            li { b { "Call" } " the nearest total that you may. Toss a coin on a tie." }
        }
        div.scroll { table {
            thead { tr {
                th { "Players in" } th { "You call" } th { "All or nothing" }
                th { "Your fist" } th { "Bluff" } th { "Earlier calls" } @if has_guesses { th { "Guess" } }
            } }
            @for seats in fitted.rule.tables() {
                tbody { @for (seat, rule) in seats.iter().enumerate() { tr {
                    th { @if seat == 0 { (seats.len()) } }
                    td { (PLACES[seat]) } td { (faces(rule.extremes)) } td { (times(rule.own)) }
                    td { @if rule.own > 0.0 { (faces(rule.bluffs)) } }
                    td { @if seat > 0 { (times(rule.trust)) } }
                    @if has_guesses { td { @if rule.guesses > 0 { (faces(rule.guesses)) } } }
                } } }
            }
        } }
        @if start.is_starred() {
            p { "In the first round, count as if everyone had one token fewer, and add one for each player at the end." }
        }
        @for seats in fitted.rule.tables().take(1) { (example(start.starred(false), seats)) }
        p {
            b { "What it gives away." } " Suppose that everyone else plays so, and one player knows it and answers \
            perfectly. This is what that player gains, exactly, on average over the seats."
        }
        div.scroll { table {
            thead { tr { th { "If the table follows" } th { "Games gained in 100" } th { "NashConv" } } }
            tbody { @for (name, nash_conv) in plays { tr {
                td { (name) }
                td { (format!("{:.1}", 100.0 * nash_conv / start.players() as f64)) }
                td { (format!("{nash_conv:.4}")) }
            } } }
        } }
    };
    page(&title, body)
}

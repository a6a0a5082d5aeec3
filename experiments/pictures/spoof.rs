//! Strategy charts and standings.

use anyhow::Result;
use maud::{Markup, html};
use parlor_spoof::{CallSet, Evaluation, Milestone, Policy, RoundPolicy, State};
use parlor_strategies::Standing;

use super::charts::{Axis, HeatMap, Lines, bars};
use crate::output::figure;

const PLACES: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// One seat's value by the first two seats' tokens, with any others holding what they have in
/// `start`. `None` if the game has only one such state. `note` ends the caption.
pub fn state_values(
    start: State,
    evaluation: &Evaluation,
    seat: usize,
    note: Markup,
) -> Result<Option<Markup>> {
    let cells: Vec<_> = (evaluation.states.iter())
        .filter(|entry| entry.state.tokens()[2..] == start.tokens()[2..])
        .map(|entry| {
            (
                entry.state.tokens()[1],
                entry.state.tokens()[0],
                entry.values[seat],
            )
        })
        .collect();
    if cells.len() < 2 {
        return Ok(None);
    }
    let (title, caption) = match start.players() {
        2 => (
            "The opener's chance of winning".to_owned(),
            "How often the player who calls first goes on to win, from each position.".to_owned(),
        ),
        _ => (
            format!("The value of calling {}", PLACES[seat]),
            format!(
                "The value of the game to the player who calls {}, by the tokens of the first \
                 two. The others hold what they started with.",
                PLACES[seat]
            ),
        ),
    };
    let chart = HeatMap {
        title: &title,
        across: "the next player's tokens",
        down: "the opener's tokens",
        cells: &cells,
    };
    Ok(Some(figure(
        "chart",
        chart.draw()?,
        html! { (caption) " " (note) },
    )))
}

/// NashConv against work, with a line for each named history.
pub fn convergence(histories: &[(String, Vec<Milestone>)], note: Markup) -> Result<Markup> {
    let point = |step: &Milestone| {
        (
            step.iterations.max(1.0).log10(),
            step.nash_conv.max(1e-16).log10(),
        )
    };
    let chart = Lines {
        title: "Convergence by method",
        across: Axis {
            name: "iterations for each state",
            label: power_of_ten,
            step: 1.0,
        },
        up: Axis {
            name: "NashConv",
            label: power_of_ten,
            step: 1.0,
        },
        series: histories
            .iter()
            .map(|(name, history)| (name.clone(), history.iter().map(point).collect()))
            .collect(),
    };
    let caption = html! { "What a best response still gains as each method works on. An \
    iteration of one method may cost many of another's. " (note) };
    Ok(figure("chart", chart.draw()?, caption))
}

fn power_of_ten(exponent: f64) -> String {
    if (0.0..=4.0).contains(&exponent) {
        format!("{:.0}", 10f64.powf(exponent))
    } else {
        format!("1e{exponent:.0}")
    }
}

/// The seats' values, with a line for each table.
pub fn seat_values(tables: &[&Evaluation], note: Markup) -> Result<Markup> {
    let line = |table: &&Evaluation| {
        (
            format!("{} players", table.values.len()),
            (1..)
                .map(f64::from)
                .zip(table.values.iter().copied())
                .collect(),
        )
    };
    let chart = Lines {
        title: "Seat value by table size",
        across: Axis {
            name: "place in the first calling order",
            label: |place| format!("{place:.0}"),
            step: 1.0,
        },
        up: Axis {
            name: "value",
            label: |value| format!("{:.0}%", 100.0 * value),
            step: 0.05,
        },
        series: tables.iter().map(line).collect(),
    };
    let caption = html! { "What each seat is worth in the policy found for each table. With \
    three or more players, other equilibria have other values. " (note) };
    Ok(figure("chart", chart.draw()?, caption))
}

/// How the seat after `heard` calls with each fist.
pub fn calls(policy: &Policy, round: &RoundPolicy, heard: &[u8], note: Markup) -> Result<Markup> {
    let (state, seat) = (round.state(), heard.len());
    let taken: CallSet = heard.iter().copied().collect();
    let mut cells = Vec::new();
    for (hand, _) in (0..)
        .zip(round.fist_chances(seat))
        .filter(|(_, held)| **held > 0.0)
    {
        let legal = policy.rules().calls.legal(state, seat, hand, taken);
        let chance = |call| match round.call_chances(hand, heard) {
            Some(mut chances) => chances
                .find(|entry| entry.0 == call)
                .map_or(0.0, |entry| entry.1),
            None => 1.0 / legal.len() as f64,
        };
        cells.extend(legal.iter().map(|call| (call, hand, chance(call))));
    }
    let (title, who) = match heard.last() {
        None => (format!("The opening call in {state}"), "the opener"),
        Some(call) => (
            format!("The reply to a call of {call} in {state}"),
            "the next player",
        ),
    };
    let chart = HeatMap {
        title: &title,
        across: "the total called",
        down: "tokens in the fist",
        cells: &cells,
    };
    Ok(figure(
        "chart",
        chart.draw()?,
        html! { "Each row shows how often " (who) " makes each call with that fist. " (note) },
    ))
}

/// How each seat fills its fist.
pub fn fists(round: &RoundPolicy, note: Markup) -> Result<Markup> {
    let state = round.state();
    let of_seat = |seat: usize| {
        (0..)
            .zip(round.fist_chances(seat))
            .map(move |(hand, &chance)| (hand, seat as u8 + 1, chance))
    };
    let cells: Vec<_> = (0..state.players()).flat_map(of_seat).collect();
    let title = format!("The fists in {state}");
    let chart = HeatMap {
        title: &title,
        across: "tokens in the fist",
        down: "place in the calling order",
        cells: &cells,
    };
    Ok(figure(
        "chart",
        chart.draw()?,
        html! { "How often each player hides each number of tokens. " (note) },
    ))
}

pub fn standings(standings: &[Standing], note: Markup) -> Result<Markup> {
    let rows: Vec<_> = (standings.iter())
        .map(|entry| {
            (
                entry.bot.as_str(),
                [entry.score_low, entry.score, entry.score_high],
            )
        })
        .collect();
    let caption = html! { "Each bot's mean score over all its games, with whiskers for the 95% \
    interval. " (note) };
    Ok(figure(
        "chart",
        bars("Tournament standings", "mean score", &rows)?,
        caption,
    ))
}

//! Strategy charts and standings.

use anyhow::Result;
use maud::{Markup, html};
use parlor_spoof::{CallSet, Evaluation, Policy, RoundPolicy};
use parlor_strategies::Standing;

use super::charts::{HeatMap, bars};
use crate::output::figure;

/// The opener's value in every two-player state. `note` ends the caption.
pub fn state_values(evaluation: &Evaluation, note: Markup) -> Result<Option<Markup>> {
    let cells: Vec<_> = (evaluation.states.iter())
        .filter_map(|entry| match *entry.state.tokens() {
            [opener, other] => Some((other, opener, entry.values[0])),
            _ => None,
        })
        .collect();
    if cells.is_empty() {
        return Ok(None);
    }
    let chart = HeatMap {
        title: "The opener's chance of winning",
        across: "the other player's tokens",
        down: "the opener's tokens",
        cells: &cells,
    };
    let caption = html! { "How often the player who calls first goes on to win, from each position with two players. " (note) };
    Ok(Some(figure("chart", chart.draw()?, caption)))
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
    let caption = html! { "Each bot's mean score over all its games, with whiskers for the 95% interval. " (note) };
    Ok(figure(
        "chart",
        bars("Tournament standings", "mean score", &rows)?,
        caption,
    ))
}

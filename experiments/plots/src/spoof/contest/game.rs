//! One game from one bot's seat, a round at a time.

use maud::{Markup, html};
use parlor_formats::records::printable;
use parlor_jobs::spoof::contest::Held;
use parlor_strategies::{Example, Round};

use crate::spoof::words::percent;

/// Of a longer game, only the rounds up to and after the mistake are shown.
const MAX_ROUNDS: usize = 30;

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(", ")
}

pub fn stepped(held: &Held, example: &Example) -> Markup {
    let Example {
        game,
        seat,
        mistake,
        ..
    } = example;
    let name = |number: usize, other: usize| {
        let label = printable(&held.labels[game.entrants[other]]);
        match game
            .forfeits
            .iter()
            .any(|it| it.seat == other && it.round <= number as u64)
        {
            true => format!("the stand-in for {label}"),
            false => label.into_owned(),
        }
    };
    let story = |number: usize, round: &Round| {
        let moves = round.seats().iter().zip(round.hands()).zip(round.calls());
        html! { p {
            @for ((&other, hand), call) in moves { (name(number, other)) " hid " (hand) " and called " (call) ". " }
            "The total was " (round.total()) ": "
            b { (round.winner().map_or("nobody".to_owned(), |it| name(number, it))) " was right." }
        } }
    };
    let rivals = (0..game.entrants.len()).filter(|it| it != seat);
    let first = mistake.map_or(0, |it| it.round.saturating_sub(MAX_ROUNDS / 2));
    let shown = game.rounds.iter().enumerate().skip(first).take(MAX_ROUNDS);
    html! {
        h3 {
            @if game.unfinished.contains(seat) { "An unfinished game" } @else if game.values[*seat] > 0.0 { "A win" } @else { "A loss" }
            " against " (listed(rivals.map(|it| printable(&held.labels[game.entrants[it]]))))
            @if let Some(it) = mistake { ", with a mistake in round " (it.round + 1) }
        }
        @for (number, round) in shown {
            @let slip = mistake.filter(|it| it.round == number);
            details.mistake[slip.is_some()] open[slip.is_some()] {
                summary {
                    b { "Round " (number + 1) ". " } "The tokens are " (round.state().starred(false)) ", opener first. "
                    @match round.position(*seat) {
                        None => "It is out.",
                        Some(0) => { "It hides " (round.hands()[0]) ", and opens." }
                        Some(own) => { "It hides " (round.hands()[own]) ", and hears " (listed(&round.calls()[..own])) "." }
                    }
                }
                (story(number, round))
                @if let Some(it) = slip {
                    p {
                        b { "The mistake. " } "Going by what its rivals held at this table whenever they called so, its call was right "
                        (percent(it.chance)) "% of the time. A call of " (it.better_call) " was right " (percent(it.better_chance)) "% of the time."
                    }
                }
            }
        }
        @if game.rounds.len() > MAX_ROUNDS || first > 0 { p { "These are some of its " (game.rounds.len()) " rounds." } }
        @for forfeit in &game.forfeits {
            p { "In round " (forfeit.round + 1) ", " (printable(&held.labels[game.entrants[forfeit.seat]])) " forfeited: it " (printable(&forfeit.fault.to_string())) "." }
        }
    }
}

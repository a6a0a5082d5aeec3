//! The page that one bot's author gets.

use maud::{Markup, html};
use parlor_formats::records::printable;
use parlor_jobs::spoof::contest::Held;
use parlor_strategies::{Fault, Review, Standing, Tell};

use super::{
    INDEX, conditions, game, interval, name, percent, possible_ranks, rank, styled, verdict,
};

/// With very many rounds even a faint habit is significant. One that changes less than this is not
/// worth a line.
const FAINT: f64 = 0.02;

fn lines<'a>(lines: impl Iterator<Item = &'a str>) -> Markup {
    html! { pre { @for line in lines { (printable(line)) "\n" } } }
}

fn evidence(label: &str, fault: &Fault) -> Markup {
    html! {
        p { (printable(label)) " " (printable(&fault.to_string())) "." }
        @if let Some(seen) = fault.diagnosis() {
            p { b { "What to do. " } (seen.kind.hint()) }
            @if !seen.transcript.is_empty() {
                p { "The last lines that it was sent (>) and that it wrote (<):" }
                (lines(seen.transcript.iter().map(String::as_str)))
            }
            @if seen.standard_error.is_empty() { p { "It had written nothing to standard error." } }
            @else { p { "Its standard error ended with:" } (lines(seen.standard_error.lines())) }
        }
    }
}

fn framed(held: &Held, label: &str, body: &Markup) -> Vec<u8> {
    let body = html! {
        nav { a href=(INDEX) { "The leaderboard" } }
        h1 { (printable(label)) }
        (super::gaps(held, label))
        (body)
        h2 { "The contest" }
        (conditions(held))
    };
    styled(&printable(label), &body)
}

pub fn disqualified(held: &Held, label: &str, fault: &Fault) -> Vec<u8> {
    let body = html! {
        p { b { "Disqualified." } " It could not play." }
        (evidence(label, fault))
        @if fault.diagnosis().is_some() {
            p { "To try it again, give its file or folder to " code { "parlor spoof check-bot" } "." }
        }
    };
    framed(held, label, &body)
}

fn habits(held: &Held, label: &str, review: &Review) -> Markup {
    let per_round = |tell: &Tell, count: f64| count / tell.chances as f64;
    let cost = |tell: &Tell| format!("{:.1}", 100.0 * per_round(tell, tell.rounds_lost));
    let mut tells = Vec::from_iter(review.tells.iter().zip(&review.costliest_tables));
    tells.retain(|(it, _)| per_round(it, it.times as f64 - it.expected) > FAINT);
    tells.sort_by(|a, b| b.0.rounds_lost.total_cmp(&a.0.rounds_lost));
    html! {
        h2 { "Habits" }
        @if tells.is_empty() { p { "In " (review.rounds) " rounds, its fists showed none of the habits that we look for." } }
        @else {
            div.scroll { table {
                thead { tr { th { "It" } th { "Rounds" } th { "How often" } th { "By chance" } th { "Cost" } th { "Highest cost" } } }
                tbody { @for (tell, costliest) in tells { tr {
                    th { (tell.habit) }
                    td.figure { (tell.chances) }
                    td.figure { (percent(per_round(tell, tell.times as f64))) }
                    td.figure { (percent(per_round(tell, tell.expected))) }
                    td.figure { (cost(tell)) }
                    td { @if let Some((table, there)) = costliest {
                        (cost(there)) " against" @for rival in held.tables[*table].iter().filter(|it| *it != label) { " " (name(held, rival)) }
                    } }
                } } }
            } }
            p {
                "A habit lets a rival guess the fist. Take 100 rounds in which it could show: its cost is how many \
                more of them the rivals won than they would have against a random fist. A cost of 0 or less means \
                that they did not make use of it. Habits overlap, so their costs do not add up."
            }
        }
    }
}

pub fn ranked(held: &Held, own: &Standing, review: &Review) -> Vec<u8> {
    let (all, (best, worst)) = (&held.standings, possible_ranks(&held.standings, own));
    let met = all
        .iter()
        .zip(&own.head_to_head)
        .filter_map(|(rival, it)| Some((rival, (*it)?)));
    let body = html! {
        p {
            b { "Rank " (rank(all, own)) " of " (all.len()) }
            @if worst > best { ", though with other luck it could be " (best) " to " (worst) }
            ". It scored " (interval(own.score)) " in " (own.games) " games."
            @if let Some(adjusted) = own.adjusted { " With less luck in it, that is " (interval(adjusted)) "." }
            @if own.forfeits > 0 { " It forfeited " (own.forfeits) " games." }
            @if own.unfinished > 0 { " " (own.unfinished) " of its games were drawn again and again, and never ended." }
        }
        @if !review.forfeits.is_empty() { h2 { "Forfeits" } }
        @for (fault, count) in &review.forfeits {
            h3 { (fault.diagnosis().map_or("other", |it| it.kind.name()).replace('-', " ")) ": " (count) " of its games" }
            (evidence(&own.bot, fault))
        }
        h2 { "Against each rival" }
        div.scroll { table {
            thead { tr { th { "Rival" } th { "Its rank" } th { "Finished ahead of it" } th { "Verdict" } } }
            tbody { @for (rival, result) in met { tr {
                th { (name(held, &rival.bot)) }
                td.figure { (rank(all, rival)) }
                td.figure { (interval(result)) }
                td class=(verdict(result)) { (Some(verdict(result)).filter(|it| !it.is_empty()).unwrap_or("too close to tell")) }
            } } }
        } }
        (habits(held, &own.bot, review))
        @if !review.examples.is_empty() {
            h2 { "Games to step through" }
            p {
                "The costliest mistakes come first. Each line is a round as this bot saw it. Decide what you \
                would call, and then open it. Only a round's last call is judged, since an earlier one may be a bluff."
            }
        }
        @for example in &review.examples { (game::stepped(held, example)) }
    };
    framed(held, &own.bot, &body)
}

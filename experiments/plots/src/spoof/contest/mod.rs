//! A contest's pages: the leaderboard, and one for each bot.

mod bot;
mod game;

use maud::{Markup, PreEscaped, html};
use parlor_formats::records::printable;
use parlor_jobs::spoof::contest::{EntryRecord, Held};
use parlor_jobs::store::Files;
use parlor_strategies::{Estimate, Standing};

use super::words;
use crate::page::{page, records_file};

const INDEX: &str = "index.html";
const TITLE: &str = "A Spoof contest";

fn styled(title: &str, body: &Markup) -> Vec<u8> {
    page(
        title,
        html! { style { (PreEscaped(include_str!("contest.css"))) } (body) },
    )
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn interval(estimate: Estimate) -> Markup {
    html! { (percent(estimate.value)) " " small { (format!("{:.1} to {:.1}", 100.0 * estimate.low, 100.0 * estimate.high)) } }
}

fn name(held: &Held, label: &str) -> Markup {
    html! { a href=(held.pages[label]) { (printable(label)) } }
}

/// The class of a head-to-head result, which is empty unless it is significant.
fn verdict(result: Estimate) -> &'static str {
    match (result.low > 0.5, result.high < 0.5) {
        (true, _) => "ahead",
        (_, true) => "behind",
        _ => "",
    }
}

/// The best and the worst rank that the intervals leave open.
fn possible_ranks(standings: &[Standing], own: &Standing) -> (usize, usize) {
    let better = standings.iter().filter(|it| it.score.low > own.score.high);
    let worse = standings.iter().filter(|it| it.score.high < own.score.low);
    (1 + better.count(), standings.len() - worse.count())
}

/// Equal scores share a rank.
fn rank(standings: &[Standing], own: &Standing) -> usize {
    1 + standings
        .iter()
        .filter(|it| it.score.value > own.score.value)
        .count()
}

fn conditions(held: &Held) -> Markup {
    let options = &held.options;
    html! {
        p { b { "The rules. " } (words::rules(&held.rules)) }
        p {
            b { "The games. " } "Tables: " (held.tables.len()) @if held.is_sample { ", an even sample of all" }
            ". Games at each: " (options.games) ". Fresh starts at each: " (options.repeats) ". Seed: " (options.seed)
            ". A score is the share of games " @if held.rules.has_one_winner() { "won" } @else { "not lost" }
            ". A forfeit scores 0" @if held.rules.start.players() > 2 { ", and a stand-in plays the seat on at random" }
            ". A game is unfinished after " (options.max_rounds) " rounds, and scores 0 for all still in it."
        }
    }
}

fn leaderboard(held: &Held) -> Markup {
    let all = &held.standings;
    let least = all.iter().map(|it| it.score.low).fold(1.0, f64::min);
    let most = all.iter().map(|it| it.score.high).fold(0.0, f64::max);
    let span = |from: f64, to: f64| {
        let [left, width] = [from - least, to - from].map(|it| percent(it / (most - least)));
        format!("left:{left};width:{width}")
    };
    let has_adjusted = all.iter().any(|it| it.adjusted.is_some());
    html! {
        div.scroll { table.board {
            thead { tr {
                th { "Rank" } th { "Could be" } th { "Bot" } th { "Score" } th { "On a scale of " (percent(least)) " to " (percent(most)) }
                @if has_adjusted { th { "With less luck" } }
                th { "Games" } th { "Forfeits" } th { "Unfinished" }
            } }
            tbody { @for (index, own) in all.iter().enumerate() {
                @let (best, worst) = possible_ranks(all, own);
                @let is_gap = index > 0 && all[index..].iter().all(|it| possible_ranks(&all[..index], it).0 > index);
                tr.gap[is_gap] {
                    td.figure { (rank(all, own)) }
                    td.figure { (best) @if worst > best { " to " (worst) } }
                    th { (name(held, &own.bot)) }
                    td.figure { (interval(own.score)) }
                    td { div.range { i style=(span(own.score.low, own.score.high)) {} b style=(span(own.score.value, own.score.value)) {} } }
                    @if has_adjusted { td.figure { @if let Some(it) = own.adjusted { (interval(it)) } } }
                    td.figure { (own.games) } td.figure { (own.forfeits) } td.figure { (own.unfinished) }
                }
            } }
        } }
        p {
            "The small figures are 95% intervals. A difference is significant if two intervals do not overlap, and "
            i { "could be" } " gives the ranks that this leaves open. Every bot above a thick line is significantly \
            better than every bot below it."
            @if has_adjusted {
                " " i { "With less luck" } " estimates the same score, but takes out the luck of the rivals whose \
                chances are known."
            }
        }
    }
}

/// A warning, if the bot is a policy table that leaves out situations.
fn gaps(held: &Held, label: &str) -> Markup {
    html! { @for (_, share) in held.incomplete.iter().filter(|it| it.0 == label) { p {
        b { "The table of " (name(held, label)) " is incomplete for these rules. " }
        "It plays at random where it has no rows, and " (percent(*share)) " of its games against itself come to such a place."
    } } }
}

fn head_to_head(held: &Held) -> Markup {
    html! {
        h2 { "Head to head" }
        p {
            "How often, in 100 games, the bot of each row finished ahead of the bot with each number. A tie counts \
            half. A significant lead is " span.ahead { "bold on blue" } ", and a significant loss "
            span.behind { "bold on orange" } ". Two equal bots are marked by chance about one time in 20."
        }
        div.scroll { table.matrix {
            thead { tr { th {} @for number in 1..=held.standings.len() { th { (number) } } } }
            tbody { @for (number, own) in (1..).zip(&held.standings) { tr {
                th { (number) " " (name(held, &own.bot)) }
                @for result in &own.head_to_head {
                    @if let Some(it) = result { td class=(verdict(*it)) { (words::percent(it.value)) } } @else { td.never {} }
                }
            } } }
        } }
    }
}

/// `command` is the one that held the contest.
pub fn pages(held: &Held, command: &str) -> Files {
    let mut files = Files::new();
    let data = records_file::<EntryRecord>(&mut files, "results.csv", held.records());
    for (standing, review) in held.standings.iter().zip(&held.reviews) {
        files.push((
            held.pages[&standing.bot].clone(),
            bot::ranked(held, standing, review),
        ));
    }
    for (label, fault) in &held.disqualified {
        files.push((
            held.pages[label].clone(),
            bot::disqualified(held, label, fault),
        ));
    }
    let body = html! {
        h1 { (TITLE) }
        (conditions(held))
        pre { (printable(command)) }
        @if held.standings.is_empty() { p { "Fewer than two bots can play, so there is no ranking." } }
        @else { h2 { "Leaderboard" } (leaderboard(held)) }
        @for (label, _) in &held.incomplete { (gaps(held, label)) }
        @if !held.disqualified.is_empty() {
            h2 { "Disqualified" }
            p { "These could not play, and the rest are ranked without them." }
            ul { @for (label, fault) in &held.disqualified { li { (name(held, label)) " " (printable(&fault.to_string())) "." } } }
        }
        @if !held.standings.is_empty() { (head_to_head(held)) }
        p.data { "Every figure at full precision: " (data) }
    };
    files.push((INDEX.to_owned(), styled(TITLE, &body)));
    files
}

//! Spoof's charts, as a section for each job.

pub(crate) mod calls;
pub mod contest;
pub(crate) mod crib_sheet;
mod grid;
pub(crate) mod rule_of_thumb;
mod solving;
pub(crate) mod strategy;
pub(crate) mod tournament;
pub(crate) mod words;

use maud::{Markup, html};
use parlor_jobs::spoof::evaluate::Evaluated;
use parlor_jobs::spoof::profile::Profile;
use parlor_jobs::spoof::rule_of_thumb::Fitted;
use parlor_jobs::spoof::solve::Comparison;
use parlor_jobs::spoof::strength::Strengths;
use parlor_jobs::store::Files;
use parlor_spoof::{Leak, Policy, RoundPolicy, Rules};
use parlor_strategies::Standing;

use crate::page::{link, rows_file};
use crate::{Result, Section};
use calls::Caller;
pub use words::rules as rules_in_words;

/// Of the states that get no pictures, this many get tables of calls.
const LISTED_STATES: usize = 40;
const CRIB_SHEET: &str = "crib-sheet.html";
pub const RULE_OF_THUMB: &str = "rule-of-thumb.html";

fn first_round(evaluated: &Evaluated) -> Result<Vec<Markup>> {
    let mut charts = vec![strategy::state_values(&evaluated.evaluation)];
    if let Some(round) = evaluated.policy.round(evaluated.rules.start) {
        let calls = Caller::all(&evaluated.policy, round)[0].by_fist();
        charts.extend([strategy::fists(round), calls]);
    }
    charts.into_iter().map(|it| it.figure(html! {})).collect()
}

pub fn evaluation(evaluated: &Evaluated) -> Result<Section> {
    let mut section = Section::gallery(|_| first_round(evaluated))?;
    let sheet = crib_sheet(evaluated, &mut section.files);
    section.html = html! { p { (words::rules(&evaluated.rules)) " " (sheet) } (section.html) };
    Ok(section)
}

/// Adds the sheet to `files` if the game has one, and returns a link to it.
fn crib_sheet(evaluated: &Evaluated, files: &mut Files) -> Markup {
    let sheet = crib_sheet::crib_sheet(evaluated);
    let link = html! { @if sheet.is_some() { a href=(CRIB_SHEET) { "A crib sheet to print." } } };
    files.extend(sheet.map(|sheet| (CRIB_SHEET.to_owned(), sheet)));
    link
}

pub fn rule_of_thumb(fitted: &Fitted) -> Section {
    Section {
        html: html! { a href=(RULE_OF_THUMB) { "A rule of thumb for a real table, on one page." } },
        files: vec![(RULE_OF_THUMB.to_owned(), rule_of_thumb::sheet(fitted))],
    }
}

pub fn solution(evaluated: &Evaluated, comparison: &Comparison) -> Result<Section> {
    Section::gallery(|files| {
        let mut figures = Vec::new();
        if !comparison.histories.is_empty() {
            figures.push(solving::convergence(&comparison.histories, files)?);
        }
        figures.push(solving::seat_values(&comparison.tables, files)?);
        Ok([figures, first_round(evaluated)?].concat())
    })
}

pub fn standings(standings: &[Standing], rules: Option<Rules>) -> Result<Section> {
    let data = link("results.csv");
    let mut section =
        Section::gallery(|files| Ok(tournament::figures(standings, data, files, "")?.into()))?;
    section.html =
        html! { @if let Some(rules) = rules { p { (words::rules(&rules)) } } (section.html) };
    Ok(section)
}

pub fn strengths(strengths: &Strengths) -> Result<Section> {
    Section::gallery(|_| Ok(vec![tournament::strength(strengths, link("results.csv"))?]))
}

/// How every seat plays in one state.
fn state(policy: &Policy, round: &RoundPolicy, files: &mut Files) -> Result<Markup> {
    let callers = Caller::all(policy, round);
    let replies = strategy::replies(policy, round, &callers[0], usize::MAX);
    let mut figures = vec![strategy::fists(round).with_files(files)?];
    for (seat, caller) in callers.iter().enumerate() {
        figures.extend((seat > 0 && callers.len() > 2).then(|| caller.table("", files)));
        let own = (seat == 0 || callers.len() > 2).then(|| caller.by_fist());
        // Nobody can use what the last call reveals.
        for chart in own
            .into_iter()
            .chain((!caller.is_last()).then(|| caller.reveals()))
        {
            figures.push(chart.with_files(files)?);
        }
    }
    figures.push(replies.with_files(files)?);
    Ok(html! { div.gallery { @for figure in figures { (figure) } } })
}

fn how_often(found: &Leak) -> String {
    match found.visits {
        ..words::NEVER => "This play never leads here.".to_owned(),
        visits => format!("A game has {visits:.3} such rounds on average."),
    }
}

/// Each chart as SVG, PNG and CSV, with the sheets to print.
pub fn profile(profile: &Profile) -> Result<Section> {
    let Evaluated {
        rules,
        policy,
        evaluation,
        ..
    } = &profile.evaluated;
    let Section {
        html: thumb,
        mut files,
    } = profile
        .fitted
        .as_ref()
        .map(rule_of_thumb)
        .unwrap_or_default();
    let mut by_visits = profile.leaks.clone();
    by_visits.sort_by(|a, b| b.visits.total_cmp(&a.visits));
    let others = by_visits
        .iter()
        .filter(|it| !profile.states.contains(&it.state));
    let others = Vec::from_iter(others);
    let (listed, unlisted) = others.split_at(others.len().min(LISTED_STATES));
    // A long list is cut short in its picture, so then the commonest states come first.
    let in_order = if by_visits.len() > 40 {
        &by_visits
    } else {
        &profile.leaks
    };
    let mut charts = vec![
        strategy::state_values(evaluation),
        strategy::leaks(rules.start, &profile.leaks),
    ];
    let seats = 0..rules.start.players();
    charts.extend(seats.map(|seat| strategy::fists_by_state(policy, in_order, seat)));
    let visits = profile.leaks.iter().map(|it| {
        (
            it.state.to_string(),
            it.visits,
            profile.states.contains(&it.state),
        )
    });
    let all = rows_file(
        &mut files,
        "states.csv",
        &["tokens", "rounds_a_game", "is_charted"],
        visits,
    );
    let html = html! {
        p { "The play of " b { (profile.label) } ". " (words::rules(rules)) }
        p { (thumb) " " (crib_sheet(&profile.evaluated, &mut files)) }
        p {
            "A state lists the tokens in calling order. Grey squares cannot occur, and " i { "never" }
            " means less than once in 2,000 if everyone plays so. "
            @if let Some((play, against)) = &profile.watched {
                "These are its frequencies in " (play.rounds()) " rounds against " (against)
                ". Rare situations are noisy, which overstates the leaks, and those that never \
                 arose are drawn as even play. "
            }
            @if !unlisted.is_empty() {
                "The calls of the " (unlisted.len()) " rarest of the " (profile.leaks.len()) " states are not shown here; "
                code { "--state" } " draws any of them. "
            }
            "Every state is in " (all) ", with how often it arises."
        }
        @for found in profile.leaks.iter().filter(|it| profile.states.contains(&it.state)) {
            h2 { "State " (found.state) }
            p { (how_often(found)) }
            @if let Some(round) = policy.round(found.state) { (state(policy, round, &mut files)?) }
        }
        @if !listed.is_empty() { h2 { "Other states, the commonest first" } }
        @for (found, round) in listed.iter().filter_map(|it| Some((it, policy.round(it.state)?))) {
            details {
                summary { b { (found.state) } ". " (how_often(found)) }
                div.gallery { @for caller in Caller::all(policy, round) { (caller.table("", &mut files)) } }
            }
        }
        h2 { "All states" }
        div.gallery { @for chart in charts { (chart.with_files(&mut files)?) } }
    };
    Ok(Section { html, files })
}

//! Spoof's charts, as a section for each job.

pub(crate) mod crib_sheet;
mod solving;
pub(crate) mod strategy;
pub(crate) mod tournament;

use maud::{Markup, html};
use parlor_jobs::spoof::evaluate::Evaluated;
use parlor_jobs::spoof::profile::Profile;
use parlor_jobs::spoof::solve::Comparison;
use parlor_jobs::spoof::strength::Strengths;
use parlor_strategies::Standing;

use crate::page::link;
use crate::{Result, Section};

fn first_round(evaluated: &Evaluated) -> Result<Vec<Markup>> {
    let mut charts = vec![strategy::state_values(&evaluated.evaluation)];
    if let Some(round) = evaluated.policy.round(evaluated.rules.start) {
        let calls = strategy::opening_calls(&evaluated.policy, round);
        charts.extend([strategy::fists(round), calls]);
    }
    charts.into_iter().map(|it| it.figure(html! {})).collect()
}

pub fn evaluation(evaluated: &Evaluated) -> Result<Section> {
    Section::gallery(|_| first_round(evaluated))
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

pub fn standings(standings: &[Standing]) -> Result<Section> {
    let data = link("results.csv");
    Section::gallery(|files| Ok(tournament::figures(standings, data, files, "")?.into()))
}

pub fn strengths(strengths: &Strengths) -> Result<Section> {
    Section::gallery(|_| Ok(vec![tournament::strength(strengths, link("results.csv"))?]))
}

/// Each chart as SVG, PNG and CSV, and for a small game of two a crib sheet.
pub fn profile(profile: &Profile) -> Result<Section> {
    let (policy, evaluation) = (&profile.evaluated.policy, &profile.evaluated.evaluation);
    let start = profile.evaluated.rules.start;
    let leaks = strategy::leaks(start, &profile.leaks);
    let mut charts = vec![strategy::state_values(evaluation), leaks];
    let seats = 0..start.players();
    charts.extend(seats.map(|seat| strategy::fists_by_state(policy, evaluation, seat)));
    for round in profile.states.iter().filter_map(|&it| policy.round(it)) {
        charts.push(strategy::opening_calls(policy, round));
        charts.push(strategy::replies(policy, round, 0..=round.state().total()));
    }
    let mut section =
        Section::gallery(|files| charts.into_iter().map(|it| it.with_files(files)).collect())?;
    let sheet = crib_sheet::crib_sheet(policy, evaluation);
    section.html = html! {
        p {
            "The play of " b { (profile.label) } ". Grey squares cannot occur. "
            @if let Some((play, against)) = &profile.watched {
                "These are its frequencies in " (play.rounds()) " rounds against " (against)
                ". Rare situations are noisy, which overstates the leaks, and those that never \
                 arose are drawn as even play. "
            }
            @if sheet.is_some() { a href="crib-sheet.html" { "A crib sheet to print." } }
        }
        (section.html)
    };
    (section.files).extend(sheet.map(|sheet| ("crib-sheet.html".to_owned(), sheet)));
    Ok(section)
}

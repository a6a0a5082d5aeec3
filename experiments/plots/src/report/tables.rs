//! The report's part on Spoof for three and more, and on the seats.

use maud::{Markup, html};
use parlor_jobs::report::SolvedTable;
use parlor_jobs::store::Files;
use parlor_spoof::Preset;

use crate::page::rows_file;
use crate::spoof::calls::Caller;
use crate::spoof::words::PLACES;
use crate::spoof::{rule_of_thumb, strategy};
use crate::{Error, Result};

fn name(table: &SolvedTable) -> &'static str {
    table.solution.rules.preset().map_or("other", Preset::name)
}

/// How far each seat's value is above an even share, in games out of 100.
fn edges(table: &SolvedTable) -> Vec<f64> {
    let values = &table.solution.evaluation.values;
    let even = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|it| 100.0 * (it - even)).collect()
}

fn seats(tables: &[SolvedTable], files: &mut Files) -> Markup {
    let rows = tables.iter().flat_map(|table| {
        let evaluation = &table.solution.evaluation;
        let (players, seats) = (
            evaluation.values.len(),
            evaluation.values.iter().enumerate(),
        );
        seats.map(move |(seat, value)| (name(table), players, seat, value, evaluation.nash_conv))
    });
    let data = rows_file(
        files,
        "spoof-seats.csv",
        &["rules", "players", "seat", "value", "nash_conv"],
        rows,
    );
    let most = tables.iter().map(|it| edges(it).len()).max().unwrap_or(0);
    html! {
        div.scroll { table {
            thead { tr {
                th { "Rules" } th { "Players" }
                @for place in &PLACES[..most] { th { "Calls " (place) } }
                th { "NashConv" }
            } }
            tbody { @for table in tables {
                @let edges = edges(table);
                @let best = edges.iter().copied().fold(0.05, f64::max);
                tr {
                    td { (name(table)) } td { (edges.len()) }
                    @for seat in 0..most { td { @if let Some(&edge) = edges.get(seat) {
                        @let text = if edge.abs() < 0.05 { "0.0".to_owned() } else { format!("{edge:+.1}") };
                        @if edge == best { b { (text) } } @else { (text) }
                    } } }
                    td { (format!("{:.0e}", table.solution.evaluation.nash_conv.max(1e-12))) }
                }
            } }
        } }
        p.data { "Data: " (data) }
    }
}

fn rules_of_thumb(tables: &[SolvedTable], files: &mut Files) -> Markup {
    let file =
        |table: &SolvedTable| format!("spoof-thumb-{}-{}.html", name(table), edges(table).len());
    files.extend(
        tables
            .iter()
            .map(|it| (file(it), rule_of_thumb::sheet(&it.fitted))),
    );
    html! {
        div.scroll { table {
            thead { tr { th { "Sheet to print" } th { "The rule gives away" } th { "Naive play gives away" } } }
            tbody { @for table in tables { tr {
                td { a href=(file(table)) { (name(table)) ", " (edges(table).len()) " players" } }
                @for it in [&table.fitted.evaluation, &table.fitted.naive] {
                    td { (format!("{:.1}", 100.0 * it.exploitability())) }
                }
            } } }
        } }
    }
}

pub fn section(tables: &[SolvedTable], files: &mut Files) -> Result<Markup> {
    let three = tables
        .iter()
        .map(|it| &it.solution)
        .find(|it| it.rules.start.players() == 3);
    let round = three.and_then(|it| Some((&it.policy, it.policy.round(it.rules.start)?)));
    let (policy, round) = round.ok_or(Error("the report needs a table of three".to_owned()))?;
    let callers = Caller::all(policy, round);
    let charts = [
        strategy::fists(round),
        callers[0].by_fist(),
        callers[0].reveals(),
        callers[1].reveals(),
    ];
    Ok(html! {
        h3 { "Three and more players" }
        p {
            "With three or more there are several equilibria, and this is one of them for the book's rules. \
             Every call is now a guess and a signal at once, since later callers can read the fist from it."
        }
        div.gallery {
            @for chart in charts { (chart.figure(html! {})?) }
            @for caller in &callers[1..] { (caller.table("spoof-", files)) }
        }
        h3 { "Who gains from which seat" }
        p {
            "Each number is how many games in 100 a seat in the first round gains on an even share, and the best \
             seat is in bold. Under the British pub rules one right call puts you out, the last one in pays, and \
             the opening always moves on. From three players up, another equilibrium may order the seats otherwise."
        }
        (seats(tables, files))
        h3 { "Rules of thumb" }
        p {
            "Nobody can learn those tables by heart. Each sheet here has a few numbers for each seat, fitted to the \
             solution. Beside it are the games in 100 that a perfect opponent would gain against it. Naive play hides \
             at random, and calls its fist plus half of the other tokens."
        }
        (rules_of_thumb(tables, files))
    })
}

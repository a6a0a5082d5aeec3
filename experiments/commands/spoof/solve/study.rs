//! The charts in `--out` that set a solve beside others: other methods, and smaller tables.

use anyhow::Result;
use maud::{Markup, html};
use parlor_spoof::{
    CfrVariant, Evaluation, Method, Milestone, Rules, Solution, SolveOptions, State,
};

use super::run::{solve, was_interrupted};
use crate::output::{Folder, Record, data_file};
use crate::pictures::spoof::solving;

/// Other methods are run for comparison on tables of up to this many players and tokens in all.
const COMPARED: (usize, u8) = (3, 10);
/// The sweeps given to each extra solve.
const SWEEPS: u32 = 3;

/// `None` if no method ran, as when a resumed policy had met its target already.
pub fn method_name(solution: &Solution) -> Option<String> {
    let names: Vec<&str> = solution
        .methods
        .iter()
        .map(|method| method.name())
        .collect();
    (!names.is_empty()).then(|| names.join("+"))
}

pub fn charts(
    rules: &Rules,
    options: &SolveOptions,
    solution: &Solution,
    folder: &Folder,
) -> Result<Vec<Markup>> {
    let mut brief = SolveOptions::default();
    (brief.max_sweeps, brief.seed) = (Some(SWEEPS), options.seed);
    // All of the extra solves together must not take much longer than the one that was asked for.
    brief.time_limit = options.time_limit.map(|limit| limit / 10);
    let mut histories = vec![("this solve".to_owned(), solution.history.clone())];
    if rules.start.players() <= COMPARED.0
        && rules.start.total() <= COMPARED.1
        && !was_interrupted()
    {
        histories.extend(other_methods(rules, &brief)?);
    }
    histories.retain(|(_, history)| !history.is_empty());
    let mut charts = Vec::new();
    if !histories.is_empty() {
        charts.push(convergence(&histories, folder)?);
    }
    let mut smaller = Vec::new();
    for players in (2..rules.start.players()).take_while(|_| !was_interrupted()) {
        let mut rules = *rules;
        rules.start = State::new(&rules.start.tokens()[..players])?;
        smaller.push(solve(&rules, &brief)?.evaluation);
    }
    charts.push(seat_values(
        &smaller
            .iter()
            .chain([&solution.evaluation])
            .collect::<Vec<_>>(),
        folder,
    )?);
    Ok(charts)
}

fn other_methods(rules: &Rules, brief: &SolveOptions) -> Result<Vec<(String, Vec<Milestone>)>> {
    let history = |method, variant, target| {
        let mut options = brief.clone();
        (options.method, options.cfr_variant, options.target) = (method, variant, Some(target));
        solve(rules, &options).map(|solution| solution.history)
    };
    // The path goes to its target in one sweep, so its line comes from several targets.
    let mut path = Vec::new();
    for target in [1e-1, 1e-3, 1e-5] {
        path.extend(history(Method::Path, CfrVariant::default(), target)?.last());
    }
    let mut histories = vec![("path".to_owned(), path)];
    for &variant in CfrVariant::ALL {
        histories.push((
            format!("cfr, {variant}"),
            history(Method::Cfr, variant, 0.0)?,
        ));
    }
    histories.push((
        "mccfr".to_owned(),
        history(Method::Mccfr, CfrVariant::default(), 0.0)?,
    ));
    Ok(histories)
}

fn convergence(histories: &[(String, Vec<Milestone>)], folder: &Folder) -> Result<Markup> {
    let mut records = Vec::new();
    for (method, history) in histories {
        records.extend(history.iter().map(|step| {
            Record::default()
                .with("method", method.as_str())
                .with("iterations", step.iterations)
                .with("nash_conv", step.nash_conv)
        }));
    }
    let data = data_file(
        folder,
        "convergence.csv",
        &["method", "iterations", "nash_conv"],
        &records,
    )?;
    solving::convergence(histories, html! { "Data: " (data) })
}

fn seat_values(tables: &[&Evaluation], folder: &Folder) -> Result<Markup> {
    let mut records = Vec::new();
    for table in tables {
        records.extend(table.values.iter().enumerate().map(|(seat, &value)| {
            let record = Record::default()
                .with("players", table.values.len())
                .with("seat", seat);
            record
                .with("value", value)
                .with("nash_conv", table.nash_conv)
        }));
    }
    let data = data_file(
        folder,
        "seat-values.csv",
        &["players", "seat", "value", "nash_conv"],
        &records,
    )?;
    solving::seat_values(
        tables,
        html! { "Smaller tables are solved briefly; their NashConv is in " (data) "." },
    )
}

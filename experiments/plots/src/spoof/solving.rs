//! Charts that compare Spoof solves.

use maud::{Markup, html};
use parlor_jobs::store::Files;
use parlor_spoof::{ConvergencePoint, Evaluation};

use crate::Result;
use crate::charts::{Axis, Lines, percent, whole};
use crate::page::{figure, rows_file};

/// NashConv against work, with a line for each named history.
pub fn convergence(
    histories: &[(String, Vec<ConvergencePoint>)],
    files: &mut Files,
) -> Result<Markup> {
    let rows = histories.iter().flat_map(|(method, history)| {
        (history.iter()).map(move |step| (method, step.iterations, step.nash_conv))
    });
    let columns = ["method", "iterations", "nash_conv"];
    let data = rows_file(files, "convergence.csv", &columns, rows);
    let point = |it: &ConvergencePoint| (it.iterations.max(1.0), it.nash_conv.max(1e-16));
    let chart = Lines {
        title: "Convergence by method",
        across: Axis::Logarithmic("iterations for each state"),
        up: Axis::Logarithmic("NashConv"),
        series: histories
            .iter()
            .map(|(name, history)| (name.clone(), history.iter().map(point).collect()))
            .collect(),
    };
    let caption = html! { "What a best response still gains as each method works on. An \
    iteration of one method may cost many of another's. Data: " (data) };
    Ok(figure("chart", chart.draw()?, caption))
}

/// The seats' values, with a line for each table.
pub fn seat_values(tables: &[Evaluation], files: &mut Files) -> Result<Markup> {
    let rows = tables.iter().flat_map(|table| {
        let seats = table.values.iter().enumerate();
        seats.map(|(seat, value)| (table.values.len(), seat, value, table.nash_conv))
    });
    let columns = ["players", "seat", "value", "nash_conv"];
    let data = rows_file(files, "seat-values.csv", &columns, rows);
    let line = |table: &Evaluation| {
        let points = (1..).map(f64::from).zip(table.values.iter().copied());
        (format!("{} players", table.values.len()), points.collect())
    };
    let chart = Lines {
        title: "Seat value by table size",
        across: Axis::Linear("place in the first calling order", 1.0, whole),
        up: Axis::Linear("value", 0.05, percent),
        series: tables.iter().map(line).collect(),
    };
    let caption = html! { "What each seat is worth in the policy found for each table. With \
    three or more players, other equilibria have other values. Smaller tables are solved \
    briefly; their NashConv is in " (data) "." };
    Ok(figure("chart", chart.draw()?, caption))
}

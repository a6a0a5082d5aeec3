//! Charts that compare Spoof solves.

use anyhow::Result;
use maud::{Markup, html};
use parlor_spoof::{Evaluation, Milestone};

use crate::output::figure;
use crate::pictures::charts::{Axis, Lines};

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

pub(super) fn power_of_ten(exponent: f64) -> String {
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

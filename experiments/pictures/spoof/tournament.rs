//! Charts of tournaments, each with its CSV.

use anyhow::Result;
use maud::{Markup, html};
use parlor_strategies::Standing;

use super::solving::power_of_ten;
use crate::output::{Folder, Record, data_file, figure};
use crate::pictures::charts::{Axis, Lines, bars, shortened};
use crate::pictures::heat_map::{HeatMap, Scale};

/// The pictures show this many of the best bots, and the CSVs all.
const MOST_BOTS: usize = 32;
const MOST_LINES: usize = 7;

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn standings(standings: &[Standing], data: Markup) -> Result<Markup> {
    let rows: Vec<_> = (standings.iter().take(MOST_BOTS))
        .map(|entry| {
            (
                entry.bot.as_str(),
                [entry.score.low, entry.score.value, entry.score.high],
            )
        })
        .collect();
    let caption = html! { "Each bot's mean score at all its tables, with whiskers for the 95% \
    interval. Data: " (data) };
    Ok(figure(
        "chart",
        bars("Tournament standings", "mean score", &rows)?,
        caption,
    ))
}

pub fn head_to_head(standings: &[Standing], folder: &Folder, file: &str) -> Result<Markup> {
    let (mut records, mut cells) = (Vec::new(), Vec::new());
    for (row, entry) in standings.iter().enumerate() {
        for (column, result) in entry.head_to_head.iter().enumerate() {
            let Some(result) = result else { continue };
            cells.extend((row.max(column) < MOST_BOTS).then_some((column, row, result.value)));
            records.push(
                Record::default()
                    .with("bot", entry.bot.as_str())
                    .with("rival", standings[column].bot.as_str())
                    .with("score", result.value)
                    .with("score_low", result.low)
                    .with("score_high", result.high),
            );
        }
    }
    let data = data_file(
        folder,
        file,
        &["bot", "rival", "score", "score_low", "score_high"],
        &records,
    )?;
    let ranked = (1..).zip(standings.iter().take(MOST_BOTS));
    let map = HeatMap {
        title: "Head to head".to_owned(),
        across: "its rival, by rank",
        down: "the bot, and its rank",
        columns: ranked.clone().map(|(rank, _)| rank.to_string()).collect(),
        rows: ranked
            .map(|(rank, entry)| format!("{} {rank}", shortened(&entry.bot, 20)))
            .collect(),
        cells,
        scale: Scale::AroundHalf,
    };
    let caption = html! { "How often the bot of each row finished ahead of each rival, with level \
    counting half. Blue is a lead and orange a loss. Data: " (data) };
    Ok(figure(
        if map.is_wide() { "wide" } else { "chart" },
        map.draw()?,
        caption,
    ))
}

pub fn population(standings: &[Standing], folder: &Folder, file: &str) -> Result<Markup> {
    let mut records = Vec::new();
    for entry in standings {
        records.extend(entry.population.iter().enumerate().map(|(time, &share)| {
            let record = Record::default().with("bot", entry.bot.as_str());
            record.with("time", time).with("share", share)
        }));
    }
    let data = data_file(folder, file, &["bot", "time", "share"], &records)?;
    let mut thriving: Vec<&Standing> = standings.iter().collect();
    let total = |entry: &Standing| entry.population.iter().sum::<f64>();
    thriving.sort_by(|a, b| total(b).total_cmp(&total(a)));
    let line = |entry: &&Standing| {
        let times = (0..).map(f64::from);
        (
            entry.bot.clone(),
            times.zip(entry.population.iter().copied()).collect(),
        )
    };
    let chart = Lines {
        title: "Population dynamics",
        across: Axis {
            name: "generations",
            label: |time| format!("{time:.0}"),
            step: 20.0,
        },
        up: Axis {
            name: "share of the population",
            label: percent,
            step: 0.2,
        },
        series: thriving.iter().take(MOST_LINES).map(line).collect(),
    };
    let caption = html! {
        "An even population, in which each bot multiplies as far as it beats the rest. "
        @if standings.len() > MOST_LINES { "Only the most successful are drawn. " }
        "Data: " (data)
    };
    Ok(figure("chart", chart.draw()?, caption))
}

/// `series` has each bot's score for each number of samples.
pub fn strength(
    series: &[(String, Vec<(u32, f64)>)],
    against: &str,
    data: Markup,
) -> Result<Markup> {
    let line = |(name, scores): &(String, Vec<(u32, f64)>)| {
        let point = |&(samples, score): &(u32, f64)| (f64::from(samples).log10(), score);
        (name.clone(), scores.iter().map(point).collect())
    };
    let chart = Lines {
        title: "Strength against samples",
        across: Axis {
            name: "samples for each move",
            label: power_of_ten,
            step: 1.0,
        },
        up: Axis {
            name: "mean score",
            label: percent,
            step: 0.05,
        },
        series: series.iter().map(line).collect(),
    };
    let caption = html! { "What more thought is worth to each Monte-Carlo bot, in games against "
    (against) ". Data, with intervals: " (data) };
    Ok(figure("chart", chart.draw()?, caption))
}

//! Charts of tournaments, each with its CSV.

use maud::{Markup, html};
use parlor_formats::records::shortened;
use parlor_jobs::spoof::strength::{StrengthRecord, Strengths};
use parlor_jobs::store::Files;
use parlor_strategies::{Estimate, Standing};

use crate::Result;
use crate::charts::{Axis, Lines, bars, percent, whole};
use crate::heat_map::{HeatMap, Scale};
use crate::page::{figure, rows_file};

/// The pictures show this many of the best bots, and the CSVs all.
const MOST_BOTS: usize = 32;
const MOST_LINES: usize = 7;

/// `data` links to the standings, and the names of the other charts' files start with `prefix`.
pub fn figures(
    standings: &[Standing],
    data: Markup,
    files: &mut Files,
    prefix: &str,
) -> Result<[Markup; 3]> {
    Ok([
        scores(standings, data)?,
        population(standings, files, &format!("{prefix}population.csv"))?,
        head_to_head(standings, files, &format!("{prefix}head-to-head.csv"))?,
    ])
}

fn scores(standings: &[Standing], data: Markup) -> Result<Markup> {
    let interval = |score: Estimate| [score.low, score.value, score.high];
    let best = standings.iter().take(MOST_BOTS);
    let rows = Vec::from_iter(best.map(|entry| (entry.bot.as_str(), interval(entry.score))));
    let caption = html! { "Each bot's mean score at all its tables, with whiskers for the 95% \
    interval. Data: " (data) };
    let chart = bars("Tournament standings", "mean score", &rows)?;
    Ok(figure("chart", chart, caption))
}

fn head_to_head(standings: &[Standing], files: &mut Files, file: &str) -> Result<Markup> {
    let (mut records, mut cells) = (Vec::new(), Vec::new());
    for (row, entry) in standings.iter().enumerate() {
        for (column, result) in entry.head_to_head.iter().enumerate() {
            let Some(result) = result else { continue };
            cells.extend((row.max(column) < MOST_BOTS).then_some((column, row, result.value)));
            let rival = &standings[column].bot;
            records.push((&entry.bot, rival, result.value, result.low, result.high));
        }
    }
    let columns = ["bot", "rival", "score", "score_low", "score_high"];
    let data = rows_file(files, file, &columns, records);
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
    map.figure(caption)
}

fn population(standings: &[Standing], files: &mut Files, file: &str) -> Result<Markup> {
    let rows = standings.iter().flat_map(|entry| {
        (entry.population.iter().enumerate()).map(|(time, share)| (&entry.bot, time, share))
    });
    let data = rows_file(files, file, &["bot", "time", "share"], rows);
    let mut thriving: Vec<&Standing> = standings.iter().collect();
    let total = |entry: &Standing| entry.population.iter().sum::<f64>();
    thriving.sort_by(|a, b| total(b).total_cmp(&total(a)));
    let line = |entry: &&Standing| {
        let points = (0..).map(f64::from).zip(entry.population.iter().copied());
        (entry.bot.clone(), points.collect())
    };
    let chart = Lines {
        title: "Population dynamics",
        across: Axis::Linear("generations", 20.0, whole),
        up: Axis::Linear("share of the population", 0.2, percent),
        series: thriving.iter().take(MOST_LINES).map(line).collect(),
    };
    let caption = html! {
        "An even population, in which each bot multiplies as far as it beats the rest. "
        @if standings.len() > MOST_LINES { "Only the most successful are drawn. " }
        "Data: " (data)
    };
    Ok(figure("chart", chart.draw()?, caption))
}

pub fn strength(Strengths { against, records }: &Strengths, data: Markup) -> Result<Markup> {
    let point = |it: &StrengthRecord| (f64::from(it.samples), it.score.score);
    let line = |run: &[StrengthRecord]| (run[0].bot.to_owned(), run.iter().map(point).collect());
    let chart = Lines {
        title: "Strength against samples",
        across: Axis::Logarithmic("samples for each move"),
        up: Axis::Linear("mean score", 0.05, percent),
        series: records.chunk_by(|a, b| a.bot == b.bot).map(line).collect(),
    };
    let caption = html! { "What more thought is worth to each Monte-Carlo bot, in games against "
    (against) ". Data, with intervals: " (data) };
    Ok(figure("chart", chart.draw()?, caption))
}

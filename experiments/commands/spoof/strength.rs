//! `parlor spoof strength`.

use anyhow::{Context, Result};
use clap::Args;
use maud::{Markup, html};
use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Estimate, Tournament, TournamentOptions};

use super::bots;
use super::outside::ProgramFlags;
use super::rules::RuleFlags;
use super::tournament::ContestFlags;
use crate::cli::{Common, Status, Usage};
use crate::output::{Layout, Printer, Record, progress_bar};
use crate::pictures::spoof::tournament as charts;

/// Each Monte-Carlo bot, and the parameter that sets its samples.
const SAMPLERS: [(&str, &str); 2] = [("monte-carlo", "samples"), ("ismcts", "iterations")];

/// Measure how the Monte-Carlo bots gain strength with more samples
#[derive(Args)]
#[command(after_help = "\
Example:
  parlor spoof strength --against honest --samples 1,10,100,1000 --out strength")]
pub struct Strength {
    /// The bot in the other seats, named as for `tournament --bot`
    #[arg(long, value_name = "SPEC", default_value = "honest")]
    against: String,
    /// The numbers of samples to try
    #[arg(
        long,
        value_name = "N",
        value_delimiter = ',',
        default_value = "1,3,10,30,100,300,1000"
    )]
    samples: Vec<u32>,
    /// Games for each bot and number
    #[arg(long, value_name = "N", default_value_t = 2000)]
    games: u64,
    #[command(flatten)]
    contest: ContestFlags,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub const FIELDS: &[&str] = &["bot", "samples", "score", "score_low", "score_high"];
const LAYOUT: Layout = Layout {
    title: "Strength against samples",
    fields: FIELDS,
    brief: FIELDS,
};

impl Strength {
    pub fn run(mut self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let rival = bots::enter(&[&self.against], &self.program, &rules, common)?.remove(0);
        self.samples.sort_unstable();
        let curves = Curves::measure(
            rules,
            &rival,
            &self.samples,
            self.contest.options(self.games, common),
        )?;
        if printer.folder().is_some() {
            printer.add_figures([curves.figure(html! { a href="results.csv" { "results.csv" } })?]);
        }
        curves
            .records()
            .try_for_each(|record| printer.print(&record))?;
        printer.finish()?;
        Ok(Status::Answered)
    }
}

pub struct Curves {
    against: String,
    points: Vec<(&'static str, u32, Estimate)>,
}

impl Curves {
    /// Each sampler alone at a table of `rival`s.
    pub fn measure(
        rules: Rules,
        rival: &Entrant,
        samples: &[u32],
        mut options: TournamentOptions,
    ) -> Result<Self> {
        options.schedule = parlor_strategies::Schedule::Gauntlet;
        let bar = progress_bar((SAMPLERS.len() * samples.len()) as u64, false);
        let mut points = Vec::new();
        for (name, parameter) in SAMPLERS {
            for &count in samples {
                let bot = Entrant::built_in(&format!("{name}:{parameter}={count}"), &rules)
                    .map_err(Usage::error)?;
                let entrants = vec![bot.labelled("sampler"), rival.clone().labelled("rival")];
                let results = Tournament::new(rules, entrants, &options)
                    .map_err(Usage::error)?
                    .run(|_| {});
                let standing = results
                    .standings
                    .iter()
                    .find(|entry| entry.bot == "sampler");
                points.push((
                    name,
                    count,
                    standing.context("the sampler has a standing")?.score,
                ));
                bar.inc(1);
            }
        }
        let against = rival.label().to_owned();
        Ok(Self { against, points })
    }

    pub fn records(&self) -> impl Iterator<Item = Record> {
        self.points.iter().map(|&(bot, samples, score)| {
            Record::default()
                .with("bot", bot)
                .with("samples", samples)
                .with("score", score.value)
                .with("score_low", score.low)
                .with("score_high", score.high)
        })
    }

    pub fn figure(&self, data: Markup) -> Result<Markup> {
        let curve = |points: &[(&str, u32, Estimate)]| {
            let scores = points
                .iter()
                .map(|&(_, samples, score)| (samples, score.value));
            (points[0].0.to_owned(), scores.collect())
        };
        let series: Vec<_> = self.points.chunk_by(|a, b| a.0 == b.0).map(curve).collect();
        charts::strength(&series, &self.against, data)
    }
}

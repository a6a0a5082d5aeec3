//! `parlor spoof tournament`.

pub mod experiment;
pub mod log;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use maud::{Markup, html};
use parlor_strategies::{Schedule, Standing, Totals, Tournament, TournamentOptions};
use serde_json::Value;

use super::bots;
use super::outside::ProgramFlags;
use super::rules::RuleFlags;
use crate::cli::{Common, Status, Usage};
use crate::output::{Folder, Layout, Printer, Record, progress_bar, tell};
use crate::pictures::spoof::tournament as charts;
use crate::runs::{Part, Run};
use log::LogWriter;

/// Play bots against each other at every table, and rank them
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof tournament --bot nash --bot honest --bot random --games 10000
  parlor spoof tournament --bot 'mine=exec:python3 my_bot.py' --bot nash --log games.jsonl
  parlor spoof tournament --bot mine=policy:table.csv --bot zoo --schedule gauntlet --out results
  parlor spoof tournament --bot champion --bot bayes --bot nash --players 3 --match-to 10
  parlor spoof tournament experiment.toml")]
pub struct Hold {
    /// A TOML file whose keys are these flags, like `games = 500` and `bots = ["nash", "honest"]`;
    /// a flag given here overrides its key
    #[arg(value_name = "EXPERIMENT")]
    pub experiment: Option<PathBuf>,
    /// A built-in bot (`parlor spoof bots` lists them), `zoo` for all of those, LABEL=NAME,
    /// LABEL=policy:FILE or LABEL=exec:COMMAND; give two or more
    #[arg(
        long = "bot",
        value_name = "SPEC",
        required_unless_present = "experiment"
    )]
    bots: Vec<String>,
    /// Games at each table, or with --match-to matches
    #[arg(long, value_name = "N", default_value_t = TournamentOptions::default().games)]
    games: u64,
    /// Which tables are played
    #[arg(long, value_enum, ignore_case = true, default_value_t = Tables::RoundRobin)]
    schedule: Tables,
    /// With more tables than this, play an even sample of them
    #[arg(long, value_name = "N", default_value_t = TournamentOptions::default().max_tables)]
    max_tables: usize,
    /// Play every table this many times with fresh bots, for the surest intervals on learners
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: u64,
    /// Write every game to this file, for `parlor spoof replay`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    contest: ContestFlags,
    #[command(flatten)]
    pub program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tables {
    /// Every choice of different bots
    RoundRobin,
    /// The first bot with every choice of the others
    Gauntlet,
    /// Every mix, in which a bot may take several seats
    Mixed,
}

/// What counts as one result.
#[derive(Args)]
pub struct ContestFlags {
    /// Play matches to this many games won, and score the matches; the book plays to 10
    #[arg(long, value_name = "POINTS")]
    match_to: Option<u32>,
    /// A game that lasts longer counts as never ending, and is worth 0 to all still in it
    #[arg(long, value_name = "N", default_value_t = Tournament::DEFAULT_MAX_ROUNDS)]
    max_rounds: u64,
}

impl ContestFlags {
    pub fn options(&self, games: u64, common: &Common) -> TournamentOptions {
        let mut options = TournamentOptions::default();
        (options.games, options.seed) = (games, common.seed);
        (options.match_to, options.max_rounds) = (self.match_to, self.max_rounds);
        options
    }
}

pub const LAYOUT: Layout = Layout {
    title: "A Spoof tournament",
    fields: &[
        "bot",
        "games",
        "matches",
        "score",
        "score_low",
        "score_high",
        "elo",
        "elo_low",
        "elo_high",
        "nash_weight",
        "nash_average",
        "alpha_rank",
        "population",
        "head_to_head",
        "nash_conv",
        "forfeits",
        "forfeit_cause",
    ],
    brief: &[
        "bot",
        "games",
        "matches",
        "score",
        "score_low",
        "score_high",
        "elo",
        "elo_low",
        "elo_high",
        "nash_conv",
        "forfeits",
        "forfeit_cause",
    ],
};

impl Hold {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let mut options = self.contest.options(self.games, common);
        (options.max_tables, options.repeats) = (self.max_tables, self.repeats);
        options.schedule = match self.schedule {
            Tables::RoundRobin => Schedule::RoundRobin,
            Tables::Gauntlet => Schedule::Gauntlet,
            Tables::Mixed => Schedule::Mixed,
        };
        if self.log.is_some() && common.shard.is_some() {
            return Err(Usage::error(
                "--log needs the whole tournament, so it cannot be sharded",
            ));
        }
        let folder = common.out.as_deref().map(Folder::create).transpose()?;
        // A shard may hold no game of some bot, so it has no standings to print.
        let printer = (common
            .shard
            .is_none()
            .then(|| Printer::new(&LAYOUT, common)))
        .transpose()?;
        let log = self.log.as_deref().map(LogWriter::begin).transpose()?;
        let files = self
            .bots
            .iter()
            .filter_map(|spec| bots::file_of(spec, &self.program));
        let run = (folder.map(|folder| Run::begin(folder, common, files, |id| id != "log")))
            .transpose()?;
        let earlier = (run.as_ref().map(Run::snapshot).transpose()?).flatten();
        let entrants = bots::enter(&with_zoo(&self.bots), &self.program, &rules, common)?;
        let tournament = Tournament::new(rules, entrants, &options).map_err(Usage::error)?;
        if tournament.is_sample() {
            let tables = tournament.tables();
            tell(&format!(
                "note: playing an even sample of {tables} tables; --max-tables sets how many"
            ));
        }
        let bar = progress_bar(tournament.total_games(), false);
        let progress = |games| bar.inc(games);
        let results = match (log, run) {
            // A log has every game, so it leaves nothing to resume from.
            (Some(log), _) => log.record(&tournament, &rules, progress)?,
            (None, None) => tournament.run(progress),
            (None, Some(mut run)) => {
                let totals = earlier.unwrap_or_else(|| tournament.begin(run.shard()));
                let totals =
                    tournament.finish(totals, progress, |totals| run.save_if_due(totals))?;
                run.save_finished(&totals)?;
                if common.shard.is_some() {
                    return Ok(run.tell_of_shard());
                }
                Totals::merge([totals])?
            }
        };
        drop(bar);
        printer.map_or(Ok(Status::Answered), |printer| {
            print(&results.standings, printer)
        })
    }
}

/// What the unsharded tournament would have printed.
pub fn merge(parts: Vec<Part>, common: &Common) -> Result<Status> {
    let totals = parts.into_iter().map(Part::into_snapshot);
    let results = Totals::merge(totals.collect::<Result<Vec<Totals>>>()?)?;
    print(&results.standings, Printer::new(&LAYOUT, common)?)
}

fn print(standings: &[Standing], mut printer: Printer) -> Result<Status> {
    if let Some(folder) = printer.folder() {
        let data = html! { a href="results.csv" { "results.csv" } };
        printer.add_figures(figures(standings, data, folder, "")?);
    }
    for record in describe(standings) {
        printer.print(&record)?;
    }
    printer.finish()?;
    Ok(Status::Answered)
}

/// `specs`, with `zoo` standing for every built-in bot that is not named already.
fn with_zoo(specs: &[String]) -> Vec<&str> {
    let zoo = parlor_strategies::BUILT_IN.iter().map(|bot| bot.name);
    let zoo: Vec<&str> = zoo
        .filter(|name| !specs.iter().any(|spec| spec == name))
        .collect();
    let expanded = specs.iter().flat_map(|spec| match spec.as_str() {
        "zoo" => zoo.clone(),
        spec => vec![spec],
    });
    expanded.collect()
}

/// The charts. `data` links to the standings, and the other files' names start with `prefix`.
pub fn figures(
    standings: &[Standing],
    data: Markup,
    folder: &Folder,
    prefix: &str,
) -> Result<[Markup; 3]> {
    Ok([
        charts::standings(standings, data)?,
        charts::population(standings, folder, &format!("{prefix}population.csv"))?,
        charts::head_to_head(standings, folder, &format!("{prefix}head-to-head.csv"))?,
    ])
}

pub fn describe(standings: &[Standing]) -> Vec<Record> {
    let describe = |standing: &Standing| {
        let results = standings.iter().zip(&standing.head_to_head);
        let results = results
            .filter_map(|(rival, result)| Some((rival.bot.as_str(), result.as_ref()?.value)));
        Record::default()
            .with("bot", standing.bot.as_str())
            .with("games", standing.games)
            .with("matches", standing.matches)
            .with("score", standing.score.value)
            .with("score_low", standing.score.low)
            .with("score_high", standing.score.high)
            .with("elo", standing.elo.value)
            .with("elo_low", standing.elo.low)
            .with("elo_high", standing.elo.high)
            .with("nash_weight", standing.nash_weight)
            .with("nash_average", standing.nash_average)
            .with("alpha_rank", standing.alpha_rank)
            .with("population", standing.population.last().copied())
            .with("head_to_head", results.collect::<Value>())
            .with("nash_conv", standing.nash_conv)
            .with("forfeits", standing.forfeits)
            .with(
                "forfeit_cause",
                standing.first_fault.as_ref().map(ToString::to_string),
            )
    };
    standings.iter().map(describe).collect()
}

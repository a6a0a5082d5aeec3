//! `parlor spoof tournament` and `parlor spoof bots`.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use maud::html;
use parlor_spoof::Rules;
use parlor_strategies::{BUILT_IN, Entrant, Standing, Tournament};
use serde_json::Value;

use super::outside::{ProgramFlags, shut_down_on_signal};
use super::rules::RuleFlags;
use crate::cli::{Common, Status, Usage};
use crate::input::PolicyFile;
use crate::output::{Layout, Printer, Record, progress_bar};
use crate::pictures;

/// Play bots against each other at every table, and rank them
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof tournament --bot nash --bot honest --bot random --games 10000
  parlor spoof tournament --bot 'mine=exec:python3 my_bot.py' --bot nash
  parlor spoof tournament --bot mine=policy:table.csv --bot monte-carlo:samples=50 --out results")]
pub struct Play {
    /// A built-in bot (`parlor spoof bots` lists them), LABEL=NAME, LABEL=policy:FILE or
    /// LABEL=exec:COMMAND; give two or more
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<String>,
    /// Games at each table
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// A game that lasts longer counts as never ending, and is worth 0 to all still in it
    #[arg(long, value_name = "N", default_value_t = Tournament::DEFAULT_MAX_ROUNDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_rounds: u64,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub const STANDING_FIELDS: &[&str] = &[
    "bot",
    "games",
    "score",
    "score_low",
    "score_high",
    "elo",
    "forfeits",
    "forfeit_cause",
];
const STANDINGS: Layout = Layout {
    title: "A Spoof tournament",
    fields: STANDING_FIELDS,
    brief: STANDING_FIELDS,
};

impl Play {
    fn entrants(&self, rules: &Rules, common: &Common) -> Result<Vec<Entrant>> {
        let mut programs = Vec::new();
        let mut enter = |spec: &String| {
            let (label, bot) = split_label(spec);
            if let Some(path) = bot.strip_prefix("policy:") {
                let file = PolicyFile::read(Path::new(path), common.encoding)?;
                Ok(Entrant::from_policy(
                    label,
                    file.into_policy(rules)?,
                    rules,
                )?)
            } else if let Some(command) = bot.strip_prefix("exec:") {
                let program = self.program.program(command)?;
                programs.push(program.clone());
                Ok(Entrant::from_program(label, program))
            } else {
                Ok(Entrant::built_in(bot, rules)
                    .map_err(Usage::error)?
                    .labelled(label))
            }
        };
        let entrants = self.bots.iter().map(&mut enter).collect::<Result<_>>()?;
        shut_down_on_signal(programs)?;
        Ok(entrants)
    }

    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let mut printer = Printer::new(&STANDINGS, common)?;
        let entrants = self.entrants(&rules, common)?;
        let tournament = (Tournament::new(rules, entrants, self.games).map_err(Usage::error)?)
            .with_seed(common.seed)
            .with_max_rounds(self.max_rounds);
        let bar = progress_bar(tournament.total_games(), false);
        let results = tournament.run(|games| bar.inc(games));
        drop(bar);
        if printer.folder().is_some() {
            printer.add_figures([pictures::spoof::standings(&results.standings, html! {})?]);
        }
        for standing in &results.standings {
            printer.print(&describe(standing))?;
        }
        printer.finish()?;
        Ok(Status::Answered)
    }
}

/// A spec's label and its bot. With no label the spec is its own.
pub fn split_label(spec: &str) -> (&str, &str) {
    // In `monte-carlo:samples=50` the `=` belongs to a parameter, not to a label.
    let labelled = spec
        .split_once('=')
        .filter(|(label, _)| !label.contains(':'));
    labelled.unwrap_or((spec, spec))
}

pub fn describe(standing: &Standing) -> Record {
    Record::default()
        .with("bot", standing.bot.as_str())
        .with("games", standing.games)
        .with("score", standing.score)
        .with("score_low", standing.score_low)
        .with("score_high", standing.score_high)
        .with("elo", standing.elo)
        .with("forfeits", standing.forfeits)
        .with(
            "forfeit_cause",
            standing.first_fault.as_ref().map(ToString::to_string),
        )
}

pub fn list_bots(common: &Common) -> Result<Status> {
    const FIELDS: &[&str] = &["name", "parameters", "description"];
    let mut printer = Printer::new(
        &Layout {
            title: "The built-in Spoof bots",
            fields: FIELDS,
            brief: FIELDS,
        },
        common,
    )?;
    for bot in BUILT_IN {
        let parameters: Value = bot.parameters.iter().copied().collect();
        printer.print(
            &Record::default()
                .with("name", bot.name)
                .with("parameters", parameters)
                .with("description", bot.description),
        )?;
    }
    printer.finish()?;
    Ok(Status::Answered)
}

//! `parlor spoof chart`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Args;
use maud::html;
use parlor_spoof::{Evaluation, Policy, Rules, State, evaluate, leaks};
use parlor_strategies::{BuiltIn, Entrant, Portrait, Schedule, Tournament, TournamentOptions};

use super::bots::{self, describe_tells, split_label};
use super::outside::ProgramFlags;
use super::rules::{self, RuleFlags, after_rules};
use crate::cli::{Common, Status, Usage};
use crate::output::{Layout, Printer, Record, progress_bar};
use crate::pictures::spoof::crib_sheet::crib_sheet;
use crate::pictures::spoof::strategy::{self, Chart};

const DEFAULT_FOLDER: &str = "charts";
/// In a game of up to this many states, the calls of all are charted.
const FEW_STATES: usize = 9;

/// Draw how a policy or a bot plays and where it leaks, as SVG and PNG with the CSV beside them
#[derive(Args)]
#[command(after_help = "\
The charts go to --out, by default `charts`. A bot that follows no policy is watched in play, and
its frequencies are charted. Two players with up to three tokens also get a printable crib sheet.

Examples:
  parlor spoof chart nash
  parlor spoof chart three.policy --state 3-3-3 --state 1-2-3 --out three
  parlor spoof chart 'exec:python3 my_bot.py' --games 5000 --against nash")]
pub struct Draw {
    /// A saved policy, a policy table, or a bot named as for `tournament --bot`
    #[arg(value_name = "POLICY|BOT")]
    subject: String,
    /// Chart the calls in this state, like 2-3 [default: the first, or all in a small game]
    #[arg(long = "state", value_name = "TOKENS")]
    states: Vec<State>,
    /// The games in which a bot is watched
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,
    /// The bot in the other seats meanwhile; random play leads it into the most situations
    #[arg(long, value_name = "SPEC", default_value = "random")]
    against: String,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

const LAYOUT: Layout = Layout {
    title: "Spoof strategy charts",
    fields: after_rules![
        "page",
        "rounds_watched",
        "values",
        "best_response_values",
        "nash_conv",
        "tells"
    ],
    brief: &[
        "page",
        "rounds_watched",
        "values",
        "best_response_values",
        "nash_conv",
        "tells",
    ],
};

impl Draw {
    pub fn run(self, common: &Common) -> Result<Status> {
        let mut common = common.clone();
        let path = common.out.get_or_insert(DEFAULT_FOLDER.into()).clone();
        let saved = (!self.names_a_bot())
            .then(|| self.rules.with_policy(Path::new(&self.subject), &common));
        let (rules, saved) = match saved.transpose()? {
            Some((rules, policy)) => (rules, Some(policy)),
            None => (self.rules.rules(None)?, None),
        };
        let mut printer = Printer::new(&LAYOUT, &common)?;
        let folder = printer.folder().context("--out has been set")?.clone();
        let (policy, portrait) = match saved {
            Some(policy) => (policy, None),
            None => self.study_bot(rules, &common)?,
        };
        let evaluation = evaluate(&rules, &policy)?;
        let charts = self.charts(&rules, &policy, &evaluation)?;
        let crib_sheet = crib_sheet(&policy, &evaluation);
        if let Some(sheet) = &crib_sheet {
            folder.write("crib-sheet.html", sheet.as_bytes())?;
        }
        printer.add_section(html! { p {
            "The play of " b { (split_label(&self.subject).0) } ". Grey squares cannot occur. "
            @if let Some(portrait) = &portrait {
                "These are its frequencies in " (portrait.rounds()) " rounds against "
                (self.against) ". Rare situations are noisy, which overstates the leaks, and those \
                 that never arose are drawn as even play. "
            }
            @if crib_sheet.is_some() { a href="crib-sheet.html" { "A crib sheet to print." } }
        } });
        let figures = charts.into_iter().map(|chart| chart.save(&folder));
        printer.add_figures(figures.collect::<Result<Vec<_>>>()?);
        let page = path.join("index.html");
        printer.print(
            &describe(&rules, &evaluation, portrait.as_ref()).with("page", page.to_string_lossy()),
        )?;
        printer.finish()?;
        Ok(Status::Answered)
    }

    /// A file of that name comes first, and a word that is neither is reported as a missing file.
    fn names_a_bot(&self) -> bool {
        let bot = split_label(&self.subject).1;
        let name = bot.split_once(':').map_or(bot, |(name, _)| name);
        !Path::new(&self.subject).is_file()
            && (["exec", "policy"].contains(&name) || BuiltIn::named(name).is_some())
    }

    fn study_bot(&self, rules: Rules, common: &Common) -> Result<(Policy, Option<Portrait>)> {
        let entrants = bots::enter(
            &[&self.subject, &self.against],
            &self.program,
            &rules,
            common,
        )?;
        if let Some(policy) = entrants[0].policy() {
            return Ok((policy.clone(), None));
        }
        let portrait = watch(rules, entrants, self.games, common.seed)?;
        Ok((portrait.policy()?, Some(portrait)))
    }

    fn charts(
        &self,
        rules: &Rules,
        policy: &Policy,
        evaluation: &Evaluation,
    ) -> Result<Vec<Chart>> {
        let states = match self.states.as_slice() {
            [] if evaluation.states.len() <= FEW_STATES => {
                evaluation.states.iter().map(|entry| entry.state).collect()
            }
            [] => vec![rules.start],
            chosen => chosen.to_vec(),
        };
        let mut charts = vec![
            strategy::state_values(evaluation),
            strategy::leaks(rules.start, leaks(rules, policy)?),
        ];
        charts.extend(
            (0..rules.start.players())
                .map(|seat| strategy::fists_by_state(policy, evaluation, seat)),
        );
        for state in states {
            let missing =
                || Usage::error(format!("a game from {} never reaches {state}", rules.start));
            let round = policy.round(state).ok_or_else(missing)?;
            charts.push(strategy::opening_calls(policy, round));
            charts.push(strategy::replies(policy, round, 0..=state.total()));
        }
        Ok(charts)
    }
}

/// The first entrant's play, with the second in the other seats.
fn watch(rules: Rules, entrants: Vec<Entrant>, games: u64, seed: u64) -> Result<Portrait> {
    let mut options = TournamentOptions::default();
    (options.games, options.seed, options.schedule) = (games, seed, Schedule::Gauntlet);
    let tournament = Tournament::new(rules, entrants, &options).map_err(Usage::error)?;
    let (mut portrait, bar) = (Portrait::new(rules), progress_bar(games, false));
    tournament.run_logged(
        |games| bar.inc(games),
        |game| {
            if let Some((seat, fault)) = &game.forfeit {
                let label = tournament.entrants()[game.entrants[*seat]].label();
                bail!("{label} {fault}; `parlor spoof check-bot` explains more");
            }
            let seat = game.entrants.iter().position(|&entrant| entrant == 0);
            portrait.watch(&game, seat.unwrap_or_default());
            Ok(())
        },
    )?;
    Ok(portrait)
}

fn describe(rules: &Rules, evaluation: &Evaluation, portrait: Option<&Portrait>) -> Record {
    rules::describe(rules)
        .with("rounds_watched", portrait.map(Portrait::rounds))
        .with("values", evaluation.values.as_slice())
        .with(
            "best_response_values",
            evaluation.best_response_values.as_slice(),
        )
        .with("nash_conv", evaluation.nash_conv)
        .with(
            "tells",
            portrait.map(|portrait| describe_tells(&portrait.tells())),
        )
}

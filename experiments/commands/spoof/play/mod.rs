//! `parlor spoof play`.

mod person;

use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use parlor_strategies::{Entrant, Portrait, Table};

use super::bots::{self, describe_tells};
use super::outside::ProgramFlags;
use super::rules::RuleFlags;
use crate::cli::{Common, Status, Usage};
use crate::output::{Layout, Printer, Record, tell};
use person::{Host, Person};

/// Play against bots at the terminal, and learn what your habits give away
#[derive(Args)]
#[command(after_help = "\
Type a number to move, ? for a hint, and q to stop. The game is told on standard error, and the
summary goes to standard output.

Examples:
  parlor spoof play
  parlor spoof play --bot honest --bot bluffer --hints
  parlor spoof play --bot nash --players 4 --match-to 3")]
pub struct Play {
    /// A rival, named as for `tournament --bot`; they repeat to fill the table
    #[arg(long = "bot", value_name = "SPEC", default_value = "champion")]
    bots: Vec<String>,
    /// Stop when someone has won this many games, or where a game has one loser, lost them
    #[arg(long, value_name = "POINTS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    match_to: u32,
    /// Play this many games instead
    #[arg(long, value_name = "N", conflicts_with = "match_to")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Show the equilibrium's advice before every move
    #[arg(long)]
    hints: bool,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

const FIELDS: &[&str] = &["games", "rounds", "score", "tells"];
const LAYOUT: Layout = Layout {
    title: "Your games of Spoof",
    fields: FIELDS,
    brief: FIELDS,
};

impl Play {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.for_at_least(self.bots.len() + 1)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let rivals = bots::enter(&self.bots, &self.program, &rules, common)?;
        let rivals: Vec<Entrant> = rivals
            .into_iter()
            .cycle()
            .take(rules.start.players() - 1)
            .collect();
        let host = Arc::new(Host::new(rules, &rivals, self.hints));
        let seated = Arc::clone(&host);
        let person = Entrant::new("you", move || Person(Arc::clone(&seated)));
        let entrants: Vec<Entrant> = [person].into_iter().chain(rivals).collect();
        let mut table = Table::new(rules, &entrants, common.seed).map_err(Usage::error)?;
        let (mut portrait, mut games) = (Portrait::new(rules), 0);
        let mut scores = vec![0.0; entrants.len()];
        tell("Hide some tokens, then guess the total of all fists. Type ? for a hint, q to stop.");
        while !self.is_over(games, &scores, rules.has_one_winner()) {
            tell("");
            tell(&format!("Game {}", games + 1));
            let game = table.play();
            portrait.watch(&game, 0);
            match &game.forfeit {
                Some((0, _)) => break,
                Some((seat, fault)) => {
                    tell(&format!("{} forfeits: it {fault}.", host.names[*seat]))
                }
                None => {}
            }
            games += 1;
            scores
                .iter_mut()
                .zip(&game.values)
                .for_each(|(score, value)| *score += value);
            let standing = host.list(0, |seat| {
                Some(((scores[seat] * 100.0_f64).round() / 100.0).to_string())
            });
            tell(&format!("Score after game {games}: {standing}."));
        }
        let tells = portrait.tells();
        tell("");
        tell(match tells.is_empty() {
            true => "No habit of yours stood out from chance. Faint ones take 100 rounds to show.",
            false => "Your habits gave this away:",
        });
        printer.print(
            &Record::default()
                .with("games", games)
                .with("rounds", portrait.rounds())
                .with("score", (games > 0).then(|| scores[0] / games as f64))
                .with("tells", describe_tells(&tells)),
        )?;
        printer.finish()?;
        Ok(Status::Answered)
    }

    fn is_over(&self, games: u64, scores: &[f64], counts_wins: bool) -> bool {
        let points = |&score: &f64| {
            if counts_wins {
                score
            } else {
                games as f64 - score
            }
        };
        match self.games {
            Some(wanted) => games >= wanted,
            None => scores
                .iter()
                .map(points)
                .any(|points| points + 1e-9 >= self.match_to.into()),
        }
    }
}

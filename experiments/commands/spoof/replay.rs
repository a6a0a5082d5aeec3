//! `parlor spoof replay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::Value;

use super::tournament::log::{self, LoggedGame, LoggedRound};
use crate::cli::{Common, Status};
use crate::output::{Layout, Printer, Record};

/// Show the games of a tournament's log, round by round
#[derive(Args)]
#[command(after_help = "\
Tokens, hands and calls are by seat, in the order of `bots`.

Examples:
  parlor spoof tournament --bot nash --bot honest --games 10 --log games.jsonl
  parlor spoof replay games.jsonl --game 3
  parlor spoof replay games.jsonl --bot mine --forfeits")]
pub struct Replay {
    /// A file written by `tournament --log`; - is standard input
    log: PathBuf,
    /// Only these games, numbered from 1
    #[arg(long, value_name = "N", value_delimiter = ',')]
    game: Vec<u64>,
    /// Only the games of the bot with this label
    #[arg(long, value_name = "LABEL")]
    bot: Option<String>,
    /// Only the games that were forfeited
    #[arg(long)]
    forfeits: bool,
}

const LAYOUT: Layout = Layout {
    title: "Spoof games",
    fields: &[
        "game", "table", "bots", "round", "tokens", "opener", "hands", "calls", "total", "winner",
        "values", "story",
    ],
    brief: &["game", "round", "tokens", "story"],
};

impl Replay {
    pub fn run(self, common: &Common) -> Result<Status> {
        let games = log::read(&self.log, common.reading)?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        let mut shown = 0;
        // What came before a damaged line is still shown.
        let show = || {
            for game in games {
                let game = game?;
                if self.wants(&game) {
                    shown += 1;
                    describe(&game).try_for_each(|record| printer.print(&record))?;
                }
                if self
                    .game
                    .iter()
                    .max()
                    .is_some_and(|&last| game.game >= last)
                {
                    break;
                }
            }
            anyhow::Ok(())
        };
        let outcome = show();
        if shown > 0 {
            printer.finish()?;
        }
        outcome?;
        ensure!(
            shown > 0,
            "{}: the log has no such game",
            self.log.display()
        );
        Ok(Status::Answered)
    }

    fn wants(&self, game: &LoggedGame) -> bool {
        (self.game.is_empty() || self.game.contains(&game.game))
            && self.bot.as_ref().is_none_or(|bot| game.bots.contains(bot))
            && (game.forfeit.is_some() || !self.forfeits)
    }
}

/// A record for each round, and one for the end.
fn describe(game: &LoggedGame) -> impl Iterator<Item = Record> {
    let common = || {
        Record::default()
            .with("game", game.game)
            .with("table", game.table)
            .with("bots", game.bots.as_slice())
    };
    let rounds = (1u64..).zip(&game.rounds).map(move |(number, round)| {
        common()
            .with("round", number)
            .with("tokens", round.tokens.as_slice())
            .with("opener", round.opener)
            .with("hands", round.hands.iter().copied().collect::<Value>())
            .with("calls", round.calls.iter().copied().collect::<Value>())
            .with("total", total(round))
            .with("winner", round.winner)
            .with("story", story(round, &game.bots))
    });
    let scores = game.bots.iter().zip(&game.values);
    let scores: Vec<String> = scores
        .map(|(bot, value)| format!("{bot} {}", (value * 100.0).round() / 100.0))
        .collect();
    let forfeit = (game.forfeit.as_ref()).map_or(String::new(), |forfeit| {
        format!("{} forfeits: {}. ", game.bots[forfeit.seat], forfeit.cause)
    });
    let end = common()
        .with("values", game.values.as_slice())
        .with("story", format!("{forfeit}Result: {}.", scores.join(", ")));
    rounds.chain([end])
}

fn total(round: &LoggedRound) -> u32 {
    round.hands.iter().flatten().copied().map(u32::from).sum()
}

fn story(round: &LoggedRound, bots: &[String]) -> String {
    let play = |seat: usize| {
        Some(format!(
            "{} hides {} and calls {}",
            bots[seat], round.hands[seat]?, round.calls[seat]?
        ))
    };
    let plays: Vec<String> = (round.opener..bots.len())
        .chain(0..round.opener)
        .filter_map(play)
        .collect();
    let winner = round.winner.map_or("nobody", |seat| &bots[seat]);
    format!(
        "{}. Total {}: {winner} is right.",
        plays.join("; "),
        total(round)
    )
}

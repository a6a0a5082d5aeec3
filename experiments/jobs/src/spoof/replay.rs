//! The games of a tournament's log, round by round.

use parlor_formats::game_log::{self, LoggedGame, LoggedRound};
use parlor_formats::records::Record;
use parlor_formats::{Cause, Input};
use serde::Serialize;

use crate::{Context, Result};

#[derive(Clone, Debug)]
pub struct Request {
    pub log: Input,
    /// Only these games, numbered from 1. Empty means all.
    pub games: Vec<u64>,
    /// Only the games of the bot with this label.
    pub bot: Option<String>,
    /// Only the games that were forfeited.
    pub forfeits: bool,
}

/// A round, or the end of a game.
#[derive(Debug, Default, Serialize)]
pub struct RoundRecord {
    pub game: u64,
    pub table: usize,
    pub bots: Vec<String>,
    pub round: Option<u64>,
    pub tokens: Option<Vec<u8>>,
    pub opener: Option<usize>,
    pub hands: Option<Vec<Option<u8>>>,
    pub calls: Option<Vec<Option<u8>>>,
    pub total: Option<u32>,
    pub winner: Option<usize>,
    pub values: Option<Vec<f64>>,
    pub story: String,
}

impl Record for RoundRecord {
    const TITLE: &str = "Spoof games";
    const BRIEF: &str = "game round tokens story";
}

/// The games before a damaged line are passed on before it is reported.
pub fn run(
    request: &Request,
    context: &Context,
    mut emit: impl FnMut(&RoundRecord) -> Result<()>,
) -> Result<()> {
    context.guard.reads([&request.log])?;
    let (last, mut has_any) = (request.games.iter().max(), false);
    for game in game_log::read(&request.log, context.read)? {
        context.check_cancelled()?;
        let game = game?;
        if (last.is_none() || request.games.contains(&game.game))
            && (request.bot.as_ref()).is_none_or(|bot| game.bots.contains(bot))
            && (game.forfeit.is_some() || !request.forfeits)
        {
            has_any = true;
            records(&game).try_for_each(|record| emit(&record))?;
        }
        if last.is_some_and(|&last| game.game >= last) {
            break;
        }
    }
    let none = || Cause::from("the log has no such game").in_file(&request.log.name());
    Ok(has_any.then_some(()).ok_or_else(none)?)
}

fn records(game: &LoggedGame) -> impl Iterator<Item = RoundRecord> {
    let record = |story| RoundRecord {
        game: game.game,
        table: game.table,
        bots: game.bots.clone(),
        story,
        ..RoundRecord::default()
    };
    let rounds = (1..).zip(&game.rounds).map(move |(number, round)| {
        let total = round.hands.iter().flatten().copied().map(u32::from).sum();
        RoundRecord {
            round: Some(number),
            tokens: Some(round.tokens.clone()),
            opener: Some(round.opener),
            hands: Some(round.hands.clone()),
            calls: Some(round.calls.clone()),
            total: Some(total),
            winner: round.winner,
            ..record(story(round, total, &game.bots))
        }
    });
    let score = |(bot, value): (_, &f64)| format!("{bot} {}", (value * 100.0).round() / 100.0);
    let scores = Vec::from_iter(game.bots.iter().zip(&game.values).map(score)).join(", ");
    let forfeit = game.forfeit.as_ref();
    let forfeit = forfeit.map(|it| format!("{} forfeits: {}. ", game.bots[it.seat], it.cause));
    let mut end = record(format!("{}Result: {scores}.", forfeit.unwrap_or_default()));
    end.values = Some(game.values.clone());
    rounds.chain([end])
}

fn story(round: &LoggedRound, total: u32, bots: &[String]) -> String {
    let play = |seat: usize| {
        let (hand, call) = (round.hands[seat]?, round.calls[seat]?);
        Some(format!("{} hides {hand} and calls {call}", bots[seat]))
    };
    let seats = (round.opener..bots.len()).chain(0..round.opener);
    let plays = Vec::from_iter(seats.filter_map(play)).join("; ");
    let winner = round.winner.map_or("nobody", |seat| &bots[seat]);
    format!("{plays}. Total {total}: {winner} is right.")
}

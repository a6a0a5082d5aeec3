//! The games of a tournament's log, round by round.

use parlor_formats::game_log::{self, Forfeit, LoggedGame, LoggedRound};
use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_formats::{Cause, Input};
use serde::{Deserialize, Serialize};

use crate::{Context, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(skip)]
    pub log: Input,
    /// Only these games, numbered from 1. Empty means all.
    #[serde(rename = "game", deserialize_with = "settings::list")]
    pub games: Vec<u64>,
    /// Only the games of the bot with this label.
    #[serde(deserialize_with = "settings::optional")]
    pub bot: Option<String>,
    /// Only the games that were forfeited, and with `bot` only by it.
    #[serde(deserialize_with = "settings::one")]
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
    /// For a round as far as it had got, the seat that then forfeited.
    pub forfeit: Option<usize>,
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
        let is_meant = |it: &Forfeit| {
            request
                .bot
                .as_ref()
                .is_none_or(|bot| game.bots[it.seat] == *bot)
        };
        if (last.is_none() || request.games.contains(&game.game))
            && (request.bot.as_ref()).is_none_or(|bot| game.bots.contains(bot))
            && (!request.forfeits || game.forfeits().any(is_meant))
        {
            has_any = true;
            records(&game).iter().try_for_each(&mut emit)?;
        }
        if last.is_some_and(|&last| game.game >= last) {
            break;
        }
    }
    let none = || {
        let label = request
            .bot
            .as_ref()
            .map(|it| format!(" of a bot labelled {it:?}"));
        Cause::from(format!(
            "the log has no such game{}",
            label.unwrap_or_default()
        ))
        .in_file(&request.log.name())
    };
    Ok(has_any.then_some(()).ok_or_else(none)?)
}

fn records(game: &LoggedGame) -> Vec<RoundRecord> {
    let record = |story| RoundRecord {
        game: game.game,
        table: game.table,
        bots: game.bots.clone(),
        story,
        ..RoundRecord::default()
    };
    let of_round = |number: u64, round: &LoggedRound, ending: String| RoundRecord {
        round: Some(number),
        tokens: Some(round.tokens.clone()),
        opener: Some(round.opener),
        hands: Some(round.hands.clone()),
        calls: Some(round.calls.clone()),
        winner: round.winner,
        ..record(moves(game, number, round) + &ending)
    };
    let told = |it: &Forfeit| format!("{} forfeits: {}.", game.bots[it.seat], it.cause);
    let mut records = Vec::new();
    for (number, round) in (1..).zip(game.rounds.iter().map(Some).chain([None])) {
        let forfeits = game.forfeits().filter(|it| it.round == Some(number));
        records.extend(forfeits.filter_map(|it| {
            let begun = of_round(number, it.moves.as_ref()?, told(it));
            Some(RoundRecord {
                forfeit: Some(it.seat),
                ..begun
            })
        }));
        records.extend(round.map(|round| {
            let total = round.hands.iter().flatten().copied().map(u32::from).sum();
            let winner = round.winner.map_or("nobody".to_owned(), |seat| {
                player(game, number, round, seat)
            });
            let whole = of_round(number, round, format!("Total {total}: {winner} is right."));
            RoundRecord {
                total: Some(total),
                ..whole
            }
        }));
    }
    let score = |(bot, value): (_, &f64)| format!("{bot} {}", (value * 100.0).round() / 100.0);
    let scores = Vec::from_iter(game.bots.iter().zip(&game.values).map(score)).join(", ");
    let forfeits = String::from_iter(game.forfeits().map(|it| told(it) + " "));
    let mut end = record(format!("{forfeits}Result: {scores}."));
    end.values = Some(game.values.clone());
    records.push(end);
    records
}

/// Who makes the moves of `seat` in the round with this `number`.
fn player(game: &LoggedGame, number: u64, round: &LoggedRound, seat: usize) -> String {
    let has_left = |it: &Forfeit| it.seat == seat && it.round.is_some_and(|it| it <= number);
    match game.forfeits().any(has_left) && round.calls[seat].is_some() {
        true => format!("the stand-in for {}", game.bots[seat]),
        false => game.bots[seat].clone(),
    }
}

fn moves(game: &LoggedGame, number: u64, round: &LoggedRound) -> String {
    let play = |seat: usize| {
        let call = round.calls[seat].map(|call| format!(" and calls {call}"));
        let player = player(game, number, round, seat);
        Some(format!(
            "{player} hides {}{}",
            round.hands[seat]?,
            call.unwrap_or_default()
        ))
    };
    let seats = (round.opener..game.bots.len()).chain(0..round.opener);
    let plays = Vec::from_iter(seats.filter_map(play)).join("; ");
    if plays.is_empty() {
        plays
    } else {
        plays + ". "
    }
}

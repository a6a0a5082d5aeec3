//! Writing the game log.

use std::io::{BufWriter, Write};

use parlor_formats::game_log::{self, LoggedGame, LoggedRound};
use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Forfeit, Game, Round};

use crate::Result;
use crate::checkpoint::line;
use crate::store::{AtomicFile, Destination};

pub(super) struct LogWriter {
    file: BufWriter<AtomicFile>,
    /// Each game is held back until it is known whether it is the last.
    held: Option<LoggedGame>,
}

impl LogWriter {
    pub fn begin(destination: &Destination, rules: &Rules) -> Result<Self> {
        let mut file = BufWriter::with_capacity(1 << 16, destination.begin()?);
        file.write_all(&line(&game_log::header(rules))?)?;
        Ok(Self { file, held: None })
    }

    pub fn write(&mut self, game: &Game, entrants: &[Entrant]) -> Result<()> {
        let number = self.held.as_ref().map_or(1, |it| it.game + 1);
        if let Some(before) = self.held.replace(logged(number, game, entrants)) {
            self.file.write_all(&line(&before)?)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(game) = self.held {
            self.file
                .write_all(&line(&LoggedGame { last: true, ..game })?)?;
        }
        self.file
            .into_inner()
            .map_err(|it| it.into_error())?
            .commit()
    }
}

fn logged(number: u64, game: &Game, entrants: &[Entrant]) -> LoggedGame {
    let round = |round: &Round| {
        let tokens = round.by_seat(round.state().tokens());
        LoggedRound {
            tokens: tokens.into_iter().map(Option::unwrap_or_default).collect(),
            opener: round.seats()[0],
            hands: round.by_seat(round.hands()),
            calls: round.by_seat(round.calls()),
            winner: round.winner(),
        }
    };
    let forfeit = |it: &Forfeit| game_log::Forfeit {
        seat: it.seat,
        cause: it.fault.to_string(),
        round: Some(it.round + 1),
        moves: Some(LoggedRound {
            tokens: it.tokens.clone(),
            opener: it.opener,
            hands: it.hands.clone(),
            calls: it.calls.clone(),
            winner: None,
        }),
    };
    let label = |&entrant: &usize| entrants[entrant].label().to_owned();
    let mut forfeits = game.forfeits.iter().map(forfeit);
    LoggedGame {
        game: number,
        table: game.table + 1,
        bots: game.entrants.iter().map(label).collect(),
        rounds: game.rounds.iter().map(round).collect(),
        values: game.values.clone(),
        last: false,
        forfeit: forfeits.next(),
        later_forfeits: forfeits.collect(),
    }
}

//! The game log: a heading, then one game a line, in JSON. Everything is by seat.

use std::io::{BufRead, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Game, Results, Round, Tournament};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::input::{Reading, open};
use crate::output::AtomicFile;

const FORMAT: &str = "parlor spoof log";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct LoggedGame {
    /// From 1, as is the table.
    pub game: u64,
    pub table: usize,
    pub bots: Vec<String>,
    pub rounds: Vec<LoggedRound>,
    pub values: Vec<f64>,
    pub forfeit: Option<Forfeit>,
}

#[derive(Serialize, Deserialize)]
pub struct LoggedRound {
    pub tokens: Vec<u8>,
    pub opener: usize,
    pub hands: Vec<Option<u8>>,
    pub calls: Vec<Option<u8>>,
    pub winner: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Forfeit {
    pub seat: usize,
    pub cause: String,
}

impl LoggedGame {
    fn new(number: u64, game: Game, entrants: &[Entrant]) -> Self {
        let round = |round: &Round| LoggedRound {
            tokens: (round
                .by_seat(round.state().tokens())
                .into_iter()
                .map(Option::unwrap_or_default))
            .collect(),
            opener: round.seats()[0],
            hands: round.by_seat(round.hands()),
            calls: round.by_seat(round.calls()),
            winner: round.winner(),
        };
        Self {
            game: number,
            table: game.table + 1,
            bots: (game
                .entrants
                .iter()
                .map(|&entrant| entrants[entrant].label().to_owned()))
            .collect(),
            rounds: game.rounds.iter().map(round).collect(),
            values: game.values,
            forfeit: game.forfeit.map(|(seat, fault)| Forfeit {
                seat,
                cause: fault.to_string(),
            }),
        }
    }

    fn fits_its_table(&self) -> bool {
        let seats = self.bots.len();
        let fits = |round: &LoggedRound| {
            [round.tokens.len(), round.hands.len(), round.calls.len()] == [seats; 3]
                && round.opener.max(round.winner.unwrap_or(0)) < seats
        };
        self.values.len() == seats
            && self.rounds.iter().all(fits)
            && self
                .forfeit
                .as_ref()
                .is_none_or(|forfeit| forfeit.seat < seats)
    }
}

pub struct LogWriter(BufWriter<AtomicFile>);

impl LogWriter {
    pub fn begin(path: &Path) -> Result<Self> {
        Ok(Self(BufWriter::with_capacity(
            1 << 16,
            AtomicFile::begin(path)?,
        )))
    }

    /// Runs `tournament`, and writes its games.
    pub fn record(
        mut self,
        tournament: &Tournament,
        rules: &Rules,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Results> {
        self.write(&json!({
            "format": FORMAT,
            "version": VERSION,
            "tokens": rules.start.tokens(),
            "ending": rules.ending.name(),
            "after_draw": rules.after_draw.name(),
            "calls": rules.calls.name(),
            "single_round": rules.single_round,
        }))?;
        let mut number = 0;
        let results = tournament.run_logged(progress, |game| {
            number += 1;
            self.write(&LoggedGame::new(number, game, tournament.entrants()))
        })?;
        self.0
            .into_inner()
            .map_err(|error| error.into_error())?
            .commit()?;
        Ok(results)
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.0, line)?;
        Ok(self.0.write_all(b"\n")?)
    }
}

/// The games of a log, a line at a time.
pub fn read(path: &Path, reading: Reading) -> Result<impl Iterator<Item = Result<LoggedGame>>> {
    let source = path.display().to_string();
    let mut file = open(path, reading).map_err(|cause| anyhow!("{source}: {cause}"))?;
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = std::io::Read::take(&mut file, reading.max_bytes()).read_until(b'\n', &mut line);
        read.map(|length| (length > 0).then_some(line)).transpose()
    });
    let mut lines = (1u64..)
        .zip(lines)
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()));
    let first = lines
        .next()
        .map(|(_, line)| line)
        .transpose()
        .context(source.clone())?
        .unwrap_or_default();
    let heading: Value =
        serde_json::from_slice(first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&first))
            .unwrap_or_default();
    if heading["format"] != FORMAT {
        bail!("{source}: this is not a game log written by `parlor spoof tournament --log`");
    }
    let version = &heading["version"];
    ensure!(
        version == VERSION,
        "{source}: the log has version {version}; this release reads {VERSION}"
    );
    Ok(lines.map(move |(number, line)| {
        let parse = || {
            let game: LoggedGame = serde_json::from_slice(&line?)?;
            ensure!(
                game.fits_its_table(),
                "the game's seats do not match its list of bots"
            );
            Ok(game)
        };
        parse().with_context(|| format!("{source}, line {number}"))
    }))
}

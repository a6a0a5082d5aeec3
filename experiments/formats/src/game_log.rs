//! The game log: a header, then one game a line, in JSON. Every list is by seat.

use std::io::{BufRead, Read};

use parlor_spoof::Rules;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Cause, Error, Input, Place, ReadOptions};

const FORMAT: &str = "parlor spoof log";
const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct LoggedGame {
    /// From 1, as is the table.
    pub game: u64,
    pub table: usize,
    pub bots: Vec<String>,
    pub rounds: Vec<LoggedRound>,
    pub values: Vec<f64>,
    pub forfeit: Option<Forfeit>,
    /// Those that came after the first, while a stand-in played on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later_forfeits: Vec<Forfeit>,
    /// Marks the end, so that a log that was cut between lines is noticed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub last: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LoggedRound {
    pub tokens: Vec<u8>,
    pub opener: usize,
    pub hands: Vec<Option<u8>>,
    pub calls: Vec<Option<u8>>,
    pub winner: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Forfeit {
    pub seat: usize,
    pub cause: String,
    /// The round's number, from 1, and its moves so far. The first release's logs have neither.
    pub round: Option<u64>,
    pub moves: Option<LoggedRound>,
}

impl LoggedGame {
    pub fn forfeits(&self) -> impl Iterator<Item = &Forfeit> {
        self.forfeit.iter().chain(&self.later_forfeits)
    }
}

/// The first line of a log.
pub fn header(rules: &Rules) -> impl Serialize + use<> {
    json!({
        "format": FORMAT,
        "version": VERSION,
        "tokens": rules.start.tokens(),
        "ending": rules.ending.name(),
        "after_draw": rules.after_draw.name(),
        "calls": rules.calls.name(),
        "single_round": rules.single_round,
        "on_hit": rules.on_hit.name(),
        "after_hit": rules.after_hit.name(),
        "first_fist": rules.first_fist().name(),
        "marks_last": true,
    })
}

fn parse_game(line: &[u8]) -> Result<LoggedGame, Cause> {
    let game: LoggedGame = serde_json::from_slice(line).map_err(Cause::invalid)?;
    let seats = game.bots.len();
    let fits = |round: &LoggedRound| {
        [round.tokens.len(), round.hands.len(), round.calls.len()] == [seats; 3]
            && round.opener.max(round.winner.unwrap_or(0)) < seats
    };
    let forfeit_fits = game
        .forfeits()
        .all(|it| it.seat < seats && it.moves.iter().all(fits));
    match game.values.len() == seats && game.rounds.iter().all(fits) && forfeit_fits {
        true => Ok(game),
        false => Err("the game's seats do not match its list of bots".into()),
    }
}

/// Returns whether the last game is marked, which it is not in the first release's logs.
fn check_header(line: &[u8]) -> Result<bool, Cause> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let header: Value = serde_json::from_slice(line).unwrap_or_default();
    match &header["version"] {
        _ if header["format"] != FORMAT => {
            Err("this is not a game log written by `parlor spoof tournament --log`".into())
        }
        version if version == VERSION => Ok(header["marks_last"] == true),
        other => Err(format!("the log has version {other}; this release reads {VERSION}").into()),
    }
}

/// The games of a log, read a line at a time.
pub fn read(
    input: &Input,
    options: ReadOptions,
) -> Result<impl Iterator<Item = Result<LoggedGame, Error>> + use<>, Error> {
    let (source, max_line) = (input.name().into_owned(), options.max_bytes());
    let (mut file, _) = input.open(options).map_err(|it| it.in_file(&source))?;
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = (&mut file).take(max_line).read_until(b'\n', &mut line);
        (read
            .map_err(Cause::from)
            .map(|length| (length > 0).then_some(line)))
        .transpose()
    });
    let is_blank = |line: &Vec<u8>| line.trim_ascii().is_empty();
    let mut lines = (1..)
        .zip(lines)
        .filter(move |it| !it.1.as_ref().is_ok_and(is_blank));
    let first = lines.next().map_or(Ok(Vec::new()), |(_, line)| line);
    let marks_last = first.and_then(|line| check_header(&line));
    let mut is_open = marks_last.map_err(|cause| cause.in_file(&source))?;
    let cut = || Cause::from("the log is cut short: its last game is missing");
    Ok(std::iter::from_fn(move || {
        let Some((number, line)) = lines.next() else {
            return std::mem::take(&mut is_open).then(|| Err(cut().in_file(&source)));
        };
        let game = line
            .and_then(|line| parse_game(&line))
            .inspect(|it| is_open &= !it.last);
        Some(game.map_err(|cause| cause.at(&source, Place::Line(number))))
    }))
}

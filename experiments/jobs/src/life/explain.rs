//! The first generations of a pattern, as the survivals, deaths and births of each.

use std::iter::zip;

use parlor_formats::patterns::Patterns;
use parlor_formats::records::{Fields, Record, fields};
use parlor_formats::settings;
use parlor_formats::{Cause, Input, Reader, items_in};
use parlor_life::{Bounds, Cell, Move, Pattern, Rule};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::error::require;
use crate::{Context, Error, Result};

pub const DEFAULT_GENERATIONS: u8 = 1;
/// The largest board, in squares across.
const MAX_SIDE: u64 = 100;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(skip)]
    pub input: Input,
    #[serde(deserialize_with = "settings::optional")]
    pub rule: Option<Rule>,
    #[default(DEFAULT_GENERATIONS)]
    #[serde(deserialize_with = "settings::one")]
    pub generations: u8,
}

/// Some moves, and a box that holds them all.
#[derive(Debug)]
pub struct Moves {
    pub moves: Vec<Move>,
    pub bounds: Bounds,
    /// Whether the box is a finite board, with nothing beyond it.
    pub is_board: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct MoveRecord {
    pub generation: usize,
    pub population: usize,
    pub survivors: Vec<[i64; 2]>,
    pub deaths: Vec<[i64; 2]>,
    pub births: Vec<[i64; 2]>,
}

impl Record for MoveRecord {
    const TITLE: &str = "Life played with draughts";
    const BRIEF: &str = "generation population survive die born";

    fn summary(&self) -> Fields {
        let counts = [&self.survivors, &self.deaths, &self.births].map(|it| it.len().into());
        let names = ["survive", "die", "born"].map(String::from);
        fields(self).into_iter().chain(zip(names, counts)).collect()
    }
}

pub fn run(request: &Request, context: &Context) -> Result<Moves> {
    let is_in_range = (1..=100).contains(&request.generations);
    require(is_in_range, "--generations must be from 1 to 100")?;
    let reader = Patterns {
        rule: request.rule,
        takes_one: true,
    };
    let files = context.find::<Patterns>(std::slice::from_ref(&request.input))?;
    let mut items = items_in(&reader, files, context.read).flatten();
    let (Some(item), None) = (items.next(), items.next()) else {
        return Err(Error::request(
            "explain takes one pattern, and the input has several",
        ));
    };
    let item = reader.parse_item(item, context.observer);
    let moves = item.value.and_then(|it| play(it, request.generations));
    Ok(moves.map_err(|cause| cause.at(&item.source, item.place))?)
}

/// Plays `count` moves, or fewer if no cell is left.
fn play(mut pattern: Pattern, count: u8) -> Result<Moves, Cause> {
    let bounds = pattern.bounds().map_err(Cause::invalid)?;
    let (mut bounds, mut moves) = (bounds.ok_or("the pattern has no live cell")?, Vec::new());
    let board = pattern
        .rule()
        .board()
        .filter(|it| it.size().iter().all(|&side| side <= MAX_SIDE));
    bounds = board.unwrap_or(bounds);
    while moves.len() < count.into() && pattern.population() > 0 {
        let [width, height] = bounds.size();
        if width.max(height) > MAX_SIDE {
            let size = format!("the board would be {width} by {height} squares");
            return Err(format!("{size}, and the limit is {MAX_SIDE}").into());
        }
        let played = pattern.next_move().map_err(Cause::invalid)?;
        bounds = Bounds::of(played.births.iter().copied()).map_or(bounds, |it| it.join(bounds));
        let next = Pattern::new(played.result.iter().copied(), pattern.rule());
        pattern = next.map_err(Cause::invalid)?;
        moves.push(played);
    }
    Ok(Moves {
        moves,
        bounds,
        is_board: board.is_some(),
    })
}

impl Moves {
    pub fn records(&self) -> impl Iterator<Item = MoveRecord> {
        let places = |cells: &[Cell]| cells.iter().map(|cell| [cell.x, cell.y]).collect();
        (0..)
            .zip(&self.moves)
            .map(move |(generation, played)| MoveRecord {
                generation,
                population: played.survivors.len() + played.deaths.len(),
                survivors: places(&played.survivors),
                deaths: places(&played.deaths),
                births: places(&played.births),
            })
    }
}

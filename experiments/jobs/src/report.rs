//! Everything that the report shows, computed by the other jobs.

use parlor_formats::patterns::Patterns;
use parlor_formats::silhouettes::RawFigure;
use parlor_formats::{Cause, Item, Reader, Table};
use parlor_spoof::{Preset, Rules};
use parlor_strategies::Standing;

use crate::batch::{self, Answer, ItemRecord, Job};
use crate::life::classify::{self, Classify, FateRecord};
use crate::life::{Evolution, census, explain};
use crate::spoof::evaluate::Evaluated;
use crate::spoof::rule_of_thumb::{Fitted, brief_solution};
use crate::spoof::{solve, strength, tournament};
use crate::tangram::Examined;
use crate::tangram::solve::{Solve, VerdictRecord};
use crate::{Context, Error, Result};

const SOURCE: &str = "built-in";
/// At each table of the tournament, and for each point of the strength curves.
pub const GAMES: u64 = 1000;
const SAMPLES: [u32; 6] = [1, 3, 10, 30, 100, 300];
/// The rules of Spoof that are solved, each for two players and up to this many.
const TABLES: [(Preset, usize); 2] = [(Preset::Book, 4), (Preset::British, 5)];
const SOUPS: u64 = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// A table with a `bot` column.
    pub lineup: &'a str,
    /// A table of Life patterns, with the book's number for each in a `figure` column.
    pub exercises: &'a str,
}

/// An entry of a catalogue, and what was found for it.
pub struct Exhibit<A, Detail> {
    pub group: String,
    pub record: ItemRecord<A>,
    pub detail: Detail,
}

pub struct SolvedTable {
    pub solution: Evaluated,
    pub fitted: Fitted,
}

pub struct Report {
    pub equilibrium: Evaluated,
    pub tables: Vec<SolvedTable>,
    pub standings: Vec<Standing>,
    pub strengths: strength::Strengths,
    pub figures: Vec<Exhibit<VerdictRecord, Examined>>,
    pub exercises: Vec<Exhibit<FateRecord, Evolution>>,
    pub glider: explain::Moves,
    /// Patterns that never repeat. The group is the name.
    pub unending: Vec<Exhibit<FateRecord, Evolution>>,
    pub haul: census::Haul,
}

/// The seed is that of the bots. No checkpoint is kept.
pub fn run(request: Request, context: &Context) -> Result<Report> {
    let plain = Context::new(context.observer);
    let mut seeded = plain.clone();
    seeded.seed = context.seed;
    let (mut contest, mut curves) = (tournament::Request::default(), strength::Request::default());
    contest.advises = false;
    (contest.specs, contest.games) = (column(request.lineup, "bot")?, GAMES);
    (curves.samples, curves.games) = (SAMPLES.into(), GAMES);
    let figures = parlor_tangram::catalogue::entries().iter().map(|entry| {
        let mut item = Item::of_file(SOURCE, Ok(RawFigure::Wkt(entry.wkt.to_owned())));
        item.name = entry.name.to_owned();
        (item, entry.group.to_owned())
    });
    let (patterns, usual) = (Patterns::default(), classify::Request::default());
    let exercises = patterns.split(SOURCE, request.exercises.into(), plain.read);
    let exercises = exercises.map_err(|cause| cause.in_file(SOURCE))?;
    let exercises = std::iter::zip(exercises, column(request.exercises, "figure")?);
    let unending = ["R-pentomino", "Gosper glider gun"].map(|name| {
        let raw = patterns.literal(name).ok_or(Cause::NotFound);
        (Item::of_file(name, raw), name.to_owned())
    });
    let glider = parlor_life::catalogue::pattern_called("glider").unwrap_or_default();
    let glider = explain::Request {
        input: parlor_formats::Input::memory(SOURCE, glider),
        rule: None,
        generations: 1,
    };
    let soups = census::Request {
        soups: SOUPS,
        ..Default::default()
    };
    Ok(Report {
        equilibrium: solve::run(&solve::Request::default(), &plain)?.evaluated,
        tables: solved_tables(&plain)?,
        standings: tournament::run(&contest, &seeded)?.unwrap_or_default(),
        strengths: strength::run(&curves, &seeded)?,
        figures: exhibits(&Solve::new(&Default::default(), &plain)?, figures)?,
        exercises: exhibits(&Classify::new(&usual, context)?, exercises)?,
        glider: explain::run(&glider, &plain)?,
        unending: exhibits(&Classify::new(&usual, context)?, unending)?,
        haul: census::run(&soups, &plain)?.expect("a whole census has a result"),
    })
}

fn solved_tables(context: &Context) -> Result<Vec<SolvedTable>> {
    let all = TABLES
        .into_iter()
        .flat_map(|(preset, most)| (2..=most).map(move |it| (preset, it)));
    Result::from_iter(all.map(|(preset, players)| {
        let rules = Rules::new(&vec![3; players]).map_err(Error::failed)?;
        let solution = brief_solution(rules.with_preset(preset), context)?;
        let fitted = Fitted::new(&solution, context)?;
        Ok(SolvedTable { solution, fitted })
    }))
}

fn column(text: &str, name: &str) -> Result<Vec<String>> {
    let table = Table::find(text, SOURCE, &[&[name]], Default::default());
    let table = table.and_then(|it| it.ok_or(format!("there is no {name} column").into()));
    let table = table.map_err(|cause| cause.in_file(SOURCE))?;
    let column = table.column(name);
    Ok(table.map(|row| row.cell(column).to_owned()).collect())
}

fn exhibits<J: Job>(
    job: &J,
    items: impl IntoIterator<Item = (batch::RawItem<J>, String)>,
) -> Result<Vec<Exhibit<J::Answer, J::Detail>>> {
    let exhibit = |(item, group)| match batch::answers(job, item, &Context::new(&())).swap_remove(0)
    {
        (record, Some(detail)) if record.answer.is_decided() => Ok(Exhibit {
            group,
            record,
            detail,
        }),
        (record, _) => Err(Error::Failed(format!(
            "the built-in {} has no answer",
            record.name
        ))),
    };
    items.into_iter().map(exhibit).collect()
}

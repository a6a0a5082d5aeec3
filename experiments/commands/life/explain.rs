//! `parlor life explain`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use parlor_life::{Cell, Move, Pattern};
use serde_json::{Value, json};

use super::RuleFlag;
use crate::cli::{Common, Status, Usage};
use crate::input::{Reader, items_in};
use crate::output::{AtomicFile, Format, Layout, Printer, Record};
use crate::pictures::life::draughts::Game;

const LAYOUT: Layout = Layout {
    title: "Life played with draughts",
    fields: &["generation", "population", "survivors", "deaths", "births"],
    brief: &["generation", "population", "survive", "die", "born"],
};

#[derive(Args)]
pub struct Arguments {
    /// A pattern file, an apgcode, a name such as glider, or soup:ID; - is standard input
    input: PathBuf,
    #[command(flatten)]
    rule: RuleFlag,
    /// How many moves to show
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    generations: u8,
    /// Also draw the moves in this SVG file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let file = self.save.as_deref().map(AtomicFile::begin).transpose()?;
        let (pattern, source) = self.read(common)?;
        let game =
            Game::play(&pattern, self.generations).map_err(|cause| anyhow!("{source}: {cause}"))?;
        let mut printer = Printer::new(&LAYOUT, common)?;
        if let Some(file) = file {
            file.commit_with(game.svg_file().as_bytes())?;
        }
        if let Some(folder) = printer.folder() {
            folder.write("draughts.svg", game.svg_file().as_bytes())?;
            printer.add_figures(game.figures());
        }
        if common.format == Format::Table {
            std::io::stdout().write_all(game.text().as_bytes())?;
        }
        (game.moves().iter().enumerate())
            .try_for_each(|(generation, played)| printer.print(&record(generation, played)))?;
        printer.finish()?;
        Ok(Status::Answered)
    }

    /// The one pattern of the input, and where it is.
    fn read(&self, common: &Common) -> Result<(Pattern, String)> {
        let reader = self.rule.reader();
        let mut items = items_in(&reader, std::slice::from_ref(&self.input), common).flatten();
        let (Some(mut item), None) = (items.next(), items.next()) else {
            return Err(Usage::error(
                "explain takes one pattern, and the input has several",
            ));
        };
        let source = item.source + &item.place;
        let pattern = item
            .raw
            .and_then(|raw| reader.interpret(raw, &mut item.name));
        Ok((
            pattern.map_err(|cause| anyhow!("{source}: {cause}"))?,
            source,
        ))
    }
}

fn record(generation: usize, played: &Move) -> Record {
    let places =
        |cells: &[Cell]| Value::from_iter(cells.iter().map(|cell| json!([cell.x, cell.y])));
    Record::default()
        .with("generation", generation)
        .with("population", played.survivors.len() + played.deaths.len())
        .with("survivors", places(&played.survivors))
        .with("deaths", places(&played.deaths))
        .with("births", places(&played.births))
        .with("survive", played.survivors.len())
        .with("die", played.deaths.len())
        .with("born", played.births.len())
}

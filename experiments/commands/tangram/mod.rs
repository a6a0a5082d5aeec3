//! `parlor tangram`.

mod catalogue;
mod enumerate;
mod generate;
mod listing;
mod solve;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use parlor_tangram::{PieceSet, Placed};
use serde_json::{Value, json};

pub use solve::Solve;

use crate::cli::{Common, Status, Usage};
use crate::input::silhouettes::piece_set;

#[derive(Subcommand)]
pub enum Command {
    /// Decide which silhouettes can be made from all seven pieces, and place the pieces
    #[command(after_help = "\
Examples:
  parlor tangram solve cat square --count
  parlor tangram solve drawings/ --out gallery      pictures, and puzzle sheets to print
  parlor tangram solve near-miss.svg --nearest
  echo 'POLYGON ((0 0, 4 0, 4 4, 0 0))' | parlor tangram solve - --format json")]
    Solve(solve::Arguments),
    /// List every convex, five-sided or snug figure
    #[command(after_help = "\
Examples:
  parlor tangram enumerate convex --pieces sei-shonagon
  parlor tangram enumerate pentagons --out pentagons
  parlor tangram enumerate snug --total")]
    Enumerate(enumerate::Arguments),
    /// Make random puzzles
    #[command(after_help = "\
Examples:
  parlor tangram generate --figures 12 --difficulty hard --unique --out puzzles
  parlor tangram generate --style turned --noise 0.01 --seed 3 --format csv")]
    Generate(generate::Arguments),
    /// List the built-in figures, whose names work in place of a file
    #[command(after_help = "\
Examples:
  parlor tangram catalogue
  parlor tangram catalogue --group animals --out animals")]
    Catalogue(catalogue::Arguments),
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Status> {
        match self {
            Self::Solve(arguments) => arguments.run(common),
            Self::Enumerate(arguments) => arguments.run(common),
            Self::Generate(arguments) => arguments.run(common),
            Self::Catalogue(arguments) => arguments.run(common),
        }
    }
}

#[derive(Args)]
struct Pieces {
    /// tangram, sei-shonagon, or a file with one silhouette for each piece
    #[arg(long, value_name = "SET", default_value = "tangram")]
    pieces: PathBuf,
}

impl Pieces {
    fn load(&self, common: &Common, no_flip: bool) -> Result<PieceSet> {
        let name = self.pieces.to_string_lossy();
        let set = match name.to_lowercase().as_str() {
            "tangram" => PieceSet::tangram(),
            "sei-shonagon" => PieceSet::sei_shonagon(),
            _ if name != "-" && !self.pieces.exists() => {
                return Err(Usage::error(format!(
                    "--pieces is tangram, sei-shonagon or a file, and there is no file {name}"
                )));
            }
            _ => piece_set(&self.pieces, common).map_err(Usage::error)?,
        };
        Ok(if no_flip { set.one_sided() } else { set })
    }
}

fn placement(pieces: &[Placed]) -> Value {
    let entry = |placed: &Placed| {
        let vertices = placed.vertices.iter().map(|at| json!([at.x, at.y]));
        Value::from_iter([
            ("piece", placed.piece.name().into()),
            ("vertices", Value::from_iter(vertices)),
        ])
    };
    pieces.iter().map(entry).collect()
}

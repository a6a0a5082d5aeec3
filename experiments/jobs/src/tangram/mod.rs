//! The tangram's jobs.

pub mod list;
pub mod solve;

use std::path::PathBuf;

use parlor_formats::Input;
use parlor_formats::silhouettes::{Figure, Silhouettes, piece_set};
use parlor_tangram::{Miss, PieceSet, Placed, Solutions, Verdict};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::{Context, Error, Result};

/// Which pieces there are.
#[derive(Clone, Debug, SmartDefault)]
pub struct Pieces {
    /// `tangram`, `sei-shonagon`, or a file with one silhouette for each piece.
    #[default(Self::DEFAULT_SET.into())]
    pub set: PathBuf,
    pub no_flip: bool,
}

impl Pieces {
    pub const DEFAULT_SET: &str = "tangram";

    fn load(&self, context: &Context) -> Result<PieceSet> {
        let name = self.set.to_string_lossy();
        let set = match name.to_lowercase().as_str() {
            "tangram" => PieceSet::tangram(),
            "sei-shonagon" => PieceSet::sei_shonagon(),
            _ if name != "-" && !self.set.exists() => {
                let choices = "--pieces is tangram, sei-shonagon or a file";
                return Err(Error::Request(format!(
                    "{choices}, and there is no file {name}"
                )));
            }
            _ => {
                let files = context.find::<Silhouettes>(&[Input::from(&self.set)])?;
                piece_set(&name, files, context.read).map_err(Error::request)?
            }
        };
        Ok(if self.no_flip { set.one_sided() } else { set })
    }
}

/// A figure and what was found out about it, from which its pictures are made.
#[derive(Debug)]
pub struct Examined {
    pub figure: Figure,
    pub verdict: Verdict,
    pub solutions: Option<Solutions>,
    pub miss: Option<Miss>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PieceRecord {
    pub piece: String,
    pub vertices: Vec<[f64; 2]>,
}

fn placement(pieces: &[Placed]) -> Vec<PieceRecord> {
    let record = |placed: &Placed| PieceRecord {
        piece: placed.piece.name().to_owned(),
        vertices: placed.vertices.iter().map(|at| [at.x, at.y]).collect(),
    };
    pieces.iter().map(record).collect()
}

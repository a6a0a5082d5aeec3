//! The tangram's jobs.

pub mod list;
pub mod solve;
pub mod workbook;

use std::path::PathBuf;
use std::sync::Arc;

use parlor_formats::Input;
use parlor_formats::settings;
use parlor_formats::silhouettes::{Page, Silhouettes, piece_set};
use parlor_tangram::{Ignored, Miss, PieceSet, Placed, Point, Silhouette, Solutions, Verdict};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::{Context, Error, Result};

/// In legs, with a little to spare.
const WIDEST_SEAM: f64 = 0.17;

/// Which pieces there are.
#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Pieces {
    /// `tangram`, `sei-shonagon`, or a file with one silhouette for each piece.
    #[default(Self::DEFAULT_SET.into())]
    #[serde(rename = "pieces", deserialize_with = "settings::one")]
    pub set: PathBuf,
    #[serde(deserialize_with = "settings::one")]
    pub no_flip: bool,
}

impl Pieces {
    pub const DEFAULT_SET: &str = "tangram";

    pub fn load(&self, context: &Context) -> Result<PieceSet> {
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
    pub silhouette: Silhouette,
    pub verdict: Verdict,
    pub solutions: Option<Solutions>,
    pub miss: Option<Miss>,
    /// The picture that it was found in, whose y runs down the page.
    pub page: Option<Arc<Page>>,
    pub ignored: Vec<Ignored>,
    /// The silhouette and its pieces in their true shapes, if it had to be straightened.
    pub straightened: Option<(Silhouette, Vec<Placed>)>,
    /// If it is feasible, the share of the pieces' sides that its outline shows.
    pub exposure: Option<f64>,
}

/// A figure to set, in legs from its top-left corner with y down.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// It has no seams, which would give the answer away.
    pub rings: Vec<Vec<Point>>,
    /// The largest comes first.
    pub pieces: Vec<Placed>,
}

impl Puzzle {
    /// Its width and height.
    pub fn size(&self) -> Point {
        let corner = |far: Point, at: &Point| Point::new(far.x.max(at.x), far.y.max(at.y));
        self.rings.iter().flatten().fold(Point::default(), corner)
    }
}

impl Examined {
    /// A figure that was given as an outline.
    fn new(silhouette: Silhouette, verdict: Verdict) -> Self {
        Self {
            silhouette,
            verdict,
            solutions: None,
            miss: None,
            page: None,
            ignored: Vec::new(),
            straightened: None,
            exposure: None,
        }
    }

    /// `None` unless it is feasible.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let (silhouette, pieces) = match &self.straightened {
            Some((silhouette, pieces)) => (silhouette, &pieces[..]),
            None => (&self.silhouette, self.verdict.pieces()?),
        };
        let length = |ring: &[Point]| {
            let sides = ring.iter().zip(ring.iter().cycle().skip(1));
            sides
                .map(|(a, b)| (a.x - b.x).hypot(a.y - b.y))
                .sum::<f64>()
        };
        let leg = length(&pieces[0].vertices) / length(pieces[0].piece.outline());
        let ([low, high], is_y_down) = (silhouette.bounds(), self.page.is_some());
        let in_legs = |ring: &Vec<Point>| {
            let down = |at: &Point| {
                if is_y_down {
                    at.y - low.y
                } else {
                    high.y - at.y
                }
            };
            Vec::from_iter(
                ring.iter()
                    .map(|at| Point::new(at.x - low.x, down(at)) * leg.recip()),
            )
        };
        let placed = |it: &Placed| Placed::new(it.piece.clone(), in_legs(&it.vertices));
        Some(Puzzle {
            rings: silhouette
                .without_seams(WIDEST_SEAM * leg)
                .rings()
                .iter()
                .map(in_legs)
                .collect(),
            pieces: pieces.iter().map(placed).collect(),
        })
    }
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

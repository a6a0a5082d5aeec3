//! `parlor tangram`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use maud::Markup;
use parlor_tangram::{Options, Placed, Silhouette, Verdict, solve};
use serde_json::{Value, json};

use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status, Usage};
use crate::input::Silhouettes;
use crate::output::{Layout, Record};
use crate::pictures;

#[derive(Subcommand)]
pub enum Command {
    /// Decide which silhouettes can be made from all seven pieces, and place the pieces
    #[command(after_help = "\
Examples:
  parlor tangram solve figures.csv
  parlor tangram solve drawings/ --tolerance 0.02 --out gallery
  echo 'POLYGON ((0 0, 4 0, 4 4, 0 0))' | parlor tangram solve - --format json")]
    Solve {
        /// Files or folders: .wkt, CSV with a wkt column, or CSV of name,ring,x,y; - is standard
        /// input
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// How far the pieces may be from the silhouette, in legs of the small triangle [default:
        /// 0.05]
        #[arg(long, value_name = "T", allow_negative_numbers = true)]
        tolerance: Option<f64>,
        /// The small triangle's leg in the input's units [default: from the area]
        #[arg(long, value_name = "L", allow_negative_numbers = true)]
        unit: Option<f64>,
    },
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Status> {
        let Self::Solve {
            inputs,
            tolerance,
            unit,
        } = self;
        let mut options = Options::default();
        if let Some(tolerance) = tolerance {
            options = options.with_tolerance(tolerance).map_err(Usage::error)?;
        }
        if let Some(unit) = unit {
            options = options.with_unit(unit).map_err(Usage::error)?;
        }
        batch::run(&Solve(options), &inputs, common, Vec::new())
    }
}

#[derive(Default)]
pub struct Solve(Options);

impl Job for Solve {
    type Reader = Silhouettes;
    type Picture = Markup;
    const LAYOUT: Layout = Layout {
        title: "Tangram silhouettes",
        fields: &[
            "source",
            "name",
            "verdict",
            "exact",
            "tolerance",
            "unit",
            "reason",
            "pieces",
            "error",
        ],
        brief: &["name", "verdict", "tolerance", "reason"],
    };

    fn reader(&self) -> &Silhouettes {
        &Silhouettes
    }

    fn examine(
        &self,
        silhouette: &Silhouette,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Markup>, String> {
        let answer = solve(silhouette, &self.0);
        let (status, pieces) = match &answer.verdict {
            Verdict::Feasible(pieces) => (Status::Answered, pieces.iter().map(piece).collect()),
            Verdict::Infeasible(_) => (Status::Answered, Value::Null),
            Verdict::Undecided(_) => (Status::Incomplete, Value::Null),
        };
        let record = Record::default()
            .with("verdict", answer.verdict.name())
            // The search is in floating point, so no verdict of it holds without a tolerance.
            .with("exact", false)
            .with("tolerance", answer.tolerance)
            .with("unit", answer.unit)
            .with("reason", answer.verdict.reason().map(ToString::to_string))
            .with("pieces", pieces);
        let picture = draw.then(|| pictures::tangram::solution(name, silhouette, &answer));
        Ok(Finding {
            record,
            status,
            picture,
        })
    }

    fn failure(&self, error: &str) -> Record {
        Record::default()
            .with("verdict", "error")
            .with("exact", false)
            .with("reason", error)
    }
}

fn piece(placed: &Placed) -> Value {
    let vertices: Vec<[f64; 2]> = placed
        .vertices
        .iter()
        .map(|&vertex| vertex.into())
        .collect();
    json!({ "piece": placed.piece.name(), "vertices": vertices })
}

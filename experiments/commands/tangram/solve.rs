//! `parlor tangram solve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_tangram::{Coordinate, Options, Reason, Solutions, Verdict, count, nearest_miss, solve};
use serde_json::{Value, json};

use super::{Pieces, placement};
use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status, Usage};
use crate::input::parse_decimal;
use crate::input::silhouettes::{Figure, Silhouettes};
use crate::output::{Layout, Record};
use crate::pictures::tangram::{Album, Drawing};

#[derive(Args)]
pub struct Arguments {
    /// Files, folders or catalogue names: SVG, PNG, JPEG, GeoJSON, .wkt, CSV with a wkt column, or
    /// CSV of name,ring,x,y; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// How far the pieces may be from the silhouette, in legs of the small triangle [default: 0.05,
    /// or up to a pixel more for an image]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    #[arg(value_parser = parse_decimal)]
    tolerance: Option<f64>,
    /// The small triangle's leg in the input's units, such as 40 or 'sqrt(2)' [default: from the
    /// area]
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    #[arg(value_parser = parse_unit)]
    unit: Option<Coordinate>,
    #[command(flatten)]
    pieces: Pieces,
    /// Do not turn pieces over
    #[arg(long)]
    no_flip: bool,
    /// Demand one connected figure; contact at a point is enough
    #[arg(long)]
    touching: bool,
    /// Count the solutions, and with --out draw them all
    #[arg(long)]
    count: bool,
    /// As --count, and print every solution too
    #[arg(long)]
    all: bool,
    /// For a figure that cannot be made, find the tolerance at which it fits, or else the most
    /// pieces that do
    #[arg(long)]
    nearest: bool,
    /// Call a figure undecided after laying down this many pieces [default: 1000000]
    #[arg(long, value_name = "N")]
    max_placements: Option<u64>,
}

/// A coordinate keeps its digits exactly, so only a decimal comma is changed.
fn parse_unit(text: &str) -> Result<Coordinate, String> {
    if text.contains(',') {
        parse_decimal(text)?;
    }
    (text.replace(',', ".").parse()).map_err(|error| format!("{error}"))
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let mut options = Options::default()
            .with_pieces(self.pieces.load(common, self.no_flip)?)
            .with_touching(self.touching);
        if let Some(tolerance) = self.tolerance {
            options = options.with_tolerance(tolerance).map_err(Usage::error)?;
        }
        if let Some(unit) = self.unit {
            options = options.with_unit(unit).map_err(Usage::error)?;
        }
        if let Some(limit) = self.max_placements {
            options = options.with_max_placements(limit);
        }
        let job = Solve {
            options,
            counts: self.count || self.all,
            prints_all: self.all,
            finds_nearest: self.nearest,
            piece_file: Some(self.pieces.pieces).filter(|path| path.is_file()),
        };
        batch::run(&job, &self.inputs, common, Album::default())
    }
}

#[derive(Default)]
pub struct Solve {
    options: Options,
    counts: bool,
    prints_all: bool,
    finds_nearest: bool,
    piece_file: Option<PathBuf>,
}

impl Solve {
    fn with_counts(&self, record: Record, solutions: &Solutions) -> Record {
        let all = solutions.all.iter().map(|pieces| placement(pieces));
        record
            .with("solutions", solutions.all.len())
            .with("distinct_solutions", solutions.distinct())
            .with(
                "arrangements",
                self.prints_all.then(|| Value::from_iter(all)),
            )
    }
}

impl Job for Solve {
    type Reader = Silhouettes;
    type Picture = Drawing;
    const LAYOUT: Layout = Layout {
        title: "Tangram silhouettes",
        fields: &[
            "source",
            "name",
            "verdict",
            "exact",
            "tolerance",
            "unit",
            "search",
            "reason",
            "place",
            "pieces",
            "solutions",
            "distinct_solutions",
            "arrangements",
            "nearest_tolerance",
            "nearest_pieces",
            "error",
        ],
        brief: &[
            "name",
            "verdict",
            "exact",
            "tolerance",
            "solutions",
            "distinct_solutions",
            "nearest_tolerance",
            "reason",
        ],
    };
    const MAX_PICTURES: usize = 100_000;

    fn reader(&self) -> &Silhouettes {
        &Silhouettes
    }

    fn other_files(&self) -> Vec<PathBuf> {
        self.piece_file.iter().cloned().collect()
    }

    fn examine(&self, figure: &Figure, name: &str, draw: bool) -> Result<Finding<Drawing>, String> {
        let (silhouette, options) = (&figure.silhouette, &self.options);
        let solutions = self.counts.then(|| count(silhouette, options));
        let answer = match &solutions {
            Some(solutions) => solutions.answer.clone(),
            None => solve(silhouette, options),
        };
        let reason = answer.verdict.reason();
        let mut record = Record::default()
            .with("verdict", answer.verdict.name())
            .with("exact", answer.exact)
            .with("tolerance", answer.tolerance)
            .with("unit", answer.unit)
            .with("search", answer.search.name())
            .with("reason", reason.map(ToString::to_string))
            .with(
                "place",
                reason.and_then(Reason::place).map(|at| json!([at.x, at.y])),
            );
        let mut status = Status::Answered;
        match &answer.verdict {
            Verdict::Feasible(pieces) => record = record.with("pieces", placement(pieces)),
            Verdict::Infeasible(_) => {}
            Verdict::Undecided(_) => status = Status::Incomplete,
        }
        if let Some(solutions) = solutions.as_ref().filter(|_| status == Status::Answered) {
            record = self.with_counts(record, solutions);
        }
        let miss =
            (self.finds_nearest && reason.is_some()).then(|| nearest_miss(silhouette, options));
        if let Some(miss) = &miss {
            record = record
                .with("nearest_tolerance", miss.tolerance)
                .with("nearest_pieces", placement(&miss.pieces));
        }
        let picture = draw.then(|| Drawing {
            is_y_down: figure.is_y_down,
            solutions,
            miss,
            ..Drawing::new(name, silhouette.clone(), answer.verdict)
        });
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

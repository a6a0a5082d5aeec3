//! Which silhouettes of a batch the pieces can make.

use std::collections::BTreeSet;
use std::sync::Arc;

use parlor_formats::records::{Fields, Record};
use parlor_formats::settings;
use parlor_formats::silhouettes::{Page, Silhouettes, Subject};
use parlor_formats::{Cause, Input};
use parlor_tangram::{Coordinate, Difficulty, Figure, Options, Point, Reason, Split, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Examined, PieceRecord, Pieces, placement};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(deserialize_with = "settings::decimal")]
    pub tolerance: Option<f64>,
    #[serde(deserialize_with = "settings::optional")]
    pub unit: Option<Coordinate>,
    #[serde(flatten)]
    pub pieces: Pieces,
    #[serde(deserialize_with = "settings::one")]
    pub touching: bool,
    #[serde(deserialize_with = "settings::one")]
    pub count: bool,
    /// Count the solutions, and list them too.
    #[serde(deserialize_with = "settings::one")]
    pub all: bool,
    /// Find the nearest miss of each figure that cannot be made.
    #[serde(deserialize_with = "settings::one")]
    pub nearest: bool,
    #[serde(deserialize_with = "settings::optional")]
    pub max_placements: Option<u64>,
    #[serde(deserialize_with = "settings::one")]
    pub split: Split,
    #[serde(deserialize_with = "settings::one")]
    pub straighten: bool,
}

pub fn run(
    request: &Request,
    inputs: &[Input],
    context: &Context,
    sink: Sink<ItemRecord<VerdictRecord>, impl Gallery<Examined>>,
) -> Result<Summary> {
    let job = Solve::new(request, context)?;
    let piece_file = Some(&request.pieces.set).filter(|path| path.is_file());
    batch::run(
        &job,
        inputs,
        piece_file.map(Input::from).as_slice(),
        context,
        sink,
    )
}

parlor_formats::choices! {
    #[derive(Default)]
    VerdictName {
        Feasible = "feasible",
        Infeasible = "infeasible",
        Undecided = "undecided",
        #[default]
        Error = "error",
    }
}

impl From<&Verdict> for VerdictName {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Feasible(_) => Self::Feasible,
            Verdict::Infeasible(_) => Self::Infeasible,
            Verdict::Undecided(_) => Self::Undecided,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct VerdictRecord {
    pub verdict: VerdictName,
    pub exact: bool,
    pub tolerance: Option<f64>,
    pub unit: Option<f64>,
    pub search: Option<String>,
    pub reason: Option<String>,
    pub place: Option<[f64; 2]>,
    pub pieces: Option<Vec<PieceRecord>>,
    pub solutions: Option<usize>,
    pub distinct_solutions: Option<usize>,
    pub arrangements: Option<Vec<Vec<PieceRecord>>>,
    pub nearest_tolerance: Option<f64>,
    pub nearest_pieces: Option<Vec<PieceRecord>>,
    pub page: Option<usize>,
    #[serde(rename = "box")]
    pub bounds: Option<[f64; 4]>,
    #[serde(default)]
    pub ignored: Vec<IgnoredRecord>,
    pub difficulty: Option<String>,
    pub straightened: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct IgnoredRecord {
    pub what: String,
    #[serde(rename = "box")]
    pub bounds: [f64; 4],
}

fn flat([low, high]: [Point; 2]) -> [f64; 4] {
    [low.x, low.y, high.x, high.y]
}

impl Record for VerdictRecord {
    const TITLE: &str = "Tangram silhouettes";
    const BRIEF: &str = "name verdict exact tolerance difficulty solutions distinct_solutions straightened \
        nearest_tolerance left_out reason";

    fn summary(&self) -> Fields {
        let kinds = BTreeSet::from_iter(self.ignored.iter().map(|it| it.what.as_str()));
        let kinds = Some(Vec::from_iter(kinds).join(", ")).filter(|it| !it.is_empty());
        // The placements are left out: nobody reads them here, and they take long to convert.
        let fields = [
            ("verdict", json!(self.verdict)),
            ("exact", json!(self.exact)),
            ("tolerance", json!(self.tolerance)),
            ("difficulty", json!(self.difficulty)),
            ("solutions", json!(self.solutions)),
            ("distinct_solutions", json!(self.distinct_solutions)),
            ("straightened", json!(self.straightened)),
            ("nearest_tolerance", json!(self.nearest_tolerance)),
            ("left_out", json!(kinds)),
            ("reason", json!(self.reason)),
        ];
        Fields::from_iter(fields.map(|(name, value)| (name.to_owned(), value)))
    }
}

impl Answer for VerdictRecord {
    fn failed(error: &str) -> Self {
        let reason = Some(error.to_owned());
        Self {
            reason,
            ..Self::default()
        }
    }

    fn is_decided(&self) -> bool {
        [VerdictName::Feasible, VerdictName::Infeasible].contains(&self.verdict)
    }
}

pub(crate) struct Solve<'a> {
    request: &'a Request,
    pub options: Options,
}

impl<'a> Solve<'a> {
    pub fn new(request: &'a Request, context: &Context) -> Result<Self> {
        let pieces = request.pieces.load(context)?;
        let options = Options::default()
            .with_pieces(pieces)
            .with_split(request.split);
        let options = options.with_straightening(request.straighten);
        let mut options = options.with_touching(request.touching);
        if let Some(tolerance) = request.tolerance {
            options = options.with_tolerance(tolerance).map_err(Error::request)?;
        }
        if let Some(unit) = request.unit {
            options = options.with_unit(unit).map_err(Error::request)?;
        }
        if let Some(limit) = request.max_placements {
            options = options.with_max_placements(limit);
        }
        Ok(Self { request, options })
    }
}

impl Job for Solve<'_> {
    type Reader = Silhouettes;
    type Answer = VerdictRecord;
    type Detail = Examined;

    fn reader(&self) -> &Self::Reader {
        &Silhouettes
    }

    fn answers(&self, subject: Subject) -> Result<Vec<(VerdictRecord, Examined)>, Cause> {
        let page = match subject {
            Subject::Outline(silhouette) => {
                return Ok(vec![
                    self.examine(Figure::solve(silhouette, &self.options), None),
                ]);
            }
            Subject::Picture(page) => Arc::new(page),
        };
        let figures = page.content.picture()?.solve(&self.options)?;
        Ok(figures
            .into_iter()
            .map(|it| self.examine(it, Some(page.clone())))
            .collect())
    }
}

impl Solve<'_> {
    fn examine(&self, figure: Figure, page: Option<Arc<Page>>) -> (VerdictRecord, Examined) {
        let request = self.request;
        let solutions = (request.count || request.all).then(|| figure.count());
        let answer = solutions.as_ref().map_or(&figure.answer, |it| &it.answer);
        let (verdict, reason) = (VerdictName::from(&answer.verdict), answer.verdict.reason());
        let miss = (request.nearest && reason.is_some()).then(|| figure.nearest_miss());
        let miss = miss.or_else(|| figure.miss.clone());
        let counted = solutions
            .as_ref()
            .filter(|_| verdict != VerdictName::Undecided);
        let listed = counted.filter(|_| request.all);
        let ignored = figure.ignored.iter().map(|it| IgnoredRecord {
            what: it.what.name().to_owned(),
            bounds: flat(it.bounds),
        });
        let exposure = figure.exposure();
        let record = VerdictRecord {
            verdict,
            exact: answer.exact,
            tolerance: Some(answer.tolerance),
            unit: Some(answer.unit),
            search: Some(answer.search.name().to_owned()),
            reason: reason.map(explained),
            place: reason.and_then(Reason::place).map(|at| [at.x, at.y]),
            pieces: answer.verdict.pieces().map(placement),
            solutions: counted.map(|solutions| solutions.all.len()),
            distinct_solutions: counted.map(|solutions| solutions.distinct()),
            arrangements: listed.map(|it| it.all.iter().map(|it| placement(it)).collect()),
            nearest_tolerance: miss.as_ref().and_then(|miss| miss.tolerance),
            nearest_pieces: miss.as_ref().map(|miss| placement(&miss.pieces)),
            page: page.as_ref().map(|it| it.number),
            bounds: Some(flat(figure.silhouette.bounds())),
            ignored: ignored.collect(),
            difficulty: exposure.map(|it| Difficulty::of(it).name().to_owned()),
            straightened: figure.distortion.map(|it| it.name().to_owned()),
        };
        let straightened = figure.true_shape().filter(|_| figure.distortion.is_some());
        let straightened = straightened.map(|(outline, pieces)| (outline.clone(), pieces.to_vec()));
        let counted_verdict = solutions.as_ref().map(|it| it.answer.verdict.clone());
        let examined = Examined {
            solutions,
            miss,
            page,
            ignored: figure.ignored,
            straightened,
            exposure,
            ..Examined::new(
                figure.silhouette,
                counted_verdict.unwrap_or(figure.answer.verdict),
            )
        };
        (record, examined)
    }
}

/// The reason, with the flag that overcomes it.
pub fn explained(reason: &Reason) -> String {
    match reason {
        Reason::Distorted { .. } => format!("{reason}; --straighten accepts that"),
        Reason::SeveralFigures => format!("{reason}; --split always solves each"),
        _ => reason.to_string(),
    }
}

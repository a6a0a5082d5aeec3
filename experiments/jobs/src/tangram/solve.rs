//! Which silhouettes of a batch the pieces can make.

use parlor_formats::records::Record;
use parlor_formats::silhouettes::{Figure, Silhouettes};
use parlor_formats::{Cause, Input};
use parlor_tangram::{Coordinate, Options, Reason, Verdict, count, nearest_miss, solve};
use serde::{Deserialize, Serialize};

use super::{Examined, PieceRecord, Pieces, placement};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub tolerance: Option<f64>,
    pub unit: Option<Coordinate>,
    pub pieces: Pieces,
    pub touching: bool,
    pub count: bool,
    /// Count the solutions, and list them too.
    pub all: bool,
    /// Find the nearest miss of each figure that cannot be made.
    pub nearest: bool,
    pub max_placements: Option<u64>,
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
}

impl Record for VerdictRecord {
    const TITLE: &str = "Tangram silhouettes";
    const BRIEF: &str =
        "name verdict exact tolerance solutions distinct_solutions nearest_tolerance reason";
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
    options: Options,
    reader: Silhouettes,
}

impl<'a> Solve<'a> {
    pub fn new(request: &'a Request, context: &Context) -> Result<Self> {
        let pieces = request.pieces.load(context)?;
        let options = Options::default().with_pieces(pieces.clone());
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
        Ok(Self {
            request,
            options,
            reader: Silhouettes { pieces },
        })
    }
}

impl Job for Solve<'_> {
    type Reader = Silhouettes;
    type Answer = VerdictRecord;
    type Detail = Examined;

    fn reader(&self) -> &Self::Reader {
        &self.reader
    }

    fn answer(&self, figure: Figure) -> Result<(VerdictRecord, Examined), Cause> {
        let (silhouette, options, request) = (&figure.silhouette, &self.options, self.request);
        let solutions = (request.count || request.all).then(|| count(silhouette, options));
        let answer = match &solutions {
            Some(solutions) => solutions.answer.clone(),
            None => solve(silhouette, options),
        };
        let (verdict, reason) = (VerdictName::from(&answer.verdict), answer.verdict.reason());
        let miss = (request.nearest && reason.is_some()).then(|| nearest_miss(silhouette, options));
        let counted = solutions
            .as_ref()
            .filter(|_| verdict != VerdictName::Undecided);
        let listed = counted.filter(|_| request.all);
        let record = VerdictRecord {
            verdict,
            exact: answer.exact,
            tolerance: Some(answer.tolerance),
            unit: Some(answer.unit),
            search: Some(answer.search.name().to_owned()),
            reason: reason.map(ToString::to_string),
            place: reason.and_then(Reason::place).map(|at| [at.x, at.y]),
            pieces: answer.verdict.pieces().map(placement),
            solutions: counted.map(|solutions| solutions.all.len()),
            distinct_solutions: counted.map(|solutions| solutions.distinct()),
            arrangements: listed.map(|it| it.all.iter().map(|it| placement(it)).collect()),
            nearest_tolerance: miss.as_ref().and_then(|miss| miss.tolerance),
            nearest_pieces: miss.as_ref().map(|miss| placement(&miss.pieces)),
        };
        let examined = Examined {
            figure,
            verdict: answer.verdict,
            solutions,
            miss,
        };
        Ok((record, examined))
    }
}

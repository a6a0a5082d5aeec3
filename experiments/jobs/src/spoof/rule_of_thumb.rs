//! A rule of thumb that is fitted to a solution, beside naive play.

use std::path::PathBuf;

use parlor_formats::Input;
use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{Evaluation, RuleOfThumb, Rules, SolveOptions};
use serde::{Deserialize, Serialize};

use super::evaluate::{self, Evaluated};
use super::{RuleSettings, RulesRecord, solve};
use crate::{Context, Error, Result};

/// A rule of thumb is too coarse to gain from a closer solution than these sweeps give.
const SWEEPS: u32 = 3;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// With none, the game is solved first.
    #[serde(skip)]
    pub policy: Option<Input>,
    #[serde(deserialize_with = "settings::optional")]
    pub save: Option<PathBuf>,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

pub struct Fitted {
    pub rules: Rules,
    pub rule: RuleOfThumb,
    pub evaluation: Evaluation,
    pub naive: Evaluation,
    /// The NashConv of what it was fitted to.
    pub solution_nash_conv: f64,
}

#[derive(Debug, Default, Serialize)]
pub struct RuleOfThumbRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    pub page: String,
    pub values: Vec<f64>,
    pub nash_conv: f64,
    pub naive_nash_conv: f64,
    pub solution_nash_conv: f64,
    pub seats: Vec<SeatRecord>,
}

impl Record for RuleOfThumbRecord {
    const TITLE: &str = "A Spoof rule of thumb";
    const BRIEF: &str = "page nash_conv naive_nash_conv solution_nash_conv seats";
}

#[derive(Debug, Serialize)]
pub struct SeatRecord {
    pub players: usize,
    pub seat: usize,
    pub extremes: u8,
    pub own: f64,
    pub trust: f64,
    pub bluffs: u8,
    pub guesses: u8,
}

impl Fitted {
    pub fn new(solution: &Evaluated, context: &Context) -> Result<Self> {
        let rules = solution.rules;
        context.observer.status("fitting a rule of thumb");
        let rule = RuleOfThumb::fit(&rules, &solution.policy).map_err(Error::failed)?;
        context.check_cancelled()?;
        Ok(Self {
            rules,
            evaluation: rule.evaluate(),
            naive: RuleOfThumb::naive(&rules)
                .map_err(Error::failed)?
                .evaluate(),
            solution_nash_conv: solution.evaluation.nash_conv,
            rule,
        })
    }

    /// `page` is where it is printed.
    pub fn record(&self, page: String) -> RuleOfThumbRecord {
        let seats = self.rule.tables().flat_map(|table| {
            table.iter().enumerate().map(|(seat, it)| SeatRecord {
                players: table.len(),
                seat,
                extremes: it.extremes,
                own: it.own,
                trust: it.trust,
                bluffs: it.bluffs,
                guesses: it.guesses,
            })
        });
        RuleOfThumbRecord {
            rules: (&self.rules).into(),
            page,
            values: self.evaluation.values.clone(),
            nash_conv: self.evaluation.nash_conv,
            naive_nash_conv: self.naive.nash_conv,
            solution_nash_conv: self.solution_nash_conv,
            seats: seats.collect(),
        }
    }
}

/// A solution that is quick to find.
pub(crate) fn brief_solution(rules: Rules, context: &Context) -> Result<Evaluated> {
    let mut options = SolveOptions::default();
    (options.seed, options.max_sweeps) = (context.seed, Some(SWEEPS));
    let solution = solve::solve(&rules, &options, context)?;
    context.check_cancelled()?;
    Ok(Evaluated {
        rules,
        policy: solution.policy,
        evaluation: solution.evaluation,
        coverage: None,
    })
}

pub fn run(request: &Request, context: &Context) -> Result<Fitted> {
    let save = request
        .save
        .as_ref()
        .map(|it| context.guard.file(it))
        .transpose()?;
    let solution = match &request.policy {
        Some(policy) => evaluate::run(policy, &request.rules, context)?,
        None => brief_solution(request.rules.resolve()?, context)?,
    };
    let fitted = Fitted::new(&solution, context)?;
    save.map(|file| file.write(&fitted.rule.policy().to_bytes()))
        .transpose()?;
    Ok(fitted)
}

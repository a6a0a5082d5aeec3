//! The exact values of a table at which each player has a policy of its own.

use parlor_formats::Input;
use parlor_formats::records::Record;
use parlor_spoof::{Policy, Rules, line_up_best_response_values, line_up_values};
use parlor_strategies::Entrant;
use serde::{Deserialize, Serialize};

use super::{RuleSettings, RulesRecord};
use crate::error::require;
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// For each seat, opener first: a policy's file, `nash` or `random`.
    #[serde(skip)]
    pub policies: Vec<Input>,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct LineUpRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    pub policies: Vec<String>,
    pub values: Vec<f64>,
    /// Each player's mean over games in which each opens in turn, as in a tournament.
    pub scores: Vec<f64>,
    pub best_response_values: Vec<f64>,
    pub nash_conv: f64,
}

impl Record for LineUpRecord {
    const TITLE: &str = "A Spoof line-up, evaluated";
    const BRIEF: &str = "tokens policies values scores best_response_values nash_conv";
}

fn is_built_in(input: &Input) -> bool {
    (input.path()).is_some_and(|path| (path == "nash" || path == "random") && !path.is_file())
}

fn built_in(name: &str, rules: &Rules) -> Result<Policy> {
    let entrant = Entrant::built_in(name, rules).map_err(Error::request)?;
    let own = entrant.policy().cloned();
    own.map_or_else(|| Policy::uniform(rules).map_err(Error::request), Ok)
}

/// Rules that are left out come from the first saved policy.
pub fn run(request: &Request, context: &Context) -> Result<LineUpRecord> {
    let names = Vec::from_iter(request.policies.iter().map(|it| it.name().into_owned()));
    let seats = names.len();
    let given = request.rules.for_at_least(seats.max(2))?;
    let read = |input: &Input| {
        (!is_built_in(input))
            .then(|| context.read_policy(input))
            .transpose()
    };
    let files = Result::<Vec<_>>::from_iter(request.policies.iter().map(read))?;
    let saved = files.iter().flatten().find_map(|file| file.rules());
    let rules = saved.map_or(Ok(given), |saved| request.rules.over(saved))?;
    let players = rules.start.players();
    require(
        players == seats,
        format!("a table of {players} needs {players} policies, not {seats}"),
    )?;
    let policies = Result::<Vec<_>>::from_iter(files.into_iter().zip(&names).map(
        |(file, name)| match file {
            Some(file) => Ok(file.into_policy(&rules, context.observer)?.0),
            None => built_in(name, &rules),
        },
    ))?;
    let seated = Vec::from_iter(&policies);
    let mut record = LineUpRecord {
        best_response_values: line_up_best_response_values(&rules, &seated)
            .map_err(Error::failed)?,
        nash_conv: 0.0,
        rules: (&rules).into(),
        policies: names,
        values: Vec::new(),
        scores: vec![0.0; seats],
    };
    for opener in (0..seats).rev() {
        context.check_cancelled()?;
        let seated = Vec::from_iter(policies.iter().cycle().skip(opener).take(seats));
        record.values = line_up_values(&rules, &seated).map_err(Error::failed)?;
        for (seat, value) in record.values.iter().enumerate() {
            record.scores[(opener + seat) % seats] += value / seats as f64;
        }
    }
    let pairs = record.best_response_values.iter().zip(&record.values);
    record.nash_conv = pairs.map(|(best, value)| (best - value).max(0.0)).sum();
    Ok(record)
}

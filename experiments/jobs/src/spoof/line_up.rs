//! The exact values of a table at which each player has a policy of its own.

use std::path::Path;

use parlor_formats::records::Record;
use parlor_spoof::{Policy, Rules, line_up_values};
use parlor_strategies::Entrant;
use serde::Serialize;

use super::{RuleSettings, RulesRecord};
use crate::error::require;
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// For each seat, opener first: a policy's file, `nash` or `random`.
    pub policies: Vec<String>,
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
}

impl Record for LineUpRecord {
    const TITLE: &str = "A Spoof line-up, evaluated";
    const BRIEF: &str = "tokens policies values scores";
}

fn is_built_in(name: &str) -> bool {
    ["nash", "random"].contains(&name) && !Path::new(name).is_file()
}

fn built_in(name: &str, rules: &Rules) -> Result<Policy> {
    let entrant = Entrant::built_in(name, rules).map_err(Error::request)?;
    let own = entrant.policy().cloned();
    own.map_or_else(|| Policy::uniform(rules).map_err(Error::request), Ok)
}

/// Rules that are left out come from the first saved policy.
pub fn run(request: &Request, context: &Context) -> Result<LineUpRecord> {
    let (names, seats) = (&request.policies, request.policies.len());
    let given = request.rules.for_at_least(seats)?;
    let read = |name: &String| {
        (!is_built_in(name))
            .then(|| context.read_policy(&name.into()))
            .transpose()
    };
    let files = Result::<Vec<_>>::from_iter(names.iter().map(read))?;
    let saved = files.iter().flatten().find_map(|file| file.rules());
    let rules = saved.map_or(Ok(given), |saved| request.rules.over(saved))?;
    let players = rules.start.players();
    require(
        players == seats,
        format!("a table of {players} needs {players} policies, not {seats}"),
    )?;
    let policies =
        Result::<Vec<_>>::from_iter(files.into_iter().zip(names).map(|(file, name)| match file {
            Some(file) => Ok(file.into_policy(&rules, context.observer)?.0),
            None => built_in(name, &rules),
        }))?;
    let mut record = LineUpRecord {
        rules: (&rules).into(),
        policies: names.clone(),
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
    Ok(record)
}

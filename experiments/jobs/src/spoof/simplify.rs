//! A policy for a person with a die, and what it costs.

use std::path::PathBuf;

use parlor_formats::Input;
use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{SimplifyError, SimplifyOptions};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::evaluate::{self, Evaluated, EvaluationRecord};
use crate::error::require;
use crate::{Context, Error, Result};

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(skip)]
    pub policy: Input,
    #[default(SimplifyOptions::default().die)]
    #[serde(deserialize_with = "settings::one")]
    pub die: u32,
    #[default(SimplifyOptions::default().effort)]
    #[serde(deserialize_with = "settings::decimal")]
    pub effort: f64,
    #[serde(deserialize_with = "settings::optional")]
    pub save: Option<PathBuf>,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct SimplifiedRecord {
    #[serde(flatten)]
    pub evaluation: EvaluationRecord,
    pub die: u32,
    /// That of the policy that was given.
    pub given_nash_conv: f64,
}

impl Record for SimplifiedRecord {
    const TITLE: &str = "A Spoof policy for a die";
    const BRIEF: &str = "tokens die values guaranteed_values gains nash_conv given_nash_conv";
}

pub fn run(request: &Request, context: &Context) -> Result<(SimplifiedRecord, Evaluated)> {
    require(
        (0.0..=1e4).contains(&request.effort),
        "--effort is from 0 to 10000",
    )?;
    let save = request
        .save
        .as_ref()
        .map(|it| context.guard.file(it))
        .transpose()?;
    let given = evaluate::run(&request.policy, &request.rules, context)?;
    let mut options = SimplifyOptions::default();
    (options.die, options.effort, options.seed) = (request.die, request.effort, context.seed);
    let stage = context.stage(given.evaluation.states.len() as u64);
    let simple = parlor_spoof::simplify(&given.rules, &given.policy, &options, &stage);
    let simple = simple.map_err(|error| match error {
        SimplifyError::TooLarge(_) => Error::Request(format!(
            "{error}; `parlor spoof rule-of-thumb` serves a table of any size"
        )),
        _ => Error::request(error),
    })?;
    context.check_cancelled()?;
    save.map(|file| file.write(&simple.to_bytes()))
        .transpose()?;
    let simple = Evaluated::new(given.rules, simple, None)?;
    let record = SimplifiedRecord {
        evaluation: simple.record(),
        die: request.die,
        given_nash_conv: given.evaluation.nash_conv,
    };
    Ok((record, simple))
}

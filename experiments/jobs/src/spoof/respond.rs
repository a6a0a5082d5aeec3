//! An exact best response to a policy, and what it gains.

use std::path::PathBuf;

use parlor_formats::Input;
use parlor_formats::records::Record;
use parlor_formats::settings;
use serde::{Deserialize, Serialize};

use super::evaluate::{self, Evaluated, ValuesRecord};
use super::{RuleSettings, RulesRecord};
use crate::error::require;
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(skip)]
    pub policy: Input,
    /// With none, the response is that of every seat.
    #[serde(deserialize_with = "settings::optional")]
    pub seat: Option<usize>,
    #[serde(deserialize_with = "settings::optional")]
    pub save: Option<PathBuf>,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct ResponseRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    pub seat: Option<usize>,
    /// These three are that seat's.
    pub value: Option<f64>,
    pub best_response_value: Option<f64>,
    pub gain: Option<f64>,
    #[serde(flatten)]
    pub values: ValuesRecord,
}

impl Record for ResponseRecord {
    const TITLE: &str = "A best response in Spoof";
    const BRIEF: &str = "tokens seat gain values best_response_values gains";
}

/// Also gives the policy that was responded to.
pub fn run(request: &Request, context: &Context) -> Result<(ResponseRecord, Evaluated)> {
    let save = request
        .save
        .as_ref()
        .map(|it| context.guard.file(it))
        .transpose()?;
    let evaluated = evaluate::run(&request.policy, &request.rules, context)?;
    let (rules, seat) = (evaluated.rules, request.seat);
    let last = rules.start.players() - 1;
    require(
        seat <= Some(last),
        format!("--seat is from 0, the opener, to {last}"),
    )?;
    if let Some(file) = save {
        let response = parlor_spoof::best_response(&rules, &evaluated.policy, seat);
        file.write(&response.map_err(Error::failed)?.to_bytes())?;
    }
    let values = evaluated.record().values;
    let record = ResponseRecord {
        rules: (&rules).into(),
        seat,
        value: seat.map(|it| values.values[it]),
        best_response_value: seat.map(|it| values.best_response_values[it]),
        gain: seat.map(|it| values.gains[it]),
        values,
    };
    Ok((record, evaluated))
}

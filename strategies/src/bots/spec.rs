//! Reading a built-in bot's name and parameters, like `ismcts:iterations=2000`.

use parlor_spoof::{Rules, SolveError};

use super::{BUILT_IN, BuiltIn};
use crate::Entrant;

/// Why a built-in bot cannot enter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No bot has this name.
    #[error("there is no bot called {0:?}; the bots are {names}", names = bot_names())]
    UnknownBot(String),
    /// The bot has no such parameter. The last field lists those that it has.
    #[error("{0} has no parameter {1:?}; it has {2}")]
    UnknownParameter(&'static str, String, String),
    /// A parameter's value is not within the two ends given.
    #[error("{0:?} needs a whole number from {1} to {2} after `=`")]
    Value(String, u32, u32),
    /// The bot needs an equilibrium, and none could be found.
    #[error("{0} cannot play this game: {1}")]
    Rules(&'static str, SolveError),
}

fn bot_names() -> String {
    let names: Vec<&str> = BUILT_IN.iter().map(|bot| bot.name).collect();
    names.join(", ")
}

pub(crate) fn enter(spec: &str, rules: &Rules) -> Result<Entrant, SpecError> {
    let (name, settings) = spec.split_once(':').unwrap_or((spec, ""));
    let bot = BuiltIn::named(name).ok_or_else(|| SpecError::UnknownBot(name.to_owned()))?;
    let mut values: Vec<u32> = bot.parameters.iter().map(|each| each.default).collect();
    for setting in settings.split_terminator(',') {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let names = || bot.parameters.iter().map(|each| each.name);
        let Some(index) = names().position(|name| name.eq_ignore_ascii_case(key.trim())) else {
            let known = names().collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() {
                "none".to_owned()
            } else {
                known
            };
            return Err(SpecError::UnknownParameter(bot.name, key.to_owned(), known));
        };
        let range = &bot.parameters[index].range;
        values[index] = (value.trim().parse().ok())
            .filter(|value| range.contains(value))
            .ok_or_else(|| SpecError::Value(setting.to_owned(), *range.start(), *range.end()))?;
    }
    let entrant = (bot.enter)(rules, &values).map_err(|cause| SpecError::Rules(bot.name, cause))?;
    Ok(entrant.labelled(spec))
}

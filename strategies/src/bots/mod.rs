//! The built-in bots, in one registry.

mod honest;
mod monte_carlo;
mod policy;
mod random;

use parlor_spoof::{Rules, solve};

pub(crate) use policy::PolicyBot;
pub(crate) use random::Random;

use crate::Entrant;

/// A bot that can be entered by name.
#[non_exhaustive]
pub struct BuiltIn {
    /// The name.
    pub name: &'static str,
    /// How it plays.
    pub description: &'static str,
    /// Each parameter's name and default.
    pub parameters: &'static [(&'static str, u32)],
    /// Takes the parameters' values, in order.
    enter: fn(&Rules, &[u32]) -> Result<Entrant, String>,
}

/// Every built-in bot.
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "random",
        description: "Any fist and any legal call, all equally likely",
        parameters: &[],
        enter: |_, _| Ok(Entrant::new("", || Random).memoryless()),
    },
    BuiltIn {
        name: "honest",
        description: "A random fist, then the likeliest total given that fist; it ignores what \
            others call",
        parameters: &[],
        enter: |_, _| Ok(Entrant::new("", || honest::Honest).memoryless()),
    },
    BuiltIn {
        name: "monte-carlo",
        description: "Samples the other fists, trusting calls to be mostly honest, and calls the \
            commonest total",
        parameters: &[("samples", 200)],
        enter: |_, values| {
            let samples = values[0];
            Ok(Entrant::new("", move || monte_carlo::MonteCarlo { samples }).memoryless())
        },
    },
    BuiltIn {
        name: "nash",
        description: "Plays an equilibrium of the whole game, solved when it enters; only a \
            rough one at tables of 4 or more",
        parameters: &[],
        enter: |rules, _| {
            let solution =
                solve(rules, &policy::budget(rules)).map_err(|error| error.to_string())?;
            Entrant::from_policy("", solution.policy, rules).map_err(|error| error.to_string())
        },
    },
];

const MAX_PARAMETER: u32 = 10_000_000;

/// Why a built-in bot cannot enter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No bot has this name.
    #[error("there is no bot called {0:?}; the bots are {names}", names = names())]
    UnknownBot(String),
    /// The bot has no such parameter.
    #[error("{0} has no parameter {1:?}")]
    UnknownParameter(&'static str, String),
    /// A parameter's value is out of range.
    #[error("{0:?} needs a whole number from 1 to {MAX_PARAMETER} after `=`")]
    Value(String),
    /// The bot cannot play under these rules.
    #[error("{0} cannot play this game: {1}")]
    Rules(&'static str, String),
}

fn names() -> String {
    BUILT_IN
        .iter()
        .map(|bot| bot.name)
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn enter(spec: &str, rules: &Rules) -> Result<Entrant, SpecError> {
    let (name, settings) = spec.split_once(':').unwrap_or((spec, ""));
    let bot = (BUILT_IN
        .iter()
        .find(|bot| bot.name.eq_ignore_ascii_case(name.trim())))
    .ok_or_else(|| SpecError::UnknownBot(name.to_owned()))?;
    let mut values: Vec<u32> = bot.parameters.iter().map(|&(_, default)| default).collect();
    for setting in settings.split_terminator(',') {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let index = (bot
            .parameters
            .iter()
            .position(|&(name, _)| name == key.trim()))
        .ok_or_else(|| SpecError::UnknownParameter(bot.name, key.to_owned()))?;
        values[index] = (value.trim().parse().ok())
            .filter(|value| (1..=MAX_PARAMETER).contains(value))
            .ok_or_else(|| SpecError::Value(setting.to_owned()))?;
    }
    let entrant = (bot.enter)(rules, &values).map_err(|cause| SpecError::Rules(bot.name, cause))?;
    Ok(entrant.labelled(spec))
}

//! Spoof's screens.

pub mod play;
pub mod strategy;
pub mod tournament;

use parlor_spoof::Rules;
use parlor_strategies::BuiltIn;

use crate::reply::Refusal;

const RULES: &str =
    "rules players tokens ending after-draw calls on-hit after-hit first-fist single-round";

/// Any other spec could name a file or a program.
fn require_built_in(specs: &[String]) -> Result<(), Refusal> {
    match specs.iter().find(|it| BuiltIn::named(it).is_none()) {
        Some(spec) => Err(Refusal::wrong(format!("there is no built-in bot {spec:?}"))),
        None => Ok(()),
    }
}

/// Like `book, 3-3`.
fn title(rules: &Rules) -> String {
    let preset = rules.preset().map_or("own rules", |it| it.name());
    format!("{preset}, {}", rules.start)
}

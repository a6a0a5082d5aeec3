//! Spoof's jobs.

pub mod advise;
pub mod bots;
pub mod compare;
pub mod contest;
pub mod episode;
pub mod evaluate;
pub mod line_up;
mod log;
pub mod play;
pub mod profile;
pub mod replay;
pub mod respond;
pub mod rule_of_thumb;
mod rules;
pub mod simplify;
pub mod situation;
pub mod solve;
pub mod starter;
pub mod strength;
pub mod tournament;

pub use rules::{RuleSettings, RulesRecord};

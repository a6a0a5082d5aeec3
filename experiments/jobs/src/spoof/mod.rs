//! Spoof's jobs.

pub mod advise;
pub mod bots;
pub mod compare;
pub mod evaluate;
pub mod play;
pub mod profile;
pub mod replay;
mod rules;
pub mod solve;
pub mod strength;
pub mod tournament;

pub use rules::{RuleSettings, RulesRecord};

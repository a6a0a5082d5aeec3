//! The parts that reasoning bots are built from.

mod chance;
mod equilibrium;
mod frequencies;
mod odds;
mod outlook;
mod planner;
mod seating;

use parlor_spoof::MAX_PLAYERS;

pub(crate) use chance::{any_fist, best_calls, draw, normalise, percent, spread_over};
pub(crate) use equilibrium::{Equilibrium, add_policy_calls};
pub(crate) use frequencies::Frequencies;
pub(crate) use odds::Odds;
pub(crate) use outlook::{Outlook, gains_over_draw, worth_after};
pub(crate) use planner::{Effort, Planner, Prospect, Rivals, choose};
pub(crate) use seating::Seating;

/// One number for each place in the calling order.
pub(crate) type ByPosition = [f64; MAX_PLAYERS];

//! The shared parts of the reasoning bots: opponent models, state values and a best-response
//! planner.

mod equilibrium;
mod frequencies;
mod hand_sums;
mod planner;
mod sampling;
mod seating;
mod state_values;

use parlor_spoof::MAX_SEATS;

pub(crate) use equilibrium::{Equilibrium, add_policy_calls};
pub(crate) use frequencies::Frequencies;
pub(crate) use hand_sums::HandSums;
pub(crate) use planner::{
    ActionValue, OpponentModel, Planner, Pruning, legal_fists, sample_softmax,
};
pub(crate) use sampling::{
    add_uniform, best_calls, draw, normalise, percent, uniform_fist, uniform_hand,
};
pub(crate) use seating::Seating;
pub(crate) use state_values::{StateValues, gains_over_draw, value_after};

/// One number for each place in the calling order.
pub(crate) type ByPosition = [f64; MAX_SEATS];

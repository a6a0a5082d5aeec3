//! Intervals and ratings.

mod elo;
mod evolution;
mod interval;
mod nash_average;

pub(crate) use elo::{bradley_terry, elo_margins, score_of_elo};
pub(crate) use evolution::{alpha_rank, replicator_dynamics};
pub use interval::Estimate;
pub(crate) use interval::Sample;
pub(crate) use nash_average::nash_mix;

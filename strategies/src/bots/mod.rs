//! The built-in bots.

mod bayes;
mod champion;
mod fictitious_play;
mod habits;
mod ismcts;
mod level_k;
mod monte_carlo;
mod policy;
mod random;
mod registry;
mod regret_matching;
mod restricted_nash;
mod spec;
mod stall_breaker;

pub(crate) use policy::PolicyBot;
pub(crate) use random::Random;
pub use registry::{BUILT_IN, BuiltIn, Parameter};
pub use spec::SpecError;
pub(crate) use spec::enter;
pub(crate) use stall_breaker::{StallBreaker, breaking_call, excess_draws, is_stall};

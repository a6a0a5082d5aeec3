//! Spoof bots, a referee, seeded tournaments and ratings.
//!
//! A [`Bot`] sees only what a player at the table would. An [`Entrant`] is a named way to make one,
//! and a [`Tournament`] seats the entrants at every table and ranks them.
//!
//! ```
//! use parlor_spoof::Rules;
//! use parlor_strategies::{Entrant, Tournament, TournamentOptions};
//!
//! let rules = Rules::new(&[3, 3])?;
//! let entrants = vec![Entrant::built_in("nash", &rules)?, Entrant::built_in("random", &rules)?];
//! let results = Tournament::new(rules, entrants, &TournamentOptions::default())?.run(|_| {});
//! assert!(results.standings[0].score.low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The terms *fist*, *hand* and *call* are those of [`parlor_spoof`]. Here a *seat* is a fixed
//! place at the table, and a *position* is a place in one round's calling order.

mod bot;
mod bots;
mod empirical;
mod entrant;
mod external;
mod fault;
mod luck;
mod names;
mod planning;
mod rating;
mod rng;
mod table;
mod tournament;

pub use bot::{Bot, GameStart, Turn, View};
pub use bots::{BUILT_IN, BuiltIn, Parameter, SpecError};
pub use empirical::{EmpiricalPolicy, EmpiricalPolicyError, Tell};
pub use entrant::Entrant;
pub use external::{Check, CommandError, Program};
pub use fault::{Diagnosis, Fault, FaultKind};
pub use rating::Estimate;
pub use rng::BotRng;
pub use table::{Forfeit, Game, Round, Table};
pub use tournament::{
    Comparison, Contest, Example, Mistake, Results, Review, Schedule, SequentialTest, Shard,
    Standing, TableGames, Totals, Tournament, TournamentError, TournamentOptions, Verdict,
};

/// Another name for [`EmpiricalPolicy`].
pub use EmpiricalPolicy as Portrait;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

//! Spoof bots, a referee, seeded tournaments and ratings.
//!
//! A [`Bot`] sees only what a player at the table would. An [`Entrant`] is a named way to make one,
//! and a [`Tournament`] seats the entrants at every table and ranks them.
//!
//! ```
//! use parlor_spoof::Rules;
//! use parlor_strategies::{Entrant, Tournament};
//!
//! let rules = Rules::new(&[3, 3])?;
//! let entrants = vec![Entrant::built_in("nash", &rules)?, Entrant::built_in("random", &rules)?];
//! let results = Tournament::new(rules, entrants, 1000)?.run(|_| {});
//! assert!(results.standings[0].score_low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod bots;
mod entrant;
mod outside;
mod rating;
mod referee;
mod tournament;

pub use bot::{Bot, BotRng, Fault, GameStart, Reveal, Turn, View};
pub use bots::{BUILT_IN, BuiltIn, SpecError};
pub use entrant::Entrant;
pub use outside::{Check, CommandError, Program};
pub use tournament::{Results, Standing, Tournament, TournamentError};

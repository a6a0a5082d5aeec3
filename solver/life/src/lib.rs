//! Runs Life patterns on the unbounded plane and proves what they become.
//!
//! A [`Pattern`] is read from text, a [`Universe`] runs it, and [`classify`] finds whether it dies,
//! stands still, oscillates or flies.
//!
//! ```
//! use parlor_life::{Kind, Limits, Pattern, classify};
//!
//! let glider = Pattern::parse("bo$2bo$3o!")?;
//! let fate = classify(&glider, &Limits::default())?;
//! assert_eq!(fate.kind, Kind::Spaceship);
//! assert_eq!(fate.cycle.and_then(|cycle| cycle.apgcode).as_deref(), Some("xq4_153"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apgcode;
mod cells;
mod classify;
mod formats;
mod pattern;
mod rule;
mod tiles;

pub use cells::{Bounds, Cell};
pub use classify::{Cycle, Fate, Kind, Limits, Rotor, Undecided, classify, objects};
pub use formats::ParseError;
pub use pattern::Pattern;
pub use rule::{Rule, RuleError};
pub use tiles::{OutOfRoom, Universe};

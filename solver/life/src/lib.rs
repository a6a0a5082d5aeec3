//! Runs Life patterns on the unbounded plane or a finite board, and proves what they become.
//!
//! A [`Pattern`] is read from text, a [`Universe`] runs it, and [`classify`] finds whether it dies,
//! stands still, oscillates, flies, scatters or grows. A [`Census`] counts what random soups leave,
//! [`polyominoes`] lists the small figures, and the [`catalogue`] knows the usual names.
//!
//! ```
//! use parlor_life::{Kind, Limits, Pattern, classify};
//!
//! let r_pentomino = Pattern::parse("b2o$2o$bo!")?;
//! let fate = classify(&r_pentomino, &Limits::default());
//! assert_eq!((fate.kind, fate.settles_at), (Kind::Scatters, Some(1103)));
//! assert_eq!(fate.objects().unwrap()["xq4_153"], 6);
//! # Ok::<(), parlor_life::ParseError>(())
//! ```

mod apgcode;
pub mod catalogue;
mod cells;
mod census;
mod classify;
mod engine;
mod formats;
mod names;
mod pattern;
mod polyomino;
mod rule;
#[cfg(feature = "serde")]
mod serde_text;
mod shape;
mod snapshot;
mod still_lifes;
mod union_find;

pub use cells::{Bounds, Cell};
pub use census::{Census, Count, Lifespan, Tally};
pub use classify::{
    Cycle, Fate, Growth, Kind, Limits, Observation, Period, Rotor, classify, split,
};
pub use engine::{Engine, LimitExceeded, StopFlag, Universe};
pub use formats::{Entry, Format, ParseError, collection};
pub use names::UnknownName;
pub use pattern::{Move, Pattern};
pub use polyomino::{Connectivity, polyominoes};
pub use rule::{Rule, RuleError};
pub use shape::{Symmetry, UnknownSymmetry};
pub use still_lifes::{MAX_STILL_LIFE, still_lifes};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Another name for [`Connectivity`].
pub use Connectivity as Contact;
/// Another name for [`LimitExceeded`].
pub use LimitExceeded as OutOfRoom;
/// Another name for [`Observation`].
pub use Observation as Seen;

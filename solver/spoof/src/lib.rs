//! Equilibria and exact best responses for Spoof, the hidden-count guessing game.
//!
//! Each round every player hides some tokens in a fist, then each calls a different total.
//! Whoever is right sets a token aside. [`solve`] finds a [`Policy`] for a table's [`Rules`], and
//! [`evaluate`] says exactly how much any policy gives away.
//!
//! ```
//! use parlor_spoof::{Rules, SolveOptions, solve};
//!
//! let solution = solve(&Rules::new(&[3, 3])?, &SolveOptions::default())?;
//! assert!((solution.evaluation.values[0] - 0.533846079115).abs() < 1e-9);
//! assert!(solution.evaluation.nash_conv < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advise;
mod call_set;
mod efg;
mod evaluate;
mod game;
mod policy;
mod rules;
mod solve;
mod state;
mod sums;

pub use advise::{ActionAdvice, Advice, AdviceError, Belief, Question, advise};
pub use call_set::CallSet;
pub use efg::{Efg, EfgError};
pub use evaluate::{Evaluation, Leak, StateValues, evaluate, leaks};
pub use game::TooLarge;
pub use policy::{
    Decision, Policy, PolicyBuilder, PolicyError, PolicyFileError, RoundPolicy, Row, RowError,
};
pub use rules::{AfterDraw, Calls, Ending, Rules, SeatOutcome, Transition, UnknownName};
pub use solve::{
    CfrVariant, ConvergencePoint, Method, Progress, Solution, SolveError, SolveObserver,
    SolveOptions, Solver, estimate_memory, solve,
};
pub use state::{MAX_PLAYERS, MAX_TOKENS, MAX_TOTAL, State, StateError};

/// Another name for [`ConvergencePoint`].
pub use ConvergencePoint as Milestone;
/// Another name for [`SeatOutcome`].
pub use SeatOutcome as Fate;
/// Another name for [`SolveObserver`].
pub use SolveObserver as Watcher;

//! Equilibria and exact best responses for Spoof, the hidden-count guessing game.
//!
//! Each round every player hides some tokens, then each calls a different total. Whoever is right
//! sets a token aside. [`solve`] finds a Nash equilibrium [`Policy`] for a table's [`Rules`], and
//! [`evaluate`] computes any policy's exact best responses, NashConv and exploitability.
//!
//! ```
//! use parlor_spoof::{Rules, SolveOptions, solve};
//!
//! let solution = solve(&Rules::new(&[3, 3])?, &SolveOptions::default())?;
//! assert!((solution.evaluation.values[0] - 0.533846079115).abs() < 1e-9);
//! assert!(solution.evaluation.nash_conv < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Terms
//!
//! | Term | Meaning |
//! | --- | --- |
//! | fist | The move of hiding tokens. |
//! | hand | The number that a player has hidden, which is its private information. |
//! | call | The move of naming a total. The calls so far are the round's public state. |
//! | situation | An information set: a state, a seat, and any hand and earlier calls. |
//! | state | The tokens that the players hold as a round begins, in calling order. |
//! | seat | A position in the calling order, from 0 at the opener. |
//! | draw | A round in which nobody calls the total. |

mod advise;
mod call_set;
mod choices;
mod efg;
mod evaluate;
mod game;
mod policy;
mod rule_of_thumb;
mod rules;
#[cfg(feature = "serde")]
mod serde_impls;
mod simplify;
mod solve;
mod state;
mod sums;
mod transition;

pub use advise::{ActionAdvice, Advice, AdviceError, Belief, Question, advise};
pub use call_set::CallSet;
pub use choices::UnknownName;
pub use efg::{Efg, EfgError};
pub use evaluate::{
    Evaluation, Leak, StateValues, best_response, evaluate, leaks, line_up_best_response_values,
    line_up_values,
};
pub use game::TooLarge;
pub use policy::{
    Coverage, Decision, Line, Policy, PolicyBuilder, PolicyError, PolicyFileError, RoundPolicy,
    Row, RowError, TableError,
};
pub use rule_of_thumb::{RuleOfThumb, SeatRule};
pub use rules::{
    AfterDraw, AfterHit, Calls, Ending, FirstFist, OnHit, ParseRulesError, Preset, Rules,
};
pub use simplify::{SimplifyError, SimplifyOptions, simplify};
pub use solve::{
    CfrVariant, ConvergencePoint, Method, Progress, Solution, SolveError, SolveObserver,
    SolveOptions, Solver, estimate_memory, solve,
};
pub use state::{MAX_PLAYERS, MAX_SEATS, MAX_TOKENS, MAX_TOTAL, State, StateError};
pub use transition::{SeatOutcome, Transition};

/// Another name for [`ConvergencePoint`].
pub use ConvergencePoint as Milestone;
/// Another name for [`SeatOutcome`].
pub use SeatOutcome as Fate;
/// Another name for [`SolveObserver`].
pub use SolveObserver as Watcher;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

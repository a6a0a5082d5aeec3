//! Finding Nash equilibria by backward induction over the states.
//!
//! A *sweep* solves every state once, from the end of the game backwards, and its policy is then
//! evaluated exactly. Each further sweep spends more iterations on the states that are still too
//! exploitable. So a solve can be stopped at any time with a policy of known NashConv.

mod cfr;
mod initial_policy;
mod lp;
mod memory;
mod most_even;
mod options;
mod path;
mod quadratic_program;
mod safe;
mod solver;
mod subgame;
mod targets;
mod two_players;

pub use memory::estimate_memory;
pub use options::{CfrVariant, Method, SolveObserver, SolveOptions};
pub use solver::Solver;

use crate::{Evaluation, Policy, Rules, State, TooLarge};

/// A policy with its exact evaluation, which certifies its exploitability.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Solution {
    /// The best policy found.
    pub policy: Policy,
    /// The exact evaluation of that very policy.
    pub evaluation: Evaluation,
    /// The methods that ran, in the order of [`Method::ALL`]; never [`Method::Auto`].
    pub methods: Vec<Method>,
    /// The iterations and NashConv after each sweep.
    pub history: Vec<ConvergencePoint>,
}

/// What a [`Solver`] has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Progress {
    /// The sweeps completed. Each works harder than the one before.
    pub sweeps: u32,
    /// The methods that ran, in the order of [`Method::ALL`].
    pub methods: Vec<Method>,
    /// The iterations and NashConv after each sweep.
    pub history: Vec<ConvergencePoint>,
}

/// The state of a solve after one sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ConvergencePoint {
    /// The iterations so far for each state, on average: linear programs, Newton systems, CFR
    /// iterations or sampled episodes, by method.
    pub iterations: f64,
    /// The least NashConv so far.
    pub nash_conv: f64,
}

/// Why a game was not solved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The game is too large.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// Linear programming was asked of a game that is not zero-sum between two.
    #[error("linear programming solves two-player games, and this one has {0} players")]
    NotTwoPlayers(usize),
    /// No linear-programming back end returned a solution.
    #[error("the linear program for the state {0} failed: {1}")]
    Lp(State, String),
    /// A guarantee was asked of a game or a method that cannot give one.
    #[error("a safe policy is for two players, and needs the method `auto` or `lp`")]
    NotSafe,
    /// No policy was found whose guarantees are this near the game's values.
    #[error("no policy was found that guarantees the game's values to within {0:e}")]
    NoGuarantee(f64),
    /// The policy to go on from was made for other rules.
    #[error("the policy to go on from was solved under other rules")]
    OtherRules,
}

/// Looks for an equilibrium, and certifies what it finds with an exact best response.
///
/// Missing the target is no error: [`Solution::evaluation`] has the true figure. Without a time
/// limit the result depends on the rules and options alone.
///
/// ```
/// use parlor_spoof::{Rules, SolveOptions, solve};
///
/// let mut options = SolveOptions::default();
/// options.target = Some(1e-3);
/// let solution = solve(&Rules::new(&[2, 1, 2])?, &options)?;
/// assert!(solution.evaluation.nash_conv <= 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(rules: &Rules, options: &SolveOptions) -> Result<Solution, SolveError> {
    let mut solver = Solver::new(rules, options)?;
    while !solver.is_finished() {
        solver.sweep(&())?;
    }
    Ok(solver.into_solution())
}

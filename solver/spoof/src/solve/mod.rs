//! Finding equilibria, from the end of the game backwards.

mod lp;

use rayon::prelude::*;

use crate::evaluate::{draws, evaluate_checked};
use crate::game::{Game, ValueTable};
use crate::rules::named_choices;
use crate::{Evaluation, Policy, Rules, State, TooLarge};

named_choices! {
    /// How rounds are solved.
    Method {
        /// The best method for the table.
        Auto = "auto",
        /// Sequence-form linear programming, for two players.
        Lp = "lp",
    }
}

/// Settings for [`solve`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How rounds are solved.
    pub method: Method,
}

/// A policy with its certificate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The policy found.
    pub policy: Policy,
    /// The exact evaluation of that very policy.
    pub evaluation: Evaluation,
    /// The method used; never [`Method::Auto`].
    pub method: Method,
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
}

/// Finds an equilibrium and certifies it with an exact best response.
pub fn solve(rules: &Rules, options: &SolveOptions) -> Result<Solution, SolveError> {
    let method = match options.method {
        Method::Auto | Method::Lp => Method::Lp,
    };
    if rules.start.players() != 2 {
        return Err(SolveError::NotTwoPlayers(rules.start.players()));
    }
    let game = Game::new(rules)?;
    let (mut values, mut rounds) = (ValueTable::default(), Vec::new());
    for level in &game.levels {
        let solved = (level.par_iter())
            .map(|cycle| {
                let stakes = game.stakes(cycle, &values);
                let rounds = lp::solve_cycle(&game, cycle, &stakes)?;
                let values = draws::values(&game, &rounds.iter().collect::<Vec<_>>(), &stakes);
                Ok(rounds.into_iter().zip(values))
            })
            .collect::<Result<Vec<_>, SolveError>>()?;
        for (round, round_values) in solved.into_iter().flatten() {
            values.insert(round.state(), round_values);
            rounds.push(round);
        }
    }
    let policy = Policy::new(*rules, rounds);
    Ok(Solution {
        evaluation: evaluate_checked(&game, &policy),
        policy,
        method,
    })
}

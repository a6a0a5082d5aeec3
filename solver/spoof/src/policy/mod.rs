//! Policies: how every seat plays in every state.

mod builder;
mod coverage;
mod file;
mod lines;
mod round;
mod table;

use rustc_hash::FxHashMap;

pub use builder::{PolicyBuilder, TableError};
pub use coverage::Coverage;
pub use file::PolicyFileError;
pub use lines::Line;
pub(crate) use round::Node;
pub use round::RoundPolicy;
pub use table::{Decision, Row, RowError};

use crate::game::GameGraph;
use crate::{Calls, Rules, State, TooLarge};

/// A behavioural strategy for every seat in every state of a game: a stationary strategy profile.
///
/// Play depends on the state and on the round so far, not on earlier rounds or on who sits where.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    rules: Rules,
    rounds: FxHashMap<State, RoundPolicy>,
}

/// Why a policy cannot be used in a game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// The game is too large to walk.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The game can reach a state that the policy was not made for.
    #[error("the policy has no play for the state {0}, which this game can reach")]
    MissingState(State),
    /// The policy makes calls that the game forbids.
    #[error("in the state {0} the policy makes calls that the rule `possible` forbids")]
    ImpossibleCall(State),
    /// A line-up does not have one policy for each seat.
    #[error("a table of {seats} needs {seats} policies, not {given}")]
    #[non_exhaustive]
    Seats {
        /// The seats at the table.
        seats: usize,
        /// The policies in the line-up.
        given: usize,
    },
}

impl Policy {
    pub(crate) fn new(rules: Rules, rounds: impl IntoIterator<Item = RoundPolicy>) -> Self {
        let rounds = rounds.into_iter().map(|round| (round.state(), round));
        Self {
            rules,
            rounds: rounds.collect(),
        }
    }

    /// Every legal action equally likely, everywhere.
    pub fn uniform(rules: &Rules) -> Result<Self, TooLarge> {
        let game = GameGraph::new(rules)?;
        let rounds = game.states().map(RoundPolicy::uniform);
        Ok(Self::new(*rules, rounds))
    }

    /// Sets the policy of `round`'s state, and returns the previous one.
    pub(crate) fn replace(&mut self, round: RoundPolicy) -> Option<RoundPolicy> {
        self.rounds.insert(round.state(), round)
    }

    /// The rules that the policy was made for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The play in one state, if the policy's game can reach it.
    #[inline]
    pub fn round(&self, state: State) -> Option<&RoundPolicy> {
        self.rounds.get(&state)
    }

    /// The rounds, sorted by state.
    fn rounds_in_order(&self) -> impl DoubleEndedIterator<Item = &RoundPolicy> {
        let mut rounds: Vec<&RoundPolicy> = self.rounds.values().collect();
        rounds.sort_by_key(|round| round.state());
        rounds.into_iter()
    }

    /// Checks that the policy can play a game under `rules`, which need not be its own.
    pub fn check(&self, rules: &Rules) -> Result<(), PolicyError> {
        let stricter = rules.calls == Calls::Possible && self.rules.calls != Calls::Possible;
        for state in GameGraph::new(rules)?.states().rev() {
            let round = self.round(state).ok_or(PolicyError::MissingState(state))?;
            if stricter && !round.obeys(rules.calls) {
                return Err(PolicyError::ImpossibleCall(state));
            }
        }
        Ok(())
    }
}

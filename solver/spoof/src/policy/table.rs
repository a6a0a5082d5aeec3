//! Policies as rows of a table, the form that people and other programs read and write.

use super::Policy;
use crate::{CallSet, Calls, State};

/// How far the chances of one decision may be from summing to 1, so that three rows of 0.333 pass.
pub(super) const ROUNDING: f64 = 1.001e-3;
/// A probability this little below 0 is taken for 0. Subtraction and LP solvers leave such values.
const NEGATIVE_ROUNDING: f64 = 1e-9;

/// The choice that a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Decision<'a> {
    /// How many tokens to hide.
    Fist,
    /// What to call.
    Call {
        /// The tokens that the caller has hidden.
        hand: u8,
        /// The earlier calls of the round, in order.
        calls: &'a [u8],
    },
}

impl<'a> Decision<'a> {
    /// The hand of a player who is calling.
    pub fn hand(self) -> Option<u8> {
        match self {
            Self::Fist => None,
            Self::Call { hand, .. } => Some(hand),
        }
    }

    /// The calls heard before this choice.
    pub fn calls(self) -> &'a [u8] {
        match self {
            Self::Fist => &[],
            Self::Call { calls, .. } => calls,
        }
    }
}

/// The chance of one action in one situation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Row<'a> {
    /// The tokens in calling order.
    pub state: State,
    /// Who acts, counted from 0 at the opener.
    pub seat: usize,
    /// What is being chosen.
    pub decision: Decision<'a>,
    /// The tokens hidden or the total called.
    pub action: u8,
    /// The chance of that action.
    pub probability: f64,
}

impl<'a> Row<'a> {
    /// A row with these fields. [`PolicyBuilder::add`](crate::PolicyBuilder::add) checks it.
    pub fn new(
        state: State,
        seat: usize,
        decision: Decision<'a>,
        action: u8,
        probability: f64,
    ) -> Self {
        Self {
            state,
            seat,
            decision,
            action,
            probability,
        }
    }

    pub(crate) fn check(&self, rule: Calls) -> Result<(), String> {
        let (state, seat, action) = (self.state, self.seat, self.action);
        if !(-NEGATIVE_ROUNDING..=1.0 + ROUNDING).contains(&self.probability) {
            return Err(format!(
                "the probability {} is not between 0 and 1",
                self.probability
            ));
        }
        crate::TooLarge::check_players(state).map_err(|error| error.to_string())?;
        let Some(&tokens) = state.tokens().get(seat) else {
            return Err(format!("{state} has no seat {seat}; seats count from 0"));
        };
        let (hand, calls) = match self.decision {
            Decision::Fist => (action, None),
            Decision::Call { hand, calls } => (hand, Some(calls)),
        };
        if hand > tokens {
            return Err(format!("seat {seat} of {state} cannot hide {hand} tokens"));
        }
        let Some(calls) = calls else {
            return match hand == 0 && state.is_starred() && self.probability > 0.0 {
                true => Err(format!("no fist may be empty in {state}")),
                false => Ok(()),
            };
        };
        if calls.len() != seat {
            return Err(format!(
                "seat {seat} hears {seat} earlier calls, not {}",
                calls.len()
            ));
        }
        if let Some(call) = calls
            .iter()
            .chain([&action])
            .find(|&&call| call > state.total())
        {
            return Err(format!(
                "the call {call} is above the {} tokens in play",
                state.total()
            ));
        }
        let taken: CallSet = calls.iter().copied().collect();
        if taken.len() < calls.len() {
            return Err("the earlier calls repeat a total".to_owned());
        }
        if self.probability <= 0.0 || rule.legal(state, seat, hand, taken).contains(action) {
            Ok(())
        } else if taken.contains(action) {
            Err(format!("the total {action} has already been called"))
        } else {
            Err(format!(
                "a fist of {hand} rules out the call {action}, which `possible` forbids"
            ))
        }
    }
}

/// A row that cannot be part of a policy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row}: {cause}")]
#[non_exhaustive]
pub struct RowError {
    /// The number that the row was added with.
    pub row: u64,
    /// What is wrong with it.
    pub cause: String,
}

impl Policy {
    /// Passes every row of positive probability to `visitor`, and stops at its first error.
    pub fn for_each_row<E>(&self, mut visitor: impl FnMut(Row) -> Result<(), E>) -> Result<(), E> {
        for round in self.rounds_in_order().rev() {
            let state = round.state();
            for (seat, fist) in round.fists.iter().enumerate() {
                for (hidden, &chance) in (0..).zip(fist).filter(|(_, chance)| **chance > 0.0) {
                    visitor(Row::new(state, seat, Decision::Fist, hidden, chance))?;
                }
            }
            let Some(opening) = &round.opening else {
                continue;
            };
            opening.visit(&mut Vec::new(), &mut |calls, node| {
                for hand in state.legal_fists(calls.len()).iter() {
                    let decision = Decision::Call { hand, calls };
                    for (call, by_hand, _) in node.branches() {
                        let chance = by_hand[usize::from(hand)];
                        if chance > 0.0 {
                            visitor(Row::new(state, calls.len(), decision, call, chance))?;
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

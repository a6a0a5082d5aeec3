//! Policies as rows of a table, the form that people and other programs read and write.

use std::collections::BTreeMap;

use super::{Node, Policy, RoundPolicy};
use crate::sums::normalise;
use crate::{CallSet, Calls, Rules, State, TooLarge};

/// How far the chances of one decision may be from summing to 1, so that three rows of 0.333 pass.
const ROUNDING: f64 = 1.001e-3;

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
    /// A row with these fields. [`PolicyBuilder::add`] checks it.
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
        if !(0.0..=1.0 + ROUNDING).contains(&self.probability) {
            return Err(format!(
                "the probability {} is not between 0 and 1",
                self.probability
            ));
        }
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
        let Some(calls) = calls else { return Ok(()) };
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
        if self.probability == 0.0 || rule.legal(state, seat, hand, taken).contains(action) {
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
                for hand in 0..=state.tokens()[calls.len()] {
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

/// The rows of one information set.
#[derive(Clone, Debug, Default)]
struct InfosetRows {
    first_row: u64,
    actions: Vec<(u8, f64)>,
}

impl InfosetRows {
    fn add(&mut self, number: u64, row: &Row) -> Result<(), String> {
        if self.actions.is_empty() {
            self.first_row = number;
        }
        if self.actions.iter().any(|&(action, _)| action == row.action) {
            return Err(format!(
                "this situation already has a row for the action {}",
                row.action
            ));
        }
        self.actions.push((row.action, row.probability));
        Ok(())
    }

    /// The chance of each action below `count`; uniform over `legal` if there were no rows.
    fn chances(&self, count: usize, legal: CallSet) -> Result<Vec<f64>, RowError> {
        let mut chances = vec![0.0; count];
        if self.actions.is_empty() {
            for action in legal.iter() {
                chances[usize::from(action)] = 1.0 / legal.len() as f64;
            }
        }
        for &(action, chance) in &self.actions {
            chances[usize::from(action)] = chance;
        }
        let sum: f64 = chances.iter().sum();
        if (sum - 1.0).abs() > ROUNDING {
            return Err(RowError {
                row: self.first_row,
                cause: format!("the probabilities of this situation add up to {sum}, not 1"),
            });
        }
        // Left alone at full precision, so that an exported policy reads back bit for bit.
        if (sum - 1.0).abs() > 1e-14 {
            normalise(&mut chances);
        }
        Ok(chances)
    }
}

/// The rows of one call sequence and of all that extend it.
#[derive(Clone, Debug, Default)]
struct NodeRows {
    by_hand: Vec<InfosetRows>,
    next: BTreeMap<u8, NodeRows>,
}

impl NodeRows {
    fn finish(mut self, rule: Calls, state: State, taken: CallSet) -> Result<Node, RowError> {
        let seat = taken.len();
        self.by_hand
            .resize(state.hands(seat), InfosetRows::default());
        let totals = usize::from(state.total()) + 1;
        let by_hand = (0..)
            .zip(&self.by_hand)
            .map(|(hand, infoset)| infoset.chances(totals, rule.legal(state, seat, hand, taken)))
            .collect::<Result<Vec<_>, _>>()?;
        let mut branches = Vec::new();
        for call in 0..=state.total() {
            let chances: Vec<f64> = by_hand.iter().map(|row| row[usize::from(call)]).collect();
            let reply = self.next.remove(&call);
            let reply = reply.map(|rows| rows.finish(rule, state, taken.with(call)));
            branches.push((call, chances, reply.transpose()?));
        }
        Ok(Node::new(branches))
    }
}

#[derive(Clone, Debug, Default)]
struct RoundRows {
    fists: [InfosetRows; crate::MAX_PLAYERS],
    opening: Option<NodeRows>,
}

/// Builds a [`Policy`] from rows in any order. A situation with no rows is played uniformly.
///
/// ```
/// use parlor_spoof::{Decision, PolicyBuilder, Row, Rules};
///
/// let rules = Rules::new(&[1, 1])?;
/// let mut builder = PolicyBuilder::new(&rules)?;
/// builder.add(1, Row::new(rules.start, 0, Decision::Fist, 1, 1.0))?;
/// let policy = builder.finish()?;
/// assert_eq!(policy.round(rules.start).unwrap().fist_chances(0), [0.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PolicyBuilder {
    uniform: Policy,
    rounds_read: BTreeMap<State, RoundRows>,
    first_row: Option<(u64, State)>,
}

impl PolicyBuilder {
    /// Starts from uniform play under `rules`.
    pub fn new(rules: &Rules) -> Result<Self, TooLarge> {
        Ok(Self {
            uniform: Policy::uniform(rules)?,
            rounds_read: BTreeMap::new(),
            first_row: None,
        })
    }

    /// Adds a row. `number` is how errors refer to it, such as its line in a file.
    pub fn add(&mut self, number: u64, row: Row) -> Result<(), RowError> {
        let error = |cause| RowError { row: number, cause };
        row.check(self.uniform.rules.calls).map_err(error)?;
        self.first_row.get_or_insert((number, row.state));
        let round = self.rounds_read.entry(row.state).or_default();
        let infoset = match row.decision {
            Decision::Fist => &mut round.fists[row.seat],
            Decision::Call { hand, calls } => {
                let rows = calls
                    .iter()
                    .fold(round.opening.get_or_insert_default(), |rows, &call| {
                        rows.next.entry(call).or_default()
                    });
                rows.by_hand
                    .resize(row.state.hands(row.seat), InfosetRows::default());
                &mut rows.by_hand[usize::from(hand)]
            }
        };
        infoset.add(number, &row).map_err(error)
    }

    /// Checks that each decision's chances sum to 1.
    ///
    /// Rows for states that the game cannot reach are checked and dropped, so the table of a
    /// larger game serves a smaller one. A table with no other rows is for another game, and is
    /// refused.
    pub fn finish(self) -> Result<Policy, RowError> {
        let mut policy = self.uniform;
        if let Some((row, state)) = self.first_row
            && !self
                .rounds_read
                .keys()
                .any(|state| policy.rounds.contains_key(state))
        {
            let start = policy.rules.start;
            let cause = format!(
                "a game from {start} reaches neither {state} nor any other state in the table"
            );
            return Err(RowError { row, cause });
        }
        for (state, rows) in self.rounds_read {
            let fists = (state.tokens().iter().zip(&rows.fists))
                .map(|(&tokens, fist)| {
                    fist.chances(usize::from(tokens) + 1, CallSet::between(0, tokens))
                })
                .collect::<Result<_, _>>()?;
            let finish =
                |rows: NodeRows| rows.finish(policy.rules.calls, state, CallSet::default());
            let opening = rows.opening.map(finish).transpose()?;
            if let Some(round) = policy.rounds.get_mut(&state) {
                *round = RoundPolicy::new(state, fists, opening);
            }
        }
        Ok(policy)
    }
}

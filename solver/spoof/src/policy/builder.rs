//! Building a policy from the rows of a table.

use std::collections::BTreeMap;

use super::coverage::{self, Coverage, RoundCoverage};
use super::table::ROUNDING;
use super::{Decision, Node, Policy, RoundPolicy, Row, RowError};
use crate::game::GameGraph;
use crate::sums::normalise;
use crate::{CallSet, Calls, Rules, State, TooLarge};

/// Why a table is not a policy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// There are no rows.
    #[error("the policy table has no rows")]
    Empty,
    /// A situation's probabilities do not add up to 1, or no row can ever apply.
    #[error(transparent)]
    Row(#[from] RowError),
}

/// The rows of one information set.
#[derive(Clone, Debug, Default)]
pub(super) struct InfosetRows {
    first_row: u64,
    actions: Vec<(u8, f64)>,
}

impl InfosetRows {
    pub fn len(&self) -> usize {
        self.actions.len()
    }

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
        let chance = match row.probability > 0.0 {
            true => row.probability,
            false => 0.0,
        };
        self.actions.push((row.action, chance));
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
        for chance in &mut chances {
            *chance = chance.min(1.0);
        }
        Ok(chances)
    }
}

/// The rows of one call sequence and of all that extend it.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeRows {
    /// Empty if only longer sequences have rows.
    pub by_hand: Vec<InfosetRows>,
    pub next: BTreeMap<u8, NodeRows>,
}

impl NodeRows {
    fn finish(&self, rule: Calls, state: State, taken: CallSet) -> Result<Node, RowError> {
        let (seat, no_rows) = (taken.len(), InfosetRows::default());
        let totals = usize::from(state.total()) + 1;
        let by_hand = (0..=state.tokens()[seat])
            .map(|hand| {
                let infoset = self.by_hand.get(usize::from(hand)).unwrap_or(&no_rows);
                infoset.chances(totals, rule.legal(state, seat, hand, taken))
            })
            .collect::<Result<Vec<_>, _>>()?;
        let mut branches = Vec::new();
        for call in 0..=state.total() {
            let chances: Vec<f64> = by_hand.iter().map(|row| row[usize::from(call)]).collect();
            let reply = self.next.get(&call);
            let reply = reply.map(|rows| rows.finish(rule, state, taken.with(call)));
            branches.push((call, chances, reply.transpose()?));
        }
        Ok(Node::new(branches))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct RoundRows {
    pub fists: [InfosetRows; crate::MAX_PLAYERS],
    pub opening: Option<NodeRows>,
}

impl RoundRows {
    fn finish(&self, rule: Calls, state: State) -> Result<RoundPolicy, RowError> {
        let fists = (state.tokens().iter().zip(&self.fists).enumerate())
            .map(|(seat, (&tokens, fist))| {
                fist.chances(usize::from(tokens) + 1, state.legal_fists(seat))
            })
            .collect::<Result<_, _>>()?;
        let finish = |rows: &NodeRows| rows.finish(rule, state, CallSet::default());
        let opening = self.opening.as_ref().map(finish).transpose()?;
        Ok(RoundPolicy::new(state, fists, opening))
    }
}

/// Builds a [`Policy`] from rows in any order. A situation with no rows is played uniformly.
///
/// ```
/// use parlor_spoof::{Decision, PolicyBuilder, Row, Rules};
///
/// let rules = Rules::new(&[1, 1])?;
/// let mut builder = PolicyBuilder::new(&rules)?;
/// builder.add(1, Row::new(rules.start, 0, Decision::Fist, 1, 1.0))?;
/// let (policy, coverage) = builder.finish_with_coverage()?;
/// assert_eq!((coverage.situations_given, coverage.situations_filled), (1, 9));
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
    /// refused. With no rows at all the policy is uniform.
    pub fn finish(self) -> Result<Policy, RowError> {
        self.build(|_, _| ())
    }

    /// Like [`finish`](Self::finish), for a table that someone else wrote: it refuses one with no
    /// rows, and says how much of the game is left to uniform play.
    pub fn finish_with_coverage(self) -> Result<(Policy, Coverage), TableError> {
        if self.first_row.is_none() {
            return Err(TableError::Empty);
        }
        let mut rounds = BTreeMap::new();
        let policy = self.build(|rows, round| {
            rounds.insert(round.state(), RoundCoverage::new(rows, round));
        })?;
        let game = GameGraph::new(policy.rules()).expect("`new` checked the game's size");
        Ok((policy, coverage::of_game(&game, rounds)))
    }

    /// `inspect` sees the rows and the play of each state in the table, reachable or not.
    fn build(self, mut inspect: impl FnMut(&RoundRows, &RoundPolicy)) -> Result<Policy, RowError> {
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
            let round = rows.finish(policy.rules.calls, state)?;
            inspect(&rows, &round);
            if let Some(uniform) = policy.rounds.get_mut(&state) {
                *uniform = round;
            }
        }
        Ok(policy)
    }
}

//! A player's empirical policy and habits, estimated from the games that it played.

mod tells;

use std::collections::BTreeMap;

use parlor_spoof::{Decision, Policy, PolicyBuilder, Row, Rules, State, TooLarge};

use crate::{Game, Round};
pub use tells::Tell;
pub(crate) use tells::Tells;

/// The state and position, and for a call the hand and the calls heard.
type Situation = (State, usize, Option<(u8, Vec<u8>)>);

/// Counts one player's moves over some games, to estimate its policy and find its habits.
#[derive(Clone, Debug)]
pub struct EmpiricalPolicy {
    rules: Rules,
    /// How often each action was taken.
    counts: BTreeMap<Situation, BTreeMap<u8, u64>>,
    tells: Tells,
    rounds: u64,
}

/// Why the moves watched do not make a policy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EmpiricalPolicyError {
    /// The game is too large for a policy.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A move was made in this state that the rules do not allow, or they never reach the state.
    #[error("a move watched in the state {0} belongs to a game under other rules")]
    OtherRules(State),
}

impl EmpiricalPolicy {
    /// For games under `rules`.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            counts: BTreeMap::new(),
            tells: Tells::default(),
            rounds: 0,
        }
    }

    /// Watches `seat` in `game`. Games should come in the order played.
    pub fn watch(&mut self, game: &Game, seat: usize) {
        // After a forfeit the moves are a stand-in's.
        let forfeit = game.forfeits.iter().find(|it| it.seat == seat);
        for round in game
            .rounds
            .iter()
            .take(forfeit.map_or(usize::MAX, |it| it.round as usize))
        {
            if let Some(position) = round.position(seat) {
                self.count(round, position);
                self.tells.add(round, position, self.rules.calls);
            }
        }
    }

    fn count(&mut self, round: &Round, position: usize) {
        let hand = round.hands[position];
        let known = Some((hand, round.calls[..position].to_vec()));
        for (known, action) in [(None, hand), (known, round.calls[position])] {
            let counts = self
                .counts
                .entry((round.state(), position, known))
                .or_default();
            *counts.entry(action).or_default() += 1;
        }
        self.rounds += 1;
    }

    /// The rounds watched.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The frequencies seen, as a policy. It is uniform in situations that never arose, and leaves
    /// out what depends on earlier rounds, which [`tells`](Self::tells) looks for.
    ///
    /// It is an error if any move watched is impossible under the rules given to
    /// [`new`](Self::new).
    pub fn try_policy(&self) -> Result<Policy, EmpiricalPolicyError> {
        match self.estimate()? {
            (policy, None) => Ok(policy),
            (_, Some(state)) => Err(EmpiricalPolicyError::OtherRules(state)),
        }
    }

    /// Like [`try_policy`](Self::try_policy), but moves that are impossible under the rules are
    /// left out, and the frequencies are those of the other moves.
    pub fn policy(&self) -> Result<Policy, TooLarge> {
        Ok(self.estimate()?.0)
    }

    /// The frequencies of the possible moves, and the state of the first impossible one.
    fn estimate(&self) -> Result<(Policy, Option<State>), TooLarge> {
        let uniform = Policy::uniform(&self.rules)?;
        let (mut builder, mut has_rows, mut impossible) =
            (PolicyBuilder::new(&self.rules)?, false, None);
        for (&(state, position, ref known), counts) in &self.counts {
            let (decision, legal) = match *known {
                None => (Decision::Fist, state.legal_fists(position)),
                Some((hand, ref calls)) => (
                    Decision::Call { hand, calls },
                    self.rules
                        .calls
                        .legal(state, position, hand, calls.iter().copied().collect()),
                ),
            };
            let mut possible = counts.clone();
            possible.retain(|&action, _| uniform.round(state).is_some() && legal.contains(action));
            if possible.len() < counts.len() {
                impossible.get_or_insert(state);
            }
            let sum: u64 = possible.values().sum();
            for (action, count) in possible {
                let row = Row::new(state, position, decision, action, count as f64 / sum as f64);
                builder
                    .add(0, row)
                    .expect("the move is legal, and has one row");
                has_rows = true;
            }
        }
        let policy = match has_rows {
            true => builder
                .finish()
                .expect("the frequencies sum to 1, in reachable states"),
            false => uniform,
        };
        Ok((policy, impossible))
    }

    /// The habits that were seen too often to be chance, the most significant first.
    pub fn tells(&self) -> Vec<Tell> {
        self.tells.significant()
    }
}

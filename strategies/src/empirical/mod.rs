//! A player's empirical policy and habits, estimated from the games that it played.

mod tells;

use std::collections::BTreeMap;

use parlor_spoof::{Decision, Policy, PolicyBuilder, Row, Rules, State, TooLarge};

use crate::{Game, Round};
pub use tells::Tell;
use tells::Tells;

/// The state and position, and for a call the hand and the calls heard.
type Situation = (State, usize, Option<(u8, Vec<u8>)>);

/// Counts one player's moves over some games, to estimate its policy and find its habits.
#[derive(Clone)]
pub struct EmpiricalPolicy {
    rules: Rules,
    /// How often each action was taken.
    counts: BTreeMap<Situation, BTreeMap<u8, u64>>,
    tells: Tells,
    rounds: u64,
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
        for round in &game.rounds {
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
    pub fn policy(&self) -> Result<Policy, TooLarge> {
        let mut builder = PolicyBuilder::new(&self.rules)?;
        for ((state, position, known), counts) in &self.counts {
            let decision = (known.as_ref()).map_or(Decision::Fist, |(hand, calls)| {
                Decision::Call { hand: *hand, calls }
            });
            let sum: u64 = counts.values().sum();
            for (&action, &count) in counts {
                let row = Row::new(
                    *state,
                    *position,
                    decision,
                    action,
                    count as f64 / sum as f64,
                );
                // Only a game under other rules can have a row that is refused. It is left out.
                _ = builder.add(0, row);
            }
        }
        builder.finish().or_else(|_| Policy::uniform(&self.rules))
    }

    /// The habits that were seen too often to be chance, the most significant first.
    pub fn tells(&self) -> Vec<Tell> {
        self.tells.significant()
    }
}

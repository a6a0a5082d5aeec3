//! One table of bots, which keep their memories from game to game.

mod game;
mod policy_simulator;
pub(crate) mod referee;

use std::fmt;

use parlor_spoof::Rules;

use crate::{Entrant, Tournament, TournamentError};
pub use game::{Forfeit, Game, Round};
pub(crate) use policy_simulator::PolicySimulator;
use referee::{Outcome, Player, Referee};

/// Bots in their seats, for playing one game at a time.
pub struct Table {
    pub(crate) referee: Referee,
    /// By seat.
    pub(crate) players: Vec<Player>,
    games: usize,
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("rules", &self.referee.rules)
            .field("games", &self.games)
            .finish_non_exhaustive()
    }
}

impl Table {
    /// Seats a fresh bot of each entrant, in order. There must be one for each seat.
    pub fn new(rules: Rules, entrants: &[Entrant], seed: u64) -> Result<Self, TournamentError> {
        if entrants.len() != rules.start.players() {
            return Err(TournamentError::Seats {
                seats: rules.start.players(),
                bots: entrants.len(),
            });
        }
        entrants
            .iter()
            .try_for_each(|entrant| entrant.check(&rules))?;
        Ok(Self::seat(rules, entrants.iter(), [seed, 0, 0, 0]))
    }

    /// Plays the next game. Seat 0 opens the first, and the opening moves left with each.
    pub fn play(&mut self) -> Game {
        let mut rounds = Vec::new();
        let outcome = self.play_from(self.games % self.size(), |round| rounds.push(*round));
        self.games += 1;
        Game::new(0, self.identities().collect(), rounds, outcome)
    }

    pub(crate) fn seat<'a>(
        rules: Rules,
        entrants: impl Iterator<Item = &'a Entrant>,
        key: [u64; 4],
    ) -> Self {
        let player =
            |(identity, entrant): (usize, &Entrant)| Player::new((entrant.make)(), identity, key);
        Self {
            referee: Referee::new(rules, Tournament::DEFAULT_MAX_ROUNDS),
            players: entrants.enumerate().map(player).collect(),
            games: 0,
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.players.len()
    }

    /// Who is in each seat, numbered as they were first seated.
    pub(crate) fn identities(&self) -> impl Iterator<Item = usize> {
        self.players.iter().map(|player| player.identity)
    }

    /// Moves the players so that [`identities`](Self::identities) gives `order`.
    pub(crate) fn reseat(&mut self, order: &[usize]) {
        let seat = |player: &Player| order.iter().position(|&other| other == player.identity);
        self.players.sort_by_key(seat);
    }

    pub(crate) fn play_from(&mut self, opener: usize, watch: impl FnMut(&Round)) -> Outcome {
        self.referee.play(&mut self.players, opener, watch)
    }
}

//! One game of Spoof, stepped a move at a time, as learning environments need it.
//!
//! The players hide in calling order and then call in that order. A *player* is a fixed place at the
//! table, and player 0 opens the first round.

use parlor_spoof::{CallSet, MAX_SEATS, Rules, SeatOutcome, State};
use serde::Serialize;

use super::situation::Situation;
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Episode {
    rules: Rules,
    rounds_left: u64,
    state: State,
    /// In calling order.
    players: [u8; MAX_SEATS],
    /// This round's hands, and then its calls.
    moves: [u8; 2 * MAX_SEATS],
    made: usize,
    /// By player, once its game has ended.
    values: [Option<f64>; MAX_SEATS],
    is_finished: bool,
}

/// A round whose fists have opened. Its lists are in calling order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reveal {
    pub players: Vec<u8>,
    pub hands: Vec<u8>,
    pub calls: Vec<u8>,
    pub winner: Option<u8>,
}

impl Episode {
    /// After `max_rounds` the game is cut off, and is worth 0 to all who are still in it.
    pub fn new(rules: Rules, max_rounds: u64) -> Self {
        Self {
            rules,
            rounds_left: max_rounds,
            state: rules.start,
            players: std::array::from_fn(|player| player as u8),
            moves: [0; 2 * MAX_SEATS],
            made: 0,
            values: [None; MAX_SEATS],
            is_finished: false,
        }
    }

    /// Whether the rounds ran out before the game ended.
    pub fn is_truncated(&self) -> bool {
        !self.is_finished && self.rounds_left == 0
    }

    pub fn is_over(&self) -> bool {
        self.is_finished || self.rounds_left == 0
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// The players who are still in, in calling order.
    pub fn order(&self) -> &[u8] {
        &self.players[..if self.is_finished {
            0
        } else {
            self.state.players()
        }]
    }

    /// By player. One who is still in, or was cut off, has none.
    pub fn values(&self) -> &[Option<f64>] {
        &self.values[..self.rules.start.players()]
    }

    /// Who is to move.
    pub fn player(&self) -> Option<usize> {
        (!self.is_over()).then(|| self.players[self.made % self.state.players()].into())
    }

    fn hands_and_calls(&self) -> (&[u8], &[u8]) {
        self.moves[..self.made].split_at(self.made.min(self.state.players()))
    }

    /// All that `player` knows of this round, unless it is out.
    pub fn situation(&self, player: usize) -> Option<Situation> {
        let seat = self
            .order()
            .iter()
            .position(|&it| usize::from(it) == player)?;
        let (hands, calls) = self.hands_and_calls();
        Some(Situation::new(
            self.state,
            seat,
            hands.get(seat).copied(),
            calls,
        ))
    }

    /// The actions of the player who is to move.
    pub fn legal(&self) -> CallSet {
        let situation = self.player().and_then(|it| self.situation(it));
        situation
            .map(|it| it.legal(&self.rules))
            .unwrap_or_default()
    }

    /// `action` as a move, if it is legal.
    pub fn check(&self, action: i64) -> Result<u8> {
        let legal = self.legal();
        let refusal = || match self.player() {
            None => Error::request("the game is over"),
            Some(player) => {
                let verb = if self.made < self.state.players() {
                    "hide"
                } else {
                    "call"
                };
                Error::Request(format!(
                    "player {player} may {verb} one of {legal}, not {action}"
                ))
            }
        };
        (u8::try_from(action).ok().filter(|&it| legal.contains(it))).ok_or_else(refusal)
    }

    /// Makes a move that has been [checked](Self::check). If that ends a round, `reveal` sees the
    /// round's players, hands and calls, and its winner.
    pub fn play(&mut self, action: u8, reveal: impl FnOnce(&[u8], &[u8], &[u8], Option<u8>)) {
        self.moves[self.made] = action;
        self.made += 1;
        if self.made < 2 * self.state.players() {
            return;
        }
        let ((hands, calls), players) = (self.hands_and_calls(), self.players);
        let total = hands.iter().sum::<u8>();
        let winner = calls.iter().position(|&call| call == total);
        reveal(self.order(), hands, calls, winner.map(|seat| players[seat]));
        let transition = self.rules.after_round(self.state, winner);
        for (seat, &player) in players[..self.state.players()].iter().enumerate() {
            match transition.seat_outcome(seat) {
                SeatOutcome::Done(value) => self.values[usize::from(player)] = Some(value),
                SeatOutcome::Seat(next) => self.players[next] = player,
            }
        }
        (self.made, self.rounds_left) = (0, self.rounds_left - 1);
        self.is_finished = transition.next().is_none();
        self.state = transition.next().unwrap_or(self.state);
    }

    /// Like [`play`](Self::play), for any number.
    pub fn try_play(&mut self, action: i64) -> Result<Option<Reveal>> {
        let mut round = None;
        self.play(self.check(action)?, |players, hands, calls, winner| {
            let [players, hands, calls] = [players, hands, calls].map(<[u8]>::to_vec);
            round = Some(Reveal {
                players,
                hands,
                calls,
                winner,
            });
        });
        Ok(round)
    }

    /// From the start of a round, moves that lead to `situation`, if any do. The other players
    /// hide as little as they can, or with `most` as much.
    pub fn moves_to(&self, situation: &Situation, most: bool) -> Option<Vec<u8>> {
        let (state, calls) = (self.state, situation.calls());
        let hand = |seat: usize| {
            let allows = |&hand: &u8| {
                let legal = self
                    .rules
                    .calls
                    .legal(state, seat, hand, CallSet::default());
                calls.get(seat).is_none_or(|&call| legal.contains(call))
            };
            let mut hands = state.legal_fists(seat).iter().filter(allows);
            match situation.hand {
                Some(own) if seat == situation.seat() => Some(own),
                _ if most => hands.last(),
                _ => hands.next(),
            }
        };
        let hiders = situation.hand.map_or(situation.seat(), |_| state.players());
        let calls = calls.iter().copied().map(Some);
        (0..hiders).map(hand).chain(calls).collect()
    }

    /// For each way that this round can end, moves that end it so.
    pub fn endings(&self) -> Vec<Vec<u8>> {
        let mut found = vec![None; self.state.players() + 1];
        self.find_endings(&mut found);
        found.into_iter().flatten().collect()
    }

    /// `found` is by the winner's seat, with a draw last.
    fn find_endings(&self, found: &mut [Option<Vec<u8>>]) {
        for action in self.legal().iter() {
            if found.iter().all(Option::is_some) {
                return;
            }
            let mut next = self.clone();
            next.play(action, |players, hands, calls, winner| {
                let seat = players.iter().position(|&it| Some(it) == winner);
                found[seat.unwrap_or(players.len())].get_or_insert_with(|| [hands, calls].concat());
            });
            if next.made > 0 {
                next.find_endings(found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use parlor_strategies::{Entrant, Table};

    use super::*;

    #[test]
    fn an_episode_agrees_with_the_referee() {
        let games = [
            "3-3",
            "2-1-3* next",
            "2-2-2-2 last-loses winner",
            "3-3-3 last-loses next possible leave",
            "1-2-1 single-round",
        ];
        for (seed, text) in (0..200).zip(games.iter().cycle()) {
            let rules: Rules = text.parse().unwrap();
            let bots = vec![Entrant::built_in("random", &rules).unwrap(); rules.start.players()];
            let game = Table::new(rules, &bots, seed).unwrap().play();
            let mut episode = Episode::new(rules, u64::MAX);
            for round in &game.rounds {
                assert_eq!(episode.state(), round.state());
                let moves = round.hands().iter().chain(round.calls());
                let mut reveal = None;
                for (&action, &seat) in moves.zip(round.seats().iter().cycle()) {
                    assert_eq!(episode.player(), Some(seat));
                    reveal = episode.try_play(action.into()).unwrap();
                }
                assert_eq!(reveal.unwrap().winner.map(usize::from), round.winner());
            }
            assert!(episode.is_over() && !episode.is_truncated());
            assert!(episode.values().iter().flatten().eq(&game.values));
        }
    }
}

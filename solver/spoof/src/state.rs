//! The tokens at the table when a round begins.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

/// The most players at a table.
pub const MAX_PLAYERS: usize = 6;
/// The most tokens that one player may hold.
pub const MAX_TOKENS: u8 = 20;
/// The most tokens in play, so that a set of calls fits a machine word.
pub const MAX_TOTAL: u8 = 60;

/// One number for each seat, in calling order. Entries past the last seat are 0.
pub(crate) type BySeat = [f64; MAX_PLAYERS];

/// The tokens of the players still in, in calling order from the opener. Written like `3-2-3`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    players: u8,
    tokens: [u8; MAX_PLAYERS],
}

/// Why a list of token counts is not a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// Too few or too many players.
    #[error("a table has 2 to {MAX_PLAYERS} players, not {0}")]
    Players(usize),
    /// A player with no tokens, or too many.
    #[error("a player holds 1 to {MAX_TOKENS} tokens, not {0}")]
    Tokens(u8),
    /// Too many tokens in all.
    #[error("at most {MAX_TOTAL} tokens can be in play, not {0}")]
    Total(usize),
    /// Text that is not counts joined by hyphens.
    #[error("{0:?} is not a list of token counts like 3-2-3")]
    Syntax(String),
}

impl State {
    /// Checks `tokens`, given in calling order.
    pub fn new(tokens: &[u8]) -> Result<Self, StateError> {
        if !(2..=MAX_PLAYERS).contains(&tokens.len()) {
            return Err(StateError::Players(tokens.len()));
        }
        if let Some(&count) = tokens.iter().find(|n| !(1..=MAX_TOKENS).contains(n)) {
            return Err(StateError::Tokens(count));
        }
        let total = tokens.iter().map(|&count| usize::from(count)).sum();
        if total > usize::from(MAX_TOTAL) {
            return Err(StateError::Total(total));
        }
        let counts = std::array::from_fn(|seat| *tokens.get(seat).unwrap_or(&0));
        Ok(Self::from_counts(counts, tokens.len()))
    }

    /// For counts that come from a valid state by losing tokens or players, padded with 0.
    #[inline]
    pub(crate) fn from_counts(tokens: [u8; MAX_PLAYERS], players: usize) -> Self {
        Self {
            players: players as u8,
            tokens,
        }
    }

    /// Each seat's tokens, opener first.
    #[inline]
    pub fn tokens(&self) -> &[u8] {
        &self.tokens[..self.players()]
    }

    /// How many players are still in.
    #[inline]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    /// The tokens in play, which is also the highest call.
    #[inline]
    pub fn total(&self) -> u8 {
        self.tokens.iter().sum()
    }

    /// How many different hands `seat` can hold.
    #[inline]
    pub(crate) fn hands(&self, seat: usize) -> usize {
        usize::from(self.tokens[seat]) + 1
    }
}

/// Hashes a single word, for speed: a bot looks its state up at every move.
impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // The number of players is implied, since only absent seats hold 0 tokens.
        hasher.write_u64((self.tokens.iter()).fold(0, |word, &count| word << 8 | u64::from(count)));
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<String> = self.tokens().iter().map(u8::to_string).collect();
        f.pad(&counts.join("-"))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for State {
    type Err = StateError;

    fn from_str(text: &str) -> Result<Self, StateError> {
        let tokens: Result<Vec<u8>, _> = text.split('-').map(|n| n.trim().parse()).collect();
        Self::new(&tokens.map_err(|_| StateError::Syntax(text.to_owned()))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_round_trips() {
        let state: State = "3-2-3".parse().unwrap();
        assert_eq!((state.tokens(), state.total()), (&[3, 2, 3][..], 8));
        assert_eq!(state.to_string(), "3-2-3");
    }

    #[test]
    fn impossible_tables_are_refused() {
        assert_eq!(State::new(&[3]), Err(StateError::Players(1)));
        assert_eq!(State::new(&[1; 7]), Err(StateError::Players(7)));
        assert_eq!(State::new(&[3, 0]), Err(StateError::Tokens(0)));
        assert_eq!(State::new(&[20; 4]), Err(StateError::Total(80)));
        assert!(matches!("3-x".parse::<State>(), Err(StateError::Syntax(_))));
    }
}

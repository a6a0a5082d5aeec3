//! The tokens at the table when a round begins.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::CallSet;

/// The most players in a game that is solved or evaluated, or that has a policy.
pub const MAX_PLAYERS: usize = 6;
/// The most players at a table.
pub const MAX_SEATS: usize = 12;
/// The most tokens that one player may hold.
pub const MAX_TOKENS: u8 = 20;
/// The most tokens in play, so that a set of calls fits a machine word.
pub const MAX_TOTAL: u8 = 60;

/// One number for each seat, in calling order. Entries past the last seat are 0.
pub(crate) type BySeat = [f64; MAX_PLAYERS];

/// The tokens of the players still in, in calling order from the opener. Written like `3-2-3`.
///
/// A star, as in `3-3*`, marks a first round in which no fist may be empty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    players: u8,
    tokens: [u8; MAX_SEATS],
    total: u8,
    is_starred: bool,
}

/// Why a list of token counts is not a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// Too few or too many players.
    #[error("a table has 2 to {MAX_SEATS} players, not {0}")]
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
        if !(2..=MAX_SEATS).contains(&tokens.len()) {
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
    pub(crate) fn from_counts(tokens: [u8; MAX_SEATS], players: usize) -> Self {
        Self {
            players: players as u8,
            tokens,
            total: tokens.iter().sum(),
            is_starred: false,
        }
    }

    /// The same tokens, with or without the star that forbids an empty fist.
    #[must_use]
    pub fn starred(self, is_starred: bool) -> Self {
        Self { is_starred, ..self }
    }

    /// Whether an empty fist is forbidden.
    #[inline]
    pub fn is_starred(&self) -> bool {
        self.is_starred
    }

    /// The numbers of tokens that `seat` may hide. Empty if it is not at the table.
    #[inline]
    pub fn legal_fists(&self, seat: usize) -> CallSet {
        let up_to = |&tokens: &u8| CallSet::between(self.is_starred.into(), tokens);
        self.tokens().get(seat).map(up_to).unwrap_or_default()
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
        self.total
    }

    /// The length of a list with an entry for each hand of `seat`, counting an empty one.
    #[inline]
    pub(crate) fn hands(&self, seat: usize) -> usize {
        usize::from(self.tokens[seat]) + 1
    }
}

/// Hashes a single word, for speed: a bot looks its state up at every move.
impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let pack = |word, &count: &u8| word << 5 | u64::from(count);
        hasher.write_u64(self.tokens().iter().fold(self.is_starred.into(), pack));
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<String> = self.tokens().iter().map(u8::to_string).collect();
        f.pad(&(counts.join("-") + if self.is_starred { "*" } else { "" }))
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
        let starred = text.trim_end().strip_suffix('*');
        let counts = starred.unwrap_or(text).split('-');
        let tokens: Result<Vec<u8>, _> = counts.map(|n| n.trim().parse()).collect();
        let state = Self::new(&tokens.map_err(|_| StateError::Syntax(text.to_owned()))?)?;
        Ok(state.starred(starred.is_some()))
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
        let first: State = "3-2-3*".parse().unwrap();
        assert_eq!(
            (first, &*first.to_string()),
            (state.starred(true), "3-2-3*")
        );
        assert_eq!(first.legal_fists(1).to_string(), "{1, 2}");
    }

    #[test]
    fn impossible_tables_are_refused() {
        assert_eq!(State::new(&[3]), Err(StateError::Players(1)));
        assert_eq!(State::new(&[1; 13]), Err(StateError::Players(13)));
        assert_eq!(State::new(&[3, 0]), Err(StateError::Tokens(0)));
        assert_eq!(State::new(&[20; 4]), Err(StateError::Total(80)));
        assert!(matches!("3-x".parse::<State>(), Err(StateError::Syntax(_))));
    }
}

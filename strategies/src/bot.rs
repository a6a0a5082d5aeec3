//! What a bot is told, and what it must answer.
//!
//! Seats here are fixed places at the table, numbered leftwards. No type in this module can hold
//! another player's hand.

use parlor_spoof::{CallSet, Rules, State};

use crate::{BotRng, Fault, Round};

/// The start of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct GameStart<'a> {
    /// The rules.
    pub rules: &'a Rules,
    /// The bot's seat.
    pub seat: usize,
    /// The tokens by seat.
    pub tokens: &'a [u8],
    /// Who is in each seat. Players change seats between some games, and keep these numbers, which
    /// run from 0 to one less than the seats.
    pub identities: &'a [usize],
}

/// The table as a round begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct View<'a> {
    /// The bot's seat.
    pub seat: usize,
    /// The tokens by seat; 0 for a seat that is out.
    pub tokens: &'a [u8],
    /// The seat that calls first.
    pub opener: usize,
    /// The tokens of those still in, in calling order.
    pub state: State,
    /// The bot's place in that order, from 0.
    pub position: usize,
}

impl View<'_> {
    /// The bot's own tokens, which is the most that it can hide.
    #[inline]
    pub fn own_tokens(&self) -> u8 {
        self.tokens[self.seat]
    }

    /// What the bot may hide. That is from none to all of its tokens, except in a first round that
    /// forbids an empty fist.
    #[inline]
    pub fn legal_fists(&self) -> CallSet {
        self.state.legal_fists(self.position)
    }

    /// The seats still in, in calling order.
    #[inline]
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let seats = (self.opener..self.tokens.len()).chain(0..self.opener);
        seats.filter(|&seat| self.tokens[seat] > 0)
    }
}

/// The bot's turn to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The table.
    pub view: View<'a>,
    /// The tokens that the bot has hidden.
    pub hand: u8,
    /// The calls so far, in calling order.
    pub calls: &'a [u8],
    /// What the bot may call; never empty.
    pub legal: CallSet,
}

/// A player of Spoof.
///
/// ```
/// use parlor_strategies::{Bot, BotRng, Entrant, Fault, Turn, View};
///
/// /// Hides nothing, and calls at random.
/// struct Miser;
///
/// impl Bot for Miser {
///     fn hide(&mut self, _: &View, _: &mut BotRng) -> Result<u8, Fault> {
///         Ok(0)
///     }
///
///     fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
///         Ok(rng.one_of(turn.legal))
///     }
/// }
///
/// let entrant = Entrant::new("miser", || Miser).memoryless();
/// ```
pub trait Bot {
    /// How many tokens to hide, which must be one of [`View::legal_fists`].
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault>;

    /// Which of the legal totals to call.
    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault>;

    /// A game begins.
    fn start(&mut self, _start: &GameStart, _rng: &mut BotRng) {}

    /// A round is over.
    fn reveal(&mut self, _round: &Round) {}

    /// The game is over, with these values by seat.
    fn end(&mut self, _values: &[f64]) {}
}

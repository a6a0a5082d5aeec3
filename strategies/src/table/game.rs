//! What happened in a round and in a game, once every hand is revealed.

use parlor_spoof::{MAX_SEATS, State};

use super::referee::Outcome;
use crate::Fault;

/// A finished round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Round {
    pub(crate) state: State,
    /// The seats at the table, counting those that are out.
    pub(crate) table_size: usize,
    pub(crate) seats: [usize; MAX_SEATS],
    pub(crate) hands: [u8; MAX_SEATS],
    pub(crate) calls: [u8; MAX_SEATS],
}

impl Round {
    /// The tokens as the round began, in calling order.
    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    /// The seats that played, in calling order.
    #[inline]
    pub fn seats(&self) -> &[usize] {
        &self.seats[..self.state.players()]
    }

    /// The hands, in calling order.
    #[inline]
    pub fn hands(&self) -> &[u8] {
        &self.hands[..self.state.players()]
    }

    /// The calls, in calling order.
    #[inline]
    pub fn calls(&self) -> &[u8] {
        &self.calls[..self.state.players()]
    }

    /// The sum of the hands.
    #[inline]
    pub fn total(&self) -> u8 {
        self.hands.iter().sum()
    }

    /// The seat that called the total, if any did.
    #[inline]
    pub fn winner(&self) -> Option<usize> {
        self.winning_position().map(|position| self.seats[position])
    }

    /// Where `seat` came in the calling order, unless it was out.
    #[inline]
    pub fn position(&self, seat: usize) -> Option<usize> {
        self.seats().iter().position(|&other| other == seat)
    }

    /// A list in calling order, put in order of seats, with `None` for a seat that was out.
    pub fn by_seat(&self, in_calling_order: &[u8]) -> Vec<Option<u8>> {
        (0..self.table_size)
            .map(|seat| in_calling_order.get(self.position(seat)?).copied())
            .collect()
    }

    #[inline]
    pub(crate) fn winning_position(&self) -> Option<usize> {
        let total = self.total();
        // Branch-free, since a processor cannot predict who wins.
        let hits = (0..MAX_SEATS).fold(0u32, |hits, place| {
            hits | u32::from(self.calls[place] == total) << place
        });
        Some(hits.trailing_zeros() as usize).filter(|&place| place < self.state.players())
    }
}

/// As its state, and its seats, hands and calls in calling order.
#[cfg(feature = "serde")]
impl serde::Serialize for Round {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Round", 4)?;
        fields.serialize_field("state", &self.state)?;
        fields.serialize_field("seats", self.seats())?;
        fields.serialize_field("hands", self.hands())?;
        fields.serialize_field("calls", self.calls())?;
        fields.end()
    }
}

/// A finished game.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Game {
    /// The table's number in its tournament, from 0.
    pub table: usize,
    /// The entrant in each seat, by its place in the list of entrants.
    pub entrants: Vec<usize>,
    /// The rounds that were played to their end.
    pub rounds: Vec<Round>,
    /// The value of the game to each seat.
    pub values: Vec<f64>,
    /// The first seat that broke the rules or failed to move, and how.
    pub forfeit: Option<(usize, Fault)>,
    /// Every forfeit. Only stand-ins let a game go on to a second.
    pub forfeits: Vec<Forfeit>,
    /// The seats that were still in when the rounds ran out.
    pub unfinished: Vec<usize>,
}

impl Game {
    pub(crate) fn new(
        table: usize,
        entrants: Vec<usize>,
        rounds: Vec<Round>,
        outcome: Outcome,
    ) -> Self {
        let seats = 0..entrants.len();
        Self {
            table,
            rounds,
            values: outcome.values[seats.clone()].to_vec(),
            forfeit: (outcome.forfeits.first()).map(|it| (it.seat, it.fault.clone())),
            unfinished: seats
                .filter(|seat| outcome.unfinished >> seat & 1 == 1)
                .collect(),
            forfeits: outcome.forfeits,
            entrants,
        }
    }
}

/// A forfeit, with its round as far as that had got. The lists are by seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Forfeit {
    /// The seat that broke the rules or failed to move.
    pub seat: usize,
    /// What it did.
    pub fault: Fault,
    /// The rounds that came before.
    pub round: u64,
    /// The tokens.
    pub tokens: Vec<u8>,
    /// The seat that was to call first.
    pub opener: usize,
    /// The hands that had been hidden.
    pub hands: Vec<Option<u8>>,
    /// The calls that had been made.
    pub calls: Vec<Option<u8>>,
}

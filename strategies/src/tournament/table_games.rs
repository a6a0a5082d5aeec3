//! The games of one table, in a compact form that can be stored.

use parlor_spoof::{CallSet, Rules};
use serde::{Deserialize, Serialize};

use crate::table::referee::{Outcome, Position};
use crate::{Diagnosis, Fault, FaultKind, Forfeit, Round};

/// The characters for the numbers from 0 to 60.
const DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXY";

/// Every move at one table of a [`Contest`](crate::Contest). It can be stored with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TableGames(pub(super) Vec<Vec<StoredGame>>);

/// The place in each seat; the opener's seat; each round's hands and then its calls, in calling
/// order; and the forfeits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredGame(String, usize, String, Vec<StoredForfeit>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredForfeit {
    seat: usize,
    round: u64,
    cause: String,
    hands: Vec<Option<u8>>,
    calls: Vec<Option<u8>>,
    diagnosis: Option<Diagnosis>,
}

/// A game as the referee saw it.
#[derive(Clone)]
pub(super) struct Played {
    /// By seat.
    pub places: Vec<usize>,
    pub opener: usize,
    pub rounds: Vec<Round>,
    pub outcome: Outcome,
}

fn encoded(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|it| char::from(DIGITS[it])).collect()
}

fn decoded(text: &str) -> Option<Vec<u8>> {
    let number = |digit| DIGITS.iter().position(|&it| it == digit).map(|it| it as u8);
    text.bytes().map(number).collect()
}

impl StoredGame {
    /// A forfeit keeps its evidence unless its kind is among the `earlier` ones.
    pub fn new(played: &Played, earlier: &mut Vec<FaultKind>) -> Self {
        let moves = (played.rounds.iter()).flat_map(|it| it.hands().iter().chain(it.calls()));
        let stored = |forfeit: &Forfeit| {
            let mut diagnosis = forfeit.fault.diagnosis().cloned();
            match &mut diagnosis {
                Some(it) if earlier.contains(&it.kind) => {
                    (it.transcript, it.standard_error) = Default::default()
                }
                other => earlier.extend(other.as_ref().map(|it| it.kind)),
            }
            StoredForfeit {
                seat: forfeit.seat,
                round: forfeit.round,
                cause: forfeit.fault.to_string(),
                hands: forfeit.hands.clone(),
                calls: forfeit.calls.clone(),
                diagnosis,
            }
        };
        Self(
            encoded(played.places.iter().copied()),
            played.opener,
            encoded(moves.map(|&it| it.into())),
            played.outcome.forfeits.iter().map(stored).collect(),
        )
    }

    /// `None` if this is no game under `rules`.
    pub fn replay(&self, rules: &Rules) -> Option<Played> {
        let (Self(places, opener, moves, forfeits), size) = (self, rules.start.players());
        let places = Vec::from_iter(decoded(places)?.into_iter().map(usize::from));
        let is_seating = places.len() == size && (0..size).all(|it| places.contains(&it));
        let mut next = Some(Position::first(
            rules,
            Some(*opener).filter(|&it| is_seating && it < size)?,
        ));
        let (moves, mut rounds, mut outcome) = (decoded(moves)?, Vec::new(), Outcome::default());
        let mut moves = &moves[..];
        while let Some(position) = next {
            let (mut round, before) = (position.round(size), outcome.forfeits.len());
            for stored in forfeits.iter().filter(|it| it.round == rounds.len() as u64) {
                round
                    .position(stored.seat)
                    .filter(|_| [stored.hands.len(), stored.calls.len()] == [size; 2])?;
                let fault = Fault::new(&stored.cause);
                outcome.forfeits.push(Forfeit {
                    seat: stored.seat,
                    fault: stored
                        .diagnosis
                        .iter()
                        .cloned()
                        .fold(fault, Fault::diagnosed),
                    round: stored.round,
                    tokens: round
                        .by_seat(round.state.tokens())
                        .into_iter()
                        .map(Option::unwrap_or_default)
                        .collect(),
                    opener: round.seats[0],
                    hands: stored.hands.clone(),
                    calls: stored.calls.clone(),
                });
            }
            if moves.is_empty() {
                match outcome.forfeits.len() > before {
                    true => outcome.stop_at_forfeit(rules, &position),
                    false => outcome.run_out(&position),
                }
                break;
            }
            let (count, mut taken) = (round.state.players(), CallSet::default());
            let (hands, calls) = moves.split_off(..2 * count)?.split_at(count);
            for (place, (&hand, &call)) in hands.iter().zip(calls).enumerate() {
                let is_legal = round.state.legal_fists(place).contains(hand)
                    && rules
                        .calls
                        .legal(round.state, place, hand, taken)
                        .contains(call);
                taken = is_legal.then(|| taken.with(call))?;
                (round.hands[place], round.calls[place]) = (hand, call);
            }
            next = outcome.after(rules, &round);
            rounds.push(round);
        }
        (moves.is_empty() && outcome.forfeits.len() == forfeits.len()).then_some(Played {
            places,
            opener: *opener,
            rounds,
            outcome,
        })
    }
}

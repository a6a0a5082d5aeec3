//! What follows a round: who plays on, with what tokens, and in which seats.

use crate::{AfterDraw, AfterHit, Ending, MAX_SEATS, OnHit, Rules, State};

/// What a round's result means for one player. There can be no third case, so a match needs no
/// wildcard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum SeatOutcome {
    /// The player's game is over, with this value.
    Done(f64),
    /// The player plays the next round from this seat, counted from its opener.
    Seat(usize),
}

/// What follows a round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    next: Option<State>,
    players: u8,
    /// By seat, the next seat or else [`DONE`].
    seats: [u8; MAX_SEATS],
    /// A player who is done gets 1 if it won the round, and otherwise `share`.
    winner: Option<u8>,
    share: f64,
}

const DONE: u8 = u8::MAX;

impl Transition {
    /// The next round's state, unless the game is over.
    #[inline]
    pub fn next(&self) -> Option<State> {
        self.next
    }

    /// What becomes of the player who had `seat` in the round just played, or `None` if the round
    /// had no such seat.
    #[inline]
    pub fn outcome(&self, seat: usize) -> Option<SeatOutcome> {
        (seat < self.players.into()).then(|| self.seat_outcome(seat))
    }

    /// Like [`outcome`](Self::outcome), but a seat that was not in the round wins nothing: it gets
    /// `Done(0.0)`.
    #[inline]
    pub fn seat_outcome(&self, seat: usize) -> SeatOutcome {
        match self.seats[..self.players.into()].get(seat) {
            None => SeatOutcome::Done(0.0),
            Some(&DONE) if self.winner == Some(seat as u8) => SeatOutcome::Done(1.0),
            Some(&DONE) => SeatOutcome::Done(self.share),
            Some(&next) => SeatOutcome::Seat(next.into()),
        }
    }

    /// Another name for [`seat_outcome`](Self::seat_outcome).
    #[inline]
    pub fn fate(&self, seat: usize) -> SeatOutcome {
        self.seat_outcome(seat)
    }

    fn game_over(state: State, winner: Option<usize>) -> Self {
        Self {
            next: None,
            players: state.players() as u8,
            seats: [DONE; MAX_SEATS],
            winner: winner.map(|seat| seat as u8),
            share: f64::from(winner.is_none()) / state.players() as f64,
        }
    }

    /// Leaves the `winner` with `kept` tokens, and seats those still in from the seat `first` on.
    #[inline]
    fn reseated(state: State, winner: Option<usize>, kept: u8, first: usize) -> Self {
        let players = state.players();
        let (mut seats, mut counts, mut seated) = ([DONE; MAX_SEATS], [0; MAX_SEATS], 0);
        for step in first..first + players {
            let seat = if step < players { step } else { step - players };
            let left = if winner == Some(seat) {
                kept
            } else {
                state.tokens()[seat]
            };
            if left > 0 {
                (seats[seat], counts[seated]) = (seated as u8, left);
                seated += 1;
            }
        }
        Self {
            next: Some(State::from_counts(counts, seated)),
            players: players as u8,
            seats,
            winner: winner.map(|seat| seat as u8),
            share: 0.0,
        }
    }
}

impl Rules {
    /// What follows when the seat `winner` calls the total in `state`, or nobody does.
    ///
    /// # Panics
    /// If `winner` is not at the table.
    #[inline]
    pub fn after_round(&self, state: State, winner: Option<usize>) -> Transition {
        let Some(seat) = winner else {
            let first = usize::from(self.after_draw == AfterDraw::Next);
            return match self.single_round {
                true => Transition::game_over(state, None),
                false => Transition::reseated(state, None, 0, first),
            };
        };
        let kept = (state.tokens()[seat] - 1) * u8::from(self.on_hit == OnHit::Shed);
        let is_last = self.ending == Ending::FirstOut || state.players() == 2;
        if self.single_round || (kept == 0 && is_last) {
            return Transition::game_over(state, winner);
        }
        let first = match self.after_hit {
            AfterHit::Next => 1,
            AfterHit::Winner => seat,
        };
        Transition::reseated(state, winner, kept, first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CallSet, Calls};

    fn after(rules: Rules, winner: Option<usize>) -> (Option<String>, Vec<SeatOutcome>) {
        let transition = rules.after_round(rules.start, winner);
        let outcomes = (0..rules.start.players()).map(|seat| transition.seat_outcome(seat));
        (transition.next().map(|s| s.to_string()), outcomes.collect())
    }

    #[test]
    fn a_win_costs_a_token_and_moves_the_opener_on() {
        let (next, outcomes) = after(Rules::new(&[3, 2, 1]).unwrap(), Some(0));
        assert_eq!(next.as_deref(), Some("2-1-2"));
        assert_eq!(
            outcomes,
            [
                SeatOutcome::Seat(2),
                SeatOutcome::Seat(0),
                SeatOutcome::Seat(1)
            ]
        );
    }

    #[test]
    fn the_opening_skips_a_player_who_just_left() {
        let mut rules = Rules::new(&[3, 1, 2]).unwrap();
        assert_eq!(after(rules, Some(1)).0, None);
        rules.ending = Ending::LastLoses;
        let (next, outcomes) = after(rules, Some(1));
        assert_eq!(next.as_deref(), Some("2-3"));
        assert_eq!(
            outcomes,
            [
                SeatOutcome::Seat(1),
                SeatOutcome::Done(1.0),
                SeatOutcome::Seat(0)
            ]
        );
    }

    #[test]
    fn a_seat_that_is_not_at_the_table_has_no_outcome_and_no_calls() {
        let mut rules = Rules::new(&[2, 1]).unwrap();
        for single_round in [false, true] {
            rules.single_round = single_round;
            for winner in [None, Some(0), Some(1)] {
                let transition = rules.after_round(rules.start, winner);
                assert_eq!(transition.outcome(1), Some(transition.fate(1)));
                for seat in [2, 5, 6, usize::MAX] {
                    assert_eq!(transition.outcome(seat), None);
                    assert_eq!(transition.seat_outcome(seat), SeatOutcome::Done(0.0));
                }
            }
        }
        for (seat, hand) in [(2, 0), (9, 0), (1, 2)] {
            let legal = Calls::Any.legal(rules.start, seat, hand, CallSet::default());
            assert!(legal.is_empty());
        }
    }

    #[test]
    fn the_pub_rules_put_a_winner_out_and_may_let_it_open() {
        use SeatOutcome::{Done, Seat};
        let after = |rules: &str, winner| after(rules.parse().unwrap(), winner);
        let state = |text: &str| Some(text.to_owned());
        assert_eq!(
            after("3-2-1 leave last-loses", Some(1)),
            (state("1-3"), vec![Seat(1), Done(1.0), Seat(0)])
        );
        assert_eq!(
            after("3-2-1 leave", Some(0)),
            (None, vec![Done(1.0), Done(0.0), Done(0.0)])
        );
        assert_eq!(after("3-2-1 winner", Some(0)).0, state("2-2-1"));
        assert_eq!(after("3-2-1 winner last-loses", Some(2)).0, state("3-2"));
        assert_eq!(after("3-2*", None).0, state("3-2"));
        assert_eq!(after("3-2* next", Some(0)).0, state("2-2"));
    }

    #[test]
    fn draws_follow_the_options() {
        let mut rules = Rules::new(&[3, 1]).unwrap();
        assert_eq!(after(rules, None).0.as_deref(), Some("3-1"));
        rules.after_draw = AfterDraw::Next;
        assert_eq!(after(rules, None).0.as_deref(), Some("1-3"));
        rules.single_round = true;
        assert_eq!(after(rules, None), (None, vec![SeatOutcome::Done(0.5); 2]));
    }

    #[test]
    fn possible_calls_depend_on_the_hand() {
        let state = State::new(&[3, 2]).unwrap();
        let taken = CallSet::default().with(2);
        let legal = |calls: Calls| calls.legal(state, 1, 1, taken).iter().collect::<Vec<_>>();
        assert_eq!(legal(Calls::Any), [0, 1, 3, 4, 5]);
        assert_eq!(legal(Calls::Possible), [1, 3, 4]);
    }
}

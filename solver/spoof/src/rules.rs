//! The rules of the game: which calls are legal, and what follows a round.

use std::fmt;
use std::str::FromStr;

use crate::{CallSet, MAX_PLAYERS, State, StateError};

/// A word that names none of a setting's choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not one of {}", choices.join(", "))]
pub struct UnknownName {
    pub(crate) found: String,
    pub(crate) choices: Vec<&'static str>,
}

/// Defines a setting whose choices have names that are printed and parsed. The first is the
/// default.
macro_rules! named_choices {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$choice_doc:meta])* $choice:ident = $text:literal,)+ }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$choice_doc])* $choice,)+ }

        impl $name {
            /// Every choice, the default first.
            pub const ALL: &[Self] = &[$(Self::$choice),+];

            /// The choice's name on the command line and in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$choice => $text,)+ }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let is_named = |choice: &Self| choice.name().eq_ignore_ascii_case(text);
                Self::ALL.iter().copied().find(is_named).ok_or_else(|| $crate::UnknownName {
                    found: text.to_owned(),
                    choices: vec![$($text),+],
                })
            }
        }
    };
}
pub(crate) use named_choices;

named_choices! {
    /// How the game ends.
    Ending {
        /// The first player with no tokens wins. A value is a chance of winning.
        FirstOut = "first-out",
        /// Players leave as they run out, and the last loses. A value is a chance of getting out.
        LastLoses = "last-loses",
    }
}

named_choices! {
    /// Who opens after a round that nobody won.
    AfterDraw {
        /// The same player.
        Same = "same",
        /// The next player to the left.
        Next = "next",
    }
}

named_choices! {
    /// Which of the totals not yet called a player may call.
    Calls {
        /// Any of them.
        Any = "any",
        /// Only those that the caller's own hand leaves possible.
        Possible = "possible",
    }
}

impl Calls {
    /// What `seat` may call holding `hand`, once the totals in `taken` are gone.
    ///
    /// The set is empty if `seat` is not at the table or cannot hold `hand`. In a real round it
    /// never is: the others hold a token each, so more totals are possible than there are earlier
    /// callers.
    #[inline]
    pub fn legal(self, state: State, seat: usize, hand: u8, taken: CallSet) -> CallSet {
        let tokens = state.tokens().get(seat);
        let Some(kept_back) = tokens.and_then(|tokens| tokens.checked_sub(hand)) else {
            return CallSet::default();
        };
        let allowed = match self {
            Self::Any => CallSet::between(0, state.total()),
            Self::Possible => CallSet::between(hand, state.total() - kept_back),
        };
        allowed.without(taken)
    }
}

/// A starting table and the rule options. Every value of this type is a playable game.
///
/// As text it is the state and then the options' names, in any order. Those left out take their
/// defaults.
///
/// ```
/// use parlor_spoof::{Ending, Rules};
///
/// let mut rules = Rules::new(&[3, 2, 3])?;
/// rules.ending = Ending::LastLoses;
/// assert_eq!(rules.to_string(), "3-2-3 last-loses same any");
/// assert_eq!("3-2-3 last-loses".parse(), Ok(rules));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rules {
    /// The tokens at the start, opener first.
    pub start: State,
    /// How the game ends.
    pub ending: Ending,
    /// Who opens after a drawn round.
    pub after_draw: AfterDraw,
    /// Which calls are allowed.
    pub calls: Calls,
    /// Play one round only: the right call pays 1, and a draw is shared equally.
    pub single_round: bool,
}

const SINGLE_ROUND: &str = "single-round";

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {} {}",
            self.start, self.ending, self.after_draw, self.calls
        )?;
        if self.single_round {
            write!(f, " {SINGLE_ROUND}")?;
        }
        Ok(())
    }
}

/// Why text is not [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseRulesError {
    /// The first word is not a state.
    #[error(transparent)]
    State(#[from] StateError),
    /// A later word is not an option's name, or sets an option for the second time.
    #[error("{0:?} is not a rule option, or that option is already set")]
    Option(String),
}

impl FromStr for Rules {
    type Err = ParseRulesError;

    fn from_str(text: &str) -> Result<Self, ParseRulesError> {
        let mut words = text.split_whitespace();
        let start = words.next().unwrap_or_default().parse()?;
        let (mut ending, mut after_draw, mut calls, mut single_round) = (None, None, None, false);
        for word in words {
            let is_new = if let Ok(named) = word.parse() {
                ending.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                after_draw.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                calls.replace(named).is_none()
            } else {
                word.eq_ignore_ascii_case(SINGLE_ROUND)
                    && !std::mem::replace(&mut single_round, true)
            };
            if !is_new {
                return Err(ParseRulesError::Option(word.to_owned()));
            }
        }
        Ok(Self {
            start,
            ending: ending.unwrap_or_default(),
            after_draw: after_draw.unwrap_or_default(),
            calls: calls.unwrap_or_default(),
            single_round,
        })
    }
}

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
    players: usize,
    outcomes: [SeatOutcome; MAX_PLAYERS],
}

const NOTHING: SeatOutcome = SeatOutcome::Done(0.0);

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
        (seat < self.players).then(|| self.seat_outcome(seat))
    }

    /// Like [`outcome`](Self::outcome), but a seat that was not in the round wins nothing: it gets
    /// `Done(0.0)`.
    #[inline]
    pub fn seat_outcome(&self, seat: usize) -> SeatOutcome {
        *self.outcomes.get(seat).unwrap_or(&NOTHING)
    }

    /// Another name for [`seat_outcome`](Self::seat_outcome).
    #[inline]
    pub fn fate(&self, seat: usize) -> SeatOutcome {
        self.seat_outcome(seat)
    }

    fn game_over(players: usize, value: impl Fn(usize) -> f64) -> Self {
        Self {
            next: None,
            players,
            outcomes: std::array::from_fn(|seat| match seat < players {
                true => SeatOutcome::Done(value(seat)),
                false => NOTHING,
            }),
        }
    }
}

impl Rules {
    /// The book's rules for a table with these tokens, opener first.
    pub fn new(tokens: &[u8]) -> Result<Self, StateError> {
        Ok(Self {
            start: State::new(tokens)?,
            ending: Ending::default(),
            after_draw: AfterDraw::default(),
            calls: Calls::default(),
            single_round: false,
        })
    }

    /// Whether a game has one prize to share. Otherwise it has one loser.
    #[inline]
    pub fn has_one_winner(&self) -> bool {
        self.ending == Ending::FirstOut || self.single_round
    }

    /// What follows when the seat `winner` calls the total in `state`, or nobody does.
    ///
    /// # Panics
    /// If `winner` is not at the table.
    #[inline]
    pub fn after_round(&self, state: State, winner: Option<usize>) -> Transition {
        let players = state.players();
        let Some(winner) = winner else {
            return match self.after_draw {
                _ if self.single_round => Transition::game_over(players, |_| 1.0 / players as f64),
                AfterDraw::Same => reseat(state, None, 0),
                AfterDraw::Next => reseat(state, None, 1),
            };
        };
        let runs_out = state.tokens()[winner] == 1;
        if self.single_round || (runs_out && (self.ending == Ending::FirstOut || players == 2)) {
            return Transition::game_over(players, |seat| f64::from(seat == winner));
        }
        reseat(state, Some(winner), 1)
    }
}

/// Takes a token from `winner` and seats those still in, starting from the seat `first`.
#[inline]
fn reseat(state: State, winner: Option<usize>, first: usize) -> Transition {
    let players = state.players();
    let (mut outcomes, mut counts, mut seated) = ([NOTHING; MAX_PLAYERS], [0; MAX_PLAYERS], 0);
    for step in first..first + players {
        let seat = if step < players { step } else { step - players };
        let left = state.tokens()[seat] - u8::from(winner == Some(seat));
        if left > 0 {
            (outcomes[seat], counts[seated]) = (SeatOutcome::Seat(seated), left);
            seated += 1;
        } else {
            outcomes[seat] = SeatOutcome::Done(1.0);
        }
    }
    Transition {
        next: Some(State::from_counts(counts, seated)),
        players,
        outcomes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

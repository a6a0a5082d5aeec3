//! The rules of the game, and which calls they allow.

use std::fmt;
use std::str::FromStr;

use crate::choices::named_choices;
use crate::{CallSet, State, StateError};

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

named_choices! {
    /// What a right call does for the caller.
    OnHit {
        /// It sets one token aside.
        Shed = "shed",
        /// It is out with all its tokens, and the others keep theirs.
        Leave = "leave",
    }
}

named_choices! {
    /// Who opens after a right call.
    AfterHit {
        /// The first player still in to the left of the last opener.
        Next = "next",
        /// The winner, or if it is out the first player to its left.
        Winner = "winner",
    }
}

named_choices! {
    /// What may be hidden in a game's very first round.
    FirstFist {
        /// Any number of tokens.
        Any = "any",
        /// At least one.
        Nonempty = "nonempty",
    }
}

named_choices! {
    /// A form of the game that people play.
    Preset {
        /// The book's: shed a token, the first out wins, and a draw is played again.
        Book = "book",
        /// British pub Spoof: one right call puts you out, and the last one in pays. The opening
        /// always moves on, and no call may be impossible.
        British = "british",
        /// Brazil's porrinha: as the book's, but the opening always moves on, and no fist is empty in
        /// the first round.
        Porrinha = "porrinha",
        /// The porrinha of a course's arena for bots: the winner opens the next round, a draw moves the
        /// opening on, and the last one in loses.
        Arena = "arena",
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
/// defaults. The word `next` is that of [`AfterDraw`].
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
    /// The tokens at the start, opener first, with a star if the first fists may not be empty.
    pub start: State,
    /// How the game ends.
    pub ending: Ending,
    /// Who opens after a drawn round.
    pub after_draw: AfterDraw,
    /// Which calls are allowed.
    pub calls: Calls,
    /// Play one round only: the right call pays 1, and a draw is shared equally.
    pub single_round: bool,
    /// What a right call does.
    #[cfg_attr(feature = "serde", serde(default))]
    pub on_hit: OnHit,
    /// Who opens after a right call.
    #[cfg_attr(feature = "serde", serde(default))]
    pub after_hit: AfterHit,
}

const SINGLE_ROUND: &str = "single-round";

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {} {}",
            self.start, self.ending, self.after_draw, self.calls
        )?;
        if self.on_hit != OnHit::default() {
            write!(f, " {}", self.on_hit)?;
        }
        if self.after_hit != AfterHit::default() {
            write!(f, " {}", self.after_hit)?;
        }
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
        let (mut on_hit, mut after_hit) = (None, None);
        for word in words {
            let is_new = if let Ok(named) = word.parse() {
                ending.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                after_draw.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                calls.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                on_hit.replace(named).is_none()
            } else if let Ok(named) = word.parse() {
                after_hit.replace(named).is_none()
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
            on_hit: on_hit.unwrap_or_default(),
            after_hit: after_hit.unwrap_or_default(),
        })
    }
}

impl Rules {
    /// The book's rules for a table with these tokens, opener first.
    pub fn new(tokens: &[u8]) -> Result<Self, StateError> {
        State::new(tokens).map(Self::from_state)
    }

    fn from_state(start: State) -> Self {
        Self {
            start,
            ending: Ending::default(),
            after_draw: AfterDraw::default(),
            calls: Calls::default(),
            single_round: false,
            on_hit: OnHit::default(),
            after_hit: AfterHit::default(),
        }
    }

    /// Whether a game has one prize to share. Otherwise it has one loser.
    #[inline]
    pub fn has_one_winner(&self) -> bool {
        self.ending == Ending::FirstOut || self.single_round
    }

    /// Whether the first round's fists may be empty. That is kept as the star of
    /// [`start`](Self::start).
    pub fn first_fist(&self) -> FirstFist {
        FirstFist::ALL[usize::from(self.start.is_starred())]
    }

    /// Sets [`first_fist`](Self::first_fist).
    #[must_use]
    pub fn with_first_fist(self, first_fist: FirstFist) -> Self {
        let start = self.start.starred(first_fist == FirstFist::Nonempty);
        Self { start, ..self }
    }

    /// The same tokens and [`single_round`](Self::single_round), with the other options of `preset`.
    ///
    /// ```
    /// use parlor_spoof::{Preset, Rules};
    ///
    /// let pub_game = Rules::new(&[3; 4])?.with_preset(Preset::British);
    /// assert_eq!(pub_game.to_string(), "3-3-3-3 last-loses next possible leave");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_preset(self, preset: Preset) -> Self {
        let book = Self {
            single_round: self.single_round,
            ..Self::from_state(self.start.starred(false))
        };
        let after_draw = AfterDraw::Next;
        match preset {
            Preset::Book => book,
            Preset::British => Self {
                on_hit: OnHit::Leave,
                ending: Ending::LastLoses,
                calls: Calls::Possible,
                after_draw,
                ..book
            },
            Preset::Arena => Self {
                after_hit: AfterHit::Winner,
                ending: Ending::LastLoses,
                after_draw,
                ..book
            },
            Preset::Porrinha => Self { after_draw, ..book }.with_first_fist(FirstFist::Nonempty),
        }
    }

    /// The preset that has these options, if one does.
    pub fn preset(&self) -> Option<Preset> {
        (Preset::ALL.iter().copied()).find(|&preset| self.with_preset(preset) == *self)
    }

    /// Whether draws lead from `state` back to it. Otherwise a draw has a value of its own.
    pub(crate) fn repeats(&self, state: State) -> bool {
        !self.single_round && !state.is_starred()
    }
}

//! Why a bot forfeits, with the evidence.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::names::variant_names;
use crate::{Turn, View};

/// Why a bot could not move. It forfeits the game.
///
/// Faults are compared, and serialised, by their cause alone.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Fault {
    cause: String,
    #[cfg_attr(feature = "serde", serde(skip))]
    diagnosis: Option<Arc<Diagnosis>>,
}

/// What went wrong with a [`Program`](crate::Program), and what was seen of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The kind of fault.
    pub kind: FaultKind,
    /// The last lines sent (`>`) and received (`<`).
    pub transcript: Vec<String>,
    /// The end of its standard error.
    pub standard_error: String,
}

/// The ways in which a program fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Its command could not be run.
    NotStarted,
    /// It did not get to its input within the time for starting.
    SlowStart,
    /// It took too long over a move.
    Timeout,
    /// Its answer came only once its input had ended.
    NoFlush,
    /// It wrote a line that is no number.
    StrayOutput,
    /// It wrote more lines than it was asked for, so its answers are out of step.
    ExtraAnswer,
    /// It ended, or closed its output.
    Crash,
    /// It ended, and a process that it had started kept its output open.
    ExitWithChild,
    /// Its answer broke the rules.
    IllegalMove,
    /// It had failed so often in a row that it was not started again.
    GivenUp,
}

variant_names!(FaultKind {
    NotStarted = "not-started",
    SlowStart = "slow-start",
    Timeout = "timeout",
    NoFlush = "no-flush",
    StrayOutput = "stray-output",
    ExtraAnswer = "extra-answer",
    Crash = "crash",
    ExitWithChild = "exit-with-child",
    IllegalMove = "illegal-move",
    GivenUp = "given-up",
});

impl FaultKind {
    /// The likeliest fix.
    pub fn hint(self) -> &'static str {
        match self {
            Self::NotStarted => "Check the command, and that its interpreter is installed.",
            Self::SlowStart => "Load less at the start, or ask for a longer --start-timeout.",
            Self::Timeout => {
                "Answer every `hide` and `call` with one line. Look for an endless loop, or think for less long."
            }
            Self::NoFlush => {
                "Flush after each answer, as with print(n, flush=True), and read one line at a time."
            }
            Self::StrayOutput => {
                "Print only the answer, as a whole number like 2 and not 2.0. Send debugging output to standard error."
            }
            Self::ExtraAnswer => {
                "Print one line for each `hide` and `call`, and no other. Send debugging output to standard error."
            }
            Self::Crash => {
                "Look at its standard error for the cause. If there is none, check that it keeps reading after a game ends."
            }
            Self::ExitWithChild => {
                "Find why the main process ends. A process that it starts should not share its output."
            }
            Self::GivenUp => "Mend its other forfeits. In these games it was not asked to play.",
            Self::IllegalMove => "Choose from `legal`. A total can be called only once in a round.",
        }
    }
}

impl Fault {
    /// `cause` is printed after the bot's name, so it starts with a verb: "ran out of ideas".
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            diagnosis: None,
        }
    }

    /// For a program's fault, what kind it is and what was seen.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.diagnosis.as_deref()
    }

    pub(crate) fn diagnosed(self, diagnosis: Diagnosis) -> Self {
        Self {
            diagnosis: Some(Arc::new(diagnosis)),
            ..self
        }
    }

    #[cold]
    pub(crate) fn illegal_fist(view: &View, hand: i64) -> Self {
        Self::new(match hand {
            0 => "hid nothing, which is not legal in the first round".to_owned(),
            _ => format!(
                "hid {hand} tokens, holding {}, which was not legal",
                view.own_tokens()
            ),
        })
    }

    #[cold]
    pub(crate) fn illegal_call(turn: &Turn, call: i64) -> Self {
        let why = match u8::try_from(call) {
            Ok(call) if turn.calls.contains(&call) => "it had been called already",
            Ok(call) if call <= turn.view.state.total() => "its own hand rules that total out",
            _ => "there is no such total",
        };
        Self::new(format!("called {call}, which was not legal: {why}"))
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.cause == other.cause
    }
}

impl Eq for Fault {}

impl Hash for Fault {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cause.hash(state);
    }
}

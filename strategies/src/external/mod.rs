//! Bots that are other programs, spoken to in lines of JSON. `docs/writing-a-bot.md` has the
//! protocol.

mod bot;
mod check;
mod message;
mod process;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use bot::ExternalBot;
pub use check::Check;

/// A command that plays Spoof on its standard input and output.
#[derive(Clone)]
pub struct Program {
    words: Vec<String>,
    folder: Option<PathBuf>,
    move_timeout: Duration,
    running: Arc<process::Running>,
}

/// A command line that is empty or has an unclosed quote.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a command: it is empty or has an unclosed quote")]
pub struct CommandError(String);

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("words", &self.words)
            .field("folder", &self.folder)
            .field("move_timeout", &self.move_timeout)
            .finish_non_exhaustive()
    }
}

impl FromStr for Program {
    type Err = CommandError;

    fn from_str(command: &str) -> Result<Self, CommandError> {
        Self::new(command)
    }
}

impl Program {
    /// How long a move may take, unless set otherwise.
    pub const DEFAULT_MOVE_TIMEOUT: Duration = Duration::from_secs(5);

    /// `command` is split into words as a shell would, but no shell runs.
    pub fn new(command: &str) -> Result<Self, CommandError> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        Ok(Self {
            words: words.ok_or_else(|| CommandError(command.to_owned()))?,
            folder: None,
            move_timeout: Self::DEFAULT_MOVE_TIMEOUT,
            running: Arc::default(),
        })
    }

    /// Sets how long a move may take. The first includes the time that the program takes to start.
    #[must_use]
    pub fn with_move_timeout(self, move_timeout: Duration) -> Self {
        Self {
            move_timeout,
            ..self
        }
    }

    /// Sets the folder that the program runs in, which is the current one at first.
    #[must_use]
    pub fn in_folder(self, folder: &Path) -> Self {
        Self {
            folder: Some(folder.to_owned()),
            ..self
        }
    }

    /// Kills every process of this program and its clones, and lets no more start. They are killed
    /// anyway as their tables end, so this is for a caller that is about to exit early.
    pub fn shut_down(&self) {
        self.running.shut_down();
    }
}

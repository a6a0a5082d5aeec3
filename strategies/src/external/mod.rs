//! Bots that are other programs, spoken to in lines of JSON. `docs/writing-a-bot.md` has the
//! protocol.

mod bot;
mod check;
mod message;
mod pipes;
mod process;
mod session;
#[cfg(unix)]
mod watchdog;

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
    start_timeout: Option<Duration>,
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

    /// `command` is split into words as a shell would, but no shell runs it. On Windows a backslash
    /// is an ordinary character, since paths are written with it.
    pub fn new(command: &str) -> Result<Self, CommandError> {
        let words = split(command, cfg!(windows)).unwrap_or_default();
        Self::from_words(words).map_err(|_| CommandError(command.to_owned()))
    }

    /// From the program and then its arguments, which are passed to it as they are.
    pub fn from_words(words: Vec<String>) -> Result<Self, CommandError> {
        if words.is_empty() {
            return Err(CommandError(String::new()));
        }
        Ok(Self {
            words,
            start_timeout: None,
            folder: None,
            move_timeout: Self::DEFAULT_MOVE_TIMEOUT,
            running: Arc::default(),
        })
    }

    /// Sets how long a move may take.
    #[must_use]
    pub fn with_move_timeout(self, move_timeout: Duration) -> Self {
        Self {
            move_timeout,
            ..self
        }
    }

    /// Sets how long the program may take to start, which is until it reads its first question. By
    /// default that is as long as six moves.
    #[must_use]
    pub fn with_start_timeout(self, start_timeout: Duration) -> Self {
        Self {
            start_timeout: Some(start_timeout),
            ..self
        }
    }

    fn start_timeout(&self) -> Duration {
        self.start_timeout
            .unwrap_or(self.move_timeout.saturating_mul(6))
    }

    /// Sets the folder that the program runs in, which is the current one at first.
    #[must_use]
    pub fn in_folder(self, folder: &Path) -> Self {
        Self {
            folder: Some(folder.to_owned()),
            ..self
        }
    }

    /// The program and then its arguments, as they are passed to it. There is at least one.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The folder that the program runs in, and that paths among its words are relative to. `None`
    /// means the current one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Kills every process of this program and its clones, and lets no more start. They are killed
    /// anyway as their tables end, so this is for a caller that is about to exit early.
    pub fn shut_down(&self) {
        self.running.shut_down();
    }
}

/// Splits by the POSIX shell's rules for quotes. `None` if one is not closed.
fn split(command: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    if !keeps_backslashes {
        return shlex::split(command);
    }
    // No command can hold a NUL, so that hides the backslashes from `shlex`.
    let hidden = (!command.contains('\0')).then(|| command.replace('\\', "\0"))?;
    let restore = |word: &String| word.replace('\0', "\\");
    Some(shlex::split(&hidden)?.iter().map(restore).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_commands_keep_their_backslashes() {
        for (command, words) in [
            (r"bots\mine.exe", &[r"bots\mine.exe"][..]),
            (r"py \\host\a.py .\", &["py", r"\\host\a.py", r".\"]),
            (r#""C:\My bots\a" "d\" x"#, &[r"C:\My bots\a", r"d\", "x"]),
            (r#"py 'my bots\a.py' '"'"#, &["py", r"my bots\a.py", "\""]),
        ] {
            assert_eq!(split(command, true).unwrap(), words);
        }
        assert_eq!(split(r#""bots\mine.exe"#, true), None);
        assert_eq!(split("bots\0mine.exe", true), None);
    }

    #[test]
    fn elsewhere_a_backslash_escapes() {
        let words = split(r#"my\ bot "a\"b""#, false).unwrap();
        assert_eq!(words, ["my bot", "a\"b"]);
    }
}

//! The ways a command can end, which `main` turns into exit statuses.

use std::fmt;

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Answered,
    /// An item was unreadable or undecided, or a target was missed.
    Incomplete,
}

/// A command line that parsed but makes no sense.
#[derive(Debug)]
pub struct Usage(String);

impl Usage {
    pub fn error(cause: impl fmt::Display) -> anyhow::Error {
        Self(cause.to_string()).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

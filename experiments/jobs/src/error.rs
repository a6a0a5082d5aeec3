//! Why a job did not finish.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use parlor_strategies::TournamentError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request makes no sense, whatever the files hold.
    #[error("{0}")]
    Request(String),
    #[error(transparent)]
    Input(#[from] parlor_formats::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: String },
    /// A checkpoint or shard is damaged, or does not fit the others.
    #[error("{0}")]
    Stored(String),
    /// A solver or a bot could not do what was asked.
    #[error("{0}")]
    Failed(String),
    /// Whatever takes the records has failed.
    #[error(transparent)]
    Output(#[from] io::Error),
    #[error("the job was cancelled")]
    Cancelled,
}

impl Error {
    pub fn request(cause: impl Display) -> Self {
        Self::Request(cause.to_string())
    }

    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    pub(crate) fn write(path: &Path, cause: impl Display) -> Self {
        let (path, cause) = (path.to_owned(), cause.to_string());
        Self::Write { path, cause }
    }
}

impl From<TournamentError> for Error {
    fn from(error: TournamentError) -> Self {
        match error {
            TournamentError::Parts => Self::Stored(error.to_string()),
            _ => Self::request(error),
        }
    }
}

/// Refuses a request, with `cause`, unless `is_valid`.
pub(crate) fn require(is_valid: bool, cause: impl Display) -> Result<()> {
    is_valid.then_some(()).ok_or_else(|| Error::request(cause))
}

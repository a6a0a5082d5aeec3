//! Why an input could not be read, and where.

use std::sync::Arc;
use std::{fmt, io};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}{place}: {cause}")]
pub struct Error {
    pub file: String,
    pub place: Place,
    pub cause: Cause,
}

/// A part of a file. It prints as what follows the file's name, such as `, line 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    WholeFile,
    Line(u64),
    /// In GeoJSON, counted from 1.
    Feature(usize),
    /// Counted from 1.
    Page(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WholeFile => Ok(()),
            Self::Line(number) => write!(f, ", line {number}"),
            Self::Feature(number) => write!(f, ", feature {number}"),
            Self::Page(number) => write!(f, ", page {number}"),
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("there is no such file")]
    NotFound,
    #[error("{0}")]
    Io(Arc<io::Error>),
    #[error("{what} more than the limit of {megabytes} MB; --max-input-size raises it")]
    TooLarge { what: &'static str, megabytes: u64 },
    #[error("line {line} is not {encoding} text; name the encoding with --encoding")]
    Encoding { line: u64, encoding: &'static str },
    #[error(transparent)]
    Pattern(#[from] parlor_life::ParseError),
    #[error(transparent)]
    Silhouette(#[from] parlor_tangram::SilhouetteError),
    /// A text file with no pattern in it, such as a README.
    #[error(transparent)]
    Prose(parlor_life::ParseError),
    /// The contents break the rules of their format, or are of no format that is read here.
    #[error("{0}")]
    Invalid(String),
}

impl Cause {
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::Invalid(message.to_string())
    }

    pub fn at(self, file: &str, place: Place) -> Error {
        let (file, cause) = (file.to_owned(), self);
        Error { file, place, cause }
    }

    pub fn in_file(self, file: &str) -> Error {
        self.at(file, Place::WholeFile)
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            _ => Self::Io(Arc::new(error)),
        }
    }
}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for Cause {
    fn from(message: &str) -> Self {
        Self::invalid(message)
    }
}

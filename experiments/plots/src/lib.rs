#![doc = include_str!("../README.md")]
#![allow(missing_docs)]

mod charts;
mod embed;
mod heat_map;
pub mod life;
mod page;
pub mod report;
pub mod spoof;
pub mod tangram;

pub use embed::Picture;
pub use page::{Section, results_page};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("a picture could not be drawn: {0}")]
pub struct Error(String);

impl<E: std::error::Error + Send + Sync> From<plotters::prelude::DrawingAreaErrorKind<E>>
    for Error
{
    fn from(error: plotters::prelude::DrawingAreaErrorKind<E>) -> Self {
        Self(error.to_string())
    }
}

impl From<Error> for parlor_jobs::Error {
    fn from(error: Error) -> Self {
        Self::failed(error)
    }
}

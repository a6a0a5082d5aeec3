#![doc = include_str!("../README.md")]
// The manual describes the fields of records and requests, once.
#![allow(missing_docs)]

pub mod batch;
pub mod checkpoint;
mod context;
mod error;
pub mod life;
mod ordered;
pub mod report;
mod run_settings;
pub mod spoof;
pub mod store;
pub mod tangram;

pub use context::{Context, Observer};
pub use error::{Error, Result};
pub use run_settings::RunSettings;

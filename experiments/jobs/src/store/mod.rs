//! Writing files: each whole or not at all, never over an input, and in an output folder only over
//! parlor's own.

mod file;
mod folder;
mod guard;
mod ledger;
mod results;

pub use file::{AtomicFile, Destination, discard_drafts};
pub(crate) use file::{append, lock_file};
pub use folder::Folder;
pub use guard::Guard;
pub use results::ResultFiles;

/// Files that are made and not yet written, each with its name.
pub type Files = Vec<(String, Vec<u8>)>;

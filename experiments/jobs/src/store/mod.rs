//! Writing files: each whole or not at all, and in an output folder only over parlor's own.

mod file;
mod folder;

pub use file::AtomicFile;
pub use folder::Folder;

/// Files that are made and not yet written, each with its name.
pub type Files = Vec<(String, Vec<u8>)>;

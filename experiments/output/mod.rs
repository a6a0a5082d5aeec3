//! Everything that leaves the program: records, files, pages and messages.

mod files;
mod folder;
mod gallery;
mod grid;
mod page;
mod printer;
mod record;
mod terminal;

pub use files::AtomicFile;
pub use folder::Folder;
pub use gallery::{Gallery, item_stem};
pub use page::{figure, page};
pub use printer::{Format, Layout, Printer, data_file};
pub use record::{Record, printable};
pub use terminal::{progress_bar, tell};

//! Everything that leaves the program: records, files, pages and messages.

mod files;
mod page;
mod printer;
mod record;
mod terminal;

pub use files::{AtomicFile, Folder};
pub use page::{figure, html_table, page};
pub use printer::{Format, Layout, Printer, csv_text};
pub use record::Record;
pub use terminal::{progress_bar, tell};

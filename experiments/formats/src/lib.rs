#![doc = include_str!("../README.md")]
#![allow(missing_docs)]

mod archive;
mod choice;
mod error;
pub mod game_log;
mod input;
mod item;
mod number;
mod options;
pub mod patterns;
pub mod policy;
pub mod records;
pub mod settings;
pub mod silhouettes;
mod table;
mod text;
mod walk;

pub use error::{Cause, Error, Place};
pub use input::Input;
pub use item::{Item, Reader, items_in};
pub use number::{parse_count, parse_decimal};
pub use options::{DecimalMark, Notes, ReadOptions, TextEncoding};
pub use table::Table;
pub use walk::{Found, find_files, has_extension};

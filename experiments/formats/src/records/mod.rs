//! Results as JSON, as CSV, and as grids for a person to read.

mod grid;
mod write;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Map, Value};

pub use grid::{Grid, grids};
pub use write::{CsvWriter, write_json};

/// A record's fields by name, in order.
pub type Fields = Map<String, Value>;

crate::choices! {
    #[derive(Default)]
    Format {
        #[default]
        Table = "table",
        Csv = "csv",
        Json = "json",
    }
}

/// One result. The fields of its type are its fields in every format.
pub trait Record: Serialize + Default {
    /// The heading of a page of such records.
    const TITLE: &str = "";
    /// The fields of the [`summary`](Self::summary) that a person is shown, with spaces between
    /// them. Empty means all.
    const BRIEF: &str = "";

    fn columns() -> Vec<String> {
        fields(&Self::default())
            .into_iter()
            .map(|it| it.0)
            .collect()
    }

    /// At least the fields of [`BRIEF`](Self::BRIEF), which may be derived only to be read by a person.
    fn summary(&self) -> Fields {
        fields(self)
    }

    fn brief(&self) -> Fields {
        let mut all = self.summary();
        let pick = |name| all.swap_remove_entry(name).expect("BRIEF names fields");
        match Self::BRIEF {
            "" => all,
            names => names.split(' ').map(pick).collect(),
        }
    }
}

pub fn fields<R: Serialize>(record: &R) -> Fields {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a record is a struct of plain data"),
    }
}

/// Control codes could command a terminal, and these others reorder what follows them on the line.
fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// `text`, made harmless for a terminal and valid in XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) || !text.contains(is_unprintable) {
        return text.into();
    }
    let text = text.replace(['\n', '\t'], " ");
    text.replace(is_unprintable, "\u{fffd}").into()
}

/// `text`, printable and cut to `length` characters.
pub fn shortened(text: &str, length: usize) -> String {
    let text = printable(text);
    match text.chars().count() > length {
        true => text.chars().take(length - 1).chain(['…']).collect(),
        false => text.into_owned(),
    }
}

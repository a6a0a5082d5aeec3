//! The built-in figures, whose names work in place of a file.

use std::sync::LazyLock;

use serde::Deserialize;

pub const TEXT: &str = include_str!("../../../data/tangram-figures.csv");

#[derive(Deserialize)]
pub struct Entry {
    pub name: String,
    pub group: String,
    pub wkt: String,
}

pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let rows = csv::Reader::from_reader(TEXT.as_bytes()).into_deserialize();
        rows.collect::<Result<_, _>>()
            .expect("the catalogue is valid")
    });
    &ENTRIES
}

/// In any letter case, and with hyphens or underscores for spaces.
pub fn find(name: &str) -> Option<&'static Entry> {
    let name = name.replace(['-', '_'], " ");
    (entries().iter()).find(|entry| entry.name.eq_ignore_ascii_case(&name))
}

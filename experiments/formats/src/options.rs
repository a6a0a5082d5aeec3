//! The settings that all readers share.

use std::str::FromStr;

use encoding_rs::Encoding;

use crate::Cause;

const MEGABYTE: u64 = 1_000_000;

/// Takes remarks that the user should see, such as which encoding a file was read in.
pub trait Notes: Sync {
    fn note(&self, text: &str);
}

impl Notes for () {
    fn note(&self, _: &str) {}
}

#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    /// Guessed if there is none. A byte-order mark overrides it.
    pub encoding: Option<TextEncoding>,
    pub decimal: Option<DecimalMark>,
    /// The most of one input to hold in memory.
    pub max_megabytes: u64,
    pub notes: &'a dyn Notes,
}

impl Default for ReadOptions<'_> {
    fn default() -> Self {
        Self {
            encoding: None,
            decimal: None,
            max_megabytes: 200,
            notes: &(),
        }
    }
}

impl ReadOptions<'_> {
    pub(crate) fn max_bytes(self) -> u64 {
        self.max_megabytes.saturating_mul(MEGABYTE)
    }
}

pub(crate) fn too_large(what: &'static str, max_bytes: u64) -> Cause {
    let megabytes = max_bytes / MEGABYTE;
    Cause::TooLarge { what, megabytes }
}

crate::choices! {
    DecimalMark {
        Point = "point",
        Comma = "comma",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextEncoding(pub(crate) &'static Encoding);

impl FromStr for TextEncoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
        let found = find(name).or_else(|| find(&name.replace(['-', '_'], "")));
        (found.map(Self))
            .ok_or("not a known encoding; try utf-8, utf-16, windows-1251 or windows-1252")
    }
}

//! The names of well-known patterns in Conway's Life, as LifeWiki and Catagolue use them.
//!
//! ```
//! use parlor_life::{Pattern, Rule, catalogue};
//!
//! let acorn = Pattern::parse(catalogue::pattern_called("Acorn").unwrap())?;
//! assert_eq!(catalogue::name_of_start(&acorn), Some("acorn"));
//! assert_eq!(catalogue::name_of_object("xq4_153", Rule::LIFE), Some("glider"));
//! # Ok::<(), parlor_life::ParseError>(())
//! ```

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Pattern, Rule};

const CATALOGUE: &str = include_str!("../data/catalogue.csv");

struct Entry {
    name: &'static str,
    /// Other names, with `/` between them.
    aliases: &'static str,
    /// An apgcode or RLE.
    text: &'static str,
}

/// The rows of the catalogue. No field holds a comma or a quote, so a split is enough to read it.
fn entries() -> impl Iterator<Item = Entry> {
    CATALOGUE.lines().skip(1).filter_map(|line| {
        let mut cells = line.split(',');
        Some(Entry {
            name: cells.next()?,
            aliases: cells.next()?,
            text: cells.find(|cell| !cell.is_empty())?,
        })
    })
}

/// The name of each pattern that [`pattern_called`] knows.
pub fn names() -> impl Iterator<Item = &'static str> {
    entries().map(|entry| entry.name)
}

/// The apgcode or RLE of the pattern of that name, whatever its letter case, spaces and hyphens.
pub fn pattern_called(name: &str) -> Option<&'static str> {
    let wanted = Vec::from_iter(normalised(name));
    let is_wanted = |known| normalised(known).eq(wanted.iter().copied());
    let is_called =
        |entry: &Entry| is_wanted(entry.name) || entry.aliases.split_terminator('/').any(is_wanted);
    // Callers try every command-line argument as a name, so paths are rejected before the search.
    (!name.contains(['.', '/', '\\'])).then(|| Some(entries().find(is_called)?.text))?
}

/// The common name of an object. Only B3/S23 has names, since the same code may denote a different
/// object under another rule.
pub fn name_of_object(apgcode: &str, rule: Rule) -> Option<&'static str> {
    static BY_CODE: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| entries().map(|entry| (entry.text, entry.name)).collect());
    BY_CODE.get(apgcode).copied().filter(|_| rule == Rule::LIFE)
}

/// The common name of a pattern that has no apgcode, such as a methuselah or a gun, recognised by
/// its first generation in any position and orientation.
pub fn name_of_start(pattern: &Pattern) -> Option<&'static str> {
    static STARTS: LazyLock<Vec<(Pattern, &str)>> = LazyLock::new(|| {
        let starts = entries().filter(|entry| !Pattern::is_apgcode(entry.text));
        starts
            .filter_map(|entry| Some((Pattern::parse(entry.text).ok()?, entry.name)))
            .collect()
    });
    let is_same =
        |start: &Pattern| start.rule() == pattern.rule() && start.is_congruent(pattern) == Ok(true);
    STARTS
        .iter()
        .find(|start| is_same(&start.0))
        .map(|start| start.1)
}

fn normalised(name: &str) -> impl Iterator<Item = char> {
    let letters = name.chars().filter(|symbol| !" -_'’".contains(*symbol));
    letters.flat_map(char::to_lowercase)
}

//! The names of well-known patterns in Conway's Life.

use std::collections::HashMap;
use std::sync::LazyLock;

use parlor_life::{Pattern, Rule};

const CATALOGUE: &str = include_str!("../../../data/life-objects.csv");

struct Entry {
    name: &'static str,
    /// Other names, with `/` between them.
    also: &'static str,
    /// An apgcode or RLE.
    text: &'static str,
}

/// No cell of the catalogue holds a comma or a quote.
fn entries() -> impl Iterator<Item = Entry> {
    CATALOGUE.lines().skip(1).filter_map(|line| {
        let mut cells = line.split(',');
        Some(Entry {
            name: cells.next()?,
            also: cells.next()?,
            text: cells.find(|cell| !cell.is_empty())?,
        })
    })
}

/// The pattern of that name, whatever its letter case, spaces and hyphens.
pub fn pattern_called(name: &str) -> Option<&'static str> {
    static BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let names = |entry: Entry| {
            let names = entry.also.split_terminator('/').chain([entry.name]);
            names.map(move |name| (plain(name), entry.text))
        };
        entries().flat_map(names).collect()
    });
    // A path is passed over before the index is built, which keeps the start quick.
    (!name.contains(['.', '/', '\\'])).then(|| BY_NAME.get(&plain(name)).copied())?
}

/// The usual name of an object. The same code is another thing under another rule.
pub fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    static BY_CODE: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| entries().map(|entry| (entry.text, entry.name)).collect());
    BY_CODE.get(apgcode).copied().filter(|_| rule == Rule::LIFE)
}

/// The usual name of a pattern that has no apgcode, such as a methuselah or a gun, as it starts.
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

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\'', '’'], "")
}

//! The built-in figures: pictures, a paradox pair, the convex polygons and some impossible shapes.
//!
//! ```
//! use parlor_tangram::{Options, Silhouette, catalogue, solve};
//!
//! let boat = catalogue::find("Sailing-Boat").ok_or("no such figure")?;
//! assert_eq!((boat.name, boat.group), ("sailing boat", "boats"));
//! let answer = solve(&Silhouette::from_wkt(boat.wkt)?, &Options::default());
//! assert_eq!(answer.verdict.name(), "feasible");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::LazyLock;

const CATALOGUE: &str = include_str!("../data/catalogue.csv");

/// A built-in figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Entry {
    /// Its name, such as `sailing boat`.
    pub name: &'static str,
    /// Its group, such as `boats`.
    pub group: &'static str,
    /// Its outline, for [`Silhouette::from_wkt`](crate::Silhouette::from_wkt). It is written exactly,
    /// with `√2`, so other readers need [`Silhouette::to_wkt`](crate::Silhouette::to_wkt).
    pub wkt: &'static str,
}

/// Every figure, with those of one group next to each other.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> =
        LazyLock::new(|| CATALOGUE.lines().skip(1).filter_map(entry).collect());
    &ENTRIES
}

/// The figure with this name, in any letter case and with hyphens or underscores for spaces.
pub fn find(name: &str) -> Option<&'static Entry> {
    let name = name.replace(['-', '_'], " ");
    (entries().iter()).find(|entry| entry.name.eq_ignore_ascii_case(&name))
}

/// Only the last cell of a line is quoted or holds commas.
fn entry(line: &'static str) -> Option<Entry> {
    let mut cells = line.splitn(3, ',');
    Some(Entry {
        name: cells.next()?,
        group: cells.next()?,
        wkt: cells.next()?.trim_matches('"'),
    })
}

//! Well-known text, in a file of its own or in a column of a table.

use super::RawFigure;
use crate::Item;
use crate::table::{Row, Table};

pub(super) fn starts_geometry(text: &str) -> bool {
    let start = |word: &str| text.trim_start().get(..word.len()).unwrap_or_default();
    let words = ["POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION", "SRID="];
    words
        .iter()
        .any(|word| start(word).eq_ignore_ascii_case(word))
}

/// One geometry over any number of lines, or several that each start a line.
pub(super) fn items(source: &str, text: &str) -> Vec<Item<RawFigure>> {
    let mut geometries: Vec<(u64, String)> = Vec::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let goes_on =
            |geometry: &str| geometry.trim_end().ends_with([',', '(']) || !starts_geometry(line);
        match geometries.last_mut() {
            Some((_, geometry)) if goes_on(geometry) => geometry.push_str(line),
            _ if line.trim().is_empty() => {}
            _ => geometries.push((number, line.to_owned())),
        }
    }
    let is_alone = geometries.len() == 1;
    let item = |(line, geometry)| match is_alone {
        true => Item::of_file(source, Ok(RawFigure::Wkt(geometry))),
        false => Item::of_line(source, line, "", Ok(RawFigure::Wkt(geometry))),
    };
    geometries.into_iter().map(item).collect()
}

pub(super) fn rows(source: String, table: Table) -> impl Iterator<Item = Item<RawFigure>> {
    let [name, wkt] = ["name", "wkt"].map(|column| table.column(column));
    let item = move |row: Row| {
        let outline = row
            .check()
            .map(|()| RawFigure::Wkt(row.cell(wkt).to_owned()));
        Item::of_line(&source, row.line, row.cell(name), outline)
    };
    table.map(item)
}

//! Silhouettes from tables and from well-known text.

use super::Outline;
use crate::input::Item;
use crate::input::table::{Row, Table};

fn starts_with_any(text: &str, words: &[&str]) -> bool {
    let text = text.trim_start();
    words.iter().any(|word| {
        text.get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

pub(super) fn starts_geometry(text: &str) -> bool {
    starts_with_any(
        text,
        &["POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION", "SRID="],
    )
}

/// One geometry over any number of lines, or several that each start a line.
pub(super) fn wkt_file(source: &str, text: &str) -> Vec<Item<Outline>> {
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
        true => Item::of_file(source, Ok(Outline::Wkt(geometry))),
        false => Item::of_line(source, line, "", Ok(Outline::Wkt(geometry))),
    };
    geometries.into_iter().map(item).collect()
}

pub(super) fn wkt_rows(source: String, table: Table) -> impl Iterator<Item = Item<Outline>> {
    let [name, wkt] = ["name", "wkt"].map(|column| table.column(column));
    let item = move |row: Row| {
        let outline = row.check().map(|()| Outline::Wkt(row.cell(wkt).to_owned()));
        Item::of_line(&source, row.line, row.cell(name), outline)
    };
    table.map(item)
}

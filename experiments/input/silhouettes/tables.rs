//! Silhouettes from tables and from well-known text.

use std::collections::HashMap;

use parlor_tangram::Coordinate;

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

pub(super) fn wkt_rows(source: &str, table: Table) -> Vec<Item<Outline>> {
    let [name, wkt] = ["name", "wkt"].map(|column| table.column(column));
    let item = |row: Row| {
        let outline = row
            .check_width()
            .map(|()| Outline::Wkt(row.cell(wkt).to_owned()));
        Item::of_line(source, row.line, row.cell(name), outline)
    };
    table.map(item).collect()
}

/// The rows of one name, gathered into rings.
#[derive(Default)]
struct Figure {
    name: String,
    line: u64,
    ring_numbers: HashMap<String, usize>,
    rings: Vec<Vec<[Coordinate; 2]>>,
    /// The first bad row.
    error: Option<(u64, String)>,
}

/// A blank name or ring continues the row above, as in a spreadsheet with merged cells.
pub(super) fn vertex_rows(source: &str, table: Table) -> Vec<Item<Outline>> {
    let [name, ring, x, y] = ["name", "ring", "x", "y"].map(|column| table.column(column));
    let (mut figures, mut numbers) = (Vec::<Figure>::new(), HashMap::new());
    let (mut current_name, mut current_ring) = (String::new(), String::new());
    for row in table {
        for (current, column) in [(&mut current_name, name), (&mut current_ring, ring)] {
            if !row.cell(column).is_empty() {
                row.cell(column).clone_into(current);
            }
        }
        let number = *numbers.entry(current_name.clone()).or_insert(figures.len());
        if number == figures.len() {
            figures.push(Figure {
                name: current_name.clone(),
                line: row.line,
                ..Figure::default()
            });
        }
        let figure = &mut figures[number];
        let ring = *figure
            .ring_numbers
            .entry(current_ring.clone())
            .or_insert(figure.rings.len());
        figure.rings.resize(figure.ring_numbers.len(), Vec::new());
        let coordinate = |label, column| {
            (row.number(column).parse()).map_err(|error| format!("{label}, {error}"))
        };
        match row
            .check_width()
            .and_then(|()| Ok([coordinate("x", x)?, coordinate("y", y)?]))
        {
            Ok(point) => figure.rings[ring].push(point),
            Err(cause) => _ = figure.error.get_or_insert((row.line, cause)),
        }
    }
    let item = |figure: Figure| match figure.error {
        Some((line, cause)) => Item::of_line(source, line, &figure.name, Err(cause)),
        None if figure.name.is_empty() => {
            Item::of_file(source, Ok(Outline::Polygons(vec![figure.rings])))
        }
        None => Item::of_line(
            source,
            figure.line,
            &figure.name,
            Ok(Outline::Polygons(vec![figure.rings])),
        ),
    };
    figures.into_iter().map(item).collect()
}

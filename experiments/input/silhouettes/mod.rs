//! Silhouettes in every form that people bring. A file's kind is told by its contents.

pub mod catalogue;
mod geojson;
mod image;
mod svg;
mod tables;
mod vertices;

use std::path::Path;

use parlor_tangram::{Coordinate, PieceSet, Silhouette};

use super::{Contents, Item, Reader, Table, items_in};
use crate::cli::Common;

pub struct Silhouettes;

pub enum Outline {
    Wkt(String),
    Polygons(Vec<Vec<Vec<[Coordinate; 2]>>>),
    Svg(String),
    Image(Vec<u8>),
}

pub struct Figure {
    pub silhouette: Silhouette,
    /// Whether its author saw it with y running down the page.
    pub is_y_down: bool,
}

impl Reader for Silhouettes {
    type Raw = Outline;
    type Subject = Figure;
    const EXTENSIONS: &[&str] = &["csv", "tsv", "wkt", "geojson", "svg", "png", "jpg", "jpeg"];
    const SCHEMAS: &[&[&str]] = &[&["wkt"], &["x", "y"]];

    fn split(&self, contents: Contents) -> Result<Vec<Item<Outline>>, String> {
        let (source, reading) = (contents.source, contents.reading);
        if image::is_one(&contents.bytes)? {
            return Ok(vec![Item::of_file(
                source,
                Ok(Outline::Image(contents.bytes)),
            )]);
        }
        let text = contents.into_text()?;
        if svg::is_one(&text) {
            return Ok(vec![Item::of_file(source, Ok(Outline::Svg(text)))]);
        } else if geojson::is_one(&text) {
            return geojson::items(source, &text);
        }
        match Table::find(&text, Self::SCHEMAS, reading)? {
            Some(table) => Ok(self.rows(source, table).collect()),
            None if tables::starts_geometry(&text) => Ok(tables::wkt_file(source, &text)),
            None if text.trim().is_empty() => Err("the file is empty".to_owned()),
            None => Err(
                "this is not well-known text (POLYGON ...), GeoJSON, SVG, PNG or JPEG, \
                nor a table with a wkt column or x and y columns"
                    .to_owned(),
            ),
        }
    }

    fn rows(&self, source: &str, table: Table) -> impl Iterator<Item = Item<Outline>> + use<> {
        let rows: Box<dyn Iterator<Item = _> + Send> = match table.column("wkt") {
            Some(_) => Box::new(tables::wkt_rows(source.to_owned(), table)),
            None => Box::new(vertices::Figures::new(source.to_owned(), table)),
        };
        rows
    }

    fn interpret(&self, outline: Outline, _: &mut String) -> Result<Figure, String> {
        let is_y_down = matches!(outline, Outline::Svg(_) | Outline::Image(_));
        let silhouette = match outline {
            Outline::Wkt(text) => Silhouette::from_wkt(&text),
            Outline::Polygons(polygons) => Silhouette::from_coordinates(polygons),
            Outline::Svg(text) => Silhouette::from_fills(&svg::fills(&text)?),
            Outline::Image(bytes) => {
                let pixels = image::decode(&bytes)?;
                Silhouette::from_rgba(pixels.width() as usize, &pixels)
            }
        };
        Ok(Figure {
            silhouette: silhouette.map_err(|error| error.to_string())?,
            is_y_down,
        })
    }

    fn literal(&self, argument: &str) -> Option<Outline> {
        catalogue::find(argument).map(|entry| Outline::Wkt(entry.wkt.clone()))
    }
}

/// The set whose pieces are the silhouettes in `path`, one each.
pub fn piece_set(path: &Path, common: &Common) -> Result<PieceSet, String> {
    let piece = |mut item: Item<Outline>| {
        let figure = (item.raw).and_then(|raw| Silhouettes.interpret(raw, &mut item.name));
        match figure {
            Ok(figure) => Ok((item.name, figure.silhouette)),
            Err(cause) => Err(format!("{}{}: {cause}", item.source, item.place)),
        }
    };
    let paths = [path.to_owned()];
    let pieces = items_in(&Silhouettes, &paths, common).flatten().map(piece);
    PieceSet::new(pieces.collect::<Result<Vec<_>, _>>()?)
        .map_err(|error| format!("{}: {error}", path.display()))
}

//! Silhouettes in every form that people bring. A file's kind is told by its contents.

mod geojson;
mod image;
mod svg;
mod vertices;
mod wkt;

use parlor_tangram::{Coordinate, PieceSet, Silhouette, catalogue};

use crate::{Cause, Error, Found, Item, ReadOptions, Reader, Table, items_in, text};

#[derive(Debug)]
pub struct Silhouettes {
    /// What the figures are made of, which sets the size of a speck in an image.
    pub pieces: PieceSet,
}

#[derive(Debug)]
pub enum RawFigure {
    Wkt(String),
    /// In any order. One inside another is a hole.
    Rings(Vec<Vec<[Coordinate; 2]>>),
    GeoJson(String),
    Svg(String),
    Image(Vec<u8>),
}

#[derive(Debug)]
pub struct Figure {
    pub silhouette: Silhouette,
    /// Whether its author saw it with y running down the page.
    pub is_y_down: bool,
}

impl Reader for Silhouettes {
    type Raw = RawFigure;
    type Parsed = Figure;
    const EXTENSIONS: &[&str] = &["csv", "tsv", "wkt", "geojson", "svg", "png", "jpg", "jpeg"];
    const SCHEMAS: &[&[&str]] = &[&["wkt"], &["x", "y"]];

    fn split(
        &self,
        source: &str,
        bytes: Vec<u8>,
        options: ReadOptions,
    ) -> Result<Vec<Item<RawFigure>>, Cause> {
        if image::is_image(&bytes)? {
            return Ok(vec![Item::of_file(source, Ok(RawFigure::Image(bytes)))]);
        }
        let text = text::decode(&bytes, source, options)?;
        drop(bytes);
        if text.trim_start().starts_with('<') {
            return Ok(vec![Item::of_file(source, Ok(RawFigure::Svg(text)))]);
        } else if geojson::is_geojson(&text) {
            return geojson::items(source, &text);
        }
        match Table::find(&text, source, Self::SCHEMAS, options)? {
            Some(table) => Ok(self.rows(source.to_owned(), table).collect()),
            None if wkt::starts_geometry(&text) => Ok(wkt::items(source, &text)),
            None if text.trim().is_empty() => Err("the file is empty".into()),
            None => Err(Cause::from(
                "this is not well-known text (POLYGON ...), GeoJSON, SVG, PNG or JPEG, \
                 nor a table with a wkt column or x and y columns",
            )),
        }
    }

    fn rows(
        &self,
        source: String,
        table: Table,
    ) -> Box<dyn Iterator<Item = Item<RawFigure>> + Send> {
        match table.column("wkt") {
            Some(_) => Box::new(wkt::rows(source, table)),
            None => Box::new(vertices::Figures::new(source, table)),
        }
    }

    fn literal(&self, argument: &str) -> Option<RawFigure> {
        catalogue::find(argument).map(|entry| RawFigure::Wkt(entry.wkt.to_owned()))
    }

    fn parse(&self, raw: RawFigure, _: &mut String, note: &dyn Fn(&str)) -> Result<Figure, Cause> {
        let is_y_down = matches!(raw, RawFigure::Svg(_) | RawFigure::Image(_));
        let silhouette = match raw {
            RawFigure::Wkt(text) => Silhouette::from_wkt(&text),
            RawFigure::Rings(rings) => Silhouette::from_coordinates(vec![rings]),
            RawFigure::GeoJson(text) => {
                Silhouette::from_shells_and_holes(geojson::geometry(&text)?)
            }
            RawFigure::Svg(text) => {
                let (fills, left_out) = svg::fills(&text)?;
                if !left_out.is_empty() {
                    let kinds = Vec::from_iter(left_out).join(", ");
                    note(&format!("the silhouette leaves out {kinds}"));
                }
                Silhouette::from_fills(&fills)
            }
            RawFigure::Image(bytes) => {
                let pixels = image::decode(&bytes)?;
                Silhouette::from_rgba_with_pieces(pixels.width() as usize, &pixels, &self.pieces)
            }
        }?;
        Ok(Figure {
            silhouette,
            is_y_down,
        })
    }
}

/// The set called `name`, whose pieces are the silhouettes in `files`.
pub fn piece_set(name: &str, files: Vec<Found>, options: ReadOptions) -> Result<PieceSet, Error> {
    let pieces = PieceSet::tangram();
    let (reader, mut pieces) = (Silhouettes { pieces }, Vec::new());
    for item in items_in(&reader, files, options).flatten() {
        let item = reader.parse_item(item, options.notes);
        pieces.push((item.name.clone(), item.into_value()?.silhouette));
    }
    PieceSet::new(pieces).map_err(|error| Cause::invalid(error).in_file(name))
}

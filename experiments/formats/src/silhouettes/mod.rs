//! Silhouettes in every form that people bring. A file's kind is told by its contents.

mod geojson;
mod image;
mod pdf;
mod picture;
mod svg;
mod vertices;
mod wkt;

use std::sync::Arc;

use parlor_tangram::{Coordinate, PieceSet, Point, Silhouette, catalogue};

use crate::{Cause, Error, Found, Item, Place, ReadOptions, Reader, Table, items_in, text};
pub use picture::{Content, Page};

/// A longer document is refused.
const MAX_PAGES: usize = 10_000;

#[derive(Debug)]
pub struct Silhouettes;

#[derive(Debug)]
pub enum RawFigure {
    Wkt(String),
    /// In any order. One inside another is a hole.
    Rings(Vec<Vec<[Coordinate; 2]>>),
    GeoJson(String),
    Svg(String),
    Image(Vec<u8>),
    /// One page of a file, counted from 0.
    Tiff(Arc<[u8]>, image::TiffPage),
    Pdf(pdf::Document, usize),
}

#[derive(Debug)]
pub enum Subject {
    /// One figure as it is meant, with y up.
    Outline(Silhouette),
    /// Its figures are still to be found.
    Picture(Page),
}

impl Reader for Silhouettes {
    type Raw = RawFigure;
    type Parsed = Subject;
    const EXTENSIONS: &[&str] = &[
        "csv", "tsv", "wkt", "geojson", "svg", "pdf", "png", "jpg", "jpeg", "webp", "gif", "bmp",
        "tif", "tiff",
    ];
    const SCHEMAS: &[&[&str]] = &[&["wkt"], &["x", "y"]];

    fn split(
        &self,
        source: &str,
        bytes: Vec<u8>,
        options: ReadOptions,
    ) -> Result<Vec<Item<RawFigure>>, Cause> {
        if pdf::is_pdf(&bytes) {
            let document = pdf::Document::new(bytes)?;
            return pages(
                source,
                (0..document.len()).map(|it| RawFigure::Pdf(document.clone(), it)),
            );
        } else if let Some(all) = image::tiff_pages(&bytes, MAX_PAGES + 1)? {
            let bytes = Arc::<[u8]>::from(bytes);
            return pages(
                source,
                all.into_iter().map(|it| RawFigure::Tiff(bytes.clone(), it)),
            );
        } else if image::is_image(&bytes)? {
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
                "this is not well-known text (POLYGON ...), GeoJSON, SVG, PDF or an image, \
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

    fn is_contents(&self, argument: &str) -> bool {
        let is_wkt = wkt::starts_geometry(argument) && argument.trim_end().ends_with(')');
        is_wkt || argument.trim_start().starts_with(['<', '{']) || argument.contains('\n')
    }

    fn parse(&self, raw: RawFigure, _: &mut String, note: &dyn Fn(&str)) -> Result<Subject, Cause> {
        let picture = |index: usize, content| {
            let number = index + 1;
            Ok(Subject::Picture(Page { number, content }))
        };
        let image = |pixels| Content::Image {
            pixels,
            pixel_size: 1.0,
        };
        Ok(Subject::Outline(match raw {
            RawFigure::Wkt(text) => Silhouette::from_wkt(&text)?,
            RawFigure::Rings(rings) => Silhouette::from_coordinates(vec![rings])?,
            RawFigure::GeoJson(text) => {
                Silhouette::from_shells_and_holes(geojson::geometry(&text)?)?
            }
            RawFigure::Svg(text) => return picture(0, Content::Svg(svg::read(text, note)?)),
            RawFigure::Image(bytes) => return picture(0, image(image::decode(&bytes, note)?)),
            RawFigure::Tiff(bytes, page) => {
                return picture(
                    page.index,
                    image(image::decode(&page.first_in(&bytes), note)?),
                );
            }
            RawFigure::Pdf(document, index) => return picture(index, document.render(index)?),
        }))
    }
}

/// An item for each page. They are named after their numbers if there are several.
fn pages(
    source: &str,
    all: impl ExactSizeIterator<Item = RawFigure>,
) -> Result<Vec<Item<RawFigure>>, Cause> {
    let count = all.len();
    if !(1..=MAX_PAGES).contains(&count) {
        return Err(format!("the document has no pages, or more than {MAX_PAGES}").into());
    }
    let item = |(number, page)| {
        let mut item = Item::of_file(source, Ok(page));
        if count > 1 {
            (item.name, item.place) = (format!("{}:p{number}", item.name), Place::Page(number));
        }
        item
    };
    Ok((1..).zip(all).map(item).collect())
}

/// The set called `name`, whose pieces are the silhouettes in `files`.
pub fn piece_set(name: &str, files: Vec<Found>, options: ReadOptions) -> Result<PieceSet, Error> {
    let mut pieces = Vec::new();
    for item in items_in(&Silhouettes, files, options).flatten() {
        let mut item = Silhouettes.parse_item(item, options.notes);
        let (name, source) = (std::mem::take(&mut item.name), item.source.clone());
        let piece = match item.into_value()? {
            Subject::Outline(piece) => Ok(piece),
            // It is face up as it is seen.
            Subject::Picture(page) => page.content.silhouette().and_then(|piece| {
                let ring =
                    |ring: &Vec<Point>| ring.iter().map(|at| Point::new(at.x, -at.y)).collect();
                Silhouette::from_rings(piece.rings().iter().map(ring).collect())
            }),
        };
        pieces.push((
            name,
            piece.map_err(|cause| Cause::from(cause).in_file(&source))?,
        ));
    }
    PieceSet::new(pieces).map_err(|error| Cause::invalid(error).in_file(name))
}

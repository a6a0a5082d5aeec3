//! Web pages that need no network and no script, and the files that they link to.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use parlor_formats::records::{CsvWriter, Fields, Record, grids};
use parlor_jobs::store::Files;
use serde::Serialize;

use crate::Result;

pub(crate) const STYLE: PreEscaped<&str> = PreEscaped(include_str!("page.css"));

/// Part of a page.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub html: Markup,
    /// What it links to, to be put beside the page.
    pub files: Files,
}

impl Section {
    /// Of the figures that `draw` returns.
    pub(crate) fn gallery(draw: impl FnOnce(&mut Files) -> Result<Vec<Markup>>) -> Result<Self> {
        let mut files = Files::new();
        let html = html! { div.gallery { @for figure in draw(&mut files)? { (figure) } } };
        Ok(Self { html, files })
    }
}

pub(crate) fn page(title: &str, body: Markup) -> Vec<u8> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                // An empty icon keeps browsers from asking for one.
                link rel="icon" href="data:,";
                style { (STYLE) }
            }
            body { main { (body) } }
        }
    };
    // One figure to a line keeps the differences between two pages readable.
    (page.into_string().replace("</figure>", "</figure>\n") + "\n").into()
}

/// `above`, then a table of the first of `count` records, then a link to `results.csv`.
pub fn results_page(title: &str, above: &Markup, first: &[Fields], count: usize) -> Vec<u8> {
    let body = html! {
        h1 { (title) }
        (above)
        (tables(first))
        p.data {
            @if count > first.len() {
                "These are the first " (first.len()) " of " (count) " records. "
            }
            "Every field at full precision: " (link("results.csv"))
        }
    };
    page(title, body)
}

pub(crate) fn tables(records: &[Fields]) -> Markup {
    html! {
        @for grid in grids(records) {
            div.scroll { table {
                @if let Some(header) = &grid.header {
                    thead { tr { @for name in header { th { (name) } } } }
                }
                tbody { @for row in &grid.rows { tr { @for cell in row { td { (cell) } } } } }
            } }
        }
    }
}

/// A picture with a sentence under it. `class` is one of those in `page.css`.
pub(crate) fn figure(class: &str, picture: Markup, caption: Markup) -> Markup {
    html! { figure class=(class) { (picture) figcaption { (caption) } } }
}

pub(crate) fn link(file: &str) -> Markup {
    html! { a href=(file) { (file) } }
}

/// Adds a CSV of records to `files`, and returns a link to it.
pub(crate) fn records_file<R: Record>(
    files: &mut Files,
    name: &str,
    records: impl IntoIterator<Item: std::borrow::Borrow<R>>,
) -> Markup {
    let fields = |it| parlor_formats::records::fields::<R>(std::borrow::Borrow::borrow(&it));
    csv_file(files, name, R::columns(), records.into_iter().map(fields))
}

/// The same for tuples, with the names of their columns.
pub(crate) fn rows_file(
    files: &mut Files,
    name: &str,
    columns: &[&str],
    rows: impl IntoIterator<Item: Serialize>,
) -> Markup {
    let columns = Vec::from_iter(columns.iter().map(|&name| name.to_owned()));
    let fields = |row| match serde_json::json!(row) {
        serde_json::Value::Array(cells) => columns.iter().cloned().zip(cells).collect(),
        _ => unreachable!("a row is a tuple"),
    };
    csv_file(files, name, columns.clone(), rows.into_iter().map(fields))
}

fn csv_file(
    files: &mut Files,
    name: &str,
    columns: Vec<String>,
    mut rows: impl Iterator<Item = Fields>,
) -> Markup {
    let mut writer = CsvWriter::new(Vec::new(), columns);
    let bytes = (rows.try_for_each(|row| writer.write(&row))).and_then(|()| writer.finish());
    files.push((name.to_owned(), bytes.expect("writing to memory succeeds")));
    link(name)
}

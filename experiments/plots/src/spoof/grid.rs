//! Heat maps of a policy's numbers, with their captions and files.

use std::ops::RangeInclusive;

use maud::{Markup, html};
use parlor_jobs::store::Files;

use super::words::{NEVER, how_often};
use crate::Result;
use crate::heat_map::{HeatMap, Scale};
use crate::page::rows_file;

/// A picture has at most this many rows, and the CSV beside it has all.
const MOST_ROWS: usize = 48;

/// An axis: its label in the picture, and its field in the CSV.
pub type Dimension = (&'static str, &'static str);
pub const FIST: Dimension = ("tokens in the fist", "hand");
pub const CALL: Dimension = ("the total called", "call");
pub const PLACE: Dimension = ("place in the calling order", "place");
pub const STATE: Dimension = ("tokens, opener first", "tokens");

pub struct Row {
    key: String,
    label: String,
    /// By column.
    shares: Vec<(u8, f64)>,
}

impl Row {
    pub fn new(key: impl ToString, shares: impl IntoIterator<Item = (u8, f64)>) -> Self {
        let (key, shares) = (key.to_string(), shares.into_iter().collect());
        Self {
            label: key.clone(),
            key,
            shares,
        }
    }

    /// Says how often the row applies.
    pub fn reached(self, chance: f64) -> Self {
        let label = format!("{} ({})", self.key, how_often(chance));
        Self { label, ..self }
    }

    /// Says only if it never does.
    pub fn marked(self, chance: f64) -> Self {
        if chance < NEVER {
            self.reached(chance)
        } else {
            self
        }
    }
}

/// Numbered columns under named rows.
pub struct Grid {
    pub down: Dimension,
    pub across: Dimension,
    pub columns: RangeInclusive<u8>,
    pub rows: Vec<Row>,
    pub measure: &'static str,
}

impl Grid {
    pub fn chart(self, name: &str, title: &str, caption: &str) -> Chart {
        let (mut keys, mut rows, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for row in self.rows {
            let first = self.columns.start();
            let cell = |(column, share)| (usize::from(column - first), rows.len(), share);
            cells.extend(row.shares.into_iter().map(cell));
            keys.push(row.key);
            rows.push(row.label);
        }
        Chart {
            // Windows allows no star in a file's name.
            name: name.replace('*', "-first-round"),
            map: HeatMap {
                title: title.to_owned(),
                across: self.across.0,
                down: self.down.0,
                columns: self.columns.map(|column| column.to_string()).collect(),
                rows,
                cells,
                scale: Scale::UpTo(1.0),
            },
            keys,
            fields: [self.down.1, self.across.1, self.measure],
            caption: caption.into(),
        }
    }
}

/// A heat map with its explanation.
pub struct Chart {
    /// The stem of its files.
    name: String,
    pub map: HeatMap,
    /// What the CSV calls each row.
    keys: Vec<String>,
    /// In the CSV: the row, the column and the number.
    fields: [&'static str; 3],
    caption: String,
}

impl Chart {
    /// For a page. `note` ends the caption.
    pub fn figure(mut self, note: Markup) -> Result<Markup> {
        self.keep_first_rows();
        self.map.figure(html! { (self.caption) " " (note) })
    }

    /// Makes the CSV, the SVG and the PNG, and returns a figure that links to them.
    pub fn with_files(mut self, files: &mut Files) -> Result<Markup> {
        let (keys, columns) = (&self.keys, &self.map.columns);
        let rows = (self.map.cells.iter()).map(|&(x, y, share)| (&keys[y], &columns[x], share));
        let [csv, svg, png] = ["csv", "svg", "png"].map(|kind| format!("{}.{kind}", self.name));
        let data = rows_file(files, &csv, &self.fields, rows);
        let links = html! { a href=(svg) { "SVG" } ", " a href=(png) { "PNG" } ", " (data) };
        self.keep_first_rows();
        files.extend([(svg, self.map.svg()?.into()), (png, self.map.png()?)]);
        self.figure(links)
    }

    fn keep_first_rows(&mut self) {
        if self.map.rows.len() > MOST_ROWS {
            let rows = self.map.rows.len();
            self.caption += &format!(" These are the first {MOST_ROWS} of {rows} rows.");
            self.map.rows.truncate(MOST_ROWS);
            self.map.cells.retain(|cell| cell.1 < MOST_ROWS);
        }
    }
}

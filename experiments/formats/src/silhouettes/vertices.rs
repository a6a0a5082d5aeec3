//! Silhouettes from a table with a row for each vertex.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::BuildHasher;

use parlor_tangram::Coordinate;

use super::RawFigure;
use crate::table::{Row, Table};
use crate::{Cause, Item};

/// The rows of several figures may be mixed, as long as each ends within this many of its start.
const WINDOW: u64 = 200_000;

/// The rows of one name, gathered into rings.
#[derive(Default)]
struct Figure {
    name: String,
    line: u64,
    ring_numbers: HashMap<String, usize>,
    rings: Vec<Vec<[Coordinate; 2]>>,
    /// The first bad row.
    error: Option<(u64, Cause)>,
}

pub(super) struct Figures {
    source: String,
    table: std::iter::Fuse<Table>,
    /// Of the name, ring, x and y.
    columns: [Option<usize>; 4],
    /// A blank name or ring continues the row above, as in a spreadsheet with merged cells.
    above: [String; 2],
    line: u64,
    /// The names in order of their first rows, and the figures that more rows may yet join.
    order: VecDeque<String>,
    open: HashMap<String, Figure>,
    /// Hashes of the names that have been passed on.
    closed: HashSet<u64>,
}

impl Figures {
    pub fn new(source: String, table: Table) -> Self {
        Self {
            source,
            columns: ["name", "ring", "x", "y"].map(|column| table.column(column)),
            table: table.fuse(),
            above: Default::default(),
            line: 0,
            order: VecDeque::new(),
            open: HashMap::new(),
            closed: HashSet::new(),
        }
    }

    fn add(&mut self, row: &Row) {
        let [name, ring, x, y] = self.columns;
        for (above, column) in self.above.iter_mut().zip([name, ring]) {
            if !row.cell(column).is_empty() {
                row.cell(column).clone_into(above);
            }
        }
        let ([name, ring], hash) = (&self.above, self.closed.hasher().hash_one(&self.above[0]));
        self.line = row.line;
        let figure = self.open.entry(name.clone()).or_insert_with(|| {
            self.order.push_back(name.clone());
            let scattered = format!(
                "this figure began more than {WINDOW} lines earlier, \
                and was judged without these rows; sort the table by name"
            );
            Figure {
                name: name.clone(),
                line: row.line,
                error: self
                    .closed
                    .contains(&hash)
                    .then_some((row.line, scattered.into())),
                ..Figure::default()
            }
        });
        if row.line - figure.line > WINDOW {
            let cause = format!("the figure takes more than {WINDOW} lines");
            figure.error.get_or_insert((figure.line, cause.into()));
        }
        let coordinate = |label, column| {
            (row.number(column)?.parse()).map_err(|error| Cause::from(format!("{label}, {error}")))
        };
        let point = || Ok([coordinate("x", x)?, coordinate("y", y)?]);
        match row.check().and_then(|()| point()) {
            _ if figure.error.is_some() => {}
            Ok(point) => {
                let next = figure.rings.len();
                let ring = *figure.ring_numbers.entry(ring.clone()).or_insert(next);
                figure.rings.resize(figure.ring_numbers.len(), Vec::new());
                figure.rings[ring].push(point);
            }
            Err(cause) => figure.error = Some((row.line, cause)),
        }
    }

    fn is_oldest_complete(&self) -> bool {
        let oldest = self.order.front().filter(|&name| *name != self.above[0]);
        oldest.is_some_and(|name| self.line - self.open[name].line > WINDOW)
    }
}

impl Iterator for Figures {
    type Item = Item<RawFigure>;

    fn next(&mut self) -> Option<Item<RawFigure>> {
        while !self.is_oldest_complete()
            && let Some(row) = self.table.next()
        {
            self.add(&row);
        }
        let figure = self.open.remove(&self.order.pop_front()?)?;
        self.closed
            .insert(self.closed.hasher().hash_one(&figure.name));
        let outline = Ok(RawFigure::Rings(figure.rings));
        Some(match figure.error {
            Some((line, cause)) => Item::of_line(&self.source, line, &figure.name, Err(cause)),
            None if figure.name.is_empty() => Item::of_file(&self.source, outline),
            None => Item::of_line(&self.source, figure.line, &figure.name, outline),
        })
    }
}

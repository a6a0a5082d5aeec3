//! Records laid out for a person, on a terminal or on a page.

use serde_json::Value;

use super::Record;
use super::record::readable;

pub(super) struct Grid {
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
}

fn cell(record: &Record, name: &str) -> String {
    match record.get(name).as_f64() {
        // A rating near 0 is known no more finely than any other.
        Some(rating) if name.starts_with("elo") => format!("{rating:.1}"),
        _ => readable(record.get(name)),
    }
}

/// Many records go one to a row. A single one goes one field to a row, with any list of objects
/// that it holds as a grid of its own. Of `fields`, those that no record fills are left out.
pub(super) fn grids(fields: &[&str], records: &[Record]) -> Vec<Grid> {
    let is_filled =
        |value: &Value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty);
    let shown: Vec<&str> = (fields.iter().copied())
        .filter(|name| records.iter().any(|record| is_filled(record.get(name))))
        .collect();
    let [record] = records else {
        let row = |record: &Record| shown.iter().map(|name| cell(record, name)).collect();
        let header = Some(shown.iter().map(|name| name.to_string()).collect());
        return vec![Grid {
            header,
            rows: records.iter().map(row).collect(),
        }];
    };
    let mut grids = vec![Grid {
        header: None,
        rows: Vec::new(),
    }];
    for name in shown {
        let mut objects = record
            .get(name)
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_object)
            .peekable();
        match objects.peek() {
            None => grids[0]
                .rows
                .push(vec![name.to_owned(), cell(record, name)]),
            Some(first) => grids.push(Grid {
                header: Some(first.keys().cloned().collect()),
                rows: objects
                    .map(|object| object.values().map(readable).collect())
                    .collect(),
            }),
        }
    }
    grids
}

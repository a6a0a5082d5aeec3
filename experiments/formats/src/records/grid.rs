//! Records laid out for a person, on a terminal or on a page.

use serde_json::Value;

use super::{Fields, printable};

#[derive(Debug, Default)]
pub struct Grid {
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
}

/// Many records go one to a row. A single one goes one field to a row, with any list of objects
/// that it holds as a grid of its own. A field that no record fills is left out.
pub fn grids(records: &[Fields]) -> Vec<Grid> {
    let is_filled = |it: &Value| !it.is_null() && !it.as_array().is_some_and(Vec::is_empty);
    let names = records.first().into_iter().flat_map(Fields::keys);
    let names = names.filter(|&name| records.iter().any(|record| is_filled(&record[name])));
    let [record] = records else {
        return vec![grid(names.cloned().collect(), records.iter())];
    };
    let mut grids = vec![Grid::default()];
    for name in names {
        let items = record[name].as_array().into_iter().flatten();
        let objects = items.filter_map(Value::as_object);
        match objects.clone().next() {
            Some(first) => grids.push(grid(first.keys().cloned().collect(), objects)),
            None => grids[0].rows.push(vec![name.clone(), cell(record, name)]),
        }
    }
    grids
}

fn grid<'a>(names: Vec<String>, records: impl Iterator<Item = &'a Fields>) -> Grid {
    let row = |record| names.iter().map(|name| cell(record, name)).collect();
    Grid {
        rows: records.map(row).collect(),
        header: Some(names),
    }
}

fn cell(record: &Fields, name: &str) -> String {
    let value = record.get(name).unwrap_or(&Value::Null);
    match value.as_f64() {
        // A rating near 0 is known no more finely than any other.
        Some(rating) if name.starts_with("elo") => format!("{rating:.1}"),
        _ => readable(value),
    }
}

fn readable(value: &Value) -> String {
    let entry = |(name, value): (&String, _)| format!("{}:{}", printable(name), readable(value));
    match value {
        Value::Null => String::new(),
        Value::Bool(is_true) => if *is_true { "yes" } else { "no" }.to_owned(),
        Value::Number(number) if number.is_f64() => rounded(number.as_f64().unwrap_or_default()),
        Value::Number(number) => number.to_string(),
        Value::String(text) => printable(text).into_owned(),
        Value::Array(items) => Vec::from_iter(items.iter().map(readable)).join(" "),
        Value::Object(fields) => Vec::from_iter(fields.iter().map(entry)).join(" "),
    }
}

fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..1e-4 => format!("{number:.1e}"),
        size => {
            let digits = format!("{number:.*}", if size < 10.0 { 6 } else { 1 });
            digits.trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

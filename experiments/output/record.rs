//! One result, and how its values are spelt in each format.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Layout;

/// The fields of one result. A [`Layout`](super::Layout) gives them their order.
#[derive(Clone, Default)]
pub struct Record(Vec<(&'static str, Value)>);

/// As an object, without the fields that are empty.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let filled = self.0.iter().filter(|field| !field.1.is_null());
        serializer.collect_map(filled.map(|(name, value)| (name, value)))
    }
}

impl Record {
    /// A record that was serialised.
    pub fn restore(mut fields: Map<String, Value>, layout: &Layout) -> Self {
        let names = layout.fields.iter().chain(layout.brief);
        Self(
            names
                .filter_map(|&name| Some((name, fields.swap_remove(name)?)))
                .collect(),
        )
    }

    /// Adds a field; `None` leaves it empty.
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    pub fn get(&self, name: &str) -> &Value {
        self.0
            .iter()
            .find(|field| field.0 == name)
            .map_or(&Value::Null, |field| &field.1)
    }

    /// At full precision, with lists as JSON.
    pub(super) fn csv_cell(&self, name: &str) -> Cow<'_, str> {
        match self.get(name) {
            Value::Null => "".into(),
            // A spreadsheet would run such text as a formula. A lone `-` is standard input's name.
            Value::String(text) if text.len() > 1 && text.starts_with(['=', '+', '-', '@']) => {
                format!("'{}", printable(text)).into()
            }
            Value::String(text) => printable(text),
            other => other.to_string().into(),
        }
    }
}

/// `text` with control codes, which could command a terminal, made harmless.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    match text.contains(char::is_control) {
        true => text
            .replace(['\n', '\t'], " ")
            .replace(char::is_control, "\u{fffd}")
            .into(),
        false => text.into(),
    }
}

/// A value as a person would want to read it.
pub(super) fn readable(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        Value::Number(number) if number.is_f64() => rounded(number.as_f64().unwrap_or_default()),
        Value::Number(number) => number.to_string(),
        Value::String(text) => printable(text).into_owned(),
        Value::Array(items) => items.iter().map(readable).collect::<Vec<_>>().join(" "),
        Value::Object(fields) => {
            let entries = fields
                .iter()
                .map(|(name, value)| format!("{name}:{}", readable(value)));
            entries.collect::<Vec<_>>().join(" ")
        }
    }
}

fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..1e-4 => format!("{number:.1e}"),
        size => {
            let digits = format!("{number:.*}", if size < 10.0 { 6 } else { 1 });
            digits
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        }
    }
}

//! One result, and how its values are spelt in each format.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::{Map, Value};

use super::Layout;

/// The fields of one result. A [`Layout`] gives them their order.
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
            Value::String(text) if looks_like_formula(text) => {
                format!("'{}", printable(text)).into()
            }
            Value::String(text) => printable(text),
            other => printable(&other.to_string()).into_owned().into(),
        }
    }
}

/// Whether a spreadsheet would run it. A lone `-` is standard input's name.
fn looks_like_formula(text: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start().starts_with(starts) && text != "-" && !is_number()
}

/// Control codes could command a terminal, and these others reorder what follows them on the line.
pub(super) fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// `text`, made harmless for a terminal and valid in XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    match text.contains(is_unprintable) {
        true => text
            .replace(['\n', '\t'], " ")
            .replace(is_unprintable, "\u{fffd}")
            .into(),
        false => text.into(),
    }
}

/// JSON in which nothing unprintable is left unescaped.
pub(super) struct SafeJson;

impl Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for piece in text.split_inclusive(is_unprintable) {
            match piece
                .char_indices()
                .next_back()
                .filter(|last| is_unprintable(last.1))
            {
                Some((at, last)) => write!(writer, "{}\\u{:04x}", &piece[..at], u32::from(last))?,
                None => writer.write_all(piece.as_bytes())?,
            }
        }
        Ok(())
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
                .map(|(name, value)| format!("{}:{}", printable(name), readable(value)));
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

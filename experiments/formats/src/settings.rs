//! Settings as people write them: a TOML file's keys, and `deserialize_with` functions that take
//! `500` and `"500"` alike, and one value in place of a list.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error as _};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::text::count_lines;
use crate::{Cause, Error, Place, parse_count, parse_decimal};

/// By the name of its flag, each setting's values as they would be typed.
pub type Settings = BTreeMap<String, Vec<String>>;

/// The request that `settings` describe. An error names the flag that is at fault.
pub fn parse<T: DeserializeOwned>(settings: &Settings) -> Result<T, String> {
    T::deserialize(serde_json::json!(settings)).map_err(|error| {
        let alone = |(name, values): (&String, _)| {
            let error = T::deserialize(serde_json::json!({ name: values })).err()?;
            Some(format!("--{name}: {error}"))
        };
        settings.iter().find_map(alone).unwrap_or(error.to_string())
    })
}

#[derive(Debug)]
pub struct Setting {
    /// In lower case, with hyphens for underscores.
    pub key: String,
    /// One value, or the items of a list, each as it would be typed after a flag.
    pub values: Vec<String>,
    pub line: Place,
}

/// The settings of a TOML file. Those under the heading `section` count as if they had none.
pub fn from_toml(text: &str, source: &str, section: &str) -> Result<Vec<Setting>, Error> {
    let line = |offset: usize| Place::Line(1 + count_lines(&text.as_bytes()[..offset]));
    let table = DeTable::parse(text).map_err(|error| {
        Cause::from(error.message()).at(source, line(error.span().map_or(0, |it| it.start)))
    })?;
    let entries = table
        .get_ref()
        .iter()
        .flat_map(|entry| match entry.1.get_ref() {
            DeValue::Table(inner) if entry.0.get_ref() == section => inner.iter().collect(),
            _ => vec![entry],
        });
    let mut settings = Vec::new();
    for (key, value) in entries {
        let (line, key) = (
            line(key.span().start),
            key.get_ref().to_lowercase().replace('_', "-"),
        );
        let wrong = || format!("{key} must be a number, a text in quotes, or a list of those");
        let values = words(value.get_ref()).ok_or_else(|| Cause::from(wrong()).at(source, line))?;
        settings.push(Setting { key, values, line });
    }
    Ok(settings)
}

fn words(value: &DeValue) -> Option<Vec<String>> {
    Some(vec![match value {
        DeValue::Array(items) => {
            let items = items.iter().map(|item| words(item.get_ref()));
            return Some(items.collect::<Option<Vec<_>>>()?.concat());
        }
        DeValue::Integer(it) => i128::from_str_radix(it.as_str(), it.radix())
            .ok()?
            .to_string(),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::String(text) => text.to_string(),
        DeValue::Boolean(is_set) => is_set.to_string(),
        _ => return None,
    }])
}

/// A list of values, or one, or none.
pub fn list<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let values = match Value::deserialize(from)? {
        Value::Array(values) => values,
        Value::Null => Vec::new(),
        single => vec![single],
    };
    let parse = |value: &Value| {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        (text.parse()).map_err(|error| D::Error::custom(format!("invalid value '{text}': {error}")))
    };
    values.iter().map(parse).collect()
}

pub fn optional<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    match list(from)? {
        values if values.len() > 1 => Err(D::Error::custom("expected one value, not a list")),
        mut values => Ok(values.pop()),
    }
}

pub fn one<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
    optional(from)?.ok_or_else(|| D::Error::custom("expected a value"))
}

/// A number that may have a decimal comma. `T` is `f64` or an option of it.
pub fn decimal<'de, D: Deserializer<'de>, T: From<f64>>(from: D) -> Result<T, D::Error> {
    with(from, parse_decimal).map(T::from)
}

/// A count such as `1e6` or `2^20`.
pub fn count<'de, D: Deserializer<'de>, T: TryFrom<u128>>(from: D) -> Result<T, D::Error> {
    with(from, parse_count)
}

pub fn optional_count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    count(from).map(Some)
}

fn with<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Result<T, D::Error> {
    let text: String = one(from)?;
    parse(&text).map_err(|error| D::Error::custom(format!("invalid value '{text}': {error}")))
}

//! GeoJSON, with its coordinates taken as those of a plane. Each feature is one silhouette.

use parlor_tangram::Coordinate;
use serde_json::Value;

use super::RawFigure;
use crate::{Cause, Item, Place};

type Polygon = Vec<Vec<[Coordinate; 2]>>;

pub(super) fn is_geojson(text: &str) -> bool {
    let rest = text.trim_start().trim_start_matches('[').trim_start();
    (rest.strip_prefix('{')).is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// Takes a collection, a feature or a bare geometry, or several one after another or in a list.
pub(super) fn items(source: &str, text: &str) -> Result<Vec<Item<RawFigure>>, Cause> {
    let mut features = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let mut value: Value = value.map_err(|error| format!("this is not valid JSON: {error}"))?;
        if value["type"] == "FeatureCollection" {
            value = value["features"].take();
        }
        match value {
            Value::Array(list) => features.extend(list),
            Value::Null => {}
            single => features.push(single),
        }
    }
    if features.is_empty() {
        return Err("the collection has no features".into());
    }
    let item = |(number, feature): (usize, &Value)| {
        let geometry = feature.get("geometry").unwrap_or(feature);
        let figure = polygons(geometry).map(RawFigure::Polygons);
        let mut item = Item::of_file(source, figure.map_err(Cause::from));
        if features.len() > 1 {
            item.name = format!("{}:{number}", item.name);
            item.place = Place::Feature(number);
        }
        item.name = name(feature).unwrap_or(item.name);
        item
    };
    Ok((1..).zip(&features).map(item).collect())
}

fn name(feature: &Value) -> Option<String> {
    let properties = feature["properties"].as_object().into_iter().flatten();
    let named = properties.filter(|(key, _)| key.eq_ignore_ascii_case("name"));
    (named.map(|(_, value)| value).chain([&feature["id"]])).find_map(|value| match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

fn polygons(geometry: &Value) -> Result<Vec<Polygon>, String> {
    let coordinates = &geometry["coordinates"];
    match geometry["type"].as_str() {
        Some("Polygon") => Ok(vec![polygon(coordinates)?]),
        Some("MultiPolygon") => list(coordinates, "polygons", polygon),
        Some("GeometryCollection") => {
            Ok(list(&geometry["geometries"], "geometries", polygons)?.concat())
        }
        Some("Feature") | None => Err("there is no geometry with a type".to_owned()),
        Some(other) => Err(format!(
            "expected a Polygon or MultiPolygon, found a {other:.40}"
        )),
    }
}

fn polygon(rings: &Value) -> Result<Polygon, String> {
    list(rings, "rings", |ring| list(ring, "positions", position))
}

fn position(value: &Value) -> Result<[Coordinate; 2], String> {
    // A float prints as the shortest decimal that gives it. If that is short, it is what was
    // written, and can be taken exactly.
    let coordinate = |axis: usize| {
        let number = value.get(axis)?.as_f64()?;
        let decimal = Some(number.to_string()).filter(|decimal| decimal.len() <= 12);
        let exact = decimal.and_then(|text| text.parse().ok());
        Some(exact.unwrap_or(number.into()))
    };
    match (coordinate(0), coordinate(1)) {
        (Some(x), Some(y)) => Ok([x, y]),
        _ => Err(format!(
            "expected a position like [1, 2], found {:.40}",
            value.to_string()
        )),
    }
}

fn list<T>(
    value: &Value,
    of: &str,
    read: impl Fn(&Value) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let wrong = || format!("expected a list of {of}, found {:.40}", value.to_string());
    let items = value.as_array().ok_or_else(wrong)?;
    items.iter().map(read).collect()
}

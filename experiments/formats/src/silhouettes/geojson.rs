//! GeoJSON, with its coordinates taken as those of a plane. Each feature is one silhouette.

use std::collections::BTreeMap;

use parlor_tangram::{Coordinate, SilhouetteError};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::RawFigure;
use crate::{Cause, Item, Place};

/// A geometry with more commas than this is far past the limit on vertices, and is not parsed.
const MAX_COMMAS: usize = 500_000;

type Polygon = Vec<Vec<[Coordinate; 2]>>;

/// A collection, a feature or a geometry. Its parts stay text, which takes far less memory.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    geometry: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
}

pub(super) fn is_geojson(text: &str) -> bool {
    let rest = text.trim_start().trim_start_matches('[').trim_start();
    (rest.strip_prefix('{')).is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| format!("this is not valid GeoJSON: {error}"))
}

/// Takes a collection, a feature or a bare geometry, or several one after another or in a list.
pub(super) fn items(source: &str, text: &str) -> Result<Vec<Item<RawFigure>>, Cause> {
    let mut features = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let value: &RawValue = value.map_err(|error| format!("this is not valid JSON: {error}"))?;
        for value in parse(value.get()).unwrap_or_else(|_| vec![value]) {
            let collection = parse::<Object>(value.get()).ok().and_then(|it| it.features);
            features.extend(collection.unwrap_or_else(|| vec![value]));
        }
    }
    if features.is_empty() {
        return Err("the collection has no features".into());
    }
    let item = |(number, text): (usize, &&RawValue)| {
        let feature = parse::<Object>(text.get());
        let own_name = feature.as_ref().ok().and_then(name);
        let geometry =
            feature.map(|it| RawFigure::GeoJson(it.geometry.unwrap_or(text).get().into()));
        let mut item = Item::of_file(source, geometry.map_err(Cause::from));
        if features.len() > 1 {
            item.name = format!("{}:{number}", item.name);
            item.place = Place::Feature(number);
        }
        item.name = own_name.unwrap_or(item.name);
        item
    };
    Ok((1..).zip(&features).map(item).collect())
}

fn name(feature: &Object) -> Option<String> {
    let properties = feature.properties.and_then(|it| parse(it.get()).ok());
    let properties: BTreeMap<String, &RawValue> = properties.unwrap_or_default();
    let named = properties
        .iter()
        .rev()
        .filter(|(key, _)| key.eq_ignore_ascii_case("name"));
    (named.map(|(_, &value)| value).chain(feature.id)).find_map(|value| {
        let number = || parse::<serde_json::Number>(value.get()).map(|it| it.to_string());
        (parse::<String>(value.get()).or_else(|_| number()).ok()).filter(|it| !it.is_empty())
    })
}

pub(super) fn geometry(text: &str) -> Result<Vec<Polygon>, Cause> {
    if text.matches(',').count() > MAX_COMMAS {
        return Err(SilhouetteError::TooDetailed.into());
    }
    Ok(polygons(&parse(text)?)?)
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

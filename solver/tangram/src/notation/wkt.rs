//! Well-known text. Read here rather than by the `wkt` crate, whose errors have no position and
//! which accepts trailing junk and infinite numbers.

use std::f64::consts::SQRT_2;

use super::{Coordinate, Cursor, MAX_DEPTH, SyntaxError};
use crate::search::exact::Surd;

type Polygon = Vec<Vec<[Coordinate; 2]>>;

/// The polygons of a `POLYGON`, `MULTIPOLYGON` or `GEOMETRYCOLLECTION`.
pub(crate) fn parse_wkt(text: &str) -> Result<Vec<Polygon>, SyntaxError> {
    let mut cursor = Cursor::new(text);
    if cursor.eat("SRID") {
        cursor.expect("=", "`=`")?;
        cursor.number()?;
        cursor.expect(";", "`;`")?;
    }
    let polygons = geometry(&mut cursor, 0)?;
    cursor.expect_end()?;
    Ok(polygons)
}

fn geometry(cursor: &mut Cursor, depth: usize) -> Result<Vec<Polygon>, SyntaxError> {
    if cursor.eat("POLYGON") {
        let extra = extra_ordinates(cursor);
        Ok(vec![polygon(cursor, extra)?])
    } else if cursor.eat("MULTIPOLYGON") {
        let extra = extra_ordinates(cursor);
        list(cursor, |cursor| polygon(cursor, extra))
    } else if depth < MAX_DEPTH && cursor.eat("GEOMETRYCOLLECTION") {
        extra_ordinates(cursor);
        Ok(list(cursor, |cursor| geometry(cursor, depth + 1))?.concat())
    } else {
        Err(cursor.error("POLYGON or MULTIPOLYGON"))
    }
}

/// How many numbers follow x and y. They must be declared: an undeclared third number is more
/// likely a lost comma than a height.
fn extra_ordinates(cursor: &mut Cursor) -> usize {
    usize::from(cursor.eat("Z")) + usize::from(cursor.eat("M"))
}

fn polygon(cursor: &mut Cursor, extra: usize) -> Result<Polygon, SyntaxError> {
    list(cursor, |cursor| {
        list(cursor, |cursor| {
            let point = [ordinate(cursor)?, next_ordinate(cursor)?];
            (0..extra).try_for_each(|_| next_ordinate(cursor).map(drop))?;
            Ok(point)
        })
    })
}

/// A number after a space. Without one, `4-1` would pass for two numbers.
fn next_ordinate(cursor: &mut Cursor) -> Result<Coordinate, SyntaxError> {
    match cursor.rest.starts_with(['+', '-']) {
        true => Err(cursor.error("a space")),
        false => ordinate(cursor),
    }
}

/// A number, or beyond the standard an exact one like `0.5√2` or `3-1√2`.
fn ordinate(cursor: &mut Cursor) -> Result<Coordinate, SyntaxError> {
    let first = cursor.number()?;
    let mut ahead = *cursor;
    let (whole, roots) = match ahead.rest.starts_with(['+', '-']) {
        true => (Some(first), ahead.number().unwrap_or(first)),
        false => (None, first),
    };
    let is_whole_root =
        |rest: &&str| !rest.starts_with(|it: char| it.is_ascii_digit() || it == '.');
    let Some(rest) = ahead.rest.strip_prefix("√2").filter(is_whole_root) else {
        return Ok(first);
    };
    cursor.rest = rest;
    let whole = whole.unwrap_or_else(|| 0.0.into());
    Ok(Coordinate {
        value: whole.value + roots.value * SQRT_2,
        exact: whole.exact + roots.exact * Surd::ROOT_2,
    })
}

fn list<T>(
    cursor: &mut Cursor,
    mut item: impl FnMut(&mut Cursor) -> Result<T, SyntaxError>,
) -> Result<Vec<T>, SyntaxError> {
    if cursor.eat("EMPTY") {
        return Ok(Vec::new());
    }
    cursor.expect("(", "`(`")?;
    let mut items = Vec::with_capacity(8);
    items.push(item(cursor)?);
    while cursor.eat(",") {
        items.push(item(cursor)?);
    }
    cursor.expect(")", "`,` or `)`")?;
    Ok(items)
}

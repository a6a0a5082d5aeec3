//! Well-known text. Read here rather than by the `wkt` crate, whose errors have no position and
//! which accepts trailing junk and infinite numbers.

use super::{Coordinate, Cursor, MAX_DEPTH, SyntaxError};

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
            let point = [cursor.number()?, next_ordinate(cursor)?];
            (0..extra).try_for_each(|_| next_ordinate(cursor).map(drop))?;
            Ok(point)
        })
    })
}

/// A number after a space. Without one, `4-1` would pass for two numbers.
fn next_ordinate(cursor: &mut Cursor) -> Result<Coordinate, SyntaxError> {
    match cursor.rest.starts_with(['+', '-']) {
        true => Err(cursor.error("a space")),
        false => cursor.number(),
    }
}

fn list<T>(
    cursor: &mut Cursor,
    mut item: impl FnMut(&mut Cursor) -> Result<T, SyntaxError>,
) -> Result<Vec<T>, SyntaxError> {
    if cursor.eat("EMPTY") {
        return Ok(Vec::new());
    }
    cursor.expect("(", "`(`")?;
    let mut items = vec![item(cursor)?];
    while cursor.eat(",") {
        items.push(item(cursor)?);
    }
    cursor.expect(")", "`,` or `)`")?;
    Ok(items)
}

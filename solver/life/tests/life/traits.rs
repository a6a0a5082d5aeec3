//! Text and serde forms of the public types.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use parlor_life::{Connectivity, Engine, Format, Kind, Limits, Pattern, Symmetry, Universe};

use crate::{GLIDER, GUN, parse, placed};

fn assert_names_round_trip<T>(values: impl IntoIterator<Item = T>)
where
    T: Display + Debug + PartialEq + FromStr<Err: Debug>,
{
    for value in values {
        for text in [value.to_string(), value.to_string().to_uppercase()] {
            assert_eq!(text.parse::<T>().unwrap(), value);
        }
    }
    assert!("nothing".parse::<T>().is_err());
}

#[test]
fn names_parse_in_any_letter_case() {
    assert_names_round_trip(Kind::all());
    assert_names_round_trip(Symmetry::all());
    assert_names_round_trip(Engine::ALL.iter().copied());
    assert_names_round_trip(Format::ALL.iter().copied());
    assert_names_round_trip(Connectivity::ALL.iter().copied());
    assert_eq!(
        "quick".parse::<Engine>().unwrap_err().to_string(),
        r#""quick" is not an engine; use one of auto, tiles, hashlife"#
    );
}

#[test]
fn a_pattern_prints_as_a_file_of_any_size() {
    let glider = parse(GLIDER);
    assert_eq!(glider.to_string(), glider.write(Format::Rle).unwrap());
    let mut gun = Universe::new(&parse(GUN));
    gun.advance(1 << 80).unwrap();
    assert_eq!(parse(&gun.to_pattern().to_string()), gun.to_pattern());
}

#[test]
fn patterns_are_equal_however_they_are_stored() {
    let glider = placed(&[(GLIDER, -70, 9)]);
    let as_tree = parse(&glider.write(Format::Macrocell).unwrap());
    assert_eq!(glider, as_tree);
    assert_ne!(placed(&[(GLIDER, -70, 10)]), as_tree);
    let high_life = Pattern::parse_under(GLIDER, "B36/S23".parse().unwrap()).unwrap();
    assert_ne!(high_life, parse(GLIDER));
}

#[test]
fn the_other_names_are_the_same_types() {
    use parlor_life::{Contact, OutOfRoom, Seen, classify};
    assert_eq!(Contact::Edges, Connectivity::Edges);
    assert_eq!(OutOfRoom::Work, parlor_life::LimitExceeded::Work);
    let mut limits = Limits::default();
    limits.max_generations = 10;
    let Seen { generation, .. } = classify(&parse("b2o$2o$bo!"), &limits).seen.unwrap();
    assert_eq!(generation, 10);
}

#[cfg(feature = "serde")]
#[test]
fn serde_round_trips_inputs_and_writes_results() {
    use serde_json::{from_value, json, to_value};
    fn assert_round_trips<T>(value: T)
    where
        T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + Debug,
    {
        assert_eq!(from_value::<T>(to_value(&value).unwrap()).unwrap(), value);
    }
    let named = parse("#N Glider\nx = 3, y = 3, rule = B3/S2-i34q\n5$9bo$10bo$8b3o!");
    assert_round_trips((named.rule(), named.bounds().unwrap(), named));
    assert_round_trips((parse("!"), Limits::default(), Symmetry::C1));
    assert_round_trips((
        Kind::StillLife,
        Engine::Tiles,
        Format::Rle,
        Connectivity::Edges,
    ));
    assert!(from_value::<parlor_life::Rule>(json!("B0/S")).is_err());

    let fate = to_value(crate::fate(&parse(GLIDER))).unwrap();
    assert_eq!(
        (&fate["kind"], &fate["period"]),
        (&json!("spaceship"), &json!("4"))
    );
    assert_eq!(fate["cycle"]["apgcode"], "xq4_153");
}

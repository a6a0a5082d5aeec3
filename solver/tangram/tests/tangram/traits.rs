//! The standard traits of the public types.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use parlor_tangram::{
    Difficulty, Family, Generator, Options, ParseNameError, PieceSet, Search, Silhouette, Style,
};

use crate::figures;

#[test]
fn names_are_parsed_in_any_letter_case() {
    fn check<T: Debug + Display + PartialEq + FromStr<Err = ParseNameError>>(
        all: &[T],
        names: [&str; 3],
    ) {
        assert_eq!(Vec::from_iter(all.iter().map(T::to_string)), names);
        for (variant, name) in all.iter().zip(names) {
            assert_eq!(name.to_uppercase().parse().as_ref(), Ok(variant));
        }
        assert_eq!(
            "other".parse::<T>().unwrap_err().to_string(),
            format!("expected one of {}, found \"other\"", names.join(", "))
        );
    }
    check(Style::ALL, ["lattice", "slid", "turned"]);
    check(Difficulty::ALL, ["easy", "medium", "hard"]);
    check(Family::ALL, ["convex", "pentagons", "snug"]);
    check(Search::ALL, ["lattice", "exact", "tolerant"]);
}

#[test]
fn a_silhouette_survives_printing() {
    for figure in figures(Generator::new(1).with_hole(true), 30) {
        let copy: Silhouette = figure.silhouette.to_string().parse().unwrap();
        assert_eq!(copy.rings().len(), figure.silhouette.rings().len());
        assert!((copy.area() - figure.silhouette.area()).abs() < 1e-9);
    }
}

#[test]
fn settings_are_compared_by_value() {
    assert_eq!(PieceSet::sei_shonagon(), PieceSet::sei_shonagon());
    assert_ne!(PieceSet::tangram(), PieceSet::sei_shonagon());
    let one_sided = Options::default().with_pieces(PieceSet::tangram().one_sided());
    assert_ne!(one_sided, Options::default());
}

#[cfg(feature = "serde")]
#[test]
fn values_survive_json() {
    use parlor_tangram::{Point, solve};
    use serde_json::{from_value, json, to_value};

    fn check<T>(value: T, expected: serde_json::Value)
    where
        T: Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned,
    {
        assert_eq!(to_value(&value).unwrap(), expected);
        assert_eq!(from_value::<T>(expected).unwrap(), value);
    }
    Style::ALL
        .iter()
        .for_each(|it| check(*it, json!(it.name())));
    Difficulty::ALL
        .iter()
        .for_each(|it| check(*it, json!(it.name())));
    Family::ALL
        .iter()
        .for_each(|it| check(*it, json!(it.name())));
    Search::ALL
        .iter()
        .for_each(|it| check(*it, json!(it.name())));
    check(Point::new(0.5, -1.0), json!([0.5, -1.0]));
    let wkt = "POLYGON ((0 0, 4 0, 4 4, 0 0))";
    check(crate::shape(wkt), json!(wkt));
    assert!(from_value::<Silhouette>(json!("POLYGON ((0 0, 1 1))")).is_err());

    let answer = to_value(solve(&crate::shape(wkt), &Options::default())).unwrap();
    assert_eq!(answer["search"], "lattice");
    assert_eq!(answer["verdict"]["feasible"][0]["piece"], "large-triangle");
}

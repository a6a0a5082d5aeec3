//! The standard traits of the public types.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use parlor_tangram::{Difficulty, Family, ParseNameError, Search, Style};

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

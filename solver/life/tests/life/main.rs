//! Tests of the public interface, as one executable.

mod boards;
mod census;
mod collections;
mod engine;
mod formats;
mod growing;
mod infobox;
mod misreading;
mod parts;
mod plain;
mod repeating;
mod traits;

use parlor_life::{Cell, Fate, Limits, Pattern, Rule, classify};
use rand::{Rng, RngExt};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
/// It fires gliders down and to the right.
const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
                   10bo5bo7bo$11bo3bo$12b2o!";

fn parse(text: &str) -> Pattern {
    Pattern::parse(text).unwrap()
}

fn fate(pattern: &Pattern) -> Fate {
    classify(pattern, &Limits::default())
}

fn period(fate: &Fate) -> Option<u64> {
    fate.period.as_ref()?.get()
}

/// Patterns in Life, each with its corner at a place.
fn placed(pieces: &[(&str, i64, i64)]) -> Pattern {
    let cells = pieces.iter().flat_map(|&(text, x, y)| {
        let cells = parse(text).cells().unwrap().into_iter();
        cells.map(move |cell| Cell::new(cell.x + x, cell.y + y))
    });
    Pattern::new(cells, Rule::LIFE).unwrap()
}

/// A random square of cells somewhere near the origin, often across tile borders.
fn soup(side: i64, rule: Rule, rng: &mut impl Rng) -> Pattern {
    let (left, top) = (rng.random_range(-60..60), rng.random_range(-60..60));
    let density = rng.random_range(0.2..0.9);
    let cells = (0..side * side).map(|index| Cell::new(left + index % side, top + index / side));
    Pattern::new(cells.filter(|_| rng.random_bool(density)), rule).unwrap()
}

/// Life-like or, half the time, isotropic.
fn random_rule(rng: &mut impl Rng) -> Rule {
    const LETTERS: [usize; 9] = [0, 2, 6, 10, 13, 10, 6, 2, 0];
    let is_isotropic = rng.random_bool(0.5);
    let mut half = |from: usize| {
        let mut text = String::new();
        for (count, &letters) in LETTERS.iter().enumerate().skip(from) {
            if rng.random_bool(0.4) {
                text += &count.to_string();
                let letters = "cekainyqjrtwz".chars().take(letters);
                text.extend(letters.filter(|_| is_isotropic && rng.random_bool(0.5)));
            }
        }
        text
    };
    format!("B{}/S{}", half(1), half(0)).parse().unwrap()
}

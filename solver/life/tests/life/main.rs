//! Tests of the public interface, as one executable.

mod classifying;
mod engine;
mod formats;

use std::collections::{BTreeSet, HashMap};

use parlor_life::{Cell, Pattern, Rule};
use rand::{Rng, RngExt};

/// The plain twin of the engine: one generation, cell by cell.
fn plain_step(cells: &BTreeSet<Cell>, rule: Rule) -> BTreeSet<Cell> {
    let mut counts: HashMap<Cell, usize> = HashMap::new();
    for cell in cells {
        for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
            *counts
                .entry(Cell::new(cell.x + dx, cell.y + dy))
                .or_default() += usize::from((dx, dy) != (0, 0));
        }
    }
    let living = counts
        .into_iter()
        .filter(|(cell, count)| rule.lives(cells.contains(cell), *count));
    living.map(|(cell, _)| cell).collect()
}

/// A random square of cells somewhere near the origin, often across tile borders.
fn soup(side: i64, rule: Rule, rng: &mut impl Rng) -> Pattern {
    let (left, top) = (rng.random_range(-60..60), rng.random_range(-60..60));
    let density = rng.random_range(0.2..0.9);
    let cells = (0..side * side).map(|index| Cell::new(left + index % side, top + index / side));
    Pattern::new(cells.filter(|_| rng.random_bool(density)), rule).unwrap()
}

fn random_rule(rng: &mut impl Rng) -> Rule {
    let mut digits = |from: u8| -> String {
        (from..=8)
            .filter(|_| rng.random_bool(0.4))
            .map(|n| n.to_string())
            .collect()
    };
    format!("B{}/S{}", digits(1), digits(0)).parse().unwrap()
}

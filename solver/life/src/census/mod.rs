//! A soup census in the manner of Adam P. Goucher's apgsearch: run random soups until they
//! stabilise, separate the ash into objects, and count them by apgcode.

mod ash;
mod escapees;
mod field;
mod soup;
mod stability;
mod tally;

use std::fmt;
use std::ops::Range;

pub use tally::{Count, Lifespan, Tally};

use crate::classify::Parts;
use crate::engine::Kernel;
use crate::{Cell, Limits, Pattern, Rule, Symmetry, classify};
use escapees::Escapees;
use field::Plane;
use stability::Prover;

/// The work that the classifier may spend on one soup.
const MAX_WORK: u64 = 50_000_000;
/// Puts an asymmetric soup in the middle of one strip.
const CORNER: Cell = Cell::new(6, 6);

/// A census of the soups whose ids are one prefix followed by a number.
///
/// ```
/// use parlor_life::{Census, Rule, Symmetry};
///
/// let mut census = Census::new("parlor", Symmetry::C1, Rule::LIFE);
/// let mut tally = census.run(0..1);
/// tally.merge(census.run(1..5));
/// assert_eq!(tally.objects["xs4_33"].count, 34);
/// ```
pub struct Census {
    prefix: String,
    symmetry: Symmetry,
    rule: Rule,
    strips: Escapees,
    plane: Plane,
    prover: Prover,
}

impl Census {
    /// A census caches the objects that it has met, so give each thread one and reuse it.
    ///
    /// It is on the open plane. The codes are those of a square grid, so they do not suit a hexagonal rule.
    pub fn new(prefix: &str, symmetry: Symmetry, rule: Rule) -> Self {
        Self {
            prefix: prefix.to_owned(),
            symmetry,
            rule: rule.on_plane(),
            strips: Escapees::default(),
            plane: Plane::default(),
            prover: Prover::new(rule, Kernel::new(rule)),
        }
    }

    /// The id of a soup, from which [`Pattern::soup`] makes it.
    pub fn id(&self, soup: u64) -> String {
        format!("{}{soup}", self.prefix)
    }

    /// Runs the soups with these numbers. The result depends on nothing that was run before.
    pub fn run(&mut self, soups: Range<u64>) -> Tally {
        let mut tally = Tally::default();
        for soup in soups {
            tally.soups += 1;
            match self
                .count_quickly(soup, &mut tally)
                .or_else(|| self.count_by_classifier(soup, &mut tally))
            {
                Some(generations) => tally.add_lifespan(Lifespan { soup, generations }),
                None => tally.add_unsettled(Count::one(soup)),
            }
        }
        tally
    }

    /// Up to `most` of the tally's long-lived soups, by the exact generation at which each settles.
    pub fn longest_lived(&self, tally: &Tally, most: usize) -> Vec<Lifespan> {
        let mut exact: Vec<Lifespan> = Vec::new();
        for &Lifespan { soup, generations } in &tally.long_lived {
            if exact.len() == most
                && exact
                    .last()
                    .is_none_or(|last| last.generations > generations)
            {
                break;
            }
            if let Some(generations) = self.classify(soup).settles_at {
                tally::insert_ranked(&mut exact, Lifespan { soup, generations }, most);
            }
        }
        exact
    }

    fn classify(&self, soup: u64) -> crate::Fate {
        let limits = Limits {
            max_work: MAX_WORK,
            ..Limits::default()
        };
        classify(
            &Pattern::soup(&self.id(soup), self.symmetry, self.rule),
            &limits,
        )
    }

    /// The slow path: classifies the soup, counts its objects, and returns the generation at which
    /// it settles. `None` if it grows or is undecided.
    fn count_by_classifier(&self, soup: u64, tally: &mut Tally) -> Option<u64> {
        let fate = self.classify(soup);
        for (apgcode, count) in fate.objects()? {
            tally.add_object(
                &apgcode,
                Count {
                    count,
                    sample: soup,
                },
            );
        }
        fate.settles_at
    }

    /// The fast path: counts an ordinary soup's objects, and returns a generation soon after it
    /// settles. `None` if the soup needs the slow path.
    fn count_quickly(&mut self, soup: u64, tally: &mut Tally) -> Option<u64> {
        let (parts, generation) = self.stabilise(soup)?;
        let objects = parts.0.iter().map(|part| part.orbit.objects(self.rule));
        objects
            .clone()
            .all(|objects| objects.is_some())
            .then_some(())?;
        for object in objects.flatten().flatten() {
            tally.add_object(&object.apgcode, Count::one(soup));
        }
        Some(generation)
    }

    /// Runs a soup until it is proved stable, and returns its parts and that generation.
    fn stabilise(&mut self, soup: u64) -> Option<(Parts, u64)> {
        let mut shape = soup::shape(&self.id(soup), self.symmetry);
        shape.shift(CORNER);
        (self.prover.stabilise(&shape, &mut self.strips))
            .or_else(|| self.prover.stabilise(&shape, &mut self.plane))
    }
}

impl fmt::Debug for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Census")
            .field("prefix", &self.prefix)
            .field("symmetry", &self.symmetry)
            .field("rule", &self.rule)
            .finish_non_exhaustive()
    }
}

#[test]
fn the_portable_path_takes_the_same_census() {
    let start = || Census::new("portable", Symmetry::C1, Rule::LIFE);
    let prover = Prover::new(Rule::LIFE, Kernel::new(Rule::LIFE).portable());
    assert_eq!(
        Census { prover, ..start() }.run(0..100),
        start().run(0..100)
    );
}

#[test]
fn a_soup_leaves_the_same_on_the_strips_and_on_the_plane() {
    let (mut strips, mut plane) = (Escapees::default(), Plane::default());
    for (rule, symmetry) in [("B3/S23", "C1"), ("B3/S23", "D8_1"), ("B36/S23", "C2_4")] {
        let (rule, mut compared) = (rule.parse().unwrap(), 0);
        let mut prover = Prover::new(rule, Kernel::new(rule));
        for number in 0..200 {
            let soup = soup::shape(&format!("twin{number}"), symmetry.parse().unwrap());
            let Some((parts, generation)) = prover.stabilise(&soup, &mut strips) else {
                continue;
            };
            let (twin, twin_generation) = prover.stabilise(&soup, &mut plane).unwrap();
            let later = generation as i64 - twin_generation as i64;
            assert_eq!(parts.at((-later).max(0)), twin.at(later.max(0)));
            compared += 1;
        }
        assert!(compared > 170, "{compared}");
    }
}

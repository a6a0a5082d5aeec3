//! Describing one period of a periodic pattern.

use rustc_hash::FxHashMap;

use super::Kind;
use crate::apgcode::Speller;
use crate::cells::{Orientation, differences, shift_between};
use crate::{Bounds, Cell, OutOfRoom, Universe};

/// One period of a still life, oscillator or spaceship.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cycle {
    /// The least number of generations after which the pattern recurs, perhaps moved.
    pub period: u64,
    /// How far it moves to the right in a period.
    pub dx: i64,
    /// How far it moves down in a period.
    pub dy: i64,
    /// Catagolue's code for the whole pattern. `None` if a phase is over 1,024 cells across or the
    /// shape takes over 1,280 characters.
    pub apgcode: Option<String>,
    /// The least number of generations after which the shape recurs, moved, turned or mirrored.
    pub modulus: u64,
    /// Births plus deaths per generation.
    pub heat: f64,
    /// The least population of any phase.
    pub min_population: u64,
    /// The greatest population of any phase.
    pub max_population: u64,
    /// For an oscillator, how its cells take part.
    pub rotor: Option<Rotor>,
}

/// The cells of an oscillator.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rotor {
    /// How many are alive in some phases but not all.
    pub cells: u64,
    /// How many are alive in every phase.
    pub stator: u64,
    /// The rotor's share of rotor and stator together.
    pub volatility: f64,
    /// The share whose own least period is the full period.
    pub strict_volatility: f64,
}

impl Cycle {
    pub(super) fn kind(&self) -> Kind {
        kind_of(self.period, Cell::new(self.dx, self.dy))
    }
}

fn kind_of(period: u64, shift: Cell) -> Kind {
    match period {
        _ if shift != Cell::default() => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    }
}

/// Runs `universe`, whose least period is `period`, through one.
pub(super) fn measure(mut universe: Universe, period: u64) -> Result<Cycle, OutOfRoom> {
    let first = universe.cells();
    let (mut phase, mut speller) = (first.clone(), Speller::default());
    let (mut modulus, mut min_population, mut max_population) = (period, u64::MAX, 0);
    let mut flips: FxHashMap<Cell, Vec<u64>> = FxHashMap::default();
    for time in 0..period {
        speller.add_phase(&phase);
        min_population = min_population.min(universe.population());
        max_population = max_population.max(universe.population());
        // A turn or a reflection comes back to itself in two or four repeats.
        if (time * 4 == period || time * 2 == period)
            && time < modulus
            && is_congruent(&first, &phase)
        {
            modulus = time;
        }
        universe.advance(1)?;
        let next = universe.cells();
        differences(&phase, &next).for_each(|cell| flips.entry(cell).or_default().push(time));
        phase = next;
    }
    let shift = shift_between(&first, &phase).expect("the period was proved");
    let kind = kind_of(period, shift);
    let prefix = match kind {
        Kind::StillLife => format!("xs{}", first.len()),
        Kind::Oscillator => format!("xp{period}"),
        _ => format!("xq{period}"),
    };
    Ok(Cycle {
        period,
        dx: shift.x,
        dy: shift.y,
        apgcode: speller.finish(&prefix),
        modulus,
        heat: flips.values().map(Vec::len).sum::<usize>() as f64 / period as f64,
        min_population,
        max_population,
        rotor: (kind == Kind::Oscillator).then(|| rotor(&first, &flips, period)),
    })
}

fn is_congruent(a: &[Cell], b: &[Cell]) -> bool {
    let Some(bounds) = Bounds::of(b.iter().copied()).filter(|_| a.len() == b.len()) else {
        return false;
    };
    Orientation::all().any(|orientation| {
        let mut turned: Vec<Cell> = b
            .iter()
            .map(|&cell| orientation.apply(cell, bounds))
            .collect();
        turned.sort_unstable();
        shift_between(a, &turned).is_some()
    })
}

/// `flips` holds the times at which each cell is born or dies.
fn rotor(first: &[Cell], flips: &FxHashMap<Cell, Vec<u64>>, period: u64) -> Rotor {
    // A cell repeats sooner if its flips fall into equal stretches, with an even number in each.
    let repeats_sooner = |times: &Vec<u64>| {
        (2..=times.len() / 2).any(|stretches| {
            let (count, span) = (times.len() / stretches, period / stretches as u64);
            times.len().is_multiple_of(2 * stretches)
                && period.is_multiple_of(stretches as u64)
                && times
                    .iter()
                    .zip(&times[count..])
                    .all(|(early, late)| early + span == *late)
        })
    };
    let stator = first
        .iter()
        .filter(|cell| !flips.contains_key(cell))
        .count();
    let strict = flips
        .values()
        .filter(|times| !repeats_sooner(times))
        .count();
    let all = (flips.len() + stator) as f64;
    Rotor {
        cells: flips.len() as u64,
        stator: stator as u64,
        volatility: flips.len() as f64 / all,
        strict_volatility: strict as f64 / all,
    }
}

//! Measuring a pattern of independent parts with one velocity, without running their joint period,
//! which may be astronomically long.

use super::measure::{CellChanges, rotor};
use super::parts::{Part, Parts};
use super::period::saturating_lcm;
use super::{Cycle, Fate, Kind, LAST_GENERATION, Period};
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell, LimitExceeded, Symmetry};

/// The longest table that is built on the way to the least and greatest population.
const MAX_TABLE: u64 = 1 << 22;

/// The parts after `time`. If they move, the caller must have checked that `time` fits in an `i64`.
fn after(parts: &Parts, time: &Period) -> Shape {
    parts.each_at(|orbit| match orbit.is_stationary() {
        true => time.remainder(orbit.period()) as i64,
        false => time.get().unwrap_or_default() as i64,
    })
}

/// The least period of the whole, and its shift.
pub(super) fn period(parts: &Parts) -> Result<(Period, Cell), LimitExceeded> {
    let mut period = Period::joint(parts.0.iter().map(|part| part.orbit.period()));
    if !parts.0[0].orbit.is_stationary()
        && period.get().is_none_or(|period| period > LAST_GENERATION)
    {
        return Err(LimitExceeded::Coordinates);
    }
    // Parts that take each other's places make the whole repeat sooner than each of them does.
    let first = parts.at(0);
    for prime in period.clone().factors() {
        let sooner = period
            .divided_by(prime)
            .filter(|sooner| first.shift_to(&after(parts, sooner)).is_some());
        period = sooner.unwrap_or(period);
    }
    let shift = after(parts, &period).anchor().minus(first.anchor());
    Ok((period, shift))
}

fn changes(part: &Part) -> CellChanges {
    let mut changes = CellChanges::default();
    for (phase, step) in (0..=part.orbit.period() as i64).map(|time| part.at(time)) {
        changes.add(phase.words_at(step));
    }
    changes
}

/// Every cell of parts that stay in place, by its own least period. `None` if two share a cell.
pub(super) fn cells_by_period(parts: &Parts) -> Option<Vec<(Word, u64)>> {
    let cells = Vec::from_iter(parts.0.iter().flat_map(|part| changes(part).by_period()));
    let total: u64 = parts
        .0
        .iter()
        .map(|part| part.orbit.envelope.population())
        .sum();
    (Shape::union(cells.iter().map(|cell| cell.0)).population() == total).then_some(cells)
}

pub(super) fn cycle(fate: &Fate) -> Option<Cycle> {
    let ((parts, _), period) = (fate.parts.as_ref()?, fate.period.as_ref()?);
    let first = parts.at(0);
    let half = period.divided_by(2);
    let mut shorter = [half.as_ref().and_then(|half| half.divided_by(2)), half]
        .into_iter()
        .flatten();
    let boxes = parts
        .0
        .iter()
        .map(|part| part.orbit.envelope_bounds.plus(part.place));
    let populations = |sign: i64| {
        let of_part = |part: &Part| {
            part.orbit
                .phases
                .iter()
                .map(|phase| sign * phase.population() as i64)
                .collect()
        };
        least_sum(parts.0.iter().map(of_part).collect()).map(i64::unsigned_abs)
    };
    let cells = (fate.kind == Kind::Oscillator)
        .then(|| cells_by_period(parts))
        .flatten();
    Some(Cycle {
        apgcode: None,
        modulus: shorter
            .find(|time| first.is_congruent(&after(parts, time)))
            .unwrap_or(period.clone()),
        heat: parts.0.iter().map(|part| changes(part).heat()).sum(),
        populations: populations(1).zip(populations(-1)).map(Into::into),
        size: boxes.reduce(Bounds::join)?.size(),
        symmetry: Symmetry::of(&first),
        knows_symmetries: true,
        rotor: cells.map(|cells| rotor(&cells, period)),
    })
}

/// The least sum of some periodic sequences over all times, by variable elimination.
///
/// By the Chinese remainder theorem, the time's residues modulo powers of different primes are
/// independent. So the sequences that depend on one prime can be added up and minimised over that
/// residue, which leaves one sequence that no longer depends on it.
fn least_sum(mut sequences: Vec<Vec<i64>>) -> Option<i64> {
    let period = |sequence: &Vec<i64>| sequence.len() as u64;
    for prime in Period::joint(sequences.iter().map(period)).factors().rev() {
        let group: Vec<_> = sequences
            .extract_if(.., |sequence| period(sequence).is_multiple_of(prime))
            .collect();
        let length = Some(group.iter().map(period).fold(1, saturating_lcm))
            .filter(|&length| length <= MAX_TABLE)?;
        let mut rest = length;
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        let mut sums = vec![0; length as usize];
        for sequence in group {
            sums.iter_mut()
                .zip(sequence.iter().cycle())
                .for_each(|(sum, value)| *sum += value);
        }
        let best = |start| sums[start..].iter().step_by(rest as usize).copied().min();
        sequences.push((0..rest as usize).filter_map(best).collect());
    }
    Some(sequences.iter().map(|constant| constant[0]).sum())
}

#[test]
fn the_least_sum_is_that_of_trying_every_time() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..100 {
        let sequences: Vec<Vec<i64>> = (0..4)
            .map(|_| {
                (0..rng.random_range(1..=10))
                    .map(|_| rng.random_range(-50..50))
                    .collect()
            })
            .collect();
        let sum = |time: usize| {
            sequences
                .iter()
                .map(|values| values[time % values.len()])
                .sum()
        };
        assert_eq!((0..2520).map(sum).min(), least_sum(sequences.clone()));
    }
}

//! Completing a proof: finding the least period, and the first generation from which it holds.

use std::sync::Arc;

use super::growth::LinearGrowth;
use super::period::prime_factors;
use super::timeline::Timeline;
use super::{Fate, Growth, Kind, Parts, Period, joint_cycle, measure, objects};
use crate::engine::{Budget, Kernel};
use crate::{Cell, LimitExceeded};

/// Binary search for the least generation from `low` that `holds`, given that `high` does. If the
/// predicate is not monotonic, finds some generation that holds and follows one that does not.
fn bisect(
    mut low: u64,
    mut high: u64,
    mut holds: impl FnMut(u64) -> Result<bool, LimitExceeded>,
) -> Result<u64, LimitExceeded> {
    // Most inputs are periodic from the start, so the earliest generation is tried first.
    let mut guess = low;
    while low < high {
        if holds(guess)? {
            high = guess;
        } else {
            low = guess + 1;
        }
        guess = low.midpoint(high);
    }
    Ok(high)
}

fn proved(
    kind: Kind,
    settles_at: u64,
    timeline: &mut Timeline,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    Ok(Fate {
        proven: true,
        settles_at: Some(settles_at),
        settled: Some(timeline.pattern_at(settles_at, budget)?),
        last_new_generation: (kind == Kind::Extinct).then_some(settles_at),
        ..Fate::new(kind)
    })
}

/// Completes the fate of a pattern that repeats as a whole.
fn periodic(mut fate: Fate, period: Period, shift: Cell, kernel: &Kernel) -> Fate {
    fate.kind = match period.get() {
        _ if shift != Cell::default() => Kind::Spaceship,
        Some(1) => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    fate.last_new_generation = period.get().and_then(|it| fate.settles_at?.checked_add(it));
    (fate.period, fate.shift) = (Some(period), Some(shift));
    fate.cycle = measure::cycle(&fate, kernel).or_else(|| joint_cycle::cycle(&fate));
    fate
}

/// The fate of a pattern whose generation `from` recurs after `lag`.
pub(super) fn repeat(
    timeline: &mut Timeline,
    from: u64,
    lag: u64,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    let mut shift = |time: u64, lag: u64| {
        timeline
            .at(time, budget)?
            .shift_to(&timeline.at(time + lag, budget)?)
    };
    let mut moved = shift(from, lag)?.expect("the repeat was seen");
    let mut period = lag;
    for prime in prime_factors(lag) {
        if let Some(sooner) = shift(from, period / prime)? {
            (period, moved) = (period / prime, sooner);
        }
    }
    let settles_at = bisect(0, from, |time| Ok(shift(time, period)?.is_some()))?;
    let fate = proved(Kind::Extinct, settles_at, timeline, budget)?;
    Ok(match timeline.at(from, budget)?.population() {
        0 => fate,
        _ => periodic(fate, Period::joint([period]), moved, &timeline.kernel),
    })
}

/// The fate of a pattern whose generation `from` consists of `parts` that never interact.
pub(super) fn independent_parts(
    timeline: &mut Timeline,
    parts: Parts,
    from: u64,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    let since = |generation: u64| generation as i64 - from as i64;
    let mut low = 0;
    // The pattern has settled once it equals the parts run backwards. It may also equal them at an
    // earlier time and then depart, where they would have interacted; the search resumes after
    // that.
    let settles_at = loop {
        let found = bisect(low, from, |generation| {
            let (real, predicted) = (
                timeline.at(generation, budget)?,
                parts.at(since(generation)),
            );
            Ok(real.population() == predicted.population().into() && *real.shape()? == predicted)
        })?;
        match parts.first_interaction(since(found), timeline.rule, budget)? {
            Some(meeting) => low = (from as i64 + meeting + 1) as u64,
            None => break found,
        }
    };
    let parts = Arc::new(parts);
    let mut fate = proved(Kind::Extinct, settles_at, timeline, budget)?;
    fate.parts = Some((Arc::clone(&parts), from));
    if parts.0.is_empty() {
        Ok(fate)
    } else if parts.have_one_velocity() {
        let (period, shift) = joint_cycle::period(&parts)?;
        Ok(periodic(fate, period, shift, &timeline.kernel))
    } else {
        fate.last_new_generation = None;
        (fate.kind, fate.period) = (
            Kind::Scatters,
            Some(objects::joint_period(&parts, timeline.rule)),
        );
        Ok(fate)
    }
}

/// The fate of a pattern that is proved to grow linearly.
pub(super) fn growth(
    timeline: &mut Timeline,
    growth: &LinearGrowth,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    let onset = budget.attempt(budget.left() / 16, |budget| growth.onset(timeline, budget))?;
    let fate = match onset {
        Some(onset) => proved(Kind::Grows, onset.generation, timeline, budget)?,
        None => Fate::new(Kind::Grows),
    };
    let source = growth.source(timeline, budget)?;
    let is_gun = source.is_some_and(|it| it.1 == Some(Cell::default()));
    let stream_period = is_gun
        .then(|| growth.stream_period(timeline, budget))
        .transpose()?;
    Ok(Fate {
        last_new_generation: Some(growth.last_new_generation()),
        proven: true,
        period: source.map(|(period, _)| Period::joint([period])),
        shift: source.and_then(|(_, shift)| shift),
        growth: Some(Growth {
            rate: onset.map_or(growth.rate, |it| it.rate),
            exponent: 1.0,
            population_period: onset.map(|it| it.period),
            stream_period,
        }),
        ..fate
    })
}

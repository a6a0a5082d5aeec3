//! From a proof that holds at some generation to the first at which it does, and the full answer.

use std::sync::Arc;

use super::growth::Pump;
use super::period::prime_factors;
use super::timeline::Timeline;
use super::{Fate, Growth, Kind, Parts, Period, joint, measure, objects};
use crate::engine::{Budget, Kernel};
use crate::{Cell, LimitExceeded};

/// The least generation from `low` that `holds`, given that `high` does. If the truth changes more
/// than once between them, some generation that holds and follows one that does not.
fn bisect(
    mut low: u64,
    mut high: u64,
    mut holds: impl FnMut(u64) -> Result<bool, LimitExceeded>,
) -> Result<u64, LimitExceeded> {
    // Most known objects start as they go on, so the first guess is the earliest.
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
    (fate.period, fate.shift) = (Some(period), Some(shift));
    fate.cycle = measure::cycle(&fate, kernel).or_else(|| joint::cycle(&fate));
    fate
}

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

pub(super) fn apart(
    timeline: &mut Timeline,
    parts: Parts,
    from: u64,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    let since = |generation: u64| generation as i64 - from as i64;
    let mut low = 0;
    // The pattern may pass through the parts' own past and leave it again, where they would meet.
    let settles_at = loop {
        let found = bisect(low, from, |generation| {
            let (real, ideal) = (
                timeline.at(generation, budget)?,
                parts.at(since(generation)),
            );
            Ok(real.population() == ideal.population().into() && *real.shape()? == ideal)
        })?;
        match parts.first_meeting(since(found), timeline.rule, budget)? {
            Some(meeting) => low = (from as i64 + meeting + 1) as u64,
            None => break found,
        }
    };
    let parts = Arc::new(parts);
    let mut fate = proved(Kind::Extinct, settles_at, timeline, budget)?;
    fate.parts = Some((Arc::clone(&parts), from));
    if parts.0.is_empty() {
        Ok(fate)
    } else if parts.keep_pace() {
        let (period, shift) = joint::period(&parts)?;
        Ok(periodic(fate, period, shift, &timeline.kernel))
    } else {
        (fate.kind, fate.period) = (
            Kind::Scatters,
            Some(objects::joint_period(&parts, timeline.rule)),
        );
        Ok(fate)
    }
}

pub(super) fn growth(
    timeline: &mut Timeline,
    pump: &Pump,
    budget: &Budget,
) -> Result<Fate, LimitExceeded> {
    let onset = budget.attempt(budget.left() / 16, |budget| pump.onset(timeline, budget))?;
    let fate = match onset {
        Some((settles_at, _)) => proved(Kind::Grows, settles_at, timeline, budget)?,
        None => Fate::new(Kind::Grows),
    };
    let engine = pump.engine(timeline, budget)?;
    Ok(Fate {
        proven: true,
        period: engine.map(|(period, _)| Period::joint([period])),
        shift: engine.and_then(|(_, shift)| shift),
        growth: Some(Growth {
            rate: onset.map_or(pump.rate, |(_, rate)| rate),
            exponent: 1.0,
        }),
        ..fate
    })
}

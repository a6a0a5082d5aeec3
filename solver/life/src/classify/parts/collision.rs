//! Collision detection: when parts with different velocities first interact.
//!
//! Each part stays inside a box that moves in a straight line, so two parts can be near only during
//! one span of time, which is found by arithmetic however far off it is. Within that span the cells
//! are examined generation by generation.

use std::ops::RangeInclusive;

use super::{Part, Parts};
use crate::classify::LAST_GENERATION;
use crate::engine::Budget;
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded, Rule};

/// A box that contains the part at every time, when it is moved at the part's mean velocity.
pub(super) fn comoving_bounds(part: &Part) -> Bounds {
    let (Bounds { first, last }, shift) = (
        part.orbit.envelope_bounds.plus(part.place),
        part.orbit.shift,
    );
    Bounds {
        first: first.minus(Cell::new(shift.x.max(0), shift.y.max(0))),
        last: last.minus(Cell::new(shift.x.min(0), shift.y.min(0))),
    }
}

/// The work of asking whether two parts are near.
pub(super) fn cost(a: &Part, b: &Part) -> u64 {
    2 * a.orbit.phases[0]
        .words()
        .len()
        .min(b.orbit.phases[0].words().len()) as u64
}

/// The times from `from` on at which the boxes of two parts are within two cells of each other.
fn span(a: &Part, b: &Part, from: i64) -> Option<RangeInclusive<i64>> {
    let (mine, theirs) = (comoving_bounds(a), comoving_bounds(b));
    let (my_period, their_period) = (a.orbit.period() as i64, b.orbit.period() as i64);
    // How far `a` gains on `b` in the product of their periods.
    let gain = a
        .orbit
        .shift
        .times(their_period)
        .minus(b.orbit.shift.times(my_period));
    // The boxes are near while `slack + slope * time >= 0` holds for all four sides.
    let sides = [
        (mine.last.x + 2 - theirs.first.x, gain.x),
        (mine.last.y + 2 - theirs.first.y, gain.y),
        (theirs.last.x + 2 - mine.first.x, -gain.x),
        (theirs.last.y + 2 - mine.first.y, -gain.y),
    ];
    // A shortcut for the usual case: the boxes are already apart, and not approaching.
    if from >= 0 && sides.iter().any(|&(slack, slope)| slack < 0 && slope <= 0) {
        return None;
    }
    let scale = i128::from(my_period * their_period);
    let sides = sides.map(|(slack, slope)| (i128::from(slack) * scale, i128::from(slope)));
    let (mut first, mut last) = (i128::from(from), i128::MAX);
    if (sides.iter()).any(|&(slack, slope)| slope <= 0 && slack + slope * first < 0) {
        return None;
    }
    for (slack, slope) in sides {
        match slope {
            0 => {}
            1.. => first = first.max(-slack.div_euclid(slope)),
            _ => last = last.min(slack.div_euclid(-slope)),
        }
    }
    let in_range = |time: i128| time.min(LAST_GENERATION.into()) as i64;
    (first <= last).then(|| in_range(first)..=in_range(last))
}

impl Parts {
    /// The first time from `from` on at which the next generation differs from the union of the
    /// parts, or `None` if it never does. A time past [`LAST_GENERATION`] is reported as that.
    pub fn first_interaction(
        &self,
        from: i64,
        rule: Rule,
        budget: &Budget,
    ) -> Result<Option<i64>, LimitExceeded> {
        let mut spans = Vec::new();
        for (index, a) in self
            .0
            .iter()
            .enumerate()
            .filter(|(_, part)| !part.orbit.is_stationary())
        {
            budget.spend(self.0.len() as u64)?;
            for (other, b) in self.0.iter().enumerate() {
                if (other > index || b.orbit.is_stationary()) && !a.orbit.has_velocity_of(&b.orbit)
                {
                    spans.extend(span(a, b, from).map(|span| (span, a, b)));
                }
            }
        }
        spans.sort_by_key(|(span, ..)| *span.start());
        let mut earliest = None;
        for (span, a, b) in spans {
            for time in
                span.take_while(move |&time| earliest.is_none_or(|earliest| time < earliest))
            {
                budget.spend(cost(a, b))?;
                if time == LAST_GENERATION as i64
                    || (a.is_near(b, time) && self.interact(a, b, time, rule, budget)?)
                {
                    earliest = Some(time);
                    break;
                }
            }
        }
        Ok(earliest)
    }

    /// Whether some cell with both `a` and `b` in its neighbourhood at `time` evolves differently
    /// from the union of the parts.
    fn interact(
        &self,
        a: &Part,
        b: &Part,
        time: i64,
        rule: Rule,
        budget: &Budget,
    ) -> Result<bool, LimitExceeded> {
        let mut pair = [a.at(time), b.at(time)];
        pair.sort_by_key(|(phase, _)| phase.words().len());
        let [(small, here), (large, there)] = pair;
        budget.spend(8 * small.population())?;
        for cell in small.cells().map(|cell| cell.plus(here)) {
            if large.contains(cell.minus(there)) {
                return Ok(true);
            }
            for place in cell.neighbours().into_iter().chain([cell]) {
                if block_around(large, place.minus(there)) == 0 {
                    continue;
                }
                budget.spend(2 * self.0.len() as u64)?;
                let seen = |time| {
                    let blocks = self.0.iter().map(|part| part.at(time));
                    blocks.fold(0, |all, (phase, step)| {
                        all | block_around(phase, place.minus(step))
                    })
                };
                let (now, next) = (seen(time), seen(time + 1));
                let neighbours = (now & 0xf | now >> 1 & 0xf0) as u8;
                if rule.lives(now & CENTRE != 0, neighbours) != (next & CENTRE != 0) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

const CENTRE: u16 = 1 << 4;

/// The 3 by 3 block centred on `place`, in reading order from the lowest bit.
fn block_around(shape: &Shape, place: Cell) -> u16 {
    let row = |down: i64| shape.window(Cell::new(place.x - 1, place.y + down)) as u16 & 7;
    row(-1) | row(0) << 3 | row(1) << 6
}

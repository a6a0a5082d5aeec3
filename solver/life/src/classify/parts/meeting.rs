//! When parts of different velocities first disturb each other.
//!
//! Each part stays inside a box that moves in a straight line, so two can be near only in one span
//! of time, however far off. Inside that span the cells are examined generation by generation.

use std::ops::RangeInclusive;

use super::{Part, Parts};
use crate::classify::LAST_GENERATION;
use crate::engine::Budget;
use crate::shape::Shape;
use crate::{Bounds, Cell, LimitExceeded, Rule};

/// A box that, moved at the part's velocity for any time, holds the part then.
pub(super) fn sweep(part: &Part) -> Bounds {
    let (Bounds { first, last }, shift) = (part.orbit.reach.plus(part.place), part.orbit.shift);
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
    let (mine, theirs) = (sweep(a), sweep(b));
    let (my_period, their_period) = (a.orbit.period() as i64, b.orbit.period() as i64);
    // How far `a` gains on `b` in the product of their periods.
    let gain = a
        .orbit
        .shift
        .times(their_period)
        .minus(b.orbit.shift.times(my_period));
    // Each side of a box asks that `slack + slope * time` be at least 0.
    let sides = [
        (mine.last.x + 2 - theirs.first.x, gain.x),
        (mine.last.y + 2 - theirs.first.y, gain.y),
        (theirs.last.x + 2 - mine.first.x, -gain.x),
        (theirs.last.y + 2 - mine.first.y, -gain.y),
    ];
    // Nearly every pair is apart already, and parting.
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
    /// The first time from `from` on at which the next generation is not just the parts' next, or
    /// `None` if there never is one. A meeting past [`LAST_GENERATION`] is put at that.
    pub fn first_meeting(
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
            .filter(|(_, part)| !part.orbit.is_still())
        {
            budget.spend(self.0.len() as u64)?;
            for (other, b) in self.0.iter().enumerate() {
                if (other > index || b.orbit.is_still()) && !a.orbit.keeps_pace_with(&b.orbit) {
                    spans.extend(span(a, b, from).map(|span| (span, a, b)));
                }
            }
        }
        spans.sort_by_key(|(span, ..)| *span.start());
        let mut meeting = None;
        for (span, a, b) in spans {
            for time in span.take_while(move |&time| meeting.is_none_or(|meeting| time < meeting)) {
                budget.spend(cost(a, b))?;
                if time == LAST_GENERATION as i64
                    || (a.is_near(b, time) && self.clash(a, b, time, rule, budget)?)
                {
                    meeting = Some(time);
                    break;
                }
            }
        }
        Ok(meeting)
    }

    /// Whether a cell that sees both `a` and `b` at `time` does anything but follow the parts.
    fn clash(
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

/// The nine cells round and at `place`, in reading order from the lowest bit.
fn block_around(shape: &Shape, place: Cell) -> u16 {
    let row = |down: i64| shape.window(Cell::new(place.x - 1, place.y + down)) as u16 & 7;
    row(-1) | row(0) << 3 | row(1) << 6
}

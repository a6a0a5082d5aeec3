//! A generation taken apart into things that are each periodic alone.
//!
//! Until two of them meet, the pattern's future is just theirs side by side. Guessing the parts is
//! a heuristic, but each guess is then checked exactly.

mod meeting;
mod orbit;

pub(crate) use orbit::{Orbit, Orbits, Part, recurrence};

use super::period::lcm;
use crate::LimitExceeded;
use crate::engine::{Budget, Tiles};
use crate::shape::{Groups, Shape};

/// Any part with a period up to this is found, however short the trail.
const SHORT_PERIOD: u64 = 32;
/// Two parts that touch are followed together for a joint period of up to this.
const MAX_JOINT_PERIOD: u64 = 1 << 14;

/// No cell ever sees two parts that keep pace with each other.
#[derive(Debug)]
pub(crate) struct Parts(pub Vec<Part>);

impl Parts {
    /// Takes apart `shape`, which `tiles` holds, by the trails that it leaves in `window`
    /// generations. The tiles are run on by that many. `None` if some piece is not periodic.
    pub fn find(
        shape: &Shape,
        tiles: &mut Tiles,
        window: u64,
        orbits: &mut Orbits,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        let trail = tiles.trace(&orbits.kernel, window, budget)?;
        budget.spend(2 * trail.words().len() as u64)?;
        Self::of_islands(shape.islands(&trail), window, orbits, budget)
    }

    /// The same for a pattern that is already in pieces.
    pub fn of_islands(
        mut islands: Vec<Shape>,
        window: u64,
        orbits: &mut Orbits,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        // The largest is the likeliest to fail.
        let largest = (0..islands.len()).max_by_key(|&index| islands[index].words().len());
        largest.inspect(|&largest| islands.swap(0, largest));
        let mut parts = Vec::with_capacity(islands.len());
        for island in islands {
            match orbits.part(island, window.max(SHORT_PERIOD), budget)? {
                Some(part) => parts.push(part),
                None => return Ok(None),
            }
        }
        Self(parts).join_neighbours(orbits, budget)
    }

    /// Makes one part of any that keep pace and come near each other, if they are periodic
    /// together.
    fn join_neighbours(
        mut self,
        orbits: &mut Orbits,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        let pairs = self.neighbours(budget)?;
        if pairs.is_empty() {
            return Ok(Some(self));
        }
        let mut groups = Groups::new(self.0.len());
        pairs.into_iter().for_each(|(a, b)| _ = groups.join(a, b));
        let mut members = vec![Vec::new(); self.0.len()];
        for (index, part) in self.0.drain(..).enumerate() {
            members[groups.root(index)].push(part);
        }
        for group in members {
            if group.len() <= 1 {
                self.0.extend(group);
                continue;
            }
            let period = group.iter().map(|part| part.orbit.period()).fold(1, lcm);
            match orbits.part(Self(group).at(0), period.min(MAX_JOINT_PERIOD), budget)? {
                Some(part) => self.0.push(part),
                None => return Ok(None),
            }
        }
        self.join_neighbours(orbits, budget)
    }

    /// The pairs that keep pace and may come near each other.
    fn neighbours(&self, budget: &Budget) -> Result<Vec<(usize, usize)>, LimitExceeded> {
        let sweep = |index: usize| meeting::sweep(&self.0[index]);
        let mut boxes: Vec<_> = (0..self.0.len())
            .map(|index| (sweep(index), index))
            .collect();
        boxes.sort_unstable_by_key(|(bounds, _)| bounds.first.x);
        let mut pairs = Vec::new();
        for (rank, &(left, first)) in boxes.iter().enumerate() {
            let beside = boxes[rank + 1..]
                .iter()
                .take_while(|(right, _)| right.first.x <= left.last.x + 2);
            let mut work = 0;
            for &(right, second) in beside {
                let (a, b) = (&self.0[first], &self.0[second]);
                work += 1;
                if right.first.y > left.last.y + 2
                    || left.first.y > right.last.y + 2
                    || !a.orbit.keeps_pace_with(&b.orbit)
                {
                    continue;
                }
                if a.orbit.is_still()
                    && !a
                        .orbit
                        .trail
                        .is_near(a.place.minus(b.place), &b.orbit.trail)
                {
                    continue;
                }
                let period = lcm(a.orbit.period(), b.orbit.period());
                budget.spend(period.min(MAX_JOINT_PERIOD) * meeting::cost(a, b))?;
                if period > MAX_JOINT_PERIOD || (0..period as i64).any(|time| a.is_near(b, time)) {
                    pairs.push((first, second));
                }
            }
            budget.spend(work / 16)?;
        }
        Ok(pairs)
    }

    /// All the parts side by side at `time`, whether or not they would have met.
    pub fn at(&self, time: i64) -> Shape {
        self.each_at(|_| time)
    }

    pub fn each_at(&self, time: impl Fn(&Orbit) -> i64) -> Shape {
        Shape::union(self.0.iter().flat_map(|part| {
            let (phase, step) = part.at(time(&part.orbit));
            phase.words_at(step)
        }))
    }

    pub fn keep_pace(&self) -> bool {
        self.0
            .iter()
            .all(|part| part.orbit.keeps_pace_with(&self.0[0].orbit))
    }
}

//! Decomposing a generation into parts that are each periodic in isolation.
//!
//! Until two parts interact, the pattern evolves as their union. The parts are guessed from the
//! connected components of the pattern's envelope, and each guess is then checked exactly. The
//! limits here were chosen by hand.

mod collision;
mod orbit;

pub(crate) use orbit::{Orbit, OrbitCache, Part, recurrence};

use super::period::saturating_lcm;
use crate::LimitExceeded;
use crate::engine::{Budget, Tiles};
use crate::shape::Shape;
use crate::union_find::UnionFind;

/// Any part with a period up to this is found, however short the window.
const SHORT_PERIOD: u64 = 32;
/// Two parts that touch are followed together for a joint period of up to this.
const MAX_JOINT_PERIOD: u64 = 1 << 14;

/// Periodic parts. Two with the same velocity never affect each other. Those found here never even
/// come within two cells of each other.
#[derive(Debug)]
pub(crate) struct Parts(pub Vec<Part>);

impl Parts {
    /// Decomposes `shape`, which `tiles` holds, by its envelope over `window` generations. The
    /// tiles are advanced by that many. `None` if some component is not periodic.
    pub fn find(
        shape: &Shape,
        tiles: &mut Tiles,
        window: u64,
        orbits: &mut OrbitCache,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        let envelope = tiles.envelope(&orbits.kernel, window, budget)?;
        budget.spend(2 * envelope.words().len() as u64)?;
        Self::from_islands(shape.islands(&envelope), window, orbits, budget)
    }

    /// Like [`find`](Self::find), for a pattern that is already split into components.
    pub fn from_islands(
        mut islands: Vec<Shape>,
        window: u64,
        orbits: &mut OrbitCache,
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

    /// Merges parts that have the same velocity and come near each other. `None` if they are not
    /// periodic together.
    fn join_neighbours(
        mut self,
        orbits: &mut OrbitCache,
        budget: &Budget,
    ) -> Result<Option<Self>, LimitExceeded> {
        let pairs = self.neighbours(budget)?;
        if pairs.is_empty() {
            return Ok(Some(self));
        }
        let mut groups = UnionFind::new(self.0.len());
        pairs.into_iter().for_each(|(a, b)| _ = groups.union(a, b));
        let mut members = vec![Vec::new(); self.0.len()];
        for (index, part) in self.0.drain(..).enumerate() {
            members[groups.find(index)].push(part);
        }
        for group in members {
            if group.len() <= 1 {
                self.0.extend(group);
                continue;
            }
            let period = group
                .iter()
                .map(|part| part.orbit.period())
                .fold(1, saturating_lcm);
            match orbits.part(Self(group).at(0), period.min(MAX_JOINT_PERIOD), budget)? {
                Some(part) => self.0.push(part),
                None => return Ok(None),
            }
        }
        self.join_neighbours(orbits, budget)
    }

    /// The pairs that have the same velocity and may come near each other, by sweep and prune along
    /// x.
    fn neighbours(&self, budget: &Budget) -> Result<Vec<(usize, usize)>, LimitExceeded> {
        let comoving_bounds = |index: usize| collision::comoving_bounds(&self.0[index]);
        let mut boxes: Vec<_> = (0..self.0.len())
            .map(|index| (comoving_bounds(index), index))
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
                    || !a.orbit.has_velocity_of(&b.orbit)
                {
                    continue;
                }
                if a.orbit.is_stationary()
                    && !a
                        .orbit
                        .envelope
                        .is_near(a.place.minus(b.place), &b.orbit.envelope)
                {
                    continue;
                }
                let period = saturating_lcm(a.orbit.period(), b.orbit.period());
                budget.spend(period.min(MAX_JOINT_PERIOD) * collision::cost(a, b))?;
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

    /// Like [`at`](Self::at), with a separate time for each part.
    pub fn each_at(&self, time: impl Fn(&Orbit) -> i64) -> Shape {
        Shape::union(self.0.iter().flat_map(|part| {
            let (phase, step) = part.at(time(&part.orbit));
            phase.words_at(step)
        }))
    }

    pub fn have_one_velocity(&self) -> bool {
        self.0
            .iter()
            .all(|part| part.orbit.has_velocity_of(&self.0[0].orbit))
    }
}

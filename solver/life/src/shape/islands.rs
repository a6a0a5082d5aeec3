//! Splitting a set of cells into pieces that are out of each other's reach.

use super::{Run, Shape};

/// Disjoint sets of the numbers below a bound. A set is known by its least member.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }
}

impl Shape {
    /// These cells, grouped by the piece of `trail` that they lie in, which must hold them all. Two
    /// cells of the trail are in one piece if some cell sees both.
    pub fn islands(&self, trail: &Self) -> Vec<Self> {
        let mut runs: Vec<Run> = Vec::with_capacity(2 * trail.0.len());
        trail.runs().for_each(|run| runs.push(run));
        let end = |run: &Run| (run.y, run.x + run.length);
        let mut groups = Groups::new(runs.len());
        // For this row and the two above, the first run that may still be within reach.
        let mut firsts = [0; 3];
        for (index, run) in runs.iter().enumerate() {
            for (up, first) in (0..).zip(&mut firsts) {
                while end(&runs[*first]) < (run.y - up, run.x - 1) {
                    *first += 1;
                }
                let mut other = *first;
                while other < index
                    && (runs[other].y, runs[other].x) <= (run.y - up, run.x + run.length + 1)
                {
                    groups.join(index, other);
                    other += 1;
                }
            }
        }
        let (mut islands, mut numbers) = (Vec::new(), vec![usize::MAX; runs.len()]);
        let mut holder = 0;
        self.runs().for_each(|run| {
            while end(&runs[holder]) <= (run.y, run.x) {
                holder += 1;
            }
            let number = &mut numbers[groups.root(holder)];
            if *number == usize::MAX {
                *number = islands.len();
                islands.push(Self::default());
            }
            islands[*number].push_run(run);
        });
        islands
    }
}

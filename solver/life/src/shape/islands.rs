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
        let runs = trail.list_runs();
        let (mut groups, mut holder) = (group(&runs), 0);
        let (mut islands, mut numbers) = (Vec::new(), vec![usize::MAX; runs.len()]);
        for word in &self.0 {
            for run in word.runs() {
                while runs[holder].end() <= (run.y, run.x) {
                    holder += 1;
                }
                let number = &mut numbers[groups.root(holder)];
                if *number == usize::MAX {
                    *number = islands.len();
                    islands.push(Self::default());
                }
                islands[*number].push_run(run);
            }
        }
        islands
    }

    fn list_runs(&self) -> Vec<Run> {
        let mut runs = Vec::with_capacity(3 * self.0.len());
        for word in &self.0 {
            for run in word.runs() {
                runs.push(run);
            }
        }
        runs
    }
}

impl Run {
    /// The row and column after the last cell.
    fn end(&self) -> (i64, i64) {
        (self.y, self.x + self.length)
    }
}

/// Joins those of `runs`, which are in reading order, that some cell sees both of.
fn group(runs: &[Run]) -> Groups {
    let mut groups = Groups::new(runs.len());
    // For each of the two rows above, the first run that may still be within reach.
    let mut firsts = [0; 2];
    for (index, run) in runs.iter().enumerate().skip(1) {
        if runs[index - 1].end() >= (run.y, run.x - 1) {
            groups.join(index, index - 1);
        }
        for (first, y) in firsts.iter_mut().zip([run.y - 1, run.y - 2]) {
            while runs[*first].end() < (y, run.x - 1) {
                *first += 1;
            }
            let mut other = *first;
            while runs[other].y == y && runs[other].x <= run.x + run.length + 1 {
                groups.join(index, other);
                other += 1;
            }
        }
    }
    groups
}

//! Connected-component labelling on runs of cells, where cells up to two apart count as connected
//! because they share a neighbour.

use super::{Run, Shape};
use crate::union_find::UnionFind;

impl Shape {
    /// Splits these cells by the component of `envelope` that they lie in. `envelope` must contain
    /// them all.
    pub fn islands(&self, envelope: &Self) -> Vec<Self> {
        let runs = envelope.list_runs();
        let (mut groups, mut containing_run) = (connect(&runs), 0);
        let (mut islands, mut numbers) = (Vec::new(), vec![usize::MAX; runs.len()]);
        for word in &self.0 {
            for run in word.runs() {
                while runs[containing_run].end() <= (run.y, run.x) {
                    containing_run += 1;
                }
                let number = &mut numbers[groups.find(containing_run)];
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

/// Unites the `runs` that are within two cells of each other. They must be in reading order.
fn connect(runs: &[Run]) -> UnionFind {
    let mut groups = UnionFind::new(runs.len());
    // For each of the two rows above, the first run that may still be within reach.
    let mut firsts = [0; 2];
    for (index, run) in runs.iter().enumerate().skip(1) {
        if runs[index - 1].end() >= (run.y, run.x - 1) {
            groups.union(index, index - 1);
        }
        for (first, y) in firsts.iter_mut().zip([run.y - 1, run.y - 2]) {
            while runs[*first].end() < (y, run.x - 1) {
                *first += 1;
            }
            let mut other = *first;
            while runs[other].y == y && runs[other].x <= run.x + run.length + 1 {
                groups.union(index, other);
                other += 1;
            }
        }
    }
    groups
}

//! Splitting a settled pattern into the objects that would each behave the same alone.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Fate, Limits, classify};
use crate::{Cell, OutOfRoom, Pattern, Universe};

/// Every live cell of every phase is held at once, so their number is limited.
const MAX_CELL_PHASES: u64 = 1 << 24;

/// How many of each object a settled pattern holds, by apgcode. An object too large for a code is
/// named by its period alone, like `ov_p30`.
///
/// `None` if the fate is undecided, or has more than 2^24 live cells over one period.
pub fn objects(fate: &Fate) -> Result<Option<BTreeMap<String, u64>>, OutOfRoom> {
    let (Some(settled), Some(cycle)) = (&fate.settled, &fate.cycle) else {
        return Ok(fate.settled.as_ref().map(|_| BTreeMap::new()));
    };
    if cycle.max_population.saturating_mul(cycle.period) > MAX_CELL_PHASES {
        return Ok(None);
    }
    let limits = Limits {
        max_generations: u64::MAX,
    };
    let mut counts = BTreeMap::new();
    for cells in split(settled, cycle.period)? {
        let part = classify(
            &Pattern {
                cells,
                rule: settled.rule,
                name: None,
            },
            &limits,
        )?;
        let cycle = part
            .cycle
            .expect("a part of a periodic pattern is periodic");
        *counts
            .entry(cycle.apgcode.unwrap_or(format!("ov_p{}", cycle.period)))
            .or_default() += 1;
    }
    Ok(Some(counts))
}

/// Disjoint sets of the numbers below a bound.
#[derive(Default)]
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let root = self.root(a);
        self.0[root] = self.root(b);
    }
}

/// The cells of each object in the first phase.
fn split(settled: &Pattern, period: u64) -> Result<Vec<Vec<Cell>>, OutOfRoom> {
    let mut universe = Universe::new(settled)?;
    let mut phase = settled.cells.clone();
    // Live cells are numbered through the phases, and `first` is the number of this phase's first.
    let (mut groups, mut first) = (Groups((0..phase.len()).collect()), 0);
    // The live neighbours of each cell that stays dead, where there are several.
    let mut crowds: Vec<Vec<usize>> = Vec::new();
    for time in 1..=period {
        let mut in_sight: FxHashMap<Cell, Vec<usize>> = FxHashMap::default();
        for (number, &cell) in (first..).zip(&phase) {
            for place in cell.neighbours().into_iter().chain([cell]) {
                in_sight.entry(place).or_default().push(number);
            }
        }
        universe.advance(1)?;
        let next = universe.cells();
        // The last phase is the first again, in the same reading order.
        let next_first = if time == period { 0 } else { groups.0.len() };
        groups.0.extend(groups.0.len()..next_first + next.len());
        for (numbered, cells) in [(first, &phase), (next_first, &next)] {
            for (number, cell) in (numbered..).zip(cells) {
                in_sight[cell]
                    .iter()
                    .for_each(|&near| groups.join(number, near));
            }
        }
        next.iter()
            .chain(&phase)
            .for_each(|cell| drop(in_sight.remove(cell)));
        crowds.extend(in_sight.into_values().filter(|crowd| crowd.len() > 1));
        (phase, first) = (next, next_first);
    }
    crowds.sort_unstable();
    join_suppressors(&mut groups, &crowds, settled);
    let mut parts: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
    for (number, &cell) in settled.cells.iter().enumerate() {
        parts.entry(groups.root(number)).or_default().push(cell);
    }
    Ok(parts.into_values().collect())
}

/// A group that would cause a birth alone needs the neighbour that prevents it. Where only one
/// can, the join is forced; those go first, since they often settle the others.
fn join_suppressors(groups: &mut Groups, crowds: &[Vec<usize>], settled: &Pattern) {
    let mut forced_only = true;
    loop {
        let mut joined = false;
        for crowd in crowds {
            let mut roots: Vec<usize> = crowd.iter().map(|&number| groups.root(number)).collect();
            roots.sort_unstable();
            let shares: Vec<&[usize]> = roots.chunk_by(|a, b| a == b).collect();
            let needy = shares
                .iter()
                .position(|share| settled.rule.lives(false, share.len()));
            if let Some(needy) = needy.filter(|_| shares.len() == 2 || !forced_only) {
                groups.join(shares[needy][0], shares[(needy + 1) % shares.len()][0]);
                (joined, forced_only) = (true, true);
            }
        }
        if !joined && !std::mem::take(&mut forced_only) {
            return;
        }
    }
}

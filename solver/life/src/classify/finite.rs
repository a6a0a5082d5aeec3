//! The fate of a pattern on a finite board, where the whole board must repeat in place. Only a few
//! generations are held at a time, however long the period.

use super::period::prime_factors;
use super::search::LAST_GENERATION_REACHED;
use super::{Cycle, Fate, Kind, Limits, Observation, Period, Rotor, measure};
use crate::engine::{Budget, CycleFinder, Grid, Kernel};
use crate::rule::Board;
use crate::{Cell, LimitExceeded, Pattern, Rule, Symmetry, Universe};

struct Run<'a> {
    kernel: &'a Kernel,
    budget: Budget,
}

impl Run<'_> {
    fn after(&self, start: &Grid, generations: u64) -> Result<Grid, LimitExceeded> {
        let mut grid = start.clone();
        (0..generations).try_for_each(|_| grid.step(self.kernel, &self.budget))?;
        Ok(grid)
    }

    /// The first generation that comes back after `period`.
    fn onset(&self, start: &Grid, period: u64) -> Result<(u64, Grid), LimitExceeded> {
        let (mut behind, mut ahead, mut generation) =
            (start.clone(), self.after(start, period)?, 0);
        while behind != ahead {
            behind.step(self.kernel, &self.budget)?;
            ahead.step(self.kernel, &self.budget)?;
            generation += 1;
        }
        Ok((generation, behind))
    }

    /// Whether a cycle that touches the edges would be the same without them.
    fn is_as_on_plane(&self, first: &Grid, period: u64, rule: Rule) -> bool {
        let free = Pattern::from_snapshot(first.shape().into(), rule.on_plane());
        let (mut grid, mut free) = (first.clone(), Universe::new(&free));
        (0..period).all(|_| {
            grid.step(self.kernel, &self.budget).is_ok()
                && free.advance_within(1, &self.budget).is_ok()
                && free.snapshot().shape().is_ok_and(|it| *it == grid.shape())
        })
    }

    /// The cycle without its symmetries, and whether it keeps clear of the board's edges.
    fn measure(
        &self,
        first: &Grid,
        period: u64,
        board: Board,
    ) -> Result<(Cycle, bool), LimitExceeded> {
        let count = |words: &[u64]| {
            words
                .iter()
                .map(|it| u64::from(it.count_ones()))
                .sum::<u64>()
        };
        let (mut grid, mut last) = (first.clone(), Vec::from_iter(first.words()));
        let (mut ever, mut always, mut changes, mut populations) =
            (last.clone(), last.clone(), 0, [u64::MAX, 0]);
        // A cell has the full period unless it repeats after the period over some prime.
        let mut primes = Vec::from_iter(prime_factors(period));
        primes.dedup();
        let ahead = |prime: &u64| Ok((self.after(first, period / prime)?, vec![0; last.len()]));
        let mut lags = primes
            .iter()
            .map(ahead)
            .collect::<Result<Vec<_>, LimitExceeded>>()?;
        for _ in 0..period {
            for (ahead, differing) in &mut lags {
                let pairs = differing.iter_mut().zip(ahead.words().zip(&last));
                pairs.for_each(|(differing, (a, b))| *differing |= a ^ b);
                ahead.step(self.kernel, &self.budget)?;
            }
            grid.step(self.kernel, &self.budget)?;
            for (index, word) in grid.words().enumerate() {
                changes += u64::from((word ^ last[index]).count_ones());
                (last[index], ever[index], always[index]) =
                    (word, ever[index] | word, always[index] & word);
            }
            let population = count(&last);
            populations = [
                populations[0].min(population),
                populations[1].max(population),
            ];
        }
        let strict = Vec::from_iter(
            (0..last.len()).map(|at| lags.iter().fold(!0, |all, it| all & it.1[at])),
        );
        let envelope = first
            .shape_of(ever.iter().copied())
            .bounds()
            .unwrap_or(board.bounds());
        let cycle = Cycle {
            apgcode: None,
            modulus: Period::joint([period]),
            heat: changes as f64 / period as f64,
            populations: Some(populations),
            size: envelope.size(),
            symmetry: Symmetry::C1,
            knows_symmetries: false,
            rotor: (period > 1).then(|| Rotor::new(count(&ever), count(&always), count(&strict))),
        };
        Ok((cycle, board.bounds().holds(envelope.grown(1))))
    }
}

pub(super) fn classify(pattern: &Pattern, board: Board, limits: &Limits) -> Fate {
    let (kernel, mut generation, mut population) =
        (Kernel::new(pattern.rule), 0, pattern.population());
    let mut attempt = || {
        let run = Run {
            kernel: &kernel,
            budget: limits.budget(limits.max_work),
        };
        let start = Grid::new(board, &*pattern.snapshot.shape()?);
        let (mut grid, mut finder) = (start.clone(), CycleFinder::new(&start));
        let period = loop {
            let stepped = grid.step(&kernel, &run.budget);
            generation += 1;
            stepped.inspect_err(|_| population = grid.population().into())?;
            if let Some(period) = finder.period(&grid) {
                break period;
            }
        };
        population = grid.population().into();
        let run = Run {
            budget: limits.budget(limits.max_work.saturating_mul(4)),
            ..run
        };
        let (settles_at, settled) = run.onset(&start, period)?;
        let mut fate = Fate {
            proven: true,
            settles_at: Some(settles_at),
            settled: Some(Pattern::from_snapshot(settled.shape().into(), pattern.rule)),
            last_new_generation: Some(settles_at + period),
            ..Fate::new(Kind::Extinct)
        };
        if population > 0 {
            fate.kind = if period == 1 {
                Kind::StillLife
            } else {
                Kind::Oscillator
            };
            (fate.period, fate.shift) = (Some(Period::joint([period])), Some(Cell::default()));
            fate.cycle = run
                .measure(&settled, period, board)
                .ok()
                .map(|(cycle, is_clear)| {
                    // Unless the edges matter, it is an object of the open plane, with that code and symmetry.
                    (is_clear || run.is_as_on_plane(&settled, period, pattern.rule))
                        .then(|| measure::cycle(&fate, &kernel))
                        .flatten()
                        .unwrap_or(cycle)
                });
        }
        Ok::<_, LimitExceeded>(fate)
    };
    let cause = match attempt() {
        Ok(fate) if fate.settles_at <= Some(limits.max_generations) => return fate,
        Ok(_) => LAST_GENERATION_REACHED.to_owned(),
        Err(limit) => limit.to_string(),
    };
    Fate {
        seen: Some(Observation {
            generation,
            population,
            cause,
        }),
        ..Fate::new(Kind::Undecided)
    }
}

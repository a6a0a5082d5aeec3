//! The period and shift of the source of a proved growth: the gun, or the puffer's engine. The
//! proof's own period may be a multiple of it.

use super::LinearGrowth;
use super::model::Line;
use crate::classify::parts::recurrence;
use crate::classify::period::{prime_factors, saturating_lcm};
use crate::classify::timeline::Timeline;
use crate::engine::{Budget, Kernel, Tiles};
use crate::shape::Shape;
use crate::{Cell, LimitExceeded};

/// The longest period of common spaceships and ash, which is the pentadecathlon's.
const LONGEST_ASH_PERIOD: u64 = 15;
/// The longest period that a bystander is tested for.
const LONGEST_BYSTANDER: u64 = 256;
/// An oscillator may be in several pieces, which its envelope over one of these times joins.
const WINDOWS: [u64; 6] = [1, 2, 4, 8, 16, 32];

/// An oscillator or ship that is near a line of growth, and has no effect on it.
struct Bystander {
    /// At the model's first period.
    cells: Shape,
    period: u64,
    shift: Cell,
}

fn run(
    shape: &Shape,
    generations: u64,
    kernel: &Kernel,
    budget: &Budget,
) -> Result<Shape, LimitExceeded> {
    let mut tiles = Tiles::within_limit(shape)?;
    (0..generations).try_for_each(|_| budget.spend(tiles.step(kernel, false)))?;
    Ok(tiles.shape())
}

fn without(shape: &Shape, removed: &Shape) -> Shape {
    shape
        .cells()
        .filter(|&cell| !removed.contains(cell))
        .collect()
}

impl Line {
    fn has(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    /// The cells of those `islands` that have some of this line's.
    fn surroundings(&self, islands: &[Shape]) -> Shape {
        let near = islands
            .iter()
            .filter(|island| island.cells().any(|cell| self.has(cell)));
        Shape::union(near.flat_map(Shape::words).copied())
    }
}

impl LinearGrowth {
    /// The joint period of the sources, and their shift in it if they have one velocity. A line's
    /// source is the end with the longer period: the gun and not the first glider, the puffer and
    /// not its first block. `None` if both ends have long periods that do not divide, as in a slide
    /// gun, since then either could be the source.
    pub fn source(
        &self,
        timeline: &mut Timeline,
        budget: &Budget,
    ) -> Result<Option<(u64, Option<Cell>)>, LimitExceeded> {
        let start = timeline
            .at(self.generation - self.periods * self.period, budget)?
            .shape()?;
        let (lines, kernel) = (self.model.lines(), &timeline.kernel);
        let islands_of =
            |shape: &Shape| {
                Ok(shape.islands(&Tiles::within_limit(shape)?.envelope(
                    kernel,
                    self.period,
                    budget,
                )?))
            };
        let mut islands = islands_of(&start)?;
        let bystanders = budget.attempt(budget.left() / 2, |budget| {
            self.bystanders(&start, &islands, &lines, kernel, budget)
        })?;
        let Some(bystanders) = bystanders else {
            return Ok(None);
        };
        if !bystanders.is_empty() {
            islands = islands_of(&without(&start, &cells_of(&bystanders, 0, kernel, budget)?))?;
        }
        let mut sources = Vec::new();
        for line in &lines {
            let (joined, mut ends) = (line.surroundings(&islands), Vec::new());
            for shift in line.shifts {
                let cells = self
                    .model
                    .cells_with(shift)
                    .filter(|&cell| joined.contains(cell));
                let end = cells
                    .map(|cell| cell.plus(shift.times(self.periods as i64)))
                    .collect();
                let period = self.period_of(&end, shift, &bystanders, timeline, budget)?;
                ends.push((period, shift != Cell::default(), shift));
            }
            ends.sort_unstable();
            if ends[0].0 > LONGEST_ASH_PERIOD && ends[1].0 % ends[0].0 != 0 {
                return Ok(None);
            }
            sources.push(ends[1]);
        }
        let period = sources
            .iter()
            .map(|source| source.0)
            .fold(1, saturating_lcm);
        let shift = (sources.first().map(|source| source.2))
            .filter(|&shift| sources.iter().all(|source| source.2 == shift));
        let scaled = |length: i64| length * period as i64 / self.period as i64;
        Ok(Some((
            period,
            shift.map(|shift| Cell::new(scaled(shift.x), scaled(shift.y))),
        )))
    }

    /// The joint period, in place, of the middles of the lines.
    pub fn stream_period(
        &self,
        timeline: &mut Timeline,
        budget: &Budget,
    ) -> Result<u64, LimitExceeded> {
        let (half, mut period) = (self.periods as i64 / 2, 1);
        for line in self.model.lines() {
            let step = line.shifts[0]
                .times(self.periods as i64 - half)
                .plus(line.shifts[1].times(half));
            let middle = line.ends().map(|cell| cell.plus(step)).collect();
            period = saturating_lcm(
                period,
                self.period_of(&middle, Cell::default(), &[], timeline, budget)?,
            );
        }
        Ok(period)
    }

    /// The pieces near a line that are periodic alone, and without which the rest does the same.
    fn bystanders(
        &self,
        start: &Shape,
        islands: &[Shape],
        lines: &[Line],
        kernel: &Kernel,
        budget: &Budget,
    ) -> Result<Vec<Bystander>, LimitExceeded> {
        // A few cells of a bystander may lie on a line by chance, but not all of them.
        let is_on_a_line = |cell| lines.iter().any(|line| line.has(cell));
        let near = Shape::union(
            islands
                .iter()
                .filter(|island| island.cells().any(is_on_a_line))
                .flat_map(Shape::words)
                .copied(),
        );
        let (mut rest, mut later) = (start.clone(), run(start, self.period, kernel, budget)?);
        let (mut found, mut tried) = (Vec::new(), Vec::new());
        for window in WINDOWS {
            for cells in
                rest.islands(&Tiles::within_limit(&rest)?.envelope(kernel, window, budget)?)
            {
                if !cells.cells().all(|cell| near.contains(cell))
                    || cells.cells().all(is_on_a_line)
                    || tried.contains(&cells)
                {
                    continue;
                }
                tried.push(cells.clone());
                // A still life changes no period.
                let Some((period @ 2.., shift)) =
                    recurrence(&cells, kernel, self.period.min(LONGEST_BYSTANDER), budget)?
                else {
                    continue;
                };
                let others = without(&rest, &cells);
                let apart = [
                    run(&others, self.period, kernel, budget)?,
                    run(&cells, self.period, kernel, budget)?,
                ];
                if Shape::union(apart.iter().flat_map(Shape::words).copied()) == later {
                    [later, _] = apart;
                    rest = others;
                    found.push(Bystander {
                        cells,
                        period,
                        shift,
                    });
                }
            }
        }
        Ok(found)
    }

    /// The least period of the surroundings of `end`, which moves by `shift` in the model's period.
    fn period_of(
        &self,
        end: &Shape,
        shift: Cell,
        bystanders: &[Bystander],
        timeline: &mut Timeline,
        budget: &Budget,
    ) -> Result<u64, LimitExceeded> {
        let mut after = |lag: u64| {
            let shape = timeline.at(self.generation + lag, budget)?.shape()?;
            if bystanders.is_empty() {
                return Ok(shape);
            }
            let age = self.periods * self.period + lag;
            Ok::<_, LimitExceeded>(
                without(
                    &shape,
                    &cells_of(bystanders, age, &timeline.kernel, budget)?,
                )
                .into(),
            )
        };
        let now = after(0)?;
        let (mut period, mut shift) = (self.period, shift);
        for prime in prime_factors(self.period) {
            let step = Cell::new(shift.x / prime as i64, shift.y / prime as i64);
            if step.times(prime as i64) != shift {
                continue;
            }
            let later = after(period / prime)?;
            let mut rows = end
                .cells()
                .flat_map(|cell| (-2..=2).map(move |down| cell.plus(Cell::new(-2, down))));
            if rows.all(|row| (now.window(row) ^ later.window(row.plus(step))) & 0x1f == 0) {
                (period, shift) = (period / prime, step);
            }
        }
        Ok(period)
    }
}

/// Where `bystanders` are after `generations`.
fn cells_of(
    bystanders: &[Bystander],
    generations: u64,
    kernel: &Kernel,
    budget: &Budget,
) -> Result<Shape, LimitExceeded> {
    let mut words = Vec::new();
    for bystander in bystanders {
        let phase = run(
            &bystander.cells,
            generations % bystander.period,
            kernel,
            budget,
        )?;
        words.extend(
            phase.words_at(
                bystander
                    .shift
                    .times((generations / bystander.period) as i64),
            ),
        );
    }
    Ok(Shape::union(words))
}

//! Splitting a stamp collection, which is one pattern with many objects side by side.
//!
//! The whole is run, and its envelope over longer and longer times falls into ever fewer components.
//! From the top down, a component that repeats or fires steadily is one object, unless its pieces never
//! touch. Any other falls into the components of a shorter time, so that an object which decays does not
//! take its neighbours with it. The limits here were chosen by hand.

use super::{Kind, Limits, OrbitCache, Parts, classify};
use crate::engine::{Kernel, Tiles};
use crate::shape::Shape;
use crate::{Cell, LimitExceeded, Pattern, Rule};

/// Level `n` is the envelope over 2^`n` generations. Pieces that meet by this one stay together.
const FLOOR: usize = 4;
/// From this level on, the run ends once the envelope has stopped growing.
const SETTLED: usize = 9;
const TOP: usize = 16;
/// A component that has no fate yet, and has spread no further than this, is taken for a slow oscillator.
const CONFINED: i64 = 32;
const MAX_PART_PERIOD: u64 = 1 << 14;

struct Stamp<'a> {
    rule: Rule,
    limits: &'a Limits,
    /// By level, the component of each cell at generation 0. The cells are in reading order.
    levels: Vec<Vec<u32>>,
    cells: Vec<Cell>,
    orbits: OrbitCache,
}

impl Stamp<'_> {
    /// The components of `shape` at `level`.
    fn pieces(&self, shape: &Shape, level: usize) -> Vec<Shape> {
        let component = |cell: &Cell| {
            self.cells
                .binary_search(cell)
                .map_or(0, |it| self.levels[level][it])
        };
        let mut cells = Vec::from_iter(shape.cells().map(|it| (component(&it), it)));
        cells.sort_unstable();
        let pieces = cells.chunk_by(|a, b| a.0 == b.0);
        pieces
            .map(|same| same.iter().map(|it| it.1).collect())
            .collect()
    }

    /// The finest pieces of `shape` that each repeat within `period` and never touch, if there are several.
    fn independent(&mut self, shape: &Shape, level: usize, period: u64) -> Option<Vec<Shape>> {
        let mut tried = 0;
        for level in 0..level {
            let (pieces, budget) = (
                self.pieces(shape, level),
                self.limits.budget(self.limits.max_work / 64),
            );
            if pieces.len() > 1
                && pieces.len() != std::mem::replace(&mut tried, pieces.len())
                && let Ok(Some(parts)) = Parts::from_islands(
                    pieces,
                    period.min(MAX_PART_PERIOD),
                    &mut self.orbits,
                    &budget,
                )
                && parts.0.len() > 1
                && parts.first_interaction(0, self.rule, &budget) == Ok(None)
            {
                return Some(
                    parts
                        .0
                        .into_iter()
                        .map(|it| Parts(vec![it]).at(0))
                        .collect(),
                );
            }
        }
        None
    }

    fn split(&mut self, shape: Shape, level: usize, objects: &mut Vec<Shape>) {
        let finer = (0..level)
            .rev()
            .map(|it| (it, self.pieces(&shape, it)))
            .find(|it| it.1.len() > 1);
        let Some((lower, pieces)) = finer else {
            return objects.push(shape);
        };
        let pattern = Pattern::from_snapshot(shape.clone().into(), self.rule);
        let fate = classify(
            &pattern,
            &Limits {
                max_work: self.limits.max_work / 32,
                ..self.limits.clone()
            },
        );
        let period = fate
            .period
            .as_ref()
            .map_or(0, |it| it.get().unwrap_or(u64::MAX));
        if fate.settles_at == Some(0)
            && fate.kind != Kind::Grows
            && let Some(apart) = self.independent(&shape, level, period)
        {
            return objects.extend(apart);
        }
        // An oscillator or a gun is often drawn with a spark, or without the gliders on their way.
        let is_prompt = fate
            .settles_at
            .is_some_and(|it| it == 0 || (period > 4 && it / 4 <= period));
        let is_one = match fate.kind {
            Kind::StillLife | Kind::Oscillator | Kind::Spaceship | Kind::Grows => is_prompt,
            Kind::Undecided => self.is_confined(&shape, level),
            _ => false,
        };
        match is_one || lower < FLOOR {
            true => objects.push(shape),
            false => pieces
                .into_iter()
                .for_each(|it| self.split(it, lower, objects)),
        }
    }

    fn is_confined(&self, shape: &Shape, level: usize) -> bool {
        let budget = self.limits.budget(self.limits.max_work / 8);
        let envelope = Tiles::new(shape).envelope(&self.orbits.kernel, 1 << level.min(12), &budget);
        let bounds = shape.bounds().zip(envelope.ok().and_then(|it| it.bounds()));
        bounds.is_some_and(|(start, reached)| start.grown(CONFINED).holds(reached))
    }
}

/// The objects of a large pattern, each in its place, in reading order of their top left corners.
///
/// Together they have every cell once. A still life that is never touched is an object by itself, and
/// pieces that act on each other are one. Where something decays into its neighbours, the split is a
/// judgement: it keeps the pieces that meet within 16 generations. A finite board is not split.
///
/// ```
/// use parlor_life::{Limits, Pattern, split};
///
/// let objects = split(&Pattern::parse("2o8b3o$2o!")?, &Limits::default())?;
/// assert_eq!(Vec::from_iter(objects.iter().map(Pattern::population)), [4, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn split(pattern: &Pattern, limits: &Limits) -> Result<Vec<Pattern>, LimitExceeded> {
    if pattern.rule.board().is_some() || pattern.population() == 0 {
        return Ok(vec![pattern.clone()]);
    }
    let mut stamp = Stamp {
        rule: pattern.rule,
        limits,
        levels: Vec::new(),
        cells: pattern.cells()?,
        orbits: OrbitCache::new(Kernel::new(pattern.rule)),
    };
    let (shape, budget) = (pattern.snapshot.shape()?, limits.budget(limits.max_work));
    let (mut tiles, mut envelope) = (Tiles::within_limit(&shape)?, Shape::default());
    for level in 0..=TOP {
        let further =
            match tiles.envelope(&stamp.orbits.kernel, 1 << level.saturating_sub(1), &budget) {
                Err(_) if level > FLOOR => break,
                further => further?,
            };
        let wider = Shape::union(envelope.words().iter().chain(further.words()).copied());
        if level >= SETTLED && wider == envelope {
            break;
        }
        let mut components = vec![0; stamp.cells.len()];
        for (number, island) in (0..).zip(shape.islands(&wider)) {
            (island.cells().flat_map(|it| stamp.cells.binary_search(&it)))
                .for_each(|it| components[it] = number);
        }
        stamp.levels.push(components);
        envelope = wider;
    }
    let (top, mut objects) = (stamp.levels.len() - 1, Vec::new());
    for component in stamp.pieces(&shape, top) {
        stamp.split(component, top, &mut objects);
    }
    objects.sort_by_cached_key(|it| it.bounds().map(|bounds| bounds.first));
    Ok(objects
        .into_iter()
        .map(|it| Pattern::from_snapshot(it.into(), pattern.rule))
        .collect())
}

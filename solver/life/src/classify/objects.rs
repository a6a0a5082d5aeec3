//! Splitting a part into the objects that would each behave the same alone, as Catagolue does.
//!
//! Live cells that touch, in one generation or from one to the next, form an island. Islands act on
//! each other only by crowding a dead cell, where some of them alone would cause a birth. So a set
//! of islands stands alone exactly if it causes no birth in any such crowd.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::{Orbit, Orbits, Parts, recurrence};
use super::{Fate, Kind, Period};
use crate::apgcode::{self, Speller};
use crate::engine::{Budget, Kernel, Tiles};
use crate::shape::{Groups, Shape};
use crate::{Cell, Rule};

/// Every live cell of every phase is numbered, so their number is limited.
const MAX_CELL_PHASES: u64 = 1 << 22;
/// The search for a way to split one object gives up after this many choices.
const MAX_CHOICES: u32 = 1 << 20;
/// A still life that splits at all splits into this many sets or fewer, like a map into colours.
const MAX_SETS: u8 = 4;
/// The work allowed for taking apart a pattern that was classified whole.
const MAX_WORK: u64 = 1 << 27;

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub apgcode: String,
    period: u64,
}

/// The islands that one dead cell sees, each with its bits of that cell's neighbours.
type Crowd = Vec<(usize, u8)>;

impl Orbit {
    /// `None` if the orbit is too large to split.
    pub fn objects(&self, rule: Rule) -> Option<&[Object]> {
        let find = || {
            let is_small =
                self.phases.iter().map(Shape::population).sum::<u64>() <= MAX_CELL_PHASES;
            let kernel = Kernel::new(rule);
            let name = |shape: &Shape| name(shape, &kernel, self);
            is_small.then(|| split(self, rule).iter().map(name).collect())?
        };
        self.objects.get_or_init(find).as_deref()
    }
}

pub(super) fn joint_period(parts: &Parts, rule: Rule) -> Period {
    Period::joint(
        parts
            .0
            .iter()
            .flat_map(|part| match part.orbit.objects(rule) {
                Some(objects) => objects.iter().map(|object| object.period).collect(),
                None => vec![part.orbit.period()],
            }),
    )
}

pub(super) fn of_fate(fate: &Fate) -> Option<BTreeMap<String, u64>> {
    let settled = fate.settled.as_ref().filter(|_| fate.kind != Kind::Grows)?;
    let found;
    let parts = match &fate.parts {
        Some((parts, _)) => parts,
        None => {
            let (shape, budget) = (settled.board.shape().ok()?, Budget::new(MAX_WORK));
            let period = fate.period.as_ref().map_or(Some(1), Period::get)?;
            let mut orbits = Orbits::new(Kernel::new(settled.rule));
            found = match Parts::find(
                &shape,
                &mut Tiles::within_limit(&shape).ok()?,
                period,
                &mut orbits,
                &budget,
            )
            .ok()?
            {
                Some(parts) if parts.keep_pace() => parts,
                _ => Parts(vec![
                    orbits.part(Shape::clone(&shape), period, &budget).ok()??,
                ]),
            };
            &found
        }
    };
    let mut counts = BTreeMap::new();
    for part in &parts.0 {
        for object in part.orbit.objects(settled.rule)? {
            *counts.entry(object.apgcode.clone()).or_default() += 1;
        }
    }
    Some(counts)
}

fn name(shape: &Shape, kernel: &Kernel, whole: &Orbit) -> Option<Object> {
    let (period, shift) = match whole.period() {
        1 => (1, whole.shift),
        limit => recurrence(shape, kernel, limit, &Budget::unlimited()).ok()??,
    };
    let (mut tiles, mut speller) = (None, Speller::default());
    speller.add_phase(shape);
    for _ in 1..period {
        let tiles = tiles.get_or_insert_with(|| Tiles::new(shape));
        tiles.step(kernel, false);
        speller.add_phase(&tiles.shape());
    }
    let prefix = apgcode::prefix(period, shift, shape.population());
    let apgcode = speller
        .finish(&prefix)
        .unwrap_or_else(|| prefix.replacen('x', "ov_", 1));
    Some(Object { apgcode, period })
}

/// The cells of each object in the first phase.
fn split(orbit: &Orbit, rule: Rule) -> Vec<Shape> {
    let (mut groups, mut crowds) = islands(orbit);
    // An island that would cause a birth needs its neighbour, if there is only the one.
    loop {
        crowds = regroup(crowds, &mut groups);
        let is_forced = |crowd: &&Crowd| {
            crowd.len() == 2 && crowd.iter().any(|share| rule.lives(false, share.1))
        };
        let forced = crowds.iter().filter(is_forced);
        if forced
            .filter(|crowd| groups.join(crowd[0].0, crowd[1].0))
            .count()
            == 0
        {
            break;
        }
    }
    separate(crowds, rule, &mut groups);
    let mut objects: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
    for (number, cell) in orbit.phases[0].cells().enumerate() {
        objects.entry(groups.root(number)).or_default().push(cell);
    }
    objects.into_values().map(Shape::from_iter).collect()
}

/// Numbers the live cells through the phases, and joins those that touch.
fn islands(orbit: &Orbit) -> (Groups, Vec<Crowd>) {
    let total = orbit.phases.iter().map(Shape::population).sum::<u64>() as usize;
    let (mut groups, mut crowds, mut first) = (Groups::new(total), Vec::new(), 0);
    for (time, phase) in orbit.phases.iter().enumerate() {
        // The last phase leads to the first again, in the same reading order.
        let next_first = (first + phase.population() as usize) % total;
        let (next, step) = match orbit.phases.get(time + 1) {
            Some(next) => (next, Cell::default()),
            None => (&orbit.phases[0], orbit.shift),
        };
        // Each place with the live cells that it sees. One with no bit is at the place itself.
        let mut sights: Vec<(Cell, usize, u8)> = Vec::new();
        for direction in 0..8 {
            let seen = (first..).zip(phase.cells());
            sights.extend(
                seen.map(|(number, cell)| {
                    (cell.neighbours()[7 - direction], number, 1 << direction)
                }),
            );
        }
        sights.extend(
            (first..)
                .zip(phase.cells())
                .map(|(number, cell)| (cell, number, 0)),
        );
        sights.extend(
            (next_first..)
                .zip(next.cells())
                .map(|(number, cell)| (cell.plus(step), number, 0)),
        );
        // The stable sort merges the ten runs, which are already in order.
        sights.sort_by_key(|sight| sight.0);
        for same in sights.chunk_by(|a, b| a.0 == b.0) {
            if same.iter().any(|sight| sight.2 == 0) {
                same.iter()
                    .for_each(|sight| _ = groups.join(sight.1, same[0].1));
            } else if same
                .iter()
                .any(|sight| groups.root(sight.1) != groups.root(same[0].1))
            {
                crowds.push(same.iter().map(|sight| (sight.1, sight.2)).collect());
            }
        }
        first = next_first;
    }
    (groups, crowds)
}

/// The distinct crowds that still have several islands.
fn regroup(mut crowds: Vec<Crowd>, groups: &mut Groups) -> Vec<Crowd> {
    for crowd in &mut crowds {
        crowd
            .iter_mut()
            .for_each(|share| share.0 = groups.root(share.0));
        crowd.sort_unstable();
        let merged =
            |same: &[(usize, u8)]| (same[0].0, same.iter().fold(0, |all, share| all | share.1));
        *crowd = crowd.chunk_by(|a, b| a.0 == b.0).map(merged).collect();
    }
    crowds.retain(|crowd| crowd.len() > 1);
    crowds.sort_unstable();
    crowds.dedup();
    crowds
}

/// Joins the islands of `crowds` into sets that stand alone and can be split no further.
fn separate(mut crowds: Vec<Crowd>, rule: Rule, groups: &mut Groups) {
    crowds.retain(|crowd| {
        let bits = |subset: u32| {
            (0..).zip(crowd).fold(0, |all, (at, share)| {
                all | (share.1 * (subset >> at & 1) as u8)
            })
        };
        (1..1 << crowd.len()).any(|subset| rule.lives(false, bits(subset)))
    });
    let mut crowds_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, crowd) in crowds.iter().enumerate() {
        (crowd.iter()).for_each(|share| crowds_of.entry(share.0).or_default().push(index));
    }
    let mut met = BTreeSet::new();
    // A crowd is left empty once its cluster has been gathered.
    for first in 0..crowds.len() {
        let Some(&(start, _)) = crowds[first].first() else {
            continue;
        };
        met.insert(start);
        let (mut linked, mut cluster, mut done) = (vec![start], Vec::new(), 0);
        while let Some(island) = linked.get(done) {
            for &index in &crowds_of[island] {
                let crowd = std::mem::take(&mut crowds[index]);
                linked.extend(
                    crowd
                        .iter()
                        .map(|share| share.0)
                        .filter(|&other| met.insert(other)),
                );
                cluster.extend((!crowd.is_empty()).then_some(crowd));
            }
            done += 1;
        }
        if !cluster
            .iter()
            .flatten()
            .any(|share| rule.lives(false, share.1))
        {
            continue;
        }
        let Some(sets) = (2..=MAX_SETS).find_map(|count| deal(&linked, &cluster, count, rule))
        else {
            linked
                .iter()
                .for_each(|&island| _ = groups.join(start, island));
            continue;
        };
        for set in 0..MAX_SETS {
            let within = |crowd: &Crowd| {
                crowd
                    .iter()
                    .copied()
                    .filter(|share| sets[&share.0] == set)
                    .collect::<Crowd>()
            };
            separate(
                cluster
                    .iter()
                    .map(within)
                    .filter(|crowd| crowd.len() > 1)
                    .collect(),
                rule,
                groups,
            );
        }
    }
}

/// Deals `islands` into at least two and at most `count` sets that each stand alone.
fn deal(islands: &[usize], crowds: &[Crowd], count: u8, rule: Rule) -> Option<BTreeMap<usize, u8>> {
    let ranks: BTreeMap<usize, usize> = islands.iter().copied().zip(0..).collect();
    // A crowd is checked as soon as its last island has been dealt.
    let mut due = vec![Vec::new(); islands.len()];
    for crowd in crowds {
        let ranked: Crowd = crowd
            .iter()
            .map(|share| (ranks[&share.0], share.1))
            .collect();
        due[ranked.iter().map(|share| share.0).max()?].push(ranked);
    }
    let mut sets = vec![0_u8];
    for _ in 0..MAX_CHOICES {
        let is_quiet = |crowd: &Crowd| {
            let mut bits = [0; MAX_SETS as usize];
            crowd
                .iter()
                .for_each(|share| bits[usize::from(sets[share.0])] |= share.1);
            !bits.iter().any(|&bits| rule.lives(false, bits))
        };
        let holds = due[sets.len() - 1].iter().all(is_quiet);
        if holds && sets.len() < islands.len() {
            sets.push(0);
            continue;
        } else if holds && sets.contains(&1) {
            return Some(islands.iter().copied().zip(sets).collect());
        }
        // Sets are opened in order, so that no deal is tried under two numberings.
        loop {
            let next = sets.pop()? + 1;
            if next < count && next <= sets.iter().max()? + 1 {
                sets.push(next);
                break;
            }
        }
    }
    None
}

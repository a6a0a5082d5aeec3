//! Object separation as in apgsearch and Catagolue: splitting a part into the objects that would
//! each behave the same alone. A pseudo-object, such as the bi-block, is split; a strict still
//! life, such as the ship-tie, is not.
//!
//! Live cells that touch, in one generation or from one to the next, form an island. Islands affect
//! each other only by overcrowding a dead cell at which some of them alone would cause a birth. So
//! a set of islands is independent exactly if it causes no birth at any dead cell that it shares
//! with others. Finding such sets is a colouring problem, which is solved by backtracking.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::{Orbit, OrbitCache, Parts, recurrence};
use super::{Fate, Kind, Period};
use crate::apgcode::{self, Encoder};
use crate::engine::{Budget, Kernel, Tiles};
use crate::shape::Shape;
use crate::union_find::UnionFind;
use crate::{Cell, Rule};

/// The most live cells over all phases, since each gets an entry in a union-find structure.
const MAX_CELL_PHASES: u64 = 1 << 22;
/// The backtracking search gives up after this many choices, and leaves the object whole. Chosen by
/// hand.
const MAX_CHOICES: u32 = 1 << 20;
/// A still life that splits at all splits into at most four sets, by the four colour theorem
/// (Matthew Cook, 2003, "Still life theory").
const MAX_COLOURS: u8 = 4;
/// The work allowed for decomposing a pattern that was classified whole. Chosen by hand.
const MAX_WORK: u64 = 1 << 27;

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub apgcode: String,
    period: u64,
}

/// The neighbourhood of a dead cell that touches several islands: each island, with a mask of the
/// neighbours that belong to it.
type SharedCell = Vec<(usize, u8)>;

impl Orbit {
    /// `None` if the orbit is too large to split.
    pub fn objects(&self, rule: Rule) -> Option<&[Object]> {
        let find = || {
            let is_small =
                self.phases.iter().map(Shape::population).sum::<u64>() <= MAX_CELL_PHASES;
            let kernel = Kernel::new(rule);
            let identify = |shape: &Shape| identify(shape, &kernel, self);
            is_small.then(|| split(self, rule).iter().map(identify).collect())?
        };
        self.objects.get_or_init(find).as_deref()
    }
}

/// The least common multiple of the periods of all objects.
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

/// Counts the objects of a settled pattern by apgcode.
pub(super) fn of_fate(fate: &Fate) -> Option<BTreeMap<String, u64>> {
    let settled = fate.settled.as_ref().filter(|_| fate.kind != Kind::Grows)?;
    let found;
    let parts = match &fate.parts {
        Some((parts, _)) => parts,
        None => {
            let (shape, budget) = (settled.snapshot.shape().ok()?, Budget::new(MAX_WORK));
            let period = fate.period.as_ref().map_or(Some(1), Period::get)?;
            let mut orbits = OrbitCache::new(Kernel::new(settled.rule));
            found = match Parts::find(
                &shape,
                &mut Tiles::within_limit(&shape).ok()?,
                period,
                &mut orbits,
                &budget,
            )
            .ok()?
            {
                Some(parts) if parts.have_one_velocity() => parts,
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

/// The period and apgcode of `shape`, which is one of the objects of `whole`.
fn identify(shape: &Shape, kernel: &Kernel, whole: &Orbit) -> Option<Object> {
    let (period, shift) = match whole.period() {
        1 => (1, whole.shift),
        limit => recurrence(shape, kernel, limit, &Budget::unlimited()).ok()??,
    };
    let (mut tiles, mut encoder) = (None, Encoder::default());
    encoder.add_phase(shape);
    for _ in 1..period {
        let tiles = tiles.get_or_insert_with(|| Tiles::new(shape));
        tiles.step(kernel, false);
        encoder.add_phase(&tiles.shape());
    }
    let prefix = apgcode::prefix(period, shift, shape.population());
    let apgcode = encoder
        .finish(&prefix)
        .unwrap_or_else(|| prefix.replacen('x', "ov_", 1));
    Some(Object { apgcode, period })
}

/// The cells of each object in the first phase.
fn split(orbit: &Orbit, rule: Rule) -> Vec<Shape> {
    let (mut groups, mut shared) = islands(orbit);
    // If only two islands share a dead cell and one alone would cause a birth there, they belong to
    // the same object.
    loop {
        shared = relabel(shared, &mut groups);
        let is_forced = |dead_cell: &&SharedCell| {
            dead_cell.len() == 2 && dead_cell.iter().any(|member| rule.lives(false, member.1))
        };
        let forced = shared.iter().filter(is_forced);
        if forced
            .filter(|dead_cell| groups.union(dead_cell[0].0, dead_cell[1].0))
            .count()
            == 0
        {
            break;
        }
    }
    separate(shared, rule, &mut groups);
    let mut objects: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
    for (number, cell) in orbit.phases[0].cells().enumerate() {
        objects.entry(groups.find(number)).or_default().push(cell);
    }
    objects.into_values().map(Shape::from_iter).collect()
}

/// Numbers the live cells of all phases, unites those that touch, and lists the dead cells that are
/// shared.
fn islands(orbit: &Orbit) -> (UnionFind, Vec<SharedCell>) {
    let total = orbit.phases.iter().map(Shape::population).sum::<u64>() as usize;
    let (mut groups, mut shared, mut first) = (UnionFind::new(total), Vec::new(), 0);
    for (time, phase) in orbit.phases.iter().enumerate() {
        // The last phase leads to the first again, in the same reading order.
        let next_first = (first + phase.population() as usize) % total;
        let (next, step) = match orbit.phases.get(time + 1) {
            Some(next) => (next, Cell::default()),
            None => (&orbit.phases[0], orbit.shift),
        };
        // Each position, with the number of a live cell and which neighbour of the position that
        // is. A mask of 0 means that the cell is at the position itself, now or in the next phase.
        let mut contacts: Vec<(Cell, usize, u8)> = Vec::new();
        for direction in 0..8 {
            let seen = (first..).zip(phase.cells());
            contacts.extend(
                seen.map(|(number, cell)| {
                    (cell.neighbours()[7 - direction], number, 1 << direction)
                }),
            );
        }
        contacts.extend(
            (first..)
                .zip(phase.cells())
                .map(|(number, cell)| (cell, number, 0)),
        );
        contacts.extend(
            (next_first..)
                .zip(next.cells())
                .map(|(number, cell)| (cell.plus(step), number, 0)),
        );
        // The stable sort merges the ten runs, which are already in order.
        contacts.sort_by_key(|contact| contact.0);
        for same in contacts.chunk_by(|a, b| a.0 == b.0) {
            if same.iter().any(|contact| contact.2 == 0) {
                same.iter()
                    .for_each(|contact| _ = groups.union(contact.1, same[0].1));
            } else if same
                .iter()
                .any(|contact| groups.find(contact.1) != groups.find(same[0].1))
            {
                shared.push(same.iter().map(|contact| (contact.1, contact.2)).collect());
            }
        }
        first = next_first;
    }
    (groups, shared)
}

/// Relabels `shared` by the current sets, and keeps the distinct entries that still touch several.
fn relabel(mut shared: Vec<SharedCell>, groups: &mut UnionFind) -> Vec<SharedCell> {
    for dead_cell in &mut shared {
        dead_cell
            .iter_mut()
            .for_each(|member| member.0 = groups.find(member.0));
        dead_cell.sort_unstable();
        let merged =
            |same: &[(usize, u8)]| (same[0].0, same.iter().fold(0, |all, member| all | member.1));
        *dead_cell = dead_cell.chunk_by(|a, b| a.0 == b.0).map(merged).collect();
    }
    shared.retain(|dead_cell| dead_cell.len() > 1);
    shared.sort_unstable();
    shared.dedup();
    shared
}

/// Unites the islands of `shared` into independent sets that can be split no further.
fn separate(mut shared: Vec<SharedCell>, rule: Rule, groups: &mut UnionFind) {
    shared.retain(|dead_cell| {
        let bits = |subset: u32| {
            (0..).zip(dead_cell).fold(0, |all, (at, member)| {
                all | (member.1 * (subset >> at & 1) as u8)
            })
        };
        (1..1 << dead_cell.len()).any(|subset| rule.lives(false, bits(subset)))
    });
    let mut shared_by: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, dead_cell) in shared.iter().enumerate() {
        (dead_cell.iter()).for_each(|member| shared_by.entry(member.0).or_default().push(index));
    }
    let mut visited = BTreeSet::new();
    // A breadth-first search gathers each connected cluster, and empties the entries that it takes.
    for first in 0..shared.len() {
        let Some(&(start, _)) = shared[first].first() else {
            continue;
        };
        visited.insert(start);
        let (mut linked, mut cluster, mut done) = (vec![start], Vec::new(), 0);
        while let Some(island) = linked.get(done) {
            for &index in &shared_by[island] {
                let dead_cell = std::mem::take(&mut shared[index]);
                linked.extend(
                    dead_cell
                        .iter()
                        .map(|member| member.0)
                        .filter(|&other| visited.insert(other)),
                );
                cluster.extend((!dead_cell.is_empty()).then_some(dead_cell));
            }
            done += 1;
        }
        if !cluster
            .iter()
            .flatten()
            .any(|member| rule.lives(false, member.1))
        {
            continue;
        }
        let Some(colours) =
            (2..=MAX_COLOURS).find_map(|count| colour(&linked, &cluster, count, rule))
        else {
            linked
                .iter()
                .for_each(|&island| _ = groups.union(start, island));
            continue;
        };
        for set in 0..MAX_COLOURS {
            let within = |dead_cell: &SharedCell| {
                dead_cell
                    .iter()
                    .copied()
                    .filter(|member| colours[&member.0] == set)
                    .collect::<SharedCell>()
            };
            separate(
                cluster
                    .iter()
                    .map(within)
                    .filter(|dead_cell| dead_cell.len() > 1)
                    .collect(),
                rule,
                groups,
            );
        }
    }
}

/// Colours `islands` with at least two and at most `count` colours, so that no colour alone causes
/// a birth at a shared cell.
fn colour(
    islands: &[usize],
    shared: &[SharedCell],
    count: u8,
    rule: Rule,
) -> Option<BTreeMap<usize, u8>> {
    let ranks: BTreeMap<usize, usize> = islands.iter().copied().zip(0..).collect();
    // A shared cell is checked as soon as its last island has a colour.
    let mut checks_at = vec![Vec::new(); islands.len()];
    for dead_cell in shared {
        let ranked: SharedCell = dead_cell
            .iter()
            .map(|member| (ranks[&member.0], member.1))
            .collect();
        checks_at[ranked.iter().map(|member| member.0).max()?].push(ranked);
    }
    let mut colours = vec![0_u8];
    for _ in 0..MAX_CHOICES {
        let has_no_birth = |dead_cell: &SharedCell| {
            let mut bits = [0; MAX_COLOURS as usize];
            dead_cell
                .iter()
                .for_each(|member| bits[usize::from(colours[member.0])] |= member.1);
            !bits.iter().any(|&bits| rule.lives(false, bits))
        };
        let holds = checks_at[colours.len() - 1].iter().all(has_no_birth);
        if holds && colours.len() < islands.len() {
            colours.push(0);
            continue;
        } else if holds && colours.contains(&1) {
            return Some(islands.iter().copied().zip(colours).collect());
        }
        // Colours are first used in order, so that no colouring is tried under two numberings.
        loop {
            let next = colours.pop()? + 1;
            if next < count && next <= colours.iter().max()? + 1 {
                colours.push(next);
                break;
            }
        }
    }
    None
}

//! A gun that fires at something very far away, decided by bringing that nearer.
//!
//! Let the stream move by `s` in each period, and cut the plane across it, well ahead of the gun. Beyond
//! the cut, the gun's own pattern one period later is just moved by `s`. So if the target's effects never
//! reach the cut, moving the target by `k` times `s` only delays them by `k` periods.

use super::growth::GrowthProof;
use super::{Fate, Kind, LAST_GENERATION, Limits, classify_directly};
use crate::shape::Shape;
use crate::{Cell, Pattern, Universe};

/// A nearer target is simply run to.
const MIN_GAP: i64 = 1 << 11;
const MAX_POPULATION: u128 = 1 << 14;
/// The target is put this many cells beyond the cut.
const CLEARANCE: i128 = 384;
/// Its effects are looked for this often, so they must stay as many cells from the cut.
const STRIDE: u64 = 128;

fn dot(a: Cell, b: Cell) -> i128 {
    i128::from(a.x) * i128::from(b.x) + i128::from(a.y) * i128::from(b.y)
}

/// The cells on either side of the widest empty band, if that is most of the pattern's width.
fn clusters(shape: &Shape) -> Option<[Shape; 2]> {
    let [width, height] = shape.bounds()?.size();
    let along = |cell: &Cell| if width > height { cell.x } else { cell.y };
    let mut cells = Vec::from_iter(shape.cells());
    cells.sort_by_key(along);
    let gap = |at: usize| along(&cells[at]) - along(&cells[at - 1]);
    let at = (1..cells.len()).max_by_key(|&at| gap(at))?;
    let is_wide = gap(at) > MIN_GAP.max(width.max(height) as i64 / 2);
    is_wide.then(|| <[_; 2]>::from(cells.split_at(at)).map(|it| it.iter().copied().collect()))
}

pub(super) fn classify(pattern: &Pattern, limits: &Limits) -> Option<Fate> {
    let is_wide = |size: [u64; 2]| size[0].max(size[1]) > MIN_GAP as u64;
    (pattern.population() <= MAX_POPULATION && is_wide(pattern.bounds().ok()??.size()))
        .then_some(())?;
    let alone = |shape: Shape| {
        let part = Pattern::from_snapshot(shape.into(), pattern.rule);
        let (fate, proof) = classify_directly(
            &part,
            &Limits {
                max_work: limits.max_work / 16,
                ..limits.clone()
            },
        );
        (part, fate, proof)
    };
    let mut both = clusters(&*pattern.snapshot.shape().ok()?)?.map(alone);
    both.sort_by_key(|it| it.2.is_some());
    let [(target, waiting, _), (gun, firing, proof)] = both;
    let waits = waiting.settles_at == Some(0) && waiting.shift == Some(Cell::default());
    let target_period = waiting.period.filter(|_| waits)?.get()?;
    brought_near(
        (&gun, firing.settles_at?, &proof?),
        (&target, target_period),
        limits,
    )
}

fn brought_near(
    (gun, gun_onset, proof): (&Pattern, u64, &GrowthProof),
    (target, target_period): (&Pattern, u64),
    limits: &Limits,
) -> Option<Fate> {
    let (own, mut moved) = (
        gun.snapshot.shape().ok()?,
        Shape::clone(&*target.snapshot.shape().ok()?),
    );
    let shifts = || proof.shifts.iter().map(|it| it.0);
    let step = shifts().max_by_key(|&it| dot(it, moved.anchor().minus(own.anchor())))?;
    (step != Cell::default() && shifts().all(|it| it == step || dot(it, step) <= 0))
        .then_some(())?;
    // Light gains at most this much a generation, measured along `step`.
    let light = i128::from(step.x.abs() + step.y.abs());
    let cut = own.cells().map(|it| dot(it, step)).max()?
        + light * i128::from(proof.generation + 4 * proof.period);
    let room = moved.cells().map(|it| dot(it, step)).min()? - cut - light * CLEARANCE;
    // The target must be in the same phase when the stream arrives.
    let periods = u64::try_from(room / dot(step, step)).ok()? / target_period * target_period;
    let delay = periods
        .checked_mul(proof.period)
        .filter(|it| (1..LAST_GENERATION).contains(it))?;
    moved.shift(step.times(-(periods as i64)));
    let near = Shape::union(own.words().iter().chain(moved.words()).copied());
    let near = Pattern::from_snapshot(near.into(), gun.rule);
    let (mut fate, near_proof) = classify_directly(&near, limits);
    let bound = cut + light * i128::from(STRIDE + 2);
    let last = match (&near_proof, fate.kind) {
        (Some(proof), _) => {
            // Whatever flies back for ever must be the gun's own, which starts behind the cut.
            let is_behind = |cells: &Vec<Cell>| cells.iter().all(|&it| dot(it, step) < cut);
            let is_safe = proof
                .shifts
                .iter()
                .all(|(shift, cells)| dot(*shift, step) >= 0 || is_behind(cells));
            is_safe.then_some(proof.generation + 2 * proof.period)?
        }
        (None, Kind::Oscillator) => fate.last_new_generation?,
        _ => return None,
    };
    let (mut runs, budget) = (
        [gun, &near].map(Universe::new),
        limits.budget(limits.max_work),
    );
    for _ in 0..=last / STRIDE + 1 {
        let [alone, together] = runs.each_mut().map(|run| {
            run.advance_within(STRIDE.into(), &budget).ok()?;
            budget.spend(run.population() as u64).ok()?;
            Some(Vec::from_iter(
                run.snapshot()
                    .shape()
                    .ok()?
                    .cells()
                    .filter(|&it| dot(it, step) < bound),
            ))
        });
        (alone? == together?).then_some(())?;
    }
    // A target that is never touched delays nothing. The cells are too many to list.
    fate.settles_at = (fate.settles_at).map(|it| if it > gun_onset { it + delay } else { it });
    (
        fate.settled,
        fate.cycle,
        fate.parts,
        fate.last_new_generation,
    ) = (None, None, None, None);
    Some(fate).filter(|it| it.settles_at <= Some(limits.max_generations))
}

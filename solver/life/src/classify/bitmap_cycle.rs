//! Measuring one period of a compact pattern on dense bitmaps.
//!
//! The pattern and its transpose are run side by side. Rules are isotropic, so they stay each
//! other's transpose, and a second step costs far less than transposing each phase for its apgcode.
//! The size limits were chosen by hand; beyond them the tiles give the same answer.

use fearless_simd::dispatch;

use super::measure::CycleBuilder;
use super::period::prime_factors;
use super::{Cycle, Rotor};
use crate::engine::Kernel;
use crate::shape::{Bitmap, Shape};
use crate::{Bounds, Cell};

/// The initial margin around the pattern. The run restarts with more on any side that it reaches.
const FIRST_MARGIN: i64 = 8;
/// The most words in one phase, and in all phases together. Up to half of those are stored.
const MAX_FRAME: u64 = 1 << 20;
const MAX_WORDS: u64 = 1 << 24;

/// `None` if the pattern is so large or sparse that it is better measured on tiles.
pub(super) fn cycle(first: &Shape, period: u64, shift: Cell, kernel: &Kernel) -> Option<Cycle> {
    let start = first.bounds()?;
    let path = start.join(start.plus(shift));
    let most = (64 * first.words().len() as u64 + 512)
        .min(MAX_FRAME)
        .min(MAX_WORDS / period);
    let mut margin = FIRST_MARGIN.min(period as i64);
    let mut frame = path.grown(margin);
    loop {
        let words = [frame, frame.transposed()].map(|frame| Bitmap::words_for(frame.size()));
        if words[0].max(words[1]) > most {
            return None;
        }
        match dispatch!(kernel.level, _simd => cycle_in_frame(frame, first, period, shift, kernel))
        {
            Ok(cycle) => return Some(cycle),
            Err(reached) => frame = frame.join(reached?.plus(frame.first).grown(margin)),
        }
        margin += margin / 2;
    }
}

/// Measures within `frame`. If a phase touches its edge, fails with that phase's bounding box,
/// relative to the frame's corner.
#[inline(always)]
fn cycle_in_frame(
    frame: Bounds,
    first: &Shape,
    period: u64,
    shift: Cell,
    kernel: &Kernel,
) -> Result<Cycle, Option<Bounds>> {
    let mut now = Bitmap::pair(first, frame);
    let (mut next, corner) = (now.clone(), frame.last.minus(frame.first));
    let mut phases = CycleBuilder::new(first, period, shift);
    let is_oscillator = period > 1 && shift == Cell::default();
    let mut rotor = is_oscillator.then(|| RotorCounter::new(now[0].words(), period));
    let mut changes = 0;
    for time in 0..period {
        let bounds = now[0].bounds().ok_or(None)?;
        if bounds.first.x.min(bounds.first.y) == 0
            || bounds.last.x == corner.x
            || bounds.last.y == corner.y
        {
            return Err(Some(bounds));
        }
        phases.add(bounds, count(now[0].words().iter().copied()));
        if phases.is_new(time, || now[0].shape()) {
            phases.encoder.add_bitmaps(&now, bounds);
            kernel.step(&now[1], &mut next[1]);
        }
        if let Some(rotor) = &mut rotor {
            rotor.add(time as usize, now[0].words());
        }
        kernel.step(&now[0], &mut next[0]);
        changes += count(
            now[0]
                .words()
                .iter()
                .zip(next[0].words())
                .map(|(a, b)| a ^ b),
        );
        std::mem::swap(&mut now, &mut next);
    }
    Ok(phases.finish(
        changes as f64 / period as f64,
        rotor.map(RotorCounter::finish),
    ))
}

#[inline(always)]
fn count(words: impl Iterator<Item = u64>) -> u64 {
    let mut count = 0;
    for word in words {
        count += u64::from(word.count_ones());
    }
    count
}

/// Finds an oscillator's rotor, stator and cells of full period, from its phases in order.
struct RotorCounter {
    ever: Vec<u64>,
    always: Vec<u64>,
    /// The period divided by each of its prime factors, longest first, with the cells that do not
    /// repeat after that lag. A cell has the full period if it repeats after none of them.
    lags: Vec<(usize, Vec<u64>)>,
    /// The phases before the longest lag.
    early: Vec<u64>,
}

impl RotorCounter {
    fn new(first: &[u64], period: u64) -> Self {
        let mut lags = Vec::from_iter(prime_factors(period).map(|prime| (period / prime) as usize));
        lags.dedup();
        Self {
            ever: first.to_vec(),
            always: first.to_vec(),
            early: Vec::with_capacity(lags[0] * first.len()),
            lags: lags
                .into_iter()
                .map(|lag| (lag, vec![0; first.len()]))
                .collect(),
        }
    }

    #[inline(always)]
    fn add(&mut self, time: usize, phase: &[u64]) {
        for ((ever, always), word) in self.ever.iter_mut().zip(&mut self.always).zip(phase) {
            (*ever, *always) = (*ever | word, *always & word);
        }
        if time < self.lags[0].0 {
            self.early.extend_from_slice(phase);
        }
        for (lag, differing) in self.lags.iter_mut().filter(|(lag, _)| time >= *lag) {
            let earlier = &self.early[time % *lag * phase.len()..];
            for ((differing, then), now) in differing.iter_mut().zip(earlier).zip(phase) {
                *differing |= then ^ now;
            }
        }
    }

    #[inline(always)]
    fn finish(self) -> Rotor {
        let strict = |word: usize| self.lags.iter().fold(!0, |all, lag| all & lag.1[word]);
        let strict = count((0..self.ever.len()).map(strict));
        Rotor::new(
            count(self.ever.into_iter()),
            count(self.always.into_iter()),
            strict,
        )
    }
}

#[test]
fn bitmaps_and_tiles_measure_alike_on_both_instruction_sets() {
    use crate::{Limits, Pattern, Symmetry, classify};
    let known = [
        "xq4_153",
        "xq4_6frc",
        "xp15_4r4z4r4",
        "xp46_033y133zzzckgsxsgkczz0cc",
    ];
    let mut patterns = Vec::from_iter(known.map(|code| Pattern::parse(code).unwrap()));
    for rule in ["B3/S23", "B36/S125", "B2-a/S12", "B3/S2-i34q"] {
        let soup = |symmetry| Pattern::soup("framed", symmetry, rule.parse().unwrap());
        patterns.extend(Symmetry::all().map(soup));
    }
    let limits = Limits {
        max_work: 1 << 20,
        ..Limits::default()
    };
    let mut compared = 0;
    for fate in patterns.iter().map(|pattern| classify(pattern, &limits)) {
        let Some(expected) = super::measure::cycle_on_tiles(&fate) else {
            continue;
        };
        let (settled, period) = (fate.settled.unwrap(), fate.period.unwrap().get().unwrap());
        let (first, kernel) = (settled.snapshot.shape().unwrap(), Kernel::new(settled.rule));
        for kernel in [kernel.clone().portable(), kernel] {
            if let Some(found) = cycle(&first, period, fate.shift.unwrap(), &kernel) {
                assert_eq!(found, expected);
                compared += 1;
            }
        }
    }
    assert!(compared > 60, "{compared}");
}

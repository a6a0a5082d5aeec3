//! Describing one period of a compact pattern on bitmaps, 256 cells an instruction.
//!
//! The pattern runs twice over, upright and with rows for columns. Every rule treats both alike,
//! and a second step costs far less than turning each phase for its apgcode.

use fearless_simd::dispatch;

use super::measure::Phases;
use super::period::prime_factors;
use super::{Cycle, Rotor};
use crate::engine::Kernel;
use crate::shape::{Bitmap, Shape};
use crate::{Bounds, Cell};

/// The room that is first left round the pattern. Each side that it reaches gets more.
const FIRST_MARGIN: i64 = 8;
/// One phase may take this many words, and all together this many. Up to half of them are kept.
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
        match dispatch!(kernel.level, _simd => within(frame, first, period, shift, kernel)) {
            Ok(cycle) => return Some(cycle),
            Err(reached) => frame = frame.join(reached?.plus(frame.first).grown(margin)),
        }
        margin += margin / 2;
    }
}

/// Fails with the box round the first phase that touches the edge of `frame`, from its corner.
#[inline(always)]
fn within(
    frame: Bounds,
    first: &Shape,
    period: u64,
    shift: Cell,
    kernel: &Kernel,
) -> Result<Cycle, Option<Bounds>> {
    let mut now = Bitmap::pair(first, frame);
    let (mut next, corner) = (now.clone(), frame.last.minus(frame.first));
    let mut phases = Phases::new(first, period, shift);
    let is_oscillator = period > 1 && shift == Cell::default();
    let mut roles = is_oscillator.then(|| Roles::new(now[0].words(), period));
    let mut flips = 0;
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
            phases.speller.add_bitmaps(&now, bounds);
            kernel.step(&now[1], &mut next[1]);
        }
        if let Some(roles) = &mut roles {
            roles.add(time as usize, now[0].words());
        }
        kernel.step(&now[0], &mut next[0]);
        flips += count(
            now[0]
                .words()
                .iter()
                .zip(next[0].words())
                .map(|(a, b)| a ^ b),
        );
        std::mem::swap(&mut now, &mut next);
    }
    Ok(phases.finish(flips as f64 / period as f64, roles.map(Roles::finish)))
}

#[inline(always)]
fn count(words: impl Iterator<Item = u64>) -> u64 {
    let mut count = 0;
    for word in words {
        count += u64::from(word.count_ones());
    }
    count
}

/// How each cell takes part in an oscillator.
struct Roles {
    ever: Vec<u64>,
    always: Vec<u64>,
    /// The period over each of its primes, longest first, with the cells that do not repeat after
    /// that. A cell has the full period if it repeats after none.
    lags: Vec<(usize, Vec<u64>)>,
    /// The phases before the longest lag.
    early: Vec<u64>,
}

impl Roles {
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
        let (first, kernel) = (settled.board.shape().unwrap(), Kernel::new(settled.rule));
        for kernel in [kernel.clone().portable(), kernel] {
            if let Some(found) = cycle(&first, period, fate.shift.unwrap(), &kernel) {
                assert_eq!(found, expected);
                compared += 1;
            }
        }
    }
    assert!(compared > 60, "{compared}");
}

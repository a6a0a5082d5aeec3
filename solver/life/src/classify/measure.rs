//! Measuring one period of a periodic pattern by running it: heat, rotor, mod, bounding box and
//! apgcode.

use super::period::prime_factors;
use super::{Cycle, Fate, Kind, Period, Rotor, bitmap_cycle, joint_cycle};
use crate::apgcode::{self, Encoder};
use crate::engine::{Kernel, Tiles};
use crate::shape::{Shape, Word};
use crate::{Bounds, Cell, Symmetry};

/// A period is run only if its phases hold at most this many words in all, and it is no longer than
/// this. Chosen by hand to bound memory and time.
const MAX_WORDS: u64 = 1 << 23;
const MAX_PERIOD: u64 = 1 << 20;

/// The births and deaths of one period.
#[derive(Default)]
pub(super) struct CellChanges {
    /// Aligned words of the cells that change, each with the phase that they change from.
    events: Vec<(Word, u32)>,
    /// The last phase, and the one before, as aligned words.
    phase: Vec<Word>,
    before: Vec<Word>,
    phases: u32,
}

impl CellChanges {
    /// Takes each phase in turn, and then the first again.
    pub fn add(&mut self, words: impl Iterator<Item = Word>) {
        std::mem::swap(&mut self.phase, &mut self.before);
        self.phase.clear();
        for half in words.flat_map(Word::aligned) {
            match self.phase.last_mut() {
                Some(last) if (last.y, last.x) == (half.y, half.x) => last.bits |= half.bits,
                _ => self.phase.push(half),
            }
        }
        self.phases += 1;
        let Some(time) = self.phases.checked_sub(2) else {
            return;
        };
        let mut before = self.before.iter().copied().peekable();
        for mut word in self.phase.iter().copied() {
            while let Some(old) = before.next_if(|old| (old.y, old.x) <= (word.y, word.x)) {
                match (old.y, old.x) == (word.y, word.x) {
                    true => word.bits ^= old.bits,
                    false => self.events.push((old, time)),
                }
            }
            self.events.extend((word.bits != 0).then_some((word, time)));
        }
        self.events.extend(before.map(|old| (old, time)));
    }

    pub fn heat(&self) -> f64 {
        let changes: u64 = self
            .events
            .iter()
            .map(|event| u64::from(event.0.bits.count_ones()))
            .sum();
        changes as f64 / f64::from(self.phases - 1)
    }

    /// Every cell that is ever alive, by its own least period.
    pub fn by_period(mut self) -> Vec<(Word, u64)> {
        let period = self.phases - 1;
        let mut divisors = vec![1];
        for prime in prime_factors(period.into()) {
            divisors.extend(
                divisors
                    .clone()
                    .iter()
                    .map(|divisor| divisor * prime as u32),
            );
            divisors.sort_unstable();
            divisors.dedup();
        }
        // The stable sort leaves each word's events in order of time.
        self.events.sort_by_key(|(word, _)| (word.y, word.x));
        let mut cells = Vec::new();
        for events in self
            .events
            .chunk_by(|a, b| (a.0.y, a.0.x) == (b.0.y, b.0.x))
        {
            let (word, mut left) = (
                events[0].0,
                events.iter().fold(0, |all, event| all | event.0.bits),
            );
            if let Ok(index) = self
                .phase
                .binary_search_by_key(&(word.y, word.x), |word| (word.y, word.x))
            {
                self.phase[index].bits &= !left;
            }
            for &divisor in &divisors[1..] {
                if left == 0 {
                    break;
                }
                let bits = if divisor == period {
                    left
                } else {
                    repeating(events, left, divisor, period)
                };
                cells.extend((bits != 0).then_some((Word { bits, ..word }, divisor.into())));
                left &= !bits;
            }
        }
        cells.extend(self.phase.into_iter().map(|word| (word, 1)));
        cells
    }
}

/// Those of `cells` that repeat after `lag`. A cell does if its changes repeat after `lag`, and it
/// changes an even number of times within `lag`.
fn repeating(events: &[(Word, u32)], mut cells: u64, lag: u32, period: u32) -> u64 {
    let (early, late) = events.split_at(events.partition_point(|event| event.1 < lag));
    cells &= !early.iter().fold(0, |odd, event| odd ^ event.0.bits);
    let next_period = early.iter().map(|&(word, time)| (word, time + period));
    let mut later = late.iter().copied().chain(next_period).peekable();
    for (word, time) in events {
        if cells == 0 {
            break;
        }
        while later.next_if(|event| event.1 < time + lag).is_some() {}
        let same = later.next_if(|event| event.1 == time + lag);
        cells &= !(word.bits ^ same.map_or(0, |event| event.0.bits));
    }
    cells
}

pub(super) fn rotor(cells: &[(Word, u64)], period: &Period) -> Rotor {
    let count = |has_period: &dyn Fn(u64) -> bool| -> u64 {
        let words = cells.iter().filter(|cell| has_period(cell.1));
        words
            .map(|(word, _)| u64::from(word.bits.count_ones()))
            .sum()
    };
    let full = period.get();
    Rotor::new(
        count(&|_| true),
        count(&|own| own == 1),
        count(&|own| Some(own) == full),
    )
}

/// The phases of the settled pattern and then the first again, unless they are too many.
fn phases(fate: &Fate) -> Option<impl Iterator<Item = Shape>> {
    let (settled, period) = (fate.settled.as_ref()?, fate.period.as_ref()?.get()?);
    let is_affordable =
        |words: u64| period <= MAX_PERIOD && words.saturating_mul(period) <= MAX_WORDS;
    let first = is_affordable(u64::try_from(settled.population() / 64).ok()?)
        .then(|| settled.snapshot.shape().ok())??;
    let (kernel, mut tiles) = (Kernel::new(settled.rule), None);
    let shift = fate.shift?;
    let fits = period == 1 || Tiles::is_within_limit(&first);
    (fits && is_affordable(first.words().len() as u64)).then(|| {
        (0..=period).map(move |time| {
            if time == 0 || time == period {
                let mut phase = Shape::clone(&first);
                phase.shift(shift.times((time / period) as i64));
                return phase;
            }
            let tiles = tiles.get_or_insert_with(|| Tiles::new(&first));
            // Every tile is read for every phase, even the empty ones that a ship leaves behind.
            if time % 1024 == 0 {
                tiles.prune();
            }
            tiles.step(&kernel, false);
            tiles.shape()
        })
    })
}

/// Accumulates a [`Cycle`] from the phases of one period, however they are run.
pub(super) struct CycleBuilder<'a> {
    first: &'a Shape,
    period: u64,
    shift: Cell,
    modulus: u64,
    populations: [u64; 2],
    /// The greatest width and height of any phase, and the bounding box of all.
    size: [u64; 2],
    envelope_bounds: Option<Bounds>,
    pub encoder: Encoder,
}

impl<'a> CycleBuilder<'a> {
    pub fn new(first: &'a Shape, period: u64, shift: Cell) -> Self {
        Self {
            first,
            period,
            shift,
            modulus: period,
            populations: [u64::MAX, 0],
            size: [0; 2],
            envelope_bounds: None,
            encoder: Encoder::default(),
        }
    }

    pub fn add(&mut self, bounds: Bounds, population: u64) {
        let [least, most] = self.populations;
        self.populations = [least.min(population), most.max(population)];
        self.size = [0, 1].map(|side| self.size[side].max(bounds.size()[side]));
        self.envelope_bounds = Some(bounds.join(self.envelope_bounds.unwrap_or(bounds)));
    }

    /// Whether the phase at `time` comes before the mod, and so is not a rotated or reflected copy
    /// of an earlier one.
    pub fn is_new(&mut self, time: u64, phase: impl FnOnce() -> Shape) -> bool {
        // A rotation or reflection has order two or four, so the mod is the period, a half of it or
        // a quarter.
        if (time * 4 == self.period || time * 2 == self.period)
            && time < self.modulus
            && self.first.is_congruent(&phase())
        {
            self.modulus = time;
        }
        time < self.modulus
    }

    pub fn finish(self, heat: f64, rotor: Option<Rotor>) -> Cycle {
        let prefix = apgcode::prefix(self.period, self.shift, self.first.population());
        let envelope_bounds = self
            .envelope_bounds
            .filter(|_| self.shift == Cell::default());
        Cycle {
            apgcode: self.encoder.finish(&prefix),
            modulus: Period::joint([self.modulus]),
            heat,
            populations: Some(self.populations),
            size: envelope_bounds.map_or(self.size, Bounds::size),
            symmetry: Symmetry::of(self.first),
            knows_symmetries: true,
            rotor,
        }
    }
}

pub(super) fn cycle(fate: &Fate, kernel: &Kernel) -> Option<Cycle> {
    let (period, shift) = (fate.period.as_ref()?.get()?, fate.shift?);
    let first = fate.settled.as_ref()?.snapshot.shape().ok()?;
    bitmap_cycle::cycle(&first, period, shift, kernel).or_else(|| cycle_on_tiles(fate))
}

pub(super) fn cycle_on_tiles(fate: &Fate) -> Option<Cycle> {
    let (period, shift) = (fate.period.as_ref()?, fate.shift?);
    let first = fate.settled.as_ref()?.snapshot.shape().ok()?;
    let (mut builder, mut changes) = (
        CycleBuilder::new(&first, period.get()?, shift),
        CellChanges::default(),
    );
    for (time, phase) in (0..).zip(phases(fate)?) {
        changes.add(phase.words().iter().copied());
        builder.add(phase.bounds()?, phase.population());
        if builder.is_new(time, || phase.clone()) {
            builder.encoder.add_phase(&phase);
        }
    }
    let (heat, is_oscillator) = (changes.heat(), fate.kind == Kind::Oscillator);
    Some(builder.finish(
        heat,
        is_oscillator.then(|| rotor(&changes.by_period(), period)),
    ))
}

pub(super) fn cell_periods(fate: &Fate) -> Option<Vec<(Cell, u64)>> {
    if !matches!(fate.kind, Kind::StillLife | Kind::Oscillator) {
        return None;
    }
    let by_running = || {
        let mut changes = CellChanges::default();
        phases(fate)?.for_each(|phase| changes.add(phase.words().iter().copied()));
        Some(changes.by_period())
    };
    let by_parts = fate
        .parts
        .as_ref()
        .and_then(|(parts, _)| joint_cycle::cells_by_period(parts));
    let words = by_parts.or_else(by_running)?;
    let mut cells = Vec::from_iter(
        words
            .iter()
            .flat_map(|&(word, period)| word.cells().map(move |cell| (cell, period))),
    );
    cells.sort_unstable();
    Some(cells)
}

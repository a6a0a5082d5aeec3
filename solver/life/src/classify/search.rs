//! Running a pattern until one of the proofs holds.
//!
//! Time is cut into stages of doubling length. During a stage, repeats of the whole are looked for
//! by Brent's cycle detection (R. P. Brent, 1980, "An improved Monte Carlo factorization
//! algorithm"), up to translation. After it, the proofs of linear growth and of independent parts
//! are tried. A long wait for two parts to meet is jumped over, and the stages then start short
//! again.
//!
//! The thresholds and shares of the budget here were chosen by hand. They decide what is tried and
//! when growth without a proof is reported, never whether a proof is valid.

use super::growth::{self, LinearGrowth, Outcome};
use super::timeline::Timeline;
use super::{Fate, Growth, Kind, LAST_GENERATION, Limits, Observation, OrbitCache, Parts};
use crate::engine::{Budget, Tiles};
use crate::snapshot::Snapshot;
use crate::{Engine, LimitExceeded};

pub(super) const LAST_GENERATION_REACHED: &str =
    "it has not settled within the generations allowed";
const FIRST_STAGE: u64 = 256;
/// Cells are compared only when the last few populations are equal, and even that is costly. So a stage stops
/// comparing after this many mismatches, plus one for every [`GENERATIONS_PER_MISMATCH`].
/// Decomposition into parts finds any repeat that this misses.
const MAX_MISMATCHES: u64 = 48;
const GENERATIONS_PER_MISMATCH: u64 = 16;
const MIN_WORK_PER_SAMPLE: u64 = 16;
const MAX_JUMPS: usize = 4096;
/// No methuselah of a few cells comes near this population.
const LARGE_POPULATION: u128 = 20_000;
/// Growth that has no proof is followed at least this far, if the work allows.
const HORIZON: u64 = 1 << 20;

pub(super) enum Proof {
    /// Generation `from` comes back after `lag` more, perhaps moved.
    Repeat {
        from: u64,
        lag: u64,
    },
    /// Generation `from` is these parts, and they never meet.
    IndependentParts {
        parts: Parts,
        from: u64,
    },
    Growth(LinearGrowth),
}

/// Why the search ended with no proof.
pub(super) enum Unproved {
    Limit(LimitExceeded),
    LastGeneration,
    /// Parts may meet at this generation, which is past the last allowed.
    Meeting(u64),
    /// The pattern has grown steadily for as long as it is worth following.
    Horizon,
}

impl From<LimitExceeded> for Unproved {
    fn from(limit: LimitExceeded) -> Self {
        Self::Limit(limit)
    }
}

/// The low bits of the last few populations in a row, after a leading 1 while they are fewer.
#[derive(Clone, Copy)]
struct Trace(u128);

impl Default for Trace {
    fn default() -> Self {
        Self(1)
    }
}

impl Trace {
    const FULL: u128 = 1 << 120;

    fn then(self, population: u128) -> Self {
        Self((self.0 << 6 | population & 63) & (2 * Self::FULL - 1) | self.0 & Self::FULL)
    }

    fn may_repeat(self, other: Self) -> bool {
        self.0 == other.0 || self.0.min(other.0) < Self::FULL
    }
}

/// A generation that later ones are compared with.
#[derive(Clone, Default)]
struct Reference {
    time: u64,
    trace: Trace,
    snapshot: Snapshot,
}

pub(super) struct Search<'a> {
    timeline: &'a mut Timeline,
    limits: &'a Limits,
    budget: Budget,
    orbits: OrbitCache,
    now: u64,
    trace: Trace,
    /// The first generation since the last jump, or once that is past, the end of its first stage.
    early: Reference,
    /// The generation at the end of the last jump.
    last_jump_end: u64,
    /// The generation and population, at least each time that the generation has doubled.
    history: Vec<(u64, u128)>,
    /// The generations at which jumps ended, with their cells.
    jump_ends: Vec<(u64, Snapshot)>,
    /// The longer side of the initial bounding box.
    width: u64,
}

impl<'a> Search<'a> {
    pub fn new(timeline: &'a mut Timeline, limits: &'a Limits) -> Self {
        Self {
            orbits: OrbitCache::new(timeline.kernel.clone()),
            timeline,
            limits,
            budget: limits.budget(limits.max_work),
            now: 0,
            trace: Trace::default(),
            early: Reference::default(),
            last_jump_end: 0,
            history: Vec::new(),
            jump_ends: Vec::new(),
            width: 0,
        }
    }

    pub fn run(&mut self) -> Result<Proof, Unproved> {
        let last = self.limits.max_generations.min(LAST_GENERATION);
        let start = self.timeline.at(0, &self.budget)?;
        self.history.push((0, start.population()));
        self.width = start
            .bounds()?
            .map_or(0, |bounds| bounds.size()[0].max(bounds.size()[1]));
        loop {
            let end = (self.now + (self.now - self.last_jump_end).max(FIRST_STAGE)).min(last);
            let (mut populations, work_before) = (Vec::new(), self.budget.left());
            if let Some(proof) = self.detect_cycle(end, &mut populations)? {
                return Ok(proof);
            }
            let snapshot = self.timeline.at(end, &self.budget)?;
            self.now = end;
            self.history.push((end, snapshot.population()));
            let work = work_before - self.budget.left();
            let gain_period = growth::gain_period(&populations);
            let mut jump_end = None;
            if let Some(gain_period) = gain_period {
                let attempt = |budget: &Budget| {
                    growth::prove(
                        self.timeline,
                        end,
                        end - self.last_jump_end,
                        gain_period,
                        budget,
                    )
                };
                match self.budget.attempt(self.limits.max_work / 3, attempt)? {
                    Some(Outcome::Proved(growth)) => return Ok(Proof::Growth(growth)),
                    Some(Outcome::NotBefore(generation)) => jump_end = Some(generation),
                    Some(Outcome::Failed) | None => {}
                }
            }
            if jump_end.is_none() {
                let is_growing = gain_period.is_some() || self.has_grown(2, 1.5);
                match self.decompose(&snapshot, if is_growing && end < last { 0 } else { work })? {
                    Some((parts, None)) => return Ok(Proof::IndependentParts { parts, from: end }),
                    Some((parts, Some(wait))) if self.is_worth_jumping(wait) => {
                        self.timeline.record_jump(end, end + wait, parts);
                        jump_end = Some(end + wait);
                    }
                    _ => {}
                }
            }
            match jump_end {
                Some(generation) if generation >= last => {
                    return Err(Unproved::Meeting(generation));
                }
                Some(generation) => {
                    if let Some(proof) = self.resume_after_jump(generation)? {
                        return Ok(proof);
                    }
                }
                None if end == last => return Err(Unproved::LastGeneration),
                None if end >= HORIZON && end / 32 >= self.width && self.seems_to_grow() => {
                    return Err(Unproved::Horizon);
                }
                None => {}
            }
        }
    }

    /// Steps towards `end` within a share of the budget, and records the population of every other
    /// generation. Each of those is compared with two references: an early one since the last jump,
    /// and one that is renewed whenever the time since then has doubled, as in Brent's method.
    fn detect_cycle(
        &mut self,
        end: u64,
        populations: &mut Vec<u128>,
    ) -> Result<Option<Proof>, LimitExceeded> {
        let latest = Reference {
            time: self.now,
            trace: self.trace,
            snapshot: self.timeline.at(self.now, &self.budget)?,
        };
        if self.now - self.last_jump_end <= FIRST_STAGE {
            self.early = latest.clone();
        }
        let mut references = [latest, self.early.clone()].map(|it| (it.snapshot.population(), it));
        // Faster than linear growth has no periodic population gain to find, and soon fits only in
        // a quadtree.
        let is_superlinear = self.recorded(self.now).1 > LARGE_POPULATION && self.has_grown(2, 2.5);
        let share = match () {
            () if is_superlinear => 4096,
            () if self.has_grown(3, 1.5) => 128,
            () => 8,
        };
        self.timeline.set_engine(if is_superlinear {
            Engine::HashLife
        } else {
            Engine::Auto
        });
        let reserve = self
            .budget
            .left()
            .saturating_sub(self.limits.max_work / share);
        let universe = self.timeline.run_to(self.now, &self.budget)?;
        let (mut time, mut mismatches) = (self.now, 0);
        // Past its samples, a pattern that is cheap to run is better served by the other proofs.
        let worth = self
            .budget
            .left()
            .saturating_sub(MIN_WORK_PER_SAMPLE * growth::MAX_SAMPLES as u64);
        while time + 2 <= end && self.budget.left() > reserve {
            if populations.len() == growth::MAX_SAMPLES && (share > 8 || self.budget.left() > worth)
            {
                break;
            }
            universe.advance_within(2, &self.budget)?;
            let population = universe.population();
            (time, self.trace) = (time + 2, self.trace.then(population));
            if populations.len() < growth::MAX_SAMPLES {
                populations.push(population);
            }
            let may_repeat =
                |it: &&(u128, Reference)| it.0 == population && self.trace.may_repeat(it.1.trace);
            let allowed = MAX_MISMATCHES + (time - self.now) / GENERATIONS_PER_MISMATCH;
            let must_compare = mismatches < allowed && references.iter().any(|it| may_repeat(&it));
            let must_renew =
                time - self.last_jump_end >= 8 && (time - self.last_jump_end).is_power_of_two();
            if !must_compare && !must_renew {
                continue;
            }
            let snapshot = universe.snapshot();
            self.budget.spend(snapshot.size())?;
            for (_, earlier) in references.iter().rev().filter(may_repeat) {
                if earlier.snapshot.shift_to(&snapshot)?.is_some() {
                    return Ok(Some(Proof::Repeat {
                        from: earlier.time,
                        lag: time - earlier.time,
                    }));
                }
            }
            mismatches += u64::from(must_compare);
            if must_renew {
                self.history.push((time, population));
                // A trace from before the pattern settled would put off finding a short period.
                let trace = if time - self.last_jump_end < FIRST_STAGE {
                    Trace::default()
                } else {
                    self.trace
                };
                references[0] = (
                    population,
                    Reference {
                        time,
                        trace,
                        snapshot,
                    },
                );
            }
        }
        if time < end {
            self.trace = Trace::default();
        }
        Ok(None)
    }

    /// Decomposes `snapshot` into periodic parts, and returns them with the time until they
    /// interact. Only an envelope over a whole period is sure to hold a part together, so longer
    /// and longer windows are tried, within a multiple of `work`.
    fn decompose(
        &mut self,
        snapshot: &Snapshot,
        work: u64,
    ) -> Result<Option<(Parts, Option<u64>)>, LimitExceeded> {
        let age = self.now - self.last_jump_end;
        let longest = if work == 0 {
            2
        } else {
            (age / 2).min(512).max(age / 8)
        };
        let allowed = (work.saturating_mul(16).min(work.saturating_add(1 << 23)))
            .max(snapshot.size() * 64)
            .max(1 << 16);
        let mut best = None;
        self.budget
            .attempt(allowed.min(self.limits.max_work / 4), |budget| {
                budget.spend(u64::try_from(snapshot.population()).unwrap_or(u64::MAX))?;
                let shape = snapshot.shape()?;
                let mut window = 2;
                while window <= longest.max(2) && !matches!(best, Some((_, None))) {
                    if let Some(parts) = Parts::find(
                        &shape,
                        &mut Tiles::within_limit(&shape)?,
                        window,
                        &mut self.orbits,
                        budget,
                    )? {
                        let wait = parts.first_interaction(0, self.timeline.rule, budget)?;
                        best = Some((parts, wait.map(i64::unsigned_abs)));
                    }
                    window *= 4;
                }
                Ok(())
            })?;
        Ok(best)
    }

    /// Each jump restarts the stages, which could hide a glider loop for ever. So the more jumps
    /// there have been, the longer the next must be.
    fn is_worth_jumping(&self, wait: u64) -> bool {
        let count = self.jump_ends.len();
        count < MAX_JUMPS && wait > (1024 << (count / 2).min(6)).max(self.now - self.last_jump_end)
    }

    /// Continues from `generation` after a jump, unless it repeats the end of an earlier jump.
    fn resume_after_jump(&mut self, generation: u64) -> Result<Option<Proof>, LimitExceeded> {
        let snapshot = self.timeline.at(generation, &self.budget)?;
        for (from, earlier) in self.jump_ends.iter().rev() {
            self.budget.spend(snapshot.size() / 16)?;
            if earlier.shift_to(&snapshot)?.is_some() {
                return Ok(Some(Proof::Repeat {
                    from: *from,
                    lag: generation - from,
                }));
            }
        }
        (self.now, self.last_jump_end, self.trace) = (generation, generation, Trace::default());
        self.history.push((generation, snapshot.population()));
        self.jump_ends.push((generation, snapshot));
        Ok(None)
    }

    /// The last generation examined that is at most `generation`, and its population.
    fn recorded(&self, generation: u64) -> (u64, u128) {
        let earlier = self
            .history
            .iter()
            .rfind(|recorded| recorded.0 <= generation);
        earlier.copied().unwrap_or_default()
    }

    /// Whether the population has gone up by `factor` in each of the last `doublings` of time.
    fn has_grown(&self, doublings: u32, factor: f64) -> bool {
        let population = |doubling: u32| self.recorded(self.now >> doubling).1 as f64;
        (0..doublings).all(|doubling| population(doubling) > factor * population(doubling + 1))
    }

    /// Whether growth has gone on too long and too steadily for a methuselah, and has had time to
    /// reach whatever else there was at the start.
    fn seems_to_grow(&self) -> bool {
        let population = self.recorded(self.now).1;
        self.now / 16 >= self.width
            && (self.now >= HORIZON || population >= 100_000)
            && self.has_grown(4, 1.25)
    }

    pub fn seen(&self) -> Observation {
        let (generation, population) = self.recorded(self.now);
        Observation {
            generation,
            population,
            cause: String::new(),
        }
    }

    /// The answer for a search that ended without a proof.
    pub fn describe(&self, unproved: &Unproved) -> Fate {
        let seen = self.seen();
        let is_growth = !matches!(unproved, Unproved::Meeting(_)) && self.seems_to_grow();
        let growth = is_growth.then(|| {
            let (then, before) = self.recorded(self.now / 2);
            let (times, populations) = (
                self.now as f64 / then as f64,
                seen.population as f64 / before as f64,
            );
            Growth {
                rate: (seen.population - before) as f64 / (self.now - then) as f64,
                exponent: (100.0 * populations.ln() / times.ln()).round() / 100.0,
                population_period: None,
                stream_period: None,
            }
        });
        let cause = match unproved {
            Unproved::Meeting(generation) => {
                format!("its parts may meet, and nothing is certain before generation {generation}")
            }
            Unproved::Limit(limit) if !is_growth => limit.to_string(),
            Unproved::LastGeneration if !is_growth => LAST_GENERATION_REACHED.to_owned(),
            _ => "the growth so far is steady, but there is no proof that it lasts".to_owned(),
        };
        Fate {
            growth,
            seen: Some(Observation { cause, ..seen }),
            ..Fate::new(if is_growth {
                Kind::Grows
            } else {
                Kind::Undecided
            })
        }
    }
}

//! Following a pattern until some proof holds.
//!
//! Time is cut into stretches that double. During each, the pattern is watched for a repeat. After
//! each, it is taken apart, and its growth is put to the test. A long wait for a meeting is jumped,
//! and the stretches then start short again.

use super::growth::{self, Outcome, Pump};
use super::timeline::Timeline;
use super::{Fate, Growth, Kind, LAST_GENERATION, Limits, Observation, Orbits, Parts};
use crate::board::Board;
use crate::engine::{Budget, Tiles};
use crate::{Engine, LimitExceeded};

pub(super) const LAST_GENERATION_REACHED: &str =
    "it has not settled within the generations allowed";
const FIRST_STRETCH: u64 = 256;
/// Comparing cells is dear, so a stretch gives up on it after this many equal populations that
/// were no repeat, and one more for each so many generations. Taking the pattern apart finds
/// whatever that misses.
const FALSE_ALARMS: u64 = 48;
const GENERATIONS_PER_ALARM: u64 = 16;
const MAX_JUMPS: usize = 4096;
/// No methuselah of a few cells comes near this population.
const SWOLLEN: u128 = 20_000;
/// Growth that has no proof is followed at least this far, if the work allows.
const HORIZON: u64 = 1 << 20;

pub(super) enum Proof {
    /// Generation `from` comes back after `lag` more, perhaps moved.
    Repeat {
        from: u64,
        lag: u64,
    },
    /// Generation `from` is these parts, and they never meet.
    Apart {
        parts: Parts,
        from: u64,
    },
    Growth(Pump),
}

/// Why the search ended with no proof.
pub(super) enum Unproved {
    Limit(LimitExceeded),
    LastGeneration,
    /// Nothing can be said before this generation, which is past the last allowed.
    Meeting(u64),
    Horizon,
}

impl From<LimitExceeded> for Unproved {
    fn from(limit: LimitExceeded) -> Self {
        Self::Limit(limit)
    }
}

pub(super) struct Search<'a> {
    timeline: &'a mut Timeline,
    limits: &'a Limits,
    budget: Budget,
    orbits: Orbits,
    now: u64,
    /// The generation at the end of the last jump.
    epoch: u64,
    /// The generation and population, at least each time that the generation has doubled.
    history: Vec<(u64, u128)>,
    /// The generations that jumps have led to.
    landings: Vec<(u64, Board)>,
    /// The longer side of the box round the pattern at the start.
    width: u64,
}

impl<'a> Search<'a> {
    pub fn new(timeline: &'a mut Timeline, limits: &'a Limits) -> Self {
        Self {
            orbits: Orbits::new(timeline.kernel.clone()),
            timeline,
            limits,
            budget: Budget::new(limits.max_work),
            now: 0,
            epoch: 0,
            history: Vec::new(),
            landings: Vec::new(),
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
            let end = (self.now + (self.now - self.epoch).max(FIRST_STRETCH)).min(last);
            let (mut populations, work_before) = (Vec::new(), self.budget.left());
            if let Some(proof) = self.watch(end, &mut populations)? {
                return Ok(proof);
            }
            let board = self.timeline.at(end, &self.budget)?;
            self.now = end;
            self.history.push((end, board.population()));
            let work = work_before - self.budget.left();
            let rhythm = growth::rhythm(&populations);
            let mut landing = None;
            if let Some(rhythm) = rhythm {
                let attempt = |budget: &Budget| {
                    growth::prove(self.timeline, end, end - self.epoch, rhythm, budget)
                };
                match self.budget.attempt(self.limits.max_work / 3, attempt)? {
                    Some(Outcome::Proved(pump)) => return Ok(Proof::Growth(pump)),
                    Some(Outcome::NotBefore(generation)) => landing = Some(generation),
                    Some(Outcome::Failed) | None => {}
                }
            }
            if landing.is_none() {
                let is_growing = rhythm.is_some() || self.has_grown(2, 1.5);
                match self.take_apart(&board, if is_growing && end < last { 0 } else { work })? {
                    Some((parts, None)) => return Ok(Proof::Apart { parts, from: end }),
                    Some((parts, Some(wait))) if self.is_worth_jumping(wait) => {
                        self.timeline.coast(end, end + wait, parts);
                        landing = Some(end + wait);
                    }
                    _ => {}
                }
            }
            match landing {
                Some(generation) if generation >= last => {
                    return Err(Unproved::Meeting(generation));
                }
                Some(generation) => {
                    if let Some(proof) = self.land(generation)? {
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

    /// Steps towards `end` for as long as that is cheap, noting the population of every other
    /// generation. Each is compared with the first since the last jump, and with one that is
    /// renewed whenever the time since then has doubled, as in Brent's method.
    fn watch(
        &mut self,
        end: u64,
        populations: &mut Vec<u128>,
    ) -> Result<Option<Proof>, LimitExceeded> {
        let mut anchor = |time| {
            self.timeline
                .at(time, &self.budget)
                .map(|board| (time, board.population(), board))
        };
        let mut anchors = [anchor(self.now)?, anchor(self.epoch)?];
        // Whatever outgrows a gun leaves a wake that only a tree can hold, and has no rhythm.
        let is_swelling = self.noted(self.now).1 > SWOLLEN && self.has_grown(2, 2.5);
        let share = match () {
            () if is_swelling => 4096,
            () if self.has_grown(3, 1.5) => 128,
            () => 8,
        };
        self.timeline.choose(if is_swelling {
            Engine::HashLife
        } else {
            Engine::Auto
        });
        let reserve = self
            .budget
            .left()
            .saturating_sub(self.limits.max_work / share);
        let universe = self.timeline.run_to(self.now, &self.budget)?;
        let (mut time, mut false_alarms) = (self.now, 0);
        while time + 2 <= end
            && self.budget.left() > reserve
            && populations.len() < growth::MAX_SAMPLES
        {
            universe.advance_within(2, &self.budget)?;
            time += 2;
            populations.push(universe.population());
            let is_alike = |anchor: &(u64, u128, Board)| anchor.1 == universe.population();
            let allowed = FALSE_ALARMS + (time - self.now) / GENERATIONS_PER_ALARM;
            let must_compare = false_alarms < allowed && anchors.iter().any(is_alike);
            let must_renew = time - self.epoch >= 8 && (time - self.epoch).is_power_of_two();
            if !must_compare && !must_renew {
                continue;
            }
            let board = universe.board();
            self.budget.spend(board.size())?;
            for (from, _, earlier) in anchors.iter().rev().filter(|anchor| is_alike(anchor)) {
                if earlier.shift_to(&board)?.is_some() {
                    return Ok(Some(Proof::Repeat {
                        from: *from,
                        lag: time - from,
                    }));
                }
            }
            false_alarms += u64::from(must_compare);
            if must_renew {
                self.history.push((time, universe.population()));
                anchors[0] = (time, universe.population(), board);
            }
        }
        Ok(None)
    }

    /// Periodic parts of `board`, and how long until they meet. Longer and longer trails are tried,
    /// since a part is held together only by a trail of a whole period, within a few times `work`.
    fn take_apart(
        &mut self,
        board: &Board,
        work: u64,
    ) -> Result<Option<(Parts, Option<u64>)>, LimitExceeded> {
        let age = self.now - self.epoch;
        let longest = if work == 0 {
            2
        } else {
            (age / 2).min(512).max(age / 8)
        };
        let allowed = work.saturating_mul(16).max(board.size() * 64).max(1 << 16);
        let mut best = None;
        self.budget
            .attempt(allowed.min(self.limits.max_work / 4), |budget| {
                budget.spend(u64::try_from(board.population()).unwrap_or(u64::MAX))?;
                let shape = board.shape()?;
                let mut window = 2;
                while window <= longest.max(2) && !matches!(best, Some((_, None))) {
                    if let Some(parts) = Parts::find(
                        &shape,
                        &mut Tiles::within_limit(&shape)?,
                        window,
                        &mut self.orbits,
                        budget,
                    )? {
                        let wait = parts.first_meeting(0, self.timeline.rule, budget)?;
                        best = Some((parts, wait.map(i64::unsigned_abs)));
                    }
                    window *= 4;
                }
                Ok(())
            })?;
        Ok(best)
    }

    /// Jumps cut the stretches short, which could hide a loop of gliders for ever. So the more
    /// there have been, the longer the next must be.
    fn is_worth_jumping(&self, wait: u64) -> bool {
        let count = self.landings.len();
        count < MAX_JUMPS && wait > (1024 << (count / 2).min(6)).max(self.now - self.epoch)
    }

    /// Goes on from `generation`, which may repeat an earlier landing.
    fn land(&mut self, generation: u64) -> Result<Option<Proof>, LimitExceeded> {
        let board = self.timeline.at(generation, &self.budget)?;
        for (from, earlier) in self.landings.iter().rev() {
            self.budget.spend(board.size() / 16)?;
            if earlier.shift_to(&board)?.is_some() {
                return Ok(Some(Proof::Repeat {
                    from: *from,
                    lag: generation - from,
                }));
            }
        }
        (self.now, self.epoch) = (generation, generation);
        self.history.push((generation, board.population()));
        self.landings.push((generation, board));
        Ok(None)
    }

    /// The last generation examined that is at most `generation`, and its population.
    fn noted(&self, generation: u64) -> (u64, u128) {
        let earlier = self.history.iter().rfind(|noted| noted.0 <= generation);
        earlier.copied().unwrap_or_default()
    }

    /// Whether the population has gone up by `factor` in each of the last `doublings` of time.
    fn has_grown(&self, doublings: u32, factor: f64) -> bool {
        let population = |doubling: u32| self.noted(self.now >> doubling).1 as f64;
        (0..doublings).all(|doubling| population(doubling) > factor * population(doubling + 1))
    }

    /// Whether growth has gone on too long and too steadily for a methuselah, and has had time to
    /// reach whatever else there was at the start.
    fn seems_to_grow(&self) -> bool {
        let population = self.noted(self.now).1;
        self.now / 16 >= self.width
            && (self.now >= HORIZON || population >= 100_000)
            && self.has_grown(4, 1.25)
    }

    pub fn seen(&self) -> Observation {
        let (generation, population) = self.noted(self.now);
        Observation {
            generation,
            population,
            cause: String::new(),
        }
    }

    pub fn describe(&self, unproved: &Unproved) -> Fate {
        let seen = self.seen();
        let is_growth = !matches!(unproved, Unproved::Meeting(_)) && self.seems_to_grow();
        let growth = is_growth.then(|| {
            let (then, before) = self.noted(self.now / 2);
            let (times, populations) = (
                self.now as f64 / then as f64,
                seen.population as f64 / before as f64,
            );
            Growth {
                rate: (seen.population - before) as f64 / (self.now - then) as f64,
                exponent: (100.0 * populations.ln() / times.ln()).round() / 100.0,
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

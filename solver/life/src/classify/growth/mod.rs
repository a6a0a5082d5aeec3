//! Proving linear growth: that a gun, puffer, rake or wickstretcher goes on for ever.
//!
//! Sample the pattern once every `P` generations. Each cell then recurs translated by one of a few
//! shifts, or by either of two: a glider in a stream recurs further on, and also where it was,
//! since the next glider takes its place. A cell with two shifts draws a line that gains a step
//! each period. Together these give a [`Model`] that predicts every later period.
//!
//! Consider a region as large as one period's light cone. If all of the model's cells there share a
//! shift, then each period there is the previous one translated, and so the next is too. If that
//! holds everywhere from period `n` on, and the real periods `n` and `n + 1` equal the model's,
//! then by induction all later ones do.
//!
//! The limits in these modules were chosen by hand. They bound the cost of looking for a proof.

mod model;
mod separation;
mod source;

use super::timeline::Timeline;
use crate::engine::{Budget, Tiles};
use crate::{Cell, LimitExceeded};
use model::Model;

/// The most population samples that are searched for a period.
pub(super) const MAX_SAMPLES: usize = 1 << 16;
/// The largest pattern that is modelled.
const MAX_POPULATION: u128 = 1 << 18;
/// A wait of this many times the pattern's age means that something lies far ahead of the growth.
const LONG_WAIT: u64 = 64;

/// The least even lag at which the second difference of the population is always zero, given the
/// `populations` of every other generation. `None` if there is none, or the population does not
/// rise.
pub(super) fn gain_period(populations: &[u128]) -> Option<u64> {
    let mut comparisons = 64 * populations.len();
    let lag = (1..=populations.len() / 4).find(|&lag| {
        (2 * lag..populations.len()).rev().all(|at| {
            comparisons = comparisons.saturating_sub(1);
            comparisons > 0
                && populations[at].wrapping_add(populations[at - 2 * lag])
                    == populations[at - lag].wrapping_mul(2)
        })
    })?;
    (populations[lag] > populations[0]).then_some(2 * lag as u64)
}

pub(super) enum Outcome {
    Proved(LinearGrowth),
    /// The growth is regular so far, but heads towards something that it reaches by this
    /// generation.
    NotBefore(u64),
    Failed,
}

/// A proof of linear growth.
pub(super) struct LinearGrowth {
    model: Model,
    period: u64,
    /// The model's period from which the proof holds, and its generation.
    periods: u64,
    generation: u64,
    /// Cells gained per generation, measured over whole periods from that generation.
    pub rate: f64,
}

/// What a proof says of all later generations.
pub(super) struct GrowthProof {
    pub period: u64,
    /// The generation from which it holds.
    pub generation: u64,
    /// Each shift in a period, with the cells that have it, as they were some time before that.
    pub shifts: Vec<(Cell, Vec<Cell>)>,
}

/// How the population grows in the end.
#[derive(Clone, Copy)]
pub(super) struct Onset {
    /// From this generation, every `period` gains as much as the one before.
    pub generation: u64,
    pub period: u64,
    /// The gain per generation, averaged over all phases.
    pub rate: f64,
}

/// Tries to prove growth from generation `start`, when the pattern has run undisturbed for `age`.
pub(super) fn prove(
    timeline: &mut Timeline,
    start: u64,
    age: u64,
    gain_period: u64,
    budget: &Budget,
) -> Result<Outcome, LimitExceeded> {
    if timeline.at(start, budget)?.population() > MAX_POPULATION {
        return Ok(Outcome::Failed);
    }
    // The population cannot tell a glider's phases apart, nor a shape from its mirror image.
    for period in [1, 2, 4].map(|factor| factor * gain_period) {
        match prove_with(timeline, start, age, period, budget)? {
            Outcome::Failed => {}
            outcome => return Ok(outcome),
        }
    }
    Ok(Outcome::Failed)
}

fn prove_with(
    timeline: &mut Timeline,
    start: u64,
    age: u64,
    period: u64,
    budget: &Budget,
) -> Result<Outcome, LimitExceeded> {
    let generation = |periods: u64| start.saturating_add(periods.saturating_mul(period));
    let mut after = |periods: u64| {
        let snapshot = timeline.at(generation(periods), budget)?;
        budget.spend(u64::try_from(4 * snapshot.population()).unwrap_or(u64::MAX))?;
        snapshot.shape()
    };
    let shapes = [after(0)?, after(1)?, after(2)?, after(3)?];
    let Some(mut model) = Model::infer(&shapes, period, budget)? else {
        return Ok(Outcome::Failed);
    };
    // A wrong shift can fit a cell for as long as it leads along some line, so the model is checked
    // well ahead.
    let mut periods = (2 * age / period).max(4);
    for _ in 0..4 {
        let shape = after(periods)?;
        if !model.refine(&shape, periods) || model.at(periods) != *shape {
            break;
        }
        match separation::first_period(&model, period, budget)? {
            None => periods *= 3,
            Some(needed)
                if needed * u128::from(period)
                    > u128::from(LONG_WAIT) * u128::from(age + period) =>
            {
                let needed = u64::try_from(needed).unwrap_or(u64::MAX);
                let next = budget.attempt(budget.left() / 2, |budget| {
                    verify(timeline, &model, needed, generation, budget)
                })?;
                return Ok(match next.flatten() {
                    Some(gain) => Outcome::Proved(LinearGrowth::new(
                        model,
                        period,
                        needed,
                        generation(needed),
                        gain,
                    )),
                    None => Outcome::NotBefore(generation(needed)),
                });
            }
            Some(needed) if needed > periods.into() => periods = needed as u64,
            Some(_) => {
                return Ok(
                    match verify(timeline, &model, periods, generation, budget)? {
                        Some(gain) => Outcome::Proved(LinearGrowth::new(
                            model,
                            period,
                            periods,
                            generation(periods),
                            gain,
                        )),
                        None => Outcome::Failed,
                    },
                );
            }
        }
    }
    Ok(Outcome::Failed)
}

/// The base case of the induction. Returns the cells gained from period `periods` to the next, if
/// both are exactly as the model predicts.
fn verify(
    timeline: &mut Timeline,
    model: &Model,
    periods: u64,
    generation: impl Fn(u64) -> u64,
    budget: &Budget,
) -> Result<Option<u64>, LimitExceeded> {
    if generation(periods) > super::LAST_GENERATION {
        return Ok(None);
    }
    let mut populations = [0; 2];
    for (periods, population) in (periods..).zip(&mut populations) {
        budget.spend(model.size(periods).saturating_mul(4))?;
        let (real, predicted) = (timeline.at(generation(periods), budget)?, model.at(periods));
        *population = predicted.population();
        if real.population() != (*population).into() || *real.shape()? != predicted {
            return Ok(None);
        }
    }
    Ok(populations[1]
        .checked_sub(populations[0])
        .filter(|&gain| gain > 0))
}

impl LinearGrowth {
    fn new(model: Model, period: u64, periods: u64, generation: u64, gain: u64) -> Self {
        let rate = gain as f64 / period as f64;
        Self {
            model,
            period,
            periods,
            generation,
            rate,
        }
    }

    pub fn summary(&self) -> GrowthProof {
        let with_cells = |&shift: &Cell| (shift, self.model.cells_with(shift).collect());
        GrowthProof {
            period: self.period,
            generation: self.generation,
            shifts: self.model.shifts.iter().map(with_cells).collect(),
        }
    }

    /// Every neighbourhood of a later period is one of these periods', moved.
    pub fn last_new_generation(&self) -> u64 {
        self.generation + 2 * self.period
    }

    pub fn onset(&self, timeline: &mut Timeline, budget: &Budget) -> Result<Onset, LimitExceeded> {
        let (period, last) = (self.period as usize, self.generation + 3 * self.period);
        budget.spend(last.saturating_mul(4))?;
        // Tiles with blinkers sleep only through steps of two generations, so odd and even
        // generations are run separately.
        let even = Tiles::within_limit(&*timeline.at(0, budget)?.shape()?)?;
        let mut runs = [even.clone(), even];
        runs[1].step(&timeline.kernel, false);
        let mut populations = Vec::new();
        for time in 0..last as usize {
            populations.push(runs[time % 2].population(&timeline.kernel) as i64);
            budget.spend(runs[time % 2].step(&timeline.kernel, true))?;
        }
        let gain = |time: usize, lag: usize| populations[time + lag] - populations[time];
        let is_steady = |time: usize, lag: usize| gain(time, lag) == gain(time + lag, lag);
        // From the proof's generation the population is linear in each phase, so two periods show all.
        let proved = self.generation as usize..self.generation as usize + 2 * period;
        let holds =
            |&lag: &usize| period % lag == 0 && proved.clone().all(|time| is_steady(time, lag));
        let least = (1..=period / 2).find(holds).unwrap_or(period);
        let onset = (0..populations.len() - 2 * least).rfind(|&time| !is_steady(time, least));
        let total: i64 = (proved.end - period..proved.end)
            .map(|time| gain(time, period))
            .sum();
        Ok(Onset {
            generation: onset.map_or(0, |time| time as u64 + 1),
            period: least as u64,
            rate: total as f64 / (period * period) as f64,
        })
    }
}

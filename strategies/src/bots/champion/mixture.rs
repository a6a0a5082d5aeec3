//! Predicting a move with a Bayesian mixture of counting models.
//!
//! A model has a context, a half-life for its counts, and a Dirichlet prior of some strength
//! centred on a base prediction. Each is weighted by its likelihood so far. After every move a
//! little of the weight is redistributed evenly, so that another model can take over soon after the
//! opponent changes. That is the fixed-share algorithm (Herbster and Warmuth, 1998, "Tracking the
//! Best Expert").

use parlor_spoof::CallSet;
use rustc_hash::FxHashMap;

use super::features::{Context, Features};

/// The half-lives of the counts, in moves of the opponent.
const HALF_LIVES: [f32; 3] = [f32::INFINITY, 400.0, 25.0];
const TIME_SCALES: usize = HALF_LIVES.len();
/// How many observations the base prediction counts for.
const PRIOR_STRENGTHS: [f32; 3] = [0.25, 2.5, 25.0];
/// The fraction of the weight that is redistributed after each move.
const FIXED_SHARE: f32 = 0.002;
/// For speed, a prediction uses at most this many contexts, each of at least `MIN_WEIGHT`.
const MAX_ACTIVE: usize = 5;
const MIN_WEIGHT: f32 = 0.01;
/// Counts decay because each new observation adds more than the last. After this many moves they
/// are all scaled back, so as not to overflow.
const RESCALE_EVERY: u32 = 1024;
/// Past this many situations, those not met lately are forgotten.
const MAX_SITUATIONS: usize = 60_000;

type ByTimeScale = [f32; TIME_SCALES];
type ByModel = [[f32; PRIOR_STRENGTHS.len()]; TIME_SCALES];

/// A fist or call to be made.
#[derive(Clone, Copy)]
pub(super) struct Move<'a> {
    pub features: &'a Features,
    pub legal: CallSet,
}

/// Refines a base prediction with the weighted counting models.
pub(super) struct Mixture {
    contexts: Vec<Context>,
    /// By the hash of a context's values, each offset from the anchor that was seen, with its
    /// counts.
    counts: FxHashMap<u64, Vec<(i32, ByTimeScale)>>,
    /// What one observation adds to a count now.
    increment: ByTimeScale,
    weights: Vec<ByModel>,
    /// The weight of leaving the base prediction as it is.
    base_weight: f32,
    /// The index and weight of each context that predictions use.
    active: Vec<(usize, f32)>,
    /// The weight of all contexts divided by that of the active ones, which represent the rest.
    active_scale: f32,
    moves: u32,
}

impl Mixture {
    pub fn new(contexts: Vec<Context>) -> Self {
        let each = 0.5 / (contexts.len() * TIME_SCALES * PRIOR_STRENGTHS.len()) as f32;
        Self {
            weights: vec![[[each; PRIOR_STRENGTHS.len()]; TIME_SCALES]; contexts.len()],
            contexts,
            counts: FxHashMap::default(),
            increment: [1.0; TIME_SCALES],
            base_weight: 0.5,
            active: Vec::new(),
            active_scale: 1.0,
            moves: 0,
        }
    }

    /// Replaces the base prediction in `chances` with this mixture's.
    pub fn refine(&self, next: Move, chances: &mut [f64]) {
        let mut counted = [0.0f32; 64];
        let base_weight = self.base_weight / self.active_scale;
        let (mut base, mut all) = (base_weight, base_weight);
        for &(index, _) in &self.active {
            let (key, anchor) = self.contexts[index].read(index, next.features, next.legal);
            let seen = self.counts.get(&key).map_or(&[][..], Vec::as_slice);
            let totals = total(legal_counts(seen, anchor, next.legal));
            let mut per_count = ByTimeScale::default();
            for (time_scale, weights) in self.weights[index].iter().enumerate() {
                for (weight, prior_strength) in weights.iter().zip(PRIOR_STRENGTHS) {
                    let prior_strength = prior_strength * self.increment[time_scale];
                    let share = weight / (totals[time_scale] + prior_strength);
                    per_count[time_scale] += share;
                    (base, all) = (base + share * prior_strength, all + weight);
                }
            }
            for (action, counts) in legal_counts(seen, anchor, next.legal) {
                let shares = counts
                    .iter()
                    .zip(per_count)
                    .map(|(count, share)| count * share);
                counted[usize::from(action)] += shares.sum::<f32>();
            }
        }
        for (chance, counted) in chances.iter_mut().zip(counted) {
            *chance = (*chance * f64::from(base) + f64::from(counted)) / f64::from(all);
        }
    }

    /// Updates the weights and counts after `action`, to which the base prediction gave
    /// `base_chance`.
    pub fn learn(&mut self, made: Move, action: u8, base_chance: f64) {
        let base_chance = base_chance.max(1e-6) as f32;
        self.base_weight *= base_chance;
        let mut sum = self.base_weight;
        self.prefetch(made);
        for (index, (context, weights)) in self.contexts.iter().zip(&mut self.weights).enumerate() {
            let (key, anchor) = context.read(index, made.features, made.legal);
            let seen = self.counts.entry(key).or_default();
            let totals = total(legal_counts(seen, anchor, made.legal));
            let distance = i32::from(action) - anchor;
            let slot = (seen.iter().position(|seen| seen.0 == distance)).unwrap_or_else(|| {
                seen.push((distance, ByTimeScale::default()));
                seen.len() - 1
            });
            for (time_scale, count) in seen[slot].1.iter_mut().enumerate() {
                for (weight, prior_strength) in weights[time_scale].iter_mut().zip(PRIOR_STRENGTHS)
                {
                    let prior_strength = prior_strength * self.increment[time_scale];
                    *weight *= (*count + prior_strength * base_chance)
                        / (totals[time_scale] + prior_strength);
                    sum += *weight;
                }
                *count += self.increment[time_scale];
            }
        }
        self.apply_fixed_share(sum);
        self.age();
    }

    /// Reads every context's counts in one short loop, so that the cache misses overlap.
    fn prefetch(&self, made: Move) {
        let first = |(index, context): (usize, &Context)| {
            let (key, _) = context.read(index, made.features, made.legal);
            Some(self.counts.get(&key)?.first()?.0)
        };
        let firsts = self.contexts.iter().enumerate().filter_map(first);
        std::hint::black_box(firsts.fold(0, i32::wrapping_add));
    }

    /// Resets the counts of the middle half-life to those of the shortest, after a change point.
    pub fn forget(&mut self) {
        let scale = self.increment[1] / self.increment[2];
        (self.counts.values_mut().flatten()).for_each(|(_, counts)| counts[1] = scale * counts[2]);
    }

    fn apply_fixed_share(&mut self, sum: f32) {
        let kept = (1.0 - FIXED_SHARE) / sum;
        let each =
            FIXED_SHARE / 2.0 / (self.weights.len() * TIME_SCALES * PRIOR_STRENGTHS.len()) as f32;
        self.base_weight = self.base_weight * kept + FIXED_SHARE / 2.0;
        self.active.clear();
        for (index, weights) in self.weights.iter_mut().enumerate() {
            let weights = weights.as_flattened_mut();
            weights
                .iter_mut()
                .for_each(|weight| *weight = *weight * kept + each);
            let weight = weights.iter().sum();
            if weight >= MIN_WEIGHT {
                self.active.push((index, weight));
            }
        }
        self.active.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.active.truncate(MAX_ACTIVE);
        let active: f32 = self.active.iter().map(|context| context.1).sum();
        self.active_scale = (1.0 - self.base_weight).max(MIN_WEIGHT) / active.max(MIN_WEIGHT);
    }

    fn age(&mut self) {
        for (increment, half_life) in self.increment.iter_mut().zip(HALF_LIVES) {
            *increment *= 1.0 + std::f32::consts::LN_2 / half_life;
        }
        self.moves += 1;
        if self.moves == RESCALE_EVERY {
            let is_crowded = self.counts.len() > MAX_SITUATIONS;
            self.counts.retain(|_, seen| {
                for (count, increment) in seen
                    .iter_mut()
                    .flat_map(|(_, counts)| counts.iter_mut().zip(self.increment))
                {
                    // The floor keeps clear of subnormal numbers, which are slow.
                    *count = (*count / increment).max(1e-12);
                }
                !is_crowded || seen.iter().any(|(_, counts)| counts[1] > 0.1)
            });
            (self.increment, self.moves) = ([1.0; TIME_SCALES], 0);
        }
    }
}

fn legal_counts(
    seen: &[(i32, ByTimeScale)],
    anchor: i32,
    legal: CallSet,
) -> impl Iterator<Item = (u8, &ByTimeScale)> {
    seen.iter().filter_map(move |(distance, counts)| {
        let action = u8::try_from(anchor + distance).ok()?;
        legal.contains(action).then_some((action, counts))
    })
}

fn total<'a>(counts: impl Iterator<Item = (u8, &'a ByTimeScale)>) -> ByTimeScale {
    counts.fold(ByTimeScale::default(), |sum, (_, counts)| {
        std::array::from_fn(|time_scale| sum[time_scale] + counts[time_scale])
    })
}

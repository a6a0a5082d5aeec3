//! Predicting a move by a Bayesian mixture of counting models.
//!
//! A model is a context, a length of memory, and a degree of doubt in its own counts. Each is
//! weighted by how well it has predicted. A little weight is shared out again after every move
//! (fixed share), so a model that was useless takes over soon after the rival changes its ways.

use parlor_spoof::CallSet;
use rustc_hash::FxHashMap;

use super::clues::{Clues, Context};

/// In moves of the rival.
const HALF_LIVES: [f32; 3] = [f32::INFINITY, 400.0, 25.0];
const MEMORIES: usize = HALF_LIVES.len();
/// How many sightings the simpler prediction underneath is worth, against a model's counts.
const DOUBTS: [f32; 3] = [0.25, 2.5, 25.0];
const SHARED_AGAIN: f32 = 0.002;
/// Only so many of the weightiest contexts are consulted, and none with less than this weight.
const MOST_CONSULTED: usize = 5;
const LEAST_WEIGHT: f32 = 0.01;
/// Old counts fade by new ones counting for more. This often they are scaled back, to fit a float.
const RESCALE_EVERY: u32 = 1024;
/// Past this many situations, those not met lately are forgotten.
const MAX_SITUATIONS: usize = 60_000;

type ByMemory = [f32; MEMORIES];
type ByModel = [[f32; DOUBTS.len()]; MEMORIES];

/// A fist or call to be made.
#[derive(Clone, Copy)]
pub(super) struct Move<'a> {
    pub clues: &'a Clues,
    pub legal: CallSet,
}

/// Refines a simpler prediction.
pub(super) struct Mixture {
    contexts: Vec<Context>,
    /// For each situation, each distance from the anchor that was seen, with its counts.
    counts: FxHashMap<u64, Vec<(i32, ByMemory)>>,
    /// What one sighting counts for now.
    sighting: ByMemory,
    weights: Vec<ByModel>,
    /// The weight of leaving the simpler prediction as it is.
    unrefined: f32,
    /// Each with its weight.
    consulted: Vec<(usize, f32)>,
    /// The weight of all contexts, over that of those consulted, which stand in for the rest.
    stand_in: f32,
    moves: u32,
}

impl Mixture {
    pub fn new(contexts: Vec<Context>) -> Self {
        let each = 0.5 / (contexts.len() * MEMORIES * DOUBTS.len()) as f32;
        Self {
            weights: vec![[[each; DOUBTS.len()]; MEMORIES]; contexts.len()],
            contexts,
            counts: FxHashMap::default(),
            sighting: [1.0; MEMORIES],
            unrefined: 0.5,
            consulted: Vec::new(),
            stand_in: 1.0,
            moves: 0,
        }
    }

    /// Turns the simpler prediction in `chances` into this mixture's.
    pub fn refine(&self, next: Move, chances: &mut [f64]) {
        let mut counted = [0.0f32; 64];
        let unrefined = self.unrefined / self.stand_in;
        let (mut simpler, mut all) = (unrefined, unrefined);
        for &(index, _) in &self.consulted {
            let (key, anchor) = self.contexts[index].read(index, next.clues, next.legal);
            let seen = self.counts.get(&key).map_or(&[][..], Vec::as_slice);
            let totals = total(legal_counts(seen, anchor, next.legal));
            let mut per_count = ByMemory::default();
            for (memory, weights) in self.weights[index].iter().enumerate() {
                for (weight, doubt) in weights.iter().zip(DOUBTS) {
                    let doubt = doubt * self.sighting[memory];
                    let share = weight / (totals[memory] + doubt);
                    per_count[memory] += share;
                    (simpler, all) = (simpler + share * doubt, all + weight);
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
            *chance = (*chance * f64::from(simpler) + f64::from(counted)) / f64::from(all);
        }
    }

    /// Learns that the move was `action`, to which the simpler prediction gave `simpler_chance`.
    pub fn learn(&mut self, made: Move, action: u8, simpler_chance: f64) {
        let simpler_chance = simpler_chance.max(1e-6) as f32;
        self.unrefined *= simpler_chance;
        let mut sum = self.unrefined;
        for (index, (context, weights)) in self.contexts.iter().zip(&mut self.weights).enumerate() {
            let (key, anchor) = context.read(index, made.clues, made.legal);
            let seen = self.counts.entry(key).or_default();
            let totals = total(legal_counts(seen, anchor, made.legal));
            let distance = i32::from(action) - anchor;
            let slot = (seen.iter().position(|seen| seen.0 == distance)).unwrap_or_else(|| {
                seen.push((distance, ByMemory::default()));
                seen.len() - 1
            });
            for (memory, count) in seen[slot].1.iter_mut().enumerate() {
                for (weight, doubt) in weights[memory].iter_mut().zip(DOUBTS) {
                    let doubt = doubt * self.sighting[memory];
                    *weight *= (*count + doubt * simpler_chance) / (totals[memory] + doubt);
                    sum += *weight;
                }
                *count += self.sighting[memory];
            }
        }
        self.share_again(sum);
        self.age();
    }

    /// Makes the middle memory start from the shortest, once the rival is thought to have changed.
    pub fn forget(&mut self) {
        let scale = self.sighting[1] / self.sighting[2];
        (self.counts.values_mut().flatten()).for_each(|(_, counts)| counts[1] = scale * counts[2]);
    }

    fn share_again(&mut self, sum: f32) {
        let kept = (1.0 - SHARED_AGAIN) / sum;
        let each = SHARED_AGAIN / 2.0 / (self.weights.len() * MEMORIES * DOUBTS.len()) as f32;
        self.unrefined = self.unrefined * kept + SHARED_AGAIN / 2.0;
        self.consulted.clear();
        for (index, weights) in self.weights.iter_mut().enumerate() {
            let weights = weights.as_flattened_mut();
            weights
                .iter_mut()
                .for_each(|weight| *weight = *weight * kept + each);
            let weight = weights.iter().sum();
            if weight >= LEAST_WEIGHT {
                self.consulted.push((index, weight));
            }
        }
        self.consulted.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.consulted.truncate(MOST_CONSULTED);
        let consulted: f32 = self.consulted.iter().map(|context| context.1).sum();
        self.stand_in = (1.0 - self.unrefined).max(LEAST_WEIGHT) / consulted.max(LEAST_WEIGHT);
    }

    fn age(&mut self) {
        for (sighting, half_life) in self.sighting.iter_mut().zip(HALF_LIVES) {
            *sighting *= 1.0 + std::f32::consts::LN_2 / half_life;
        }
        self.moves += 1;
        if self.moves == RESCALE_EVERY {
            let is_crowded = self.counts.len() > MAX_SITUATIONS;
            self.counts.retain(|_, seen| {
                for (count, sighting) in seen
                    .iter_mut()
                    .flat_map(|(_, counts)| counts.iter_mut().zip(self.sighting))
                {
                    // The floor keeps clear of subnormal numbers, which are slow.
                    *count = (*count / sighting).max(1e-12);
                }
                !is_crowded || seen.iter().any(|(_, counts)| counts[1] > 0.1)
            });
            (self.sighting, self.moves) = ([1.0; MEMORIES], 0);
        }
    }
}

fn legal_counts(
    seen: &[(i32, ByMemory)],
    anchor: i32,
    legal: CallSet,
) -> impl Iterator<Item = (u8, &ByMemory)> {
    seen.iter().filter_map(move |(distance, counts)| {
        let action = u8::try_from(anchor + distance).ok()?;
        legal.contains(action).then_some((action, counts))
    })
}

fn total<'a>(counts: impl Iterator<Item = (u8, &'a ByMemory)>) -> ByMemory {
    counts.fold(ByMemory::default(), |sum, (_, counts)| {
        std::array::from_fn(|memory| sum[memory] + counts[memory])
    })
}

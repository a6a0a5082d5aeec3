//! A mixture of heuristic predictors, such as "one more than last time" or "never the same call
//! twice", each of which an opponent may follow part of the time.
//!
//! The counting models can learn these too, but must see each context several times. A heuristic
//! has only one parameter, how often it is followed, so it detects a new habit within a few games.
//! The weights are updated as in [`mixture`](super::mixture).

use super::features::Feature::{self, *};
use super::mixture::Move;

/// The fraction of the weight that is redistributed after each move.
const FIXED_SHARE: f64 = 0.005;
/// A heuristic with less weight is left out of predictions, for speed.
const MIN_WEIGHT: f64 = 0.03;
/// How often a heuristic is followed is averaged over about this many moves.
const MEMORY: f64 = 30.0;

/// How a feature's value is mapped into the range from 0 to a number of tokens.
#[derive(Clone, Copy)]
enum RangeMap {
    Clipped,
    Wrapped(i32),
    Mirrored,
}

#[derive(Clone, Copy)]
enum Heuristic {
    /// Hides this many tokens.
    Fist(Feature, RangeMap),
    /// Calls its own hand plus this guess at the sum of the others.
    Guess(Feature, RangeMap),
    /// Calls this feature's value plus an offset.
    Total(Feature, i32),
}

const RANGE_MAPS: [RangeMap; 5] = [
    RangeMap::Clipped,
    RangeMap::Wrapped(0),
    RangeMap::Wrapped(1),
    RangeMap::Wrapped(-1),
    RangeMap::Mirrored,
];
const FISTS: [Feature; 10] = [
    Own1,
    Own2,
    Other1,
    Other2,
    LastWinningFist,
    OwnWinningFist,
    OwnLosingFist,
    OwnStalestFist,
    OthersUsualFist,
    RestTokens,
];
const TOTALS: [Feature; 6] = [
    Total1,
    Total2,
    OwnCall1,
    OtherCall1,
    LastWinningTotal,
    Tokens,
];

impl Heuristic {
    fn action(self, next: Move) -> Option<u8> {
        let mapped = |feature, range_map, tokens| {
            let (number, tokens) = (next.features.get(feature), next.features.get(tokens));
            match range_map {
                RangeMap::Clipped => number.min(tokens),
                RangeMap::Wrapped(shift) => (number + shift).rem_euclid(tokens + 1),
                RangeMap::Mirrored => (tokens - number).max(0),
            }
        };
        let action = match self {
            Self::Fist(feature, range_map) => mapped(feature, range_map, Tokens),
            Self::Guess(feature, range_map) => {
                next.features.get(Hand) + mapped(feature, range_map, RestTokens)
            }
            Self::Total(feature, shift) => next.features.get(feature) + shift,
        };
        u8::try_from(action)
            .ok()
            .filter(|&action| next.legal.contains(action))
    }
}

/// The hypothesis that the opponent follows one heuristic part of the time.
struct Expert {
    heuristic: Heuristic,
    /// Whether the opponent avoids the heuristic's move, instead of making it.
    is_avoided: bool,
    /// The posterior probability of this hypothesis.
    weight: f64,
    /// How often the opponent follows the heuristic, if this hypothesis is true.
    share: f64,
}

impl Expert {
    /// Returns `(action, scale, extra)`. An opponent who follows the heuristic plays the `base`
    /// probabilities times `scale`, with `extra` added to that of `action`.
    fn effect(&self, next: Move, base: &[f64]) -> Option<(usize, f64, f64)> {
        let action = usize::from(self.heuristic.action(next)?);
        let others = 1.0 - base[action];
        match self.is_avoided {
            false => Some((action, 0.0, 1.0)),
            true => (others > 1e-6).then(|| (action, 1.0 / others, -base[action] / others)),
        }
    }
}

/// Refines a base prediction with the weighted heuristics.
pub(super) struct HeuristicPredictor {
    experts: Vec<Expert>,
    /// The weight of the hypothesis that the opponent follows no heuristic.
    none: f64,
}

impl HeuristicPredictor {
    pub fn for_fists() -> Self {
        let features = FISTS.into_iter().chain(TOTALS);
        Self::new(
            features.flat_map(|feature| {
                RANGE_MAPS.map(|range_map| Heuristic::Fist(feature, range_map))
            }),
        )
    }

    pub fn for_calls() -> Self {
        let guesses = FISTS.into_iter().chain([Hand]);
        let guesses = guesses
            .flat_map(|feature| RANGE_MAPS.map(|range_map| Heuristic::Guess(feature, range_map)));
        let totals = TOTALS
            .into_iter()
            .chain([Hand, Heard, Middle, FairTotal, ReadTotal]);
        Self::new(guesses.chain(
            totals.flat_map(|feature| [-1, 0, 1].map(|shift| Heuristic::Total(feature, shift))),
        ))
    }

    fn new(heuristics: impl Iterator<Item = Heuristic>) -> Self {
        let experts = |heuristic| {
            let is_plain = matches!(
                heuristic,
                Heuristic::Fist(_, RangeMap::Clipped)
                    | Heuristic::Guess(_, RangeMap::Clipped)
                    | Heuristic::Total(_, 0)
            );
            let expert = move |is_avoided| Expert {
                heuristic,
                is_avoided,
                weight: 0.002,
                share: 0.3,
            };
            [false]
                .into_iter()
                .chain(is_plain.then_some(true))
                .map(expert)
        };
        Self {
            experts: heuristics.flat_map(experts).collect(),
            none: 0.8,
        }
    }

    pub fn refine(&self, next: Move, chances: &mut [f64]) {
        let (mut kept, mut added) = (1.0, Vec::new());
        for expert in self
            .experts
            .iter()
            .filter(|expert| expert.weight >= MIN_WEIGHT)
        {
            if let Some((action, scale, extra)) = expert.effect(next, chances) {
                kept += expert.weight * expert.share * (scale - 1.0);
                added.push((action, expert.weight * expert.share * extra));
            }
        }
        chances.iter_mut().for_each(|chance| *chance *= kept);
        added
            .into_iter()
            .for_each(|(action, extra)| chances[action] += extra);
    }

    /// Updates the weights after the move `action`, for which the base prediction was `base`.
    pub fn learn(&mut self, made: Move, action: u8, base: &[f64]) {
        let (mut sum, action) = (self.none, usize::from(action));
        for expert in &mut self.experts {
            if let Some((expected, scale, extra)) = expert.effect(made, base) {
                let if_followed = scale * base[action] + f64::from(expected == action) * extra;
                let by_heuristic = expert.share * if_followed;
                let chance = by_heuristic + (1.0 - expert.share) * base[action];
                expert.weight *= chance / base[action];
                // Online expectation-maximisation: move towards the heuristic's responsibility.
                expert.share += (by_heuristic / chance - expert.share) / MEMORY;
                expert.share = expert.share.clamp(0.2, 0.99);
            }
            sum += expert.weight;
        }
        let (kept, each) = (
            (1.0 - FIXED_SHARE) / sum,
            FIXED_SHARE / 2.0 / self.experts.len() as f64,
        );
        self.none = self.none * kept + FIXED_SHARE / 2.0;
        (self.experts.iter_mut()).for_each(|expert| expert.weight = expert.weight * kept + each);
    }
}

//! Rules of thumb, such as "one more than last time" or "never the same call twice",
//! that a rival may follow part of the time.
//!
//! Counts can learn any of these too, but need to meet every situation several times. A hunch has
//! only its share to learn, so it catches a new habit within a few games.

use super::clues::Clue::{self, *};
use super::mixture::Move;

const SHARED_AGAIN: f64 = 0.005;
const LEAST_WEIGHT: f64 = 0.03;
/// A hunch's share is averaged over about this many moves.
const MEMORY: f64 = 30.0;

/// How a number is made to fit from 0 to some tokens.
#[derive(Clone, Copy)]
enum Fit {
    Clipped,
    Wrapped(i32),
    Mirrored,
}

#[derive(Clone, Copy)]
enum Hunch {
    Fist(Clue, Fit),
    /// A call of its own fist and this guess at the rest.
    Guess(Clue, Fit),
    /// A call of this number, shifted.
    Total(Clue, i32),
}

const FITS: [Fit; 5] = [
    Fit::Clipped,
    Fit::Wrapped(0),
    Fit::Wrapped(1),
    Fit::Wrapped(-1),
    Fit::Mirrored,
];
const FISTS: [Clue; 10] = [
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
const TOTALS: [Clue; 6] = [
    Total1,
    Total2,
    OwnCall1,
    OtherCall1,
    LastWinningTotal,
    Tokens,
];

impl Hunch {
    fn action(self, next: Move) -> Option<u8> {
        let fitted = |clue, fit, tokens| {
            let (number, tokens) = (next.clues.get(clue), next.clues.get(tokens));
            match fit {
                Fit::Clipped => number.min(tokens),
                Fit::Wrapped(shift) => (number + shift).rem_euclid(tokens + 1),
                Fit::Mirrored => (tokens - number).max(0),
            }
        };
        let action = match self {
            Self::Fist(clue, fit) => fitted(clue, fit, Tokens),
            Self::Guess(clue, fit) => next.clues.get(Hand) + fitted(clue, fit, RestTokens),
            Self::Total(clue, shift) => next.clues.get(clue) + shift,
        };
        u8::try_from(action)
            .ok()
            .filter(|&action| next.legal.contains(action))
    }
}

struct Belief {
    hunch: Hunch,
    /// Whether the rival avoids the hunch's move, instead of making it.
    is_shunned: bool,
    weight: f64,
    /// How often the rival follows it, if it is the one.
    share: f64,
}

impl Belief {
    /// Following the hunch scales the `simpler` chances by the first number, and then adds the
    /// second to that of the hunch's move.
    fn effect(&self, next: Move, simpler: &[f64]) -> Option<(usize, f64, f64)> {
        let action = usize::from(self.hunch.action(next)?);
        let others = 1.0 - simpler[action];
        match self.is_shunned {
            false => Some((action, 0.0, 1.0)),
            true => (others > 1e-6).then(|| (action, 1.0 / others, -simpler[action] / others)),
        }
    }
}

/// Refines a simpler prediction.
pub(super) struct Hunches {
    beliefs: Vec<Belief>,
    /// The weight of the rival having none.
    none: f64,
}

impl Hunches {
    pub fn for_fists() -> Self {
        let clues = FISTS.into_iter().chain(TOTALS);
        Self::new(clues.flat_map(|clue| FITS.map(|fit| Hunch::Fist(clue, fit))))
    }

    pub fn for_calls() -> Self {
        let guesses = FISTS.into_iter().chain([Hand]);
        let guesses = guesses.flat_map(|clue| FITS.map(|fit| Hunch::Guess(clue, fit)));
        let totals = TOTALS
            .into_iter()
            .chain([Hand, Heard, Middle, FairTotal, ReadTotal]);
        Self::new(
            guesses
                .chain(totals.flat_map(|clue| [-1, 0, 1].map(|shift| Hunch::Total(clue, shift)))),
        )
    }

    fn new(hunches: impl Iterator<Item = Hunch>) -> Self {
        let beliefs = |hunch| {
            let is_plain = matches!(
                hunch,
                Hunch::Fist(_, Fit::Clipped) | Hunch::Guess(_, Fit::Clipped) | Hunch::Total(_, 0)
            );
            let belief = move |is_shunned| Belief {
                hunch,
                is_shunned,
                weight: 0.002,
                share: 0.3,
            };
            [false]
                .into_iter()
                .chain(is_plain.then_some(true))
                .map(belief)
        };
        Self {
            beliefs: hunches.flat_map(beliefs).collect(),
            none: 0.8,
        }
    }

    pub fn refine(&self, next: Move, chances: &mut [f64]) {
        let (mut kept, mut added) = (1.0, Vec::new());
        for belief in self
            .beliefs
            .iter()
            .filter(|belief| belief.weight >= LEAST_WEIGHT)
        {
            if let Some((action, scale, extra)) = belief.effect(next, chances) {
                kept += belief.weight * belief.share * (scale - 1.0);
                added.push((action, belief.weight * belief.share * extra));
            }
        }
        chances.iter_mut().for_each(|chance| *chance *= kept);
        added
            .into_iter()
            .for_each(|(action, extra)| chances[action] += extra);
    }

    /// Learns that the move was `action`, where the simpler prediction was `simpler`.
    pub fn learn(&mut self, made: Move, action: u8, simpler: &[f64]) {
        let (mut sum, action) = (self.none, usize::from(action));
        for belief in &mut self.beliefs {
            if let Some((expected, scale, extra)) = belief.effect(made, simpler) {
                let if_followed = scale * simpler[action] + f64::from(expected == action) * extra;
                let by_hunch = belief.share * if_followed;
                let chance = by_hunch + (1.0 - belief.share) * simpler[action];
                belief.weight *= chance / simpler[action];
                // Expectation-maximisation: the move counts as far as the hunch explains it.
                belief.share += (by_hunch / chance - belief.share) / MEMORY;
                belief.share = belief.share.clamp(0.2, 0.99);
            }
            sum += belief.weight;
        }
        let (kept, each) = (
            (1.0 - SHARED_AGAIN) / sum,
            SHARED_AGAIN / 2.0 / self.beliefs.len() as f64,
        );
        self.none = self.none * kept + SHARED_AGAIN / 2.0;
        (self.beliefs.iter_mut()).for_each(|belief| belief.weight = belief.weight * kept + each);
    }
}

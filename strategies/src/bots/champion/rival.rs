//! A model of one rival, and the forecast of a round from the models of all.

use parlor_spoof::{CallSet, Calls, RoundPolicy};

use super::clues::{Clues, Context};
use super::contexts;
use super::hunches::Hunches;
use super::mixture::{Mixture, Move};
use crate::Round;
use crate::thinking::{Odds, Rivals, add_policy_calls, normalise, spread_over};

/// Random play, the equilibrium, and honest play.
const STYLES: usize = 3;

/// Predicts one kind of move: a blend of fixed styles, refined by hunches and layers of counts.
struct Predictor {
    styles: [f64; STYLES],
    hunches: Hunches,
    layers: Vec<Mixture>,
}

impl Predictor {
    fn new(hunches: Hunches, contexts: Vec<Vec<Context>>) -> Self {
        Self {
            styles: [1.0 / STYLES as f64; STYLES],
            hunches,
            layers: contexts.into_iter().map(Mixture::new).collect(),
        }
    }

    /// `add_styles` adds each style's chances with the given weights.
    fn predict(
        &self,
        next: Move,
        add_styles: impl Fn([f64; STYLES], &mut [f64]),
        chances: &mut [f64],
    ) {
        add_styles(self.styles, chances);
        self.hunches.refine(next, chances);
        self.layers
            .iter()
            .for_each(|layer| layer.refine(next, chances));
    }

    /// Returns the chance that it gave to `action` beforehand.
    fn learn(
        &mut self,
        made: Move,
        add_styles: impl Fn([f64; STYLES], &mut [f64]),
        action: u8,
    ) -> f64 {
        let in_styles = |weights| {
            let mut chances = [0.0; 64];
            add_styles(weights, &mut chances);
            chances
        };
        let mut chances = in_styles(self.styles);
        let blended = chances[usize::from(action)];
        // Expectation-maximisation, since a rival may play partly in one style and partly another.
        for (style, weight) in self.styles.iter_mut().enumerate() {
            let alone = in_styles(std::array::from_fn(|other| f64::from(other == style)));
            *weight = (*weight * (0.97 + 0.03 * alone[usize::from(action)] / blended)).max(0.01);
        }
        normalise(&mut self.styles);
        let simpler = chances;
        self.hunches.refine(made, &mut chances);
        self.hunches.learn(made, action, &simpler);
        for layer in &mut self.layers {
            let simpler = chances[usize::from(action)];
            layer.refine(made, &mut chances);
            layer.learn(made, action, simpler);
        }
        chances[usize::from(action)]
    }
}

/// Notices that the rival has changed, by a run of moves more surprising than usual (CUSUM).
#[derive(Default)]
struct Alarm {
    /// The mean surprise of a round, in nats, and the rounds that it is the mean of.
    usual: f64,
    rounds: f64,
    excess: f64,
}

impl Alarm {
    const MEMORY: f64 = 100.0;
    const TOLERANCE: f64 = 0.3;
    const THRESHOLD: f64 = 10.0;

    fn rings_at(&mut self, chance: f64) -> bool {
        let surprise = -chance.max(1e-3).ln();
        self.rounds = (self.rounds + 1.0).min(Self::MEMORY);
        self.usual += (surprise - self.usual) / self.rounds;
        self.excess = (self.excess + surprise - self.usual - Self::TOLERANCE).max(0.0);
        let rings = self.excess > Self::THRESHOLD;
        if rings {
            *self = Self::default();
        }
        rings
    }
}

pub(super) struct Model {
    fists: Predictor,
    /// As the opener, and as a later caller.
    calls: [Predictor; 2],
    alarm: Alarm,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            fists: Predictor::new(Hunches::for_fists(), contexts::for_fists()),
            calls: std::array::from_fn(|_| {
                Predictor::new(Hunches::for_calls(), contexts::for_calls())
            }),
            alarm: Alarm::default(),
        }
    }
}

/// One rival in one round.
pub(super) struct Suspect<'a> {
    pub position: usize,
    pub clues: Clues,
    pub odds: Odds,
    pub equilibrium: &'a RoundPolicy,
}

impl Suspect<'_> {
    fn fist(&self) -> (Move<'_>, impl Fn([f64; STYLES], &mut [f64])) {
        let legal: CallSet = (0..=self.equilibrium.state().tokens()[self.position]).collect();
        let add_styles = move |[random, balanced, honest]: [f64; STYLES], chances: &mut [f64]| {
            spread_over(legal, random + honest, chances);
            let fists = self.equilibrium.fist_chances(self.position);
            (chances.iter_mut().zip(fists)).for_each(|(sum, chance)| *sum += balanced * chance);
        };
        let clues = &self.clues;
        (Move { clues, legal }, add_styles)
    }

    fn call(
        &mut self,
        heard: &[u8],
        hand: u8,
        legal: CallSet,
    ) -> (Move<'_>, impl Fn([f64; STYLES], &mut [f64])) {
        self.clues.set_call(self.equilibrium.state(), heard, hand);
        let (equilibrium, honest_calls) = (self.equilibrium, self.odds.honest_calls(hand, legal));
        let add_styles = move |[random, balanced, honest]: [f64; STYLES], chances: &mut [f64]| {
            spread_over(legal, random, chances);
            add_policy_calls(equilibrium, balanced, (heard, hand, legal), chances);
            spread_over(honest_calls, honest, chances);
        };
        let clues = &self.clues;
        (Move { clues, legal }, add_styles)
    }
}

impl Model {
    pub fn learn(&mut self, mut suspect: Suspect, round: &Round, rule: Calls) {
        let position = suspect.position;
        let (hand, heard) = (round.hands[position], &round.calls[..position]);
        let (fist, styles) = suspect.fist();
        let of_fist = self.fists.learn(fist, styles, hand);
        let legal = rule.legal(
            round.state(),
            position,
            hand,
            heard.iter().copied().collect(),
        );
        let (call, styles) = suspect.call(heard, hand, legal);
        let of_call = self.calls[position.min(1)].learn(call, styles, round.calls[position]);
        if self.alarm.rings_at(of_fist * of_call) {
            let predictors = self.calls.iter_mut().chain([&mut self.fists]);
            predictors
                .flat_map(|predictor| &mut predictor.layers)
                .for_each(Mixture::forget);
        }
    }
}

/// The rivals in calling order, with the champion's own place among them.
pub(super) struct Forecast<'a>(pub Vec<(&'a Model, Suspect<'a>)>);

impl Rivals for Forecast<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let (model, suspect) = &self.0[position];
        let (fist, styles) = suspect.fist();
        let mut chances = vec![0.0; fist.legal.len()];
        model.fists.predict(fist, styles, &mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let (model, suspect) = &mut self.0[heard.len()];
        let (call, styles) = suspect.call(heard, hand, legal);
        model.calls[heard.len().min(1)].predict(call, styles, chances);
    }
}

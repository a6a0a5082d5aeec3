//! The champion's model of each opponent, and the model of a round that they make together.
//!
//! A change of behaviour is detected by a CUSUM test on the model's log loss (Page, 1954,
//! "Continuous Inspection Schemes").

use parlor_spoof::{CallSet, Calls, RoundPolicy};

use super::contexts;
use super::features::{Context, Features};
use super::heuristics::HeuristicPredictor;
use super::mixture::{Mixture, Move};
use crate::Round;
use crate::planning::{HandSums, OpponentModel, add_policy_calls, add_uniform, normalise};

/// The number of baseline strategies: uniform, equilibrium and honest play.
const BASELINES: usize = 3;

/// Predicts one kind of move. A blend of the baselines is refined by the heuristics, and then by
/// each layer of counting models.
struct Predictor {
    baselines: [f64; BASELINES],
    heuristics: HeuristicPredictor,
    layers: Vec<Mixture>,
}

impl Predictor {
    fn new(heuristics: HeuristicPredictor, contexts: Vec<Vec<Context>>) -> Self {
        Self {
            baselines: [1.0 / BASELINES as f64; BASELINES],
            heuristics,
            layers: contexts.into_iter().map(Mixture::new).collect(),
        }
    }

    /// `add_baselines` adds each baseline's probabilities with the given weights.
    fn predict(
        &self,
        next: Move,
        add_baselines: impl Fn([f64; BASELINES], &mut [f64]),
        chances: &mut [f64],
    ) {
        add_baselines(self.baselines, chances);
        self.heuristics.refine(next, chances);
        self.layers
            .iter()
            .for_each(|layer| layer.refine(next, chances));
    }

    /// Updates every stage, and returns the probability that was predicted for `action` beforehand.
    fn learn(
        &mut self,
        made: Move,
        add_baselines: impl Fn([f64; BASELINES], &mut [f64]),
        action: u8,
    ) -> f64 {
        let in_baselines = |weights| {
            let mut chances = [0.0; 64];
            add_baselines(weights, &mut chances);
            chances
        };
        let mut chances = in_baselines(self.baselines);
        let blended = chances[usize::from(action)];
        // Online expectation-maximisation, since an opponent may mix several baselines.
        for (baseline, weight) in self.baselines.iter_mut().enumerate() {
            let alone = in_baselines(std::array::from_fn(|other| f64::from(other == baseline)));
            *weight = (*weight * (0.97 + 0.03 * alone[usize::from(action)] / blended)).max(0.01);
        }
        normalise(&mut self.baselines);
        let base = chances;
        self.heuristics.refine(made, &mut chances);
        self.heuristics.learn(made, action, &base);
        for layer in &mut self.layers {
            let base = chances[usize::from(action)];
            layer.refine(made, &mut chances);
            layer.learn(made, action, base);
        }
        chances[usize::from(action)]
    }
}

/// Detects a change point from a run of rounds whose log loss is above its mean.
#[derive(Default)]
struct CusumDetector {
    /// The mean log loss of a round, in nats, over about the last `rounds` rounds.
    mean_loss: f64,
    rounds: f64,
    cumulative_sum: f64,
}

impl CusumDetector {
    const MEMORY: f64 = 100.0;
    const DRIFT: f64 = 0.3;
    const THRESHOLD: f64 = 10.0;

    fn detects_change(&mut self, chance: f64) -> bool {
        let log_loss = -chance.max(1e-3).ln();
        self.rounds = (self.rounds + 1.0).min(Self::MEMORY);
        self.mean_loss += (log_loss - self.mean_loss) / self.rounds;
        self.cumulative_sum =
            (self.cumulative_sum + log_loss - self.mean_loss - Self::DRIFT).max(0.0);
        let has_changed = self.cumulative_sum > Self::THRESHOLD;
        if has_changed {
            *self = Self::default();
        }
        has_changed
    }
}

pub(super) struct PlayerModel {
    fists: Predictor,
    /// As the opener, and as a later caller.
    calls: [Predictor; 2],
    change_detector: CusumDetector,
}

impl Default for PlayerModel {
    fn default() -> Self {
        Self {
            fists: Predictor::new(HeuristicPredictor::for_fists(), contexts::for_fists()),
            calls: std::array::from_fn(|_| {
                Predictor::new(HeuristicPredictor::for_calls(), contexts::for_calls())
            }),
            change_detector: CusumDetector::default(),
        }
    }
}

/// What is known of one opponent in one round, which is the input of its model.
pub(super) struct OpponentView<'a> {
    pub position: usize,
    pub features: Features,
    pub hand_sums: HandSums,
    pub equilibrium: &'a RoundPolicy,
}

impl OpponentView<'_> {
    fn fist(&self) -> (Move<'_>, impl Fn([f64; BASELINES], &mut [f64])) {
        let legal = self.equilibrium.state().legal_fists(self.position);
        let add_baselines = move |[random, at_equilibrium, honest]: [f64; BASELINES],
                                  chances: &mut [f64]| {
            add_uniform(legal, random + honest, chances);
            let fists = self.equilibrium.fist_chances(self.position);
            (chances.iter_mut().zip(fists))
                .for_each(|(sum, chance)| *sum += at_equilibrium * chance);
        };
        let features = &self.features;
        (Move { features, legal }, add_baselines)
    }

    fn call(
        &mut self,
        heard: &[u8],
        hand: u8,
        legal: CallSet,
    ) -> (Move<'_>, impl Fn([f64; BASELINES], &mut [f64])) {
        self.features
            .set_call(self.equilibrium.state(), heard, hand);
        let (equilibrium, honest_calls) =
            (self.equilibrium, self.hand_sums.honest_calls(hand, legal));
        let add_baselines = move |[random, at_equilibrium, honest]: [f64; BASELINES],
                                  chances: &mut [f64]| {
            add_uniform(legal, random, chances);
            add_policy_calls(equilibrium, at_equilibrium, (heard, hand, legal), chances);
            add_uniform(honest_calls, honest, chances);
        };
        let features = &self.features;
        (Move { features, legal }, add_baselines)
    }
}

impl PlayerModel {
    pub fn learn(&mut self, mut opponent_view: OpponentView, round: &Round, rule: Calls) {
        let position = opponent_view.position;
        let (hand, heard) = (round.hands[position], &round.calls[..position]);
        let (fist, baselines) = opponent_view.fist();
        let of_fist = self.fists.learn(fist, baselines, hand);
        let legal = rule.legal(
            round.state(),
            position,
            hand,
            heard.iter().copied().collect(),
        );
        let (call, baselines) = opponent_view.call(heard, hand, legal);
        let of_call = self.calls[position.min(1)].learn(call, baselines, round.calls[position]);
        if self.change_detector.detects_change(of_fist * of_call) {
            let predictors = self.calls.iter_mut().chain([&mut self.fists]);
            predictors
                .flat_map(|predictor| &mut predictor.layers)
                .for_each(Mixture::forget);
        }
    }
}

/// Each player's model and view in calling order. The champion's own entry is never consulted.
pub(super) struct RoundModel<'a>(pub Vec<(&'a PlayerModel, OpponentView<'a>)>);

impl OpponentModel for RoundModel<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let (model, opponent_view) = &self.0[position];
        let (fist, baselines) = opponent_view.fist();
        let mut chances = vec![0.0; opponent_view.equilibrium.fist_chances(position).len()];
        model.fists.predict(fist, baselines, &mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let (model, opponent_view) = &mut self.0[heard.len()];
        let (call, baselines) = opponent_view.call(heard, hand, legal);
        model.calls[heard.len().min(1)].predict(call, baselines, chances);
    }
}

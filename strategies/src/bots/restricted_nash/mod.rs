//! Restricted Nash response (Johanson, Zinkevich and Bowling, 2007, "Computing Robust
//! Counter-Strategies"), round by round.
//!
//! The opponent is assumed to play its past frequencies with the probability `confidence`, and
//! otherwise to best-respond to this bot. With more than two in a round no strategy is safe and the
//! restricted game is too costly to solve, so the opponents' free part is fixed at the equilibrium.

mod restricted_game;

use std::sync::Arc;

use parlor_spoof::{CallSet, RoundPolicy, State};
use rustc_hash::FxHashMap;

use crate::planning::{
    ActionValue, ByPosition, Equilibrium, Frequencies, OpponentModel, Planner, add_policy_calls,
    draw, gains_over_draw, sample_softmax,
};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use restricted_game::{RestrictedGame, Strategy};

/// The softmax temperature, as a fraction of the gain from winning the round. It is heuristic.
const TEMPERATURE: f64 = 0.02;

pub(super) struct RestrictedNash {
    equilibrium: Arc<Equilibrium>,
    confidence: f64,
    frequencies: Frequencies,
    /// For two players, the strategy by state and position, with the number of observations that
    /// it was solved from.
    responses: FxHashMap<(State, usize), (Strategy, f64)>,
}

impl RestrictedNash {
    pub fn new(equilibrium: Arc<Equilibrium>, confidence: f64) -> Self {
        Self {
            equilibrium,
            confidence,
            frequencies: Frequencies::default(),
            responses: FxHashMap::default(),
        }
    }

    fn gains(&self, view: &View) -> ByPosition {
        let value = |state, position| self.equilibrium.value(state, position);
        gains_over_draw(self.equilibrium.rules(), (view.state, view.position), value)
    }

    /// The two-player strategy, which is solved again whenever the observations have doubled.
    fn response(&mut self, view: &View) -> &Strategy {
        let place = (view.state, view.position);
        let mut model = self.frequencies.model(view);
        let observations = model.observations(1 - view.position);
        if (self.responses.get(&place)).is_none_or(|known| observations > 2.0 * known.1) {
            let restricted_game =
                RestrictedGame::new(place, self.equilibrium.rules().calls, self.gains(view));
            let strategy = restricted_game.solve(&mut model, self.confidence);
            self.responses.insert(place, (strategy, observations));
        }
        &self.responses[&place].0
    }

    /// The best call on `turn`, or without one the best fist, in a round of three or more.
    fn respond_to_blend(&self, view: &View, turn: Option<&Turn>, rng: &mut BotRng) -> ActionValue {
        let mut opponents = Blend {
            model: self.frequencies.model(view),
            equilibrium: self.equilibrium.round(view.state),
            confidence: self.confidence,
        };
        let gains = self.gains(view);
        let planner = Planner::new(&mut opponents, self.equilibrium.rules().calls, view, gains);
        sample_softmax(
            &planner.evaluate(turn),
            TEMPERATURE * gains[view.position].max(1e-9),
            rng,
        )
    }
}

struct Blend<'a, Model> {
    model: Model,
    equilibrium: &'a RoundPolicy,
    confidence: f64,
}

impl<Model: OpponentModel> OpponentModel for Blend<'_, Model> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let mix = |(seen, free)| self.confidence * seen + (1.0 - self.confidence) * free;
        let seen = self.model.fists(position).into_iter();
        seen.zip(self.equilibrium.fist_chances(position))
            .map(mix)
            .collect()
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        self.model.calls(heard, hand, legal, chances);
        chances.iter_mut().for_each(|seen| *seen *= self.confidence);
        add_policy_calls(
            self.equilibrium,
            1.0 - self.confidence,
            (heard, hand, legal),
            chances,
        );
    }
}

impl Bot for RestrictedNash {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.frequencies.start(start);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(match view.state.players() {
            2 => draw((0..).zip(self.response(view).fists.iter().copied()), rng),
            _ => self.respond_to_blend(view, None, rng).action,
        })
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(match turn.view.state.players() {
            2 => draw(self.response(&turn.view).calls(turn.hand, turn.calls), rng),
            _ => self.respond_to_blend(&turn.view, Some(turn), rng).action,
        })
    }

    fn reveal(&mut self, round: &Round) {
        self.frequencies.count(round);
    }
}

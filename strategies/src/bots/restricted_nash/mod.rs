//! Restricted Nash response (Johanson, Zinkevich and Bowling, 2007), round by round.
//!
//! The rival is taken to play its past frequencies with some confidence, and otherwise to play as
//! well as it can against this very bot. With more than two in a round no play is safe and that
//! game is too dear to solve, so the rivals' free share is held at the equilibrium.

mod duel;

use std::sync::Arc;

use parlor_spoof::{CallSet, RoundPolicy, State};
use rustc_hash::FxHashMap;

use crate::thinking::{
    ByPosition, Equilibrium, Frequencies, Planner, Prospect, Rivals, add_policy_calls, choose,
    draw, gains_over_draw,
};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use duel::{Duel, Strategy};

/// As a share of the gain from winning the round.
const SLACK: f64 = 0.02;

pub(super) struct RestrictedNash {
    equilibrium: Arc<Equilibrium>,
    confidence: f64,
    frequencies: Frequencies,
    /// The play by state and position for two, with the sightings that it was solved from.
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

    /// Solved again whenever the sightings have doubled.
    fn response(&mut self, view: &View) -> &Strategy {
        let place = (view.state, view.position);
        let mut model = self.frequencies.forecast(view);
        let sightings = model.sightings(1 - view.position);
        if (self.responses.get(&place)).is_none_or(|known| sightings > 2.0 * known.1) {
            let duel = Duel::new(place, self.equilibrium.rules().calls, self.gains(view));
            let strategy = duel.solve(&mut model, self.confidence);
            self.responses.insert(place, (strategy, sightings));
        }
        &self.responses[&place].0
    }

    /// The best call on `turn`, or without one the best fist, against three or more.
    fn answer_blend(&self, view: &View, turn: Option<&Turn>, rng: &mut BotRng) -> Prospect {
        let mut rivals = Blend {
            model: self.frequencies.forecast(view),
            equilibrium: self.equilibrium.round(view.state),
            confidence: self.confidence,
        };
        let gains = self.gains(view);
        let planner = Planner::new(&mut rivals, self.equilibrium.rules().calls, view, gains);
        choose(
            &planner.weigh(turn),
            SLACK * gains[view.position].max(1e-9),
            rng,
        )
    }
}

struct Blend<'a, Model> {
    model: Model,
    equilibrium: &'a RoundPolicy,
    confidence: f64,
}

impl<Model: Rivals> Rivals for Blend<'_, Model> {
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
            _ => self.answer_blend(view, None, rng).action,
        })
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(match turn.view.state.players() {
            2 => draw(self.response(&turn.view).calls(turn.hand, turn.calls), rng),
            _ => self.answer_blend(&turn.view, Some(turn), rng).action,
        })
    }

    fn reveal(&mut self, round: &Round) {
        self.frequencies.count(round);
    }
}

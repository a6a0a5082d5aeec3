//! The champion: opponent modelling with safe exploitation.
//!
//! It predicts each opponent ([`opponent_model`]), plays a best response to the predictions, and
//! falls back on the equilibrium when exploiting stops paying ([`risk_budget`]).
//!
//! The constants in this folder were chosen together, to raise the mean share of a best response's
//! gain that it takes from the two-player opponents in `tests/strategies/champion/tuning.rs`. Those
//! in `held_out.rs` were written afterwards, though one of them then suggested the feature `Miss1`.

mod contexts;
mod features;
mod heuristics;
mod lookahead;
mod mixture;
mod opponent_model;
mod risk_budget;

use std::sync::Arc;

use parlor_spoof::State;

use super::PolicyBot;
use crate::planning::{
    ActionValue, ByPosition, Equilibrium, HandSums, Planner, Seating, StateValues, sample_softmax,
    value_after,
};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use features::History;
use lookahead::{Lookahead, RESULTS};
use opponent_model::{OpponentView, PlayerModel, RoundModel};
use risk_budget::RiskBudget;

/// The softmax temperature, as a fraction of the gain from winning the round. Mixing nearly equal
/// actions makes the champion harder to predict.
const TEMPERATURE: f64 = 0.01;

pub(super) struct Champion {
    equilibrium: Arc<Equilibrium>,
    fallback: PolicyBot,
    seating: Seating,
    history: History,
    /// By identity.
    models: Vec<PlayerModel>,
    state_values: StateValues,
    lookahead: Lookahead,
    risk_budget: RiskBudget,
    /// This round's gains over a draw, if it is exploiting in this round.
    gains: Option<ByPosition>,
}

impl Champion {
    pub fn new(equilibrium: Arc<Equilibrium>) -> Self {
        let rules = *equilibrium.rules();
        Self {
            fallback: PolicyBot(Arc::clone(&equilibrium.policy)),
            equilibrium,
            seating: Seating::default(),
            history: History::default(),
            models: (0..rules.start.players())
                .map(|_| PlayerModel::default())
                .collect(),
            state_values: StateValues::new(rules),
            lookahead: Lookahead::default(),
            risk_budget: RiskBudget::default(),
            gains: None,
        }
    }

    /// The best call on `turn`, or without one the best fist.
    fn plan(
        &mut self,
        view: &View,
        turn: Option<&Turn>,
        gains: ByPosition,
        rng: &mut BotRng,
    ) -> ActionValue {
        let callers = self.seating.callers(view);
        let opponent = |(position, &identity): (usize, &usize)| {
            let opponent_view = opponent_view(
                &self.equilibrium,
                &self.history,
                view.state,
                &callers,
                position,
            );
            (&self.models[identity], opponent_view)
        };
        let mut opponents = RoundModel(callers.iter().enumerate().map(opponent).collect());
        let (place, rule) = ((view.state, view.position), self.equilibrium.rules().calls);
        let action_values = if view.state.players() == 2 {
            let at_stake = RESULTS.map(|winner| self.state_values.next_stake(place, winner));
            let action_values =
                (self.lookahead).evaluate(&mut opponents, rule, (view, turn), (gains, at_stake));
            if let Some(best) = ActionValue::best(&action_values).filter(|_| turn.is_none()) {
                self.lookahead.learn(place, best.value);
            }
            action_values
        } else {
            Planner::new(&mut opponents, rule, view, gains).evaluate(turn)
        };
        sample_softmax(
            &action_values,
            TEMPERATURE * gains[view.position].max(0.02),
            rng,
        )
    }

    /// How the equilibrium value changes when `winner` wins the round.
    fn advantage(&self, place: (State, usize), winner: Option<usize>) -> f64 {
        let value = |state, position| self.equilibrium.value(state, position);
        value_after(self.equilibrium.rules(), place, winner, value) - value(place.0, place.1)
    }
}

fn opponent_view<'a>(
    equilibrium: &'a Equilibrium,
    history: &History,
    state: State,
    callers: &[usize],
    position: usize,
) -> OpponentView<'a> {
    OpponentView {
        position,
        features: history.features(state, callers, position),
        hand_sums: HandSums::new(state, position),
        equilibrium: equilibrium.round(state),
    }
}

impl Bot for Champion {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seating = Seating::of(start);
        self.state_values.refresh();
        self.risk_budget.next_game();
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let place = (view.state, view.position);
        let gains = self.state_values.gains(place);
        let fist = self.plan(view, None, gains, rng);
        self.state_values.record_win_chances(place, &fist.wins);
        let if_drawn = self.advantage(place, None);
        let expected_advantage = (0..view.state.players()).fold(if_drawn, |sum, winner| {
            sum + fist.wins[winner] * (self.advantage(place, Some(winner)) - if_drawn)
        });
        self.gains = self
            .risk_budget
            .should_exploit(expected_advantage)
            .then_some(gains);
        match self.gains {
            Some(_) => Ok(fist.action),
            None => self.fallback.hide(view, rng),
        }
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        match self.gains {
            Some(gains) => Ok(self.plan(&turn.view, Some(turn), gains, rng).action),
            None => self.fallback.call(turn, rng),
        }
    }

    fn reveal(&mut self, round: &Round) {
        let (state, identities) = (round.state(), self.seating.identities);
        if let Some(position) = round.position(self.seating.own_seat) {
            self.lookahead.observe(round, position);
            if self.gains.is_some() {
                let advantage = self.advantage((state, position), round.winning_position());
                self.risk_budget.record(advantage);
            }
        }
        let callers: Vec<usize> = round.seats().iter().map(|&seat| identities[seat]).collect();
        for (position, identity) in self.seating.opponents(round) {
            let opponent_view =
                opponent_view(&self.equilibrium, &self.history, state, &callers, position);
            self.models[identity].learn(opponent_view, round, self.equilibrium.rules().calls);
        }
        self.history.add_round(round, &identities);
        self.state_values.observe_result(round.winner());
    }

    fn end(&mut self, values: &[f64]) {
        self.history.add_game(values, &self.seating.identities);
    }
}

//! The champion: it models each rival, answers the models, and knows when to stop trusting them.

mod clues;
mod contexts;
mod hunches;
mod mixture;
mod purse;
mod rival;
mod steering;

use std::sync::Arc;

use parlor_spoof::State;

use super::PolicyBot;
use crate::thinking::{
    ByPosition, Equilibrium, Odds, Outlook, Planner, Prospect, Seating, choose, worth_after,
};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use clues::History;
use purse::Purse;
use rival::{Forecast, Model, Suspect};
use steering::{RESULTS, Steering};

/// Actions within about this share of a won round of the best are mixed, to be less predictable.
const SLACK: f64 = 0.01;

pub(super) struct Champion {
    equilibrium: Arc<Equilibrium>,
    fallback: PolicyBot,
    seating: Seating,
    history: History,
    /// By identity.
    models: Vec<Model>,
    outlook: Outlook,
    steering: Steering,
    purse: Purse,
    /// This round's gains over a draw, if it is exploiting.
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
                .map(|_| Model::default())
                .collect(),
            outlook: Outlook::new(rules),
            steering: Steering::default(),
            purse: Purse::default(),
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
    ) -> Prospect {
        let callers = self.seating.callers(view);
        let rival = |(position, &identity): (usize, &usize)| {
            let suspect = suspect(
                &self.equilibrium,
                &self.history,
                view.state,
                &callers,
                position,
            );
            (&self.models[identity], suspect)
        };
        let mut rivals = Forecast(callers.iter().enumerate().map(rival).collect());
        let (place, rule) = ((view.state, view.position), self.equilibrium.rules().calls);
        let prospects = if view.state.players() == 2 {
            let at_stake = RESULTS.map(|winner| self.outlook.next_stake(place, winner));
            let prospects =
                (self.steering).weigh(&mut rivals, rule, (view, turn), (gains, at_stake));
            if let Some(best) = Prospect::best(&prospects).filter(|_| turn.is_none()) {
                self.steering.learn(place, best.worth);
            }
            prospects
        } else {
            Planner::new(&mut rivals, rule, view, gains).weigh(turn)
        };
        choose(&prospects, SLACK * gains[view.position].max(0.02), rng)
    }

    /// How the equilibrium value changes when `winner` wins the round.
    fn advantage(&self, place: (State, usize), winner: Option<usize>) -> f64 {
        let value = |state, position| self.equilibrium.value(state, position);
        worth_after(self.equilibrium.rules(), place, winner, value) - value(place.0, place.1)
    }
}

fn suspect<'a>(
    equilibrium: &'a Equilibrium,
    history: &History,
    state: State,
    callers: &[usize],
    position: usize,
) -> Suspect<'a> {
    Suspect {
        position,
        clues: history.clues(state, callers, position),
        odds: Odds::new(state, position),
        equilibrium: equilibrium.round(state),
    }
}

impl Bot for Champion {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seating = Seating::of(start);
        self.outlook.refresh();
        self.purse.next_game();
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let place = (view.state, view.position);
        let gains = self.outlook.gains(place);
        let fist = self.plan(view, None, gains, rng);
        self.outlook.expect(place, &fist.wins);
        let if_drawn = self.advantage(place, None);
        let promised = (0..view.state.players()).fold(if_drawn, |sum, winner| {
            sum + fist.wins[winner] * (self.advantage(place, Some(winner)) - if_drawn)
        });
        self.gains = self.purse.should_exploit(promised).then_some(gains);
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
            self.steering.see(round, position);
            if self.gains.is_some() {
                let advantage = self.advantage((state, position), round.winning_position());
                self.purse.settle(advantage);
            }
        }
        let callers: Vec<usize> = round.seats().iter().map(|&seat| identities[seat]).collect();
        for (position, identity) in self.seating.rivals(round) {
            let suspect = suspect(&self.equilibrium, &self.history, state, &callers, position);
            self.models[identity].learn(suspect, round, self.equilibrium.rules().calls);
        }
        self.history.add_round(round, &identities);
        self.outlook.see_result(round.winner());
    }

    fn end(&mut self, values: &[f64]) {
        self.history.add_game(values, &self.seating.identities);
    }
}

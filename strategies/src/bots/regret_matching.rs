//! Regret matching (Hart and Mas-Colell, 2000, "A Simple Adaptive Procedure Leading to Correlated
//! Equilibrium"), with regrets floored at 0 as in regret matching+.
//!
//! The revealed hands show what any other fist and call would have won, had the opponents made the
//! same calls.

use parlor_spoof::{CallSet, Calls, State};
use rustc_hash::FxHashMap;

use crate::planning::draw;
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// The state and position, and for a call the hand and the call just heard.
type Situation = (State, usize, Option<(u8, Option<u8>)>);

pub(super) struct RegretMatching {
    rule: Calls,
    seat: usize,
    /// By action; never below 0.
    regrets: FxHashMap<Situation, Vec<f64>>,
}

impl RegretMatching {
    pub fn new(rule: Calls) -> Self {
        Self {
            rule,
            seat: 0,
            regrets: FxHashMap::default(),
        }
    }

    fn strategy(&self, situation: Situation, legal: CallSet) -> Vec<(u8, f64)> {
        let regrets = self.regrets.get(&situation);
        // The tiny constant makes play uniform where no action has any regret.
        let weight = |action: u8| regrets.map_or(0.0, |all| all[usize::from(action)]) + 1e-9;
        let sum: f64 = legal.iter().map(weight).sum();
        legal
            .iter()
            .map(|action| (action, weight(action) / sum))
            .collect()
    }

    /// Adds the regrets of one decision, and returns what its strategy expected.
    fn update(&mut self, situation: Situation, legal: CallSet, payoff: impl Fn(u8) -> f64) -> f64 {
        let strategy = self.strategy(situation, legal);
        let expected: f64 = strategy
            .iter()
            .map(|&(action, chance)| chance * payoff(action))
            .sum();
        let actions = usize::from(situation.0.total()) + 1;
        let regrets = (self.regrets.entry(situation)).or_insert_with(|| vec![0.0; actions]);
        for action in legal.iter() {
            let regret = &mut regrets[usize::from(action)];
            *regret = (*regret + payoff(action) - expected).max(0.0);
        }
        expected
    }
}

impl Bot for RegretMatching {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seat = start.seat;
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let fists = view.legal_fists();
        Ok(draw(
            self.strategy((view.state, view.position, None), fists),
            rng,
        ))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let known = Some((turn.hand, turn.calls.last().copied()));
        let situation = (turn.view.state, turn.view.position, known);
        Ok(draw(self.strategy(situation, turn.legal), rng))
    }

    fn reveal(&mut self, round: &Round) {
        let Some(position) = round.position(self.seat) else {
            return;
        };
        let (state, rest) = (round.state(), round.total() - round.hands[position]);
        let (heard, later) = (&round.calls[..position], &round.calls()[position + 1..]);
        let fists = state.legal_fists(position);
        let value_of_fist = |hand: u8| {
            let total = rest + hand;
            let miss = match heard.contains(&total) || later.contains(&total) {
                true => 0.0,
                false => 1.0 / state.players() as f64,
            };
            let legal = (self.rule).legal(state, position, hand, heard.iter().copied().collect());
            let situation = (state, position, Some((hand, heard.last().copied())));
            self.update(
                situation,
                legal,
                |call| if call == total { 1.0 } else { miss },
            )
        };
        let values: Vec<f64> = fists.iter().map(value_of_fist).collect();
        self.update((state, position, None), fists, |hand| {
            values[usize::from(hand - u8::from(state.is_starred()))]
        });
    }
}

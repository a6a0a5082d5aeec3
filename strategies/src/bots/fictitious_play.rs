//! Fictitious play (Brown, 1951, "Iterative Solution of Games by Fictitious Play"): a best response
//! to each opponent's empirical frequencies.

use parlor_spoof::{Calls, Rules};

use crate::planning::{ByPosition, Frequencies, Planner, StateValues, sample_softmax};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// A softmax temperature so low that only ties are broken at random.
const TEMPERATURE: f64 = 1e-6;

pub(super) struct FictitiousPlay {
    rule: Calls,
    frequencies: Frequencies,
    state_values: StateValues,
    gains: ByPosition,
}

impl FictitiousPlay {
    pub fn new(rules: Rules) -> Self {
        Self {
            rule: rules.calls,
            frequencies: Frequencies::default(),
            state_values: StateValues::new(rules),
            gains: ByPosition::default(),
        }
    }
}

impl Bot for FictitiousPlay {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.frequencies.start(start);
        self.state_values.refresh();
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let place = (view.state, view.position);
        self.gains = self.state_values.gains(place);
        let mut opponents = self.frequencies.model(view);
        let fists = Planner::new(&mut opponents, self.rule, view, self.gains).evaluate_fists();
        let fist = sample_softmax(&fists, TEMPERATURE, rng);
        self.state_values.record_win_chances(place, &fist.wins);
        Ok(fist.action)
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let mut opponents = self.frequencies.model(&turn.view);
        let calls =
            Planner::new(&mut opponents, self.rule, &turn.view, self.gains).evaluate_calls(turn);
        Ok(sample_softmax(&calls, TEMPERATURE, rng).action)
    }

    fn reveal(&mut self, round: &Round) {
        self.frequencies.count(round);
        self.state_values.observe_result(round.winner());
    }
}

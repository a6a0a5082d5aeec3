//! Fictitious play: a best response to each rival's frequencies so far.

use parlor_spoof::{Calls, Rules};

use crate::thinking::{ByPosition, Frequencies, Outlook, Planner, choose};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// Only ties are broken at random.
const SLACK: f64 = 1e-6;

pub(super) struct FictitiousPlay {
    rule: Calls,
    frequencies: Frequencies,
    outlook: Outlook,
    gains: ByPosition,
}

impl FictitiousPlay {
    pub fn new(rules: Rules) -> Self {
        Self {
            rule: rules.calls,
            frequencies: Frequencies::default(),
            outlook: Outlook::new(rules),
            gains: ByPosition::default(),
        }
    }
}

impl Bot for FictitiousPlay {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.frequencies.start(start);
        self.outlook.refresh();
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let place = (view.state, view.position);
        self.gains = self.outlook.gains(place);
        let mut rivals = self.frequencies.forecast(view);
        let fists = Planner::new(&mut rivals, self.rule, view, self.gains).weigh_fists();
        let fist = choose(&fists, SLACK, rng);
        self.outlook.expect(place, &fist.wins);
        Ok(fist.action)
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let mut rivals = self.frequencies.forecast(&turn.view);
        let calls = Planner::new(&mut rivals, self.rule, &turn.view, self.gains).weigh_calls(turn);
        Ok(choose(&calls, SLACK, rng).action)
    }

    fn reveal(&mut self, round: &Round) {
        self.frequencies.count(round);
        self.outlook.see_result(round.winner());
    }
}

//! Playing from a policy.

use std::sync::Arc;

use parlor_spoof::{Policy, RoundPolicy, Rules, SolveOptions};
use rand::RngExt;

use super::random::any_call;
use crate::{Bot, BotRng, Fault, Turn, View};

/// How hard `nash` solves. Counted in sweeps and not in time, so that a tournament repeats.
pub(super) fn budget(rules: &Rules) -> SolveOptions {
    let mut options = SolveOptions::default();
    options.max_sweeps = Some([1, 4, 4, 2, 1][rules.start.players() - 2]);
    options
}

pub(crate) struct PolicyBot(pub Arc<Policy>);

impl PolicyBot {
    fn round(&self, view: &View) -> Result<&RoundPolicy, Fault> {
        (self.0.round(view.state))
            .ok_or_else(|| Fault(format!("the policy has no state {}", view.state)))
    }
}

impl Bot for PolicyBot {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let chances = self.round(view)?.fist_chances(view.position);
        Ok(draw((0..).zip(chances.iter().copied()), rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(
            match self.round(&turn.view)?.call_chances(turn.hand, turn.calls) {
                Some(chances) => draw(chances, rng),
                None => any_call(turn.legal, rng),
            },
        )
    }
}

/// An action by its chance. What rounding leaves over goes to the last that has a chance.
fn draw(chances: impl Iterator<Item = (u8, f64)>, rng: &mut BotRng) -> u8 {
    let (mut left, mut drawn) = (rng.random::<f64>(), 0);
    for (action, chance) in chances.filter(|&(_, chance)| chance > 0.0) {
        (left, drawn) = (left - chance, action);
        if left < 0.0 {
            break;
        }
    }
    drawn
}

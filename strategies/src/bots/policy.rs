//! Playing from a policy.

use std::sync::Arc;

use parlor_spoof::{Policy, RoundPolicy};

use crate::thinking::{any_call, draw};
use crate::{Bot, BotRng, Fault, Turn, View};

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

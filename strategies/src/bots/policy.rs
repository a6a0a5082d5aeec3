//! Playing from a policy.

use std::sync::Arc;

use parlor_spoof::{Policy, RoundPolicy};

use crate::{Bot, BotRng, Fault, Turn, View};

pub(crate) struct PolicyBot(pub Arc<Policy>);

impl PolicyBot {
    fn round(&self, view: &View) -> Result<&RoundPolicy, Fault> {
        (self.0.round(view.state))
            .ok_or_else(|| Fault::new(format!("the policy has no state {}", view.state)))
    }
}

impl Bot for PolicyBot {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(self.round(view)?.pick_fist(view.position, rng.fraction()))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let call = self
            .round(&turn.view)?
            .pick_call(turn.hand, turn.calls, rng.fraction());
        Ok(call.unwrap_or_else(|| rng.one_of(turn.legal)))
    }
}

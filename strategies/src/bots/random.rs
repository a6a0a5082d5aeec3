//! Uniform play.

use crate::thinking::{any_call, any_fist};
use crate::{Bot, BotRng, Fault, Turn, View};

pub(crate) struct Random;

impl Bot for Random {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(any_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(any_call(turn.legal, rng))
    }
}

//! Uniform play.

use crate::planning::uniform_fist;
use crate::{Bot, BotRng, Fault, Turn, View};

pub(crate) struct Random;

impl Bot for Random {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(uniform_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(rng.one_of(turn.legal))
    }
}

//! Uniform play, and the draws that other bots share.

use parlor_spoof::CallSet;
use rand::RngExt;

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

pub(super) fn any_fist(view: &View, rng: &mut BotRng) -> u8 {
    rng.random_range(0..=view.tokens[view.seat])
}

pub(super) fn any_call(calls: CallSet, rng: &mut BotRng) -> u8 {
    let rank = rng.random_range(0..calls.len() as u32);
    calls
        .iter()
        .nth(rank as usize)
        .expect("the rank is below the count")
}

/// The calls with the highest `merit`.
pub(super) fn best_calls<M: Ord>(calls: CallSet, merit: impl Fn(u8) -> M) -> CallSet {
    let best = calls.iter().map(&merit).max();
    calls
        .iter()
        .filter(|&call| Some(merit(call)) == best)
        .collect()
}

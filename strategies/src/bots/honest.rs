//! Calling the total that one's own fist makes likeliest.

use parlor_spoof::{CallSet, MAX_TOTAL, State};

use super::random::{any_call, any_fist, best_calls};
use crate::{Bot, BotRng, Fault, Turn, View};

pub(super) struct Honest;

impl Bot for Honest {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(any_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let odds = Odds::new(turn.view.state, turn.view.position);
        Ok(any_call(odds.honest_calls(turn.hand, turn.legal), rng))
    }
}

/// In how many ways the fists of all but one player make each sum.
pub(super) struct Odds([u32; MAX_TOTAL as usize + 1]);

impl Odds {
    pub fn new(state: State, position: usize) -> Self {
        let mut ways = [0; MAX_TOTAL as usize + 1];
        ways[0] = 1;
        for (_, &tokens) in state
            .tokens()
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != position)
        {
            for sum in (0..=usize::from(state.total())).rev() {
                ways[sum] = ways[sum.saturating_sub(tokens.into())..=sum].iter().sum();
            }
        }
        Self(ways)
    }

    /// The likeliest totals among `free` for that player, holding `hand`.
    pub fn honest_calls(&self, hand: u8, free: CallSet) -> CallSet {
        best_calls(free, |call| {
            call.checked_sub(hand)
                .map_or(0, |rest| self.0[usize::from(rest)])
        })
    }
}

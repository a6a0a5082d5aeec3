//! What a player's own hand says of the total, if the other hands are uniformly random.
//!
//! A call is *honest* if it is a likeliest total under that assumption.

use parlor_spoof::{CallSet, MAX_TOTAL, State};

use super::{add_uniform, best_calls};

/// In how many ways the hands of all but one player make each sum.
pub(crate) struct HandSums([u32; MAX_TOTAL as usize + 1]);

impl HandSums {
    pub fn new(state: State, position: usize) -> Self {
        let (mut ways, mut highest) = ([0; MAX_TOTAL as usize + 1], 0);
        ways[0] = 1;
        for (other, &tokens) in state.tokens().iter().enumerate() {
            if other != position {
                highest += usize::from(tokens);
                for sum in (0..=highest).rev() {
                    let end = sum + usize::from(!state.is_starred());
                    ways[sum] = ways[sum.saturating_sub(tokens.into())..end].iter().sum();
                }
            }
        }
        Self(ways)
    }

    /// For each place in the calling order.
    pub fn of_all(state: State) -> Vec<Self> {
        let positions = 0..state.players();
        positions.map(|place| Self::new(state, place)).collect()
    }

    /// The likeliest totals among `free` for that player, holding `hand`.
    pub fn honest_calls(&self, hand: u8, free: CallSet) -> CallSet {
        best_calls(free, |call| {
            (call.checked_sub(hand)).map_or(0, |rest| self.0[usize::from(rest)])
        })
    }

    /// Adds to `chances` the calls of a player who is honest with the chance `trust`, and
    /// otherwise calls at random.
    pub fn add_trusted_calls(&self, trust: f64, hand: u8, legal: CallSet, chances: &mut [f64]) {
        add_uniform(self.honest_calls(hand, legal), trust, chances);
        add_uniform(legal, 1.0 - trust, chances);
    }
}

//! Flat Monte-Carlo: sample the unseen hands many times, and call the most frequent total.

use parlor_spoof::{CallSet, Calls, MAX_TOTAL};
use rand::RngExt;

use crate::planning::{HandSums, best_calls, uniform_fist};
use crate::{Bot, BotRng, Fault, Turn, View};

/// The percentage of earlier calls that are assumed to be honest. The rest are uniformly random.
/// The value is heuristic.
const TRUST: u32 = 80;

pub(super) struct MonteCarlo {
    pub samples: u32,
}

impl Bot for MonteCarlo {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(uniform_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let others =
            (0..turn.view.state.players()).filter(|&position| position != turn.view.position);
        let beliefs: Vec<Vec<u32>> = others
            .map(|position| cumulative_belief(turn, position))
            .collect();
        let mut tally = [0u32; MAX_TOTAL as usize + 1];
        for _ in 0..self.samples {
            let hands = beliefs.iter().map(|belief| {
                let draw = rng.random_range(0..belief[belief.len() - 1]);
                belief.partition_point(|&weight| weight <= draw)
            });
            tally[usize::from(turn.hand) + hands.sum::<usize>()] += 1;
        }
        Ok(rng.one_of(best_calls(turn.legal, |call| tally[usize::from(call)])))
    }
}

/// Running totals of the weights of each hand at `position`, given its call if it has made one.
fn cumulative_belief(turn: &Turn, position: usize) -> Vec<u32> {
    const SCALE: u32 = 10_000;
    let state = turn.view.state;
    let heard = turn.calls.get(position).map(|&call| {
        let taken: CallSet = turn.calls[..position].iter().copied().collect();
        (
            call,
            Calls::Any.legal(state, position, 0, taken),
            HandSums::new(state, position),
        )
    });
    let weight = |hand: u8| {
        let Some((call, free, hand_sums)) = &heard else {
            return 1;
        };
        let honest = hand_sums.honest_calls(hand, *free);
        let if_honest = u32::from(honest.contains(*call)) * SCALE / honest.len() as u32;
        TRUST * if_honest + (100 - TRUST) * SCALE / free.len() as u32
    };
    let running = (0..=state.tokens()[position]).scan(0, |total, hand| {
        *total += weight(hand) * u32::from(state.legal_fists(position).contains(hand));
        Some(*total)
    });
    running.collect()
}

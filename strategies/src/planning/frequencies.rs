//! An opponent model from the empirical frequencies of each opponent's moves.

use parlor_spoof::{CallSet, State};
use rustc_hash::FxHashMap;

use super::{HandSums, OpponentModel, Seating, normalise};
use crate::{GameStart, Round, View};

/// An opponent's identity, the state and its place in the calling order.
type Place = (usize, State, usize);

/// Counts of fists by place, and of calls by place, hand and the call just heard.
#[derive(Default)]
pub(crate) struct Frequencies {
    seating: Seating,
    fists: FxHashMap<Place, Vec<f64>>,
    calls: FxHashMap<(Place, u8, Option<u8>), Vec<f64>>,
}

impl Frequencies {
    pub fn start(&mut self, start: &GameStart) {
        self.seating = Seating::of(start);
    }

    pub fn count(&mut self, round: &Round) {
        let state = round.state();
        for (position, identity) in self.seating.opponents(round) {
            let (place, hand) = ((identity, state, position), round.hands[position]);
            let add = |counts: &mut Vec<f64>, highest: u8, action: u8| {
                counts.resize(usize::from(highest) + 1, 0.0);
                counts[usize::from(action)] += 1.0;
            };
            add(
                self.fists.entry(place).or_default(),
                state.tokens()[position],
                hand,
            );
            let situation = (place, hand, round.calls[..position].last().copied());
            add(
                self.calls.entry(situation).or_default(),
                state.total(),
                round.calls[position],
            );
        }
    }

    pub fn model(&self, view: &View) -> FrequencyModel<'_> {
        FrequencyModel {
            counts: self,
            state: view.state,
            callers: self.seating.callers(view),
            hand_sums: HandSums::of_all(view.state),
        }
    }
}

/// The frequencies in one state. Each decision has a prior of one pseudo-observation: a uniform
/// fist, or a call that is honest half of the time.
pub(crate) struct FrequencyModel<'a> {
    counts: &'a Frequencies,
    state: State,
    callers: Vec<usize>,
    hand_sums: Vec<HandSums>,
}

impl FrequencyModel<'_> {
    fn place(&self, position: usize) -> Place {
        (self.callers[position], self.state, position)
    }

    /// How many rounds the player at `position` has been seen to play from there.
    pub fn observations(&self, position: usize) -> f64 {
        let counts = self.counts.fists.get(&self.place(position));
        counts.into_iter().flatten().sum()
    }
}

impl OpponentModel for FrequencyModel<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let hands = usize::from(self.state.tokens()[position]) + 1;
        let mut chances = vec![1.0 / hands as f64; hands];
        let counts = self.counts.fists.get(&self.place(position));
        (chances.iter_mut().zip(counts.into_iter().flatten())).for_each(|(sum, n)| *sum += n);
        normalise(&mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        self.hand_sums[heard.len()].add_trusted_calls(0.5, hand, legal, chances);
        let situation = (self.place(heard.len()), hand, heard.last().copied());
        if let Some(counts) = self.counts.calls.get(&situation) {
            (legal.iter().map(usize::from)).for_each(|call| chances[call] += counts[call]);
        }
        normalise(chances);
    }
}

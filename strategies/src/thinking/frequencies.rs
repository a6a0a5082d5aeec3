//! How often each rival has done what, with no regard to when.

use parlor_spoof::{CallSet, State};
use rustc_hash::FxHashMap;

use super::{Odds, Rivals, Seating, normalise};
use crate::{GameStart, Round, View};

/// A rival's identity, the state and its place in the calling order.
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
        for (position, identity) in self.seating.rivals(round) {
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

    pub fn forecast(&self, view: &View) -> Forecast<'_> {
        Forecast {
            counts: self,
            state: view.state,
            callers: self.seating.callers(view),
            odds: Odds::of_all(view.state),
        }
    }
}

/// The frequencies in one state. Each decision starts from one imagined sighting: of any fist, or
/// of a call that is honest half of the time.
pub(crate) struct Forecast<'a> {
    counts: &'a Frequencies,
    state: State,
    callers: Vec<usize>,
    odds: Vec<Odds>,
}

impl Forecast<'_> {
    fn place(&self, position: usize) -> Place {
        (self.callers[position], self.state, position)
    }

    /// How many rounds the player at `position` has been seen to play from there.
    pub fn sightings(&self, position: usize) -> f64 {
        let counts = self.counts.fists.get(&self.place(position));
        counts.into_iter().flatten().sum()
    }
}

impl Rivals for Forecast<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let hands = usize::from(self.state.tokens()[position]) + 1;
        let mut chances = vec![1.0 / hands as f64; hands];
        let counts = self.counts.fists.get(&self.place(position));
        (chances.iter_mut().zip(counts.into_iter().flatten())).for_each(|(sum, n)| *sum += n);
        normalise(&mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        self.odds[heard.len()].add_trusted_calls(0.5, hand, legal, chances);
        let situation = (self.place(heard.len()), hand, heard.last().copied());
        if let Some(counts) = self.counts.calls.get(&situation) {
            (legal.iter().map(usize::from)).for_each(|call| chances[call] += counts[call]);
        }
        normalise(chances);
    }
}

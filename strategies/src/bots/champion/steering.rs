//! Looking past the round, between two players.
//!
//! A rival who reacts to the last round can be led into its most predictable habit, or waited out.
//! So each way that a round can go has a worth beyond its winner: how good a next round it brings.
//! That is learnt by temporal differences, from what the plans for those next rounds promise.

use parlor_spoof::{Calls, MAX_TOTAL, State};
use rustc_hash::FxHashMap;

use crate::thinking::{ByPosition, Prospect, Rivals};
use crate::{Round, Turn, View};

type Place = (State, usize);

/// A term's step falls from the first to the second as it is seen more often.
const STEPS: [f64; 2] = [0.06, 0.008];
const USUAL_MEMORY: f64 = 40.0;
/// In stakes of a round.
const MAX_EDGE: f64 = 0.4;
/// A draw, a win for the opener, and a win for the other.
pub(super) const RESULTS: [Option<usize>; 3] = [None, Some(0), Some(1)];

/// One way for a round to go. Both are in calling order.
#[derive(Clone, Copy)]
struct Play {
    hands: [u8; 2],
    calls: [u8; 2],
}

impl Play {
    /// An index into [`RESULTS`].
    fn result(self) -> usize {
        let total = self.hands[0] + self.hands[1];
        usize::from(self.calls[0] == total) + 2 * usize::from(self.calls[1] == total)
    }

    /// What the rival may remember of it, where the champion was at `own`.
    fn traits(self, own: usize) -> [u8; 5] {
        let Self { hands, calls } = self;
        [
            hands[own],
            hands[1 - own],
            calls[own],
            calls[1 - own],
            hands[0] + hands[1],
        ]
    }
}

#[derive(Clone, Copy, Default)]
struct Term {
    value: f32,
    sightings: f32,
}

impl Term {
    fn correct(&mut self, error: f64) {
        self.sightings += 1.0;
        let step = (1.0 / (1.0 / STEPS[0] + f64::from(self.sightings))).max(STEPS[1]);
        self.value += (step * error) as f32;
    }
}

/// A term for each value of each trait.
type Terms = [[Term; MAX_TOTAL as usize + 1]; 5];

/// Whose terms they are: the result as the champion sees it, and the place unless they serve all.
type Scope = (Option<bool>, Option<Place>);

#[derive(Default)]
pub(super) struct Steering {
    terms: FxHashMap<Scope, Box<Terms>>,
    /// By result, how much of a round's edge lasts into the next.
    lasting: FxHashMap<Option<bool>, f64>,
    /// The mean worth of the best plan in each place, and the visits.
    usual: FxHashMap<Place, (f64, f64)>,
    /// How far the latest plan was above the usual.
    edge: f64,
    last: Option<(Place, Play)>,
}

fn scopes(place: Place, result: usize) -> [Scope; 2] {
    let is_won = RESULTS[result].map(|winner| winner == place.1);
    [(is_won, None), (is_won, Some(place))]
}

impl Steering {
    pub fn see(&mut self, round: &Round, position: usize) {
        let pair = |all: &[u8]| <[u8; 2]>::try_from(all).ok();
        let play = pair(round.hands()).zip(pair(round.calls()));
        self.last = play.map(|(hands, calls)| ((round.state(), position), Play { hands, calls }));
    }

    /// Learns from the worth of the `best` plan for a new round.
    pub fn learn(&mut self, place: Place, best: f64) {
        // A plan's worth includes what was learnt here, times a stake that may be well above 1.
        // Unbounded, that loop runs away until the result of the round counts for nothing.
        let best = best.clamp(-1.0, 1.0);
        let (usual, visits) = self.usual.entry(place).or_default();
        *visits = (*visits + 1.0).min(USUAL_MEMORY);
        *usual += (best - *usual) / *visits;
        let edge = (best - *usual).clamp(-MAX_EDGE, MAX_EDGE);
        if let Some((before, play)) = self.last.take() {
            let error = edge - self.foresight(before)(play);
            let scopes = scopes(before, play.result());
            for scope in scopes {
                let terms = self
                    .terms
                    .entry(scope)
                    .or_insert_with(|| Box::new([[Term::default(); _]; _]));
                for (terms, value) in terms.iter_mut().zip(play.traits(before.1)) {
                    terms[usize::from(value)].correct(error);
                }
            }
            let lasting = self.lasting.entry(scopes[0].0).or_default();
            *lasting = (*lasting + 0.3 * error * self.edge).clamp(0.0, 0.9);
        }
        self.edge = edge;
    }

    /// The edge that each play in `place` is expected to bring to the next round.
    fn foresight(&self, place: Place) -> impl Fn(Play) -> f64 {
        let by_result = [0, 1, 2].map(|result| {
            let scopes = scopes(place, result);
            let lasting = self
                .lasting
                .get(&scopes[0].0)
                .map_or(0.0, |share| share * self.edge);
            (lasting, scopes.map(|scope| self.terms.get(&scope)))
        });
        move |play| {
            let ((lasting, terms), traits) = (by_result[play.result()], play.traits(place.1));
            let terms = terms
                .into_iter()
                .flatten()
                .flat_map(|terms| terms.iter().zip(traits));
            lasting
                + f64::from(
                    terms
                        .map(|(terms, value)| terms[usize::from(value)].value)
                        .sum::<f32>(),
                )
        }
    }

    /// The calls on `turn`, or without one the fists. `at_stake` is how much the next round will
    /// matter after each of [`RESULTS`], on the scale of `gains`.
    pub fn weigh(
        &self,
        rival: &mut impl Rivals,
        rule: Calls,
        (view, turn): (&View, Option<&Turn>),
        (gains, at_stake): (ByPosition, [f64; 3]),
    ) -> Vec<Prospect> {
        let (state, own) = (view.state, view.position);
        let foresight = self.foresight((state, own));
        let legal = |hand, heard: &[u8]| {
            rule.legal(state, heard.len(), hand, heard.iter().copied().collect())
        };
        let fists = rival.fists(1 - own);
        // The rival's hands and calls after `heard`, with their joint chances.
        let mut plays = |heard: &[u8]| {
            let mut plays: Vec<(u8, u8, f64)> = Vec::new();
            for (hand, held) in (0..).zip(&fists) {
                let mut chances = vec![0.0; usize::from(state.total()) + 1];
                rival.calls(heard, hand, legal(hand, heard), &mut chances);
                let calls = (0..).zip(chances).filter(|&(_, chance)| chance > 0.0);
                plays.extend(calls.map(|(call, chance)| (hand, call, held * chance)));
            }
            plays
        };
        let prospect = |hand: u8, call: u8, plays: &[(u8, u8, f64)]| {
            let mut prospect = Prospect::nothing(call);
            for &(rivals_hand, rivals_call, chance) in plays {
                let mut play = Play {
                    hands: [rivals_hand; 2],
                    calls: [rivals_call; 2],
                };
                (play.hands[own], play.calls[own]) = (hand, call);
                prospect.worth += chance * at_stake[play.result()] * foresight(play);
                if let Some(winner) = RESULTS[play.result()] {
                    prospect.wins[winner] += chance;
                    prospect.worth += chance * gains[winner];
                }
            }
            prospect
        };
        // By the opening call, which is the champion's own or the one that it hears.
        let mut by_opening: Vec<Vec<(u8, u8, f64)>> = (0..=state.total())
            .map(|opening| {
                if own == 0 {
                    plays(&[opening])
                } else {
                    Vec::new()
                }
            })
            .collect();
        if own == 1 {
            (plays(&[]).into_iter()).for_each(|play| by_opening[usize::from(play.1)].push(play));
        }
        let calls = |hand: u8, heard: &[u8]| -> Vec<Prospect> {
            let plays = |call: u8| &by_opening[usize::from(*heard.first().unwrap_or(&call))];
            (legal(hand, heard)
                .iter()
                .map(|call| prospect(hand, call, plays(call))))
            .collect()
        };
        if let Some(turn) = turn {
            let mut calls = calls(turn.hand, turn.calls);
            if let Some(&heard) = turn.calls.first() {
                let chance: f64 = by_opening[usize::from(heard)]
                    .iter()
                    .map(|play| play.2)
                    .sum();
                calls
                    .iter_mut()
                    .for_each(|call| call.worth /= chance.max(1e-12));
            }
            return calls;
        }
        let openings: Vec<u8> = (0..=state.total()).collect();
        let situations: Vec<&[u8]> = if own == 0 {
            vec![&[]]
        } else {
            openings.chunks(1).collect()
        };
        let fist = |hand: u8| {
            let best = situations
                .iter()
                .filter_map(|heard| Prospect::best(&calls(hand, heard)));
            best.fold(Prospect::nothing(hand), Prospect::plus)
        };
        (0..=state.tokens()[own]).map(fist).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foresight_that_feeds_on_itself_stays_small() {
        let (mut steering, place) = (Steering::default(), (State::new(&[3, 3]).unwrap(), 0));
        let (hands, calls) = ([1, 2], [4, 2]);
        let play = Play { hands, calls };
        for round in 0..2000 {
            let foreseen = steering.foresight(place)(play);
            assert!(foreseen.abs() < 1.0, "{foreseen} in round {round}");
            steering.last = Some((place, play));
            steering.learn(place, 0.1 * f64::from(round % 3) + 5.0 * foreseen);
        }
    }
}

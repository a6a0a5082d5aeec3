//! The value of a round's effect on the opponent's next round, between two players.
//!
//! An opponent who reacts to the last round can be led into its most predictable habit. So each way
//! that a round can go has a value beyond its winner: the *edge* that it brings, which is how far
//! the next round's best plan is above the usual for its state. The edge is a linear function of
//! the round's hands and calls, learnt by temporal differences (Sutton, 1988, "Learning to Predict
//! by the Methods of Temporal Differences").

use parlor_spoof::{Calls, MAX_TOTAL, State};
use rustc_hash::FxHashMap;

use crate::planning::{ActionValue, ByPosition, OpponentModel};
use crate::{Round, Turn, View};

/// A state, and the champion's position in its calling order.
type Place = (State, usize);

/// A weight's learning rate falls from the first to the second as it is updated more often.
const LEARNING_RATES: [f64; 2] = [0.06, 0.008];
/// The usual value of a place is averaged over about this many visits.
const BASELINE_MEMORY: f64 = 40.0;
/// The largest edge, as a fraction of the gap between winning and losing a round.
const MAX_EDGE: f64 = 0.4;
/// A draw, a win for the opener, and a win for the other.
pub(super) const RESULTS: [Option<usize>; 3] = [None, Some(0), Some(1)];

/// One complete play of a round, in calling order.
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

    /// What the opponent may react to next round, where the champion's position is `own`.
    fn features(self, own: usize) -> [u8; 6] {
        let Self { hands, calls } = self;
        [
            hands[own],
            hands[1 - own],
            calls[own],
            calls[1 - own],
            hands[0] + hands[1],
            (calls[1 - own].cmp(&(hands[0] + hands[1])) as i8 + 1) as u8,
        ]
    }
}

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    observations: f32,
}

impl Weight {
    fn update(&mut self, error: f64) {
        self.observations += 1.0;
        let step =
            (1.0 / (1.0 / LEARNING_RATES[0] + f64::from(self.observations))).max(LEARNING_RATES[1]);
        self.value += (step * error) as f32;
    }
}

/// A weight for each value of each of [`Play::features`].
type Weights = [[Weight; MAX_TOTAL as usize + 1]; 6];

/// Selects a table of weights: whether the champion won (`None` for a draw), and the place (`None`
/// for the table that all places share).
type Scope = (Option<bool>, Option<Place>);

#[derive(Default)]
pub(super) struct Lookahead {
    weights: FxHashMap<Scope, Box<Weights>>,
    /// By result, the fraction of a round's edge that carries over to the next.
    persistence: FxHashMap<Option<bool>, f64>,
    /// The mean value of the best plan in each place, and the number of visits.
    baseline: FxHashMap<Place, (f64, f64)>,
    /// How far the latest plan was above its baseline.
    edge: f64,
    last: Option<(Place, Play)>,
}

fn scopes(place: Place, result: usize) -> [Scope; 2] {
    let is_won = RESULTS[result].map(|winner| winner == place.1);
    [(is_won, None), (is_won, Some(place))]
}

impl Lookahead {
    pub fn observe(&mut self, round: &Round, position: usize) {
        let pair = |all: &[u8]| <[u8; 2]>::try_from(all).ok();
        let play = pair(round.hands()).zip(pair(round.calls()));
        self.last = play.map(|(hands, calls)| ((round.state(), position), Play { hands, calls }));
    }

    /// Updates the weights of the previous round from the value of the `best` plan for the new one.
    pub fn learn(&mut self, place: Place, best: f64) {
        // A plan's value includes the predicted edge, times a ratio of stakes that may be well
        // above 1. Without the clamp that feedback can diverge.
        let best = best.clamp(-1.0, 1.0);
        let (baseline, visits) = self.baseline.entry(place).or_default();
        *visits = (*visits + 1.0).min(BASELINE_MEMORY);
        *baseline += (best - *baseline) / *visits;
        let edge = (best - *baseline).clamp(-MAX_EDGE, MAX_EDGE);
        if let Some((before, play)) = self.last.take() {
            let error = edge - self.predictor(before)(play);
            let scopes = scopes(before, play.result());
            for scope in scopes {
                let weights = self
                    .weights
                    .entry(scope)
                    .or_insert_with(|| Box::new([[Weight::default(); _]; _]));
                for (weights, value) in weights.iter_mut().zip(play.features(before.1)) {
                    weights[usize::from(value)].update(error);
                }
            }
            let persistence = self.persistence.entry(scopes[0].0).or_default();
            *persistence = (*persistence + 0.3 * error * self.edge).clamp(0.0, 0.9);
        }
        self.edge = edge;
    }

    /// The edge that each play in `place` is expected to bring to the next round.
    fn predictor(&self, place: Place) -> impl Fn(Play) -> f64 {
        let by_result = [0, 1, 2].map(|result| {
            let scopes = scopes(place, result);
            let persistence = self
                .persistence
                .get(&scopes[0].0)
                .map_or(0.0, |share| share * self.edge);
            (persistence, scopes.map(|scope| self.weights.get(&scope)))
        });
        move |play| {
            let ((persistence, weights), features) =
                (by_result[play.result()], play.features(place.1));
            let weights = weights
                .into_iter()
                .flatten()
                .flat_map(|weights| weights.iter().zip(features));
            persistence
                + f64::from(
                    weights
                        .map(|(weights, value)| weights[usize::from(value)].value)
                        .sum::<f32>(),
                )
        }
    }

    /// Evaluates the calls on `turn`, or else the fists. `at_stake` is how much the next round will
    /// matter after each of [`RESULTS`], on the scale of `gains`.
    pub fn evaluate(
        &self,
        opponent: &mut impl OpponentModel,
        rule: Calls,
        (view, turn): (&View, Option<&Turn>),
        (gains, at_stake): (ByPosition, [f64; 3]),
    ) -> Vec<ActionValue> {
        let (state, own) = (view.state, view.position);
        let predictor = self.predictor((state, own));
        let legal = |hand, heard: &[u8]| {
            rule.legal(state, heard.len(), hand, heard.iter().copied().collect())
        };
        let fists = opponent.fists(1 - own);
        // The opponent's hands and calls after `heard`, with their joint chances.
        let mut plays = |heard: &[u8]| {
            let mut plays: Vec<(u8, u8, f64)> = Vec::new();
            for (hand, held) in (0..).zip(&fists) {
                let mut chances = vec![0.0; usize::from(state.total()) + 1];
                opponent.calls(heard, hand, legal(hand, heard), &mut chances);
                let calls = (0..).zip(chances).filter(|&(_, chance)| chance > 0.0);
                plays.extend(calls.map(|(call, chance)| (hand, call, held * chance)));
            }
            plays
        };
        let action_value = |hand: u8, call: u8, plays: &[(u8, u8, f64)]| {
            let mut action_value = ActionValue::zero(call);
            for &(opponents_hand, opponents_call, chance) in plays {
                let mut play = Play {
                    hands: [opponents_hand; 2],
                    calls: [opponents_call; 2],
                };
                (play.hands[own], play.calls[own]) = (hand, call);
                action_value.value += chance * at_stake[play.result()] * predictor(play);
                if let Some(winner) = RESULTS[play.result()] {
                    action_value.wins[winner] += chance;
                    action_value.value += chance * gains[winner];
                }
            }
            action_value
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
        let calls = |hand: u8, heard: &[u8]| -> Vec<ActionValue> {
            let plays = |call: u8| &by_opening[usize::from(*heard.first().unwrap_or(&call))];
            (legal(hand, heard)
                .iter()
                .map(|call| action_value(hand, call, plays(call))))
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
                    .for_each(|call| call.value /= chance.max(1e-12));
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
                .filter_map(|heard| ActionValue::best(&calls(hand, heard)));
            best.fold(ActionValue::zero(hand), ActionValue::plus)
        };
        view.legal_fists().iter().map(fist).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bootstrapped_predictions_stay_bounded() {
        let (mut lookahead, place) = (Lookahead::default(), (State::new(&[3, 3]).unwrap(), 0));
        let (hands, calls) = ([1, 2], [4, 2]);
        let play = Play { hands, calls };
        for round in 0..2000 {
            let predicted = lookahead.predictor(place)(play);
            assert!(predicted.abs() < 1.0, "{predicted} in round {round}");
            lookahead.last = Some((place, play));
            lookahead.learn(place, 0.1 * f64::from(round % 3) + 5.0 * predicted);
        }
    }
}

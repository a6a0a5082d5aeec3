//! A player's estimate of the value of each state against the opponents that it faces.

use parlor_spoof::{MAX_PLAYERS, Rules, SeatOutcome, State};
use rustc_hash::FxHashMap;

use super::ByPosition;

/// The weight of uniformly random play in the expected result of a round. It ensures that every
/// round can end, and that a win is better than a draw. The three constants here are heuristic.
const UNIFORM_SHARE: f64 = 0.02;
/// Expectations are averaged over about this many visits to a state.
const MEMORY: f64 = 25.0;
/// Each consecutive draw lowers the value of another by this fraction of the stake, so that two
/// bots cannot stall for ever. The *stake* is the gap between the best and worst results of a
/// round.
const DRAW_PENALTY: f64 = 0.002;

/// The value to `position` of a round that `winner` wins, given the `value` of later rounds.
pub(crate) fn value_after(
    rules: &Rules,
    (state, position): (State, usize),
    winner: Option<usize>,
    mut value: impl FnMut(State, usize) -> f64,
) -> f64 {
    let transition = rules.after_round(state, winner);
    match (transition.seat_outcome(position), transition.next()) {
        (SeatOutcome::Seat(position), Some(next)) => value(next, position),
        (SeatOutcome::Done(value), _) => value,
        (SeatOutcome::Seat(_), None) => 0.0,
    }
}

/// How much better than a draw each winner is for `place`.
pub(crate) fn gains_over_draw(
    rules: &Rules,
    place: (State, usize),
    mut value: impl FnMut(State, usize) -> f64,
) -> ByPosition {
    let draw = value_after(rules, place, None, &mut value);
    std::array::from_fn(|winner| match winner < place.0.players() {
        true => value_after(rules, place, Some(winner), &mut value) - draw,
        false => 0.0,
    })
}

/// A player's state values against its actual opponents.
///
/// The player records each position's predicted probability of winning each round that it plans,
/// and the values follow by backward induction. Planning with those values in turn is policy
/// iteration over the whole game.
pub(crate) struct StateValues {
    rules: Rules,
    /// The mean chance of each winner, and the number of visits.
    expected: FxHashMap<(State, usize), (ByPosition, f64)>,
    values: FxHashMap<(State, usize), f64>,
    draws_in_a_row: u32,
}

impl StateValues {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            expected: FxHashMap::default(),
            values: FxHashMap::default(),
            draws_in_a_row: 0,
        }
    }

    /// Discards the cached values, so that they are computed from the latest predictions. It is
    /// called once a game.
    pub fn refresh(&mut self) {
        self.values.clear();
        self.draws_in_a_row = 0;
    }

    pub fn record_win_chances(&mut self, place: (State, usize), wins: &ByPosition) {
        let (mean, visits) = (self.expected.entry(place)).or_insert((even_chances(place.0), 1.0));
        *visits = (*visits + 1.0).min(MEMORY);
        for (mean, win) in mean.iter_mut().zip(wins) {
            *mean += (win - *mean) / *visits;
        }
    }

    pub fn observe_result(&mut self, winner: Option<usize>) {
        self.draws_in_a_row = winner.map_or(self.draws_in_a_row + 1, |_| 0);
    }

    /// The gains over a draw by winner, scaled so that the best and the worst are 1 apart.
    pub fn gains(&mut self, place: (State, usize)) -> ByPosition {
        let (gains, stake) = self.gains_and_stake(place);
        gains.map(|gain| gain / stake + DRAW_PENALTY * f64::from(self.draws_in_a_row))
    }

    /// How much is at stake in the round after `winner` wins, as a multiple of this round's stake.
    pub fn next_stake(&mut self, place: (State, usize), winner: Option<usize>) -> f64 {
        let transition = self.rules.after_round(place.0, winner);
        let (SeatOutcome::Seat(position), Some(next)) =
            (transition.seat_outcome(place.1), transition.next())
        else {
            return 0.0;
        };
        self.gains_and_stake((next, position)).1 / self.gains_and_stake(place).1
    }

    fn gains_and_stake(&mut self, place: (State, usize)) -> (ByPosition, f64) {
        let mut rules = self.rules;
        // A larger table has too many states to look ahead through, so only this round counts.
        rules.single_round |= place.0.players() > MAX_PLAYERS;
        let gains = gains_over_draw(&rules, place, |state, position| {
            self.value((state, position))
        });
        let (low, high) = (gains.iter()).fold((0.0, 1e-15), |(low, high): (f64, f64), &gain| {
            (low.min(gain), high.max(gain))
        });
        (gains, high - low)
    }

    fn value(&mut self, start: (State, usize)) -> f64 {
        if let Some(&known) = self.values.get(&start) {
            return known;
        }
        // Draws lead round a loop and back to the start, unless they end the game or the first round.
        let (rules, mut place) = (self.rules, start);
        let (mut payoff, mut undecided) = (0.0, 1.0);
        let value = loop {
            let even = even_chances(place.0);
            let expected = self.expected.get(&place).map_or(even, |known| known.0);
            let mut decided = 0.0;
            for winner in 0..place.0.players() {
                let chance =
                    UNIFORM_SHARE * even[winner] + (1.0 - UNIFORM_SHARE) * expected[winner];
                let later = |state, position| self.value((state, position));
                payoff += undecided * chance * value_after(&rules, place, Some(winner), later);
                decided += chance;
            }
            undecided *= 1.0 - decided;
            let drawn = rules.after_round(place.0, None);
            match (drawn.seat_outcome(place.1), drawn.next()) {
                (SeatOutcome::Seat(position), Some(next)) => place = (next, position),
                _ => break payoff + undecided / place.0.players() as f64,
            }
            if start.0.is_starred() {
                break payoff + undecided * self.value(place);
            } else if place == start {
                break payoff / (1.0 - undecided);
            }
        };
        self.values.insert(start, value);
        value
    }
}

/// What random calls would win.
fn even_chances(state: State) -> ByPosition {
    let chance = 1.0 / (f64::from(state.total()) + 1.0);
    std::array::from_fn(|position| {
        if position < state.players() {
            chance
        } else {
            0.0
        }
    })
}

#[cfg(test)]
mod tests {
    use parlor_spoof::{AfterDraw, Ending, Policy, evaluate};

    use super::*;

    #[test]
    fn with_nothing_expected_the_values_are_those_of_random_play() {
        let mut rules = Rules::new(&[2, 1, 3]).unwrap();
        for (ending, after_draw, single_round) in [
            (Ending::FirstOut, AfterDraw::Same, false),
            (Ending::LastLoses, AfterDraw::Next, false),
            (Ending::FirstOut, AfterDraw::Next, true),
        ] {
            (rules.ending, rules.after_draw, rules.single_round) =
                (ending, after_draw, single_round);
            let exact = evaluate(&rules, &Policy::uniform(&rules).unwrap()).unwrap();
            let mut state_values = StateValues::new(rules);
            for entry in exact.states {
                for (position, value) in entry.values.iter().enumerate() {
                    assert!((state_values.value((entry.state, position)) - value).abs() < 1e-12);
                }
            }
        }
    }
}

//! The restricted game of a two-player round: with some probability the opponent must follow a
//! fixed model, and otherwise it is free. It is solved by CFR+ (Tammelin, 2014, "Solving Large
//! Imperfect Information Games Using CFR+").

use parlor_spoof::{CallSet, Calls, State};

use crate::planning::{ByPosition, OpponentModel, legal_fists, normalise};

/// Enough for an exploitability below 0.002 in a round of three tokens each, as the test checks.
const ITERATIONS: usize = 400;

/// One player's strategy, regrets or realisation plan. `calls` is indexed by the hand, the call
/// heard (always 0 for the opener) and the call made.
#[derive(Clone)]
pub(super) struct Strategy {
    pub fists: Vec<f64>,
    calls: Vec<Vec<Vec<f64>>>,
}

impl Strategy {
    pub fn calls(&self, hand: u8, heard: &[u8]) -> impl Iterator<Item = (u8, f64)> {
        let row = heard.first().map_or(0, |&call| usize::from(call));
        (0..).zip(self.calls[usize::from(hand)][row].iter().copied())
    }

    /// Adds `scale` times the chance of each fist, and of each fist together with each call.
    fn add_realisation_plan(&mut self, strategy: &Self, scale: f64) {
        for (hand, &held) in strategy.fists.iter().enumerate() {
            self.fists[hand] += scale * held;
            let sums = self.calls[hand].iter_mut().flatten();
            for (sum, chance) in sums.zip(strategy.calls[hand].iter().flatten()) {
                *sum += scale * held * chance;
            }
        }
    }
}

pub(super) struct RestrictedGame {
    state: State,
    position: usize,
    rule: Calls,
    /// What the player at `position` gains over a draw, by winner. The opponent loses as much.
    gains: ByPosition,
}

impl RestrictedGame {
    pub fn new((state, position): (State, usize), rule: Calls, gains: ByPosition) -> Self {
        Self {
            state,
            position,
            rule,
            gains,
        }
    }

    /// The best play against an opponent who follows `model` with the chance `confidence`, and
    /// otherwise best-responds to that play.
    pub fn solve(&self, model: &mut impl OpponentModel, confidence: f64) -> Strategy {
        let (own, rival) = (self.position, 1 - self.position);
        let mut fixed = self.zeros(rival);
        fixed.add_realisation_plan(&self.tabulate(model, rival), confidence);
        let (mut own_regrets, mut rival_regrets) = (self.zeros(own), self.zeros(rival));
        let mut average = self.zeros(own);
        for iteration in 1..=ITERATIONS {
            let mut plays = fixed.clone();
            plays.add_realisation_plan(
                &self.regret_matching(rival, &rival_regrets),
                1.0 - confidence,
            );
            self.add_regrets(own, &mut own_regrets, &plays);
            let (strategy, mut plays) = (self.regret_matching(own, &own_regrets), self.zeros(own));
            plays.add_realisation_plan(&strategy, 1.0);
            self.add_regrets(rival, &mut rival_regrets, &plays);
            average.add_realisation_plan(&strategy, iteration as f64);
        }
        self.regret_matching(own, &average)
    }

    fn zeros(&self, position: usize) -> Strategy {
        let hands = usize::from(self.state.tokens()[position]) + 1;
        let totals = usize::from(self.state.total()) + 1;
        Strategy {
            fists: vec![0.0; hands],
            calls: vec![vec![vec![0.0; totals]; [1, totals][position]]; hands],
        }
    }

    fn legal(&self, position: usize, hand: usize, row: usize) -> CallSet {
        let taken = [row as u8][..position].iter().copied().collect();
        self.rule.legal(self.state, position, hand as u8, taken)
    }

    fn tabulate(&self, model: &mut impl OpponentModel, position: usize) -> Strategy {
        let mut strategy = self.zeros(position);
        strategy.fists = legal_fists(model, self.state, position);
        for (hand, rows) in strategy.calls.iter_mut().enumerate() {
            for (row, chances) in rows.iter_mut().enumerate() {
                let legal = self.legal(position, hand, row);
                model.calls(&[row as u8][..position], hand as u8, legal, chances);
            }
        }
        strategy
    }

    /// Each action in proportion to its weight, and evenly where all are 0.
    fn regret_matching(&self, position: usize, weights: &Strategy) -> Strategy {
        let mut strategy = weights.clone();
        for hand in self.state.legal_fists(position).iter() {
            strategy.fists[usize::from(hand)] += 1e-30;
        }
        normalise(&mut strategy.fists);
        for (hand, rows) in strategy.calls.iter_mut().enumerate() {
            for (row, chances) in rows.iter_mut().enumerate() {
                for call in self.legal(position, hand, row).iter() {
                    chances[usize::from(call)] += 1e-30;
                }
                normalise(chances);
            }
        }
        strategy
    }

    /// What `position` gains from one hand and call, over the other player's joint `plays`.
    fn payoff(&self, position: usize, [hand, row, call]: [usize; 3], plays: &Strategy) -> f64 {
        let sign = if position == self.position { 1.0 } else { -1.0 };
        let against = |(other_hand, rows): (usize, &Vec<Vec<f64>>)| {
            let total = hand + other_hand;
            let (reached, other_hits) = match position {
                0 => (plays.fists[other_hand], rows[call][total]),
                _ => (rows[0][row], f64::from(row == total) * rows[0][row]),
            };
            f64::from(call == total) * reached * self.gains[position]
                + other_hits * self.gains[1 - position]
        };
        sign * plays.calls.iter().enumerate().map(against).sum::<f64>()
    }

    fn add_regrets(&self, position: usize, regrets: &mut Strategy, plays: &Strategy) {
        let strategy = self.regret_matching(position, regrets);
        let regret = |regrets: &mut [f64], chances: &[f64], payoffs: Vec<(usize, f64)>| {
            let expected: f64 = payoffs
                .iter()
                .map(|&(action, pay)| chances[action] * pay)
                .sum();
            for (action, payoff) in payoffs {
                regrets[action] = (regrets[action] + payoff - expected).max(0.0);
            }
            expected
        };
        let mut by_fist = Vec::new();
        for (hand, rows) in regrets.calls.iter_mut().enumerate() {
            let mut value = 0.0;
            for (row, regrets) in rows.iter_mut().enumerate() {
                let calls = self.legal(position, hand, row).iter().map(usize::from);
                let payoffs =
                    calls.map(|call| (call, self.payoff(position, [hand, row, call], plays)));
                value += regret(regrets, &strategy.calls[hand][row], payoffs.collect());
            }
            by_fist.push((hand, value));
        }
        by_fist.drain(..usize::from(self.state.is_starred()));
        regret(&mut regrets.fists, &strategy.fists, by_fist);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planning::{HandSums, Planner};

    impl OpponentModel for Strategy {
        fn fists(&mut self, _: usize) -> Vec<f64> {
            self.fists.clone()
        }

        fn calls(&mut self, heard: &[u8], hand: u8, _: CallSet, chances: &mut [f64]) {
            for (call, chance) in Strategy::calls(self, hand, heard) {
                chances[usize::from(call)] = chance;
            }
        }
    }

    /// Likes an empty fist, and calls honestly.
    struct Model(State);

    impl OpponentModel for Model {
        fn fists(&mut self, _: usize) -> Vec<f64> {
            vec![0.55, 0.15, 0.15, 0.15]
        }

        fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
            HandSums::new(self.0, heard.len()).add_trusted_calls(1.0, hand, legal, chances);
        }
    }

    fn best_response(opponents: &mut impl OpponentModel, place: (State, usize)) -> f64 {
        let gains = std::array::from_fn(|winner| if winner == place.1 { 1.0 } else { -1.0 });
        let fists = Planner::at(opponents, Calls::Any, place, gains).evaluate_fists();
        fists.iter().map(|fist| fist.value).fold(-1.0, f64::max)
    }

    #[test]
    fn confidence_trades_safety_for_gain() {
        let state = State::new(&[3, 3]).unwrap();
        for position in 0..2 {
            let gains = std::array::from_fn(|winner| if winner == position { 1.0 } else { -1.0 });
            let restricted_game = RestrictedGame::new((state, position), Calls::Any, gains);
            let mut model_plays = restricted_game.zeros(1 - position);
            model_plays.add_realisation_plan(
                &restricted_game.tabulate(&mut Model(state), 1 - position),
                1.0,
            );
            let [safe, middling, greedy] = [0.0, 0.7, 1.0].map(|confidence| {
                let mut strategy = restricted_game.solve(&mut Model(state), confidence);
                let mut gain = 0.0;
                for (hand, rows) in strategy.calls.iter().enumerate() {
                    for (row, chances) in rows.iter().enumerate() {
                        for (call, chance) in chances.iter().enumerate() {
                            let payoff =
                                restricted_game.payoff(position, [hand, row, call], &model_plays);
                            gain += strategy.fists[hand] * chance * payoff;
                        }
                    }
                }
                (gain, best_response(&mut strategy, (state, 1 - position)))
            });
            // A round of 3-3 is worth 0.
            assert!(safe.1 < 0.002, "{safe:?}");
            assert!((greedy.0 - best_response(&mut Model(state), (state, position))).abs() < 0.002);
            let objective = |(gain, exploitability): (f64, f64)| 0.7 * gain - 0.3 * exploitability;
            assert!(objective(middling) > objective(safe).max(objective(greedy)) - 0.002);
            assert!(middling.0 > safe.0 && middling.1 < greedy.1, "{middling:?}");
        }
    }
}

//! Values of a cycle of states that drawn rounds lead through.
//!
//! A draw returns to the same state, or to a rotation of it, so the values of those states depend
//! on each other. A best response is found by policy iteration (Howard, 1960, "Dynamic Programming
//! and Markov Processes").

use super::round::RoundEvaluator;
use crate::game::{GameGraph, Payoffs};
use crate::state::BySeat;
use crate::sums::dot;
use crate::{RoundPolicy, State};

/// The least improvement for which policy iteration takes another step.
///
/// It is also added to the value of a draw. Among responses that tie up to rounding, that prefers
/// the one that ends the round least often, whose small gain per round adds up over many draws.
const STRICT_GAIN: f64 = 1e-14;

/// What one player expects from one round, or from several in a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expectation {
    /// The expected value, counting a draw as 0.
    pub payoff: f64,
    /// The probability that the round is not drawn. Its complement would round to 1 when it is
    /// tiny.
    pub decided: f64,
}

impl Expectation {
    /// This round, followed by `later` if it is drawn.
    pub fn then(self, later: Self) -> Self {
        Self {
            payoff: self.value(later.payoff),
            decided: self.decided + (1.0 - self.decided) * later.decided,
        }
    }

    pub fn value(self, after_draw: f64) -> f64 {
        self.payoff + (1.0 - self.decided) * after_draw
    }

    /// The value of repeating this until it is decided. A game that never ends is worth 0.
    pub fn repeated(self) -> f64 {
        if self.decided > 0.0 {
            self.payoff / self.decided
        } else {
            0.0
        }
    }
}

/// Two tables of each seat's value in each round of a cycle. In the first, everyone follows
/// `rounds` and a won round pays `payoffs`. In the second, that seat plays a best response and a
/// won round pays `response_payoffs`.
pub(crate) fn values_and_responses(
    game: &GameGraph,
    rounds: &[&RoundPolicy],
    payoffs: &[Payoffs],
    response_payoffs: &[Payoffs],
) -> [Vec<BySeat>; 2] {
    let cycle: Vec<State> = rounds.iter().map(|round| round.state()).collect();
    let mut evaluators: Vec<RoundEvaluator> = rounds
        .iter()
        .map(|round| RoundEvaluator::new(round, game.rules.calls))
        .collect();
    let wins: Vec<BySeat> = evaluators
        .iter_mut()
        .map(RoundEvaluator::win_chances)
        .collect();
    let floor = values_from_wins(game, &cycle, &wins, response_payoffs)[0];
    let responses = respond(game, &cycle, &mut evaluators, response_payoffs, Some(floor));
    [values_from_wins(game, &cycle, &wins, payoffs), responses]
}

fn respond(
    game: &GameGraph,
    cycle: &[State],
    evaluators: &mut [RoundEvaluator],
    payoffs: &[Payoffs],
    floor: Option<BySeat>,
) -> Vec<BySeat> {
    policy_iteration(game, cycle, payoffs, floor, |index, seat, after_draw| {
        evaluators[index].best_response(seat, &payoffs[index].won[seat], after_draw)
    })
}

/// Each seat's best value in each round if a game that never ends counted as won. Between two
/// players, that is all that the other's play does not guarantee.
pub(crate) fn stalling_responses(
    game: &GameGraph,
    rounds: &[&RoundPolicy],
    payoffs: &[Payoffs],
) -> Vec<BySeat> {
    // With 1 taken off every payoff, the 0 of an endless game is a win.
    let lowered = |values: BySeat| values.map(|value| value - 1.0);
    let payoffs = Vec::from_iter(payoffs.iter().map(|it| Payoffs {
        won: it.won.map(lowered),
        drawn: it.drawn.map(lowered),
    }));
    let cycle = Vec::from_iter(rounds.iter().map(|round| round.state()));
    let evaluator = |round| RoundEvaluator::new(round, game.rules.calls);
    let mut evaluators = Vec::from_iter(rounds.iter().copied().map(evaluator));
    let values = respond(game, &cycle, &mut evaluators, &payoffs, None);
    Vec::from_iter(values.into_iter().map(|it| it.map(|value| value + 1.0)))
}

/// The values when each round of `cycle` is won by each seat with the chances in `wins`.
pub(crate) fn values_from_wins(
    game: &GameGraph,
    cycle: &[State],
    wins: &[BySeat],
    payoffs: &[Payoffs],
) -> Vec<BySeat> {
    let floor = Some(BySeat::default());
    policy_iteration(game, cycle, payoffs, floor, |index, seat, _| Expectation {
        payoff: dot(&wins[index], &payoffs[index].won[seat]),
        decided: wins[index].iter().sum(),
    })
}

/// Each seat's best value in each round of `cycle`.
///
/// `play(index, seat, after_draw)` gives the seat's best result in one round when a draw has the
/// value `after_draw`. The iteration only rises from `floor`, so that must be a value which each
/// seat can attain in the first round. A game that never ends attains 0. With no `floor`, it
/// starts from the best play for a draw worth 0.
fn policy_iteration(
    game: &GameGraph,
    cycle: &[State],
    payoffs: &[Payoffs],
    floor: Option<BySeat>,
    mut play: impl FnMut(usize, usize, f64) -> Expectation,
) -> Vec<BySeat> {
    let players = cycle[0].players();
    let mut values = vec![BySeat::default(); cycle.len()];
    let mut done = vec![[false; crate::MAX_PLAYERS]; cycle.len()];
    for first_seat in 0..players {
        if let Some(drawn) = payoffs[0].drawn.map(|it| it[first_seat]) {
            values[0][first_seat] = play(0, first_seat, drawn).value(drawn);
            continue;
        }
        if done[0][first_seat] {
            continue;
        }
        let path = game.draw_path(cycle, first_seat);
        let floor = floor.map(|it| it[first_seat]);
        let (value, rest) = best_lap(path.len(), floor, |step, after_draw| {
            play(path[step].0, path[step].1, after_draw)
        });
        for (&(index, seat), rest) in path.iter().zip(rest) {
            values[index][seat] = rest.value(value);
            done[index][seat] = true;
        }
        values[0][first_seat] = value;
    }
    values
}

/// The best value of going round a cycle of `steps` rounds until one is won, and the expectation
/// from each step to the end of a lap. `floor` and `play` are as in [`policy_iteration`].
pub(super) fn best_lap(
    steps: usize,
    floor: Option<f64>,
    mut play: impl FnMut(usize, f64) -> Expectation,
) -> (f64, Vec<Expectation>) {
    let mut lap = |after_lap: f64| {
        let mut rest = vec![Expectation::default(); steps + 1];
        for step in (0..steps).rev() {
            let later = rest[step + 1];
            rest[step] = play(step, later.value(after_lap)).then(later);
        }
        rest
    };
    let mut value = floor.unwrap_or_else(|| lap(0.0)[0].repeated());
    loop {
        let rest = lap(value + STRICT_GAIN);
        let gain = rest[0].repeated() - value;
        value = value.max(rest[0].repeated());
        if gain <= STRICT_GAIN {
            return (value, rest);
        }
    }
}

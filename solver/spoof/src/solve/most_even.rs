//! Choosing among a two-player round's equilibria: the most even one.
//!
//! The opener first makes as few calls that cannot be right as it can afford. Then each player's
//! chances have the least sum of squares, which is the greatest Gini entropy. That choice is unique,
//! so it treats equal actions equally. A small enough multiple of the sum, added to the linear
//! program's objective, gives it exactly (Mangasarian and Meyer, 1979, "Nonlinear Perturbation of
//! Linear Programs").

use super::quadratic_program::{ATTEMPTS, Program, Solutions};
use super::subgame::{Candidate, Subgame};
use super::two_players::{self, can_be_right, hands_behind};
use crate::{Calls, RoundPolicy, State};

/// The multiples to try. A larger one is solved more precisely, but may not be small enough.
const WEIGHTS: [f64; 3] = [2e-3, 5e-5, 1e-6];
/// The cost of a call that cannot be right, in those multiples.
const BLUFF_COST: f64 = 5.0;
/// A smaller chance is rounding error.
const ROUNDING: f64 = 1e-12;

/// The most even strategy that is as good as `found`, or has a NashConv of at most `acceptable`.
/// Failing that, `found` itself.
pub(super) fn refined(subgame: &Subgame, found: Candidate, acceptable: f64) -> Candidate {
    let Subgame {
        game,
        cycle,
        payoffs,
        ..
    } = *subgame;
    let after_draw = game.draw_values(cycle, &found.values, payoffs);
    for weight in WEIGHTS {
        let solve = |index: usize| {
            let gains = [0, 1].map(|it| payoffs[index].won[0][it] - after_draw[index][0]);
            let scale = gains[0].max(-gains[1]);
            let round = Round {
                state: cycle[index],
                rule: game.rules.calls,
                gains: (gains[0] > 0.0 && gains[1] < 0.0).then(|| gains.map(|it| it / scale))?,
            };
            Some((round.opener(weight)?, round.second_player(weight)?, round))
        };
        let Some(solved) = Option::<Vec<_>>::from_iter((0..cycle.len()).map(solve)) else {
            continue;
        };
        for attempt in 0..ATTEMPTS {
            let rounds = (solved.iter())
                .map(|(plan, fists, round)| round.policy(&plan[attempt], &fists[attempt]));
            let candidate = subgame.evaluate(rounds.collect());
            if candidate.gain <= found.gain.max(acceptable) {
                return candidate;
            }
        }
    }
    found
}

struct Round {
    state: State,
    rule: Calls,
    /// The opener's over a draw, by winner.
    gains: [f64; 2],
}

impl Round {
    /// The opener's legal hands and calls, by call.
    fn plays(&self) -> Vec<(u8, u8)> {
        let with =
            |call| (hands_behind(self.state, self.rule, call).iter()).map(move |hand| (hand, call));
        (0..=self.state.total()).flat_map(with).collect()
    }

    /// The chance of each of [`plays`](Self::plays).
    fn opener(&self, weight: f64) -> Option<Solutions> {
        let plays = Vec::from_iter(self.plays().into_iter().enumerate());
        let cost = |&(_, (hand, call)): &_| {
            BLUFF_COST * weight * f64::from(!can_be_right(self.state, hand, call))
        };
        let mut program = Program::new(plays.iter().map(cost).collect(), -1.0);
        for other in self.state.legal_fists(1).iter() {
            let mut terms = vec![(program.chances, 1.0)];
            for with_call in plays.chunk_by(|a, b| a.1.1 == b.1.1) {
                // The second player guesses the likeliest hand.
                let guessed = program.variable();
                terms.push((guessed, -self.gains[1]));
                for &(index, (hand, call)) in with_call {
                    match hand + other == call {
                        true => terms.push((index, -self.gains[0])),
                        false => program.at_most(0.0, [(index, 1.0), (guessed, -1.0)]),
                    }
                }
            }
            program.at_most(0.0, terms);
        }
        program.solve(weight)
    }

    /// The chance of each legal fist.
    fn second_player(&self, weight: f64) -> Option<Solutions> {
        let fists = self.state.legal_fists(1);
        let mut program = Program::new(vec![0.0; fists.len()], 1.0);
        for with_call in self.plays().chunk_by(|a, b| a.1 == b.1) {
            let mut guesses = Vec::new();
            for &(hand, call) in with_call {
                let guess = program.variable();
                let right = call.checked_sub(hand).and_then(|other| fists.rank(other));
                program.at_most(1.0, right.into_iter().chain([guess]).map(|it| (it, 1.0)));
                let terms = [(guess, self.gains[1]), (program.chances, -1.0)];
                program.at_most(
                    0.0,
                    terms.into_iter().chain(right.map(|it| (it, self.gains[0]))),
                );
                guesses.push((guess, 1.0));
            }
            program.at_most(1.0, guesses);
        }
        program.solve(weight)
    }

    fn policy(&self, plan: &[f64], fists: &[f64]) -> RoundPolicy {
        // Hiding few tokens mirrors hiding many, and that reverses both lists.
        let tidy = |chances: &[f64], is_mirrored: bool| {
            let pairs = chances.iter().zip(chances.iter().rev());
            let means = pairs.map(|(&a, &b)| if is_mirrored { a.midpoint(b) } else { a });
            Vec::from_iter(means.map(|it| if it > ROUNDING { it } else { 0.0 }))
        };
        let (state, is_starred) = (self.state, self.state.is_starred());
        let mut weights = vec![vec![0.0; usize::from(state.total()) + 1]; state.hands(0)];
        for ((hand, call), chance) in self.plays().into_iter().zip(tidy(plan, !is_starred)) {
            weights[usize::from(hand)][usize::from(call)] = chance;
        }
        let fists = [vec![0.0; is_starred.into()], tidy(fists, !is_starred)].concat();
        two_players::round(state, self.rule, self.gains, &weights, fists)
    }
}

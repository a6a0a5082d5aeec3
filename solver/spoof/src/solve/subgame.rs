//! The subgame that a method is asked to solve, and the exact evaluation of its answers.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::evaluate::draws;
use crate::game::{GameGraph, Payoffs};
use crate::state::BySeat;
use crate::{RoundPolicy, State};

/// The rounds of one cycle, with the values of the states that follow as terminal payoffs.
#[derive(Clone, Copy)]
pub(super) struct Subgame<'a> {
    pub game: &'a GameGraph,
    pub cycle: &'a [State],
    pub payoffs: &'a [Payoffs],
    /// The NashConv at which to stop.
    pub target: f64,
    /// The sweep's number, from 0. Later sweeps may take more iterations.
    pub sweep: u32,
    pub seed: u64,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

/// A strategy for each round of a cycle, with its exact evaluation.
pub(super) struct Candidate {
    pub rounds: Vec<RoundPolicy>,
    pub values: Vec<BySeat>,
    /// The subgame's NashConv, from whichever of its states makes that largest.
    pub gain: f64,
}

impl Candidate {
    /// Replaces `best` if it is less exploitable. Returns its own NashConv either way.
    pub fn keep_if_best(self, best: &mut Option<Self>) -> f64 {
        let gain = self.gain;
        if best.as_ref().is_none_or(|best| gain < best.gain) {
            *best = Some(self);
        }
        gain
    }
}

impl Subgame<'_> {
    /// The values of `rounds`, and their NashConv as in [`Candidate::gain`].
    pub fn measure(&self, rounds: &[&RoundPolicy]) -> (Vec<BySeat>, f64) {
        let [values, responses] =
            draws::values_and_responses(self.game, rounds, self.payoffs, self.payoffs);
        let gain = |(best, own): (&BySeat, &BySeat)| {
            best.iter().zip(own).map(|(best, own)| best - own).sum()
        };
        // `max` ignores NaN, which would make a broken strategy look unexploitable.
        let worse = |worst: f64, gain: f64| {
            if gain.is_nan() {
                f64::MAX
            } else {
                worst.max(gain)
            }
        };
        let worst = responses.iter().zip(&values).map(gain).fold(0.0, worse);
        (values, worst)
    }

    pub fn evaluate(&self, rounds: Vec<RoundPolicy>) -> Candidate {
        let (values, gain) = self.measure(&rounds.iter().collect::<Vec<_>>());
        Candidate {
            rounds,
            values,
            gain,
        }
    }

    /// The value of a draw in each round, when the seats win with the probabilities in `wins`.
    pub fn draw_values(&self, wins: &[BySeat]) -> Vec<BySeat> {
        let values = draws::values_from_wins(self.game, self.cycle, wins, self.payoffs);
        self.game.draw_values(self.cycle, &values, self.payoffs)
    }

    /// A first guess at [`draw_values`](Self::draw_values): every seat equally likely to win.
    pub fn even_draw_values(&self) -> Vec<BySeat> {
        let players = self.cycle[0].players();
        let even = std::array::from_fn(|seat| f64::from(seat < players) * 0.5 / players as f64);
        self.draw_values(&vec![even; self.cycle.len()])
    }

    /// The iterations allowed: `first` in the first sweep, and four times as many in each of the
    /// next five.
    pub fn iteration_budget(&self, first: u64) -> u64 {
        first << (2 * self.sweep.min(5))
    }

    /// A generator of this cycle's own, so that results do not depend on the order of work.
    pub fn rng(&self) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let state = self.cycle[0]
            .tokens()
            .iter()
            .fold(u64::from(self.cycle[0].is_starred()), |key, &tokens| {
                key << 8 | u64::from(tokens)
            });
        rng.set_stream(state << 16 | u64::from(self.sweep as u16));
        rng
    }
}

//! Values through the loop of drawn rounds.
//!
//! Both functions take the rounds of one cycle with their stakes, and return each seat's value in
//! each of those rounds.

use super::round::{best_response, win_chances};
use crate::game::{Game, Stakes};
use crate::state::BySeat;
use crate::sums::dot;
use crate::{RoundPolicy, State};

/// A best response must promise this much more than the last to be tried. The margin keeps a
/// strategy that very seldom ends the round from being lost in the rounding of one that often does.
const STRICT_GAIN: f64 = 1e-14;

/// What one player expects from one round, or from several in a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prospect {
    /// The expected value, counting a draw as 0.
    pub payoff: f64,
    /// The chance of no draw. Kept instead of its complement, which rounds to 1 when this is tiny.
    pub decided: f64,
}

impl Prospect {
    /// This round, and `later` if it is drawn.
    fn then(self, later: Self) -> Self {
        Self {
            payoff: self.value(later.payoff),
            decided: self.decided + (1.0 - self.decided) * later.decided,
        }
    }

    fn value(self, after_draw: f64) -> f64 {
        self.payoff + (1.0 - self.decided) * after_draw
    }

    /// The value of repeating this until it is decided. A game that never ends is worth 0.
    fn repeated(self) -> f64 {
        if self.decided > 0.0 {
            self.payoff / self.decided
        } else {
            0.0
        }
    }
}

/// The values when everyone follows `rounds`.
pub(crate) fn values(game: &Game, rounds: &[&RoundPolicy], stakes: &[Stakes]) -> Vec<BySeat> {
    let wins: Vec<BySeat> = (rounds.iter())
        .map(|round| win_chances(round, game.rules.calls))
        .collect();
    let cycle: Vec<State> = rounds.iter().map(|round| round.state()).collect();
    values_from_wins(game, &cycle, &wins, stakes)
}

/// The values when each round of `cycle` is won by each seat with the chances in `wins`.
pub(crate) fn values_from_wins(
    game: &Game,
    cycle: &[State],
    wins: &[BySeat],
    stakes: &[Stakes],
) -> Vec<BySeat> {
    best_loop_values(game, cycle, |index, seat, _| Prospect {
        payoff: dot(&wins[index], &stakes[index][seat]),
        decided: wins[index].iter().sum(),
    })
}

/// The values when one player at a time plays as well as possible against `rounds`.
pub(crate) fn best_response_values(
    game: &Game,
    rounds: &[&RoundPolicy],
    stakes: &[Stakes],
) -> Vec<BySeat> {
    let cycle: Vec<State> = rounds.iter().map(|round| round.state()).collect();
    best_loop_values(game, &cycle, |index, seat, after_draw| {
        best_response(
            rounds[index],
            game.rules.calls,
            seat,
            &stakes[index][seat],
            after_draw,
        )
    })
}

/// Policy iteration, where `play(index, seat, after_draw)` is the best that the seat can do in one
/// round if a draw is worth `after_draw`. It starts from 0, the value of stalling, and only rises.
fn best_loop_values(
    game: &Game,
    cycle: &[State],
    play: impl Fn(usize, usize, f64) -> Prospect,
) -> Vec<BySeat> {
    let players = cycle[0].players();
    let mut values = vec![BySeat::default(); cycle.len()];
    let mut done = vec![[false; crate::MAX_PLAYERS]; cycle.len()];
    for first_seat in 0..players {
        if game.rules.single_round {
            let share = 1.0 / players as f64;
            values[0][first_seat] = play(0, first_seat, share).value(share);
            continue;
        }
        if done[0][first_seat] {
            continue;
        }
        let path = game.draw_path(cycle, first_seat);
        // For each step of the path, the prospect from there to the end of the lap.
        let lap = |after_lap: f64| {
            let mut rest = vec![Prospect::default(); path.len() + 1];
            for (step, &(index, seat)) in path.iter().enumerate().rev() {
                let later = rest[step + 1];
                rest[step] = play(index, seat, later.value(after_lap)).then(later);
            }
            rest
        };
        let mut value = 0.0;
        let rest = loop {
            let rest = lap(value + STRICT_GAIN);
            if rest[0].repeated() <= value {
                break rest;
            }
            value = rest[0].repeated();
        };
        for (&(index, seat), rest) in path.iter().zip(rest) {
            values[index][seat] = rest.value(value);
            done[index][seat] = true;
        }
        values[0][first_seat] = value;
    }
    values
}

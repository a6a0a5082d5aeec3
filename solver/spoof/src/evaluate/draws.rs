//! Values through the loop of drawn rounds.

use super::round::Analysis;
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

/// Each seat's value in each round of a cycle when everyone follows `rounds`, with the `stakes` of
/// doing so, and when that seat alone plays as well as possible, with `response_stakes`.
pub(crate) fn values_and_responses(
    game: &Game,
    rounds: &[&RoundPolicy],
    stakes: &[Stakes],
    response_stakes: &[Stakes],
) -> [Vec<BySeat>; 2] {
    let cycle: Vec<State> = rounds.iter().map(|round| round.state()).collect();
    let mut analyses: Vec<Analysis> = rounds
        .iter()
        .map(|round| Analysis::new(round, game.rules.calls))
        .collect();
    let wins: Vec<BySeat> = analyses.iter_mut().map(Analysis::win_chances).collect();
    let floor = values_from_wins(game, &cycle, &wins, response_stakes)[0];
    let responses = best_loop_values(game, &cycle, floor, |index, seat, after_draw| {
        analyses[index].best_response(seat, &response_stakes[index][seat], after_draw)
    });
    [values_from_wins(game, &cycle, &wins, stakes), responses]
}

/// The values when each round of `cycle` is won by each seat with the chances in `wins`.
pub(crate) fn values_from_wins(
    game: &Game,
    cycle: &[State],
    wins: &[BySeat],
    stakes: &[Stakes],
) -> Vec<BySeat> {
    best_loop_values(game, cycle, BySeat::default(), |index, seat, _| Prospect {
        payoff: dot(&wins[index], &stakes[index][seat]),
        decided: wins[index].iter().sum(),
    })
}

/// Policy iteration, where `play(index, seat, after_draw)` is the best that the seat can do in one
/// round if a draw is worth `after_draw`. It only rises from `floor`, which must be
/// within each seat's reach in the first round, as 0 is by stalling.
fn best_loop_values(
    game: &Game,
    cycle: &[State],
    floor: BySeat,
    mut play: impl FnMut(usize, usize, f64) -> Prospect,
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
        let mut lap = |after_lap: f64| {
            let mut rest = vec![Prospect::default(); path.len() + 1];
            for (step, &(index, seat)) in path.iter().enumerate().rev() {
                let later = rest[step + 1];
                rest[step] = play(index, seat, later.value(after_lap)).then(later);
            }
            rest
        };
        let mut value = floor[first_seat];
        let rest = loop {
            let rest = lap(value + STRICT_GAIN);
            let gain = rest[0].repeated() - value;
            value = value.max(rest[0].repeated());
            if gain <= STRICT_GAIN {
                break rest;
            }
        };
        for (&(index, seat), rest) in path.iter().zip(rest) {
            values[index][seat] = rest.value(value);
            done[index][seat] = true;
        }
        values[0][first_seat] = value;
    }
    values
}

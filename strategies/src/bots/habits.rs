//! Bots that imitate people's habits, with one rule for the fist and one for the call.

use rand::RngExt;

use crate::planning::{HandSums, best_calls, percent, uniform_fist};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

#[derive(Clone, Copy)]
pub(super) enum Hiding {
    AtRandom,
    /// In `percentage` of rounds, `fist` tokens or all if that is fewer. Otherwise at random.
    Favourite {
        fist: u32,
        percentage: u32,
    },
    AllOrNothing,
    /// This many more than last time, wrapping round.
    Cycle {
        step: u32,
    },
    /// The same fist after winning a round, and another after any other.
    WinStay,
    NeverTwice,
    /// The fist that the previous player round the table had.
    Copy,
}

#[derive(Clone, Copy)]
pub(super) enum Calling {
    /// The likeliest total for its hand, or in `bluffs` percent of rounds for another hand.
    Honest { bluffs: u32 },
    /// The middle of the range, whatever it holds.
    Middle,
    /// Next to the call before, on the side that its hand favours.
    Crowd,
}

#[derive(Clone)]
pub(super) struct Habit {
    hiding: Hiding,
    calling: Calling,
    seat: usize,
    last: Option<LastRound>,
}

#[derive(Clone, Copy)]
struct LastRound {
    own_hand: u8,
    neighbours_hand: u8,
    was_won: bool,
}

impl Habit {
    pub fn new(hiding: Hiding, calling: Calling) -> Self {
        Self {
            hiding,
            calling,
            seat: 0,
            last: None,
        }
    }

    pub fn is_memoryless(&self) -> bool {
        matches!(
            self.hiding,
            Hiding::AtRandom | Hiding::Favourite { .. } | Hiding::AllOrNothing
        )
    }
}

/// Any legal fist but `avoided`, if there is another.
fn another_fist(avoided: u8, view: &View, rng: &mut BotRng) -> u8 {
    let others = view.legal_fists().without([avoided].into_iter().collect());
    if others.is_empty() {
        avoided
    } else {
        rng.one_of(others)
    }
}

impl Bot for Habit {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seat = start.seat;
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let tokens = view.own_tokens();
        let fist = match (self.hiding, self.last) {
            (Hiding::Favourite { fist, percentage }, _) if percent(percentage, rng) => {
                fist.min(tokens.into()) as u8
            }
            (Hiding::AllOrNothing, _) => tokens * u8::from(rng.random::<bool>()),
            (Hiding::Cycle { step }, Some(last)) => {
                ((u32::from(last.own_hand) + step) % (u32::from(tokens) + 1)) as u8
            }
            (Hiding::WinStay, Some(last)) if last.was_won => last.own_hand.min(tokens),
            (Hiding::WinStay | Hiding::NeverTwice, Some(last)) => {
                another_fist(last.own_hand, view, rng)
            }
            (Hiding::Copy, Some(last)) => last.neighbours_hand.min(tokens),
            _ => uniform_fist(view, rng),
        };
        Ok(fist.max(view.state.is_starred().into()))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let view = turn.view;
        let honest =
            |hand, calls| HandSums::new(view.state, view.position).honest_calls(hand, calls);
        // Doubled, so that a target between two totals is a whole number.
        let nearest = |twice_target: u8| {
            best_calls(turn.legal, |call| {
                std::cmp::Reverse((2 * call).abs_diff(twice_target))
            })
        };
        let calls = match (self.calling, turn.calls.last()) {
            (
                Calling::Honest {
                    bluffs: bluffs @ 1..,
                },
                _,
            ) if percent(bluffs, rng) => honest(another_fist(turn.hand, &view, rng), turn.legal),
            (Calling::Middle, _) => nearest(view.state.total()),
            (Calling::Crowd, Some(&heard)) => honest(turn.hand, nearest(2 * heard)),
            _ => honest(turn.hand, turn.legal),
        };
        Ok(rng.one_of(calls))
    }

    fn reveal(&mut self, round: &Round) {
        if let Some(position) = round.position(self.seat) {
            let hands = round.hands();
            self.last = Some(LastRound {
                own_hand: hands[position],
                neighbours_hand: hands[position.checked_sub(1).unwrap_or(hands.len() - 1)],
                was_won: round.winner() == Some(self.seat),
            });
        }
    }
}

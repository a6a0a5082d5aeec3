//! Habits that were written after the champion's settings were fixed. Do not tune on these.
//! "raises its guess after calling too low" suggested a feature, so it is no longer a fair test.

use super::habit::{CallSituation, Habit, Situation, blend, evenly};
use super::tuning::PLAIN;

pub const HABITS: &[Habit] = &[
    Habit {
        name: "jumps by two, unless it has just won",
        remember: |_, seen| [(seen.fist + 2 * u8::from(seen.result() != 1)) % 4, 0, 0],
        fist: |situation| situation.mostly(0.5, situation.memory[0]),
        ..PLAIN
    },
    Habit {
        name: "hides the gap between the last two fists shown",
        remember: |_, seen| [seen.fist.abs_diff(seen.opponents_hand), 0, 0],
        fist: |situation| situation.mostly(0.6, situation.memory[0]),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "opens every game with the same five fists",
        remember: |memory, _| [(memory[0] + 1).min(5), 0, 0],
        forgets_between_games: true,
        fist: |situation| match [1, 1, 3, 0, 2].get(usize::from(situation.memory[0])) {
            Some(&fist) => situation.mostly(0.6, fist),
            None => situation.any_fist(),
        },
        ..PLAIN
    },
    Habit {
        name: "hides nothing when the rival is about to win",
        fist: |situation| {
            situation.mostly(
                if situation.opponents_tokens == 1 {
                    0.6
                } else {
                    0.0
                },
                0,
            )
        },
        call: |asked| blend(0.3, asked.concealing(), asked.honestly()),
        ..PLAIN
    },
    Habit {
        name: "alternates low and high fists",
        remember: |memory, _| [1 - memory[0], 0, 0],
        fist: |situation| {
            let half = (0..=situation.tokens)
                .filter(|fist| u8::from(2 * fist > situation.tokens) == situation.memory[0]);
            blend(0.75, evenly(half), situation.any_fist())
        },
        ..PLAIN
    },
    Habit {
        name: "raises its guess after calling too low",
        remember: |_, seen| [u8::from(seen.call < seen.total()), 0, 0],
        call: |asked| {
            let guess = asked.situation.memory[0] * asked.situation.opponents_tokens;
            blend(0.5, asked.nearest(asked.hand + guess), asked.honestly())
        },
        ..PLAIN
    },
    Habit {
        name: "prefers odd totals",
        call: |asked| {
            let odd = asked.legal.iter().filter(|call| call % 2 == 1).collect();
            let odd = CallSituation {
                legal: odd,
                ..asked
            }
            .honestly();
            if odd.is_empty() {
                asked.honestly()
            } else {
                blend(0.7, odd, asked.honestly())
            }
        },
        ..PLAIN
    },
    Habit {
        name: "hides what would have made the rival's call wrong by one",
        remember: |_, seen| {
            [
                (seen.opponents_call + 1).saturating_sub(seen.opponents_hand),
                0,
                0,
            ]
        },
        fist: |situation| situation.mostly(0.5, situation.memory[0]),
        ..PLAIN
    },
    Habit {
        name: "repeats its fist of three rounds ago",
        remember: |memory, seen| [seen.fist, memory[0], memory[1]],
        fist: |situation| situation.mostly(0.6, situation.memory[2]),
        ..PLAIN
    },
    Habit {
        name: "copies the rival after a loss, and mirrors it after a win",
        remember: |_, seen| [seen.opponents_hand, seen.result(), 0],
        fist: |situation| match situation.memory {
            [fist, 2, _] => situation.mostly(0.8, fist),
            [fist, 1, _] => situation.mostly(0.8, 3 - fist),
            _ => situation.any_fist(),
        },
        call: |asked| blend(0.5, asked.concealing(), asked.honestly()),
        ..PLAIN
    },
    Habit {
        name: "expects the rival never to repeat a fist",
        remember: |_, seen| [seen.opponents_hand, 0, 0],
        call: |asked| {
            let repeat = [asked.hand + asked.situation.memory[0]]
                .into_iter()
                .collect();
            let others = CallSituation {
                legal: asked.legal.without(repeat),
                ..asked
            }
            .honestly();
            if others.is_empty() {
                asked.honestly()
            } else {
                others
            }
        },
        ..PLAIN
    },
    Habit {
        name: "small fists more often than large, and undercuts by one",
        fist: |situation: Situation| {
            let fists = 0..=situation.tokens;
            evenly(fists.flat_map(|fist| vec![fist; usize::from(situation.tokens + 1 - fist)]))
        },
        call: |asked| match asked.heard {
            Some(heard) => blend(
                0.4,
                asked.nearest(heard.saturating_sub(1)),
                asked.honestly(),
            ),
            None => asked.honestly(),
        },
        ..PLAIN
    },
];

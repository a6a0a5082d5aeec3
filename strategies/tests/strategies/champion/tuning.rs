//! The habits that the champion's settings were chosen on.

use super::habit::{CallSituation, Habit, Situation, blend, evenly};

pub const PLAIN: Habit = Habit {
    name: "honest",
    remember: |memory, _| memory,
    forgets_between_games: false,
    fist: Situation::any_fist,
    call: CallSituation::honestly,
};

pub const HABITS: &[Habit] = &[
    PLAIN,
    Habit {
        name: "random",
        call: |asked| evenly(asked.legal.iter()),
        ..PLAIN
    },
    Habit {
        name: "favourite fist, guarded calls",
        fist: |situation| situation.mostly(0.3, 1),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "noisy cycle",
        remember: |_, seen| [seen.fist, 0, 0],
        fist: |situation| situation.mostly(0.6, (situation.memory[0] + 1) % (situation.tokens + 1)),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "win-stay",
        remember: |_, seen| [seen.fist, seen.result(), 0],
        fist: |situation| match situation.memory {
            [fist, 1, _] => situation.mostly(1.0, fist),
            [fist, ..] => evenly((0..=situation.tokens).filter(|&other| other != fist)),
        },
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "stays after a draw",
        remember: |_, seen| [seen.fist, u8::from(seen.result() == 0), 0],
        forgets_between_games: true,
        fist: |situation| {
            situation.mostly(0.8 * f64::from(situation.memory[1]), situation.memory[0])
        },
        call: CallSituation::concealing,
    },
    Habit {
        name: "copies two rounds late",
        remember: |memory, seen| [seen.opponents_hand, memory[0], 0],
        fist: |situation| situation.mostly(0.7, situation.memory[1]),
        ..PLAIN
    },
    Habit {
        name: "expects a repeat",
        remember: |_, seen| [seen.opponents_hand, 0, 0],
        call: |asked| {
            asked.nearest(
                asked.hand + asked.situation.memory[0].min(asked.situation.opponents_tokens),
            )
        },
        ..PLAIN
    },
    Habit {
        name: "sum of its last two fists",
        remember: |memory, seen| [seen.fist, memory[0], 0],
        fist: |situation| {
            situation.mostly(
                0.7,
                (situation.memory[0] + situation.memory[1]) % (situation.tokens + 1),
            )
        },
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "reads calls as honest",
        call: |asked| {
            let Situation {
                tokens,
                opponents_tokens,
                ..
            } = asked.situation;
            let read = |heard: u8| heard.saturating_sub(tokens / 2).min(opponents_tokens);
            let guess = asked.heard.map_or(opponents_tokens / 2, read);
            blend(
                0.7,
                asked.nearest(asked.hand + guess),
                evenly(asked.legal.iter()),
            )
        },
        ..PLAIN
    },
    Habit {
        name: "fills its fist after seeing an empty one",
        remember: |_, seen| [u8::from(seen.opponents_hand == 0), 0, 0],
        fist: |situation| situation.mostly(0.8 * f64::from(situation.memory[0]), 3),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "hides the last total, wrapped",
        remember: |_, seen| [seen.total(), 0, 0],
        fist: |situation| situation.mostly(0.5, situation.memory[0] % (situation.tokens + 1)),
        ..PLAIN
    },
    Habit {
        name: "hums a tune of nine fists",
        remember: |memory, _| [(memory[0] + 1) % 9, 0, 0],
        fist: |situation| {
            situation.mostly(
                0.8,
                [0, 2, 2, 1, 3, 0, 0, 3, 1][usize::from(situation.memory[0])],
            )
        },
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "hides what would have made its call right",
        remember: |_, seen| [seen.call.saturating_sub(seen.opponents_hand), 0, 0],
        forgets_between_games: true,
        fist: |situation| situation.mostly(0.6, situation.memory[0]),
        ..PLAIN
    },
    Habit {
        name: "bold when behind, shy when ahead",
        fist: |situation| match situation.tokens.cmp(&situation.opponents_tokens) {
            std::cmp::Ordering::Greater => situation.mostly(0.5, 3),
            std::cmp::Ordering::Less => situation.mostly(0.5, 0),
            std::cmp::Ordering::Equal => situation.any_fist(),
        },
        call: |asked| blend(0.5, asked.concealing(), asked.honestly()),
        ..PLAIN
    },
    Habit {
        name: "sulks with an empty fist after two misses",
        remember: |memory, seen| [(memory[0] + 1).min(2) * u8::from(seen.result() != 1), 0, 0],
        fist: |situation| situation.mostly(if situation.memory[0] == 2 { 0.7 } else { 0.0 }, 0),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "bluffs after a loss",
        remember: |memory, seen| [[memory[0], 0, 1][usize::from(seen.result())], 0, 0],
        call: |asked| match (asked.heard, asked.situation.memory[0]) {
            (None, 1) => asked.nearest(asked.situation.tokens - asked.hand + 1),
            (None, _) => asked.nearest(asked.hand + 1),
            _ => asked.honestly(),
        },
        ..PLAIN
    },
    Habit {
        name: "expects the rival to change by one",
        remember: |_, seen| [seen.opponents_hand, 0, 0],
        call: |asked| {
            let guess = (asked.situation.memory[0] + 1) % (asked.situation.opponents_tokens + 1);
            blend(0.6, asked.nearest(asked.hand + guess), asked.honestly())
        },
        ..PLAIN
    },
    Habit {
        name: "keeps a running sum of the rival's fists",
        remember: |memory, seen| [(memory[0] + seen.opponents_hand) % 4, 0, 0],
        fist: |situation| situation.mostly(0.8, situation.memory[0]),
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "avoids both its last fists",
        remember: |memory, seen| [seen.fist, memory[0], 0],
        fist: |situation| {
            let avoided = &situation.memory[..usize::from(situation.tokens.min(2))];
            let fresh = evenly((0..=situation.tokens).filter(|fist| !avoided.contains(fist)));
            blend(0.8, fresh, situation.any_fist())
        },
        ..PLAIN
    },
    Habit {
        name: "drifts up and down",
        remember: |_, seen| [seen.fist, 0, 0],
        fist: |situation| {
            let steps = [
                situation.memory[0].saturating_sub(1),
                situation.memory[0],
                situation.memory[0] + 1,
            ];
            evenly(steps.map(|fist| fist.min(situation.tokens)))
        },
        call: CallSituation::concealing,
        ..PLAIN
    },
    Habit {
        name: "outbids by one, and hides the gap between the last calls",
        remember: |_, seen| [seen.call.abs_diff(seen.opponents_call), 0, 0],
        fist: |situation| situation.mostly(0.4, situation.memory[0]),
        call: |asked| match asked.heard {
            Some(heard) => blend(0.5, asked.nearest(heard + 1), asked.honestly()),
            None => asked.honestly(),
        },
        ..PLAIN
    },
    Habit {
        name: "repeats the total that last won",
        remember: |memory, seen| {
            [
                if seen.result() > 0 {
                    seen.total()
                } else {
                    memory[0]
                },
                0,
                0,
            ]
        },
        fist: |situation: Situation| {
            blend(0.3, evenly([0, situation.tokens]), situation.any_fist())
        },
        call: |asked| {
            blend(
                0.5,
                asked.nearest(asked.situation.memory[0]),
                asked.honestly(),
            )
        },
        ..PLAIN
    },
    Habit {
        name: "never makes the same call twice running",
        remember: |_, seen| [seen.call, 0, 0],
        call: |asked| {
            let fresh = asked
                .legal
                .without([asked.situation.memory[0]].into_iter().collect());
            let fresh = CallSituation {
                legal: fresh,
                ..asked
            }
            .honestly();
            if fresh.is_empty() {
                asked.honestly()
            } else {
                fresh
            }
        },
        ..PLAIN
    },
    Habit {
        name: "shuns a fist that was found out",
        remember: |memory, seen| {
            [
                if seen.result() == 2 {
                    seen.fist
                } else {
                    memory[0]
                },
                0,
                0,
            ]
        },
        fist: |situation| {
            evenly((0..=situation.tokens).filter(|&fist| fist != situation.memory[0]))
        },
        ..PLAIN
    },
    Habit {
        name: "stays while the totals rise",
        remember: |memory, seen| [seen.total(), u8::from(seen.total() > memory[0]), seen.fist],
        fist: |situation| {
            situation.mostly(0.7 * f64::from(situation.memory[1]), situation.memory[2])
        },
        call: CallSituation::concealing,
        ..PLAIN
    },
];

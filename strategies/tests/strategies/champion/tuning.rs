//! The habits that the champion's settings were chosen on.

use super::habit::{Asked, Habit, Spot, blend, evenly};

pub const PLAIN: Habit = Habit {
    name: "honest",
    remember: |memory, _| memory,
    forgets_between_games: false,
    fist: Spot::any_fist,
    call: Asked::honestly,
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
        fist: |spot| spot.mostly(0.3, 1),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "noisy cycle",
        remember: |_, seen| [seen.fist, 0, 0],
        fist: |spot| spot.mostly(0.6, (spot.memory[0] + 1) % (spot.tokens + 1)),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "win-stay",
        remember: |_, seen| [seen.fist, seen.result(), 0],
        fist: |spot| match spot.memory {
            [fist, 1, _] => spot.mostly(1.0, fist),
            [fist, ..] => evenly((0..=spot.tokens).filter(|&other| other != fist)),
        },
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "stays after a draw",
        remember: |_, seen| [seen.fist, u8::from(seen.result() == 0), 0],
        forgets_between_games: true,
        fist: |spot| spot.mostly(0.8 * f64::from(spot.memory[1]), spot.memory[0]),
        call: Asked::guardedly,
    },
    Habit {
        name: "copies two rounds late",
        remember: |memory, seen| [seen.rivals_fist, memory[0], 0],
        fist: |spot| spot.mostly(0.7, spot.memory[1]),
        ..PLAIN
    },
    Habit {
        name: "expects a repeat",
        remember: |_, seen| [seen.rivals_fist, 0, 0],
        call: |asked| {
            asked.nearest(asked.hand + asked.spot.memory[0].min(asked.spot.rivals_tokens))
        },
        ..PLAIN
    },
    Habit {
        name: "sum of its last two fists",
        remember: |memory, seen| [seen.fist, memory[0], 0],
        fist: |spot| spot.mostly(0.7, (spot.memory[0] + spot.memory[1]) % (spot.tokens + 1)),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "reads calls as honest",
        call: |asked| {
            let Spot {
                tokens,
                rivals_tokens,
                ..
            } = asked.spot;
            let read = |heard: u8| heard.saturating_sub(tokens / 2).min(rivals_tokens);
            let guess = asked.heard.map_or(rivals_tokens / 2, read);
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
        remember: |_, seen| [u8::from(seen.rivals_fist == 0), 0, 0],
        fist: |spot| spot.mostly(0.8 * f64::from(spot.memory[0]), 3),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "hides the last total, wrapped",
        remember: |_, seen| [seen.total(), 0, 0],
        fist: |spot| spot.mostly(0.5, spot.memory[0] % (spot.tokens + 1)),
        ..PLAIN
    },
    Habit {
        name: "hums a tune of nine fists",
        remember: |memory, _| [(memory[0] + 1) % 9, 0, 0],
        fist: |spot| {
            spot.mostly(
                0.8,
                [0, 2, 2, 1, 3, 0, 0, 3, 1][usize::from(spot.memory[0])],
            )
        },
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "hides what would have made its call right",
        remember: |_, seen| [seen.call.saturating_sub(seen.rivals_fist), 0, 0],
        forgets_between_games: true,
        fist: |spot| spot.mostly(0.6, spot.memory[0]),
        ..PLAIN
    },
    Habit {
        name: "bold when behind, shy when ahead",
        fist: |spot| match spot.tokens.cmp(&spot.rivals_tokens) {
            std::cmp::Ordering::Greater => spot.mostly(0.5, 3),
            std::cmp::Ordering::Less => spot.mostly(0.5, 0),
            std::cmp::Ordering::Equal => spot.any_fist(),
        },
        call: |asked| blend(0.5, asked.guardedly(), asked.honestly()),
        ..PLAIN
    },
    Habit {
        name: "sulks with an empty fist after two misses",
        remember: |memory, seen| [(memory[0] + 1).min(2) * u8::from(seen.result() != 1), 0, 0],
        fist: |spot| spot.mostly(if spot.memory[0] == 2 { 0.7 } else { 0.0 }, 0),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "bluffs after a loss",
        remember: |memory, seen| [[memory[0], 0, 1][usize::from(seen.result())], 0, 0],
        call: |asked| match (asked.heard, asked.spot.memory[0]) {
            (None, 1) => asked.nearest(asked.spot.tokens - asked.hand + 1),
            (None, _) => asked.nearest(asked.hand + 1),
            _ => asked.honestly(),
        },
        ..PLAIN
    },
    Habit {
        name: "expects the rival to change by one",
        remember: |_, seen| [seen.rivals_fist, 0, 0],
        call: |asked| {
            let guess = (asked.spot.memory[0] + 1) % (asked.spot.rivals_tokens + 1);
            blend(0.6, asked.nearest(asked.hand + guess), asked.honestly())
        },
        ..PLAIN
    },
    Habit {
        name: "keeps a running sum of the rival's fists",
        remember: |memory, seen| [(memory[0] + seen.rivals_fist) % 4, 0, 0],
        fist: |spot| spot.mostly(0.8, spot.memory[0]),
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "avoids both its last fists",
        remember: |memory, seen| [seen.fist, memory[0], 0],
        fist: |spot| {
            let avoided = &spot.memory[..usize::from(spot.tokens.min(2))];
            let fresh = evenly((0..=spot.tokens).filter(|fist| !avoided.contains(fist)));
            blend(0.8, fresh, spot.any_fist())
        },
        ..PLAIN
    },
    Habit {
        name: "drifts up and down",
        remember: |_, seen| [seen.fist, 0, 0],
        fist: |spot| {
            let steps = [
                spot.memory[0].saturating_sub(1),
                spot.memory[0],
                spot.memory[0] + 1,
            ];
            evenly(steps.map(|fist| fist.min(spot.tokens)))
        },
        call: Asked::guardedly,
        ..PLAIN
    },
    Habit {
        name: "outbids by one, and hides the gap between the last calls",
        remember: |_, seen| [seen.call.abs_diff(seen.rivals_call), 0, 0],
        fist: |spot| spot.mostly(0.4, spot.memory[0]),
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
        fist: |spot: Spot| blend(0.3, evenly([0, spot.tokens]), spot.any_fist()),
        call: |asked| blend(0.5, asked.nearest(asked.spot.memory[0]), asked.honestly()),
        ..PLAIN
    },
    Habit {
        name: "never makes the same call twice running",
        remember: |_, seen| [seen.call, 0, 0],
        call: |asked| {
            let fresh = asked
                .legal
                .without([asked.spot.memory[0]].into_iter().collect());
            let fresh = Asked {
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
        fist: |spot| evenly((0..=spot.tokens).filter(|&fist| fist != spot.memory[0])),
        ..PLAIN
    },
    Habit {
        name: "stays while the totals rise",
        remember: |memory, seen| [seen.total(), u8::from(seen.total() > memory[0]), seen.fist],
        fist: |spot| spot.mostly(0.7 * f64::from(spot.memory[1]), spot.memory[2]),
        call: Asked::guardedly,
        ..PLAIN
    },
];

//! Every built-in bot, with its description and parameters.

use std::ops::RangeInclusive;
use std::sync::Arc;

use parlor_spoof::{MAX_TOKENS, Rules, SolveError};

use super::StallBreaker;
use super::bayes::Bayes;
use super::champion::Champion;
use super::fictitious_play::FictitiousPlay;
use super::habits::{Calling, Habit, Hiding};
use super::ismcts::Ismcts;
use super::level_k::LevelK;
use super::monte_carlo::MonteCarlo;
use super::regret_matching::RegretMatching;
use super::restricted_nash::RestrictedNash;
use crate::entrant::Assumption;
use crate::planning::Equilibrium;
use crate::{Bot, Entrant};

type Entered = Result<Entrant, SolveError>;

/// A bot that can be entered by name.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BuiltIn {
    /// The name.
    pub name: &'static str,
    /// How it plays.
    pub description: &'static str,
    /// What can be set after the name and a colon.
    pub parameters: &'static [Parameter],
    /// Takes the parameters' values, in order.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) enter: fn(&Rules, &[u32]) -> Entered,
}

/// A whole number that tunes a built-in bot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Parameter {
    /// The name.
    pub name: &'static str,
    /// The value if none is given.
    pub default: u32,
    /// The values allowed.
    pub range: RangeInclusive<u32>,
}

impl BuiltIn {
    /// The bot with this name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        (BUILT_IN.iter()).find(|bot| bot.name.eq_ignore_ascii_case(name.trim()))
    }
}

const fn parameter(name: &'static str, default: u32, range: RangeInclusive<u32>) -> Parameter {
    Parameter {
        name,
        default,
        range,
    }
}

const HONEST: Calling = Calling::Honest { bluffs: 0 };
const SAMPLES: RangeInclusive<u32> = 1..=10_000_000;

/// Every built-in bot.
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "random",
        description: "Any fist and any legal call, all equally likely",
        parameters: &[],
        enter: |_, _| Ok(Entrant::at_random()),
    },
    BuiltIn {
        name: "middle",
        description: "A random fist, then the total nearest the middle, whatever it holds",
        parameters: &[],
        enter: |_, _| habit(Hiding::AtRandom, Calling::Middle),
    },
    BuiltIn {
        name: "honest",
        description: "A random fist, then the likeliest total given that fist",
        parameters: &[],
        enter: |_, _| habit(Hiding::AtRandom, HONEST),
    },
    BuiltIn {
        name: "bluffer",
        description: "Like honest, but in `percent` of rounds it calls as if it held another fist",
        parameters: &[parameter("percent", 50, 0..=100)],
        enter: |_, values| habit(Hiding::AtRandom, Calling::Honest { bluffs: values[0] }),
    },
    BuiltIn {
        name: "follower",
        description: "A random fist, then the total next to the last call that suits it best",
        parameters: &[],
        enter: |_, _| habit(Hiding::AtRandom, Calling::Crowd),
    },
    BuiltIn {
        name: "favourite",
        description: "Hides `fist` in `percent` of rounds, else anything; calls honestly",
        parameters: &[
            parameter("fist", 1, 0..=MAX_TOKENS as u32),
            parameter("percent", 60, 0..=100),
        ],
        enter: |_, values| {
            let (fist, percentage) = (values[0], values[1]);
            habit(Hiding::Favourite { fist, percentage }, HONEST)
        },
    },
    BuiltIn {
        name: "all-or-nothing",
        description: "Hides every token or none; calls honestly",
        parameters: &[],
        enter: |_, _| habit(Hiding::AllOrNothing, HONEST),
    },
    BuiltIn {
        name: "cycle",
        description: "Hides `step` more than last time, wrapping round; calls honestly",
        parameters: &[parameter("step", 1, 0..=MAX_TOKENS as u32)],
        enter: |_, values| habit(Hiding::Cycle { step: values[0] }, HONEST),
    },
    BuiltIn {
        name: "win-stay",
        description: "Keeps a fist that won the round, and changes any other; calls honestly",
        parameters: &[],
        enter: |_, _| habit(Hiding::WinStay, HONEST),
    },
    BuiltIn {
        name: "restless",
        description: "Never makes the same fist twice running; calls honestly",
        parameters: &[],
        enter: |_, _| habit(Hiding::NeverTwice, HONEST),
    },
    BuiltIn {
        name: "copycat",
        description: "Copies the last fist of the player on its right; calls honestly",
        parameters: &[],
        enter: |_, _| habit(Hiding::Copy, HONEST),
    },
    BuiltIn {
        name: "bayes",
        description: "Learns each rival's fists and honesty, infers the fists from the calls, \
            and calls the likeliest total",
        parameters: &[],
        enter: |&rules, _| {
            learner(Assumption::CallRule(rules.calls), move || {
                Bayes::new(rules.calls)
            })
        },
    },
    BuiltIn {
        name: "level-k",
        description: "Calls best against players of level `k` - 1, where level 0 is honest",
        parameters: &[parameter("k", 2, 0..=4)],
        enter: |&rules, values| {
            let level = values[0];
            memoryless(Assumption::CallRule(rules.calls), move || {
                LevelK::new(level, rules.calls)
            })
        },
    },
    BuiltIn {
        name: "monte-carlo",
        description: "Draws `samples` random samples of the other fists, trusting calls to be mostly \
            honest, and calls the commonest total",
        parameters: &[parameter("samples", 200, SAMPLES)],
        enter: |_, values| {
            let samples = values[0];
            memoryless(Assumption::Nothing, move || MonteCarlo { samples })
        },
    },
    BuiltIn {
        name: "ismcts",
        description: "Information-set Monte-Carlo tree search over the round, with `iterations` \
            plays for each move",
        parameters: &[parameter("iterations", 300, SAMPLES)],
        enter: |&rules, values| {
            let iterations = values[0];
            memoryless(Assumption::CallRule(rules.calls), move || {
                Ismcts::new(iterations, rules.calls)
            })
        },
    },
    BuiltIn {
        name: "nash",
        description: "An equilibrium of the whole game, solved as it enters; only a rough one at \
            tables of 4 or more. It varies its calls if it is stalled",
        parameters: &[],
        enter: |rules, _| Ok(Entrant::from_equilibrium(Equilibrium::shared(rules)?)),
    },
    BuiltIn {
        name: "regret-matching",
        description: "Plays each fist and call in proportion to its regret for not having done so",
        parameters: &[],
        enter: |&rules, _| {
            learner(Assumption::CallRule(rules.calls), move || {
                RegretMatching::new(rules.calls)
            })
        },
    },
    BuiltIn {
        name: "fictitious-play",
        description: "A best response to how often each rival has made each move",
        parameters: &[],
        enter: |&rules, _| {
            learner(Assumption::Options(rules), move || {
                FictitiousPlay::new(rules)
            })
        },
    },
    BuiltIn {
        name: "restricted-nash",
        description: "The best play against rivals who keep to their past frequencies `percent` \
            of the time, and otherwise play well",
        parameters: &[parameter("percent", 70, 0..=100)],
        enter: |rules, values| {
            let (equilibrium, share) = (Equilibrium::shared(rules)?, f64::from(values[0]) / 100.0);
            learner(Assumption::Game(*rules), move || {
                StallBreaker::new(RestrictedNash::new(Arc::clone(&equilibrium), share))
            })
        },
    },
    BuiltIn {
        name: "champion",
        description: "Predicts each rival from recent rounds, best-responds over the whole game, \
            and falls back on the equilibrium when baited",
        parameters: &[],
        enter: |rules, _| {
            let equilibrium = Equilibrium::shared(rules)?;
            learner(Assumption::Game(*rules), move || {
                StallBreaker::new(Champion::new(Arc::clone(&equilibrium)))
            })
        },
    },
];

fn learner<B: Bot + 'static>(
    assumption: Assumption,
    make: impl Fn() -> B + Send + Sync + 'static,
) -> Entered {
    Ok(Entrant::new("", make).assuming(assumption))
}

fn memoryless<B: Bot + 'static>(
    assumption: Assumption,
    make: impl Fn() -> B + Send + Sync + 'static,
) -> Entered {
    Ok(Entrant::new("", make).assuming(assumption).memoryless())
}

fn habit(hiding: Hiding, calling: Calling) -> Entered {
    let habit = Habit::new(hiding, calling);
    match habit.is_memoryless() {
        true => memoryless(Assumption::Nothing, move || habit.clone()),
        false => learner(Assumption::Nothing, move || habit.clone()),
    }
}

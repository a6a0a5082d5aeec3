//! Walking a program through the protocol, for its author.

use std::sync::{Arc, Mutex};

use parlor_spoof::Rules;

use super::bot::Probe;
use super::process::lock;
use super::{ExternalBot, Program};
use crate::bots::Random;
use crate::table::referee::{self, Player};
use crate::{Bot, Fault, Tournament};

/// One step of [`Program::check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Check {
    /// What the program should do.
    pub requirement: &'static str,
    /// What it did instead, if it failed.
    pub fault: Option<Fault>,
    /// The likeliest fix.
    pub hint: &'static str,
    /// The last lines sent (`>`) and received (`<`).
    pub transcript: Vec<String>,
    /// The end of its standard error, if it had to be stopped.
    pub standard_error: String,
}

struct Step {
    requirement: &'static str,
    hint: &'static str,
    games: usize,
    rounds: u64,
    adds_unknowns: bool,
    must_exit: bool,
}

const WHOLE_GAME: Step = Step {
    requirement: "plays a whole game",
    hint: "Answer only `hide` and `call`. `tokens` is by seat and shrinks as the game goes on.",
    games: 1,
    rounds: Tournament::DEFAULT_MAX_ROUNDS,
    adds_unknowns: false,
    must_exit: false,
};

const STEPS: [Step; 5] = [
    Step {
        requirement: "answers `hide` and `call`",
        hint: "Print one of `legal` and a line end, and flush. Send anything else to standard error.",
        rounds: 1,
        ..WHOLE_GAME
    },
    WHOLE_GAME,
    Step {
        requirement: "plays game after game, from every seat",
        hint: "Keep reading after `end`, take the seat from each message, and call from `legal`.",
        games: 30,
        ..WHOLE_GAME
    },
    Step {
        requirement: "ignores unknown types and fields",
        hint: "Later versions may add some. Say nothing to a type that you do not know.",
        adds_unknowns: true,
        ..WHOLE_GAME
    },
    Step {
        requirement: "exits at the end of its input",
        hint: "Stop when reading gives no more lines.",
        must_exit: true,
        ..WHOLE_GAME
    },
];

impl Program {
    /// Tries the program against random players, a step at a time, up to the first that it fails.
    pub fn check(&self, rules: &Rules, seed: u64) -> Vec<Check> {
        let mut checks: Vec<Check> = Vec::new();
        for step in &STEPS {
            if checks.iter().all(|check| check.fault.is_none()) {
                checks.push(self.try_step(step, rules, seed));
            }
        }
        checks
    }

    fn try_step(&self, step: &Step, rules: &Rules, seed: u64) -> Check {
        let probe = Arc::new(Mutex::new(Probe {
            adds_unknowns: step.adds_unknowns,
            ..Probe::default()
        }));
        let count = rules.start.players();
        let seat = |seat: usize| {
            let bot: Box<dyn Bot> = match seat {
                0 => Box::new(ExternalBot::probed(self.clone(), Arc::clone(&probe))),
                _ => Box::new(Random),
            };
            Player::new(bot, seat, [seed, 0, 0, 0])
        };
        let mut players: Vec<Player> = (0..count).map(seat).collect();
        let forfeit = (0..step.games).find_map(|game| {
            let opener = game / count % count;
            let outcome = referee::play(rules, &mut players, opener, step.rounds, |_| {});
            players.rotate_right(1);
            outcome.forfeit
        });
        drop(players);
        let probe = std::mem::take(&mut *lock(&probe));
        let lingering = (step.must_exit && probe.was_killed)
            .then(|| Fault("was still running a second after its input ended".to_owned()));
        Check {
            requirement: step.requirement,
            fault: forfeit.map(|(_, fault)| fault).or(lingering),
            hint: step.hint,
            transcript: probe.transcript.into(),
            standard_error: probe.standard_error,
        }
    }
}

//! Walking a program through the protocol, for its author or for a contest.

use std::cell::RefCell;
use std::rc::Rc;

use parlor_spoof::Rules;

use super::{ExternalBot, Program};
use crate::bots::Random;
use crate::table::referee::{Player, Referee};
use crate::{Bot, BotRng, Fault, FaultKind, Forfeit, GameStart, Round, Turn, View};

/// The games of a [`Program::trial`], of which it must get through one in this many.
const TRIAL_GAMES: usize = 30;
const TRIAL_SHARE: usize = 10;
/// Random players end a game long before this.
const MAX_ROUNDS: u64 = 10_000;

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
    /// If it failed, the last lines sent (`>`) and received (`<`).
    pub transcript: Vec<String>,
    /// If it failed, the end of its standard error.
    pub standard_error: String,
}

/// A requirement, the fix for a fault that has none of its own, and the test.
type Step = (
    &'static str,
    Option<&'static str>,
    fn(&mut Rehearsal) -> Result<(), Fault>,
);

const STEPS: [Step; 5] = [
    ("answers `hide` and `call`", None, |it| {
        it.first_game = it.forfeit();
        (it.first_game.take_if(|it| it.round == 0)).map_or(Ok(()), |it| Err(it.fault))
    }),
    ("plays a whole game", None, |it| {
        it.first_game.take().map_or(Ok(()), |it| Err(it.fault))
    }),
    ("plays game after game, from every seat", None, |it| {
        (0..TRIAL_GAMES).try_for_each(|_| it.play())?;
        it.bot.borrow_mut().check_in_step()
    }),
    (
        "ignores unknown types and fields",
        Some("Later versions may add some. Say nothing to a type that you do not know."),
        |it| {
            it.bot.borrow_mut().adds_unknowns = true;
            it.play()?;
            it.bot.borrow_mut().check_in_step()
        },
    ),
    (
        "exits at the end of its input",
        Some("Stop when reading gives no more lines."),
        |it| it.bot.borrow_mut().finish(),
    ),
];

/// The program at a table of random players.
struct Rehearsal<'a> {
    rules: &'a Rules,
    bot: Rc<RefCell<ExternalBot>>,
    players: Vec<Player>,
    games: usize,
    /// How its first game went wrong.
    first_game: Option<Forfeit>,
}

impl<'a> Rehearsal<'a> {
    fn new(program: &Program, rules: &'a Rules, seed: u64) -> Self {
        let bot = Rc::new(RefCell::new(ExternalBot::new(program.clone())));
        let seat = |seat: usize| {
            let bot: Box<dyn Bot> = match seat {
                0 => Box::new(Shared(Rc::clone(&bot))),
                _ => Box::new(Random),
            };
            Player::new(bot, seat, [seed, 0, 0, 0])
        };
        Self {
            rules,
            players: (0..rules.start.players()).map(seat).collect(),
            bot,
            games: 0,
            first_game: None,
        }
    }

    fn play(&mut self) -> Result<(), Fault> {
        self.forfeit().map_or(Ok(()), |it| Err(it.fault))
    }

    /// In the next game.
    fn forfeit(&mut self) -> Option<Forfeit> {
        let (count, referee) = (self.players.len(), Referee::new(*self.rules, MAX_ROUNDS));
        let outcome = referee.play(&mut self.players, self.games / count % count, |_| {});
        self.players.rotate_right(1);
        self.games += 1;
        outcome.forfeits.into_iter().next()
    }
}

/// A bot that the rehearsal can still reach once it is seated.
struct Shared(Rc<RefCell<ExternalBot>>);

impl Bot for Shared {
    fn start(&mut self, start: &GameStart, rng: &mut BotRng) {
        self.0.borrow_mut().start(start, rng);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        self.0.borrow_mut().hide(view, rng)
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        self.0.borrow_mut().call(turn, rng)
    }

    fn reveal(&mut self, round: &Round) {
        self.0.borrow_mut().reveal(round);
    }

    fn end(&mut self, values: &[f64]) {
        self.0.borrow_mut().end(values);
    }
}

impl Program {
    /// Tries the program against random players, a step at a time, up to the first that it fails.
    pub fn check(&self, rules: &Rules, seed: u64) -> Vec<Check> {
        let (mut rehearsal, mut checks) = (Rehearsal::new(self, rules, seed), Vec::new());
        for (requirement, hint, test) in STEPS {
            let fault = test(&mut rehearsal).err();
            let seen = fault.as_ref().and_then(Fault::diagnosis).cloned();
            let has_failed = fault.is_some();
            checks.push(Check {
                requirement,
                fault,
                hint: (hint.or(seen.as_ref().map(|it| it.kind.hint()))).unwrap_or_default(),
                transcript: seen.iter().flat_map(|it| it.transcript.clone()).collect(),
                standard_error: seen.map(|it| it.standard_error).unwrap_or_default(),
            });
            if has_failed {
                break;
            }
        }
        checks
    }

    /// Whether the program can play at all. It cannot if it forfeits more than nine in ten of some
    /// games against random players, or writes numbers that cannot be told from its answers.
    pub fn trial(&self, rules: &Rules, seed: u64) -> Result<(), Fault> {
        let (mut rehearsal, mut faults) = (Rehearsal::new(self, rules, seed), Vec::new());
        let is_a = |fault: &Fault, kind| fault.diagnosis().is_some_and(|it| it.kind == kind);
        let is_out_of_step = |fault: &Fault| is_a(fault, FaultKind::ExtraAnswer);
        for _ in 0..TRIAL_GAMES {
            match rehearsal.play() {
                Err(fault) if is_out_of_step(&fault) || is_a(&fault, FaultKind::SlowStart) => {
                    return Err(fault);
                }
                played => faults.extend(played.err()),
            }
        }
        let surplus = rehearsal.bot.borrow_mut().check_in_step().err();
        let is_hopeless = (TRIAL_GAMES - faults.len()) * TRIAL_SHARE < TRIAL_GAMES;
        let first = faults.into_iter().next().filter(|_| is_hopeless);
        surplus.filter(is_out_of_step).or(first).map_or(Ok(()), Err)
    }
}

//! The protocol, from the referee's side.

use parlor_spoof::CallSet;
use rand::RngExt;

use super::Program;
use super::message::Message;
use super::session::{Failure, Session, quoted};
use crate::{Bot, BotRng, Diagnosis, Fault, FaultKind, GameStart, Round, Turn, View};

/// A program that fails is started afresh for the next game, until it has failed this many games in
/// a row. Then it forfeits the rest of the table at once.
const MAX_FAILURES: u32 = 24;
/// A hang costs everyone the whole timeout, so it counts as this many failures.
const TIMEOUT_WEIGHT: u32 = 8;

pub(crate) struct ExternalBot {
    program: Program,
    /// The fault stands until the next game begins.
    session: Result<Session, Fault>,
    failures: u32,
    illegal_moves: u64,
    /// Send a type and fields that are not in the protocol.
    pub(super) adds_unknowns: bool,
}

impl ExternalBot {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            session: Err(Fault::new("was never started")),
            failures: 0,
            illegal_moves: 0,
            adds_unknowns: false,
        }
    }

    /// Kills the process, and records why.
    fn fail(&mut self, (kind, mut cause): Failure) -> Fault {
        self.failures += match kind {
            FaultKind::GivenUp => 0,
            FaultKind::SlowStart => MAX_FAILURES / 2,
            FaultKind::Timeout | FaultKind::NoFlush | FaultKind::ExitWithChild => TIMEOUT_WEIGHT,
            _ => 1,
        };
        let diagnosis = match std::mem::replace(&mut self.session, Err(Fault::new(""))) {
            Ok(session) => session.kill(kind),
            Err(_) => Diagnosis {
                kind,
                transcript: Vec::new(),
                standard_error: String::new(),
            },
        };
        if let Some(last) = diagnosis.standard_error.lines().last() {
            cause += &format!("; its last error output was {}", quoted(last));
        }
        let fault = Fault::new(cause).diagnosed(diagnosis);
        self.session = Err(fault.clone());
        fault
    }

    fn tell(&mut self, message: &Message) {
        if let Ok(session) = &mut self.session {
            session.tell(message, self.adds_unknowns);
        }
    }

    fn ask(
        &mut self,
        (question, message): (&str, &Message),
        legal: CallSet,
        illegal: impl FnOnce(i64) -> Fault,
    ) -> Result<u8, Fault> {
        self.tell(message);
        let session = self.session.as_mut().map_err(|fault| fault.clone())?;
        let parse = |line: String| {
            let cause = || {
                format!(
                    "wrote stray output: it answered `{question}` with {}, not a count of tokens",
                    quoted(&line)
                )
            };
            line.parse::<i64>()
                .map_err(|_| (FaultKind::StrayOutput, cause()))
        };
        let number = match session.answer(question, &self.program).and_then(parse) {
            Ok(number) => number,
            Err(failure) => return Err(self.fail(failure)),
        };
        if let Some(answer) = u8::try_from(number).ok().filter(|&it| legal.contains(it)) {
            return Ok(answer);
        }
        // A stray number looks like an illegal move. Telling them apart takes a wait, so that is done
        // at a process's 1st, 16th, 256th, ... such move.
        self.illegal_moves += 1;
        if self.illegal_moves == 16u64.pow(self.illegal_moves.ilog(16))
            && let Err(failure) = session.check_in_step()
        {
            return Err(self.fail(failure));
        }
        let diagnosis = session.diagnosis(FaultKind::IllegalMove);
        Err(illegal(number).diagnosed(diagnosis))
    }

    pub(super) fn check_in_step(&mut self) -> Result<(), Fault> {
        let checked = self.session.as_mut().map_or(Ok(()), Session::check_in_step);
        checked.map_err(|failure| self.fail(failure))
    }

    /// Ends its input. Fails if it then keeps running.
    pub(super) fn finish(&mut self) -> Result<(), Fault> {
        let session = std::mem::replace(&mut self.session, Err(Fault::new("has finished")));
        match session.is_ok_and(|mut it| !it.finish()) {
            true => Err(Fault::new(
                "was still running a second after its input ended",
            )),
            false => Ok(()),
        }
    }
}

impl Bot for ExternalBot {
    fn start(&mut self, start: &GameStart, rng: &mut BotRng) {
        // Small enough for any language's integers.
        let seed = rng.random::<u32>() >> 1;
        if self.session.is_err() && self.failures >= MAX_FAILURES {
            let cause = "was not started again, having failed too many games in a row";
            self.fail((FaultKind::GivenUp, cause.to_owned()));
        } else if self.session.is_err() {
            match Session::start(&self.program) {
                Ok(session) => (self.session, self.illegal_moves) = (Ok(session), 0),
                Err(error) => {
                    let cause = format!(
                        "could not be started as {:?}: {error}",
                        self.program.words[0]
                    );
                    self.fail((FaultKind::NotStarted, cause));
                }
            }
        }
        self.tell(&Message::start(start, seed));
    }

    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        let illegal = |hand| Fault::illegal_fist(view, hand);
        self.ask(("hide", &Message::hide(view)), view.legal_fists(), illegal)
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        let illegal = |call| Fault::illegal_call(turn, call);
        self.ask(("call", &Message::call(turn)), turn.legal, illegal)
    }

    fn reveal(&mut self, round: &Round) {
        self.tell(&Message::reveal(round));
    }

    fn end(&mut self, values: &[f64]) {
        self.tell(&Message::end(values));
        if self.session.is_ok() {
            self.failures = 0;
        }
    }
}

impl Drop for ExternalBot {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

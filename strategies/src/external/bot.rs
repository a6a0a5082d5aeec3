//! The protocol, from the referee's side.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::Program;
use super::message::Message;
use super::process::{NoAnswer, Process, lock};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// A program that fails is started afresh for the next game, until it has failed this many games in
/// a row. Then it forfeits the rest of the table at once.
const MAX_FAILURES: u32 = 24;
/// A hang costs everyone the whole timeout, so it counts as this many failures.
const TIMEOUT_WEIGHT: u32 = 8;
const TRANSCRIPT_LINES: usize = 8;

/// What `check-bot` wants to know, and to try.
#[derive(Default)]
pub(super) struct Probe {
    /// Send a type and fields that are not in the protocol.
    pub adds_unknowns: bool,
    /// The last lines that went either way.
    pub transcript: VecDeque<String>,
    pub standard_error: String,
    /// Whether the process had to be killed after its input ended.
    pub was_killed: bool,
}

pub(crate) struct ExternalBot {
    program: Program,
    /// The fault stands until the next game begins.
    process: Result<Process, Fault>,
    failures: u32,
    probe: Option<Arc<Mutex<Probe>>>,
}

impl ExternalBot {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            process: Err(Fault("was never started".to_owned())),
            failures: 0,
            probe: None,
        }
    }

    pub(super) fn probed(program: Program, probe: Arc<Mutex<Probe>>) -> Self {
        let mut bot = Self::new(program);
        bot.probe = Some(probe);
        bot
    }

    fn record_line(&self, direction: char, line: &str) {
        if let Some(mut probe) = self.probe.as_deref().map(lock) {
            if probe.transcript.len() == TRANSCRIPT_LINES {
                probe.transcript.pop_front();
            }
            probe.transcript.push_back(format!("{direction} {line}"));
        }
    }

    /// Kills the process, and records why.
    fn fail(&mut self, cause: String, weight: u32) -> Fault {
        self.failures += weight;
        let process = std::mem::replace(&mut self.process, Err(Fault(cause.clone())));
        let errors = process
            .map(Process::kill_and_read_stderr)
            .unwrap_or_default();
        let fault = Fault(match errors.lines().last() {
            Some(last) => format!("{cause}; its last error output was {:?}", truncated(last)),
            None => cause,
        });
        if let Some(probe) = &self.probe {
            lock(probe).standard_error = errors;
        }
        self.process = Err(fault.clone());
        fault
    }

    fn tell(&mut self, message: Message) {
        let Ok(process) = &self.process else { return };
        let line = if self
            .probe
            .as_deref()
            .is_some_and(|probe| lock(probe).adds_unknowns)
        {
            let unknown = Message::UNKNOWN.to_line();
            self.record_line('>', &unknown);
            process.send(unknown);
            message.to_line_with_unknown_field()
        } else {
            message.to_line()
        };
        self.record_line('>', &line);
        if !process.send(line) {
            self.fail("does not read its input".to_owned(), 1);
        }
    }

    fn ask(&mut self, question: &str, message: Message) -> Result<u8, Fault> {
        // A line that nobody asked for would be taken for the answer, and every later one too.
        if let Some(line) = self.process.as_ref().ok().and_then(Process::waiting_line) {
            self.record_line('<', &line);
            return Err(self.fail(
                format!("wrote {:?} when it had not been asked", truncated(&line)),
                1,
            ));
        }
        self.tell(message);
        let timeout = self.program.move_timeout;
        let process = self.process.as_mut().map_err(|fault| fault.clone())?;
        let (cause, weight) = match process.next_line(timeout) {
            Ok(line) => {
                self.record_line('<', &line);
                match line.parse() {
                    Ok(number) => return Ok(number),
                    Err(_) => (
                        format!(
                            "answered `{question}` with {:?}, not a count of tokens",
                            truncated(&line)
                        ),
                        1,
                    ),
                }
            }
            Err(NoAnswer::TimedOut) => (
                format!("did not answer `{question}` within {timeout:?}"),
                TIMEOUT_WEIGHT,
            ),
            Err(NoAnswer::Closed) => match process.finish() {
                Some(status) => (
                    format!("ended ({status}) instead of answering `{question}`"),
                    1,
                ),
                None => (
                    format!("closed its output instead of answering `{question}`"),
                    TIMEOUT_WEIGHT,
                ),
            },
        };
        Err(self.fail(cause, weight))
    }
}

fn truncated(line: &str) -> String {
    line.chars().take(120).collect()
}

impl Bot for ExternalBot {
    fn start(&mut self, start: &GameStart, rng: &mut BotRng) {
        // Small enough for any language's integers.
        let seed = rng.random::<u32>() >> 1;
        if self.process.is_err() && self.failures < MAX_FAILURES {
            match Process::start(&self.program) {
                Ok(process) => self.process = Ok(process),
                Err(error) => {
                    _ = self.fail(
                        format!(
                            "could not be started as {:?}: {error}",
                            self.program.words[0]
                        ),
                        1,
                    )
                }
            }
        }
        self.tell(Message::start(start, seed));
    }

    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask("hide", Message::hide(view))
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask("call", Message::call(turn))
    }

    fn reveal(&mut self, round: &Round) {
        self.tell(Message::reveal(round));
    }

    fn end(&mut self, values: &[f64]) {
        self.tell(Message::end(values));
        if self.process.is_ok() {
            self.failures = 0;
        }
    }
}

impl Drop for ExternalBot {
    fn drop(&mut self) {
        let was_killed = self
            .process
            .as_mut()
            .is_ok_and(|process| process.finish().is_none());
        if let Some(probe) = &self.probe {
            lock(probe).was_killed = was_killed;
        }
    }
}

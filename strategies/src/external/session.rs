//! The exchange with one process: sending, waiting, and telling why no answer came.
//!
//! The k-th line that a program writes is its answer to the k-th question. Nothing depends on when a
//! stray line arrives, so a program is judged the same way on every run.

use std::time::{Duration, Instant};

use super::Program;
use super::message::Message;
use super::process::{GRACE, NoLine, Process};
use crate::{Diagnosis, FaultKind};

const TRANSCRIPT_LINES: usize = 8;
/// The history is cut back to this many bytes, which hold more than those lines.
const HISTORY: usize = 8 << 10;
/// Notices wait for the next question, so that it takes one write, unless they come to this much.
const MAX_HELD: usize = 16 << 10;
/// How long we wait for a line that is on its way already, if there is one.
const PATIENCE: Duration = Duration::from_millis(250);

/// A kind of fault, and its cause in words.
pub(super) type Failure = (FaultKind, String);

pub(super) struct Session {
    process: Process,
    /// Lines that are yet to be sent.
    held: Vec<u8>,
    /// The lines sent, and those received with a `<` before them.
    history: Vec<u8>,
    has_answered: bool,
}

pub(super) fn quoted(line: &str) -> String {
    format!("{:?}", String::from_iter(line.chars().take(120)))
}

impl Session {
    pub fn start(program: &Program) -> std::io::Result<Self> {
        Ok(Self {
            process: Process::start(program)?,
            held: Vec::new(),
            history: Vec::new(),
            has_answered: false,
        })
    }

    pub fn tell(&mut self, message: &Message, adds_unknowns: bool) {
        if adds_unknowns {
            Message::UNKNOWN.write_line(&mut self.held);
            self.held
                .extend((message.to_line_with_unknown_field() + "\n").bytes());
        } else {
            message.write_line(&mut self.held);
        }
        let is_first = self.history.is_empty() && matches!(message, Message::Start { .. });
        if is_first || self.held.len() > MAX_HELD {
            self.send();
        }
    }

    fn send(&mut self) {
        self.process.pipes.send(&self.held);
        if self.history.len() > 4 * HISTORY {
            self.history.drain(..self.history.len() - HISTORY);
        }
        self.history.append(&mut self.held);
    }

    fn next_line(&mut self, timeout: Duration) -> Result<String, NoLine> {
        let line = self.process.next_line(timeout)?;
        self.history
            .extend([b"<", line.as_bytes(), b"\n"].into_iter().flatten());
        Ok(line)
    }

    /// Waits until it has read what was sent. Where that cannot be seen, its first answer has the
    /// whole time for starting. Returns any line that comes meanwhile.
    fn await_reading(&mut self, deadline: Instant) -> Result<Option<String>, NoLine> {
        let begun = Instant::now();
        while self.process.pipes.is_read() != Some(true) {
            let pause = (begun.elapsed() / 8).clamp(Duration::from_millis(2), PATIENCE / 5);
            match self.next_line(pause) {
                Err(NoLine::TimedOut) if Instant::now() < deadline => {}
                line => return line.map(Some),
            }
        }
        Ok(None)
    }

    /// Sends the first question. The program has started once it has read that, so it may also load
    /// what it needs when it reads `start`.
    fn await_start(&mut self, limit: Duration) -> Result<Option<String>, NoLine> {
        let deadline = Instant::now() + limit;
        let early = match self.process.pipes.is_read() {
            Some(_) => self.await_reading(deadline),
            None => Ok(None),
        };
        self.send();
        early?.map_or_else(|| self.await_reading(deadline), |line| Ok(Some(line)))
    }

    /// The line that answers the last message told, which is a `question`.
    pub fn answer(&mut self, question: &str, program: &Program) -> Result<String, Failure> {
        let (limit, timeout) = (program.start_timeout(), program.move_timeout);
        let early = match std::mem::replace(&mut self.has_answered, true) {
            true => {
                self.send();
                Ok(None)
            }
            false => self.await_start(limit),
        };
        if early == Err(NoLine::TimedOut) && self.process.exit_status().is_none() {
            let cause =
                format!("was slow to start: it had not got to its first question after {limit:?}");
            return Err((FaultKind::SlowStart, cause));
        }
        let line = early.and_then(|line| line.map_or_else(|| self.next_line(timeout), Ok));
        line.map_err(|why| self.diagnose(why, question, timeout))
    }

    fn diagnose(&mut self, why: NoLine, question: &str, timeout: Duration) -> Failure {
        let instead = format!("instead of answering `{question}`");
        if why == NoLine::Closed {
            return match self.process.finish() {
                Some(status) => (FaultKind::Crash, format!("ended ({status}) {instead}")),
                None => (FaultKind::Crash, format!("closed its output {instead}")),
            };
        } else if let Some(status) = self.process.exit_status() {
            let cause =
                format!("ended ({status}) {instead}, while a child process held its output open");
            return (FaultKind::ExitWithChild, cause);
        }
        let (late, part) = (
            format!("did not answer `{question}` within {timeout:?}"),
            self.process.partial_line(),
        );
        if !part.is_empty() {
            return (
                FaultKind::NoFlush,
                format!("{late}: it wrote {} with no line end", quoted(&part)),
            );
        }
        // An answer that is merely late comes by itself, and one in a buffer when the program ends.
        if self.next_line(PATIENCE).is_err() {
            self.process.pipes.close_input();
            if self.next_line(GRACE / 2).is_ok() {
                let cause = "it did not flush, and its answer came only when its input ended";
                return (FaultKind::NoFlush, format!("{late}: {cause}"));
            }
        }
        (FaultKind::Timeout, late)
    }

    /// Fails if it has written more lines than it was asked for. This takes a moment if it has not.
    pub fn check_in_step(&mut self) -> Result<(), Failure> {
        match self.next_line(PATIENCE) {
            Ok(line) => {
                let is_number = line.parse::<i64>().is_ok();
                let kind = if is_number {
                    FaultKind::ExtraAnswer
                } else {
                    FaultKind::StrayOutput
                };
                let cause = "wrote stray output: more lines than it was asked for, up to";
                Err((kind, format!("{cause} {}", quoted(&line))))
            }
            Err(_) => Ok(()),
        }
    }

    /// With `standard_error` left empty.
    fn transcript(&self, kind: FaultKind) -> Diagnosis {
        let history = String::from_utf8_lossy(&self.history);
        let marked = |line: &str| match line.strip_prefix('<') {
            Some(received) => format!("< {received}"),
            None => format!("> {line}"),
        };
        let mut transcript =
            Vec::from_iter(history.lines().rev().take(TRANSCRIPT_LINES).map(marked));
        transcript.reverse();
        Diagnosis {
            kind,
            transcript,
            standard_error: String::new(),
        }
    }

    /// What has been seen of a process that plays on.
    pub fn diagnosis(&self, kind: FaultKind) -> Diagnosis {
        Diagnosis {
            standard_error: self.process.standard_error(),
            ..self.transcript(kind)
        }
    }

    pub fn kill(self, kind: FaultKind) -> Diagnosis {
        let diagnosis = self.transcript(kind);
        Diagnosis {
            standard_error: self.process.kill(),
            ..diagnosis
        }
    }

    /// Ends its input. Returns whether it then exits in good time.
    pub fn finish(&mut self) -> bool {
        self.send();
        self.process.finish().is_some()
    }
}

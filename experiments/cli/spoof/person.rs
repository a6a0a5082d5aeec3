//! A person at the terminal, seated as a bot would be. The person always has seat 0.

use std::fmt::Display;
use std::io::{BufRead, IsTerminal, Write, stderr, stdin};
use std::sync::{Arc, OnceLock};

use parlor_spoof::{ActionAdvice, CallSet, OnHit, Question, Rules, advise};
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Round, Turn, View};

use crate::terminal::tell;

#[derive(Clone)]
pub struct Person {
    pub rules: Rules,
    /// By seat.
    pub names: Vec<String>,
    pub always_hints: bool,
    /// Solved when the first hint is wanted.
    pub adviser: Arc<OnceLock<Option<Entrant>>>,
}

/// Each name with what `of_seat` has for it, going left from the seat `first`.
pub fn with_names<T: Display>(
    names: &[String],
    first: usize,
    of_seat: impl Fn(usize) -> Option<T>,
) -> String {
    let entry = |seat: usize| Some(format!("{} {}", names[seat], of_seat(seat)?));
    Vec::from_iter((first..names.len()).chain(0..first).filter_map(entry)).join(", ")
}

impl Person {
    fn hint(&self, view: &View, question: Question) -> Option<String> {
        let adviser = (self.adviser).get_or_init(|| Entrant::built_in("nash", &self.rules).ok());
        let mut from_here = self.rules;
        from_here.start = view.state;
        let advice = advise(&from_here, adviser.as_ref()?.policy()?, question).ok()?;
        let option = |it: &ActionAdvice| {
            let hit = it.hit.map(|hit| format!(" (right {:.0}%)", 100.0 * hit));
            let (share, hit) = (100.0 * it.probability, hit.unwrap_or_default());
            format!("{} in {share:.0}%{hit}", it.action)
        };
        let played = advice.actions.iter().filter(|it| it.probability >= 0.005);
        let options = Vec::from_iter(played.map(option)).join(", ");
        Some(format!("  Hint: an equilibrium player chooses {options}."))
    }

    /// Asks until the answer is one of `legal`. Stopping is the only fault.
    fn ask(&self, verb: &str, legal: CallSet, view: &View, about: Question) -> Result<u8, Fault> {
        let choices = Vec::from_iter(legal.iter().map(|choice| choice.to_string())).join(" ");
        let mut wants_hint = self.always_hints;
        loop {
            if std::mem::take(&mut wants_hint) {
                let hint = self.hint(view, about);
                tell(&hint.unwrap_or(
                    "  There is no hint, since this table is too large to solve.".into(),
                ));
            }
            _ = write!(stderr(), "  {verb} [{choices}]: ");
            let mut line = Vec::new();
            let length = stdin().lock().read_until(b'\n', &mut line);
            let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
            // A terminal shows what was typed, and a pipe does not.
            if !stdin().is_terminal() {
                tell(&answer);
            }
            match (answer.as_str(), answer.parse()) {
                _ if !matches!(length, Ok(1..)) => return Err(Fault::new("left")),
                ("q" | "quit" | "exit", _) => return Err(Fault::new("left")),
                ("?" | "h" | "hint", _) => wants_hint = true,
                (_, Ok(number)) if legal.contains(number) => return Ok(number),
                _ => tell("  Type one of the numbers in brackets, ? for a hint, or q to stop."),
            }
        }
    }
}

impl Bot for Person {
    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        let held = |seat: usize| Some(view.tokens[seat]).filter(|&tokens| tokens > 0);
        let tokens = with_names(&self.names, view.opener, held);
        tell(&format!("Tokens, in calling order: {tokens}."));
        let (hands, seat) = (view.legal_fists(), view.position);
        self.ask("Hide", hands, view, Question::Fist { seat })
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        for (seat, call) in turn.view.order().zip(turn.calls) {
            tell(&format!("  {} calls {call}.", self.names[seat]));
        }
        let (hand, calls, view) = (turn.hand, turn.calls, &turn.view);
        self.ask("Call", turn.legal, view, Question::Call { hand, calls })
    }

    fn reveal(&mut self, round: &Round) {
        let plays = round.seats().iter().zip(round.calls());
        for (&seat, call) in plays.skip(round.position(0).map_or(0, |own| own + 1)) {
            tell(&format!("  {} calls {call}.", self.names[seat]));
        }
        let (hands, total) = (round.by_seat(round.hands()), round.total());
        let fists = with_names(&self.names, round.seats()[0], |seat| hands[seat]);
        let leaves = self.rules.on_hit == OnHit::Leave;
        let result = match round.winner() {
            None => "Nobody is right".to_owned(),
            Some(0) if leaves => "You are right, and are out".to_owned(),
            Some(seat) if leaves => format!("{} is right, and is out", self.names[seat]),
            Some(0) => "You are right, and set a token aside".to_owned(),
            Some(seat) => format!("{} is right, and sets a token aside", self.names[seat]),
        };
        tell(&format!(
            "  Fists: {fists}. The total is {total}. {result}."
        ));
    }
}

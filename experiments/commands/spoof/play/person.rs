//! A person at the terminal, seated as a bot would be. The person always has seat 0.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, OnceLock};

use parlor_spoof::{ActionAdvice, CallSet, Question, Rules, advise};
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Round, Turn, View};

use crate::output::tell;

/// What the person's side of the table needs to know.
pub struct Host {
    rules: Rules,
    /// By seat.
    pub names: Vec<String>,
    always_hints: bool,
    /// Solved when the first hint is wanted.
    adviser: OnceLock<Option<Entrant>>,
}

impl Host {
    pub fn new(rules: Rules, rivals: &[Entrant], always_hints: bool) -> Self {
        let name = |(seat, rival): (usize, &Entrant)| match rivals
            .iter()
            .filter(|other| other.label() == rival.label())
            .count()
        {
            1 => rival.label().to_owned(),
            _ => format!("{}#{seat}", rival.label()),
        };
        let names = ["you".to_owned()]
            .into_iter()
            .chain((1..).zip(rivals).map(name));
        Self {
            rules,
            names: names.collect(),
            always_hints,
            adviser: OnceLock::new(),
        }
    }

    /// Each name with what `of_seat` has for it, going left from the seat `first`.
    pub fn list(&self, first: usize, of_seat: impl Fn(usize) -> Option<String>) -> String {
        let seats = (first..self.names.len()).chain(0..first);
        let entries =
            seats.filter_map(|seat| Some(format!("{} {}", self.names[seat], of_seat(seat)?)));
        entries.collect::<Vec<_>>().join(", ")
    }

    fn hint(&self, view: &View, question: Question) -> Option<String> {
        let adviser = self
            .adviser
            .get_or_init(|| Entrant::built_in("nash", &self.rules).ok());
        let mut from_here = self.rules;
        from_here.start = view.state;
        let advice = advise(&from_here, adviser.as_ref()?.policy()?, question).ok()?;
        let option = |action: &ActionAdvice| {
            let hit = action
                .hit
                .map_or(String::new(), |hit| format!(" (right {:.0}%)", 100.0 * hit));
            format!(
                "{} in {:.0}%{hit}",
                action.action,
                100.0 * action.probability
            )
        };
        let played = advice
            .actions
            .iter()
            .filter(|action| action.probability >= 0.005);
        let options: Vec<String> = played.map(option).collect();
        Some(format!(
            "  Hint: an equilibrium player chooses {}.",
            options.join(", ")
        ))
    }

    /// Asks until the answer is one of `legal`. Stopping is the only fault.
    fn ask(
        &self,
        verb: &str,
        legal: CallSet,
        view: &View,
        question: Question,
    ) -> Result<u8, Fault> {
        let choices: Vec<String> = legal.iter().map(|choice| choice.to_string()).collect();
        let mut wants_hint = self.always_hints;
        loop {
            if std::mem::take(&mut wants_hint) {
                tell(
                    &self
                        .hint(view, question)
                        .unwrap_or("  There is no hint for this game.".to_owned()),
                );
            }
            _ = write!(std::io::stderr(), "  {verb} [{}]: ", choices.join(" "));
            let mut line = Vec::new();
            let length =
                std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut line);
            let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
            // A terminal shows what was typed, and a pipe does not.
            if !std::io::stdin().is_terminal() {
                tell(&answer);
            }
            match answer.as_str() {
                _ if !matches!(length, Ok(1..)) => return Err(Fault::new("left")),
                "q" | "quit" | "exit" => return Err(Fault::new("left")),
                "?" | "h" | "hint" => wants_hint = true,
                _ => match answer.parse().ok().filter(|&number| legal.contains(number)) {
                    Some(number) => return Ok(number),
                    None => {
                        tell("  Type one of the numbers in brackets, ? for a hint, or q to stop.")
                    }
                },
            }
        }
    }
}

pub struct Person(pub Arc<Host>);

impl Bot for Person {
    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        let held = |seat: usize| (view.tokens[seat] > 0).then(|| view.tokens[seat].to_string());
        tell(&format!(
            "Tokens, in calling order: {}.",
            self.0.list(view.opener, held)
        ));
        let (fists, seat) = ((0..=view.own_tokens()).collect(), view.position);
        self.0.ask("Hide", fists, view, Question::Fist { seat })
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        for (seat, call) in turn.view.order().zip(turn.calls) {
            tell(&format!("  {} calls {call}.", self.0.names[seat]));
        }
        let (hand, calls) = (turn.hand, turn.calls);
        self.0.ask(
            "Call",
            turn.legal,
            &turn.view,
            Question::Call { hand, calls },
        )
    }

    fn reveal(&mut self, round: &Round) {
        let plays = round.seats().iter().zip(round.calls());
        for (&seat, call) in plays.skip(round.position(0).map_or(0, |own| own + 1)) {
            tell(&format!("  {} calls {call}.", self.0.names[seat]));
        }
        let hands = round.by_seat(round.hands());
        let fists = self
            .0
            .list(round.seats()[0], |seat| Some(hands[seat]?.to_string()));
        let result = match round.winner() {
            None => "Nobody is right".to_owned(),
            Some(0) => "You are right, and set a token aside".to_owned(),
            Some(seat) => format!("{} is right, and sets a token aside", self.0.names[seat]),
        };
        tell(&format!(
            "  Fists: {fists}. The total is {}. {result}.",
            round.total()
        ));
    }
}

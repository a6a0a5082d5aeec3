//! The messages that the referee sends, each as one line of JSON.

use serde::Serialize;
use serde_json::Number;

use crate::{GameStart, Round, Turn, View};

const PROTOCOL: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Message<'a> {
    Start {
        protocol: u32,
        seat: usize,
        players: usize,
        tokens: &'a [u8],
        identities: &'a [usize],
        seed: u32,
        rules: RuleOptions,
    },
    Hide {
        #[serde(flatten)]
        question: Question<'a>,
        legal: Vec<u8>,
    },
    Call {
        #[serde(flatten)]
        question: Question<'a>,
        hand: u8,
        calls: &'a [u8],
        legal: Vec<u8>,
    },
    Reveal {
        hands: Vec<Option<u8>>,
        calls: Vec<Option<u8>>,
        opener: usize,
        winner: Option<usize>,
    },
    End {
        values: Vec<Option<Number>>,
    },
    /// Not in the protocol. It tests that a program ignores unknown types.
    Weather {
        outlook: &'static str,
    },
}

#[derive(Serialize)]
pub(super) struct RuleOptions {
    ending: &'static str,
    after_draw: &'static str,
    calls: &'static str,
    single_round: bool,
    on_hit: &'static str,
    after_hit: &'static str,
    first_fist: &'static str,
}

/// The fields that both questions have.
#[derive(Serialize)]
pub(super) struct Question<'a> {
    seat: usize,
    tokens: &'a [u8],
    opener: usize,
}

impl<'a> Question<'a> {
    fn new(view: &View<'a>) -> Self {
        Self {
            seat: view.seat,
            tokens: view.tokens,
            opener: view.opener,
        }
    }
}

impl<'a> Message<'a> {
    pub const UNKNOWN: Self = Self::Weather { outlook: "fine" };

    pub fn start(start: &GameStart<'a>, seed: u32) -> Self {
        Self::Start {
            protocol: PROTOCOL,
            seat: start.seat,
            players: start.tokens.len(),
            tokens: start.tokens,
            identities: start.identities,
            seed,
            rules: RuleOptions {
                ending: start.rules.ending.name(),
                after_draw: start.rules.after_draw.name(),
                calls: start.rules.calls.name(),
                single_round: start.rules.single_round,
                on_hit: start.rules.on_hit.name(),
                after_hit: start.rules.after_hit.name(),
                first_fist: start.rules.first_fist().name(),
            },
        }
    }

    pub fn hide(view: &View<'a>) -> Self {
        Self::Hide {
            question: Question::new(view),
            legal: view.legal_fists().iter().collect(),
        }
    }

    pub fn call(turn: &Turn<'a>) -> Self {
        Self::Call {
            question: Question::new(&turn.view),
            hand: turn.hand,
            calls: turn.calls,
            legal: turn.legal.iter().collect(),
        }
    }

    pub fn reveal(round: &Round) -> Self {
        Self::Reveal {
            hands: round.by_seat(round.hands()),
            calls: round.by_seat(round.calls()),
            opener: round.seats()[0],
            winner: round.winner(),
        }
    }

    pub fn end(values: &[f64]) -> Self {
        // Whole values are written as integers, which every reader of numbers accepts.
        let number = |&value: &f64| match value.fract() == 0.0 {
            true => Some(Number::from(value as u8)),
            false => Number::from_f64(value),
        };
        Self::End {
            values: values.iter().map(number).collect(),
        }
    }

    pub fn write_line(&self, to: &mut Vec<u8>) {
        serde_json::to_writer(&mut *to, self).expect("a message has only string keys");
        to.push(b'\n');
    }

    #[cfg(test)]
    fn to_line(&self) -> String {
        to_line(self)
    }

    /// With a field that is not in the protocol, to test that a program ignores unknown fields.
    pub fn to_line_with_unknown_field(&self) -> String {
        #[derive(Serialize)]
        struct Extended<'a> {
            #[serde(flatten)]
            message: &'a Message<'a>,
            postscript: Postscript,
        }
        #[derive(Serialize)]
        struct Postscript {
            ignore: [&'static str; 1],
        }
        to_line(&Extended {
            message: self,
            postscript: Postscript { ignore: ["me"] },
        })
    }
}

fn to_line(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("a message has only string keys")
}

#[cfg(test)]
mod tests {
    use parlor_spoof::{Rules, State};

    use super::*;

    #[test]
    fn lines_are_those_of_protocol_1() {
        let start = GameStart {
            rules: &Rules::new(&[3, 3]).unwrap(),
            seat: 0,
            tokens: &[3, 3],
            identities: &[0, 1],
        };
        let state = State::new(&[2, 3]).unwrap();
        let view = View {
            seat: 0,
            tokens: &[3, 2],
            opener: 1,
            state,
            position: 1,
        };
        let turn = Turn {
            view,
            hand: 2,
            calls: &[3],
            legal: [0, 1, 2, 4, 5].into_iter().collect(),
        };
        let round = Round {
            state,
            table_size: 3,
            seats: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            hands: [0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            calls: [3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        };
        let lines = [
            Message::start(&start, 7).to_line(),
            Message::hide(&view).to_line(),
            Message::call(&turn).to_line(),
            Message::reveal(&round).to_line(),
            Message::end(&[1.0, 0.0, 0.5]).to_line(),
            Message::UNKNOWN.to_line(),
            Message::end(&[]).to_line_with_unknown_field(),
        ];
        let expected = [
            concat!(
                r#"{"type":"start","protocol":1,"seat":0,"players":2,"tokens":[3,3],"#,
                r#""identities":[0,1],"seed":7,"rules":{"ending":"first-out","#,
                r#""after_draw":"same","calls":"any","single_round":false,"#,
                r#""on_hit":"shed","after_hit":"next","first_fist":"any"}}"#,
            ),
            r#"{"type":"hide","seat":0,"tokens":[3,2],"opener":1,"legal":[0,1,2,3]}"#,
            concat!(
                r#"{"type":"call","seat":0,"tokens":[3,2],"opener":1,"#,
                r#""hand":2,"calls":[3],"legal":[0,1,2,4,5]}"#,
            ),
            r#"{"type":"reveal","hands":[2,0,null],"calls":[2,3,null],"opener":1,"winner":0}"#,
            r#"{"type":"end","values":[1,0,0.5]}"#,
            r#"{"type":"weather","outlook":"fine"}"#,
            r#"{"type":"end","values":[],"postscript":{"ignore":["me"]}}"#,
        ];
        assert_eq!(lines, expected);
    }
}

//! The saved form of a policy. `docs/formats.md` describes the layout.

use super::{Node, Policy, RoundPolicy};
use crate::{CallSet, Rules, State};

const MAGIC: &[u8] = b"\x89parlor-policy\n";
const VERSION: u8 = 2;

/// Set on a state's number of players when it has a star.
const STARRED: u8 = 0x80;

/// Set on a call's byte when the next seat's node follows it.
const HAS_REPLY: u8 = 0x80;

/// How one chance is stored. Most are 0 or 1, and those take no more than this byte.
const ZERO: u8 = 0;
const ONE: u8 = 1;
const DOUBLE: u8 = 2;

/// Why bytes are not a saved policy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyFileError {
    /// The bytes do not start like a saved policy.
    #[error("not a saved policy")]
    NotAPolicy,
    /// The file is in a later format.
    #[error("the policy has format version {0}, and this release reads up to {VERSION}")]
    Version(u8),
    /// The checksum does not match.
    #[error("the saved policy is damaged or cut short: its checksum does not match")]
    Checksum,
    /// The checksum matches but the contents make no sense.
    #[error("byte {offset} of the saved policy: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// How far reading had got.
        offset: usize,
        /// What is wrong there.
        cause: String,
    },
}

impl Policy {
    /// The policy and its rules in a compact, versioned form that loses no precision.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        let rules = &self.rules;
        // What version 1 can hold is written so, for the sake of earlier releases.
        let is_plain = (rules.on_hit, rules.after_hit, rules.first_fist()) == Default::default();
        out.push(if is_plain { 1 } else { VERSION });
        write_state(&mut out, rules.start);
        for name in [
            rules.ending.name(),
            rules.after_draw.name(),
            rules.calls.name(),
        ] {
            write_counted(&mut out, name.as_bytes());
        }
        out.push(rules.single_round.into());
        if !is_plain {
            write_counted(&mut out, rules.on_hit.name().as_bytes());
            write_counted(&mut out, rules.after_hit.name().as_bytes());
        }
        for round in self.rounds_in_order() {
            write_state(&mut out, round.state());
            round
                .fists
                .iter()
                .for_each(|fist| write_chances(&mut out, fist));
            match &round.opening {
                Some(node) => write_node(&mut out, node),
                None => out.push(0),
            }
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    /// Reads and checks what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PolicyFileError> {
        let rest = bytes
            .strip_prefix(MAGIC)
            .ok_or(PolicyFileError::NotAPolicy)?;
        if let Some(&version) = rest.first().filter(|&&version| version > VERSION) {
            return Err(PolicyFileError::Version(version));
        }
        let (body, _) = (bytes.split_last_chunk())
            .filter(|(body, checksum)| crc32fast::hash(body) == u32::from_le_bytes(**checksum))
            .ok_or(PolicyFileError::Checksum)?;
        let mut reader = Reader {
            body,
            offset: MAGIC.len(),
        };
        reader.policy().map_err(|cause| PolicyFileError::Malformed {
            offset: reader.offset,
            cause,
        })
    }
}

fn write_counted(out: &mut Vec<u8>, bytes: &[u8]) {
    out.push(bytes.len() as u8);
    out.extend(bytes);
}

fn write_state(out: &mut Vec<u8>, state: State) {
    out.push(state.players() as u8 | if state.is_starred() { STARRED } else { 0 });
    out.extend(state.tokens());
}

fn write_chances(out: &mut Vec<u8>, chances: &[f64]) {
    for &chance in chances {
        if chance == 0.0 {
            out.push(ZERO);
        } else if chance == 1.0 {
            out.push(ONE);
        } else {
            out.push(DOUBLE);
            out.extend(chance.to_le_bytes());
        }
    }
}

fn write_node(out: &mut Vec<u8>, node: &Node) {
    out.push(node.branches().count() as u8);
    for (call, by_hand, reply) in node.branches() {
        out.push(call | if reply.is_some() { HAS_REPLY } else { 0 });
        write_chances(out, by_hand);
        if let Some(reply) = reply {
            write_node(out, reply);
        }
    }
}

struct Reader<'a> {
    body: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    fn policy(&mut self) -> Result<Policy, String> {
        let is_plain = self.byte()? < 2;
        let rules = Rules {
            start: self.state()?,
            ending: self.name()?,
            after_draw: self.name()?,
            calls: self.name()?,
            single_round: self.byte()? != 0,
            on_hit: if is_plain {
                Default::default()
            } else {
                self.name()?
            },
            after_hit: if is_plain {
                Default::default()
            } else {
                self.name()?
            },
        };
        let mut rounds = Vec::new();
        while self.offset < self.body.len() {
            let state = self.state()?;
            let mut fists = Vec::new();
            for seat in 0..state.players() {
                let fist = self.chances(state.hands(seat))?;
                check_sum(
                    state
                        .legal_fists(seat)
                        .iter()
                        .map(|it| fist[usize::from(it)])
                        .sum(),
                )?;
                check_sum(fist.iter().sum())?;
                fists.push(fist);
            }
            let round = RoundPolicy::new(state, fists, self.node(state, CallSet::default())?);
            if !round.obeys(rules.calls) {
                return Err(format!("an illegal call in the state {state}"));
            }
            rounds.push(round);
        }
        let policy = Policy::new(rules, rounds);
        policy.check(&rules).map_err(|error| error.to_string())?;
        Ok(policy)
    }

    fn node(&mut self, state: State, taken: CallSet) -> Result<Option<Node>, String> {
        let seat = taken.len();
        let mut branches: Vec<(u8, Vec<f64>, Option<Node>)> = Vec::new();
        for _ in 0..self.byte()? {
            let byte = self.byte()?;
            let call = byte & !HAS_REPLY;
            let rising = branches.last().is_none_or(|last| last.0 < call);
            if seat >= state.players() || call > state.total() || taken.contains(call) || !rising {
                return Err(format!("the call {call} is out of place"));
            }
            let chances = self.chances(state.hands(seat))?;
            let reply = match byte & HAS_REPLY {
                0 => None,
                _ => self.node(state, taken.with(call))?,
            };
            branches.push((call, chances, reply));
        }
        if branches.is_empty() {
            return Ok(None);
        }
        for hand in 0..state.hands(seat) {
            check_sum(branches.iter().map(|branch| branch.1[hand]).sum())?;
        }
        Ok(Some(Node::new(branches)))
    }

    fn chances(&mut self, count: usize) -> Result<Vec<f64>, String> {
        (0..count).map(|_| self.chance()).collect()
    }

    fn chance(&mut self) -> Result<f64, String> {
        let chance = match self.byte()? {
            ZERO => 0.0,
            ONE => 1.0,
            DOUBLE => f64::from_le_bytes(self.take(8)?.try_into().expect("eight bytes")),
            tag => return Err(format!("unknown number tag {tag}")),
        };
        (chance >= 0.0)
            .then_some(chance)
            .ok_or_else(|| format!("{chance} is not a probability"))
    }

    fn state(&mut self) -> Result<State, String> {
        let byte = self.byte()?;
        let state = State::new(self.take((byte & !STARRED).into())?);
        let state = state.map_err(|error| error.to_string())?;
        crate::TooLarge::check_players(state).map_err(|error| error.to_string())?;
        Ok(state.starred(byte & STARRED != 0))
    }

    fn name<T: std::str::FromStr<Err = crate::UnknownName>>(&mut self) -> Result<T, String> {
        let name = String::from_utf8_lossy(self.counted()?);
        name.parse::<T>().map_err(|error| error.to_string())
    }

    fn counted(&mut self) -> Result<&'a [u8], String> {
        let length = self.byte()?;
        self.take(length.into())
    }

    fn byte(&mut self) -> Result<u8, String> {
        Ok(self.take(1)?[0])
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        let bytes =
            (self.body.get(self.offset..self.offset + count)).ok_or("the data ends early")?;
        self.offset += count;
        Ok(bytes)
    }
}

fn check_sum(sum: f64) -> Result<(), String> {
    ((sum - 1.0).abs() < 1e-12)
        .then_some(())
        .ok_or_else(|| format!("the probabilities of a decision add up to {sum}, not 1"))
}

//! Two-player opponents with a finite memory, and the exact value of a best response to them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use parlor_spoof::{AfterDraw, CallSet, Rules, State};
use parlor_strategies::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use rand::RngExt;

pub type Memory = [u8; 3];
/// Actions with their chances. One may come more than once.
pub type Distribution = Vec<(u8, f64)>;

/// The start of a round, from the habit's side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Situation {
    pub memory: Memory,
    pub tokens: u8,
    pub opponents_tokens: u8,
    pub opens: bool,
}

/// The habit's turn to call.
#[derive(Clone, Copy)]
pub struct CallSituation {
    pub situation: Situation,
    pub hand: u8,
    pub heard: Option<u8>,
    pub legal: CallSet,
}

/// A finished round.
#[derive(Clone, Copy)]
pub struct PlayedRound {
    pub fist: u8,
    pub opponents_hand: u8,
    pub call: u8,
    pub opponents_call: u8,
}

impl PlayedRound {
    pub fn total(self) -> u8 {
        self.fist + self.opponents_hand
    }

    /// 0 for a draw, 1 for a win and 2 for a loss.
    pub fn result(self) -> u8 {
        u8::from(self.call == self.total()) + 2 * u8::from(self.opponents_call == self.total())
    }
}

#[derive(Clone, Copy)]
pub struct Habit {
    pub name: &'static str,
    pub remember: fn(Memory, PlayedRound) -> Memory,
    pub forgets_between_games: bool,
    pub fist: fn(Situation) -> Distribution,
    pub call: fn(CallSituation) -> Distribution,
}

pub fn evenly(actions: impl IntoIterator<Item = u8>) -> Distribution {
    let actions: Vec<u8> = actions.into_iter().collect();
    let share = 1.0 / actions.len() as f64;
    actions.into_iter().map(|action| (action, share)).collect()
}

pub fn blend(share: f64, first: Distribution, second: Distribution) -> Distribution {
    let scaled =
        |mix: Distribution, scale: f64| mix.into_iter().map(move |(action, p)| (action, p * scale));
    scaled(first, share)
        .chain(scaled(second, 1.0 - share))
        .collect()
}

impl Situation {
    pub fn any_fist(self) -> Distribution {
        evenly(0..=self.tokens)
    }

    /// `fist`, or all that there is, with the chance `share`.
    pub fn mostly(self, share: f64, fist: u8) -> Distribution {
        blend(share, evenly([fist.min(self.tokens)]), self.any_fist())
    }
}

impl CallSituation {
    /// Any total that its hand leaves possible.
    pub fn honestly(self) -> Distribution {
        let possible = self.hand..=self.hand + self.situation.opponents_tokens;
        evenly(self.legal.iter().filter(|call| possible.contains(call)))
    }

    /// The legal call nearest `target`, the lower of two.
    pub fn nearest(self, target: u8) -> Distribution {
        evenly(self.legal.iter().min_by_key(|call| call.abs_diff(target)))
    }

    /// Leaves no hint of the hand when opening, and is honest in reply.
    pub fn concealing(self) -> Distribution {
        match self.heard {
            None => self.nearest(self.situation.tokens),
            Some(_) => self.honestly(),
        }
    }
}

/// A best responder's chance of winning the game from each situation, by value iteration.
struct BestResponse {
    habit: Habit,
    rules: Rules,
    values: HashMap<Situation, f64>,
}

impl BestResponse {
    fn value(&mut self, situation: Situation) -> f64 {
        if let Some(&known) = self.values.get(&situation) {
            return known;
        }
        let mut open = vec![situation];
        self.values.insert(situation, 0.0);
        loop {
            let (mut change, mut index) = (0.0f64, 0);
            while let Some(&situation) = open.get(index) {
                let value = self.back_up(situation, &mut open);
                change = change.max(value - self.values.insert(situation, value).unwrap());
                index += 1;
            }
            if change < 1e-6 {
                return self.values[&situation];
            }
            open.sort_by_key(|situation| situation.tokens + situation.opponents_tokens);
        }
    }

    fn back_up(&mut self, situation: Situation, open: &mut Vec<Situation>) -> f64 {
        let (habit, rules) = (self.habit, self.rules);
        let mut tokens = [situation.opponents_tokens, situation.tokens];
        tokens.rotate_left(usize::from(situation.opens));
        let state = State::new(&tokens).unwrap();
        let legal = |hand, heard: Option<u8>| {
            (rules.calls).legal(state, heard.iter().len(), hand, heard.into_iter().collect())
        };
        // The habit's hands and calls, with their joint chances.
        let plays = |heard: Option<u8>| -> Vec<(u8, u8, f64)> {
            let of_fist = |(hand, held): (u8, f64)| {
                let legal = legal(hand, heard);
                let calls = (habit.call)(CallSituation {
                    situation,
                    hand,
                    heard,
                    legal,
                });
                calls
                    .into_iter()
                    .map(move |(call, chance)| (hand, call, held * chance))
            };
            (habit.fist)(situation)
                .into_iter()
                .flat_map(of_fist)
                .collect()
        };
        let mut expect = |plays: &[(u8, u8, f64)], opponents_hand: u8, opponents_call: u8| -> f64 {
            let value = |&(fist, call, chance): &(u8, u8, f64)| {
                let seen = PlayedRound {
                    fist,
                    opponents_hand,
                    call,
                    opponents_call,
                };
                let next = Situation {
                    memory: (habit.remember)(situation.memory, seen),
                    tokens: situation.tokens - u8::from(seen.result() == 1),
                    opponents_tokens: situation.opponents_tokens - u8::from(seen.result() == 2),
                    opens: situation.opens
                        == (seen.result() == 0 && rules.after_draw == AfterDraw::Same),
                };
                let found = || {
                    open.push(next);
                    0.0
                };
                chance
                    * match (next.tokens, next.opponents_tokens) {
                        (0, _) => 0.0,
                        (_, 0) => 1.0,
                        _ => *self.values.entry(next).or_insert_with(found),
                    }
            };
            plays.iter().map(value).sum()
        };
        let best = |values: &mut dyn Iterator<Item = f64>| values.fold(0.0, f64::max);
        let mut openings = if situation.opens {
            plays(None)
        } else {
            Vec::new()
        };
        openings.sort_by_key(|play| play.1);
        best(&mut (0..=situation.opponents_tokens).map(|hand| {
            match situation.opens {
                true => (openings.chunk_by(|a, b| a.1 == b.1))
                    .map(|same| {
                        best(
                            &mut legal(hand, Some(same[0].1))
                                .iter()
                                .map(|call| expect(same, hand, call)),
                        )
                    })
                    .sum(),
                false => best(
                    &mut legal(hand, None)
                        .iter()
                        .map(|call| expect(&plays(Some(call)), hand, call)),
                ),
            }
        }))
    }
}

/// The best responses to some habits, and the sum of their values over the games begun so far.
pub struct BestResponses {
    responses: Vec<BestResponse>,
    pub sum: f64,
}

impl BestResponses {
    pub fn new(habits: &[Habit], rules: Rules) -> Arc<Mutex<Self>> {
        let respond = |&habit| BestResponse {
            habit,
            rules,
            values: HashMap::new(),
        };
        let responses = habits.iter().map(respond).collect();
        Arc::new(Mutex::new(Self {
            responses,
            sum: 0.0,
        }))
    }
}

/// Plays each habit in turn for `spell` games.
pub struct HabitBot {
    responses: Arc<Mutex<BestResponses>>,
    spell: usize,
    games: usize,
    seat: usize,
    memories: Vec<Memory>,
    current: Option<(usize, Habit)>,
}

impl HabitBot {
    pub fn new(responses: Arc<Mutex<BestResponses>>, spell: usize) -> Self {
        let memories = vec![Memory::default(); responses.lock().unwrap().responses.len()];
        Self {
            responses,
            spell,
            games: 0,
            seat: 0,
            memories,
            current: None,
        }
    }

    fn situation(&self, view: &View, index: usize) -> Situation {
        Situation {
            memory: self.memories[index],
            tokens: view.own_tokens(),
            opponents_tokens: view.tokens[1 - view.seat],
            opens: view.position == 0,
        }
    }
}

fn draw(mix: Distribution, rng: &mut BotRng) -> u8 {
    let mut left: f64 = rng.random();
    let reached = mix.iter().find(|(_, chance)| {
        left -= chance;
        left < 0.0
    });
    reached.unwrap_or(&mix[0]).0
}

impl Bot for HabitBot {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        (self.seat, self.current) = (start.seat, None);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        if self.current.is_none() {
            let index = self.games / self.spell % self.memories.len();
            let mut responses = self.responses.lock().unwrap();
            let habit = responses.responses[index].habit;
            if habit.forgets_between_games {
                self.memories[index] = Memory::default();
            }
            responses.sum += responses.responses[index].value(self.situation(view, index));
            (self.games, self.current) = (self.games + 1, Some((index, habit)));
        }
        let (index, habit) = self.current.unwrap();
        Ok(draw((habit.fist)(self.situation(view, index)), rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let (index, habit) = self.current.unwrap();
        let asked = CallSituation {
            situation: self.situation(&turn.view, index),
            hand: turn.hand,
            heard: turn.calls.first().copied(),
            legal: turn.legal,
        };
        Ok(draw((habit.call)(asked), rng))
    }

    fn reveal(&mut self, round: &Round) {
        let (own, (index, habit)) = (round.position(self.seat).unwrap(), self.current.unwrap());
        let seen = PlayedRound {
            fist: round.hands()[own],
            opponents_hand: round.hands()[1 - own],
            call: round.calls()[own],
            opponents_call: round.calls()[1 - own],
        };
        self.memories[index] = (habit.remember)(self.memories[index], seen);
    }
}

//! Two-player opponents with a finite memory, and the exact worth of a best response to them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use parlor_spoof::{AfterDraw, CallSet, Rules, State};
use parlor_strategies::{Bot, BotRng, Fault, GameStart, Round, Turn, View};
use rand::RngExt;

pub type Memory = [u8; 3];
/// Actions with their chances. One may come more than once.
pub type Mix = Vec<(u8, f64)>;

/// The start of a round, from the habit's side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    pub memory: Memory,
    pub tokens: u8,
    pub rivals_tokens: u8,
    pub opens: bool,
}

#[derive(Clone, Copy)]
pub struct Asked {
    pub spot: Spot,
    pub hand: u8,
    pub heard: Option<u8>,
    pub legal: CallSet,
}

/// A finished round.
#[derive(Clone, Copy)]
pub struct Seen {
    pub fist: u8,
    pub rivals_fist: u8,
    pub call: u8,
    pub rivals_call: u8,
}

impl Seen {
    pub fn total(self) -> u8 {
        self.fist + self.rivals_fist
    }

    /// 0 for a draw, 1 for a win and 2 for a loss.
    pub fn result(self) -> u8 {
        u8::from(self.call == self.total()) + 2 * u8::from(self.rivals_call == self.total())
    }
}

#[derive(Clone, Copy)]
pub struct Habit {
    pub name: &'static str,
    pub remember: fn(Memory, Seen) -> Memory,
    pub forgets_between_games: bool,
    pub fist: fn(Spot) -> Mix,
    pub call: fn(Asked) -> Mix,
}

pub fn evenly(actions: impl IntoIterator<Item = u8>) -> Mix {
    let actions: Vec<u8> = actions.into_iter().collect();
    let share = 1.0 / actions.len() as f64;
    actions.into_iter().map(|action| (action, share)).collect()
}

pub fn blend(share: f64, first: Mix, second: Mix) -> Mix {
    let scaled = |mix: Mix, scale: f64| mix.into_iter().map(move |(action, p)| (action, p * scale));
    scaled(first, share)
        .chain(scaled(second, 1.0 - share))
        .collect()
}

impl Spot {
    pub fn any_fist(self) -> Mix {
        evenly(0..=self.tokens)
    }

    /// `fist`, or all that there is, with the chance `share`.
    pub fn mostly(self, share: f64, fist: u8) -> Mix {
        blend(share, evenly([fist.min(self.tokens)]), self.any_fist())
    }
}

impl Asked {
    /// Any total that its fist leaves possible.
    pub fn honestly(self) -> Mix {
        let possible = self.hand..=self.hand + self.spot.rivals_tokens;
        evenly(self.legal.iter().filter(|call| possible.contains(call)))
    }

    /// The legal call nearest `target`, the lower of two.
    pub fn nearest(self, target: u8) -> Mix {
        evenly(self.legal.iter().min_by_key(|call| call.abs_diff(target)))
    }

    /// Leaves no hint of the fist when opening, and is honest in reply.
    pub fn guardedly(self) -> Mix {
        match self.heard {
            None => self.nearest(self.spot.tokens),
            Some(_) => self.honestly(),
        }
    }
}

/// A best responder's chance of winning the game from each spot, by value iteration.
struct BestResponse {
    habit: Habit,
    rules: Rules,
    values: HashMap<Spot, f64>,
}

impl BestResponse {
    fn value(&mut self, spot: Spot) -> f64 {
        if let Some(&known) = self.values.get(&spot) {
            return known;
        }
        let mut open = vec![spot];
        self.values.insert(spot, 0.0);
        loop {
            let (mut change, mut index) = (0.0f64, 0);
            while let Some(&spot) = open.get(index) {
                let value = self.back_up(spot, &mut open);
                change = change.max(value - self.values.insert(spot, value).unwrap());
                index += 1;
            }
            if change < 1e-6 {
                return self.values[&spot];
            }
            open.sort_by_key(|spot| spot.tokens + spot.rivals_tokens);
        }
    }

    fn back_up(&mut self, spot: Spot, open: &mut Vec<Spot>) -> f64 {
        let (habit, rules) = (self.habit, self.rules);
        let mut tokens = [spot.rivals_tokens, spot.tokens];
        tokens.rotate_left(usize::from(spot.opens));
        let state = State::new(&tokens).unwrap();
        let legal = |hand, heard: Option<u8>| {
            (rules.calls).legal(state, heard.iter().len(), hand, heard.into_iter().collect())
        };
        // The habit's fists and calls, with their joint chances.
        let plays = |heard: Option<u8>| -> Vec<(u8, u8, f64)> {
            let of_fist = |(hand, held): (u8, f64)| {
                let legal = legal(hand, heard);
                let calls = (habit.call)(Asked {
                    spot,
                    hand,
                    heard,
                    legal,
                });
                calls
                    .into_iter()
                    .map(move |(call, chance)| (hand, call, held * chance))
            };
            (habit.fist)(spot).into_iter().flat_map(of_fist).collect()
        };
        let mut expect = |plays: &[(u8, u8, f64)], rivals_fist: u8, rivals_call: u8| -> f64 {
            let worth = |&(fist, call, chance): &(u8, u8, f64)| {
                let seen = Seen {
                    fist,
                    rivals_fist,
                    call,
                    rivals_call,
                };
                let next = Spot {
                    memory: (habit.remember)(spot.memory, seen),
                    tokens: spot.tokens - u8::from(seen.result() == 1),
                    rivals_tokens: spot.rivals_tokens - u8::from(seen.result() == 2),
                    opens: spot.opens
                        == (seen.result() == 0 && rules.after_draw == AfterDraw::Same),
                };
                let found = || {
                    open.push(next);
                    0.0
                };
                chance
                    * match (next.tokens, next.rivals_tokens) {
                        (0, _) => 0.0,
                        (_, 0) => 1.0,
                        _ => *self.values.entry(next).or_insert_with(found),
                    }
            };
            plays.iter().map(worth).sum()
        };
        let best = |worths: &mut dyn Iterator<Item = f64>| worths.fold(0.0, f64::max);
        let mut openings = if spot.opens { plays(None) } else { Vec::new() };
        openings.sort_by_key(|play| play.1);
        best(&mut (0..=spot.rivals_tokens).map(|hand| {
            match spot.opens {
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

/// The best responses to some habits, and the sum of their worth over the games begun so far.
pub struct Ceiling {
    responses: Vec<BestResponse>,
    pub sum: f64,
}

impl Ceiling {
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
pub struct Creature {
    ceiling: Arc<Mutex<Ceiling>>,
    spell: usize,
    games: usize,
    seat: usize,
    memories: Vec<Memory>,
    current: Option<(usize, Habit)>,
}

impl Creature {
    pub fn new(ceiling: Arc<Mutex<Ceiling>>, spell: usize) -> Self {
        let memories = vec![Memory::default(); ceiling.lock().unwrap().responses.len()];
        Self {
            ceiling,
            spell,
            games: 0,
            seat: 0,
            memories,
            current: None,
        }
    }

    fn spot(&self, view: &View, index: usize) -> Spot {
        Spot {
            memory: self.memories[index],
            tokens: view.own_tokens(),
            rivals_tokens: view.tokens[1 - view.seat],
            opens: view.position == 0,
        }
    }
}

fn draw(mix: Mix, rng: &mut BotRng) -> u8 {
    let mut left: f64 = rng.random();
    let reached = mix.iter().find(|(_, chance)| {
        left -= chance;
        left < 0.0
    });
    reached.unwrap_or(&mix[0]).0
}

impl Bot for Creature {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        (self.seat, self.current) = (start.seat, None);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        if self.current.is_none() {
            let index = self.games / self.spell % self.memories.len();
            let mut ceiling = self.ceiling.lock().unwrap();
            let habit = ceiling.responses[index].habit;
            if habit.forgets_between_games {
                self.memories[index] = Memory::default();
            }
            ceiling.sum += ceiling.responses[index].value(self.spot(view, index));
            (self.games, self.current) = (self.games + 1, Some((index, habit)));
        }
        let (index, habit) = self.current.unwrap();
        Ok(draw((habit.fist)(self.spot(view, index)), rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let (index, habit) = self.current.unwrap();
        let asked = Asked {
            spot: self.spot(&turn.view, index),
            hand: turn.hand,
            heard: turn.calls.first().copied(),
            legal: turn.legal,
        };
        Ok(draw((habit.call)(asked), rng))
    }

    fn reveal(&mut self, round: &Round) {
        let (own, (index, habit)) = (round.position(self.seat).unwrap(), self.current.unwrap());
        let seen = Seen {
            fist: round.hands()[own],
            rivals_fist: round.hands()[1 - own],
            call: round.calls()[own],
            rivals_call: round.calls()[1 - own],
        };
        self.memories[index] = (habit.remember)(self.memories[index], seen);
    }
}

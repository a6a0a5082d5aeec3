//! Level-k reasoning: level 0 calls honestly, and each level answers the one below.

use parlor_spoof::{CallSet, Calls, State};
use rustc_hash::FxHashMap;

use crate::thinking::{Effort, Odds, Planner, Prospect, Rivals, any_fist, spread_over};
use crate::{Bot, BotRng, Fault, Turn, View};

/// A lower level is taken to call at random this often, so that any call can be read.
const TREMBLE: f64 = 0.05;
/// Past this many situations the conclusions are forgotten, and worked out again as needed.
const MAX_CONCLUSIONS: usize = 100_000;

pub(super) struct LevelK {
    level: u32,
    rule: Calls,
    /// The best calls with each hand, by level, state and the calls heard.
    conclusions: FxHashMap<(u32, State, Vec<u8>), Vec<CallSet>>,
}

impl LevelK {
    pub fn new(level: u32, rule: Calls) -> Self {
        Self {
            level,
            rule,
            conclusions: FxHashMap::default(),
        }
    }

    fn best_calls(&mut self, level: u32, state: State, heard: &[u8], hand: u8) -> CallSet {
        let (position, rule) = (heard.len(), self.rule);
        if level == 0 {
            let legal = rule.legal(state, position, hand, heard.iter().copied().collect());
            return Odds::new(state, position).honest_calls(hand, legal);
        }
        let situation = (level, state, heard.to_vec());
        if let Some(known) = self.conclusions.get(&situation) {
            return known[usize::from(hand)];
        }
        let draw = 1.0 / state.players() as f64;
        let gains = std::array::from_fn(|winner| f64::from(winner == position) - draw);
        let mut rivals = Below {
            thinker: self,
            level: level - 1,
            state,
        };
        let next_caller = Effort {
            horizon: 1,
            ..Effort::for_table(state)
        };
        let hands: Vec<u8> = (0..=state.tokens()[position]).collect();
        let by_hand = Planner::at(&mut rivals, rule, (state, position), gains)
            .with_effort(next_caller)
            .weigh_calls_by_hand(heard, &hands);
        let best = |calls: &Vec<Prospect>| {
            let top = calls.iter().map(|call| call.worth).fold(f64::MIN, f64::max);
            let tied = calls.iter().filter(|call| call.worth > top - 1e-9);
            tied.map(|call| call.action).collect()
        };
        if self.conclusions.len() >= MAX_CONCLUSIONS {
            self.conclusions.clear();
        }
        let conclusion = by_hand.iter().map(best).collect();
        self.conclusions.entry(situation).or_insert(conclusion)[usize::from(hand)]
    }
}

struct Below<'a> {
    thinker: &'a mut LevelK,
    level: u32,
    state: State,
}

impl Rivals for Below<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let hands = usize::from(self.state.tokens()[position]) + 1;
        vec![1.0 / hands as f64; hands]
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let best = self.thinker.best_calls(self.level, self.state, heard, hand);
        spread_over(best, 1.0 - TREMBLE, chances);
        spread_over(legal, TREMBLE, chances);
    }
}

impl Bot for LevelK {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(any_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let best = self.best_calls(self.level, turn.view.state, turn.calls, turn.hand);
        Ok(rng.one_of(best))
    }
}

//! Level-k reasoning (Stahl and Wilson, 1995, "On Players' Models of Other Players: Theory and
//! Experimental Evidence"): level 0 calls honestly, and each level best-responds to the one below.

use parlor_spoof::{CallSet, Calls, State};
use rustc_hash::FxHashMap;

use crate::planning::{
    ActionValue, HandSums, OpponentModel, Planner, Pruning, add_uniform, uniform_fist,
};
use crate::{Bot, BotRng, Fault, Turn, View};

/// A lower level is taken to call at random this often, so that every call has a posterior.
/// The value is heuristic.
const TREMBLE: f64 = 0.05;
/// The cache is emptied when it holds this many public states.
const MAX_CACHED: usize = 100_000;

pub(super) struct LevelK {
    level: u32,
    rule: Calls,
    /// The best calls with each hand, by level, state and the calls heard.
    cache: FxHashMap<(u32, State, Vec<u8>), Vec<CallSet>>,
}

impl LevelK {
    pub fn new(level: u32, rule: Calls) -> Self {
        Self {
            level,
            rule,
            cache: FxHashMap::default(),
        }
    }

    fn best_calls(&mut self, level: u32, state: State, heard: &[u8], hand: u8) -> CallSet {
        let (position, rule) = (heard.len(), self.rule);
        if level == 0 {
            let legal = rule.legal(state, position, hand, heard.iter().copied().collect());
            return HandSums::new(state, position).honest_calls(hand, legal);
        }
        let situation = (level, state, heard.to_vec());
        if let Some(known) = self.cache.get(&situation) {
            return known[usize::from(hand)];
        }
        let draw = 1.0 / state.players() as f64;
        let gains = std::array::from_fn(|winner| f64::from(winner == position) - draw);
        let mut opponents = LowerLevel {
            bot: self,
            level: level - 1,
            state,
        };
        let next_caller = Pruning {
            horizon: 1,
            ..Pruning::for_table(state)
        };
        let hands: Vec<u8> = (0..=state.tokens()[position]).collect();
        let by_hand = Planner::at(&mut opponents, rule, (state, position), gains)
            .with_pruning(next_caller)
            .evaluate_calls_by_hand(heard, &hands);
        let best = |calls: &Vec<ActionValue>| {
            let top = calls.iter().map(|call| call.value).fold(f64::MIN, f64::max);
            let tied = calls.iter().filter(|call| call.value > top - 1e-9);
            tied.map(|call| call.action).collect()
        };
        if self.cache.len() >= MAX_CACHED {
            self.cache.clear();
        }
        let best_by_hand = by_hand.iter().map(best).collect();
        self.cache.entry(situation).or_insert(best_by_hand)[usize::from(hand)]
    }
}

struct LowerLevel<'a> {
    bot: &'a mut LevelK,
    level: u32,
    state: State,
}

impl OpponentModel for LowerLevel<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let hands = usize::from(self.state.tokens()[position]) + 1;
        vec![1.0 / hands as f64; hands]
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let best = self.bot.best_calls(self.level, self.state, heard, hand);
        add_uniform(best, 1.0 - TREMBLE, chances);
        add_uniform(legal, TREMBLE, chances);
    }
}

impl Bot for LevelK {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(uniform_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let best = self.best_calls(self.level, turn.view.state, turn.calls, turn.hand);
        Ok(rng.one_of(best))
    }
}

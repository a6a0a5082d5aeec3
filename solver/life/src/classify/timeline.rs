//! A pattern's history, with any generation on request.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Parts;
use crate::board::Board;
use crate::engine::{Budget, Kernel};
use crate::{Engine, LimitExceeded, Pattern, Rule, Universe};

/// Keeping a word or a node costs this much work, so that the budget also bounds their memory.
const WORK_TO_KEEP: u64 = 8;

pub(super) struct Timeline {
    pub rule: Rule,
    pub kernel: Kernel,
    universe: Universe,
    /// The generations that have been asked for.
    marks: BTreeMap<u64, Board>,
    /// By its first generation, the last of each stretch in which the pattern is just these parts.
    coasts: BTreeMap<u64, (u64, Arc<Parts>)>,
}

impl Timeline {
    pub fn new(pattern: &Pattern, memory: usize) -> Self {
        Self {
            rule: pattern.rule,
            kernel: Kernel::new(pattern.rule),
            universe: Universe::new(pattern).with_memory(memory),
            marks: BTreeMap::from([(0, pattern.board.clone())]),
            coasts: BTreeMap::new(),
        }
    }

    pub fn choose(&mut self, engine: Engine) {
        self.universe.engine = engine;
    }

    /// Notes that from `first` to `last` the pattern is `parts`, which count from `first`.
    pub fn coast(&mut self, first: u64, last: u64, parts: Parts) {
        self.marks
            .insert(last, parts.at((last - first) as i64).into());
        self.coasts.insert(first, (last, Arc::new(parts)));
    }

    /// The cells of `generation`, which are kept.
    pub fn at(&mut self, generation: u64, budget: &Budget) -> Result<Board, LimitExceeded> {
        if let Some(board) = self.marks.get(&generation) {
            return Ok(board.clone());
        }
        let board = match self.coasts.range(..generation).next_back() {
            Some((first, (last, parts))) if generation <= *last => {
                parts.at((generation - first) as i64).into()
            }
            _ => self.run_to(generation, budget)?.board(),
        };
        budget.spend(WORK_TO_KEEP * board.size())?;
        self.marks.insert(generation, board.clone());
        Ok(board)
    }

    pub fn pattern_at(
        &mut self,
        generation: u64,
        budget: &Budget,
    ) -> Result<Pattern, LimitExceeded> {
        Ok(Pattern::of_board(self.at(generation, budget)?, self.rule))
    }

    /// The universe, brought to `generation`. The caller may run it on.
    pub fn run_to(
        &mut self,
        generation: u64,
        budget: &Budget,
    ) -> Result<&mut Universe, LimitExceeded> {
        let (&mark, board) =
            (self.marks.range(..=generation).next_back()).expect("generation 0 is marked");
        if !(mark.into()..=generation.into()).contains(&self.universe.generation()) {
            budget.spend(board.size())?;
            self.universe.restore(board, mark.into());
        }
        let left = u128::from(generation) - self.universe.generation();
        self.universe.advance_within(left, budget)?;
        Ok(&mut self.universe)
    }
}

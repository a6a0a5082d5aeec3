//! Random access to a pattern's generations, by rerunning from the nearest stored checkpoint.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Parts;
use crate::engine::{Budget, Kernel};
use crate::snapshot::Snapshot;
use crate::{Engine, LimitExceeded, Pattern, Rule, Universe};

/// The work charged for storing a word or a node, so that the budget also bounds their memory.
const STORAGE_WORK: u64 = 8;

pub(super) struct Timeline {
    pub rule: Rule,
    pub kernel: Kernel,
    universe: Universe,
    /// The generations that have been asked for.
    checkpoints: BTreeMap<u64, Snapshot>,
    /// The spans that were jumped over, by first generation: the last generation, and the parts
    /// that make up the pattern throughout.
    jumps: BTreeMap<u64, (u64, Arc<Parts>)>,
}

impl Timeline {
    pub fn new(pattern: &Pattern, memory: usize) -> Self {
        Self {
            rule: pattern.rule,
            kernel: Kernel::new(pattern.rule),
            universe: Universe::new(pattern).with_memory(memory),
            checkpoints: BTreeMap::from([(0, pattern.snapshot.clone())]),
            jumps: BTreeMap::new(),
        }
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.universe.engine = engine;
    }

    /// Records that from `first` to `last` the pattern is `parts`, whose time 0 is `first`.
    pub fn record_jump(&mut self, first: u64, last: u64, parts: Parts) {
        self.checkpoints
            .insert(last, parts.at((last - first) as i64).into());
        self.jumps.insert(first, (last, Arc::new(parts)));
    }

    /// The cells of `generation`, which becomes a checkpoint.
    pub fn at(&mut self, generation: u64, budget: &Budget) -> Result<Snapshot, LimitExceeded> {
        if let Some(snapshot) = self.checkpoints.get(&generation) {
            return Ok(snapshot.clone());
        }
        let snapshot = match self.jumps.range(..generation).next_back() {
            Some((first, (last, parts))) if generation <= *last => {
                parts.at((generation - first) as i64).into()
            }
            _ => self.run_to(generation, budget)?.snapshot(),
        };
        budget.spend(STORAGE_WORK * snapshot.size())?;
        self.checkpoints.insert(generation, snapshot.clone());
        Ok(snapshot)
    }

    pub fn pattern_at(
        &mut self,
        generation: u64,
        budget: &Budget,
    ) -> Result<Pattern, LimitExceeded> {
        Ok(Pattern::from_snapshot(
            self.at(generation, budget)?,
            self.rule,
        ))
    }

    /// The universe, brought to `generation`. The caller may advance it further.
    pub fn run_to(
        &mut self,
        generation: u64,
        budget: &Budget,
    ) -> Result<&mut Universe, LimitExceeded> {
        let (&checkpoint, snapshot) = (self.checkpoints.range(..=generation).next_back())
            .expect("generation 0 is a checkpoint");
        if !(checkpoint.into()..=generation.into()).contains(&self.universe.generation()) {
            budget.spend(snapshot.size())?;
            self.universe.restore(snapshot, checkpoint.into());
        }
        let left = u128::from(generation) - self.universe.generation();
        self.universe.advance_within(left, budget)?;
        Ok(&mut self.universe)
    }
}

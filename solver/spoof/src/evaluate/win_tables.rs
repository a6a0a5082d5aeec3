//! Win tables: how often the later callers of a round win.
//!
//! The win table of the callers from one seat on has a row for each of them, and a column for each
//! sum of the earlier seats' hands. An entry is the probability that the caller names the total,
//! given that sum. It depends on nobody's payoffs or beliefs, so one table serves every player.

use rustc_hash::FxHashMap;

use crate::policy::Node;
use crate::sums::{add_chance_of_total, add_scaled, dot, later_sums};
use crate::{CallSet, Calls, MAX_PLAYERS, State};

/// Builds the win tables of one round from each seat's distribution over hands.
pub(crate) struct WinTables {
    pub state: State,
    pub rule: Calls,
    pub fists: Vec<Vec<f64>>,
    /// For each seat, the distribution of the sum of the later seats' hands.
    pub later: Vec<Vec<f64>>,
    /// For each seat, how many sums the earlier seats' hands can have.
    sums: [usize; MAX_PLAYERS + 1],
    /// Cached tables of uniform play, which depend on the totals taken and not on their order.
    uniform_tables: FxHashMap<CallSet, Box<[f64]>>,
}

impl WinTables {
    pub fn new(state: State, rule: Calls, fists: Vec<Vec<f64>>) -> Self {
        let mut sums = [1; MAX_PLAYERS + 1];
        for (seat, &tokens) in state.tokens().iter().enumerate() {
            sums[seat + 1] = sums[seat] + usize::from(tokens);
        }
        Self {
            state,
            rule,
            later: later_sums(&fists),
            fists,
            sums,
            uniform_tables: FxHashMap::default(),
        }
    }

    /// Changes the distributions over hands. Tables of uniform play are costly under the rule
    /// `possible`, so the slightly stale cached ones are kept unless `exactly` is set.
    pub fn set_fists(&mut self, fists: Vec<Vec<f64>>, exactly: bool) {
        (self.later, self.fists) = (later_sums(&fists), fists);
        if exactly {
            self.uniform_tables.clear();
        }
    }

    /// The length of the win table of the callers from `seat` on.
    pub fn size(&self, seat: usize) -> usize {
        (self.state.players() - seat) * self.sums[seat]
    }

    /// A buffer large enough for one table of every seat.
    pub fn scratch(&self) -> Vec<f64> {
        vec![0.0; (0..self.state.players()).map(|seat| self.size(seat)).sum()]
    }

    /// Adds to `table` the rounds in which `seat` makes `call`. `chances` is the probability of
    /// that call with each hand, and `after` is the later seats' table once it is made.
    #[inline]
    pub fn add_branch(
        &self,
        table: &mut [f64],
        seat: usize,
        call: u8,
        chances: impl Iterator<Item = f64>,
        after: &[f64],
    ) {
        if after.is_empty() {
            // A shortcut for the last seat, which has most of the nodes: with a given hand, its
            // call is right for exactly one sum of the earlier hands.
            for (hand, (chance, held)) in chances.zip(&self.fists[seat]).enumerate() {
                if let Some(win) = table.get_mut(usize::from(call).wrapping_sub(hand)) {
                    *win += chance * held;
                }
            }
            return;
        }
        let (own, others) = table.split_at_mut(self.sums[seat]);
        for (hand, (chance, held)) in chances.zip(&self.fists[seat]).enumerate() {
            let weight = chance * held;
            if weight == 0.0 {
                continue;
            }
            if let Some(rest) = usize::from(call).checked_sub(hand) {
                add_chance_of_total(own, &self.later[seat], rest, weight);
            }
            let (width, after_width) = (self.sums[seat], self.sums[seat + 1]);
            for row in 0..self.state.players() - seat - 1 {
                add_scaled(
                    &mut others[row * width..][..width],
                    &after[row * after_width + hand..],
                    weight,
                );
            }
        }
    }

    /// Each later seat's probability of winning when `seat` holds `hand`. `reach` is the reach
    /// probability of each sum of the earlier hands, and `after` is the later seats' table.
    #[inline]
    pub fn later_wins(
        &self,
        seat: usize,
        hand: usize,
        reach: &[f64],
        after: &[f64],
    ) -> impl Iterator<Item = f64> {
        let width = self.sums[seat + 1];
        (0..self.state.players() - seat - 1)
            .map(move |row| dot(reach, &after[row * width + hand..]))
    }

    /// Sets `table` for play by `node` once the totals in `taken` are gone.
    pub fn fill(
        &mut self,
        table: &mut [f64],
        node: Option<&Node>,
        taken: CallSet,
        scratch: &mut [f64],
    ) {
        match node {
            Some(node) => self.fill_stored(table, node, taken, scratch),
            None => self.fill_uniform(table, taken),
        }
    }

    fn fill_stored(&mut self, table: &mut [f64], node: &Node, taken: CallSet, scratch: &mut [f64]) {
        let seat = taken.len();
        let (after, scratch) = scratch.split_at_mut(self.size(seat + 1));
        table.fill(0.0);
        for (call, by_hand, reply) in node.branches() {
            if dot(by_hand, &self.fists[seat]) > 0.0 {
                self.fill(after, reply, taken.with(call), scratch);
                self.add_branch(table, seat, call, by_hand.iter().copied(), after);
            }
        }
    }

    /// Sets `table` for uniform play once the totals in `taken` are gone.
    #[inline]
    pub fn fill_uniform(&mut self, table: &mut [f64], taken: CallSet) {
        if table.is_empty() {
            return;
        }
        let seat = taken.len();
        if self.rule == Calls::Any && seat > 0 {
            // A total that is still free is equally likely to be called by each later seat.
            let share = 1.0 / (usize::from(self.state.total()) + 1 - seat) as f64;
            let (first, others) = table.split_at_mut(self.sums[seat]);
            first.fill(share);
            for total in taken.iter() {
                add_chance_of_total(first, &self.later[seat - 1], total.into(), -share);
            }
            others
                .chunks_exact_mut(first.len())
                .for_each(|row| row.copy_from_slice(first));
        } else if let Some(known) = self.uniform_tables.get(&taken) {
            table.copy_from_slice(known);
        } else {
            let node = Node::uniform(self.rule, self.state, seat, taken);
            self.fill_stored(table, &node, taken, &mut self.scratch());
            self.uniform_tables.insert(taken, table.into());
        }
    }
}
